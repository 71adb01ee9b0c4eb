//! The `android-ctl` command line, as a function, so that other packages can ship the same command.

// Some ways to make a session serve only the dashboard or the models, and the default build checks that each is used.
#![cfg_attr(not(feature = "dashboard"), allow(dead_code, unused_imports))]

mod agent;
mod call;
mod colour;
mod commands;
mod demo;
mod extras;
mod flags;
mod flows;
mod grammar;
mod interrupt;
mod mcp;
#[cfg(feature = "models")]
mod models;
mod output;
mod oversight;
mod prompt;
mod put_back;
mod recording;
mod search;
mod settings;
mod update_printer;
mod warm;
#[cfg(feature = "dashboard")]
mod web;

use std::{ffi::OsString, sync::LazyLock};

use android_ctl_core::{Code, Error, Result, catalog::Catalog};

/// Every operation of every crate.
pub fn catalog() -> Catalog {
    // Clones share the descriptions that have been made, and each session asks for one.
    static CATALOG: LazyLock<Catalog> = LazyLock::new(all_operations);
    CATALOG.clone()
}

fn all_operations() -> Catalog {
    #[allow(unused_mut, reason = "each addition is a feature")]
    let mut catalog = android_ctl_flow::catalog();
    #[cfg(feature = "models")]
    android_ctl_assist::register(&mut catalog);
    #[cfg(feature = "inspect")]
    android_ctl_inspect::register(&mut catalog);
    catalog
}

/// Runs the command with these arguments, the first being the program's name, and returns its exit code.
///
/// It uses this process's standard streams and handles Ctrl-C. Call it outside any async runtime.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    run_as(Vec::new(), arguments)
}

/// As [`run`], inside a program that is not the command itself, such as an interpreter.
///
/// `launch` is a program and its first arguments, which start the command anew: for tasks, for `serve`, to keep a
/// device warm, and in an agent's configuration. Empty, it stands for this process's own program.
pub fn run_as(launch: Vec<OsString>, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    if let [_, command, rest @ ..] = arguments.as_slice()
        && command == warm::COMMAND
    {
        return block_on(warm::run(rest), output::Format::Text);
    }
    if let [_, command, folder] = arguments.as_slice()
        && command == recording::KEEPER
    {
        let keeping = async { android_ctl_flow::keep_secrets(folder.as_ref()).await.map(|()| 0) };
        return block_on(keeping, output::Format::Text);
    }
    let catalog = catalog();
    let (matches, arguments) = match grammar::parse(&catalog, &arguments) {
        Ok(parsed) => parsed,
        Err(rejection) => return output::usage(rejection, &arguments),
    };
    let settings = settings::Settings::from_matches(&matches, launch, arguments);
    if settings.verbose {
        _ = env_logger::Builder::new().filter_module("android_ctl", log::LevelFilter::Debug).try_init();
    }
    block_on(commands::dispatch(catalog, &matches, &settings), settings.format)
}

fn block_on(command: impl Future<Output = Result<u8>>, format: output::Format) -> u8 {
    let runtime = match tokio::runtime::Builder::new_current_thread().enable_all().build() {
        Ok(runtime) => runtime,
        Err(cause) => {
            return output::report(&Error::new(Code::Io, format!("cannot start: {cause}")).into(), format);
        }
    };
    let finished = runtime.block_on(command);
    // A blocked read of stdin would otherwise keep the process alive.
    runtime.shutdown_background();
    finished.unwrap_or_else(|error| output::report(&error.into(), format))
}
