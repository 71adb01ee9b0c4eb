//! Putting a photo or a video where pickers and the gallery find it.

use std::path::PathBuf;

use android_ctl_support::text::{quoted, shown};

use super::{
    DevicePath, FileInfo, FileKind, FileSource,
    push::{destination, gather, name_as_str},
    read_back::{Expected, check_digests},
};
use crate::{
    android::content,
    engine::{Changed, Context, Operation, Probe, operation},
    host_files,
    ops::lookup,
    types::{Category, Change, Code, Error, Info, Outcome, Result, Risk},
};

/// Extensions, with their folder and their table in the media store.
const KINDS: [(&str, &str, &str); 2] =
    [("jpg jpeg png gif webp heic heif avif bmp", "Pictures", "images"), ("mp4 3gp mkv webm mov", "Movies", "video")];

operation! {
    /// Add a photo or a video to the gallery, so that a picker offers it.
    ///
    /// It goes into Pictures or Movies, and is verified when the media store lists it. Replacing a different file of the
    /// same name is destructive.
    ///
    /// Keywords: photo, gallery, camera roll, photo library, picker, image picker, add image, add picture, test
    /// picture, test image, upload photo, media store.
    AddMedia as add_media {
        /// On this computer.
        source: PathBuf,
    }
}

async fn is_a_copy(cx: &Context, place: &DevicePath, old: &FileInfo, new: &FileSource) -> Result<bool> {
    if old.bytes != Some(new.size) {
        return Ok(false);
    }
    let expected = Expected { path: place.path.clone(), bytes: new.size, sha256: Some(new.sha256().await?) };
    match check_digests(cx, &place.shell, &[expected]).await {
        Err(lost) if lost.is_link_failure() => Err(lost),
        compared => Ok(compared.is_ok()),
    }
}

impl Operation for AddMedia {
    type Output = Changed;
    const INFO: Info = Info::new("add_media", Category::Files, Risk::Modify).positional(1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        let source = host_files::readable(cx.policy(), &self.source)?;
        let extension = self.source.extension().unwrap_or_default();
        let kind = KINDS.into_iter().find(|(known, ..)| known.split(' ').any(|it| extension.eq_ignore_ascii_case(it)));
        let (_, folder, table) = kind.filter(|_| source.is_file()).ok_or_else(|| {
            Error::invalid(format!("{} is not a photo or a video", shown(&self.source)))
                .with_hint(format!("the extensions are {} and {}", KINDS[0].0, KINDS[1].0))
        })?;
        let name = name_as_str(self.source.file_name().unwrap_or_default().as_ref())?;
        let (place, old) =
            destination(cx, &DevicePath::at(&format!("/sdcard/{folder}/{name}")), FileKind::File).await?;
        let (mut upload, _) = gather(&source, &place)?;
        let (verb, risk) = match old.zip(upload.contents().next()) {
            Some((old, new)) if !is_a_copy(cx, &place, &old, new).await? => ("replace", Risk::Destructive),
            _ => ("add", Risk::Modify),
        };
        let action = format!("{verb} {} in the gallery", quoted(&place.path));
        let digest = FileSource::pin(cx, risk, upload.contents().collect()).await?;
        let mut commands = upload.commands();
        commands.push(content::scan(lookup::api_level(cx).await?, &place.path));
        let mut permit = cx.authorize(Change::new(risk, &action, commands).with_remarks(digest))?;
        upload.send(cx, &mut permit, false).await?;
        permit.run_all().await?;

        let probe = Probe::new(content::find_media(table, &place.path), |rows| {
            content::count_rows(rows).map(|count| if count > 0 { "listed" } else { "not listed" })
        });
        cx.confirm(Changed::new(action, None, None), &probe, |now| now == "listed").await.map_err(|error| {
            match error.code() {
                Code::NotApplied => {
                    error.with_hint("the file is there; Android skips a damaged one, and a folder with .nomedia")
                }
                _ => error,
            }
        })
    }
}
