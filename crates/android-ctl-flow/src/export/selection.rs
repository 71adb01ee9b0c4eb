//! Which of a session's steps a test repeats.

use std::ops::RangeInclusive;

use android_ctl_core::{
    Code, Error, Result,
    catalog::{Catalog, Category, Entry},
};
use android_ctl_support::text::word;
use serde_json::{Map, Value};

use super::typing;
use crate::sessions::{EventData, SavedSession, SavedStep};

const MOST_LINES: usize = 5000;
pub(super) const EXPECT: &str = "expect_element";
const WAIT: &str = "wait_for";
/// These concern this computer, or only measure.
const NO_PART_OF_A_TEST: [&str; 6] =
    ["webviews", "release_ui", "forward_port", "reverse_port", "close_port", "run_flow"];
/// These change the device in a way that a test should not repeat unasked.
const NOT_REPEATED: [&str; 2] = ["run_tests", "reboot"];

/// A step that the test repeats.
pub(super) struct SelectedStep<'a> {
    /// The number of its event.
    pub(super) number: u64,
    pub(super) entry: &'a Entry,
    pub(super) step: SavedStep,
    /// Whether it is the failure that the session ended with, which the test must therefore have too.
    pub(super) is_final_failure: bool,
}

#[derive(Default)]
pub(super) struct Selected<'a> {
    pub(super) steps: Vec<SelectedStep<'a>>,
    /// What a later step may have relied on, as the numbers of events and their operations.
    pub(super) left_out: Vec<(u64, String)>,
}

struct StepChooser<'a> {
    catalog: &'a Catalog,
    selected: Selected<'a>,
    /// The actions since the last change of the screen. They had no effect, unless the app is slow to show it.
    without_effect: Vec<SelectedStep<'a>>,
}

fn is_an_assertion(step: &SavedStep) -> bool {
    [EXPECT, WAIT].contains(&&*step.operation)
}

fn is_for_a_test(entry: &Entry) -> bool {
    let info = entry.info;
    let acts = matches!(info.category, Category::Input | Category::Apps | Category::System) && !info.only_reads;
    [EXPECT, WAIT, "use_display"].contains(&info.name) || acts && !NOT_REPEATED.contains(&info.name)
}

/// Whether the error says something about the app, and not about the call's arguments or the policy.
fn is_the_apps_doing(step: &SavedStep) -> bool {
    use Code::*;
    let codes =
        [ExpectationFailed, NotFound, Timeout, AppFailed, Covered, Disabled, OffScreen, TextMismatch, NotApplied];
    step.has_failed() && codes.iter().any(|code| code.to_string() == step.verdict)
}

fn has_a_failed_expect(step: &SavedStep) -> bool {
    step.arguments.contains_key("expect") && step.verdict == Code::ExpectationFailed.to_string()
}

fn asserts_the_same(one: &SavedStep, other: &SavedStep) -> bool {
    let claim = |step: &SavedStep| {
        let mut arguments = step.replayable_arguments();
        arguments.shift_remove("timeout_ms");
        arguments
    };
    one.operation == other.operation && claim(one) == claim(other)
}

/// The number of the step that the work failed with: the last to fail, if the session failed or did nothing more.
fn final_failure(saved: &SavedSession, events: &RangeInclusive<u64>) -> Option<u64> {
    let mut last_failed = None;
    let mut unanswered = None;
    for event in saved.steps().filter(|event| events.contains(&event.number)) {
        match event.data {
            EventData::Step(step) if is_the_apps_doing(&step) => {
                last_failed = Some(event.number);
                let asserts = is_an_assertion(&step) || has_a_failed_expect(&step);
                unanswered = last_failed.filter(|_| asserts);
            }
            EventData::Step(step) if step.operation != "run_flow" && (step.had_effect || is_an_assertion(&step)) => {
                unanswered = None;
            }
            EventData::End { failure: Some(_), .. } => return last_failed,
            _ => {}
        }
    }
    unanswered
}

/// The last event before the runs of `run_flow` that a session ends with, as an agent's does once it has tried its export.
pub(super) fn end_of_own_work(saved: &SavedSession) -> Option<u64> {
    let mut last_own = None;
    let mut ends_with_a_flow = false;
    for event in saved.steps() {
        let EventData::Step(step) = event.data else { continue };
        if step.operation == "run_flow" {
            ends_with_a_flow = true;
        } else if step.label.is_none() && (step.had_effect || is_an_assertion(&step)) {
            last_own = Some(event.number);
            ends_with_a_flow = false;
        }
    }
    last_own.filter(|_| ends_with_a_flow)
}

/// The steps that changed something, and the assertions.
pub(super) fn select_steps<'a>(
    saved: &SavedSession,
    catalog: &'a Catalog,
    events: &RangeInclusive<u64>,
) -> Result<Selected<'a>> {
    let final_failure = final_failure(saved, events);
    let mut chooser = StepChooser { catalog, selected: Selected::default(), without_effect: Vec::new() };
    for event in saved.steps().skip_while(|event| event.number < *events.start()) {
        let EventData::Step(step) = event.data else { continue };
        // The step after the range still tells what became of the last one in it.
        chooser.take_news_from(&step);
        if !events.contains(&event.number) {
            break;
        }
        let Ok(entry) = catalog.entry(&step.operation) else {
            let what = if step.has_failed() { "a failed check".to_owned() } else { word(&step.operation).into_owned() };
            chooser.selected.left_out.extend((step.has_failed() || step.had_effect).then_some((event.number, what)));
            continue;
        };
        let is_final_failure = final_failure == Some(event.number);
        chooser.consider(SelectedStep { number: event.number, entry, step: *step, is_final_failure })?;
        if chooser.selected.steps.len() > MOST_LINES {
            return Err(Error::invalid(format!(
                "the session has more than the limit of {MOST_LINES} steps for a test"
            ))
            .with_hint("choose a part with `from_event` and `to_event`"));
        }
    }
    Ok(chooser.selected)
}

impl<'a> StepChooser<'a> {
    /// Uses what a step saw of the screen before it did anything.
    fn take_news_from(&mut self, next: &SavedStep) {
        let steps = &mut self.selected.steps;
        if next.is_last_check_gone
            && let Some(last) = steps.iter_mut().rfind(|last| last.step.had_effect)
        {
            last.step.check = None;
        }
        // What was waited for can be too small for the digest, as a count or a toast is.
        if next.follows_a_change || is_an_assertion(next) && next.error.is_none() {
            steps.append(&mut self.without_effect);
            steps.sort_by_key(|selected| selected.number);
        }
    }

    fn consider(&mut self, mut next: SelectedStep<'a>) -> Result<()> {
        let SelectedStep { number, entry, step, .. } = &next;
        if NO_PART_OF_A_TEST.contains(&entry.info.name) {
            return Ok(());
        } else if !is_for_a_test(entry) {
            // What a model does is recorded as steps of its own.
            let may_matter = step.had_effect
                && !matches!(entry.info.category, Category::Screen | Category::Sessions | Category::Models);
            self.selected.left_out.extend(may_matter.then(|| (*number, step.operation.clone())));
            return Ok(());
        } else if is_an_assertion(step) {
            self.add_assertion(next);
            return Ok(());
        }
        if step.had_effect || step.is_mistyped() || next.is_final_failure {
            let earlier = std::mem::take(&mut self.without_effect).into_iter();
            self.selected.steps.extend(earlier.filter(|key| typing::placed_the_cursor_for(&key.step, step)));
            // It leaves the app as a restart does.
            if step.operation == "startup_time" {
                next.step.arguments.shift_remove("runs");
                next = self.as_a_call_of("restart_app", next)?;
            }
            return typing::add(&mut self.selected.steps, next, self.catalog);
        }
        if has_a_failed_expect(step) {
            self.selected.left_out.push((*number, format!("a {} whose `expect` failed", step.operation)));
        }
        // Otherwise a later Back would only hide the keyboard.
        if step.has_hidden_keyboard {
            let step = SavedStep { selectors: Some(Map::new()), device: step.device.clone(), ..SavedStep::default() };
            let hiding = self.as_a_call_of("hide_keyboard", SelectedStep { step, ..next })?;
            self.selected.steps.push(hiding);
        }
        let is_again =
            |last: &SelectedStep| asserts_the_same(&last.step, &next.step) && !typing::may_move_the_cursor(&next.step);
        if next.step.error.is_none() && next.step.secret.is_none() && !self.without_effect.last().is_some_and(is_again)
        {
            self.without_effect.push(next);
        }
        Ok(())
    }

    /// One that failed stays, unless it held later, or was only a wait after which the work went on.
    fn add_assertion(&mut self, next: SelectedStep<'a>) {
        let steps = &mut self.selected.steps;
        if next.step.error.is_none() {
            steps.retain(|earlier| earlier.step.error.is_none() || !asserts_the_same(&earlier.step, &next.step));
            steps.push(next);
        } else if next.is_final_failure || next.step.operation == EXPECT && is_the_apps_doing(&next.step) {
            steps.push(next);
        } else if is_the_apps_doing(&next.step) {
            self.selected.left_out.push((next.number, format!("a failed {WAIT}")));
        }
    }

    fn as_a_call_of(&self, name: &str, mut selected: SelectedStep<'a>) -> Result<SelectedStep<'a>> {
        name.clone_into(&mut selected.step.operation);
        Ok(SelectedStep { entry: self.catalog.entry(name)?, ..selected })
    }
}

pub(super) fn target_of(step: &SavedStep) -> Option<&Value> {
    step.selectors.as_ref().and_then(|selectors| selectors.get("target")).or(step.arguments.get("target"))
}
