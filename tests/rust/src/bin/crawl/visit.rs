//! One screen: its outline beside androidx's dump, and a tap on each control beside the truth.

use std::{collections::HashSet, time::Duration};

use android_ctl_core::{Code, Device, Element, Rect, Role, expect};
use android_ctl_tests::desktop::{Desktop, Touch, Truth};
use tokio::time::{Instant, sleep};

use crate::{
    dump,
    tally::{Finding, Kind},
};

/// A screen counts as still once no view has changed for this long.
const STILL: Duration = Duration::from_millis(600);
const LONGEST_MOVEMENT: Duration = Duration::from_secs(4);
/// For so long a screen is watched, to see whether it changes with no input.
const OBSERVATION: Duration = Duration::from_millis(1300);
const MOST_PAGES: usize = 12;
/// Accessibility and the views round a transformed edge differently.
const ROUNDING: i32 = 2;

pub struct Crawler<'a> {
    pub device: &'a Device,
    pub desktop: &'a Desktop,
}

/// A screenful of an activity, which is reached by scrolling down `number` times.
#[derive(Clone, Copy)]
struct Page<'a> {
    activity: &'a str,
    number: usize,
}

/// What changes on a screen with no input.
#[derive(Clone, Copy, PartialEq)]
enum Motion {
    Nothing,
    Pixels,
    Views,
}

fn finding(kind: Kind, detail: impl ToString) -> Finding {
    Finding { kind, detail: detail.to_string() }
}

fn controls(elements: &[Element]) -> impl Iterator<Item = &Element> {
    elements.iter().filter(|element| element.role.is_control() && element.enabled)
}

/// An adapter's list is left after its first page, since its rows are alike and there can be hundreds.
fn scroll_view(elements: &[Element]) -> Option<&str> {
    let scrolls = |element: &&Element| element.role == Role::List && element.class == "android.widget.ScrollView";
    elements.iter().find(scrolls)?.reference.as_deref()
}

fn is_same_area(one: Rect, other: Rect) -> bool {
    let gaps = [one.left - other.left, one.top - other.top, one.right - other.right, one.bottom - other.bottom];
    gaps.iter().all(|gap| gap.abs() <= ROUNDING)
}

fn has_reached(touch: &Touch, target: &Element) -> bool {
    touch.views.iter().any(|view| view.is_virtual_host || is_same_area(view.bounds(), target.bounds))
}

impl Crawler<'_> {
    pub async fn visit(&self, activity: &str) -> Vec<Finding> {
        let mut findings = Vec::new();
        let mut seen = HashSet::new();
        for number in 0..MOST_PAGES {
            let page = Page { activity, number };
            match self.visit_page(page, &mut seen, &mut findings).await {
                Ok(true) => {}
                Ok(false) => break,
                Err(failure) => {
                    findings.push(failure);
                    break;
                }
            }
        }
        findings
    }

    /// Says whether another page may follow. `seen` has the lines of the pages before.
    async fn visit_page(
        &self,
        page: Page<'_>,
        seen: &mut HashSet<(String, Vec<String>, Option<String>)>,
        findings: &mut Vec<Finding>,
    ) -> Result<bool, Finding> {
        let Some(first) = self.open(page).await? else { return Ok(false) };
        findings.extend((page.number == 0).then(|| finding(Kind::ScreenVisited, "")));
        let motion = self.observe().await;
        findings.extend(self.compare_with_androidx(motion == Motion::Views).await?);

        let identity = |element: &Element| (element.class.clone(), element.labels.clone(), element.id.clone());
        let mut fresh = Some(self.read().await?);
        for (position, control) in controls(&first).enumerate() {
            if !control.labels.is_empty() && seen.contains(&identity(control)) {
                continue;
            }
            let elements = match fresh.take() {
                Some(elements) => elements,
                None => self.open(page).await?.unwrap_or_default(),
            };
            // A screen that is filled at random can have fewer this time.
            let Some(control) = controls(&elements).nth(position) else { continue };
            let result = self.tap(control, motion).await;
            fresh = (result.kind == Kind::NoEffect).then_some(elements);
            findings.push(result);
        }
        seen.extend(first.iter().map(identity));
        Ok(scroll_view(&first).is_some())
    }

    async fn read(&self) -> Result<Vec<Element>, Finding> {
        let screen = self.device.screen().await.map_err(|error| finding(Kind::ScreenUnreadable, error))?;
        Ok(screen.data.elements)
    }

    /// Starts the app anew with no data. `None` if the activity has no such page.
    async fn open(&self, page: Page<'_>) -> Result<Option<Vec<Element>>, Finding> {
        let failure = self.desktop.ask(&["open", page.activity]);
        if !failure.is_empty() {
            return Err(finding(Kind::ScreenDoesNotStart, failure));
        }
        let mut elements = self.read().await?;
        // Android would queue the next toast behind this one, and the helper remembers one for 2 s even if it is gone.
        if elements.iter().any(|element| element.role == Role::Toast) {
            _ = expect(&self.device.find("role=toast")).to_be_hidden().await;
            elements = self.read().await?;
        }
        for _ in 0..page.number {
            let Some(list) = scroll_view(&elements) else { return Ok(None) };
            if !self.device.scroll().target(list).await.is_ok_and(|outcome| outcome.verified) {
                return Ok(None);
            }
            elements = self.read().await?;
        }
        Ok(Some(elements))
    }

    async fn observe(&self) -> Motion {
        let (changes, pixels) = (self.await_stillness().await.changes, self.desktop.ask(&["pixels"]));
        let mut motion = Motion::Nothing;
        for _ in 0..3 {
            sleep(OBSERVATION / 3).await;
            if self.desktop.ask(&["pixels"]) != pixels {
                motion = Motion::Pixels;
            }
        }
        if self.desktop.truth().changes > changes { Motion::Views } else { motion }
    }

    async fn await_stillness(&self) -> Truth {
        let (give_up, mut touches) = (Instant::now() + LONGEST_MOVEMENT, Vec::new());
        loop {
            let mut truth = self.desktop.truth();
            touches.append(&mut truth.touches);
            let is_still = !truth.is_animating && Duration::from_millis(truth.still_ms) >= STILL;
            if is_still || Instant::now() >= give_up {
                return Truth { touches, ..truth };
            }
            sleep(Duration::from_millis(100)).await;
        }
    }

    async fn compare_with_androidx(&self, is_moving: bool) -> Result<Vec<Finding>, Finding> {
        // Android lets only one of them connect, so the outline is read on both sides of the dump.
        let mut elements = self.read().await?;
        self.device.release_ui().await.unwrap();
        let views = match self.desktop.try_ask(&["androidx-dump"]) {
            Ok(xml) => dump::views(&xml),
            Err(trace) => return Ok(vec![finding(Kind::AndroidxFailed, trace.lines().nth(1).unwrap_or_default())]),
        };
        for _ in 0..if is_moving { 4 } else { 1 } {
            elements.extend(self.read().await?);
            sleep(if is_moving { OBSERVATION / 3 } else { Duration::ZERO }).await;
        }

        let comparable = |text: &str| text.trim().replace(|c: char| is_moving && c.is_ascii_digit(), "");
        let texts = elements.iter().flat_map(|element| element.labels.iter().chain(&element.value));
        let outlined: HashSet<_> = texts.map(|text| comparable(text)).collect();
        let mut findings = Vec::new();
        for view in &views {
            for label in &view.labels {
                let kind = if outlined.contains(&comparable(label)) { Kind::LabelFound } else { Kind::LabelMissing };
                findings.push(finding(kind, format!("{} {label:?}", view.class)));
            }
            let is_offered = controls(&elements).any(|control| is_same_area(control.bounds, view.bounds));
            if view.is_control && !is_offered && !is_moving {
                let detail =
                    format!("{} {:?} at {:?} is no control in the outline", view.class, view.labels, view.bounds);
                findings.push(finding(Kind::Refused, detail));
            }
        }
        Ok(findings)
    }

    async fn tap(&self, control: &Element, motion: Motion) -> Finding {
        let is_moving = motion == Motion::Views;
        let before = if is_moving { self.desktop.truth() } else { self.await_stillness().await };
        let pixels = self.desktop.ask(&["pixels"]);
        let result = self.device.tap(control.reference.as_deref().unwrap_or_default()).await;
        if let Some(error) = result.as_ref().err().filter(|error| error.code() != Code::AppFailed) {
            let kind = if is_moving && error.code() == Code::StaleRef { Kind::MovingAndStale } else { Kind::Refused };
            return finding(kind, format!("{control}: {error}"));
        }
        let after = if is_moving { self.desktop.truth() } else { self.await_stillness().await };
        let target = result.as_ref().ok().and_then(|outcome| outcome.data.element.as_ref()).unwrap_or(control);
        if !matches!(&after.touches[..], [touch] if has_reached(touch, target)) {
            return finding(Kind::WrongView, format!("{control} at {:?}: {:?}", target.bounds, after.touches));
        }
        let has_crashed = after.crashes > before.crashes;
        let outcome = match &result {
            Ok(outcome) => outcome,
            Err(error) if has_crashed => return finding(Kind::CrashReported, format!("{control}: {error}")),
            Err(error) => return finding(Kind::Refused, format!("{control} did not crash: {error}")),
        };
        let is_redrawn = motion == Motion::Nothing && self.desktop.ask(&["pixels"]) != pixels;
        let kind = match (outcome.verified, after.changes > before.changes) {
            _ if has_crashed => Kind::FalsePass,
            (true, _) if is_moving => Kind::MovingAndVerified,
            (false, _) if is_moving => Kind::MovingAndNotVerified,
            (true, true) => Kind::EffectVerified,
            (true, false) => Kind::FalsePass,
            (false, true) => Kind::EffectMissed,
            (false, false) if is_redrawn => Kind::OnlyPixelsChanged,
            (false, false) => Kind::NoEffect,
        };
        let only_in = |one: &Truth, other: &Truth| -> Vec<String> {
            one.views.iter().filter(|line| !other.views.contains(line)).take(3).cloned().collect()
        };
        let change = format!("-{:?} +{:?}", only_in(&before, &after), only_in(&after, &before));
        let notices: Vec<_> = outcome.data.notices.iter().map(|notice| &notice.message).collect();
        finding(kind, format!("{control}: {:?} {notices:?} {change}", outcome.verification))
    }
}
