//! Changing the file system.

use super::{
    Content, ErrnoMessage, IS_FOLDER, LARGEST_FILE, MISSING, NO_SPACE, NOT_FOLDER, Node, User, WRITE, is_within, parent,
};
use crate::{
    Fault,
    apps::{App, shop},
    phone::Phone,
};

const EXISTS: ErrnoMessage = "File exists";

fn check_mount(path: &str) -> Result<(), ErrnoMessage> {
    if is_within(path, "/data") || is_within(path, "/storage") { Ok(()) } else { Err("Read-only file system") }
}

impl Phone {
    /// Resolves a path that is to be made, removed or renamed.
    fn entry(&self, user: &User, path: &str) -> Result<String, ErrnoMessage> {
        let path = self.disk.resolve(user, path, false)?;
        check_mount(&path)?;
        self.disk.nodes.get(parent(&path)).ok_or(MISSING)?.allows(user, WRITE)?;
        Ok(path)
    }

    fn new_node(&self, user: &User, content: Content, mode: u32) -> Node {
        Node { content, mode, owner: user.name.clone(), modified: self.epoch_ms() / 1000 }
    }

    pub(crate) fn create(&mut self, user: &User, path: &str, content: Content) -> Result<(), ErrnoMessage> {
        if self.disk.node(user, path, false).is_ok() {
            return Err(EXISTS);
        }
        // Android's shell has a umask of 0.
        let mode = if matches!(content, Content::File(_)) { 0o666 } else { 0o777 };
        self.disk.nodes.insert(self.entry(user, path)?, self.new_node(user, content, mode));
        Ok(())
    }

    pub(crate) fn make_folders(&mut self, user: &User, path: &str) -> Result<(), ErrnoMessage> {
        let parents = path.match_indices('/').filter_map(|(at, _)| path.get(..at)).filter(|parent| !parent.is_empty());
        for folder in parents.chain([path]) {
            match self.disk.node(user, folder, true) {
                Ok(node) if node.content == Content::Folder || folder != path => {}
                _ => self.create(user, folder, Content::Folder)?,
            }
        }
        Ok(())
    }

    /// On a full disk, half of it is written.
    pub(crate) fn write_file(&mut self, user: &User, path: &str, mut bytes: Vec<u8>) -> Result<(), ErrnoMessage> {
        let fits = bytes.is_empty() || !self.has(&Fault::FullDisk) && bytes.len() <= LARGEST_FILE;
        if !fits {
            bytes.truncate(bytes.len() / 2);
        }
        if let Some(outbox) = &mut self.disk.outbox {
            let folder = if path.starts_with('/') { "" } else { &user.folder };
            outbox.push((format!("{folder}/{}", path.trim_start_matches('/')), Some(bytes)));
        } else {
            let path = self.disk.resolve(user, path, true)?;
            let now = self.epoch_ms() / 1000;
            match self.disk.nodes.get_mut(&path) {
                None => self.create(user, &path, Content::File(bytes))?,
                Some(Node { content: Content::Folder, .. }) => return Err(IS_FOLDER),
                Some(node) => {
                    check_mount(&path).and(node.allows(user, WRITE))?;
                    node.content = Content::File(bytes);
                    node.modified = now;
                }
            }
        }
        if fits { Ok(()) } else { Err(NO_SPACE) }
    }

    pub(crate) fn set_mode(&mut self, user: &User, path: &str, mode: u32) -> Result<(), ErrnoMessage> {
        let path = self.disk.resolve(user, path, true)?;
        let node = self.disk.nodes.get_mut(&path).ok_or(MISSING)?;
        check_mount(&path)?;
        if node.owner != user.name {
            return Err("Operation not permitted");
        }
        node.mode = mode & 0o7777;
        Ok(())
    }

    /// With all that is in it.
    pub(crate) fn remove(&mut self, user: &User, path: &str) -> Result<(), ErrnoMessage> {
        self.disk.node(user, path, false)?;
        let path = self.entry(user, path)?;
        self.disk.nodes.retain(|other, _| !is_within(other, &path));
        Ok(())
    }

    pub(crate) fn remove_empty_folder(&mut self, user: &User, path: &str) -> Result<(), ErrnoMessage> {
        match self.disk.node(user, path, false)?.content {
            Content::Folder if self.disk.list(user, path)?.is_empty() => self.remove(user, path),
            Content::Folder => Err("Directory not empty"),
            _ => Err(NOT_FOLDER),
        }
    }

    pub(crate) fn rename(&mut self, user: &User, from: &str, to: &str) -> Result<(), ErrnoMessage> {
        let is_folder = self.disk.node(user, from, false)?.content == Content::Folder;
        let (from, to) = (self.entry(user, from)?, self.entry(user, to)?);
        match self.disk.nodes.get(&to).map(|node| node.content == Content::Folder) {
            _ if to == from => {}
            _ if is_within(&to, &from) => return Err("Invalid argument"),
            Some(_) if is_folder => self.remove_empty_folder(user, &to)?,
            Some(true) => return Err(IS_FOLDER),
            _ => {}
        }
        let moved: Vec<_> = self.disk.nodes.extract_if(.., |path, _| is_within(path, &from)).collect();
        self.disk.nodes.extend(moved.into_iter().map(|(path, node)| (path.replacen(&from, &to, 1), node)));
        Ok(())
    }

    pub(crate) fn make_data_folder(&mut self, package: &str, uid: u32) {
        let user = User::app(package, uid);
        let folder = self.new_node(&user, Content::Folder, 0o700);
        self.disk.nodes.entry(user.folder).or_insert(folder);
    }

    /// On first use, since a phone that an earlier release has saved lacks it.
    pub(crate) fn make_trace_folder(&mut self) {
        let folder = self.new_node(&User::shell(), Content::Folder, 0o771);
        for path in ["/data/misc", "/data/misc/perfetto-traces"] {
            self.disk.nodes.entry(path.to_owned()).or_insert(folder.clone());
        }
    }

    pub(crate) fn remove_data_folder(&mut self, package: &str, uid: u32) {
        if package == App::Shop.package() {
            shop::forget(self);
        }
        let folder = User::app(package, uid).folder;
        self.disk.nodes.retain(|path, _| !is_within(path, &folder));
        if let Some(outbox) = &mut self.disk.outbox {
            outbox.push((folder, None));
        }
    }
}
