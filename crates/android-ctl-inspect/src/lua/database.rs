//! A Lua script's queries of an app's database.

use std::{path::Path, sync::Arc};

use android_ctl_core::{Error, Result};
use mlua::{IntoLua, Lua, MultiValue, Table, Value as LuaValue};
use rusqlite::types::{Value as Sql, ValueRef};

use super::sandbox::{Meter, failure};
use crate::database::{CHECK_INTERVAL, open, prepare, refusal};

fn parameter(value: &LuaValue) -> Result<Sql> {
    Ok(match value {
        LuaValue::Nil => Sql::Null,
        LuaValue::Boolean(truth) => (*truth).into(),
        LuaValue::Integer(n) => (*n).into(),
        LuaValue::Number(x) => (*x).into(),
        LuaValue::String(text) => {
            String::from_utf8(text.as_bytes().to_vec()).map_or_else(|other| other.into_bytes().into(), Sql::from)
        }
        other => return Err(Error::invalid(format!("a {} cannot be a parameter", other.type_name()))),
    })
}

/// A table for each row. They count towards the script's memory.
pub(super) fn query(lua: &Lua, meter: &Arc<Meter>, folder: &Path, sql: &str, parameters: &MultiValue) -> Result<Table> {
    let meter = meter.clone();
    let db = open(folder, move || meter.spend(CHECK_INTERVAL as u64).is_err()).map_err(refusal)?;
    let (mut statement, columns) = prepare(&db, sql)?;
    let parameters = parameters.iter().map(parameter).collect::<Result<Vec<_>>>()?;
    let mut rows = statement.query(rusqlite::params_from_iter(parameters)).map_err(refusal)?;
    let table = lua.create_table().map_err(|error| failure(&error))?;
    while let Some(row) = rows.next().map_err(refusal)? {
        let cell = |index| match row.get_ref(index).unwrap_or(ValueRef::Null) {
            ValueRef::Null => Ok(LuaValue::Nil),
            ValueRef::Integer(n) => n.into_lua(lua),
            ValueRef::Real(x) => x.into_lua(lua),
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => lua.create_string(bytes).map(LuaValue::String),
        };
        let cells = columns
            .iter()
            .enumerate()
            .map(|(index, name)| Ok((name.as_str(), cell(index)?)))
            .collect::<mlua::Result<Vec<_>>>();
        cells.and_then(|cells| table.raw_push(lua.create_table_from(cells)?)).map_err(|error| failure(&error))?;
    }
    Ok(table)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use rusqlite::Connection;

    use super::*;
    use crate::database::NAME;

    #[test]
    fn a_query_can_only_read_its_own_database() {
        let (folder, lua, meter) = (tempfile::tempdir().unwrap(), Lua::new(), Meter::new(Arc::default()));
        Connection::open(folder.path().join(NAME))
            .unwrap()
            .execute_batch("create table t(a); insert into t values (7)")
            .unwrap();
        let ask = |sql: &str| query(&lua, &meter, folder.path(), sql, &MultiValue::new());
        let cell = |sql, name| ask(sql).unwrap().get::<Table>(1).unwrap().get::<String>(name).unwrap();
        assert_eq!([cell("select a from t", "a"), cell("PRAGMA table_info(t)", "name")], ["7", "a"]);

        let other = folder.path().join("other").display().to_string();
        let (attach, vacuum) = (format!("attach '{other}' as o"), format!("vacuum into '{other}'"));
        for sql in [
            "delete from t",
            "select 1; delete from t",
            "pragma query_only = 0",
            "pragma hard_heap_limit = 1",
            &attach,
            &vacuum,
        ] {
            assert!(ask(sql).is_err(), "{sql}");
        }
        assert!(ask("select load_extension('m')").is_err() && ask("select zeroblob(1e9)").is_err());
        assert!(!Path::new(&other).exists() && cell("select a from t", "a") == "7");

        let endless = "with recursive n(i) as (select 1 union all select i + 1 from n) select count(*) from n";
        let stopped = meter.within(Duration::ZERO, || ask(endless).map_err(super::super::values::to_lua_error));
        assert!(stopped.unwrap_err().message().contains("over its limit"));
    }
}
