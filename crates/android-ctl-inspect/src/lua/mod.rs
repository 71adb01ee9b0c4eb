//! Lua scripts, which run on this computer and reach into the app through an `app` table.

mod app;
mod body;
mod database;
mod host;
mod pattern;
mod sandbox;
mod values;

use std::{
    fs,
    path::Path,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use android_ctl_core::{
    Context, Error, Result,
    catalog::{Info, Operation},
    files::{ListFiles, ReadFile},
};
use android_ctl_support::text::{barred, shown};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

pub(crate) use self::body::ScriptBody;
use self::host::Host;
use crate::{HookLua, HookMethod, InvokeMethod, ReadField, java::Caller};

/// A person may have to read all of it.
const LARGEST: usize = 64 << 10;

/// A script that compiles.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Program {
    pub(crate) source: String,
    /// The functions of `app` that would get round a rule of its author's.
    withheld: Vec<String>,
}

impl Program {
    /// `within` is the operation that is to run it.
    pub(crate) fn new(cx: &Context, source: &str, within: Info) -> Result<Self> {
        // Lua ends a line at either, and so must an approval.
        let source = source.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        if source.len() > LARGEST {
            return Err(Error::invalid("the script is over the limit of 64 KiB"));
        } else if source.trim().is_empty() {
            return Err(Error::invalid("the script is empty"));
        }
        sandbox::check_syntax(&source)?;
        let stand_ins = [
            ("files", ListFiles::INFO),
            ("read", ReadFile::INFO),
            ("db", ReadFile::INFO),
            ("get", ReadField::INFO),
            ("call", InvokeMethod::INFO),
            ("new", InvokeMethod::INFO),
            ("hook", HookMethod::INFO),
            ("hook", HookLua::INFO),
        ];
        let withheld = stand_ins.into_iter().filter(|(_, operation)| cx.policy().withholds(*operation, within));
        Ok(Self { source, withheld: withheld.map(|(name, _)| name.to_owned()).collect() })
    }

    pub(crate) fn read(cx: &Context, file: &Path) -> Result<String> {
        let path = cx.readable_path(file)?;
        // Twice, for UTF-16.
        if !fs::metadata(&path).is_ok_and(|facts| facts.is_file() && facts.len() <= 2 * LARGEST as u64) {
            return Err(Error::invalid(format!("{} is not a file of at most 64 KiB", shown(file))));
        }
        let bytes = fs::read(&path).map_err(|cause| Error::io("read", file, &cause))?;
        match encoding_rs::UTF_8.decode(&bytes) {
            (text, _, false) => Ok(text.into_owned()),
            _ => Err(Error::invalid(format!("{} is not UTF-8", shown(file)))),
        }
    }

    /// For an approval. The bar keeps a line of it from posing as one of ours.
    pub(crate) fn lines(&self) -> impl Iterator<Item = String> {
        self.source.lines().map(|line| format!("| {line}"))
    }

    /// Gives what it returned, and what it logged.
    pub(crate) fn run(
        &self,
        caller: Caller,
        arguments: &[Json],
        limit: Duration,
        cancelled: Arc<AtomicBool>,
    ) -> Result<(Json, Vec<String>)> {
        let (lua, host) = Host::start(caller.process.clone(), &self.withheld, cancelled)?;
        let (result, log) = host.turn(caller.clone(), limit, || {
            let arguments = host.serving(&lua, {
                let arguments = arguments.to_vec();
                move |caller| arguments.iter().map(|json| caller.argument(json)).collect::<Result<Vec<_>>>()
            });
            let arguments =
                arguments.map_err(values::raised)?.into_iter().map(|argument| values::to_lua(&lua, argument));
            let returned =
                sandbox::compile(&lua, &self.source)?.call(arguments.collect::<mlua::Result<mlua::MultiValue>>()?)?;
            values::results_to_json(returned).map_err(values::raised)
        });
        host.take_hooks_off();
        match result {
            Ok(returned) => Ok((returned, log)),
            Err(error) => Err(error.with_view(barred(&log.join("\n"))).with_detail("log", log)),
        }
    }
}
