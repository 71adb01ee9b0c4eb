//! Heap dumps and system traces.

use std::{
    fs::File,
    io::{BufReader, Read},
    path::{Path, PathBuf},
};

use android_ctl_support::{
    Wait, random_token,
    text::{excerpt, word},
};

use super::{capture::destination, operation_info};
use crate::{
    android::{
        self,
        profiling::{self, HEAP_DUMP_END},
        toybox::Shell,
    },
    engine::{Context, Operation, RANDOM, SavedFile, operation},
    ops::{
        files::{DevicePath, fetch},
        lookup, own_app,
    },
    types::{Category, Change, Code, Error, Info, Outcome, Result, Risk},
};

const LONGEST_TRACE: u32 = 300;

operation! {
    /// Save the Java heap of a running, debuggable app as an HPROF file, for Android Studio or Shark.
    ///
    /// The app stands still meanwhile. The file holds all that the app has in memory, passwords too.
    ///
    /// Keywords: hprof, dumpheap, memory leak, leak, memory dump, heap snapshot, LeakCanary.
    HeapDump as heap_dump {
        /// The app.
        package: String,
    }
    optional {
        /// A new file. Default: one named for the device and the time.
        out: PathBuf,
        /// Replace an existing file.
        force: bool,
    }
}

fn check_heap(path: &Path) -> Result<()> {
    let mut start = Vec::new();
    File::open(path)
        .and_then(|file| file.take(12).read_to_end(&mut start))
        .map_err(|cause| Error::io("read", path, &cause))?;
    if start == b"JAVA PROFILE" {
        Ok(())
    } else {
        Err(Error::new(Code::CommandFailed, "the heap dump is no HPROF file"))
    }
}

async fn has_ended(cx: &Context, path: &str) -> Result<bool> {
    let size = DevicePath::at(path).require(cx).await?.bytes.unwrap_or(0);
    let Some(start) = size.checked_sub(HEAP_DUMP_END.len() as u64) else { return Ok(false) };
    Ok(cx.query([Shell::default().read(path, start)]).await?[0].stdout == HEAP_DUMP_END)
}

impl Operation for HeapDump {
    type Output = SavedFile;
    const INFO: Info =
        Info::new("heap_dump", Category::Diagnostics, Risk::Modify).positional(1).for_app().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<SavedFile>> {
        let to = destination(cx, self.out, self.force, "heap", "hprof")?;
        let (app, user) = lookup::installed(cx, &self.package).await?;
        let package = &app.package;
        if lookup::pids_of(cx, &app).await?.is_empty() {
            return Err(
                Error::new(Code::NotFound, format!("{} is not running", word(package))).with_hint("use launch_app")
            );
        }
        let template = format!("/data/local/tmp/android-ctl-heap-{RANDOM}");
        let change = Change::new(
            Risk::Modify,
            format!("dump the heap of {package}"),
            vec![profiling::dump_heap(package, user, &template)],
        );
        let mut permit = cx.authorize(own_app::within(cx, package, change).await?)?;
        let token = random_token(6)?;
        let path = template.replace(RANDOM, &token);
        permit.fill(RANDOM, &token);
        let device_file = permit.unless_done(vec![Shell::default().remove(&path)]);
        android::check("am dumpheap", &permit.spawn_next().await?.finish().await?)?;
        let wait = Wait::up_to(cx.explicit_timeout().unwrap_or(profiling::HEAP_DUMP_TIME));
        while !has_ended(cx, &path).await? {
            if lookup::pids_of(cx, &app).await?.is_empty() || !wait.again().await {
                return Err(Error::new(Code::NotApplied, format!("{} did not finish its heap dump", word(package))));
            }
        }
        let saved = fetch(cx, &path, to, check_heap).await;
        device_file.remove().await;
        saved.map(Outcome::observed)
    }
}

operation! {
    /// Record a Perfetto trace of the whole system, for ui.perfetto.dev (Android 10 and later).
    ///
    /// To act on the app meanwhile, start it with submit_task.
    ///
    /// Keywords: Perfetto, systrace, atrace, profile, profiler, performance trace, capture trace.
    SystemTrace as system_trace {}
    optional {
        /// A new file. Default: one named for the device and the time.
        out: PathBuf,
        /// Up to 300. Default: 5.
        seconds: u32,
        /// The app whose own trace sections are wanted.
        package: String,
        /// atrace's. Default: sched, freq, am, wm, gfx, view, input, dalvik and binder_driver.
        categories: Vec<String>,
        /// Replace an existing file.
        force: bool,
    }
}

fn check_trace(path: &Path) -> Result<()> {
    let is_whole = File::open(path).map(BufReader::new).and_then(profiling::is_whole_trace);
    if !is_whole.map_err(|cause| Error::io("read", path, &cause))? {
        return Err(Error::new(Code::CommandFailed, "`perfetto` left a trace that is empty or cut off"));
    }
    Ok(())
}

impl Operation for SystemTrace {
    type Output = SavedFile;
    const INFO: Info = operation_info("system_trace", 1);

    async fn run(self, cx: &Context) -> Result<Outcome<SavedFile>> {
        let seconds = self.seconds.unwrap_or(5);
        let to = destination(cx, self.out, self.force, "trace", "pftrace")?;
        if !(1..=LONGEST_TRACE).contains(&seconds) {
            return Err(Error::invalid(format!("`seconds` must be from 1 to {LONGEST_TRACE}")));
        }
        let given: Vec<_> = self.categories.iter().flatten().flat_map(|list| list.split(',')).map(str::trim).collect();
        let is_a_name =
            |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_/".contains(c));
        if let Some(wrong) = given.iter().find(|name| !is_a_name(name)) {
            return Err(Error::invalid(format!("{} is not the name of a category", excerpt(wrong))));
        }
        lookup::require_api_level(cx, profiling::PERFETTO_SINCE, "a system trace", "use frame_stats and cpu").await?;
        let package = match &self.package {
            Some(package) => Some(lookup::installed(cx, package).await?.0.package),
            None => None,
        };
        let categories = if given.is_empty() { &profiling::USUAL_CATEGORIES[..] } else { &given };
        let template = format!("{}/android-ctl-{RANDOM}", profiling::TRACE_FOLDER);
        let command = profiling::trace(seconds, package.as_deref(), categories, &template);
        let mut permit = cx.authorize(Change::new(Risk::Read, "record a system trace", vec![command]))?;
        let token = random_token(6)?;
        let path = template.replace(RANDOM, &token);
        permit.fill(RANDOM, &token);
        let device_file = permit.unless_done(vec![Shell::default().remove(&path)]);
        let output = permit.spawn_next().await?.finish().await?;
        if output.stderr.contains("Could not connect to the traced socket") {
            return Err(Error::new(Code::Unsupported, "Android's tracing service is not running")
                .with_hint("`setprop persist.traced.enable 1` starts it"));
        }
        android::check("perfetto", &output)?;
        let saved = fetch(cx, &path, to, check_trace).await;
        device_file.remove().await;
        saved.map(Outcome::observed)
    }
}
