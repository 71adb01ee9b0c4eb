//! One call of an operation, shown as it goes.

use std::{io, time::SystemTime};

use android_ctl_core::{
    Code, Error, Options, Result, Session, Sessions,
    adb::AdbConnector,
    catalog::{CallEvent, CallOptions, CallStream, Catalog, Category, Envelope, Subscription, Updates},
    config::Config,
    default_state_folder,
};
use serde_json::{Map, Value, json};

use crate::{
    interrupt::{self, interruptible},
    recording,
    settings::{Caller, Settings},
    update_printer::UpdatePrinter,
};

pub(crate) async fn run(
    catalog: &Catalog,
    name: &str,
    mut arguments: Map<String, Value>,
    settings: &Settings,
) -> Result<u8> {
    if name == "screenshot" && !arguments.contains_key("out") {
        // A terminal cannot show a picture, so it has to be saved.
        arguments.insert("out".to_owned(), screenshot_file_name(&arguments).into());
    }
    let (name, arguments) = if settings.background {
        ("submit_task", json!({"operation": name, "arguments": arguments}))
    } else {
        (name, arguments.into())
    };
    let category = catalog.entry(name)?.info.category;
    let is_recorded = category != Category::Safety && !settings.background && !settings.dry_run;
    let recorder = if is_recorded { recording::for_call(settings, name)? } else { None };
    let sessions = match category {
        // A broken configuration must not keep anyone from halting.
        Category::Safety => Sessions::One(unconfigured_session()?),
        _ => interruptible(settings.choose(Caller::Person, recorder.clone())).await?,
    };
    let mut options = CallOptions::default();
    options.dry_run = settings.dry_run;
    let subscription = Subscription { updates: Updates::All, questions: false };
    let stream = options.start(subscription, |options| sessions.call(catalog, name, arguments, options));
    let mut printer = UpdatePrinter::new(settings.format, matches!(sessions, Sessions::Several(_)));

    let mut failure = None;
    let exit_code = match follow(stream, &mut printer).await {
        Ok(Some(envelope)) => {
            failure = envelope.result().err().map(Error::to_string);
            Ok(printer.conclude(&envelope))
        }
        cut_short => {
            // This clears the progress bars.
            drop(printer);
            cut_short.map(|_| 0)
        }
    };
    sessions.close().await;
    recording::finish(recorder.as_ref(), failure.as_deref());
    exit_code
}

fn screenshot_file_name(arguments: &Map<String, Value>) -> String {
    let time = humantime::format_rfc3339_millis(SystemTime::now()).to_string().replace([':', '-', '.'], "");
    let format = arguments.get("image_format").and_then(Value::as_str).unwrap_or("png").to_lowercase();
    format!("screenshot-{time}.{format}")
}

fn unconfigured_session() -> Result<Session> {
    let options = Options::default().state_folder(default_state_folder()?);
    Ok(Session::new(AdbConnector::new(&Config::default(), None)?, options))
}

/// Prints updates until the call ends. `None` if the output's reader, such as `head`, has seen enough.
///
/// The first Ctrl-C lets a call that follows or records end with what it has. Any other cancels the call.
async fn follow(mut stream: CallStream<'_, Envelope>, printer: &mut UpdatePrinter) -> Result<Option<Envelope>> {
    let mut is_finishing = false;
    stream.finish_on(interrupt::signal());
    while let Some(event) = stream.next().await {
        match event {
            CallEvent::Update(update) => match printer.show(&update) {
                Ok(()) => {}
                Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => return Ok(None),
                Err(cause) => {
                    let message =
                        format!("cannot write the output: {cause}; whatever had been sent has had its effect");
                    return Err(Error::new(Code::Io, message));
                }
            },
            CallEvent::FinishRequested { can_finish: true } if !is_finishing => {
                is_finishing = true;
                stream.finish_on(interrupt::signal());
            }
            CallEvent::FinishRequested { .. } => {
                return Err(Error::new(
                    Code::Cancelled,
                    "interrupted; if anything had been sent, it has had its effect",
                ));
            }
            _ => {}
        }
    }
    Ok(Some(stream.outcome().await))
}
