//! A first look: real calls through the real gate, on a virtual phone that lives only as long as the demo.

use android_ctl_core::{
    Code, Error, Options, Outcome, Policy, Result, Safety, Session,
    catalog::{CallOptions, Catalog, Envelope, Report},
};
use android_ctl_virtual::VirtualPhone;
use serde_json::Value;

use crate::output::{self, Format};

#[derive(Debug, PartialEq)]
enum StepResult {
    Verified,
    Unverified,
    Refused,
    Failed,
}

/// What to say, the command as it would be typed, and how it should end.
const STEPS: [(&str, &[&str], StepResult); 7] = [
    ("An action reports what it changed.", &["launch-app", "com.example.shop"], StepResult::Verified),
    ("Typed text is read back.", &["fill", "id=email", "a@example.com"], StepResult::Verified),
    (
        "A password stays out of the result, and is checked by its length.",
        &["fill", "id=password", "opensesame"],
        StepResult::Verified,
    ),
    (
        "The keyboard covers this button, so it is hidden first.",
        &["tap", "Sign in", "--expect", "Welcome"],
        StepResult::Verified,
    ),
    (
        "This button is dead. The tap is delivered, and the result does not pretend.",
        &["tap", "Rate us"],
        StepResult::Unverified,
    ),
    ("Opening Settings is harmless.", &["launch-app", "com.android.settings"], StepResult::Verified),
    (
        "Changing a setting is not, and this demo runs with --safety strict.",
        &["tap", "Aeroplane mode"],
        StepResult::Refused,
    ),
];

const OPENING: &str = "This runs on a simulated phone. No device and no adb are involved.";
const CLOSING: &str = "\nTry it yourself:  android-ctl --device virtual screen\nWith a phone:     android-ctl doctor";

/// The envelope of each step.
#[derive(serde::Serialize, schemars::JsonSchema)]
struct Transcript {
    steps: Vec<Value>,
}

impl Report for Transcript {
    fn text(&self) -> String {
        CLOSING.to_owned()
    }
}

pub(crate) async fn run(catalog: &Catalog, format: Format) -> Result<u8> {
    let session =
        Session::new(VirtualPhone::default(), Options::default().policy(Policy::person().safety(Safety::Strict)));
    let say = |text: &str| if format == Format::Text { output::say(text) } else { 0 };
    let mut steps = Vec::new();
    say(OPENING);
    for (remark, words, expected) in STEPS {
        let typed: Vec<_> = words
            .iter()
            .map(|word| if word.contains(' ') { format!("\"{word}\"") } else { (*word).to_owned() })
            .collect();
        let envelope = call(catalog, &session, words).await?;
        say(&format!("\n# {remark}\n$ android-ctl {}\n{}", typed.join(" "), envelope.text()));
        let result = match envelope.result() {
            Ok(outcome) if outcome.verified => StepResult::Verified,
            Ok(_) => StepResult::Unverified,
            Err(error) if error.code() == Code::Denied => StepResult::Refused,
            Err(_) => StepResult::Failed,
        };
        if result != expected {
            return Err(Error::new(
                Code::ExpectationFailed,
                format!("a step of the demo ended as {result:?}, and not as {expected:?}"),
            ));
        }
        steps.push(serde_json::to_value(envelope).unwrap_or_default());
    }
    Ok(output::report(&Outcome::observed(Transcript { steps }).into(), format))
}

async fn call(catalog: &Catalog, session: &Session, words: &[&str]) -> Result<Envelope> {
    let matches = crate::grammar::command(catalog).no_binary_name(true).try_get_matches_from(words).ok();
    let (name, given) = matches
        .as_ref()
        .and_then(|matches| matches.subcommand())
        .ok_or_else(|| Error::invalid("a step of the demo is not a command"))?;
    let arguments = crate::grammar::arguments_of(catalog.entry(name)?, given).map_err(Error::invalid)?;
    Ok(catalog.call(session, name, arguments.into(), CallOptions::default()).await)
}
