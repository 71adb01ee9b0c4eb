//! Emptying the fields that were empty in the recording, since an app can remember what an earlier run typed.

use android_ctl_core::{Result, catalog::Catalog, ui::Query};
use serde_json::{Map, Value};

use super::selection::{SelectedStep, target_of};
use crate::sessions::SavedStep;

pub(super) fn start_empty<'a>(steps: &mut Vec<SelectedStep<'a>>, catalog: &'a Catalog) -> Result<()> {
    for SelectedStep { entry, step, .. } in steps.iter_mut() {
        // A field's label is often its hint, which can go once it holds something.
        if let Some(id) = step.field_id.as_ref().filter(|_| target_of(step).is_some())
            && let Some(selectors) = &mut step.selectors
        {
            selectors.insert("target".to_owned(), by_id(id));
        }
        if step.operation == "type_text" && step.was_field_empty && target_of(step).is_some() {
            *entry = catalog.entry("fill")?;
        }
    }
    let mut seen = Vec::new();
    let mut at = 0;
    while let Some((arrival, later)) = steps.get(at..).and_then(<[_]>::split_first) {
        let new: Vec<_> = arrival.step.empty_fields.iter().filter(|id| !seen.contains(*id)).cloned().collect();
        let mut calls: Vec<_> = new.iter().filter(|id| is_relied_on(id, later)).map(|id| ("clear", Some(id))).collect();
        calls.extend((!calls.is_empty()).then_some(("hide_keyboard", None)));
        let number = arrival.number;
        at += 1;
        for (name, id) in calls {
            let selectors = Some(Map::from_iter(id.map(|id| ("target".to_owned(), by_id(id)))));
            let step = SavedStep { operation: name.to_owned(), selectors, ..SavedStep::default() };
            steps.insert(at, SelectedStep { number, entry: catalog.entry(name)?, step, is_final_failure: false });
            at += 1;
        }
        seen.extend(new);
    }
    Ok(())
}

fn by_id(id: &str) -> Value {
    Query::default().with("id", id).to_string().into()
}

/// Whether the test types into the field, and before that checks what the app does while it is empty.
fn is_relied_on(id: &str, later: &[SelectedStep]) -> bool {
    let types_into_it = |step: &SavedStep| step.field_id.as_deref() == Some(id) && step.operation != "tap";
    let Some(typed) = later.iter().position(|it| types_into_it(&it.step)) else { return false };
    let is_checked = |step: &SavedStep| step.check.is_some() || step.arguments.contains_key("expect");
    later[..typed].iter().any(|it| is_checked(&it.step) && it.step.empty_fields.iter().any(|other| other == id))
}
