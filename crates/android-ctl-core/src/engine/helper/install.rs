//! The helper's file on the device.

use std::sync::LazyLock;

use android_ctl_support::{hex, random_token, text::excerpt};
use sha2::{Digest, Sha256};

use super::HelperRequest;
use crate::{
    android::properties,
    backend::Command,
    types::{HelperFailure, Result},
};

const DEX: &[u8] = include_bytes!("helper.dex");
/// From API 34 Android can refuse to run a file that is writable.
const READ_ONLY: u32 = 0o444;

static SHA256: LazyLock<String> = LazyLock::new(|| hex(&Sha256::digest(DEX)));

/// Named by its content, so that two versions of android-ctl can share a phone.
pub(super) fn path() -> String {
    format!("/data/local/tmp/android-ctl-helper-{}.dex", &SHA256[..16])
}

pub(super) struct InstallStatus {
    /// Changes with an update of Android, or of the helper.
    pub(super) build: String,
    is_installed: bool,
}

impl InstallStatus {
    /// Compares the file's digest each time, since anything with a shell can write to that folder.
    pub(super) async fn query(request: &HelperRequest<'_>) -> Result<Self> {
        let commands = [properties::get("ro.build.fingerprint"), Command::new("sha256sum").arg(path())];
        let mut outputs = request.in_time("found", request.backend.run_all(&commands)).await?.into_iter();
        let [fingerprint, digest] = std::array::from_fn(|_| outputs.next().unwrap_or_default());
        let build = format!("{} {}", fingerprint.text().trim(), &SHA256[..16]);
        Ok(Self { build, is_installed: digest.text().starts_with(&*SHA256) })
    }

    /// Returns the file to start from.
    pub(super) async fn install(&self, request: &HelperRequest<'_>) -> Result<String> {
        if self.is_installed {
            return Ok(path());
        }
        // Another process may be starting it, and must not find half a file.
        let copy = format!("{}.{}.dex", path().trim_end_matches(".dex"), random_token(4)?);
        log::debug!("push {copy}");
        let failed = |why: String| HelperFailure::Failed.error(format!("could not be installed: {why}"));
        let installing = async {
            if let Err(refusal) = request.backend.push(&mut &*DEX, &copy, READ_ONLY).await {
                request.backend.run(&removal(&copy)).await?;
                return Err(failed(refusal.to_string()));
            }
            if request.leaves_nothing {
                return Ok(copy.clone());
            }
            let moved = request.backend.run(&Command::new("mv").args(["-f", &copy, &path()])).await?;
            if moved.exit_code == 0 { Ok(path()) } else { Err(failed(excerpt(&moved.stderr))) }
        };
        request.in_time("installed", installing).await
    }
}

/// A helper that is running no longer needs its file.
pub(super) async fn remove_if_a_copy(request: &HelperRequest<'_>, file: &str) {
    if file != path() {
        _ = request.in_time("removed", request.backend.run(&removal(file))).await;
    }
}

/// On some API levels ART leaves compiled code beside a dex file, in a folder named after the processor.
fn removal(file: &str) -> Command {
    let (folder, name) = file.trim_end_matches(".dex").rsplit_once('/').unwrap_or_default();
    let compiled = ["arm", "arm64", "riscv64", "x86", "x86_64"]
        .into_iter()
        .flat_map(|processor| ["odex", "vdex"].map(|kind| format!("{folder}/oat/{processor}/{name}.{kind}")));
    Command::new("rm").args(["-f", file]).args(compiled)
}
