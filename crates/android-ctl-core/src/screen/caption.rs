//! Finding the field or switch that has no label of its own, by the text that stands beside or above it.

use super::{Element, Match, Role, Screen};

impl Screen {
    /// The control of which `found` is the caption, if that is beyond doubt.
    pub(crate) fn control_for_caption(&self, found: Match, is_wanted: impl Fn(Role) -> bool) -> Option<Match> {
        let at = self.owners[found.head]?;
        let caption = Some(&self.elements[at]).filter(|element| element.role == Role::Text)?;
        let near = |offset: isize| {
            self.elements.get(at.checked_add_signed(offset)?).filter(|other| other.parent == caption.parent)
        };
        let bare = |offset| {
            near(offset)
                .filter(|other| other.labels.is_empty() && (other.role == Role::Field || other.role.is_toggle()))
        };
        let text = |offset| near(offset).filter(|other| other.role == Role::Text);
        let is_beside = |control: &&Element| control.bounds.is_level_with(caption.bounds);
        let control = match (bare(-1).filter(is_beside), bare(1).filter(is_beside)) {
            (Some(before), None) if before.role.is_toggle() => before,
            (None, Some(after)) => after,
            (None, None) => {
                let below = bare(1)?;
                let gap = below.bounds.top - caption.bounds.bottom;
                let has_another = text(2).is_some_and(|other| other.bounds.is_level_with(below.bounds));
                // In a form whose captions come after, this text belongs to the control above.
                let may_follow = bare(-1).is_some() && text(-2).is_none();
                let is_the_title = !self.elements[..at].iter().any(|earlier| earlier.role == Role::Text);
                let is_near = (0..=caption.bounds.height()).contains(&gap);
                if !is_near || has_another || may_follow || is_the_title {
                    return None;
                }
                below
            }
            _ => return None,
        };
        is_wanted(control.role).then(|| Match::whole(control.node))
    }
}

#[cfg(test)]
mod tests {
    use crate::screen::Selector;
    use crate::testing::screen;

    fn control_of(sketch: &str) -> Option<String> {
        let screen = screen(&format!("TextView 0,900,9,909 text=Title\n{sketch}"));
        let caption = screen.visible(&Selector::parse("Mine").unwrap()).unwrap()[0];
        screen.control_for_caption(caption, |_| true).map(|control| screen.nodes[control.head].short_id().to_owned())
    }

    #[test]
    fn a_caption_leads_to_a_bare_control_only_when_it_can_mean_no_other() {
        let found = [
            "TextView 0,0,90,40 text=Mine\nEditText 0,50,90,90 id=it",
            "TextView 0,0,90,40 text=Other\nEditText 0,50,90,90\nTextView 0,100,90,140 text=Mine\nEditText 0,150,90,190 id=it",
            "TextView 0,0,50,40 text=Mine\nSwitch 60,0,90,40 checkable id=it",
            "CheckBox 0,0,9,40 checkable id=it\nTextView 9,0,90,40 text=Mine\nCheckBox 0,50,9,90 checkable",
        ];
        assert_eq!(found.map(control_of), ["it"; 4].map(|id| Some(id.to_owned())));
        let not_found = [
            "TextView 0,0,90,40 text=Mine\nEditText 0,50,90,90 hint=Email",
            "TextView 0,0,90,40 text=Mine\nEditText 0,500,90,590",
            "Button 0,0,9,9\nEditText 0,0,90,40\nTextView 0,50,90,90 text=Mine\nEditText 0,100,90,140",
            "TextView 0,0,90,40 text=Mine\nCheckBox 0,50,9,90 checkable\nTextView 9,50,90,90 text=Other",
        ];
        assert_eq!(not_found.map(control_of), [const { None }; 4]);
    }
}
