//! Reading a copy of an app's SQLite database. The app's own is never opened.

mod query;

use std::{fs, path::Path};

use android_ctl_core::{Code, Error, Result};
use android_ctl_support::text::{excerpt, printable};
use rusqlite::{
    Connection, Statement,
    hooks::{AuthAction, AuthContext, Authorization},
    limits::Limit,
};
use tempfile::TempDir;

pub use self::query::{QueryDatabase, Rows};

pub(crate) const NAME: &str = "db";
/// The suffixes of a database's files. Recent commits are often only in the write-ahead log, and the journal rolls back
/// an unfinished transaction.
const PARTS: [&str; 3] = ["", "-wal", "-journal"];
const MOST_READS: usize = 4;
/// How many of SQLite's steps pass between two checks of whether a query may go on.
pub(crate) const CHECK_INTERVAL: i32 = 100;
/// With the number of columns, it bounds a row.
const LONGEST_VALUE: i32 = 4 << 20;
const MOST_COLUMNS: i32 = 250;
const READ_ONLY_PRAGMAS: [&str; 6] =
    ["table_info", "table_xinfo", "table_list", "index_list", "index_info", "foreign_key_list"];

/// Reads it until it is the same twice, since the app may be writing.
pub(crate) async fn copy<F>(path: &str, read_file: impl Fn(String) -> F) -> Result<TempDir>
where
    F: Future<Output = Result<Vec<u8>>>,
{
    let path = if path.contains('/') { path.to_owned() } else { format!("databases/{path}") };
    let mut earlier = Vec::new();
    for _ in 0..MOST_READS {
        let mut parts = Vec::new();
        for end in PARTS {
            match read_file(format!("{path}{end}")).await {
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

pub(crate) fn refusal(cause: rusqlite::Error) -> Error {
    let error = Error::invalid(printable(&cause.to_string()));
    match cause.sqlite_error_code() {
        Some(rusqlite::ErrorCode::NotADatabase) => error.with_hint("an encrypted one, as SQLCipher's, cannot be read"),
        _ => error,
    }
}

pub(crate) fn open(folder: &Path, must_stop: impl FnMut() -> bool + Send + 'static) -> rusqlite::Result<Connection> {
    let mut db = Connection::open(folder.join(NAME))?;
    db.pragma_update(None, "query_only", true)?;
    // ATTACH and VACUUM INTO would reach this computer's files.
    db.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
    db.set_limit(Limit::SQLITE_LIMIT_LENGTH, LONGEST_VALUE)?;
    db.set_limit(Limit::SQLITE_LIMIT_COLUMN, MOST_COLUMNS)?;
    db.progress_handler(CHECK_INTERVAL, Some(must_stop))?;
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

/// A statement that only reads, and the names of its columns.
pub(crate) fn prepare<'a>(db: &'a Connection, sql: &str) -> Result<(Statement<'a>, Vec<String>)> {
    let statement = db.prepare(sql).map_err(refusal)?;
    if !statement.readonly() {
        return Err(Error::new(Code::Denied, "a database is read-only"));
    }
    let names = (0..statement.column_count()).map(|index| statement.column_name(index).map(str::to_owned));
    let columns = names.collect::<Result<_, _>>().map_err(refusal)?;
    Ok((statement, columns))
}
