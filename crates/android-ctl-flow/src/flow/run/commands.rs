//! Carrying out a command, and those for input.

use std::{path::Path, time::Duration};

use android_ctl_core::{Code, Error, Point, Result, Verification, catalog::Category, ui::Direction};
use serde_json::{Value, json};

use super::{Runner, calls::result_field};
use crate::flow::{
    command::{Command, Swipe, SwipeEnd, Touch},
    selector::Position,
    yaml::Text,
};

/// Maestro's.
const LONG_PRESS_MS: u32 = 3000;

impl Runner<'_> {
    /// Files are named from `folder`.
    pub(super) async fn execute(&mut self, command: Command, folder: &Path) -> Result<()> {
        match command {
            Command::Call(name, arguments) => self.call_as_a_step(&name, arguments).await,
            Command::CallOnApp(name, mut arguments) => {
                arguments["package"] = arguments["package"].as_str().or(self.step.app.as_deref()).into();
                self.call_as_a_step(&name, arguments).await
            }
            Command::Nothing | Command::Script(_) | Command::Group(_) | Command::AssertTrue(true) => Ok(()),
            Command::AssertTrue(false) => Err(Error::new(Code::ExpectationFailed, "the condition is false")),
            Command::AssertNothing => {
                self.mark_unverified("it selects nothing".to_owned());
                Ok(())
            }
            Command::Touch(touch) => self.touch(touch).await,
            Command::Expect(conditions, timeout_ms) => self.expect(conditions, timeout_ms).await,
            Command::Swipe(swipe) => self.swipe(swipe).await,
            Command::ScrollUntil { selector, direction, timeout_ms, centres } => {
                let arguments = json!({"direction": direction, "until": selector});
                let timeout = Duration::from_millis(timeout_ms.into());
                self.call_within("scroll", arguments, Some(timeout)).await?;
                if centres { self.centre(&selector, direction).await } else { Ok(()) }
            }
            Command::Launch(launch) => self.launch(launch).await,
            Command::SetPermissions(app, permissions) => self.permit(app.or(self.step.app.clone()), &permissions).await,
            Command::Kill(app) => self.kill(app.or(self.step.app.clone())).await,
            Command::Type(text) => self.type_text(text).await,
            Command::TypeRandom(kind) => self.type_text(Text { text: kind.text(), ..Text::default() }).await,
            Command::Copy(selector) => self.copy_text(&selector).await,
            Command::SetCopied(text) => {
                self.set_copied(text);
                Ok(())
            }
            Command::Paste => self.type_text(self.copied.clone().unwrap_or_default()).await,
            Command::TakeScreenshot(path, crop) => self.take_screenshot(&path, crop).await,
            Command::Compare(comparison) => self.compare(comparison, folder).await,
            Command::AwaitStillness(timeout_ms) => self.await_stillness(timeout_ms).await,
            Command::StartRecording(path) => self.start_recording(&path).await,
            Command::StopRecording => self.stop_recording().await,
            Command::AddMedia(files) => self.add_media(&files).await,
            Command::Travel(points, speed) => self.travel(&points, speed).await,
            Command::ToggleAirplaneMode => self.toggle_airplane_mode().await,
            Command::ToggleDarkMode => self.toggle_dark_mode().await,
            Command::AssertDarkMode(wanted) => self.assert_dark_mode(wanted).await,
        }
    }

    async fn copy_text(&mut self, selector: &str) -> Result<()> {
        let element = self.call_with_element_timeout("read_element", json!({"target": selector})).await?;
        let own_text = result_field::<String>(&element, "/text").ok().filter(|text| !text.is_empty());
        let label = result_field(&element, "/labels/0").ok();
        let text = own_text.or(label).ok_or_else(|| Error::new(Code::NotFound, "the element has no text"))?;
        self.set_copied(Text { text, ..Text::default() });
        Ok(())
    }

    async fn call_as_a_step(&mut self, name: &str, arguments: Value) -> Result<()> {
        let category = self.suite.catalog.entry(name)?.info.category;
        if ["launch_app", "restart_app"].contains(&name)
            && let Some(package) = arguments["package"].as_str()
        {
            self.apps.push(package.to_owned());
        }
        // To `scroll`, a timeout is for all its strokes.
        let waits = matches!(category, Category::Screen | Category::Input) && name != "scroll"
            || arguments["expect"].is_string() && category == Category::Apps;
        if waits { self.call_with_element_timeout(name, arguments).await } else { self.call(name, arguments).await }
            .map(drop)
    }

    async fn touch(&mut self, Touch { operation, selector, position, times, delay_ms, retries }: Touch) -> Result<()> {
        let mut target = match (position, selector) {
            (Some(Position::Pixels(x, y)), None) => Point { x, y }.to_string(),
            (Some(position), selector) => position.of(self.area_of(selector.as_deref()).await?).to_string(),
            (None, selector) => selector.unwrap_or_default(),
        };
        let duration_ms = (operation == "long_press").then_some(LONG_PRESS_MS);
        let mut left = times;
        let mut may_retry = retries;
        loop {
            let done = self
                .call_with_element_timeout(operation, json!({"target": target, "duration_ms": duration_ms}))
                .await?;
            let is_unchanged = done.result().is_ok_and(|outcome| outcome.verification == Verification::UiUnchanged);
            if is_unchanged && std::mem::take(&mut may_retry) {
                self.step.unverified_reason = None;
            } else {
                left -= 1;
            }
            if left == 0 {
                return Ok(());
            }
            // The element is found once, since a touch may change its text.
            target = result_field::<Point>(&done, "/point").map_or(target, |point| point.to_string());
            tokio::time::sleep(Duration::from_millis(delay_ms.into())).await;
        }
    }

    async fn swipe(&mut self, Swipe { within, start, end, duration_ms }: Swipe) -> Result<()> {
        let screen = self.screen_area().await?;
        let from = start.of(if within.is_some() { self.area_of(within.as_deref()).await? } else { screen });
        let [near, far] = [10.0, 90.0].map(|percent| Position::Percent(percent, percent).of(screen));
        let to = match end {
            SwipeEnd::At(position) => position.of(screen),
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
        let screen = self.screen_area().await?;
        let element = self.area_of(Some(selector)).await?.center();
        let (beyond, extent) = match direction {
            Direction::Down => (element.y - screen.center().y, screen.bottom),
            Direction::Up => (screen.center().y - element.y, screen.bottom),
            Direction::Right => (element.x - screen.center().x, screen.right),
            Direction::Left => (screen.center().x - element.x, screen.right),
        };
        if beyond > extent / 5 {
            self.call("scroll", json!({"direction": direction, "pixels": beyond})).await?;
            self.step.unverified_reason = None;
        }
        Ok(())
    }

    /// Maestro does not read a field back, so one that cuts its text, or passes it on to the next, is no failure.
    async fn type_text(&mut self, Text { text, is_secret, .. }: Text) -> Result<()> {
        if !text.is_empty() {
            let arguments = json!({"text": text, "secret": is_secret.then_some(true)});
            let mismatch = self.attempt("type_text", arguments, &[Code::TextMismatch]).await?;
            if let Some(error) = mismatch {
                self.mark_unverified(error.to_string());
            }
        }
        Ok(())
    }
}
