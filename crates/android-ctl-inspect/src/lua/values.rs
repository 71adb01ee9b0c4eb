//! Values on their way between Lua, the app and JSON.

use android_ctl_core::{Error, Result};
use mlua::{IntoLua, Lua, MetaMethod, MultiValue, Table, UserData, UserDataMethods, Value as LuaValue};
use serde_json::Value as Json;

use super::sandbox::failure;
use crate::java::{Argument, Describer, Object, Value};

const DEEPEST: u32 = 32;
/// A table can hold another many times over, so a small one can stand for any amount.
const LARGEST: usize = 4 << 20;
const COST_OF_A_VALUE: usize = 16;
const DEPTH_SHOWN: u32 = 3;

/// An object of the app, as a script holds it.
struct JavaObject(Object);

impl UserData for JavaObject {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_meta_method(MetaMethod::ToString, |_, this, ()| {
            this.0.class().map(|class| class.name.clone()).map_err(to_lua_error)
        });
        methods.add_meta_method(MetaMethod::Eq, |_, this, other: LuaValue| {
            Ok(object_in(&other).is_some_and(|other| other.id() == this.0.id()))
        });
        methods.add_meta_method(MetaMethod::Index, |_, _, _: LuaValue| {
            Err::<(), _>(mlua::Error::runtime("use app.get or app.call on an object"))
        });
    }
}

/// An error with its candidates and hint in one line, since a script sees only text.
pub(super) fn error_text(error: &Error) -> String {
    let candidates = error.view().map(|view| format!(": {}", view.replace('\n', "; "))).unwrap_or_default();
    format!("{}{candidates}{}", error.message(), error.hint().map(|hint| format!(" ({hint})")).unwrap_or_default())
}

pub(super) fn to_lua_error(error: Error) -> mlua::Error {
    mlua::Error::runtime(error_text(&error))
}

pub(super) fn object_in(value: &LuaValue) -> Option<Object> {
    Some(value.as_userdata()?.borrow::<JavaObject>().ok()?.0.clone())
}

/// Prepares a value for a script: a string or a boxed primitive is unwrapped, and any other object is pinned.
pub(super) fn for_script(value: Value) -> Result<Argument> {
    match Argument::plain(value)? {
        Argument::Object(object) => Value::Object(object).pinned().map(Argument::from),
        plain => Ok(plain),
    }
}

pub(super) fn to_lua(lua: &Lua, argument: Argument) -> mlua::Result<LuaValue> {
    match argument {
        Argument::Exact(raw) => to_lua(lua, raw.into()),
        Argument::Null => Ok(LuaValue::Nil),
        Argument::Boolean(truth) => truth.into_lua(lua),
        Argument::Integer(n) => n.into_lua(lua),
        Argument::Real(x) => x.into_lua(lua),
        Argument::Text(text) => text.into_lua(lua),
        Argument::List(items) => {
            items.into_iter().map(|item| to_lua(lua, item)).collect::<mlua::Result<Vec<_>>>()?.into_lua(lua)
        }
        Argument::Object(object) => {
            // Lua sees a few bytes, and so no reason to collect.
            if object.process().holds_many_objects() {
                lua.gc_collect()?;
            }
            JavaObject(object).into_lua(lua)
        }
    }
}

/// Bounds the work on one value.
pub(super) struct ValueReader {
    left: usize,
    describer: Describer,
}

impl ValueReader {
    pub(super) fn new() -> Self {
        Self { left: LARGEST, describer: Describer::full() }
    }

    fn count(&mut self, value: &LuaValue, depth: u32) -> Result<()> {
        let cost = COST_OF_A_VALUE + value.as_string().map_or(0, |text| text.as_bytes().len());
        self.left = self.left.checked_sub(cost).ok_or_else(|| Error::invalid("a value is over the limit of 4 MiB"))?;
        if depth > DEEPEST { Err(Error::invalid("a table is nested over 32 deep, or holds itself")) } else { Ok(()) }
    }

    pub(super) fn argument(&mut self, value: &LuaValue, depth: u32) -> Result<Argument> {
        self.count(value, depth)?;
        Ok(match value {
            LuaValue::Nil => Argument::Null,
            LuaValue::Boolean(truth) => Argument::Boolean(*truth),
            LuaValue::Integer(n) => Argument::Integer(*n),
            LuaValue::Number(x) => Argument::Real(*x),
            LuaValue::String(text) => {
                (*text.to_str().map_err(|_| Error::invalid("a string for the app must be UTF-8"))?).into()
            }
            LuaValue::Table(table) if is_a_list(table) => Argument::List(
                table.sequence_values().flatten().map(|item| self.argument(&item, depth + 1)).collect::<Result<_>>()?,
            ),
            LuaValue::Table(_) => return Err(Error::invalid("a table for the app must be a list")),
            other => Argument::Object(
                object_in(other)
                    .ok_or_else(|| Error::invalid(format!("a {} cannot leave the script", other.type_name())))?,
            ),
        })
    }

    pub(super) fn json(&mut self, value: &LuaValue, depth: u32) -> Result<Json> {
        match value {
            LuaValue::String(text) => self.count(value, depth).map(|()| text.to_string_lossy().into()),
            LuaValue::Table(table) if is_a_list(table) => {
                self.count(value, depth)?;
                table.sequence_values().flatten().map(|item| self.json(&item, depth + 1)).collect()
            }
            LuaValue::Table(table) => {
                self.count(value, depth)?;
                let mut fields = serde_json::Map::new();
                for pair in table.pairs::<LuaValue, LuaValue>() {
                    let (key, value) = pair.map_err(|error| failure(&error))?;
                    fields.insert(self.text(&key, depth + 1)?, self.json(&value, depth + 1)?);
                }
                // Lua's order differs from run to run.
                fields.sort_keys();
                Ok(fields.into())
            }
            other => self.argument(other, depth).and_then(|argument| self.describer.argument(&argument, DEPTH_SHOWN)),
        }
    }

    pub(super) fn text(&mut self, value: &LuaValue, depth: u32) -> Result<String> {
        self.json(value, depth).map(|json| json.as_str().map_or_else(|| json.to_string(), str::to_owned))
    }
}

fn is_a_list(table: &Table) -> bool {
    let length = table.raw_len() as i64;
    let keys = table
        .pairs::<LuaValue, LuaValue>()
        .flatten()
        .map(|(key, _)| key.as_integer().filter(|key| (1..=length).contains(key)));
    keys.into_iter().try_fold(0, |count, key| key.map(|_| count + 1)) == Some(length)
}

/// Converts what a script returned. Several values become an array.
pub(super) fn results_to_json(results: MultiValue) -> Result<Json> {
    let mut reader = ValueReader::new();
    let mut all = results.iter().map(|value| reader.json(value, 0)).collect::<Result<Vec<_>>>()?;
    Ok(if all.len() > 1 { all.into() } else { all.pop().unwrap_or_default() })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn result(source: &str) -> Result<Json> {
        let lua = Lua::new();
        results_to_json(lua.load(source).eval().unwrap())
    }

    #[test]
    fn a_result_is_whole_or_refused() {
        assert_eq!(
            result("{1, 2.5, {b = true, a = {}}}, {1, nil, 3}").unwrap(),
            json!([[1, 2.5, {"a": [], "b": true}], {"1": 1, "3": 3}])
        );
        assert_eq!(result("math.maxinteger, -1/0, nil").unwrap(), json!(["9223372036854775807", "-Infinity", null]));
        for (source, why) in [
            ("local t = {} t.t = t return t", "holds itself"),
            ("local t = {} for _ = 1, 30 do t = {t, t} end return t", "4 MiB"),
            ("print", "a function cannot"),
        ] {
            assert!(result(source).unwrap_err().message().contains(why), "{source}");
        }
    }
}
