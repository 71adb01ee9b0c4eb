//! What the crawl has found, and whether that is good enough.

use std::{collections::BTreeMap, fmt};

use android_ctl_tests::desktop::API_DEMOS;

/// The share of controls that may be refused, and of effects that may be missed.
const TOLERANCE: f64 = 0.02;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    ScreenVisited,
    ScreenDoesNotStart,
    ScreenUnreadable,
    /// Its outline could not be compared.
    AndroidxFailed,
    LabelFound,
    LabelMissing,
    /// The app changed, and the tap was verified.
    EffectVerified,
    /// The app crashed, and the result said so.
    CrashReported,
    /// Nothing changed, and the tap was not verified.
    NoEffect,
    /// A window or a view changed, or the app crashed, and the result did not say so.
    EffectMissed,
    /// Pixels changed, and no view's place, words or state did. The tap was not verified.
    OnlyPixelsChanged,
    /// The screen changes with no input, so the truth cannot say what the tap did.
    MovingAndVerified,
    MovingAndNotVerified,
    /// The screen replaced a text between the read and the tap, which rightly made the ref stale. That is chance.
    MovingAndStale,
    /// The tap failed, or the outline does not offer a control that androidx shows.
    Refused,
    /// Nothing changed, and the tap was verified.
    FalsePass,
    /// The touch reached another view.
    WrongView,
}

pub struct Finding {
    pub kind: Kind,
    pub detail: String,
}

#[derive(Default)]
pub struct Tally(BTreeMap<Kind, u32>);

impl Tally {
    /// Prints those that are worth a look.
    pub fn add(&mut self, activity: &str, findings: Vec<Finding>) {
        use Kind::*;
        for Finding { kind, detail } in findings {
            *self.0.entry(kind).or_default() += 1;
            if ![ScreenVisited, LabelFound, EffectVerified, NoEffect, MovingAndNotVerified].contains(&kind) {
                println!("{kind:?}\t{}\t{}", activity.trim_start_matches(API_DEMOS), detail.replace('\n', " | "));
            }
        }
    }

    fn count(&self, kinds: impl std::ops::RangeBounds<Kind>) -> u32 {
        self.0.range(kinds).map(|(_, count)| count).sum()
    }

    fn of(&self, kind: Kind) -> u32 {
        self.count(kind..=kind)
    }

    fn controls(&self) -> u32 {
        self.count(Kind::EffectVerified..)
    }

    fn effects(&self) -> u32 {
        self.count(Kind::EffectVerified..=Kind::CrashReported) + self.of(Kind::EffectMissed)
    }

    pub fn passes(&self) -> bool {
        use Kind::*;
        [ScreenUnreadable, LabelMissing, FalsePass, WrongView].iter().all(|fault| self.of(*fault) == 0)
            && share(self.of(Refused), self.controls()) < TOLERANCE
            && share(self.of(EffectMissed), self.effects()) < TOLERANCE
    }
}

/// Not a number when there is nothing to share, so that a crawl which tapped nothing does not pass.
fn share(part: u32, whole: u32) -> f64 {
    f64::from(part) / f64::from(whole)
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (kind, count) in &self.0 {
            writeln!(f, "{count:6} {kind:?}")?;
        }
        let (missed, drawn) = (self.of(Kind::EffectMissed), self.of(Kind::OnlyPixelsChanged));
        for (what, part, whole) in [
            ("controls refused", self.count(Kind::MovingAndStale..=Kind::Refused), self.controls()),
            ("effects on views missed", missed, self.effects()),
            ("effects missed, with those on pixels alone", missed + drawn, self.effects() + drawn),
        ] {
            writeln!(f, "{what}: {part} of {whole}, {:.1}%", 100.0 * share(part, whole))?;
        }
        f.write_str(if self.passes() { "passed" } else { "FAILED" })
    }
}
