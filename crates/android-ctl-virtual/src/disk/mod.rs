//! A small file system: what it holds, and how a path finds it.

mod changes;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Model, clock::NEW_AT_MS};

/// The system's words for why a call failed.
pub(crate) type ErrnoMessage = &'static str;
pub(crate) const MISSING: ErrnoMessage = "No such file or directory";
const DENIED: ErrnoMessage = "Permission denied";
pub(crate) const IS_FOLDER: ErrnoMessage = "Is a directory";
const NOT_FOLDER: ErrnoMessage = "Not a directory";
pub(crate) const NO_SPACE: ErrnoMessage = "No space left on device";
/// The phone is held in memory, so its files have to be modest.
pub(crate) const LARGEST_FILE: usize = 128 << 20;
const MOST_LINKS: usize = 40;
const READ: u32 = 4;
const WRITE: u32 = 2;
const ENTER: u32 = 1;

/// Who a program runs as, and where.
#[derive(Clone)]
pub(crate) struct User {
    name: String,
    pub(crate) folder: String,
}

impl User {
    pub(crate) fn shell() -> Self {
        Self { name: "shell".to_owned(), folder: String::new() }
    }

    pub(crate) fn app(package: &str, uid: u32) -> Self {
        Self { name: user_name(uid), folder: format!("/data/user/0/{package}") }
    }
}

pub(crate) fn user_name(uid: u32) -> String {
    uid.checked_sub(10_000).map_or("system".to_owned(), |app| format!("u0_a{app}"))
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Content {
    File(#[serde(with = "as_base64")] Vec<u8>),
    Folder,
    Link(String),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Node {
    pub(crate) content: Content,
    pub(crate) mode: u32,
    pub(crate) owner: String,
    /// In seconds since 1970.
    pub(crate) modified: u64,
}

impl Node {
    fn allows(&self, user: &User, access: u32) -> Result<(), ErrnoMessage> {
        let bits = if self.owner == user.name { self.mode >> 6 } else { self.mode };
        if bits & access == 0 { Err(DENIED) } else { Ok(()) }
    }
}

/// Paths, each with its new content or with none if it was removed.
type Outbox = Vec<(String, Option<Vec<u8>>)>;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Disk {
    /// By path without links. The root's is empty.
    nodes: BTreeMap<String, Node>,
    /// Where changes go instead, when the files are real.
    #[serde(skip)]
    pub(crate) outbox: Option<Outbox>,
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl Disk {
    pub(crate) fn new(model: Model) -> Self {
        let mut nodes = BTreeMap::new();
        let mut add = |paths: &[&str], content: Content, mode, owner: &str| {
            let node = Node { content, mode, owner: owner.to_owned(), modified: NEW_AT_MS / 1000 };
            nodes.extend(paths.iter().map(|path| ((*path).to_owned(), node.clone())));
        };
        add(&["", "/system", "/storage", "/storage/emulated"], Content::Folder, 0o755, "root");
        add(&["/data", "/data/local", "/data/user", "/data/user/0"], Content::Folder, 0o771, "system");
        add(&["/data/user_de", "/data/user_de/0"], Content::Folder, 0o771, "system");
        add(&["/data/data"], Content::Folder, 0o770, "system");
        add(&["/data/local/tmp", "/data/user_de/0/com.android.shell"], Content::Folder, 0o771, "shell");
        add(&["/storage/emulated/0", "/storage/emulated/0/Download"], Content::Folder, 0o770, "shell");
        add(&["/sdcard"], Content::Link("/storage/emulated/0".to_owned()), 0o777, "root");
        let properties = format!("ro.build.version.sdk={}\n", model.api_level);
        add(&["/system/build.prop"], Content::File(properties.into()), 0o644, "root");
        Self { nodes, outbox: None }
    }

    /// The path without links or dots. Its last part need not exist, and stays a link unless `follow`.
    pub(crate) fn resolve(&self, user: &User, path: &str, follow: bool) -> Result<String, ErrnoMessage> {
        let mut at = if path.starts_with('/') { String::new() } else { user.folder.clone() };
        let mut left: Vec<_> = path.rsplit('/').filter(|name| !name.is_empty()).collect();
        let follow = follow || path.ends_with('/');
        let mut links = 0;
        while let Some(name) = left.pop() {
            let folder = self.nodes.get(&at).ok_or(MISSING)?;
            if folder.content != Content::Folder {
                return Err(NOT_FOLDER);
            }
            folder.allows(user, ENTER)?;
            let next = format!("{at}/{name}");
            match (name, self.nodes.get(&next).map(|node| &node.content)) {
                (".", _) => {}
                ("..", _) => at = parent(&at).to_owned(),
                (_, Some(Content::Link(_))) if links == MOST_LINKS => {
                    return Err("Too many symbolic links encountered");
                }
                (_, Some(Content::Link(target))) if follow || !left.is_empty() => {
                    links += 1;
                    left.extend(target.rsplit('/').filter(|name| !name.is_empty()));
                    if target.starts_with('/') {
                        at.clear();
                    }
                }
                _ => at = next,
            }
        }
        if path.is_empty() { Err(MISSING) } else { Ok(at) }
    }

    pub(crate) fn node(&self, user: &User, path: &str, follow: bool) -> Result<&Node, ErrnoMessage> {
        self.nodes.get(&self.resolve(user, path, follow)?).ok_or(MISSING)
    }

    pub(crate) fn read(&self, user: &User, path: &str) -> Result<&[u8], ErrnoMessage> {
        let node = self.node(user, path, true)?;
        node.allows(user, READ)?;
        if let Content::File(bytes) = &node.content { Ok(bytes) } else { Err(IS_FOLDER) }
    }

    /// The names in a folder.
    pub(crate) fn list(&self, user: &User, path: &str) -> Result<Vec<&str>, ErrnoMessage> {
        self.node(user, path, true)?.allows(user, READ)?;
        let folder = self.resolve(user, path, true)?;
        let children =
            self.nodes.keys().filter_map(|path| path.rsplit_once('/')).filter(|(parent, _)| *parent == folder);
        Ok(children.map(|(_, name)| name).collect())
    }
}

/// As a list of numbers, a file would make the phone's own file slow to load.
mod as_base64 {
    use base64::{Engine, engine::general_purpose::STANDARD};
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub(super) fn serialize<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&STANDARD.encode(bytes))
    }

    pub(super) fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Vec<u8>, D::Error> {
        STANDARD.decode(String::deserialize(from)?).map_err(Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::phone::Phone;

    #[test]
    fn a_path_is_resolved_through_links_and_dots_as_far_as_its_user_may_go() {
        let (mut phone, shell) = (Phone::new(Model::default()), User::shell());
        phone.create(&shell, "/data/local/tmp/loop", Content::Link("../tmp/loop".to_owned())).unwrap();
        let resolve = |path, follow| phone.disk.resolve(&shell, path, follow);
        assert_eq!(resolve("/sdcard", false).unwrap(), "/sdcard");
        assert_eq!(resolve("sdcard//Download/./../new", false).unwrap(), "/storage/emulated/0/new");
        assert_eq!(resolve("/../sdcard/..", false).unwrap(), "/storage/emulated");
        assert_eq!(resolve("/sdcard/absent/new", false), Err(MISSING));
        assert_eq!(resolve("/system/build.prop/x", false), Err(NOT_FOLDER));
        assert_eq!(resolve("/data/user/0/com.example.shop/files", false), Err(DENIED));
        assert!(resolve("/data/local/tmp/loop", true).unwrap_err().starts_with("Too many"));
    }
}
