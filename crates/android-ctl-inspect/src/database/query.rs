//! One query of an app's database.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use android_ctl_core::{
    Code, Context, Error, Outcome, Result, Risk, blocking,
    catalog::{Category, Info, Operation, Report, render},
    files::AppFiles,
    operation,
    redact::is_telling,
};
use android_ctl_support::text::word;
use rusqlite::types::ValueRef;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::{copy, open, prepare, refusal};

const LONGEST_QUERY: Duration = Duration::from_secs(10);
const LARGEST_RESULT: usize = 4 << 20;
const TABLES: &str = "select name, sql from sqlite_schema where type in ('table', 'view') \
    and name not glob 'sqlite_*' and name not in ('android_metadata', 'room_master_table')";
const COMPANIONS: [&str; 4] = ["-wal", "-shm", "-journal", ".lck"];

operation! {
    /// Run a read-only SQL query on a debuggable app's SQLite or Room database.
    ///
    /// It reads a copy of up to 64 MiB, with what the app has committed. Without `sql` it lists the tables.
    ///
    /// Keywords: SQLite, sqlite3, SQL, Room, db, table, rows, select from, schema, AsyncStorage.
    QueryDatabase {
        /// The app.
        package: String,
    }
    optional {
        /// One statement.
        sql: String,
        /// Its name in `databases`, or its path from the app's folder. Default: the only one.
        database: String,
        /// The most rows. Default: 100.
        limit: u32,
    }
}

/// What a query gave.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Rows {
    /// The database.
    pub database: String,
    /// The names of the columns.
    pub columns: Vec<String>,
    /// Each row's values, in that order. A blob is given by its size.
    pub rows: Vec<Vec<Value>>,
    /// Whether rows were left out, over the limit or over 4 MiB.
    pub has_more: bool,
}

impl Report for Rows {
    fn text(&self) -> String {
        // A join can repeat a name, and a table would print a count of bytes as a size.
        let mut names = Vec::<String>::new();
        for column in &self.columns {
            let mut name = format!("{} ", word(column));
            while names.contains(&name) {
                name.push(' ');
            }
            names.push(name);
        }
        let row = |values: &Vec<Value>| Map::from_iter(names.iter().cloned().zip(values.iter().cloned()));
        let more = if self.has_more { "\nthere are more rows" } else { "" };
        format!("{}{more}", render::lines(&Vec::from_iter(self.rows.iter().map(row))))
    }
}

async fn the_only_one(files: &AppFiles<'_>) -> Result<String> {
    let mut names = files.list("databases").await?;
    names.retain(|name| !COMPANIONS.iter().any(|end| name.ends_with(end)));
    match names.as_slice() {
        [only] => Ok(only.clone()),
        [] => Err(Error::new(Code::NotFound, "the app has nothing in `databases`")
            .with_hint("find the file with list_files, and give its path as `database`")),
        _ => {
            let names: Vec<_> = names.iter().map(|name| word(name)).collect();
            Err(Error::new(Code::Ambiguous, "the app has several databases")
                .with_hint(format!("give one as `database`: {}", names.join(", "))))
        }
    }
}

fn cell(value: ValueRef) -> Value {
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) if number.is_finite() => number.into(),
        ValueRef::Real(number) => number.to_string().into(),
        ValueRef::Text(bytes) => String::from_utf8_lossy(bytes).into(),
        ValueRef::Blob(bytes) => format!("<blob of {}>", render::size(bytes.len() as u64)).into(),
    }
}

fn query(folder: &Path, database: String, sql: &str, limit: usize, time: Duration) -> Result<Rows> {
    let started = Instant::now();
    let db = open(folder, move || started.elapsed() >= time).map_err(refusal)?;
    let failure = |cause: rusqlite::Error| match cause.sqlite_error_code() {
        Some(rusqlite::ErrorCode::OperationInterrupted) => {
            Error::new(Code::Timeout, format!("the query did not end within {time:?}"))
        }
        _ => refusal(cause),
    };
    let (mut statement, columns) = prepare(&db, sql)?;
    let mut found = statement.query([]).map_err(failure)?;
    let (mut rows, mut size) = (Vec::new(), 0);
    while let Some(row) = found.next().map_err(failure)? {
        if rows.len() == limit || size > LARGEST_RESULT {
            return Ok(Rows { database, columns, rows, has_more: true });
        }
        let values = Vec::from_iter((0..columns.len()).map(|at| row.get_ref(at).map_or(Value::Null, cell)));
        size += values.iter().map(|value| value.as_str().map_or(8, str::len)).sum::<usize>();
        rows.push(values);
    }
    Ok(Rows { database, columns, rows, has_more: false })
}

impl Operation for QueryDatabase {
    type Output = Rows;
    const INFO: Info = Info::new("query_database", Category::Files, Risk::Read).positional(2).for_app().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<Rows>> {
        let files = &AppFiles::open(cx, &self.package).await?;
        let database = match self.database {
            Some(name) => name,
            None => the_only_one(files).await?,
        };
        let folder = copy(&database, |path| async move { files.read(&path).await }).await?;
        let sql = self.sql.filter(|sql| !sql.trim().is_empty()).unwrap_or(TABLES.to_owned());
        let (limit, time) = (self.limit.unwrap_or(100) as usize, cx.explicit_timeout().unwrap_or(LONGEST_QUERY));
        let found = blocking(move || query(folder.path(), database, &sql, limit, time)).await?;
        // Redaction finds a secret by the name just before it. Here that is its column, or the cell before it.
        for row in &found.rows {
            let earlier = [None].into_iter().chain(row.iter().map(Value::as_str));
            for ((value, column), before) in row.iter().zip(&found.columns).zip(earlier) {
                if let Some(text) = value.as_str().filter(|_| is_telling(column) || before.is_some_and(is_telling)) {
                    cx.note_secret(text);
                }
            }
        }
        Ok(Outcome::observed(found))
    }
}
