//! Reading the audit log.

use std::collections::VecDeque;

use android_ctl_support::text::has_words;

use crate::{
    engine::{
        Context, Operation, operation,
        oversight::{AuditEntry, audit_log::each_line},
    },
    types::{Audience, Category, Code, Error, Info, Outcome, Report, Result, Risk, Scope, record},
};

operation! {
    /// Read the audit log: each decision about a change, and how the change ended.
    ///
    /// Keywords: audit log, approvals history.
    ReadAudit as Session::audit {}
    optional {
        /// Only entries that contain this, such as a package or `refused`.
        search: String,
        /// How many of the last entries. Default: 50.
        limit: u32,
    }
}

impl Operation for ReadAudit {
    type Output = AuditTrail;
    const INFO: Info =
        Info::new("audit", Category::Safety, Risk::Read).positional(1).scope(Scope::Host).only_for(Audience::People);

    async fn run(self, cx: &Context) -> Result<Outcome<AuditTrail>> {
        let state_folder = cx.device.options().state_folder.as_deref();
        let state_folder = state_folder
            .ok_or_else(|| Error::new(Code::Unsupported, "without a state folder there is no audit log"))?;
        let (mut entries, mut total, mut unreadable) = (VecDeque::new(), 0, 0);
        each_line(state_folder, |line| match serde_json::from_slice::<AuditEntry>(line) {
            Ok(entry) if has_words(&String::from_utf8_lossy(line), &self.search) => {
                entries.push_back(entry);
                entries.drain(..entries.len().saturating_sub(self.limit.unwrap_or(50) as usize));
                total += 1;
            }
            Ok(_) => {}
            Err(_) => unreadable += 1,
        })?;
        Ok(Outcome::observed(AuditTrail { entries: entries.into(), total, unreadable }))
    }
}

record! {
    /// The end of the audit log.
    AuditTrail {
        /// Oldest first.
        entries: Vec<AuditEntry>,
        /// How many entries match.
        total: usize,
        /// How many lines could not be read, as after a power cut.
        unreadable: usize,
    }
}

impl Report for AuditTrail {
    fn text(&self) -> String {
        let earlier = self.total - self.entries.len();
        let notes = [(earlier, "earlier entries: raise `limit`"), (self.unreadable, "lines could not be read")];
        let notes = notes.into_iter().filter(|(count, _)| *count > 0).map(|(count, note)| format!("{count} {note}"));
        notes
            .chain(self.entries.iter().map(AuditEntry::to_string))
            .reduce(|text, line| text + "\n" + &line)
            .unwrap_or_else(|| "none".to_owned())
    }
}
