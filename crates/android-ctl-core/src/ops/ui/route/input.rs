//! Something that a finger or a keyboard does, whichever route carries it.

use std::time::Duration;

use crate::{
    android::keys::Key,
    types::{Point, Result},
};

#[derive(Clone)]
pub(crate) enum Input {
    Tap(Point),
    /// A tap whose position must not be reported, since that would give a PIN away.
    SecretTap(Point),
    DoubleTap(Point),
    /// With both ends at one point, a long press.
    Stroke(Point, Point, Duration),
    /// A stroke after which the content stops where the finger did.
    Slide(Point, Point),
    /// A long press, then a stroke.
    Drag(Point, Point, Duration),
    /// Where one finger lands and lifts, and then the other.
    Pinch([Point; 4], Duration),
    /// Each finger's points, as many for each. The fingers land together, and hold before they move.
    Paths {
        fingers: Vec<Vec<Point>>,
        hold: Duration,
        duration: Duration,
        secret: bool,
    },
    Keys(Vec<Key>),
    LongKey(Key),
    Combination(Vec<Key>),
    Text {
        text: String,
        secret: bool,
    },
    /// Text that replaces all that the focused field holds.
    Replacement {
        text: String,
        secret: bool,
        /// The keys that would empty it.
        deleting: Result<Vec<Key>>,
    },
}

impl Input {
    /// Whether Android may handle it itself, whichever app is in front.
    pub(crate) fn reaches_other_apps(&self) -> bool {
        match self {
            Self::Keys(keys) => keys.iter().any(|key| key.reaches_other_apps()),
            // Holding Home opens the assistant, and Alt with Tab switches apps.
            Self::LongKey(key) => key.leaves() || key.reaches_other_apps(),
            Self::Combination(keys) => {
                keys.iter().any(|key| key.leaves() || key.reaches_other_apps() || *key == Key::ALT)
            }
            _ => false,
        }
    }
}
