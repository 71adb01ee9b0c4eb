//! Carrying out the commands for screenshots and recordings.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use android_ctl_core::{
    Code, Error, Rect, Result,
    catalog::Envelope,
    files::{readable, write_file},
    ui,
};
use android_ctl_support::{Wait, read_bytes, text::shown};
use serde_json::{Value, json};
use tokio::{sync::oneshot, task::JoinHandle, time::Instant};

use super::{Runner, calls::result_field};
use crate::flow::{
    command::{Comparison, Mask},
    outputs,
};

/// Maestro calls a screen still when two pictures are this much alike.
const STILL_PERCENT: f64 = 99.5;
const BETWEEN_PICTURES: Duration = Duration::from_millis(100);
const LARGEST_REFERENCE: u64 = 64 << 20;
const LONGEST_RECORDING_SECONDS: u32 = 180;

/// Dropping it ends the recording too.
pub(super) struct Recording {
    stop: oneshot::Sender<()>,
    task: JoinHandle<Envelope>,
    out: PathBuf,
}

impl Runner<'_> {
    /// An agent may not, and has a new folder for each run.
    fn may_replace(&self) -> bool {
        !self.session.policy().is_agent()
    }

    /// With the part of the screen that it shows.
    async fn picture(&mut self, arguments: Value) -> Result<(Vec<u8>, Rect)> {
        let taken = self.call_with_element_timeout("screenshot", arguments).await?;
        let picture = taken.image().map(|image| image.bytes().to_vec());
        let picture = picture.ok_or_else(|| Error::new(Code::UnreadableScreen, "the screenshot cannot be read"))?;
        Ok((picture, result_field(&taken, "/area")?))
    }

    pub(super) async fn take_screenshot(&mut self, path: &Path, crop: Option<String>) -> Result<()> {
        let out = self.output.join(path);
        outputs::check_is_free(&out)?;
        self.call_with_element_timeout(
            "screenshot",
            json!({"out": out.to_string_lossy(), "target": crop, "force": self.may_replace()}),
        )
        .await?;
        outputs::note_written(&out)
    }

    pub(super) async fn await_stillness(&mut self, timeout_ms: u32) -> Result<()> {
        let small = json!({"max_size": 480, "image_format": "png"});
        let wait = Wait::up_to(Duration::from_millis(timeout_ms.into()));
        let mut last = None::<Vec<u8>>;
        loop {
            let now = match self.picture(small.clone()).await {
                Err(secure) if secure.code() == Code::SecureWindow => {
                    break self.mark_unverified(secure.to_string());
                }
                taken => taken?.0,
            };
            let stillness = ui::Comparison::new(STILL_PERCENT, 0.0);
            match last.map(|last| stillness.mismatch(&last, &now)).transpose()? {
                Some(None) => break,
                Some(Some(_)) if wait.is_over() => break self.mark_unverified("the screen is still moving".to_owned()),
                _ => last = Some(now),
            }
            // Not `wait.again()`: two pictures need a pause between them even when the time is up.
            tokio::time::sleep(BETWEEN_PICTURES).await;
        }
        self.last_input = Instant::now();
        Ok(())
    }

    /// In the pixels of a picture that shows `area`.
    async fn masks(&mut self, masks: &[Mask], area: Rect) -> Result<Vec<Rect>> {
        let mut found = Vec::new();
        for mask in masks {
            let Rect { left, top, right, bottom } = match mask {
                Mask::Element(selector) => self.area_of(Some(selector)).await?,
                Mask::Area(start, end) => {
                    let screen = self.screen_area().await?;
                    let (a, b) = (start.of(screen), end.of(screen));
                    Rect { left: a.x.min(b.x), top: a.y.min(b.y), right: a.x.max(b.x) + 1, bottom: a.y.max(b.y) + 1 }
                }
            };
            found.push(Rect {
                left: left - area.left,
                top: top - area.top,
                right: right - area.left,
                bottom: bottom - area.top,
            });
        }
        Ok(found)
    }

    pub(super) async fn compare(&mut self, comparison: Comparison, folder: &Path) -> Result<()> {
        let Comparison { path, crop, threshold, tolerance, masks } = comparison;
        let (actual, area) = self.picture(json!({"target": crop, "image_format": "png"})).await?;
        let mut comparison = ui::Comparison::new(threshold, tolerance);
        comparison.masks = self.masks(&masks, area).await?;
        let places = [folder, self.output, Path::new("")].map(|place| place.join(&path));
        let reference =
            places.into_iter().flat_map(|path| readable(self.session.policy(), &path)).find(|it| it.is_file());
        let (why, marked) = match &reference {
            None => (format!("there is no screenshot {}", shown(&folder.join(&path))), None),
            Some(file) => match comparison.mismatch(&read_bytes(file, LARGEST_REFERENCE)?, &actual)? {
                Some(mismatch) => (mismatch.reason, mismatch.diff),
                None => return Ok(()),
            },
        };
        if self.suite.updates_screenshots {
            let reference = reference.unwrap_or_else(|| folder.join(&path));
            let is_png = reference.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
            let file =
                if is_png { actual } else { self.picture(json!({"target": crop, "image_format": "jpeg"})).await?.0 };
            write_file(&reference, true, &file)?;
            self.mark_unverified(format!("{} was written, since {why}", shown(&reference)));
            return Ok(());
        }
        let saved = self.save_mismatch(&path, actual, marked)?;
        let hint = format!("see {}; `--update-screenshots` accepts it", saved.join(" and "));
        Err(Error::new(Code::ExpectationFailed, why).with_hint(hint))
    }

    /// Saves the screenshot that did not match, and the picture of its differences. Returns their paths, for a message.
    fn save_mismatch(&mut self, reference: &Path, actual: Vec<u8>, diff: Option<Vec<u8>>) -> Result<Vec<String>> {
        let stem = reference.file_stem().unwrap_or_default().to_string_lossy();
        let mut saved = Vec::new();
        for (kind, picture) in [("actual", Some(actual)), ("diff", diff)] {
            let Some(bytes) = picture else { continue };
            let file = self.output.join(format!("{}-{stem}_{kind}.png", crate::output_file_stem(&self.result.name)));
            outputs::check_is_free(&file)?;
            write_file(&file, true, &bytes)?;
            outputs::note_written(&file)?;
            saved.push(shown(&file));
            self.step.picture = Some(bytes);
        }
        Ok(saved)
    }

    pub(super) async fn start_recording(&mut self, path: &Path) -> Result<()> {
        self.stop_recording().await?;
        let out = self.output.join(path);
        outputs::check_is_free(&out)?;
        let arguments =
            json!({"out": out.to_string_lossy(), "seconds": LONGEST_RECORDING_SECONDS, "force": self.may_replace()});
        let catalog = self.suite.catalog.clone();
        let session = self.session.clone();
        let options = self.options.clone();
        let (stop, is_stopped) = oneshot::channel();
        let (begun, has_begun) = oneshot::channel();
        let task = tokio::spawn(async move {
            let mut running = options.stream(|options| catalog.call(&session, "record_screen", arguments, options));
            running.begun().await;
            _ = begun.send(!running.has_ended());
            let to_its_end = async { while running.next().await.is_some() {} };
            tokio::select! {
                () = to_its_end => {}
                _ = is_stopped => {}
            }
            running.finish();
            running.outcome().await
        });
        self.recording = Some(Recording { stop, task, out });
        if has_begun.await == Ok(true) { Ok(()) } else { self.stop_recording().await }
    }

    pub(super) async fn stop_recording(&mut self) -> Result<()> {
        let Some(Recording { stop, task, out }) = self.recording.take() else { return Ok(()) };
        drop(stop);
        let envelope = task.await.map_err(|_| Error::new(Code::Cancelled, "the recording was cut off"))?;
        self.step.is_failure_recorded = true;
        envelope.result().map_err(Error::clone)?;
        outputs::note_written(&out)
    }
}
