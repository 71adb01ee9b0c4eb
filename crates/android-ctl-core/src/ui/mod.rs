//! Reading the screen and acting on it: the operations behind [`Device`](crate::Device)'s methods, and their results.

mod act;
mod assertions;
pub(crate) mod engine;
mod locator;
mod picture;
mod read;
mod route;

pub(crate) use self::picture::check_capturable;
pub use self::{
    act::{
        AnswerPermission, Clear, Direction, DoubleTap, Drag, Fill, Focus, HideKeyboard, LongPress, PermissionAnswer,
        PressKey, Scroll, Swipe, Tap, TypeText,
    },
    assertions::{Assertions, expect},
    engine::{Changes, Effect, Notice, NoticeKind},
    locator::Locator,
    picture::{Image, ImageFormat, Picture, Screenshot},
    read::{ElementState, ExpectElement, FindAll, Found, ReadElement, ReadScreen, Snapshot, WaitFor},
};
use crate::catalog::Catalog;
pub use crate::screen::Query;

pub(crate) fn register(catalog: &mut Catalog) {
    catalog.add::<ReadScreen>().add::<Screenshot>().add::<FindAll>().add::<ReadElement>();
    catalog.add::<WaitFor>().add::<ExpectElement>();
    catalog.add::<Tap>().add::<DoubleTap>().add::<LongPress>().add::<Swipe>().add::<Scroll>().add::<Drag>();
    catalog.add::<TypeText>().add::<Fill>().add::<Clear>().add::<PressKey>().add::<HideKeyboard>();
    catalog.add::<Focus>().add::<AnswerPermission>();
}
