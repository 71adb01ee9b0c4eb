//! One call of an operation, shown as it goes.

use std::{io, time::SystemTime};

use android_ctl_core::{
    Code, Error, Options, Result, Session,
    adb::AdbConnector,
    catalog::{CallOptions, Catalog, Category},
    config::Config,
    default_state_folder,
};
use serde_json::{Map, Value, json};

use crate::{
    interrupt::{self, interruptible},
    live::Live,
    recording,
    settings::{Caller, Chosen, Settings},
};

pub(crate) async fn run(
    catalog: &Catalog,
    name: &str,
    mut arguments: Map<String, Value>,
    settings: &Settings,
) -> Result<u8> {
    if name == "screenshot" && !arguments.contains_key("out") {
        // A terminal cannot show it, so it has to be saved.
        let time = humantime::format_rfc3339_millis(SystemTime::now()).to_string().replace([':', '-', '.'], "");
        let format = arguments.get("image_format").and_then(Value::as_str).unwrap_or("png").to_lowercase();
        arguments.insert("out".to_owned(), format!("screenshot-{time}.{format}").into());
    }
    let (name, arguments) = match settings.background {
        true => ("submit_task", json!({"operation": name, "arguments": arguments})),
        false => (name, arguments.into()),
    };
    let category = catalog.entry(name)?.info.category;
    let is_recorded = category != Category::Safety && !settings.background;
    let recorder = if is_recorded { recording::for_call(settings, name)? } else { None };
    // A broken configuration must not keep anyone from halting.
    let chosen = match category {
        Category::Safety => {
            let options = Options::default().state_folder(default_state_folder()?);
            Chosen::One(Session::new(AdbConnector::new(&Config::default(), None)?, options))
        }
        _ => interruptible(settings.choose(Caller::Person, recorder.clone())).await?,
    };
    let mut options = CallOptions::default();
    options.dry_run = settings.dry_run;
    let mut live = Live::new(settings.format, matches!(chosen, Chosen::Several(_)));
    let mut running = options.stream(|options| async {
        match &chosen {
            Chosen::One(session) => catalog.call(session, name, arguments, options).await,
            Chosen::Several(fleet) => fleet.call(catalog, name, arguments, options).await,
        }
    });
    let (mut is_finishing, mut told) = (false, std::pin::pin!(interrupt::signal()));
    let ending = loop {
        tokio::select! {
            update = running.next() => match update {
                None => break None,
                Some(update) => match live.show(&update) {
                    Ok(()) => {}
                    // Its reader, such as `head`, has seen enough.
                    Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => break Some(Ok(0)),
                    Err(cause) => {
                        let message = format!("cannot write the output: {cause}; whatever had been sent has had its effect");
                        break Some(Err(Error::new(Code::Io, message)));
                    }
                },
            },
            () = &mut told => {
                told.set(interrupt::signal());
                if std::mem::replace(&mut is_finishing, true) || !running.finish() {
                    let message = "interrupted; if anything had been sent, it has had its effect";
                    break Some(Err(Error::new(Code::Cancelled, message)));
                }
            }
        }
    };
    let mut failure = None;
    let ending = match ending {
        Some(early) => {
            drop((running, live));
            early
        }
        None => {
            let envelope = running.outcome().await;
            failure = envelope.result().err().map(Error::to_string);
            Ok(live.conclude(&envelope))
        }
    };
    chosen.close().await;
    recording::finish(recorder.as_ref(), failure.as_deref());
    ending
}
