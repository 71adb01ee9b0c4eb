//! Android's commands. Each has one home here that builds it and reads its output with pure functions.

pub(crate) mod activity;
pub(crate) mod crashes;
pub(crate) mod input;
pub(crate) mod keys;
pub(crate) mod properties;
pub(crate) mod screencap;
pub(crate) mod uiautomator;
pub(crate) mod windows;

use crate::{Code, Error, backend::Output, text::excerpt};

/// The error for output that shows a failure, or that nothing here understands.
fn failure(program: &str, output: &Output) -> Error {
    let said = output.both_streams();
    let mut lines = said.lines().map(str::trim).filter(|line| !line.is_empty());
    // A stack trace opens with a line that says only that there is one.
    let cause =
        lines.clone().find(|line| line.contains("Exception:") || line.starts_with("Error:")).or_else(|| lines.next());
    let cause = cause.map_or("no message".to_owned(), excerpt);
    Error::new(Code::CommandFailed, format!("`{program}` failed with exit code {}: {cause}", output.exit_code))
}

/// The word that follows `key` in `text`, as in `package=com.example`.
fn value_after<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.split_once(key)?.1.split(char::is_whitespace).next()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// The words that the parsers look for, in any order, and cut anywhere.
    fn dump_like() -> impl Strategy<Value = String> {
        let words = "Window #1 |Window{|ActivityRecord{|ResumedActivity:|mCurrentFocus=|mFocusedApp=|}|}:| u0 |a.b/.C|/|\n|  |\
            Display: mDisplayId=0|cur=|9x9|fl=|#|InputMethod|isVisible=true|touchable region=SkRegion(|(1,2,3,4)|)|frame=|\
            [0,0][9,9]|[-9999999999,0]|InsetsSource type=ime |visible=true|mGivenContentInsets=|am_crash|am_anr|: [|,|]|\
            KeyguardServiceDelegate|showing=|Override size: |Activity: |Error: |é|Application Error: ";
        prop::collection::vec(prop::sample::select(words.split('|').collect::<Vec<_>>()), 0..60)
            .prop_map(|w| w.concat())
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn jumbled_output_gives_unknown_or_a_one_line_error(text in dump_like()) {
            let output = Output::new(text.as_str(), text.as_str(), 0);
            let state = windows::parse(&text, &text, &text);
            prop_assert!(state.covers().iter().all(|cover| cover.area.iter().all(|rect| !rect.is_empty())));
            prop_assert!(crashes::parse(&text).iter().all(|crash| text.contains(&crash.process)));
            prop_assert!(activity::resumed(&text).is_none_or(|found| text.contains(&found.package)));
            prop_assert!(windows::natural_size(&text).is_none_or(|size| size.width > 0));
            let errors = [activity::started(&output).err(), activity::resolved(&output).err(), input::check(&output).err()];
            prop_assert!(errors.iter().flatten().all(|error| !error.message().contains('\n')));
        }
    }
}
