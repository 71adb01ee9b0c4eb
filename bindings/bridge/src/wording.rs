//! Saying a failure to a program's author, who has no command line and cannot read the screen next.

use android_ctl_core::{Error, Session};

const MOST_LINES: usize = 60;

/// Whose options a hint should name.
#[derive(Clone, Copy, Default, PartialEq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reader {
    #[default]
    Program,
    Pytest,
}

impl Reader {
    fn hint(self, hint: &str) -> Option<String> {
        let is_pytest = self == Self::Pytest;
        let whole = match hint {
            "read the screen to see what is there" => return None,
            "read the screen, or scroll until it shows" => "if it is further along a list, scroll it into view",
            "name the package, or a project with `--project`" if is_pytest => "name the app with `--android-app`",
            _ if hint.starts_with("choose one with `--device`") => "name one when you connect, or take a lease",
            _ if hint.starts_with("run it in a terminal") => {
                "set an approver, or choose another `safety` in the policy"
            }
            _ => {
                let parts = hint.split('`').enumerate();
                return Some(
                    parts.map(|(at, part)| if at % 2 == 1 { self.option(part) } else { part.into() }).collect(),
                );
            }
        };
        Some(whole.to_owned())
    }

    /// What stood between two backticks.
    fn option(self, code: &str) -> String {
        let (name, value) = code.split_once(' ').unwrap_or((code, ""));
        match name.strip_prefix("--") {
            Some("device") if self == Self::Pytest => format!("`--android-{}`", &code[2..]),
            Some(name @ ("device" | "backend" | "route" | "project" | "safety")) if value.is_empty() => {
                format!("`{name}`")
            }
            Some(name @ ("device" | "backend")) => format!("`{name}` set to \"{value}\""),
            None if code == "update" && self == Self::Pytest => "`--android-update-screenshots`".to_owned(),
            _ => format!("`{code}`"),
        }
    }

    /// With this reader's options in its hint, and with the screen that was seen.
    pub(crate) fn reword(self, error: &Error, session: Option<&Session>) -> Error {
        let reworded = match error.hint().and_then(|hint| self.hint(hint)) {
            Some(hint) => error.clone().with_hint(hint),
            None => error.clone().without_hint(),
        };
        let view = error.view().unwrap_or_default();
        let Some((outline, session)) = error.screen().filter(|outline| !view.contains(outline)).zip(session) else {
            return reworded;
        };
        let outline = session.masked(outline);
        let mut lines: Vec<_> = outline.lines().take(MOST_LINES).map(|line| format!("  {line}")).collect();
        lines.extend(outline.lines().nth(MOST_LINES).map(|_| "  …".to_owned()));
        reworded.with_view(format!("{view}\nthe screen was:\n{}", lines.join("\n")).trim_start())
    }
}
