//! The commands that choose a language model, and that give it a goal.

use std::{io::Read, time::Duration};

use android_ctl_assist::{Goal, Model, Turn};
use android_ctl_core::{
    Error, Outcome, Result, Sessions, Verification,
    catalog::{Catalog, Envelope, Report},
    default_state_folder,
};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    interrupt::{self, interruptible},
    output::{self, Format},
    recording,
    settings::{Caller, Settings},
};

pub(crate) fn commands() -> [Command; 2] {
    let flag = |name: &'static str, help: &'static str| Arg::new(name).long(name).help(help);
    let pursue = Command::new("do").about("Have a language model get something done, under an agent's policy").args([
        Arg::new("goal")
            .value_name("GOAL")
            .required(true)
            .help("In any words. ${NAME} is the secret in ANDROID_CTL_SECRET_NAME"),
        flag("steps", "The most calls that it may make. Default: 10").value_name("N").value_parser(value_parser!(u32)),
        flag("expect", "What shows that the goal is reached. Default: what the model names").value_name("SELECTOR"),
    ]);
    let set = Command::new("set").about("Choose the model, which lets screens be sent to it").args([
        Arg::new("provider").value_name("PROVIDER").required(true).help("anthropic, openai, or compatible with --url"),
        Arg::new("name").value_name("MODEL").required(true).help("The provider's name for it"),
        flag("url", "Its address, such as http://localhost:11434/v1 for Ollama").value_name("URL"),
        flag("key-stdin", "Read its key from stdin. Default: ANTHROPIC_API_KEY or OPENAI_API_KEY")
            .action(ArgAction::SetTrue),
        flag("wait", "How long a reply may take. Default: 1m")
            .value_name("TIME")
            .value_parser(humantime::parse_duration),
    ]);
    let model = Command::new("model")
        .about("Choose a language model (set), see which it is (show), try it (check), or have none (forget)")
        .subcommand_required(true)
        .subcommands([
            set,
            Command::new("show").about("Say which model is set"),
            Command::new("check").about("Ask it for one word"),
            Command::new("forget").about("Delete the saved model, with its key"),
        ]);
    [pursue, model]
}

fn refuse_unused_flags(command: &str, settings: &Settings) -> Result<()> {
    if settings.dry_run || settings.background || settings.allow_destructive {
        return Err(Error::invalid(format!(
            "`{command}` takes none of --dry-run, --allow-destructive and --background"
        )));
    }
    Ok(())
}

#[derive(Serialize, JsonSchema)]
struct ModelInUse {
    model: Option<android_ctl_assist::ModelSummary>,
}

impl Report for ModelInUse {
    fn text(&self) -> String {
        self.model.as_ref().map_or("no model is set, so nothing is sent to one".to_owned(), |model| {
            format!("the model in use\n{}", model.text())
        })
    }
}

fn model_from_flags(given: &ArgMatches) -> Result<Model> {
    let text = |name| given.get_one::<String>(name).map(String::as_str);
    let provider = text("provider").unwrap_or_default().parse()?;
    let mut model = Model::new(provider, text("name").unwrap_or_default(), text("url"))?;
    let key = if given.get_flag("key-stdin") { read_key()? } else { String::new() };
    if let Some(wait) = given.get_one::<Duration>("wait") {
        model = model.timeout(*wait);
    }
    model.key(&key)
}

fn read_key() -> Result<String> {
    let mut key = String::new();
    std::io::stdin()
        .take(1 << 16)
        .read_to_string(&mut key)
        .map_err(|cause| Error::io("read", "stdin".as_ref(), &cause))?;
    if key.trim().is_empty() {
        return Err(Error::invalid("there is no key on stdin"));
    }
    Ok(key)
}

/// The `model` command.
pub(crate) async fn choose(given: &ArgMatches, settings: &Settings) -> Result<u8> {
    refuse_unused_flags("model", settings)?;
    let folder = default_state_folder()?;
    match given.subcommand() {
        Some(("set", given)) => model_from_flags(given)?.save(&folder)?,
        Some(("check", _)) => interruptible(Model::required(Some(&folder))?.check()).await?,
        Some(("forget", _)) => Model::forget(&folder)?,
        _ => {}
    }
    let model = Model::chosen(Some(&folder))?.as_ref().map(Model::summary);
    let hint = match given.subcommand_name() {
        Some("set" | "forget") if model.as_ref().is_some_and(|model| model.from_variables) => {
            Some("ANDROID_CTL_MODEL overrules what is saved")
        }
        Some("set") => Some("`android-ctl model check` tries it"),
        _ => None,
    };
    let verification =
        if given.subcommand_name() == Some("check") { Verification::ExpectationMet } else { Verification::Observed };
    let mut outcome = Outcome::new(verification, ModelInUse { model });
    if let Some(hint) = hint {
        outcome = outcome.with_hint(hint);
    }
    Ok(output::report(&Envelope::from(outcome), settings.format))
}

/// The `do` command.
pub(crate) async fn pursue(catalog: &Catalog, given: &ArgMatches, settings: &Settings) -> Result<u8> {
    refuse_unused_flags("do", settings)?;
    let model = Model::required(Some(&default_state_folder()?))?;
    let mut goal = Goal::new(given.get_one::<String>("goal").cloned().unwrap_or_default());
    if let Some(steps) = given.get_one::<u32>("steps") {
        goal = goal.steps(*steps);
    }
    if let Some(selector) = given.get_one::<String>("expect") {
        goal = goal.expect(selector);
    }
    let Sessions::One(session) = interruptible(settings.choose(Caller::WatchedAgent, None)).await? else {
        return Err(Error::invalid("a goal is for one device"));
    };
    let recorder = recording::start(settings, "do", recording::OUTPUT.as_ref())?.of_an_agent();
    let print_turn = |turn: Turn| match settings.format {
        Format::Json => {}
        Format::Lines => _ = output::print(&serde_json::to_string(&turn).unwrap_or_default()),
        Format::Text => _ = output::say(&turn.to_string()),
    };
    let envelope = goal.pursue(&model, (catalog, &session), &recorder, &print_turn, interrupt::signal()).await;
    session.close().await;
    Ok(output::report(&envelope, settings.format))
}
