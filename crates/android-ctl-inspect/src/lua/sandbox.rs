//! A Lua that reaches nothing on this computer, with limits that a script cannot lift.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use android_ctl_core::{Code, Error, Result};
use android_ctl_support::{locked, text::printable};
use mlua::{Function, HookTriggers, IntoLua, Lua, LuaOptions, LuaString, StdLib, Value, VmState, chunk::ChunkMode};

use super::{pattern, values::to_lua_error};
use crate::java::shortened;

const NAME: &str = "=script";
const MOST_MEMORY: usize = 64 << 20;
const MOST_INSTRUCTIONS: u64 = 200_000_000;
/// One instruction can copy megabytes, so the clock is looked at often.
const CHECK_INTERVAL: u32 = 100;

/// What a script has left. A hook's body that runs in its course has an allowance of its own.
#[derive(Default)]
pub(super) struct Meter {
    allowances: Mutex<Vec<Allowance>>,
    pub(super) cancelled: Arc<AtomicBool>,
}

struct Allowance {
    started: Instant,
    limit: Duration,
    instructions: u64,
}

impl Meter {
    pub(super) fn new(cancelled: Arc<AtomicBool>) -> Arc<Self> {
        Arc::new(Self { cancelled, ..Self::default() })
    }

    pub(super) fn within<T>(&self, limit: Duration, work: impl FnOnce() -> mlua::Result<T>) -> Result<T> {
        locked(&self.allowances).push(Allowance { started: Instant::now(), limit, instructions: 0 });
        let result = work().map_err(|error| self.spend(0).err().unwrap_or_else(|| failure(&error)));
        locked(&self.allowances).pop();
        result
    }

    /// Once it fails it always does, so catching the error gains nothing.
    pub(super) fn spend(&self, instructions: u64) -> Result<()> {
        let over =
            |limit: String| Err(Error::new(Code::ScriptFailed, format!("the script went over its limit of {limit}")));
        let mut allowances = locked(&self.allowances);
        let Some(allowance) = allowances.last_mut() else { return Ok(()) };
        allowance.instructions = allowance.instructions.saturating_add(instructions);
        if self.cancelled.load(Ordering::Relaxed) {
            Err(Error::new(Code::Cancelled, "the script was stopped"))
        } else if allowance.instructions > MOST_INSTRUCTIONS {
            over("200 million instructions".to_owned())
        } else if allowance.started.elapsed() > allowance.limit {
            over(format!("{:?}", allowance.limit))
        } else {
            Ok(())
        }
    }
}

fn message_of(error: &mlua::Error) -> String {
    let message = match error {
        mlua::Error::CallbackError { cause, .. } => return message_of(cause),
        mlua::Error::MemoryError(_) => "the script went over its limit of 64 MiB".to_owned(),
        mlua::Error::SyntaxError { message, .. } | mlua::Error::RuntimeError(message) => message.clone(),
        other => other.to_string(),
    };
    message.split("\nstack traceback:").next().unwrap_or_default().to_owned()
}

pub(super) fn failure(error: &mlua::Error) -> Error {
    Error::new(Code::ScriptFailed, printable(&shortened(message_of(error), 2000)))
}

/// How Lua starts an error of the script's line that has called the running function.
pub(super) fn position(lua: &Lua) -> String {
    let line = lua
        .inspect_stack(1, |caller| caller.current_line().filter(|_| caller.source().source.as_deref() == Some(NAME)));
    line.flatten().map(|line| format!("script:{line}: ")).unwrap_or_default()
}

/// Only as text: Lua does not check bytecode.
pub(super) fn compile(lua: &Lua, source: &str) -> mlua::Result<Function> {
    lua.load(source).set_name(NAME).set_mode(ChunkMode::Text).into_function()
}

pub(super) fn check_syntax(source: &str) -> Result<()> {
    Lua::new_with(StdLib::NONE, LuaOptions::new())
        .and_then(|lua| compile(&lua, source).map(drop))
        .map_err(|error| failure(&error))
}

pub(super) fn new(meter: &Arc<Meter>) -> mlua::Result<Lua> {
    let lua = Lua::new_with(StdLib::STRING | StdLib::TABLE | StdLib::MATH | StdLib::UTF8, LuaOptions::new())?;
    let spent = meter.clone();
    let rehearsed = meter.clone();
    let counted = meter.clone();
    let spend = lua.create_function(move |_, cost: f64| spent.spend(cost as u64).map_err(to_lua_error))?;
    let rehearse =
        lua.create_function(move |_, (text, wanted, start, repeats): (LuaString, LuaString, i64, bool)| {
            pattern::rehearse(&text.as_bytes(), &wanted.as_bytes(), start, repeats, &mut |steps| rehearsed.spend(steps))
                .map_err(to_lua_error)
        })?;
    let as_text = lua.create_function(|lua, raised: Value| match raised {
        Value::Error(error) => message_of(&error).into_lua(lua),
        other => Ok(other),
    })?;
    lua.load(include_str!("sandbox.lua")).set_name("=library").call::<()>((spend, rehearse, as_text))?;
    lua.set_memory_limit(MOST_MEMORY)?;
    lua.set_global_hook(HookTriggers::new().every_nth_instruction(CHECK_INTERVAL), move |_, _| {
        counted.spend(CHECK_INTERVAL.into()).map(|()| VmState::Continue).map_err(to_lua_error)
    })?;
    Ok(lua)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With nearly all instructions spent, so that no test waits for a clock.
    fn run(source: &str) -> Result<String> {
        let meter = Meter::new(Arc::default());
        let lua = new(&meter).unwrap();
        meter.within(Duration::MAX, || {
            meter.spend(MOST_INSTRUCTIONS - 1_000_000).unwrap();
            compile(&lua, source)?.call(())
        })
    }

    #[test]
    fn nothing_of_this_computer_is_within_reach() {
        let names = run(
            "local all = {} for name in pairs(_G) do all[#all + 1] = name end table.sort(all) return table.concat(all, ' ')",
        );
        let allowed = "_G _VERSION assert error getmetatable ipairs math next pairs pcall rawequal rawget rawlen rawset select \
                       setmetatable string table tonumber tostring type utf8 xpcall";
        assert_eq!(names.unwrap(), allowed);
        assert_eq!(run("return tostring(('').dump)").unwrap(), "nil");
        assert!(check_syntax("\x1bLua").unwrap_err().message().contains("binary chunk"));
    }

    #[test]
    fn no_way_round_the_limits_works() {
        let spin = "function() while true do end end";
        for source in [
            "while true do end".to_owned(),
            format!("while true do pcall({spin}) end"),
            format!("pcall({spin}) return 'caught'"),
            format!("xpcall({spin}, {spin})"),
            format!("xpcall(error, {spin})"),
            format!("error(setmetatable({{}}, {{__tostring = {spin}}}))"),
            "return ('a'):rep(100):find(('a*'):rep(12) .. 'b')".to_owned(),
            "for _ in ('a'):rep(1e5):gmatch('.-b') do end".to_owned(),
            "return ('a'):rep(1e5):gsub('a*b', '')".to_owned(),
            "return ('a'):rep(1e7):find(('a'):rep(5e6) .. 'b', 1, true)".to_owned(),
            "return (''):rep(math.maxinteger)".to_owned(),
            "table.move({}, 1, 1e15, 2)".to_owned(),
            "table.insert(setmetatable({}, {__len = function() return 1e15 end}), 1, 0)".to_owned(),
            "table.remove(setmetatable({}, {__len = function() return 1e15 end}), 1)".to_owned(),
            "table.concat(setmetatable({}, {__index = type}), '', 1, 1e15)".to_owned(),
            "table.sort(setmetatable({}, {__len = function() return 1e9 end, __index = type, __newindex = type}), rawequal)".to_owned(),
        ] {
            assert_eq!(run(&source).unwrap_err().message(), "the script went over its limit of 200 million instructions", "{source}");
        }
        assert!(run("local s = 'x' while true do s = s .. s end").unwrap_err().message().contains("64 MiB"));
        assert!(run("local function f() return 1 + f() end f()").is_err());
        for (source, why) in [
            (format!("setmetatable({{}}, {{__gc = {spin}}})"), "__gc is not allowed"),
            (format!("setmetatable({{}}, {{__close = {spin}}})"), "__close is not allowed"),
            (
                format!(
                    "local t = setmetatable({{}}, {{}}) getmetatable(t).__close = {spin} for _ in type, 1, 1, t do end"
                ),
                "non-closable",
            ),
            (format!("getmetatable('').__close = {spin}"), "index a nil value"),
        ] {
            assert!(run(&source).unwrap_err().message().contains(why), "{source}");
        }
    }

    #[test]
    fn what_is_wrapped_still_does_its_job() {
        let source = "local t = {3, 1} table.insert(t, 2) table.insert(t, 1, 9) table.sort(t) table.remove(t, 1) table.remove(t)
            table.move(t, 1, 2, 2) local ok, why = xpcall(error, string.upper, 'no')
            return table.concat(t, ',') .. ('a=1'):gsub('(%w)=(%d)', '%2%1') .. ('-'):rep(2) .. why .. ('a.b'):find('.', 1, true)";
        assert_eq!(run(source).unwrap(), "2,2,31a--NO2");
        let class = "local C = {} C.__index = C local o = setmetatable({}, C) function C.name() return 'c' end";
        assert_eq!(run(&format!("{class} return getmetatable(o) == C and o.name()")).unwrap(), "c");
        assert_eq!(run("\nerror('mine')").unwrap_err().message(), "script:2: mine");
    }
}
