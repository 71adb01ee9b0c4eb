//! adbd's `root:` and `unroot:` services, which answer with one line of text.

use android_ctl_support::text::excerpt;
use tokio::io::AsyncReadExt;

use super::connection::AdbConnection;
use crate::{
    backend::Privilege,
    types::{Code, Error, Result},
};

pub(super) async fn request(mut device: AdbConnection, privilege: Privilege) -> Result<()> {
    let service = if privilege == Privilege::Root { "root:" } else { "unroot:" };
    let printed = match device.request(service.as_bytes()).await? {
        Ok(()) => {
            let mut line = Vec::new();
            // The restart can cut the link before the answer is through. What counts is read back afterwards.
            _ = device.0.take(1024).read_to_end(&mut line).await;
            String::from_utf8_lossy(&line).into_owned()
        }
        Err(reason) => reason,
    };
    if printed.is_empty()
        || ["restarting", "already running", "not running as root"].iter().any(|ok| printed.contains(ok))
    {
        return Ok(());
    }
    Err(Error::new(Code::NotPermitted, format!("adbd refuses to restart: {}", excerpt(&printed)))
        .with_hint("only a userdebug build allows it; on a rooted phone, use the root backend"))
}
