//! The top of the stack of a crash.

use super::{Problems, problems};
use crate::{
    android::{crashes::Crash, problems::ProblemKind},
    engine::{Context, Device, Operation},
};

const MOST_PROBLEMS: u32 = 5;

/// The top of the stack of the exception or signal that `crash` names.
pub(crate) async fn first_frame(device: &Device, crash: &Crash) -> Option<String> {
    let exception = crash.exception.as_deref()?;
    let app = crash.process.split(':').next();
    let recent = problems::recent(&Context::if_allowed(device, Problems::INFO)?, app, MOST_PROBLEMS).await.ok()?;
    let cause = recent.problems.iter().find_map(|problem| match problem.kind {
        ProblemKind::JavaCrash => problem.causes.iter().rfind(|cause| cause.name.as_deref() == Some(exception)),
        ProblemKind::NativeCrash if exception == "Native crash" => problem.causes.first(),
        _ => None,
    });
    cause?.frames.first().cloned()
}
