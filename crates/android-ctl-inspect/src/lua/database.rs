//! Querying a copy of an app's SQLite database. The app's own is never opened.

use std::{fs, path::Path, sync::Arc};

use android_ctl_core::{Code, Error, Result, debugger::Debuggee};
use android_ctl_support::text::{excerpt, printable};
use mlua::{IntoLua, Lua, MultiValue, Table, Value as LuaValue};
use rusqlite::{
    Connection,
    hooks::{AuthAction, AuthContext, Authorization},
    limits::Limit,
    types::{Value as Sql, ValueRef},
};
use tempfile::TempDir;

use super::sandbox::{Meter, failure};

const NAME: &str = "db";
/// The suffixes of a database's files. Recent commits are often only in the write-ahead log, and the journal rolls back
/// an unfinished transaction.
const PARTS: [&str; 3] = ["", "-wal", "-journal"];
const MOST_READS: usize = 4;
const CHECK_INTERVAL: i32 = 100;
/// With the number of columns, it bounds a row.
const LONGEST_VALUE: i32 = 4 << 20;
const MOST_COLUMNS: i32 = 250;
const READ_ONLY_PRAGMAS: [&str; 6] =
    ["table_info", "table_xinfo", "table_list", "index_list", "index_info", "foreign_key_list"];

/// Reads it until it is the same twice, since the app may be writing.
pub(super) async fn copy(app: &Debuggee, path: &str) -> Result<TempDir> {
    let path = if path.contains('/') { path.to_owned() } else { format!("databases/{path}") };
    let mut earlier = Vec::new();
    for _ in 0..MOST_READS {
        let mut parts = Vec::new();
        for end in PARTS {
            match app.read_file(&format!("{path}{end}")).await {
                Err(error) if error.code() == Code::NotFound && !end.is_empty() => {}
                read => parts.push((end, read?)),
            }
        }
        if parts == earlier {
            return write_copy(&parts).map_err(|cause| Error::io("write in", &std::env::temp_dir(), &cause));
        }
        earlier = parts;
    }
    Err(Error::new(Code::Busy, format!("{} kept changing while it was read", excerpt(&path))))
}

fn write_copy(parts: &[(&str, Vec<u8>)]) -> std::io::Result<TempDir> {
    let folder = tempfile::tempdir()?;
    for (suffix, bytes) in parts {
        fs::write(folder.path().join(format!("{NAME}{suffix}")), bytes)?;
    }
    Ok(folder)
}

fn refusal(cause: rusqlite::Error) -> Error {
    Error::invalid(printable(&cause.to_string()))
}

fn open(folder: &Path, meter: Arc<Meter>) -> rusqlite::Result<Connection> {
    let mut db = Connection::open(folder.join(NAME))?;
    db.pragma_update(None, "query_only", true)?;
    // ATTACH and VACUUM INTO would reach this computer's files.
    db.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
    db.set_limit(Limit::SQLITE_LIMIT_LENGTH, LONGEST_VALUE)?;
    db.set_limit(Limit::SQLITE_LIMIT_COLUMN, MOST_COLUMNS)?;
    db.progress_handler(CHECK_INTERVAL, Some(move || meter.spend(CHECK_INTERVAL as u64).is_err()))?;
    db.authorizer(Some(|asked: AuthContext| match asked.action {
        AuthAction::Pragma { pragma_name, pragma_value: Some(_) }
            if !READ_ONLY_PRAGMAS.contains(&&*pragma_name.to_lowercase()) =>
        {
            Authorization::Deny
        }
        AuthAction::Attach { .. } => Authorization::Deny,
        _ => Authorization::Allow,
    }))?;
    Ok(db)
}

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
    let db = open(folder, meter.clone()).map_err(refusal)?;
    let mut statement = db.prepare(sql).map_err(refusal)?;
    if !statement.readonly() {
        return Err(Error::new(Code::Denied, "a database is read-only"));
    }
    let columns: Vec<_> = (0..statement.column_count())
        .map(|index| statement.column_name(index).map(str::to_owned))
        .collect::<Result<_, _>>()
        .map_err(refusal)?;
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

    use super::*;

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
