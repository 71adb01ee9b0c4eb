//! Key names. `input` sends key code 0 for a name that it does not know, and says nothing, so they are checked here.

use android_ctl_support::text::{closest, excerpt};

use crate::types::{Error, Result, Risk};

/// Android's names, without `KEYCODE_`, for keys that act inside an app.
const ORDINARY: &str = "0 1 2 3 4 5 6 7 8 9 A B C D E F G H I J K L M N O P Q R S T U V W X Y Z \
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 HOME BACK APP_SWITCH MENU SEARCH ENTER TAB SPACE ESCAPE DEL FORWARD_DEL \
    INSERT MOVE_HOME MOVE_END PAGE_UP PAGE_DOWN DPAD_UP DPAD_DOWN DPAD_LEFT DPAD_RIGHT DPAD_CENTER COMMA PERIOD MINUS \
    EQUALS PLUS STAR POUND AT SLASH BACKSLASH SEMICOLON APOSTROPHE GRAVE LEFT_BRACKET RIGHT_BRACKET CUT COPY PASTE \
    CTRL_LEFT SHIFT_LEFT ALT_LEFT CAPS_LOCK NUMPAD_ENTER WAKEUP FORWARD ZOOM_IN ZOOM_OUT VOLUME_UP VOLUME_DOWN \
    VOLUME_MUTE MEDIA_PLAY MEDIA_PAUSE MEDIA_PLAY_PAUSE MEDIA_STOP MEDIA_NEXT MEDIA_PREVIOUS MEDIA_REWIND \
    MEDIA_FAST_FORWARD CHANNEL_UP CHANNEL_DOWN GUIDE INFO CAPTIONS PROG_RED PROG_GREEN PROG_YELLOW PROG_BLUE BUTTON_A \
    BUTTON_B BUTTON_X BUTTON_Y BUTTON_L1 BUTTON_R1 BUTTON_L2 BUTTON_R2 BUTTON_START BUTTON_SELECT \
    CTRL_RIGHT SHIFT_RIGHT ALT_RIGHT CLEAR NUMPAD_0 NUMPAD_1 NUMPAD_2 NUMPAD_3 NUMPAD_4 NUMPAD_5 NUMPAD_6 NUMPAD_7 \
    NUMPAD_8 NUMPAD_9 NUMPAD_DOT NUMPAD_COMMA NUMPAD_ADD NUMPAD_SUBTRACT NUMPAD_MULTIPLY NUMPAD_DIVIDE NUMPAD_EQUALS";

/// The names of `KeyEvent`'s codes from 0, ten to a line. Any that is not ordinary may act on the device as a whole.
const BY_CODE: &str = include_str!("key_codes.txt");

/// The names on real keyboards and remotes. Android's own DEL is the backspace key.
const ALIASES: [(&str, &str); 18] = [
    ("BACKSPACE", "DEL"),
    ("DELETE", "FORWARD_DEL"),
    ("ESC", "ESCAPE"),
    ("RETURN", "ENTER"),
    ("RECENTS", "APP_SWITCH"),
    ("WAKE", "WAKEUP"),
    ("END", "MOVE_END"),
    ("UP", "DPAD_UP"),
    ("DOWN", "DPAD_DOWN"),
    ("LEFT", "DPAD_LEFT"),
    ("RIGHT", "DPAD_RIGHT"),
    ("CENTER", "DPAD_CENTER"),
    ("OK", "DPAD_CENTER"),
    ("SELECT", "DPAD_CENTER"),
    ("CTRL", "CTRL_LEFT"),
    ("SHIFT", "SHIFT_LEFT"),
    ("ALT", "ALT_LEFT"),
    ("META", "META_LEFT"),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Key(&'static str);

impl Key {
    pub(crate) const ALT: Self = Self("ALT_LEFT");
    pub(crate) const MENU: Self = Self("MENU");
    pub(crate) const HOME: Self = Self("HOME");
    pub(crate) const BACK: Self = Self("BACK");
    pub(crate) const BACKSPACE: Self = Self("DEL");
    pub(crate) const DELETE: Self = Self("FORWARD_DEL");
    pub(crate) const START: Self = Self("MOVE_HOME");
    pub(crate) const END: Self = Self("MOVE_END");
    pub(crate) const UP: Self = Self("DPAD_UP");
    pub(crate) const DOWN: Self = Self("DPAD_DOWN");
    pub(crate) const LEFT: Self = Self("DPAD_LEFT");
    pub(crate) const RIGHT: Self = Self("DPAD_RIGHT");
    pub(crate) const CENTER: Self = Self("DPAD_CENTER");

    /// One key by its name or code, or several joined by `+`.
    pub(crate) fn parse_all(given: &str, most: usize) -> Result<Vec<Self>> {
        if let Ok(digit @ 0..=9) = given.trim().parse::<usize>() {
            let name = BY_CODE.split_whitespace().nth(digit).unwrap_or_default().to_lowercase();
            let name = if name.len() == 1 { format!("keycode_{name}") } else { name };
            return Err(Error::invalid(format!("{digit} could be the digit, or Android's key code for `{name}`"))
                .with_hint(format!("press `keycode_{digit}` for the digit, or `{name}`")));
        }
        given.splitn(most, '+').map(Self::parse).collect()
    }

    pub(crate) fn parse(given: &str) -> Result<Self> {
        let upper = given.trim().to_uppercase().replace(['-', ' '], "_");
        let name = upper.strip_prefix("KEYCODE_").unwrap_or(&upper);
        let name = ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, real)| real);
        let known = || BY_CODE.split_whitespace().skip(1);
        let by_code = given.trim().parse().ok().and_then(|code| BY_CODE.split_whitespace().nth(code));
        known().find(|key| *key == name).or(by_code).map(Self).ok_or_else(|| {
            let hint = match closest(name, known().chain(ALIASES.map(|(alias, _)| alias))) {
                Some(likely) if name.parse::<u32>().is_err() => format!("did you mean {}?", likely.to_lowercase()),
                _ => "use a name such as back, home, enter, tab, backspace, up or volume_up".to_owned(),
            };
            Error::invalid(format!("{} is not a known key", excerpt(given))).with_hint(hint)
        })
    }

    pub(crate) fn name(self) -> String {
        self.0.to_lowercase()
    }

    /// What it types, if it is a letter or a digit.
    pub(crate) fn character(self) -> Option<String> {
        let name = self.0.trim_start_matches("NUMPAD_");
        (name.len() == 1).then(|| name.to_lowercase())
    }

    /// Whether it only changes the text of a field.
    pub(crate) fn edits(self) -> bool {
        self.character().is_some()
            || matches!(self.0, "DEL" | "FORWARD_DEL" | "MOVE_HOME" | "MOVE_END" | "CUT" | "PASTE")
    }

    /// With the prefix, `input` cannot take the key `1` for key code 1.
    pub(crate) fn argument(&self) -> String {
        format!("KEYCODE_{}", self.0)
    }

    /// The risk of pressing this in an app whose input has `app_risk`.
    pub(crate) fn risk(self, app_risk: Risk) -> Risk {
        match self.0 {
            _ if self.leaves() => Risk::Interact,
            name if ORDINARY.split(' ').any(|key| key == name) => app_risk,
            _ => app_risk.max(Risk::Modify),
        }
    }

    /// Leaving is always allowed, or an agent that strayed into Settings would be trapped there.
    pub(crate) fn leaves(self) -> bool {
        matches!(self.0, "BACK" | "HOME" | "APP_SWITCH" | "WAKEUP")
    }

    /// Android handles these itself, or gives them to whichever app plays.
    pub(crate) fn reaches_other_apps(self) -> bool {
        self.risk(Risk::Interact) > Risk::Interact
            || ["MEDIA_", "VOLUME_", "SEARCH", "GUIDE"].iter().any(|start| self.0.starts_with(start))
    }

    /// Whether it activates the view that has the focus.
    pub(crate) fn clicks(self) -> bool {
        matches!(self.0, "DPAD_CENTER" | "ENTER" | "NUMPAD_ENTER" | "SPACE")
    }

    /// Whether its effect is the screen going on or off.
    pub(crate) fn is_power(self) -> bool {
        matches!(self.0, "POWER" | "SLEEP" | "WAKEUP")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_forgiving_but_never_guessed() {
        for (given, sent) in [("Volume-Up", "VOLUME_UP"), ("KEYCODE_BACK", "BACK"), ("backspace", "DEL"), ("1", "1")] {
            assert_eq!(Key::parse(given).unwrap().argument(), format!("KEYCODE_{sent}"));
        }
        assert_eq!(Key::parse("entr").unwrap_err().hint(), Some("did you mean enter?"));
        assert!(["", "999", "unknown", "back home"].iter().all(|name| Key::parse(name).is_err()));
        assert!(
            ALIASES.iter().map(|(alias, _)| *alias).chain(ORDINARY.split(' ')).all(|name| Key::parse(name).is_ok())
        );
    }

    #[test]
    fn a_number_is_a_key_code_and_a_lone_digit_is_refused_with_both_meanings() {
        let names = |given| Key::parse_all(given, 4).map(|keys| keys.iter().map(|key| key.0).collect::<Vec<_>>());
        for (given, name) in [("10", "3"), ("66", "ENTER"), ("82", "MENU"), ("187", "APP_SWITCH"), ("KEYCODE_4", "4")] {
            assert_eq!(names(given).unwrap(), [name]);
        }
        assert_eq!(names("ctrl+1").unwrap(), ["CTRL_LEFT", "1"]);
        assert_eq!(names(" 4").unwrap_err().hint(), Some("press `keycode_4` for the digit, or `back`"));
        assert_eq!(Key::parse("26").unwrap().risk(Risk::Interact), Risk::Modify);
    }
}
