//! Comparing files on the device with ours, many to a command.

use std::collections::HashMap;

use android_ctl_support::text::quoted;

use crate::{
    android::{
        self,
        toybox::{self, Shell},
    },
    backend::Output,
    engine::Context,
    types::{Code, Error, Result},
};

/// What a file on the device should be. For its size to be checked, its path must be absolute.
pub(super) struct Expected {
    pub(super) path: String,
    pub(super) bytes: u64,
    pub(super) sha256: Option<String>,
}

fn unconfirmed<'a>(files: &[&'a Expected], listing: &Output) -> Vec<&'a Expected> {
    let text = listing.text();
    let sizes: HashMap<_, _> = toybox::parse_sizes(&text).collect();
    files.iter().copied().filter(|file| sizes.get(file.path.as_str()) != Some(&file.bytes)).collect()
}

/// Fails unless each file has its size. If `folder` holds these files and few others, listing it is much faster than
/// naming them, because a shell reads its commands a byte at a time.
pub(super) async fn check_sizes(cx: &Context, shell: &Shell, folder: Option<&str>, files: &[Expected]) -> Result<()> {
    let mut files: Vec<_> = files.iter().collect();
    // A listing can only confirm. It may be too long to read, or spell a name in another case on shared storage.
    if let Some(folder) = folder {
        match cx.query([shell.sizes_below(folder, files.len())]).await {
            Ok([listing]) => files = unconfirmed(&files, &listing),
            Err(error) if error.code() == Code::CommandFailed => {}
            Err(error) => return Err(error),
        }
    }
    for batch in toybox::batches(&files, |file| &file.path) {
        let paths: Vec<_> = batch.iter().map(|file| file.path.as_str()).collect();
        let [listing] = cx.query([shell.sizes(&paths)]).await?;
        if let Some(file) = unconfirmed(batch, &listing).first() {
            return Err(Error::new(Code::NotApplied, format!("{} did not arrive whole", quoted(&file.path))));
        }
    }
    Ok(())
}

/// Fails unless each file has its SHA-256.
pub(super) async fn check_digests(cx: &Context, shell: &Shell, files: &[Expected]) -> Result<()> {
    for batch in toybox::batches(files, |file| &file.path) {
        let paths: Vec<_> = batch.iter().map(|file| file.path.as_str()).collect();
        let [output] = cx.query([shell.sha256(&paths, batch.iter().map(|file| file.bytes).sum())]).await?;
        let text = output.text();
        let digests = toybox::parse_sha256(&text, &paths);
        if let Some(path) = paths.get(digests.len()) {
            return android::understood("sha256sum", &output, |_| None)
                .map_err(|error| error.noting(format!("{} could not be compared", quoted(path))));
        }
        if let Some((file, _)) = batch.iter().zip(digests).find(|(file, theirs)| file.sha256.as_deref() != Some(theirs))
        {
            return Err(Error::new(
                Code::NotApplied,
                format!("the copy of {} has another SHA-256", quoted(&file.path)),
            ));
        }
    }
    Ok(())
}
