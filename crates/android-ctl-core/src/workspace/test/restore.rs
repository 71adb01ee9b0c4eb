//! Putting back the settings that a test has changed.

use android_ctl_support::text::word;

use super::Test;
use crate::{
    engine::{
        Context, Operation,
        catalog::CallOptions,
        gate::{Undo, UndoLog},
    },
    ops::system::GetSetting,
    types::{Code, Error, Result},
};

/// Anything on the phone that has a shell can write the log, so it may name only these. Each call also passes the gate.
const RESTORING: [&str; 17] = [
    "delete_setting",
    "put_setting",
    "reset_location",
    "set_airplane_mode",
    "set_animations",
    "set_app_locale",
    "set_battery",
    "set_dark_mode",
    "set_density",
    "set_display_size",
    "set_doze",
    "set_font_scale",
    "set_mobile_data",
    "set_proxy",
    "set_rotation",
    "set_wifi",
    "stay_awake",
];

impl Test {
    fn bookkeeping(&self) -> Context {
        Context::standalone(self.device.clone(), GetSetting::INFO)
    }

    /// Gives whether this is the outermost test.
    pub(super) async fn begin_noting_settings(&mut self, options: &CallOptions) -> Result<bool> {
        let log = self.device.extension::<UndoLog>();
        let is_outermost = log.0.lock().await.innermost().is_none();
        if is_outermost {
            let left = self.bookkeeping().load_undo_log().await?;
            log.0.lock().await.all = left;
            self.restore_from(0, options).await;
        }
        self.id = log.0.lock().await.open();
        Ok(is_outermost)
    }

    pub(super) async fn end_noting_settings(&mut self, options: &CallOptions) {
        let start = self.device.extension::<UndoLog>().0.lock().await.close(self.id);
        self.restore_from(start, options).await;
    }

    async fn restore_from(&mut self, start: usize, options: &CallOptions) {
        let log = self.device.extension::<UndoLog>();
        let due = {
            let mut entries = log.0.lock().await;
            let due: Vec<_> = entries.all.iter().skip(start).cloned().collect();
            entries.is_restoring = !due.is_empty();
            due
        };
        if due.is_empty() {
            return;
        }
        let mut left = due.clone();
        for (at, undo) in due.iter().enumerate().rev() {
            let restored = self.carry_out(undo, options).await;
            let error = restored.as_ref().err();
            if error.is_some_and(|error| error.is_link_failure() || error.code() == Code::Busy) {
                break;
            }
            // A run with another policy may yet be allowed to.
            if !error.is_some_and(|error| matches!(error.code(), Code::Denied | Code::ApprovalRequired)) {
                left.remove(at);
            }
            self.unless_refused(&format!("put back {}", word(&undo.setting)), restored);
        }
        let mut entries = log.0.lock().await;
        entries.is_restoring = false;
        entries.all.truncate(start);
        if left.len() < due.len() {
            _ = self.bookkeeping().save_undo_log(&[&entries.all[..], &left].concat()).await;
        }
        entries.all.extend(left);
    }

    async fn carry_out(&self, undo: &Undo, options: &CallOptions) -> Result<()> {
        if !RESTORING.contains(&&*undo.operation) {
            return Err(Error::invalid(format!("{} restores no setting", word(&undo.operation))));
        }
        let catalog = self.bookkeeping().catalog();
        let envelope = catalog.call(&self.session, &undo.operation, undo.arguments.clone(), options.clone()).await;
        envelope.result().map(drop).map_err(Error::clone)
    }
}
