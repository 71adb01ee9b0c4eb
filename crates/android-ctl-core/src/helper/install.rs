//! The helper's file on the device.

use std::sync::LazyLock;

use sha2::{Digest, Sha256};

use super::{Errand, Lapse};
use crate::{Result, android::properties, backend::Command, device::hex, random_token, text::excerpt};

const DEX: &[u8] = include_bytes!("helper.dex");
/// From API 34 Android can refuse to run a file that is writable.
const READ_ONLY: u32 = 0o444;

static SHA256: LazyLock<String> = LazyLock::new(|| hex(&Sha256::digest(DEX)));

/// Named by its content, so that two versions of android-ctl can share a phone.
pub(super) fn path() -> String {
    format!("/data/local/tmp/android-ctl-helper-{}.dex", &SHA256[..16])
}

pub(super) struct Survey {
    /// Changes with an update of Android, or of the helper.
    pub(super) build: String,
    is_installed: bool,
}

impl Survey {
    /// The content is compared each time: anything with a shell can write to that folder.
    pub(super) async fn take(errand: &Errand<'_>) -> Result<Self> {
        let commands = [properties::get("ro.build.fingerprint"), Command::new("sha256sum").arg(path())];
        let mut outputs = errand.in_time("found", errand.backend.run_all(&commands)).await?.into_iter();
        let [fingerprint, digest] = std::array::from_fn(|_| outputs.next().unwrap_or_default());
        let build = format!("{} {}", fingerprint.text().trim(), &SHA256[..16]);
        Ok(Self { build, is_installed: digest.text().starts_with(&*SHA256) })
    }

    pub(super) async fn install(&self, errand: &Errand<'_>) -> Result<()> {
        if self.is_installed {
            return Ok(());
        }
        // Another process may be starting it, and must not find half a file.
        let partial = format!("{}.{}", path(), random_token(4)?);
        log::debug!("push {}", path());
        let installing = async {
            let pushed = errand.backend.push(&mut &*DEX, &partial, READ_ONLY).await;
            let finish = match pushed {
                Ok(_) => Command::new("mv").args(["-f", &partial, &path()]),
                Err(_) => Command::new("rm").args(["-f", &partial]),
            };
            let finished = errand.backend.run(&finish).await?;
            match pushed {
                Ok(_) if finished.exit_code == 0 => Ok(()),
                Ok(_) => Err(Lapse::Failed.error(format!("could not be installed: {}", excerpt(&finished.stderr)))),
                Err(refusal) => Err(Lapse::Failed.error(format!("could not be installed: {refusal}"))),
            }
        };
        errand.in_time("installed", installing).await
    }

    /// For a dry run, which leaves nothing behind. A helper that is running no longer needs its file.
    pub(super) async fn restore(&self, errand: &Errand<'_>) {
        if !self.is_installed {
            _ = errand.in_time("removed", errand.backend.run(&Command::new("rm").args(["-f", &path()]))).await;
        }
    }
}
