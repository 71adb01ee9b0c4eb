//! What keys do: to the device, to the focus and to a field's text.

use serde::{Deserialize, Serialize};

use crate::{
    Fault,
    phone::{Phone, record},
    view::{Area, Gesture, Kind, View},
};

const CHARACTER_WIDTH: i32 = 26;
/// The one password that the shop refuses, and so the only one that has to be kept.
pub(crate) const WRONG_PASSWORD: &str = "wrong";

/// What an app does to the text of a field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Filter {
    Plain,
    Password,
    /// Puts a hyphen after three digits, and keeps this many characters.
    Phone(usize),
    /// Leaves the cursor before a plus sign, as a careless text watcher does.
    Unruly,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Field {
    pub(crate) text: String,
    /// In characters.
    cursor: usize,
    all_selected: bool,
}

impl Field {
    pub(crate) fn holding(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }

    pub(crate) fn put_cursor_at_pixel(&mut self, x: i32) {
        self.cursor = ((x / CHARACTER_WIDTH).max(0) as usize).min(self.text.chars().count());
    }

    /// False at the text's end, where the key moves the focus instead.
    fn move_cursor(&mut self, is_back: bool) -> bool {
        let wanted = if is_back { self.cursor.saturating_sub(1) } else { self.cursor + 1 };
        let reached = wanted.min(self.text.chars().count());
        std::mem::replace(&mut self.cursor, reached) != reached
    }

    fn edit(&mut self, change: impl FnOnce(&mut Vec<char>, &mut usize)) {
        let mut characters: Vec<char> =
            if std::mem::take(&mut self.all_selected) { Vec::new() } else { self.text.chars().collect() };
        self.cursor = self.cursor.min(characters.len());
        change(&mut characters, &mut self.cursor);
        self.text = characters.into_iter().collect();
    }

    fn insert(&mut self, character: char, filter: Filter) {
        self.edit(|text, cursor| {
            text.insert(*cursor, character);
            *cursor += usize::from(filter != Filter::Unruly || character != '+');
            if let Filter::Phone(longest) = filter {
                text.retain(char::is_ascii_digit);
                if text.len() > 3 {
                    text.insert(3, '-');
                }
                text.truncate(longest);
                *cursor = text.len();
            }
        });
        if filter == Filter::Password && !WRONG_PASSWORD.starts_with(&self.text) {
            self.text = "•".repeat(self.text.chars().count());
        }
    }

    fn press(&mut self, key: &str) {
        // These two go to the left and the right edge, whichever way the text runs.
        let runs_left =
            self.text.chars().find(|c| c.is_alphabetic()).is_some_and(|c| ('\u{590}'..'\u{700}').contains(&c));
        let key = match (key, runs_left) {
            ("MOVE_END", true) => "MOVE_HOME",
            ("MOVE_HOME", true) => "MOVE_END",
            _ => key,
        };
        match key {
            "DEL" => self.edit(|text, cursor| {
                if *cursor > 0 {
                    *cursor -= 1;
                    text.remove(*cursor);
                }
            }),
            "FORWARD_DEL" => self.edit(|text, cursor| {
                if *cursor < text.len() {
                    text.remove(*cursor);
                }
            }),
            // To the end of the line, not of the text.
            "MOVE_END" => self.cursor += self.text.chars().skip(self.cursor).take_while(|c| *c != '\n').count(),
            "MOVE_HOME" => self.cursor = 0,
            _ => {}
        }
    }
}

impl Phone {
    fn focused_view(&self) -> Option<View> {
        let window = self.focused_window().filter(|_| !self.asleep)?;
        window.views().into_iter().map(|(view, _)| view).find(|view| Some(&view.key) == self.focus.as_ref()).cloned()
    }

    /// What a view displays: for an empty field, its hint.
    pub(crate) fn shown_text(&self, view: &View) -> String {
        match (view.kind, self.text(&view.key)) {
            (Kind::Field(Filter::Password), typed) if !typed.is_empty() => "•".repeat(typed.chars().count()),
            (Kind::Field(_), typed) if !typed.is_empty() => typed.to_owned(),
            _ => view.text.clone(),
        }
    }

    pub(crate) fn type_text(&mut self, text: &str) {
        record(&mut self.inputs, "text".to_owned());
        for character in text.chars() {
            self.type_character(character);
        }
    }

    /// Sets text through accessibility, without keys. Returns false if no field that allows this has the focus.
    pub(crate) fn set_text(&mut self, text: &str, replaces: bool) -> bool {
        let Some(View { kind: Kind::Field(filter), key, .. }) = self.focused_view() else { return false };
        if self.has(&Fault::AppIgnoresInput) {
            return true;
        }
        let field = self.fields.entry(key).or_default();
        if replaces {
            *field = Field::default();
        } else if filter == Filter::Password && !field.text.is_empty() {
            return false;
        }
        self.type_text(text);
        true
    }

    pub(crate) fn type_character(&mut self, character: char) {
        if let Some(typed) = &mut self.pin_pad {
            typed.push(character);
        } else if let Some(View { kind: Kind::Field(filter), key, .. }) = self.focused_view()
            && !self.has(&Fault::AppIgnoresInput)
        {
            self.fields.entry(key).or_default().insert(character, filter);
        }
    }

    /// `key` is a name without `KEYCODE_`.
    pub(crate) fn press(&mut self, key: &str, long: bool) {
        record(&mut self.inputs, format!("{} {key}", if long { "long-key" } else { "key" }));
        match (key, self.focused_view()) {
            ("WAKEUP" | "POWER", _) if self.asleep => self.wake(),
            ("SLEEP" | "POWER", _) => self.fall_asleep(),
            _ if key.starts_with("MEDIA_") => self.playback.press(key),
            ("ENTER", _) if self.pin_pad.is_some() => self.submit_pin(),
            _ if self.asleep || self.locked => {}
            ("HOME", _) => self.go_home(),
            _ if self.has(&Fault::AppIgnoresInput) => {}
            ("BACK", _) => self.go_back(),
            ("MENU", _) if self.shows_react() => self.toggle_dev_menu(),
            ("DPAD_UP", from) => self.move_focus(from, (0, -1)),
            ("DPAD_DOWN" | "TAB", from) => self.move_focus(from, (0, 1)),
            ("DPAD_LEFT" | "DPAD_RIGHT", Some(view))
                if self.fields.get_mut(&view.key).is_some_and(|field| field.move_cursor(key == "DPAD_LEFT")) => {}
            ("DPAD_LEFT", from) => self.move_focus(from, (-1, 0)),
            ("DPAD_RIGHT", from) => self.move_focus(from, (1, 0)),
            ("ENTER", Some(view)) if view.is_field() => self.react(&view, Gesture::Submit),
            ("ENTER" | "DPAD_CENTER", Some(view)) => {
                self.react(&view, if long { Gesture::LongPress } else { Gesture::Tap })
            }
            ("SPACE", _) => self.type_character(' '),
            (_, _) if key.len() == 1 => {
                for character in key.to_lowercase().chars() {
                    self.type_character(character);
                }
            }
            (_, Some(view)) if view.is_field() => self.fields.entry(view.key).or_default().press(key),
            _ => {}
        }
    }

    pub(crate) fn press_together(&mut self, keys: &[&str]) {
        record(&mut self.inputs, format!("keys {}", keys.join("+")));
        match (keys, self.focused_view()) {
            (["CTRL_LEFT", "A"], Some(view)) => self.fields.entry(view.key).or_default().all_selected = true,
            (["SHIFT_LEFT", "TAB"], from) => self.move_focus(from, (0, -1)),
            _ => {}
        }
    }

    /// Moves the focus to the nearest view in that direction, by a weighted distance as Android does.
    fn move_focus(&mut self, from: Option<View>, (right, down): (i32, i32)) {
        let Some(window) = self.focused_window() else { return };
        let mut stops = window.views().into_iter().filter(|(view, _)| view.is_clickable() && !view.disabled);
        let cost = |from: Area, to: Area| {
            let (x, y) = (to.center().0 - from.center().0, to.center().1 - from.center().1);
            let (along, aside) = (i64::from(x * right + y * down), i64::from(x * down + y * right));
            let is_beyond = (right != 0) == (to.left >= from.right || to.right <= from.left) || down != 0 && y != 0;
            (along > 0 && is_beyond).then_some(13 * along * along + aside * aside * 20)
        };
        let next = match from {
            Some(from) => stops
                .filter_map(|(view, _)| Some((cost(from.area, view.area)?, view)))
                .min_by_key(|(cost, _)| *cost)
                .map(|(_, view)| view),
            None => stops.next().map(|(view, _)| view),
        };
        if let Some(view) = next {
            self.focus = Some(view.key.clone());
        }
    }
}
