//! `screenrecord`. Its file has the boxes of an MP4, and no video.

use std::time::Duration;

use android_ctl_core::Result;
use tokio::time::{Instant, timeout_at};

use super::{Link, Session};
use crate::commands::{error_output, option};

const USUAL_LIMIT_S: u64 = 180;

/// Keeps a recording among the phone's programs, where `pkill` can find it.
struct RecordingGuard {
    link: Link,
    line: String,
}

impl Drop for RecordingGuard {
    fn drop(&mut self) {
        _ = self.link.change(|phone| phone.recorders.retain(|line| *line != self.line));
    }
}

fn mp4_box(name: &[u8; 4], content: &[u8]) -> Vec<u8> {
    [&(content.len() as u32 + 8).to_be_bytes(), name, content].concat()
}

fn movie_box(duration_ms: u32) -> Vec<u8> {
    let version_and_times = [0; 12];
    let time_scale = 1000u32.to_be_bytes();
    let rest = [0; 80];
    let header = [&version_and_times[..], &time_scale, &duration_ms.to_be_bytes(), &rest].concat();
    mp4_box(b"moov", &mp4_box(b"mvhd", &header))
}

impl Session {
    pub(super) async fn screenrecord(&mut self, options: &[&str], path: &str) -> Result<i32> {
        let allowed = if self.link.read(|phone| phone.api())? < 34 { 1..=USUAL_LIMIT_S } else { 0..=u32::MAX.into() };
        let limit = option(options, "--time-limit").map_or(Some(USUAL_LIMIT_S), |seconds| seconds.parse().ok());
        let Some(limit) = limit.filter(|seconds| allowed.contains(seconds)) else {
            return Ok(self.emit(error_output(format!("Time limit outside acceptable range [1,{USUAL_LIMIT_S}]"), 2)));
        };
        let unfinished = [mp4_box(b"ftyp", b"mp42\0\0\0\0isommp42"), mp4_box(b"mdat", &[0; 512])].concat();
        if let Err(why) = self.change(|phone| phone.write_file(&self.user, path, unfinished.clone()))? {
            return Ok(self.emit(error_output(format!("Unable to open '{path}': {why}"), 1)));
        }
        let recording =
            RecordingGuard { link: self.link.clone(), line: format!("screenrecord {} {path}", options.join(" ")) };
        self.link.change(|phone| phone.recorders.push(recording.line.clone()))?;
        let start = Instant::now();
        let end = start + Duration::from_secs(if limit == 0 { u32::MAX.into() } else { limit });
        let killed = self.link.wait_until(|phone| !phone.recorders.contains(&recording.line));
        // Reaching the time limit is the usual way to end.
        timeout_at(end, killed).await.unwrap_or(Ok(()))?;
        let duration_ms = (end.min(Instant::now()) - start).as_millis() as u32;
        self.change(|phone| {
            phone.uptime_ms += u64::from(duration_ms);
            phone.write_file(&self.user, path, [unfinished, movie_box(duration_ms)].concat()).map_or(1, |()| 0)
        })
    }
}
