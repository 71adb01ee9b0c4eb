//! Finding the Termux that this process runs in.

use std::path::{Path, PathBuf};

use super::adb::variable;

const USUAL_PREFIX: &str = "/data/data/com.termux/files/usr";

/// The Termux that this process runs in.
pub(crate) struct Termux {
    prefix: PathBuf,
    pub(crate) package: String,
}

impl Termux {
    /// MCP clients start a server with few variables, so `PREFIX` may be missing. No other app can enter that folder.
    pub(crate) fn find() -> Option<Self> {
        variable("PREFIX").and_then(|prefix| Self::at(prefix.as_ref())).or_else(|| Self::at(USUAL_PREFIX.as_ref()))
    }

    fn at(prefix: &Path) -> Option<Self> {
        let package = prefix.iter().nth_back(2)?.to_str().filter(|package| package.contains("termux"))?;
        (prefix.is_absolute() && prefix.ends_with("files/usr") && prefix.is_dir())
            .then(|| Self { prefix: prefix.to_owned(), package: package.to_owned() })
    }

    pub(crate) fn programs(&self) -> PathBuf {
        self.prefix.join("bin")
    }
}

#[cfg(test)]
#[cfg(unix)]
impl Termux {
    /// A Termux in `folder`, whose programs are these scripts.
    pub(crate) fn with_programs(folder: &Path, scripts: &[(&str, &str)]) -> Self {
        let prefix = folder.join("com.termux/files/usr");
        std::fs::create_dir_all(prefix.join("bin")).unwrap();
        for (name, script) in scripts {
            // By another process: a file that this one has open for writing cannot be run while other tests fork.
            let writing = r#"printf '#!/bin/sh\ncd "%s"\n%s\n' "$1" "$2" >"$0"; chmod +x "$0""#;
            let mut shell = std::process::Command::new("sh");
            shell.args(["-c", writing]).arg(prefix.join("bin").join(name)).arg(folder).arg(script).status().unwrap();
        }
        Self::at(&prefix).unwrap()
    }
}
