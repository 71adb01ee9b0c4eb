//! The calls that hooks have recorded: for each hook, two files of JSON lines, of which the older is dropped.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use android_ctl_core::{
    Context, Error, Outcome, Result, Risk, blocking,
    catalog::{Info, Operation},
    create_private_folder, for_terminal, quoted,
    redact::Redactor,
};
use android_ctl_support::{
    folder_name_for, locked,
    text::{printable, word},
};
use serde_json::Value;

use super::{MethodCall, saved::Hooks};
use crate::{
    Page,
    define::{info, operation},
    page::{Item, Pager, line_each},
    place,
};

const LARGEST_FILE: u64 = 2 << 20;
const DEFAULT_LIMIT: u32 = 20;

#[derive(Clone)]
pub(super) struct Journal {
    folder: PathBuf,
    writing: Arc<Mutex<()>>,
    redactor: Redactor,
    masks: bool,
}

impl Journal {
    pub(super) fn of(device: &Path) -> Self {
        // The folder's name has the format's version.
        Self { folder: device.join("records-1"), writing: Arc::default(), redactor: Redactor::default(), masks: true }
    }

    /// With the secrets that the caller has typed.
    pub(super) fn knowing(self, redactor: Redactor) -> Self {
        Self { redactor, ..self }
    }

    pub(super) fn masking(&self, masks: bool) -> Self {
        Self { masks, ..self.clone() }
    }

    /// The older first.
    fn files(&self, id: &str) -> [PathBuf; 2] {
        ["old.jsonl", "jsonl"].map(|end| self.folder.join(format!("{}.{end}", folder_name_for(id))))
    }

    /// A disk that is full must not hold the app up, so a record that cannot be written is lost.
    pub(super) fn add(&self, id: &str, call: MethodCall) {
        let ([older, newer], _writing) = (self.files(id), locked(&self.writing));
        let write = || -> io::Result<()> {
            create_private_folder(&self.folder)?;
            if fs::metadata(&newer).is_ok_and(|facts| facts.len() > LARGEST_FILE) {
                fs::rename(&newer, &older)?;
            }
            // The break comes first, so that a line that a kill cut off spoils no other.
            let record = serde_json::to_value(MethodCall { hook: id.to_owned(), ..call })?;
            let line = format!("\n{}", if self.masks { self.redactor.json(&record) } else { record });
            File::options().create(true).append(true).open(&newer)?.write_all(line.as_bytes())
        };
        _ = write();
    }

    fn each_file(&self, id: &str, verb: &str, mut work: impl FnMut(&Path) -> io::Result<()>) -> Result<()> {
        self.files(id).iter().try_for_each(|file| match work(file) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::io(verb, file, &cause)),
            _ => Ok(()),
        })
    }

    fn read(&self, id: &str, calls: &mut Vec<MethodCall>) -> Result<()> {
        self.each_file(id, "read", |file| {
            fs::read(file)
                .map(|bytes| calls.extend(bytes.split(|byte| *byte == b'\n').flat_map(serde_json::from_slice)))
        })
    }

    pub(super) fn delete(&self, id: &str) -> Result<()> {
        self.each_file(id, "delete", |file| fs::remove_file(file))
    }
}

impl Item for MethodCall {
    fn text_of(items: &[Self]) -> String {
        line_each(items, |call| {
            let name = call.method.split('(').next().unwrap_or_default();
            let short = name.rmatch_indices('.').nth(1).and_then(|(at, _)| name.get(at + 1..)).unwrap_or(name);
            let arguments = call
                .args
                .as_ref()
                .map_or("?".to_owned(), |all| all.iter().map(Value::to_string).collect::<Vec<_>>().join(", "));
            let ending = match (&call.returned, &call.threw) {
                (Some(value), _) => format!(" = {value}"),
                (_, Some(exception)) => format!(" threw {}", quoted(exception)),
                _ => String::new(),
            };
            let notes = [("", &call.changes), ("log ", &call.log), ("error ", &call.errors)];
            let notes = notes
                .iter()
                .flat_map(|(kind, lines)| lines.iter().map(move |line| format!("\n  {kind}{}", printable(line))));
            let (time, notes) = (call.time.get(11..23).unwrap_or_default(), notes.collect::<String>());
            let place = format!("{} {} {}", word(&call.process), call.pid, word(&call.thread));
            for_terminal(&format!("{time} {} {place} {}({arguments}){ending}{notes}", call.hook, printable(short)))
        })
    }
}

operation! {
    /// Give the latest calls that hooks have recorded, oldest first: arguments, result, process, thread and time.
    ///
    /// A call is recorded when it ends. Each hook keeps at least its last 2 MiB.
    HookRecords {}
    optional {
        /// One hook. Default: all.
        id: String,
        /// Only this app's.
        package: String,
        /// How many of the latest to pass over.
        offset: u32,
        /// Default: 20.
        limit: u32,
    }
}

impl Operation for HookRecords {
    type Output = Page<MethodCall>;
    const INFO: Info = info("hook_records", Risk::Read).positional(1);

    async fn run(self, cx: &Context) -> Result<Outcome<Self::Output>> {
        let device = place::of_device(cx)?;
        let hooks = Hooks::load(&device)?.select(cx, self.id.as_deref(), self.package.as_deref())?;
        let reading = blocking(move || {
            let (mut calls, mut pager) = (Vec::new(), Pager::new(self.offset, self.limit.or(Some(DEFAULT_LIMIT))));
            hooks.iter().try_for_each(|hook| Journal::of(&device).read(&hook.id, &mut calls))?;
            calls.sort_by(|a, b| a.time.cmp(&b.time));
            calls.into_iter().rev().for_each(|call| _ = pager.add(|| Some(call)));
            let mut page = pager.finish();
            page.items.reverse();
            Ok(page)
        });
        reading.await.map(Outcome::observed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_masked_unless_the_hook_says_otherwise() {
        let folder = tempfile::tempdir().unwrap();
        let (journal, mut calls) = (Journal::of(folder.path()), Vec::new());
        let args = Some(vec![serde_json::json!({"password": "hunter2"}), "Bearer abc".into()]);
        for masks in [true, false] {
            journal.masking(masks).add("h1", MethodCall { args: args.clone(), ..Default::default() });
        }
        journal.read("h1", &mut calls).unwrap();
        assert_eq!(serde_json::json!(calls[0].args), serde_json::json!([{"password": "•••"}, "Bearer •••"]));
        assert_eq!(calls[1].args, args);
    }

    #[test]
    fn the_newest_are_kept_and_a_cut_off_line_spoils_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let (journal, mut calls) = (Journal::of(folder.path()), Vec::new());
        for pid in 0..100 {
            journal.add("h1", MethodCall { pid, log: vec!["x".repeat(100_000)], ..Default::default() });
            File::options().append(true).open(&journal.files("h1")[1]).unwrap().write_all(b"\n{\"hook\":").unwrap();
        }
        journal.read("h1", &mut calls).unwrap();
        assert_eq!(calls.iter().map(|call| call.pid).collect::<Vec<_>>(), (63..100).collect::<Vec<_>>());
    }
}
