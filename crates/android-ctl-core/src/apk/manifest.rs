//! What an install needs to know from an APK's `AndroidManifest.xml`.

use android_ctl_support::decode_lossy;

use super::binary_xml::{self, Value};
use crate::android::activity::check_package;

pub(super) const PATH: &str = "AndroidManifest.xml";

// Android knows its own attributes by these ids, and obfuscators remove the names.
const DEBUGGABLE: u32 = 0x0101_000f;
const MIN_SDK_VERSION: u32 = 0x0101_020c;
const VERSION_CODE: u32 = 0x0101_021b;
const VERSION_NAME: u32 = 0x0101_021c;
const VERSION_CODE_MAJOR: u32 = 0x0101_0576;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Manifest {
    pub(super) package: String,
    pub(super) version_code: Option<u64>,
    /// `None` also for a reference to a resource.
    pub(super) version_name: Option<String>,
    pub(super) split: Option<String>,
    pub(super) min_sdk: Option<u32>,
    pub(super) debuggable: bool,
}

impl Manifest {
    /// The error continues "a manifest that".
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, &'static str> {
        if decode_lossy(bytes.get(..64).unwrap_or(bytes)).trim_start().starts_with('<') {
            return Err("is plain text, as in a library (.aar) or in source code");
        }
        let manifest = read(bytes).ok_or("is damaged")?;
        check_package(&manifest.package).map_err(|_| "names no valid package")?;
        Ok(manifest)
    }
}

fn read(bytes: &[u8]) -> Option<Manifest> {
    let mut root = None;
    let mut min_sdk = None;
    let mut debuggable = false;
    binary_xml::walk(bytes, |tag| {
        match tag.depth {
            0 if tag.name()? == "manifest" => root = Some(tag),
            0 => return None,
            1 if tag.name().as_deref() == Some("uses-sdk") => {
                min_sdk = tag.by_id(MIN_SDK_VERSION).and_then(Value::number);
            }
            1 if tag.name().as_deref() == Some("application") => {
                debuggable = matches!(tag.by_id(DEBUGGABLE), Some(Value::Flag(true)));
            }
            _ => {}
        }
        Some(())
    })?;
    let root = root?;
    let code = |id| root.by_id(id).and_then(Value::number).map(u64::from);
    Some(Manifest {
        package: root.by_name("package").unwrap_or_default(),
        version_code: code(VERSION_CODE).map(|minor| code(VERSION_CODE_MAJOR).unwrap_or(0) << 32 | minor),
        version_name: root.by_id(VERSION_NAME).and_then(Value::text),
        split: root.by_name("split").filter(|split| !split.is_empty()),
        min_sdk,
        debuggable,
    })
}
