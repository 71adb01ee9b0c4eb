//! Answering Android's runtime permission dialog, in any language.

use android_ctl_support::text::{excerpt, wire_name};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    engine::{Context, Operation, operation},
    ops::{
        own_app,
        ui::{
            Effect, NoticeKind,
            driver::{Expectation, ScreenState, SentAction, Ui},
            route::Input,
        },
    },
    screen::{Screen, Selector, Target},
    types::{Category, Code, Error, Info, Outcome, Result, Risk, Verification},
};

/// An answer to a permission dialog.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PermissionAnswer {
    /// Grant it: while the app is in use, if that is offered.
    Allow,
    /// Grant it only this time.
    Once,
    /// Refuse it.
    Deny,
}

impl PermissionAnswer {
    /// The ids of the buttons that give it, the narrowest grant first. The last ones are Xiaomi's and Nubia's.
    fn buttons(self) -> &'static [&'static str] {
        match self {
            Self::Allow => &[
                "permission_allow_foreground_only_button",
                "permission_allow_button",
                "permission_allow_all_button",
                "permission_allow_always_button",
                "permission_allow_button_1",
                "actionPositive",
                "button1",
            ],
            Self::Once => &["permission_allow_one_time_button", "permission_allow_onetime_button"],
            Self::Deny => &[
                "permission_deny_button",
                "permission_deny_and_dont_ask_again_button",
                "permission_no_upgrade_button",
                "permission_no_upgrade_and_dont_ask_again_button",
                "actionNegative",
                "button2",
            ],
        }
    }
}

operation! {
    /// Answer the permission dialog that is showing: allow, allow once or deny.
    ///
    /// It finds the button by its id, so the device's language does not matter. It is verified when that question has
    /// gone; the grant itself is not read back.
    ///
    /// Keywords: accept permission, permission dialog, permission popup, permission prompt, allow dialog, deny, while
    /// using app, only this time, system alert, accept popup, accept alert.
    AnswerPermission as answer_permission {
        /// The answer to give.
        answer: PermissionAnswer,
    }
}

impl Operation for AnswerPermission {
    type Output = Effect;
    const INFO: Info = Info::new("answer_permission", Category::Input, Risk::Modify).positional(1).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Effect>> {
        let ui = Ui::acting(cx).await?;
        let absent = || Error::new(Code::NotFound, "no permission dialog is showing");
        let (state, asked) = ui.read_until(|state| question(state)?.ok_or_else(absent)).await?;
        let screen = state.screen()?;
        let is_offered = |id: &&&str| screen.nodes.iter().any(|node| node.is_visible() && node.short_id() == **id);
        let id = self.answer.buttons().iter().find(is_offered).ok_or_else(|| {
            Error::new(
                Code::NotFound,
                format!("this permission dialog has no known button for `{}`", wire_name(&self.answer)),
            )
            .with_hint("tap one of its buttons")
            .with_view(screen.outline())
        })?;
        let resolved = ui.resolve_now(state, &Target::Element(Selector::parse(&format!("id={id}"))?))?;
        let action = format!("answer {} with {}", excerpt(&asked), resolved.name());
        let mut receiver = resolved.receiver();
        let windows = &resolved.state.windows;
        if let Some(asker) = windows.focus.as_ref().and_then(|dialog| windows.asker_of(dialog)?.package.as_deref()) {
            receiver.is_routine = own_app::is_own(cx, asker).await?;
        }
        ui.send(&action, &receiver, &[Input::Tap(resolved.point())]).await?;
        let sent = SentAction::at(resolved, action);
        let after = ui.observe(&sent, &Expectation::NONE).await?;
        let verification = match question(&after) {
            Err(_) => Verification::StateUnreadable,
            Ok(now) if now == Some(asked) => Verification::UiUnchanged,
            Ok(_) => Verification::UiChanged,
        };
        Ok(sent.outcome(&after, verification))
    }
}

/// What the permission dialog asks, if one is showing.
fn question(state: &ScreenState) -> Result<Option<String>> {
    let first_text = |screen: &Screen| screen.elements().iter().find_map(|element| element.labels.first().cloned());
    let text = first_text(state.screen()?).unwrap_or_default();
    Ok(state.notices().iter().any(|notice| notice.kind == NoticeKind::PermissionDialog).then_some(text))
}
