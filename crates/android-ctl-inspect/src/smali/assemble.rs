//! Making a dex of smali files, with the smali tool.

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::Duration,
};

use android_ctl_core::{
    Code, Context, Error, Outcome, Result, Verification, blocking,
    catalog::{Info, Operation, Report},
    operation, quoted, record,
};
use android_ctl_support::{
    HostProgram, read_text,
    text::{barred, shown},
};

use crate::{define::reading, dex::Dex};

const LIMIT: Duration = Duration::from_secs(300);
const LARGEST_FILE: u64 = 64 << 20;
const MOST_ERROR_LINES: usize = 20;

operation! {
    /// Make a dex file of smali files. It needs the smali tool.
    ///
    /// Keywords: compile smali.
    SmaliAssemble {
        /// A .smali file, or a folder of them.
        path: PathBuf,
        /// The new .dex file.
        out: PathBuf,
    }
    optional {
        /// The lowest API level that it is for, which decides what instructions there are. Default: 26.
        api: u32,
        /// Replace `out` if it exists.
        force: bool,
    }
}

record! {
    /// A dex file that was made, and read again.
    Assembled {
        /// Where it is.
        path: String,
        /// How many classes it has.
        classes: usize,
        /// Its SHA-256.
        sha256: String,
    }
}

impl Report for Assembled {
    fn text(&self) -> String {
        format!("saved {} classes as {}, sha256 {}", self.classes, quoted(&self.path), self.sha256)
    }
}

impl Operation for SmaliAssemble {
    type Output = Assembled;
    const INFO: Info = reading("smali_assemble").positional(2).on_this_computer();

    async fn run(self, cx: &Context) -> Result<Outcome<Assembled>> {
        let input = cx.readable_path(&self.path)?;
        let replace = self.force == Some(true);
        cx.check_can_save(&self.out, replace)?;
        let tool = which::which("smali").map_err(|_| {
            Error::new(Code::Unsupported, "the smali tool is not on the PATH").with_hint(
                "on Debian or Ubuntu, install libsmali-java; on macOS, `brew install smali`; elsewhere see github.com/google/smali",
            )
        })?;
        if cx.is_dry_run() {
            return Ok(Outcome::observed(Assembled { path: String::new(), classes: 0, sha256: String::new() }));
        }
        let scratch = tempfile::tempdir().map_err(|cause| Error::io("write in", &std::env::temp_dir(), &cause))?;
        let copies = scratch.path().join("in");
        let count = blocking(move || copy_sources(&input, &copies)).await?;

        let api = self.api.unwrap_or(26).to_string();
        let smali = HostProgram::new(&tool).args(["assemble", "--api", &api, "--output", "out.dex", "in"]);
        let ran = smali.current_dir(&scratch).run_within(LIMIT).await.map_err(|cause| match cause.kind() {
            io::ErrorKind::TimedOut => Error::new(Code::Timeout, format!("smali did not finish within {LIMIT:?}")),
            _ => Error::io("run", &tool, &cause),
        })?;
        // smali exits with 0 after a mistake in the source, so count the classes that it wrote.
        let bytes = fs::read(scratch.path().join("out.dex")).unwrap_or_default();
        let classes = Dex::new(bytes.clone()).map_or(0, |dex| dex.classes().flatten().count());
        if classes != count {
            let errors = String::from_utf8_lossy(&ran.stderr);
            let errors = errors.lines().map(|line| line.strip_prefix("in/").unwrap_or(line)).take(MOST_ERROR_LINES);
            return Err(Error::invalid(format!("smali could not assemble {}", shown(&self.path)))
                .with_view(barred(&errors.collect::<Vec<_>>().join("\n"))));
        }
        let saved = cx.save(&self.out, replace, &bytes)?;
        Ok(Outcome::new(Verification::StateReadBack, Assembled { path: saved.path, classes, sha256: saved.sha256 }))
    }
}

/// The tool would follow links out of an agent's project, pass over `.SMALI`, and fail on a byte order mark.
fn copy_sources(input: &Path, copies: &Path) -> Result<usize> {
    let mut count = 0;
    for entry in walkdir::WalkDir::new(input) {
        let entry = entry.map_err(|cause| Error::io("read", input, &cause.into()))?;
        let path = entry.path();
        if entry.file_type().is_dir() || !path.extension().is_some_and(|end| end.eq_ignore_ascii_case("smali")) {
            continue;
        } else if !entry.metadata().is_ok_and(|facts| facts.is_file() && facts.len() <= LARGEST_FILE) {
            return Err(Error::invalid(format!("{} is not a regular file of at most 64 MiB", shown(path))));
        }
        let text = read_text(path, LARGEST_FILE)?;
        let name = path.strip_prefix(input).ok().filter(|_| entry.depth() > 0).unwrap_or(entry.file_name().as_ref());
        let copy = copies.join(name).with_extension("smali");
        let written = copy.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&copy, text));
        written.map_err(|cause| Error::io("write", &copy, &cause))?;
        count += 1;
    }
    if count == 0 {
        return Err(Error::invalid(format!("there is no .smali file at {}", shown(input))));
    }
    Ok(count)
}
