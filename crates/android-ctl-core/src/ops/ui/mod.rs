//! Reading the screen and acting on it: the operations behind [`Device`](crate::Device)'s methods, and their results.

mod act;
mod assertions;
mod displays;
pub(crate) mod driver;
mod locator;
mod picture;
mod read;
mod release;
pub(crate) mod route;
pub(crate) mod slot;

pub use self::{
    act::{
        AnswerPermission, AppError, Clear, DevMenu, Direction, DoubleTap, Drag, ErrorBox, Fill, Focus, Gesture,
        HideKeyboard, LongPress, PermissionAnswer, Pinch, PressKey, Scroll, SetChecked, SetValue, Swipe, Tap, TapAt,
        TypeText,
    },
    assertions::{Assertions, expect},
    displays::{Display, Displays, UseDisplay},
    driver::{Changes, Effect, Notice, NoticeKind},
    locator::Locator,
    picture::{
        CompareScreenshots, Comparison, Difference, ExpectScreenshot, FollowScreen, Frame, FrameCount, Likeness,
        Mismatch, Picture, Screenshot,
    },
    read::{
        ElementState, ExpectElement, FindAll, Found, Hierarchy, Naming, ReadElement, ReadHierarchy, ReadScreen,
        ReadView, SelectorFor, Snapshot, WaitFor,
    },
    release::ReleaseUi,
    route::RouteChoice,
};
pub(crate) use self::{
    displays::existing_display,
    picture::{Mapping, check_capturable, small_picture},
};
use crate::engine::Catalog;
pub use crate::{
    screen::{Query, View},
    types::{Image, ImageFormat},
};

pub(crate) fn register(catalog: &mut Catalog) {
    catalog.add::<ReadScreen>().add::<Screenshot>().add::<FindAll>().add::<ReadElement>();
    catalog.add::<WaitFor>().add::<ExpectElement>().add::<SelectorFor>().add::<FollowScreen>();
    catalog.add::<ReadView>().add::<ReadHierarchy>().add::<ExpectScreenshot>().add::<CompareScreenshots>();
    catalog.add::<Displays>().add::<UseDisplay>().add::<ReleaseUi>();
    catalog.add::<Tap>().add::<DoubleTap>().add::<LongPress>().add::<Swipe>().add::<Scroll>().add::<Drag>();
    catalog.add::<TypeText>().add::<Fill>().add::<Clear>().add::<PressKey>().add::<HideKeyboard>();
    catalog.add::<SetChecked>().add::<Pinch>().add::<Focus>().add::<AnswerPermission>();
    catalog.add::<TapAt>().add::<Gesture>().add::<SetValue>().add::<DevMenu>().add::<ErrorBox>();
}
