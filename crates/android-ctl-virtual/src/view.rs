//! The toolkit that the apps are written in. A page is laid out anew from the phone's state whenever it is needed.

use std::{fmt, rc::Rc};

use crate::{keyboard::Filter, phone::Phone};

pub(crate) const MARGIN: i32 = 48;
pub(crate) const ROW: i32 = 150;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Area {
    pub(crate) left: i32,
    pub(crate) top: i32,
    pub(crate) right: i32,
    pub(crate) bottom: i32,
}

impl Area {
    pub(crate) const fn new(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        Self { left, top, right, bottom }
    }

    pub(crate) fn contains(self, (x, y): (i32, i32)) -> bool {
        self.left <= x && x < self.right && self.top <= y && y < self.bottom
    }

    pub(crate) fn center(self) -> (i32, i32) {
        ((self.left + self.right) / 2, (self.top + self.bottom) / 2)
    }

    pub(crate) fn intersection(self, clip: Self) -> Option<Self> {
        let part = Self::new(
            self.left.max(clip.left),
            self.top.max(clip.top),
            self.right.min(clip.right),
            self.bottom.min(clip.bottom),
        );
        (part.left < part.right && part.top < part.bottom).then_some(part)
    }

    pub(crate) fn inset(self, across: i32, down: i32) -> Self {
        Self::new(self.left + across, self.top + down, self.right - across, self.bottom - down)
    }
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{},{}][{},{}]", self.left, self.top, self.right, self.bottom)
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) enum Kind {
    #[default]
    Layout,
    Title,
    Text,
    Button,
    Field(Filter),
    Switch(bool),
    /// With the furthest that it can be scrolled.
    List(i32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gesture {
    Tap,
    DoubleTap,
    LongPress,
    SwipeLeft,
    /// Two fingers move apart.
    Spread,
    Pinch,
    /// Something that was picked up is let go over it.
    Drop,
    /// Enter, in a field.
    Submit,
}

pub(crate) type Reaction = Rc<dyn Fn(&mut Phone)>;

#[derive(Clone, Default)]
pub(crate) struct View {
    pub(crate) kind: Kind,
    pub(crate) area: Area,
    /// Its resource name, which rows share.
    pub(crate) id: String,
    /// Names it in the phone's state and journal.
    pub(crate) key: String,
    /// For a field, its hint.
    pub(crate) text: String,
    pub(crate) disabled: bool,
    pub(crate) children: Vec<View>,
    pub(crate) reactions: Vec<(Gesture, Reaction)>,
}

impl View {
    pub(crate) fn new(kind: Kind, id: &str, text: &str, area: Area) -> Self {
        Self { kind, area, id: id.to_owned(), key: id.to_owned(), text: text.to_owned(), ..Self::default() }
    }

    pub(crate) fn on(&mut self, gesture: Gesture, reaction: impl Fn(&mut Phone) + 'static) -> &mut Self {
        self.reactions.push((gesture, Rc::new(reaction)));
        self
    }

    pub(crate) fn reaction(&self, gesture: Gesture) -> Option<Reaction> {
        self.reactions.iter().find(|(kind, _)| *kind == gesture).map(|(_, reaction)| reaction.clone())
    }

    pub(crate) fn is_field(&self) -> bool {
        matches!(self.kind, Kind::Field(_))
    }

    pub(crate) fn is_clickable(&self) -> bool {
        self.is_field() || self.reaction(Gesture::Tap).is_some()
    }

    /// Itself and all inside it that can be seen, in drawing order, each with its visible area.
    pub(crate) fn visible(&self, clip: Area) -> Vec<(&Self, Area)> {
        let Some(shown) = self.area.intersection(clip) else { return Vec::new() };
        [(self, shown)].into_iter().chain(self.children.iter().flat_map(|child| child.visible(shown))).collect()
    }
}

/// Lays views out from the top down.
pub(crate) struct Column<'a> {
    pub(crate) phone: &'a Phone,
    pub(crate) free: Area,
    views: Vec<View>,
}

impl<'a> Column<'a> {
    pub(crate) fn new(phone: &'a Phone, area: Area) -> Self {
        Self { phone, free: area, views: Vec::new() }
    }

    pub(crate) fn finish(self, area: Area) -> View {
        View { children: self.views, ..View::new(Kind::Layout, "", "", area) }
    }

    pub(crate) fn take(&mut self, height: i32) -> Area {
        self.free.top += height;
        Area { top: self.free.top - height, bottom: self.free.top, ..self.free }
    }

    pub(crate) fn place(&mut self, view: View) -> &mut View {
        self.views.push_mut(view)
    }

    fn add(&mut self, kind: Kind, id: &str, text: &str, height: i32) -> &mut View {
        let area = self.take(height).inset(MARGIN, 12);
        self.place(View::new(kind, id, text, area))
    }

    pub(crate) fn title(&mut self, text: &str) {
        self.add(Kind::Title, "title", text, 180);
    }

    pub(crate) fn text(&mut self, id: &str, text: &str) -> &mut View {
        self.add(Kind::Text, id, text, 100)
    }

    pub(crate) fn button(&mut self, id: &str, text: &str, reaction: impl Fn(&mut Phone) + 'static) -> &mut View {
        self.add(Kind::Button, id, text, ROW).on(Gesture::Tap, reaction)
    }

    pub(crate) fn field(&mut self, id: &str, hint: &str, filter: Filter) -> &mut View {
        self.add(Kind::Field(filter), id, hint, ROW)
    }

    /// As in Settings, the row takes the tap and the switch only shows the state.
    pub(crate) fn switch(&mut self, id: &'static str, text: &str, at_first: bool) {
        let is_on = (self.phone.number(id) == 1) != at_first;
        let row = self.add(Kind::Layout, id, "", ROW).on(Gesture::Tap, move |phone| phone.flip(id));
        let split = row.area.right - 140;
        row.children = vec![
            View::new(Kind::Text, "label", text, Area { right: split, ..row.area }),
            View::new(Kind::Switch(is_on), "switch_widget", "", Area { left: split, ..row.area }),
        ];
    }

    /// Fills the rest of the page with `count` rows.
    pub(crate) fn list(&mut self, id: &str, count: i32, row: impl Fn(i32, Area) -> View) {
        let area = self.free;
        let scrolled = self.phone.number(id) as i32;
        let place = |at: i32| Area {
            top: area.top + at * ROW - scrolled,
            bottom: area.top + (at + 1) * ROW - scrolled,
            ..area
        };
        let children =
            (0..count).filter(|at| place(*at).intersection(area).is_some()).map(|at| row(at, place(at))).collect();
        let furthest = (count * ROW - (area.bottom - area.top)).max(0);
        self.place(View { children, ..View::new(Kind::List(furthest), id, "", area) });
    }

    /// Buttons in rows of `across`.
    pub(crate) fn grid<T: Copy + 'static>(&mut self, across: usize, items: &[(&str, T)], react: fn(&mut Phone, T)) {
        for row in items.chunks(across) {
            let line = self.take(260).inset(MARGIN / 2, 0);
            let width = (line.right - line.left) / across as i32;
            for (&(name, item), left) in row.iter().zip((0..).map(|column| line.left + column * width)) {
                let area = Area { left, right: left + width, ..line }.inset(MARGIN / 2, MARGIN / 2);
                let tile = View { key: name.to_lowercase(), ..View::new(Kind::Button, "tile", name, area) };
                self.place(tile).on(Gesture::Tap, move |phone| react(phone, item));
            }
        }
    }
}
