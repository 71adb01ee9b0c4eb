//! An intent as `am` takes it, and `am broadcast`.

use android_ctl_support::text::excerpt;

use super::activity::{Component, check_package};
use crate::{
    backend::Command,
    types::{Error, Result},
};

/// `FLAG_GRANT_READ_URI_PERMISSION` and `FLAG_GRANT_WRITE_URI_PERMISSION`.
pub(crate) const URI_GRANTS: u32 = 0b11;

#[derive(Default)]
pub(crate) struct Intent<'a> {
    /// A component, or a package.
    pub(crate) receiver: Option<&'a str>,
    pub(crate) action: Option<&'a str>,
    pub(crate) data: Option<&'a str>,
    pub(crate) media_type: Option<&'a str>,
    pub(crate) categories: &'a [String],
    pub(crate) extras: &'a [String],
    pub(crate) flags: Option<u32>,
}

impl Intent<'_> {
    pub(crate) fn package(&self) -> Option<&str> {
        self.receiver?.split('/').next()
    }

    pub(crate) fn start(&self, display: u32) -> Result<Command> {
        self.append_to(super::activity::start_on(display))
    }

    pub(crate) fn broadcast(&self) -> Result<Command> {
        self.append_to(Command::new("am").arg("broadcast"))
    }

    fn append_to(&self, verb: Command) -> Result<Command> {
        let mut command = verb
            .option("-a", self.action)
            .option("-d", self.data)
            .option("-t", self.media_type)
            .option("-f", self.flags);
        for category in self.categories {
            command = command.args(["-c", category]);
        }
        command = with_extras(command, self.extras)?;
        match self.receiver {
            Some(component) if component.contains('/') => match Component::parse(component) {
                Some(_) => Ok(command.args(["-n", component])),
                None => Err(Error::invalid(format!("{} is not a component", excerpt(component)))
                    .with_hint("one looks like com.example/.MainActivity")),
            },
            Some(package) => check_package(package).map(|()| command.args(["-p", package])),
            None => Ok(command),
        }
    }
}

pub(crate) fn with_extras(mut command: Command, extras: &[String]) -> Result<Command> {
    for given in extras {
        command = command.args(extra(given)?);
    }
    Ok(command)
}

/// From `key=value` or `key:type=value`. No message repeats the value, which could be a token.
fn extra(given: &str) -> Result<[&str; 3]> {
    let malformed = || {
        Error::invalid("an extra is key=value or key:TYPE=value")
            .with_hint("the types are string, int, long, float, bool and uri")
    };
    let (name, value) = given.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or_else(malformed)?;
    let (key, kind) = name.rsplit_once(':').unwrap_or((name, "string"));
    let (option, fits) = match kind.to_lowercase().as_str() {
        "string" => ("--es", true),
        "uri" => ("--eu", true),
        // `am` would read a leading zero as octal.
        "int" => ("--ei", value.parse::<i32>().is_ok_and(|number| number.to_string() == value)),
        "long" => ("--el", value.parse::<i64>().is_ok()),
        "float" => ("--ef", value.parse::<f32>().is_ok_and(f32::is_finite)),
        "bool" => ("--ez", ["true", "false"].contains(&value)),
        _ => return Err(malformed()),
    };
    if fits {
        Ok([option, key, value])
    } else {
        Err(Error::invalid(format!("the value of the extra {} is no {kind}", excerpt(key))))
    }
}

/// The result code and data that a broadcast's receivers left.
pub(crate) fn completed(text: &str) -> Option<(i32, Option<String>)> {
    let rest = text.split_once("\nBroadcast completed: ")?.1.trim_end();
    let data = rest
        .split_once(", data=\"")
        .and_then(|(_, data)| data.rsplit_once("\", extras: ").map(|(data, _)| data).or(data.strip_suffix('"')));
    Some((super::number_after(rest, "result=")?, data.map(str::to_owned)))
}

pub(crate) fn receivers(package: &str) -> Command {
    Command::new("dumpsys").args(["activity", "broadcasts", package])
}

/// Whether one of the [`receivers`] that an app has registered while it runs takes this action.
pub(crate) fn is_listened_for(dump: &str, action: &str) -> Option<bool> {
    dump.contains("ACTIVITY MANAGER BROADCAST STATE").then(|| dump.contains(&format!("Action: \"{action}\"")))
}
