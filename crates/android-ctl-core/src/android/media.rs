//! `dumpsys media_session`.

use super::{line_after, number_after};
use crate::{
    backend::Command,
    types::{Report, record},
};

record! {
    /// The media session that takes the media keys.
    Playback {
        /// Its app.
        package: Option<String>,
        /// `playing`, `paused`, `stopped`, `buffering`, `other`, or `none` with no session.
        state: String,
        /// The title, artist and album.
        description: Option<String>,
    }
}

impl Report for Playback {}

pub(crate) fn command() -> Command {
    Command::new("dumpsys").arg("media_session")
}

pub(crate) fn parse(dump: &str) -> Option<Playback> {
    let session = |block: &str| {
        // From API 33 it is PLAYING(3).
        let state = line_after(block, "state=PlaybackState {state=")
            .filter(|_| line_after(block, "active=") == Some("true"))?;
        let state = match number_after(state.trim_start_matches(|c: char| !c.is_ascii_digit()), "")? {
            0 | 1 => "stopped",
            2 => "paused",
            3 => "playing",
            6 | 8 => "buffering",
            _ => "other",
        };
        let description = line_after(block, "metadata:")
            .and_then(|line| line.split_once("description="))
            .map(|(_, text)| text.trim_end_matches(", null"));
        let description = description.filter(|text| *text != "null").map(str::to_owned);
        Some(Playback {
            package: line_after(block, "package=").map(str::to_owned),
            state: state.to_owned(),
            description,
        })
    };
    let first = dump.split_once("Sessions Stack")?.1.split("ownerPid=").skip(1).find_map(session);
    Some(first.unwrap_or(Playback { package: None, state: "none".to_owned(), description: None }))
}
