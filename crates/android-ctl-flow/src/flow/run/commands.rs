//! Carrying out a command, and those for input.

use std::{path::Path, time::Duration};

use android_ctl_core::{Code, Error, Point, Rect, Result, Verification, catalog::Category, ui::Direction};
use serde_json::{Value, json};

use super::{Runner, calls::part};
use crate::flow::{
    command::{Command, Swipe, SwipeEnd, Touch},
    selector::Spot,
    yaml::Text,
};

/// Maestro's.
const LONG_PRESS_MS: u32 = 3000;

impl Runner<'_> {
    /// Files are named from `folder`.
    pub(super) async fn carry_out(&mut self, command: Command, folder: &Path) -> Result<()> {
        match command {
            Command::Call(name, arguments) => self.call_as_a_step(&name, arguments).await,
            Command::CallOnApp(name, mut arguments) => {
                arguments["package"] = arguments["package"].as_str().or(self.step.app.as_deref()).into();
                self.call_as_a_step(&name, arguments).await
            }
            Command::Nothing | Command::Group(_) | Command::AssertTrue(true) => Ok(()),
            Command::AssertTrue(false) => Err(Error::new(Code::ExpectationFailed, "the condition is false")),
            Command::Touch(touch) => self.touch(touch).await,
            Command::Expect(conditions, timeout_ms) => self.expect(conditions, timeout_ms).await,
            Command::Swipe(swipe) => self.swipe(swipe).await,
            Command::ScrollUntil { selector, direction, timeout_ms, centres } => {
                let (arguments, timeout) =
                    (json!({"direction": direction, "until": selector}), Duration::from_millis(timeout_ms.into()));
                self.call_within("scroll", arguments, Some(timeout)).await?;
                if centres { self.centre(&selector, direction).await } else { Ok(()) }
            }
            Command::Launch(launch) => self.launch(launch).await,
            Command::Permit(app, permissions) => self.permit(app.or(self.step.app.clone()), &permissions).await,
            Command::Kill(app) => self.kill(app.or(self.step.app.clone())).await,
            Command::Type(text) => self.type_text(text).await,
            Command::TypeRandom(kind) => self.type_text(Text { text: kind.text(), ..Text::default() }).await,
            Command::Copy(selector) => {
                let element = self.call_patiently("read_element", json!({"target": selector})).await?;
                let text = part::<String>(&element, "/text").ok().filter(|text| !text.is_empty());
                let text = text
                    .or(part(&element, "/labels/0").ok())
                    .ok_or_else(|| Error::new(Code::NotFound, "the element has no text"))?;
                self.copied = Text { text, ..Text::default() };
                Ok(())
            }
            Command::SetCopied(text) => {
                self.copied = text;
                Ok(())
            }
            Command::Paste => self.type_text(self.copied.clone()).await,
            Command::TakeScreenshot(path, crop) => self.take_screenshot(&path, crop).await,
            Command::Compare(comparison) => self.compare(comparison, folder).await,
            Command::AwaitStillness(timeout_ms) => self.await_stillness(timeout_ms).await,
            Command::StartRecording(path) => self.start_recording(&path).await,
            Command::StopRecording => self.stop_recording().await,
            Command::AddMedia(files) => self.add_media(&files).await,
            Command::ToggleAirplaneMode => self.toggle_airplane_mode().await,
            Command::ToggleDarkMode => self.toggle_dark_mode().await,
            Command::AssertDarkMode(wanted) => self.assert_dark_mode(wanted).await,
        }
    }

    async fn call_as_a_step(&mut self, name: &str, arguments: Value) -> Result<()> {
        let category = self.suite.catalog.entry(name)?.info.category;
        self.apps.extend(
            arguments["package"].as_str().filter(|_| ["launch_app", "restart_app"].contains(&name)).map(str::to_owned),
        );
        // To `scroll`, a timeout is for all its strokes.
        let waits = matches!(category, Category::Screen | Category::Input) && name != "scroll"
            || arguments["expect"].is_string() && category == Category::Apps;
        if waits { self.call_patiently(name, arguments).await } else { self.call(name, arguments).await }.map(drop)
    }

    async fn touch(&mut self, Touch { operation, selector, spot, times, delay_ms, retries }: Touch) -> Result<()> {
        let mut target = match (spot, selector) {
            (Some(Spot::Pixels(x, y)), None) => Point { x, y }.to_string(),
            (Some(spot), selector) => spot.of(self.area_of(selector.as_deref()).await?).to_string(),
            (None, selector) => selector.unwrap_or_default(),
        };
        let duration_ms = (operation == "long_press").then_some(LONG_PRESS_MS);
        let (mut left, mut may_retry) = (times, retries);
        loop {
            let done = self.call_patiently(operation, json!({"target": target, "duration_ms": duration_ms})).await?;
            let is_unchanged = done.result().is_ok_and(|outcome| outcome.verification == Verification::UiUnchanged);
            if is_unchanged && std::mem::take(&mut may_retry) {
                self.step.doubt = None;
            } else {
                left -= 1;
            }
            if left == 0 {
                return Ok(());
            }
            // The element is found once, since a touch may change its text.
            target = part::<Point>(&done, "/point").map_or(target, |point| point.to_string());
            tokio::time::sleep(Duration::from_millis(delay_ms.into())).await;
        }
    }

    async fn swipe(&mut self, Swipe { within, start, end, duration_ms }: Swipe) -> Result<()> {
        let screen = self.screen_area().await?;
        let from = start.of(if within.is_some() { self.area_of(within.as_deref()).await? } else { screen });
        let [near, far] = [10.0, 90.0].map(|percent| Spot::Percent(percent, percent).of(screen));
        let to = match end {
            SwipeEnd::At(spot) => spot.of(screen),
            SwipeEnd::Towards(Direction::Up) => Point { y: near.y, ..from },
            SwipeEnd::Towards(Direction::Down) => Point { y: far.y, ..from },
            SwipeEnd::Towards(Direction::Left) => Point { x: near.x, ..from },
            SwipeEnd::Towards(Direction::Right) => Point { x: far.x, ..from },
        };
        let arguments =
            json!({"target": from.to_string(), "to": to.to_string(), "hold": false, "duration_ms": duration_ms});
        self.call("drag", arguments).await.map(drop)
    }

    /// Scrolls on until the element is within a fifth of the screen of its middle, or the list ends.
    async fn centre(&mut self, selector: &str, direction: Direction) -> Result<()> {
        let (screen, element): (Rect, _) = (self.screen_area().await?, self.area_of(Some(selector)).await?.center());
        let (beyond, extent) = match direction {
            Direction::Down => (element.y - screen.center().y, screen.bottom),
            Direction::Up => (screen.center().y - element.y, screen.bottom),
            Direction::Right => (element.x - screen.center().x, screen.right),
            Direction::Left => (screen.center().x - element.x, screen.right),
        };
        if beyond > extent / 5 {
            self.call("scroll", json!({"direction": direction, "pixels": beyond})).await?;
            self.step.doubt = None;
        }
        Ok(())
    }

    /// Maestro does not read a field back, so one that cuts its text, or passes it on to the next, is no failure.
    async fn type_text(&mut self, Text { text, is_secret, .. }: Text) -> Result<()> {
        if !text.is_empty() {
            let arguments = json!({"text": text, "secret": is_secret.then_some(true)});
            let mismatch = self.attempt("type_text", arguments, &[Code::TextMismatch]).await?;
            mismatch.into_iter().for_each(|error| self.doubt(Verification::StateUnreadable, error.to_string()));
        }
        Ok(())
    }
}
