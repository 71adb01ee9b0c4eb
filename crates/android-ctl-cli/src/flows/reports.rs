//! The files in which `run` reports its result.

use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
};

use android_ctl_core::{Error, Result, files::write_file};
use android_ctl_flow::SuiteResult;
use android_ctl_support::text::shown;
use clap::ArgMatches;

use crate::output::{self, Format};

const PAGE: &str = "report.html";

pub(super) struct Reports {
    junit: Option<PathBuf>,
    suite_name: Option<String>,
    page: Option<PathBuf>,
}

fn format(given: &ArgMatches) -> String {
    given.get_one::<String>("format").map(|name| name.to_lowercase()).unwrap_or_default()
}

/// With one of Maestro's formats, `--output` names the report and not a folder.
pub(super) fn output_folder(given: &ArgMatches) -> Option<&Path> {
    let names_a_folder = ["", "text", "json", "ndjson"].contains(&format(given).as_str());
    let mut flags = ["test-output-dir", "debug-output"].into_iter().chain(names_a_folder.then_some("output"));
    flags.find_map(|name| given.get_one::<PathBuf>(name)).map(PathBuf::as_path)
}

impl Reports {
    pub(super) fn named_in(given: &ArgMatches) -> Result<Self> {
        let output_or = |name: &str| given.get_one::<PathBuf>("output").cloned().unwrap_or(name.into());
        let format = format(given);
        let junit = match given.get_one::<PathBuf>("junit") {
            Some(_) if format == "junit" => return Err(Error::invalid("give only one of --junit and --format junit")),
            None if format == "junit" => Some(output_or("report.xml")),
            file => file.cloned(),
        };
        let page = format.starts_with("html").then(|| output_or(PAGE));
        Ok(Self { junit, suite_name: given.get_one("test-suite-name").cloned(), page })
    }

    pub(super) fn has_a_page(&self) -> bool {
        self.page.is_some()
    }

    /// A file of the user's that has the usual name is left alone, and there is then no page.
    pub(super) fn add_page_in(&mut self, folder: &Path) {
        if self.page.is_some() {
            return;
        }
        let page = folder.join(PAGE);
        match write(&page, "") {
            Ok(()) => self.page = Some(page),
            Err(error) => output::aside(&format!("warning: this run will have no page of its own: {error}")),
        }
    }

    pub(super) fn empty(&self) -> Result<()> {
        self.junit.iter().chain(&self.page).try_for_each(|path| write(path, ""))
    }

    pub(super) fn write(&self, result: &SuiteResult, format: Format) -> Result<()> {
        if let Some(path) = &self.junit {
            write(path, &result.junit_named(self.suite_name.as_deref()))?;
        }
        if let Some(path) = &self.page {
            write(path, &result.html(path))?;
            if format == Format::Text {
                output::say(&format!("report: {}", shown(path)));
            }
        }
        Ok(())
    }
}

fn write(path: &Path, content: &str) -> Result<()> {
    // Such as /dev/stdout, which is written to and not replaced.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir()) {
        return fs::write(path, content).map_err(|cause| Error::io("write", path, &cause));
    }
    if path.is_symlink() {
        return Err(Error::invalid(format!("{} is a link, which the report would replace", shown(path)))
            .with_hint("name the report's file itself"));
    }
    let mut start = Vec::new();
    _ = fs::File::open(path).and_then(|file| file.take(200).read_to_end(&mut start));
    if !start.is_empty() && !SuiteResult::is_report(&start) {
        return Err(Error::invalid(format!("{} exists, and is not the report of an earlier run", shown(path)))
            .with_hint("choose another name for the report, or delete that file"));
    }
    write_file(path, true, content.as_bytes())
}
