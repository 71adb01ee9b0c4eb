//! Screen recordings and bug reports.

use std::{
    fs::File,
    path::{Path, PathBuf},
    pin::pin,
    time::Duration,
};

use android_ctl_support::{file_name_for, random_token, text::excerpt};

use super::operation_info;
use crate::{
    android::{
        self,
        bugreport::{self, BugreportLine},
        screenrecord,
        toybox::Shell,
        windows,
    },
    engine::{Context, News, Operation, RANDOM, SavedFile, operation},
    host_files::{self, Destination},
    ops::{files::fetch, lookup, ui::check_capturable},
    types::{Category, Change, Code, Error, Info, Outcome, Result, Risk, Size},
};

const LONGEST_RECORDING: u32 = 3600;

/// Named for the device and the time, and numbered if another call came within the same second.
fn unused_name(cx: &Context, what: &str, extension: &str) -> PathBuf {
    let device = file_name_for(&cx.device.identity().device);
    let time = android_ctl_support::clock::now().replace([':', '-'], "");
    let first = PathBuf::from(format!("{what}-{device}-{time}.{extension}"));
    let (mut name, mut number) = (first.clone(), 1);
    while host_files::writable(cx.policy(), &name).is_ok_and(|path| path.exists()) {
        number += 1;
        name = host_files::numbered(&first, number);
    }
    name
}

pub(super) fn destination(
    cx: &Context,
    out: Option<PathBuf>,
    force: Option<bool>,
    what: &str,
    extension: &str,
) -> Result<Destination> {
    let is_unnamed = out.is_none();
    let out = out.unwrap_or_else(|| unused_name(cx, what, extension));
    if !out.extension().is_some_and(|given| given.eq_ignore_ascii_case(extension)) {
        return Err(Error::invalid(format!("the name in `out` must end in .{extension}")));
    }
    let mut destination = Destination::check(cx.policy(), &out, force == Some(true))?;
    destination.may_be_numbered = is_unnamed;
    Ok(destination)
}

operation! {
    /// Record the screen to an MP4 file, without sound.
    ///
    /// Ctrl-C, or cancelling its task, ends it early and keeps what there is. Secure windows come out black.
    ///
    /// Keywords: screenrecord, video, screen recording, capture video, movie, film, clip.
    RecordScreen as record_screen {}
    optional {
        /// A new file. Default: one named for the device and the time.
        out: PathBuf,
        /// Up to 180, or 3600 from Android 14. Default: 10.
        seconds: u32,
        /// Such as 720x1600.
        size: String,
        /// In bits a second.
        bit_rate: u32,
        /// Replace an existing file.
        force: bool,
    }
}

fn check_video(path: &Path) -> Result<()> {
    let is_finished = File::open(path).and_then(screenrecord::is_finished);
    if !is_finished.map_err(|cause| Error::io("read", path, &cause))? {
        return Err(Error::new(Code::CommandFailed, "`screenrecord` left a file that cannot be played"));
    }
    Ok(())
}

/// Reports progress once a second, until the caller asks to end the recording.
async fn count_until_stopped(cx: &Context, seconds: u32) {
    let total = u64::from(seconds);
    let counting = async {
        for done in 0.. {
            cx.tell(News::Progress { what: "recording", done: total.min(done), total, unit: "seconds" }).await;
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    };
    tokio::select! {
            () = counting => {}
            () = cx.finish_is_wanted() => {}
    }
}

impl Operation for RecordScreen {
    type Output = SavedFile;
    const INFO: Info = operation_info("record_screen", 1);

    async fn run(self, cx: &Context) -> Result<Outcome<SavedFile>> {
        let seconds = self.seconds.unwrap_or(10);
        let to = destination(cx, self.out, self.force, "recording", "mp4")?;
        if !(1..=LONGEST_RECORDING).contains(&seconds) {
            return Err(Error::invalid(format!("`seconds` must be from 1 to {LONGEST_RECORDING}")));
        }
        if seconds > screenrecord::LONGEST_BEFORE_34 {
            lookup::require_api_level(cx, 34, "recording for over 180 s", "make several recordings").await?;
        }
        let parse_size = |size: String| {
            Size::parse(&size.trim().to_lowercase()).ok_or_else(|| Error::invalid("`size` is WIDTHxHEIGHT"))
        };
        let size = self.size.map(parse_size).transpose()?;
        let [listed, displays, policy] = cx.query(windows::commands()).await?;
        check_capturable(&windows::parse(&listed.text(), &displays.text(), &policy.text()))?;

        let path_template = format!("/data/local/tmp/android-ctl-recording-{RANDOM}");
        let token = random_token(6)?;
        let commands = vec![
            screenrecord::record(seconds, size, self.bit_rate, &path_template),
            screenrecord::interrupt(&path_template),
        ];
        let mut permit = cx.authorize(Change::new(Risk::Read, "record the screen", commands))?;
        let path = path_template.replace(RANDOM, &token);
        permit.fill(RANDOM, &token);
        let device_file = permit.unless_done(vec![Shell::default().remove(&path)]);
        let mut recording = pin!(permit.spawn_next().await?.finish());
        let output = tokio::select! {
            output = &mut recording => output?,
            () = count_until_stopped(cx, seconds) => {
                permit.run_next().await?;
                recording.await?
            }
        };
        android::check("screenrecord", &output)?;
        let saved = fetch(cx, &path, to, check_video).await;
        device_file.remove().await;
        saved.map(Outcome::observed)
    }
}

operation! {
    /// Save a bug report as a zip file. It takes minutes, and holds private data from every app.
    ///
    /// Keywords: bugreport, dumpstate.
    BugReport as bug_report {}
    optional {
        /// A new file. Default: one named for the device and the time.
        out: PathBuf,
        /// Replace an existing file.
        force: bool,
    }
}

fn check_archive(path: &Path) -> Result<()> {
    let archive = zip::ZipArchive::new(File::open(path).map_err(|cause| Error::io("read", path, &cause))?);
    archive
        .map(drop)
        .map_err(|cause| Error::new(Code::CommandFailed, format!("the bug report is not a whole zip file: {cause}")))
}

impl Operation for BugReport {
    type Output = SavedFile;
    const INFO: Info = Info::new("bug_report", Category::Diagnostics, Risk::Modify).positional(1);

    async fn run(self, cx: &Context) -> Result<Outcome<SavedFile>> {
        let to = destination(cx, self.out, self.force, "bugreport", "zip")?;
        let mut permit = cx.authorize(Change::new(Risk::Modify, "take a bug report", vec![bugreport::command()]))?;
        let cancel_report = permit.unless_done(vec![bugreport::cancel()]);
        let mut stream = permit.spawn_next().await?;
        let mut result = None;
        while let Some(lines) = stream.lines().await? {
            for line in lines.lines().filter_map(bugreport::parse_line) {
                match line {
                    BugreportLine::Progress(done, total) => {
                        cx.tell(News::Progress { what: "bug report", done, total, unit: "steps" }).await
                    }
                    BugreportLine::Done(path) => result = Some(Ok(path.to_owned())),
                    BugreportLine::Failed(reason) => {
                        result = Some(Err(Error::new(
                            Code::CommandFailed,
                            format!("`bugreportz` failed: {}", excerpt(reason)),
                        )))
                    }
                }
            }
        }
        // After a refusal, the report that is running is someone else's.
        cancel_report.dismiss();
        let path = result.unwrap_or_else(|| Err(android::failure("bugreportz", &stream.ending())))?;
        let saved = fetch(cx, &path, to, check_archive)
            .await
            .map_err(|error| error.noting(format!("the report is at {}", excerpt(&path))))?;
        permit.unless_done(vec![Shell::default().remove(&path)]).remove().await;
        Ok(Outcome::observed(saved))
    }
}
