//! Which commands are saved as sessions, and saying where.

use std::path::Path;

use android_ctl_core::{Result, catalog::Envelope, default_state_folder, quoted};
use android_ctl_flow::Recorder;

use crate::{output, settings::Settings};

/// In the current folder, or for an agent in the project's.
pub(crate) const OUTPUT: &str = "android-ctl-output";

pub(crate) fn start(settings: &Settings, name: &str, traces: &Path) -> Result<Recorder> {
    let recorder = Recorder::new(default_state_folder()?, name).project(settings.config()?.project());
    Ok(if settings.trace { recorder.trace_into(traces) } else { recorder })
}

/// A single call is recorded only if it is a dev session, or is traced.
pub(crate) fn for_call(settings: &Settings, operation: &str) -> Result<Option<Recorder>> {
    if operation != "dev" && !settings.trace {
        return Ok(None);
    }
    start(settings, operation, Path::new(OUTPUT)).map(Some)
}

pub(crate) fn finish(recorder: Option<&Recorder>, failure: Option<&str>) {
    match recorder.map(|recorder| recorder.finish(failure)) {
        Some(Ok(Some(ended))) => {
            let trace = ended.trace.map(|path| format!(", and its trace is {}", quoted(&path.to_string_lossy())));
            output::aside(&format!("note: the session is {}{}", ended.id, trace.unwrap_or_default()));
        }
        Some(Err(error)) => output::aside(Envelope::from(error).text()),
        _ => {}
    }
}
