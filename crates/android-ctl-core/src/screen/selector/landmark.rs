//! Finding a selector that matches on one screen and not on another, which a test can assert.

use super::stable::{and, as_label};
use crate::screen::{Element, Role, Screen};

/// Each try is a search of the whole screen.
const MAX_TRIED: usize = 24;
const LONGEST_TEXT: usize = 60;
/// A title can follow a few buttons, such as Back and Search.
const BEFORE_THE_TITLE: usize = 4;
/// The view of an entry in Android's plain lists and menus.
const MENU_ENTRY: &str = "id=text1";

/// The search for what tells `screen` from `other`.
pub(crate) struct Landmarks<'a> {
    pub(crate) screen: &'a Screen,
    pub(crate) other: Option<&'a Screen>,
    /// Whether any text may be quoted. Otherwise only what an app is likely to say to every user is.
    pub(crate) may_quote_anything: bool,
    /// The labels of what was touched. A title that repeats one may have a number in it.
    pub(crate) touched: &'a [String],
}

impl Landmarks<'_> {
    /// A selector for one of `elements`: for the title if it can be, then for an id, and then for a label.
    pub(crate) fn among<'e>(&self, elements: impl IntoIterator<Item = &'e Element>) -> Option<String> {
        let screen = self.screen;
        let is_lasting = |element: &&Element| ![Role::Toast, Role::Progress].contains(&element.role);
        let is_own = |element: &&Element| element.package == screen.package() && !element.covered;
        let mut elements: Vec<_> = elements.into_iter().filter(is_lasting).filter(is_own).take(MAX_TRIED).collect();
        let title = self.title().filter(|title| elements.iter().any(|element| element.node == title.node));
        // Many pages have a text with the same id, such as `title`.
        elements.sort_by_key(|element| !element.role.is_control());
        let outside_rows = elements.iter().filter(|element| !screen.is_in_a_row(element.node));
        let by_id = outside_rows.flat_map(|element| screen.ids_of(element.node));
        let by_label =
            elements.iter().filter(|element| self.may_quote(element)).flat_map(|element| self.by_text(element));
        title.into_iter().flat_map(|title| self.by_text(title)).chain(by_id).chain(by_label).find(|it| self.tells(it))
    }

    /// A selector for a toast among `elements`.
    pub(crate) fn toast<'e>(&self, elements: impl IntoIterator<Item = &'e Element>) -> Option<String> {
        let toast = elements.into_iter().find(|element| element.role == Role::Toast)?;
        let named = self.label_of(toast).map(|label| and(&label, "role=toast"));
        Some(named.unwrap_or_else(|| "role=toast".to_owned())).filter(|selector| self.tells(selector))
    }

    fn tells(&self, selector: &str) -> bool {
        !self.screen.heads(selector).is_empty() && self.other.is_none_or(|other| other.heads(selector).is_empty())
    }

    fn title(&self) -> Option<&Element> {
        let mut first = self.screen.elements().iter().filter(|element| !element.covered).take(BEFORE_THE_TITLE + 1);
        first.find(|element| element.role == Role::Text && !self.screen.is_in_a_row(element.node))
    }

    /// Rows and running text are where an app shows a person's messages, contacts and accounts.
    fn may_quote(&self, element: &Element) -> bool {
        if self.screen.is_in_a_row(element.node) {
            self.may_quote_anything || element.labels.len() == 1 && self.screen.ids_of(element.node) == [MENU_ENTRY]
        } else {
            self.may_quote_anything || element.role.is_control()
        }
    }

    /// Its label alone, and then with more terms, since the row that leads to a page often has that page's title.
    fn by_text(&self, element: &Element) -> Vec<String> {
        let Some(label) = self.label_of(element) else { return Vec::new() };
        let terms = self.screen.ids_of(element.node).into_iter().chain([format!("role={}", element.role)]);
        [label.clone()].into_iter().chain(terms.map(|term| and(&label, &term))).collect()
    }

    /// A label that is likely to be the same the next time.
    fn label_of(&self, element: &Element) -> Option<String> {
        let label = element.labels.first()?;
        let without_touched = self.touched.iter().fold(label.clone(), |rest, touched| rest.replacen(touched, "", 1));
        let may_differ = without_touched.contains(char::is_numeric);
        let is_passing = label.ends_with('…') || label.ends_with("...");
        (label.len() <= LONGEST_TEXT && !may_differ && !is_passing && !label.contains('@')).then(|| as_label(label))
    }
}
