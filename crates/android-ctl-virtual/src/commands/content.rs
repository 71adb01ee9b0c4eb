//! `content`, for the media store and the inbox. It exits with 0 whatever happens.

use android_ctl_core::backend::Output;

use super::{error_output, option, printed};
use crate::{disk::User, phone::Phone};

const SIGNATURES: [&[u8]; 2] = [b"\x89PNG", b"\xff\xd8\xff"];

impl Phone {
    /// It takes only pictures, and cannot look into a file that is a real one.
    pub(super) fn scan_media(&mut self, path: &str) {
        let is_a_picture = |bytes: &[u8]| SIGNATURES.iter().any(|start| bytes.starts_with(start));
        if self.disk.outbox.is_some() || self.disk.read(&User::shell(), path).is_ok_and(is_a_picture) {
            self.conditions.media.insert(path.replacen("/sdcard/", "/storage/emulated/0/", 1));
        }
    }
}

pub(super) fn run(phone: &mut Phone, words: &[&str]) -> Output {
    let rows = match (words.first().copied(), option(words, "--uri")) {
        (Some("call"), Some("content://media")) if phone.api() >= 30 => {
            phone.scan_media(option(words, "--arg").unwrap_or_default());
            return printed("Result: Bundle[mParcelledData.dataSize=120]\n");
        }
        (Some("query"), Some("content://sms/inbox")) => phone.conditions.messages as usize,
        (Some("query"), Some("content://media/external/video/media")) => 0,
        (Some("query"), Some("content://media/external/images/media")) => {
            let is_asked_for = |path: &&String| {
                option(words, "--where").is_none_or(|it| it == format!("_data='{}'", path.replace('\'', "''")))
            };
            phone.conditions.media.iter().filter(is_asked_for).count()
        }
        _ => return error_output("Error while accessing provider\njava.lang.IllegalStateException: no provider", 0),
    };
    printed(match rows {
        0 => "No result found.\n".to_owned(),
        _ => (0..rows).map(|row| format!("Row: {row} _id={}\n", row + 17)).collect(),
    })
}
