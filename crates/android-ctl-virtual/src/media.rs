//! The browser's media session.

use serde::{Deserialize, Serialize};

const TITLES: [&str; 3] = ["Morning Tide", "Salt, Sand and Stone", "Evening Ferry"];

/// With the numbers that Android gives them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum PlaybackState {
    Stopped = 1,
    #[default]
    Paused = 2,
    Playing = 3,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Playback {
    pub(crate) state: PlaybackState,
    track: usize,
}

impl Playback {
    pub(crate) fn title(&self) -> &'static str {
        TITLES.get(self.track).unwrap_or(&"")
    }

    pub(crate) fn press(&mut self, key: &str) {
        match key {
            "MEDIA_PLAY_PAUSE" if self.state == PlaybackState::Playing => self.state = PlaybackState::Paused,
            "MEDIA_PLAY" | "MEDIA_PLAY_PAUSE" => self.state = PlaybackState::Playing,
            "MEDIA_PAUSE" => self.state = PlaybackState::Paused,
            "MEDIA_STOP" => self.state = PlaybackState::Stopped,
            "MEDIA_NEXT" => self.track = (self.track + 1) % TITLES.len(),
            "MEDIA_PREVIOUS" => self.track = (self.track + TITLES.len() - 1) % TITLES.len(),
            _ => {}
        }
    }
}
