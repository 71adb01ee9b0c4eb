//! Moving the device's location along a route.

use std::time::Duration;

use android_ctl_core::{Result, host::LocationGuard};
use serde_json::json;
use tokio::time::{Instant, sleep_until};

use super::Runner;
use crate::flow::command::Location;

const EARTH_RADIUS_M: f64 = 6_371_000.0;
/// Maestro's, for each leg.
const STEPS: u32 = 50;
const LONGEST_STEP: Duration = Duration::from_secs(3600);

impl Location {
    fn metres_to(self, other: Self) -> f64 {
        let haversine = |degrees: f64| (degrees.to_radians() / 2.0).sin().powi(2);
        let narrowing = self.latitude.to_radians().cos() * other.latitude.to_radians().cos();
        let angle = haversine(other.latitude - self.latitude) + narrowing * haversine(other.longitude - self.longitude);
        2.0 * EARTH_RADIUS_M * angle.sqrt().min(1.0).asin()
    }

    fn towards(self, other: Self, part: f64) -> Self {
        Self {
            latitude: self.latitude * (1.0 - part) + other.latitude * part,
            longitude: self.longitude * (1.0 - part) + other.longitude * part,
        }
    }
}

impl Runner<'_> {
    async fn set_location(&mut self, Location { latitude, longitude }: Location) -> Result<()> {
        self.call("set_location", json!({"latitude": latitude, "longitude": longitude})).await.map(drop)
    }

    /// A phone would otherwise tell every app the flow's location until it is rebooted.
    pub(super) async fn reset_location(&mut self, guard: Option<LocationGuard>) -> Result<()> {
        if guard.as_ref().is_some_and(LocationGuard::is_mocked) {
            self.call("reset_location", json!({})).await?;
        }
        Ok(())
    }

    pub(super) async fn travel(&mut self, points: &[Location], speed: f64) -> Result<()> {
        let Some(start) = points.first() else { return Ok(()) };
        self.set_location(*start).await?;
        for (from, to) in points.iter().zip(&points[1..]) {
            let seconds = from.metres_to(*to) / speed / f64::from(STEPS);
            let pause = Duration::try_from_secs_f64(seconds).unwrap_or(LONGEST_STEP).min(LONGEST_STEP);
            let began = Instant::now();
            for step in 1..=STEPS {
                // A device that takes a position slowly gets fewer, so that the speed holds.
                if step < STEPS && began.elapsed() > pause * step {
                    continue;
                }
                sleep_until(began + pause * step).await;
                self.set_location(from.towards(*to, f64::from(step) / f64::from(STEPS))).await?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_are_those_on_the_globe() {
        let at = |latitude, longitude| Location { latitude, longitude };
        assert_eq!((at(0.0, 0.0).metres_to(at(0.0, 90.0)) / 1000.0).round(), 10_008.0);
        assert_eq!((at(60.0, 10.0).metres_to(at(60.0, 11.0)) / 1000.0).round(), 56.0);
    }
}
