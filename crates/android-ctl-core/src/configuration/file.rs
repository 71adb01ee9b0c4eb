//! The format of `android-ctl.toml`, and reading one.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use android_ctl_support::{
    read_text,
    text::{printable, shown},
};
use schemars::JsonSchema;
use serde::Deserialize;
use toml_edit::Document;

use crate::types::{Code, Error, Result};

pub(crate) const NAME: &str = "android-ctl.toml";
const LARGEST: u64 = 1 << 20;

/// Settings for android-ctl, in a project's folder or the user's.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "android-ctl.toml")]
pub(crate) struct Content {
    /// The profile or group to use when no device is chosen, or "virtual".
    pub(crate) default: Option<String>,
    /// The backend: auto, adb, shizuku or root. In a list such as "adb,root", the rest are those that an agent may change
    /// to. A project can name only auto and adb.
    pub(crate) backend: Option<String>,
    /// How the screen is read and input is sent.
    #[schemars(with = "Option<crate::types::RouteChoice>")]
    pub(crate) route: Option<String>,
    /// The number of the display to read and touch.
    pub(crate) display: Option<u16>,
    /// The adb server, as HOST:PORT.
    pub(crate) server: Option<String>,
    /// The safety mode. A project can only tighten it.
    #[schemars(with = "Option<crate::types::Safety>")]
    pub(crate) safety: Option<String>,
    /// The longest wait for an element or a command, such as "10s".
    pub(crate) timeout: Option<String>,
    /// How long a question waits for a person, such as "5m".
    pub(crate) approval_timeout: Option<String>,
    /// The only operations and categories that may be used.
    pub(crate) allow: Option<Vec<String>>,
    /// Operations and categories that are refused.
    pub(crate) deny: Option<Vec<String>>,
    /// Operations and categories that always ask a person.
    pub(crate) ask: Option<Vec<String>>,
    /// The only apps that may be read and touched.
    pub(crate) app: Option<Vec<String>>,
    /// Approvals that stand. Only the user's own file can give them.
    #[schemars(skip_serializing)]
    pub(crate) approved: Vec<super::Grant>,
    /// The app that is meant when no package is given.
    pub(crate) package: Option<String>,
    /// The Gradle variant whose app is meant, such as "freeDebug".
    pub(crate) variant: Option<String>,
    /// What `android-ctl dev` runs. Only a project's file has it.
    #[schemars(skip_serializing)]
    pub(crate) dev: Option<Dev>,
    /// Profiles, by name.
    #[schemars(skip_serializing)]
    pub(crate) devices: BTreeMap<String, Device>,
    /// Lists of profiles, by name.
    #[schemars(skip_serializing)]
    pub(crate) groups: BTreeMap<String, Vec<String>>,
}

/// A project's dev session.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Dev {
    /// A program and its arguments, such as ["npm", "start"]. No shell reads them.
    #[serde(default)]
    pub(crate) command: Vec<String>,
    /// The ports of this computer that the device is to reach. Default: 8081 for React Native.
    pub(crate) ports: Option<Vec<std::num::NonZeroU16>>,
}

/// One phone or emulator. It has either `serial` or `avd`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Device {
    /// The phone's own serial (`ro.serialno`), which is the same on a cable and over Wi-Fi.
    pub(crate) serial: Option<String>,
    /// The name of an emulator's virtual device.
    pub(crate) avd: Option<String>,
    /// HOST:PORT to dial when the phone is neither attached nor announced.
    pub(crate) address: Option<String>,
    /// The adb server that it is attached to, as HOST:PORT.
    pub(crate) server: Option<String>,
}

pub(crate) struct Source {
    pub(crate) path: PathBuf,
    pub(crate) document: Document<String>,
}

impl Source {
    /// A missing file is an empty one.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let text = match read_text(path, LARGEST) {
            Err(error) if error.is_not_found() => {
                check_no_broken_link(path)?;
                String::new()
            }
            result => result?,
        };
        let document = Document::parse(text.clone());
        let document = document.map_err(|cause| refusal(path, line_at(&text, cause.span()), cause.message()))?;
        Ok(Self { path: path.to_owned(), document })
    }

    pub(crate) fn content(&self) -> Result<Content> {
        toml_edit::de::from_document(self.document.clone())
            .map_err(|cause| refusal(&self.path, line_at(self.document.raw(), cause.span()), cause.message()))
    }

    /// The file and line of a key.
    pub(crate) fn place(&self, keys: &[&str]) -> String {
        format!("{}:{}", self.path.to_string_lossy(), self.line(keys))
    }

    pub(crate) fn refuse(&self, keys: &[&str], error: &Error) -> Error {
        let located = refusal(&self.path, self.line(keys), error.message());
        match error.hint() {
            Some(hint) => located.with_hint(hint),
            None => located,
        }
    }

    fn line(&self, keys: &[&str]) -> usize {
        let items = keys.iter().scan(self.document.as_item(), |table, key| {
            let (key, item) = table.as_table_like()?.get_key_value(key)?;
            *table = item;
            Some(key.span())
        });
        line_at(self.document.raw(), items.last().flatten())
    }
}

fn check_no_broken_link(path: &Path) -> Result<()> {
    let Some(link) = path.ancestors().find(|part| part.is_symlink() && !part.exists()) else { return Ok(()) };
    let message = format!("cannot read {}: {} is a link to nothing", shown(path), shown(link));
    Err(Error::new(Code::Io, message).with_hint("mend the link or delete it; its rules would otherwise be missing"))
}

fn line_at(text: &str, span: Option<std::ops::Range<usize>>) -> usize {
    text.bytes().take(span.map_or(0, |span| span.start)).filter(|byte| *byte == b'\n').count() + 1
}

fn refusal(path: &Path, line: usize, cause: &str) -> Error {
    let cause: String = cause.trim().chars().take(300).collect();
    Error::invalid(format!("{}, line {line}: {}", shown(path), printable(&cause))).with_detail("line", line)
}
