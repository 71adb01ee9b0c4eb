//! What is playing, and the media keys.

use super::{Playback, operation_info};
use crate::{
    android::{input, keys::Key, media, understood},
    engine::{Changed, Context, Operation, Probe, operation},
    types::{Change, Code, Error, Info, Outcome, Result, Risk, Verification, choice},
};

choice! {
    /// A media key.
    MediaKey {
        /// Play.
        Play,
        /// Pause.
        Pause,
        /// Stop.
        Stop,
        /// The next track.
        Next,
        /// The track before, or the start of this one.
        Previous,
    }
}

async fn playback(cx: &Context) -> Result<Playback> {
    understood("dumpsys media_session", &cx.query([media::command()]).await?[0], media::parse)
}

operation! {
    /// Show what is playing.
    ///
    /// Keywords: song, track, media session, playback state.
    NowPlaying as now_playing {}
}

impl Operation for NowPlaying {
    type Output = Playback;
    const INFO: Info = operation_info("now_playing", Risk::Read, 0);

    async fn run(self, cx: &Context) -> Result<Outcome<Playback>> {
        playback(cx).await.map(Outcome::observed)
    }
}

operation! {
    /// Play, pause, stop or skip, and read back what is playing.
    ///
    /// For the volume, use press_key.
    ///
    /// Keywords: music, playback, pause, skip track.
    Media as media {
        /// Which key.
        key: MediaKey,
    }
}

impl Operation for Media {
    type Output = Changed;
    const INFO: Info = operation_info("media", Risk::Interact, 1);

    async fn run(self, cx: &Context) -> Result<Outcome<Changed>> {
        cx.hold_turn().await?;
        let before = playback(cx).await?;
        // Play can wake the last player.
        if before.package.is_none() && self.key != MediaKey::Play {
            return Err(Error::new(Code::NotFound, "no app has a media session"));
        }
        let keys = input::keys(&[Key::parse(&format!("media_{}", self.key))?]);
        let change =
            Change::new(Risk::Interact, format!("press {}", self.key), keys).in_package(before.package.as_deref());
        let wanted: &[&str] = match self.key {
            MediaKey::Play => &["playing"],
            MediaKey::Pause => &["paused"],
            MediaKey::Stop => &["stopped", "none"],
            MediaKey::Next | MediaKey::Previous => {
                let action = change.to_string();
                let track = before.description.as_deref();
                let probe = Probe::new(media::command(), |dump| media::parse(dump)?.description);
                return match cx.apply_until(change, &probe, |now| Some(now) != track).await {
                    // Going back to the start of a track, or on to a namesake, changes no title.
                    Err(error) if error.code() == Code::NotApplied => {
                        Ok(Outcome::new(Verification::Unobservable, Changed::new(action, None, track)))
                    }
                    result => result,
                };
            }
        };
        let probe = Probe::new(media::command(), |dump| Some(media::parse(dump)?.state));
        cx.apply_until(change, &probe, |now| wanted.contains(&now)).await
    }
}
