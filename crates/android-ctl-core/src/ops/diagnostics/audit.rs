//! An accessibility audit: controls that have no label, or are too small to touch.

use super::operation_info;
use crate::{
    android::{display, understood},
    engine::{Context, Operation, operation},
    ops::ui::driver::{Ui, mention},
    screen::{Element, Role, Screen},
    types::{Info, Outcome, Rect, Report, Result, choice, record},
};

/// Android's guideline for a touch target.
const SMALLEST_DP: u32 = 48;

choice! {
    /// What is wrong with a control.
    BarrierKind {
        /// A screen reader has nothing to say for it.
        Unlabelled,
        /// It is under 48 dp wide or high.
        Tiny,
    }
}

record! {
    /// A control with a fault.
    Barrier {
        /// The fault.
        kind: BarrierKind,
        /// The control.
        element: Element,
        /// Its width.
        width_dp: u32,
        /// Its height.
        height_dp: u32,
    }

    /// The faults of a screen.
    Audit {
        /// How many controls were looked at.
        controls: usize,
        /// In the outline's order.
        barriers: Vec<Barrier>,
    }
}

impl Report for Audit {
    fn text(&self) -> String {
        let lines = self
            .barriers
            .iter()
            .map(|one| format!("\n{}: {} {}x{} dp", one.kind, mention(&one.element), one.width_dp, one.height_dp));
        format!("{} faults in {} controls{}", self.barriers.len(), self.controls, lines.collect::<String>())
    }
}

fn audit(screen: &Screen, density: u32) -> Audit {
    let dp = |pixels: i32| (f64::from(pixels) * 160.0 / f64::from(density)).round() as u32;
    let frames: Vec<Rect> =
        screen.nodes.iter().filter(|node| node.scrollable).map(|node| node.bounds).chain([screen.window()]).collect();
    let is_touch_target =
        |element: &&Element| element.role.is_control() && element.role != Role::List && element.enabled;
    let controls: Vec<_> = screen.elements().iter().filter(is_touch_target).collect();
    let mut barriers = Vec::new();
    for element in &controls {
        let area = element.bounds;
        let mut around = frames.iter().filter(|frame| frame.encloses(element.bounds));
        let width_dp = dp(area.width());
        let height_dp = dp(area.height());
        // What touches the edge of a list may only be scrolled partly out of it.
        let is_narrow =
            width_dp < SMALLEST_DP && !around.clone().any(|frame| frame.left == area.left || frame.right == area.right);
        let is_low =
            height_dp < SMALLEST_DP && !around.any(|frame| frame.top == area.top || frame.bottom == area.bottom);
        let is_cut = height_dp < SMALLEST_DP && !is_low;
        let has_labelled_child = screen
            .elements()
            .iter()
            .any(|other| other.depth > element.depth && area.encloses(other.bounds) && !other.labels.is_empty());
        let is_unlabelled = element.labels.is_empty()
            && element.value.as_ref().is_none_or(String::is_empty)
            && !has_labelled_child
            && !is_cut;
        let barrier = |kind| Barrier { kind, element: (*element).clone(), width_dp, height_dp };
        if is_unlabelled {
            barriers.push(barrier(BarrierKind::Unlabelled));
        }
        if is_narrow || is_low {
            barriers.push(barrier(BarrierKind::Tiny));
        }
    }
    Audit { controls: controls.len(), barriers }
}

operation! {
    /// Find controls on the screen that have no label, or are smaller than 48 dp.
    ///
    /// It cannot see a touch area that an app has enlarged, or a label that another view gives, and it does not check
    /// contrast. A control at the edge of a list is not called tiny.
    ///
    /// Keywords: a11y, accessibility check, accessibility issues, TalkBack, content description, missing labels, touch
    /// targets.
    AuditAccessibility as audit_accessibility {}
}

impl Operation for AuditAccessibility {
    type Output = Audit;
    const INFO: Info = operation_info("audit_accessibility", 0).keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Audit>> {
        let density = understood("wm density", &cx.query([display::density(None)]).await?[0], display::parse_density)?;
        Ok(Outcome::observed(audit(Ui::reading(cx).read_screen().await?.screen()?, density)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unlabelled_and_tiny_controls_are_found_and_a_cut_row_is_not() {
        let screen = crate::testing::screen(
            "Button 100,100,400,196 text=Fine clickable
             ImageButton 500,100,600,200 id=share clickable
             ImageButton 700,100,794,200 desc=Close clickable
             ListView 0,1000,1080,2000 scrollable
               Button 0,1000,1080,1020 clickable
               Button 0,1020,1080,1100 text=Low clickable",
        );
        let found = audit(&screen, 320).barriers;
        let found: Vec<_> = found
            .iter()
            .map(|one| format!("{} {} {}x{}", one.kind, one.element.name(), one.width_dp, one.height_dp))
            .collect();
        assert_eq!(
            found,
            ["unlabelled button #share 50x50", "tiny button \"Close\" 47x50", "tiny button \"Low\" 540x40"]
        );
    }
}
