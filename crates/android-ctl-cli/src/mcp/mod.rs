//! Serving MCP: on standard streams, over HTTP, and in the background.

mod background;
mod grammar;
mod record;

use std::{env, net::SocketAddr, sync::Arc, time::Duration};

use android_ctl_core::{Code, Error, Result, catalog::Catalog, default_state_folder};
use android_ctl_flow::Recorder;
use android_ctl_mcp::{Guard, Server, Token, Tools};
use clap::ArgMatches;
use tokio::net::TcpListener;

pub(crate) use self::{
    background::serve,
    grammar::{address_flag, commands, host_flag},
};
use crate::{
    commands::invalid,
    extras::Extras,
    interrupt::{self, interruptible},
    output, recording,
    settings::{Caller, Chosen, Settings},
    web,
};

const TOKEN_VARIABLE: &str = "ANDROID_CTL_TOKEN";
pub(crate) const UNENCRYPTED: &str = "other computers can reach it, and nothing is encrypted, including the token";

/// The `mcp` command.
pub(crate) async fn run(catalog: Catalog, given: &ArgMatches, settings: &Settings) -> Result<u8> {
    let serving = serve_here(catalog.clone(), given, settings);
    match given.contains_id("web") {
        true => web::serve_during(catalog, given, given.get_one("web"), settings, serving).await?,
        false => serving.await,
    }
}

async fn serve_here(catalog: Catalog, given: &ArgMatches, settings: &Settings) -> Result<u8> {
    let (server, held) = assemble(catalog, given, settings).await?;
    if given.get_flag("print-tools") {
        return Ok(output::print(&format!("{:#}", server.tool_list())));
    }
    let ending = match given.contains_id("http") {
        false => interruptible(server.serve_stdio()).await,
        true => {
            let door = Door::open(given).await?;
            output::aside(&format!("listening at http://{}/mcp", door.address));
            output::aside("hint: `android-ctl serve token` prints the bearer token");
            if !door.address.ip().is_loopback() {
                output::aside(&format!("note: {UNENCRYPTED}"));
            }
            door.serve(server, std::future::pending()).await
        }
    };
    close(&held).await;
    ending.map(|()| 0)
}

/// Ignoring a flag would leave the operator believing that it holds.
pub(crate) fn refuse_idle_flags(settings: &Settings) -> Result<()> {
    if settings.dry_run || settings.allow_destructive || settings.background {
        return Err(invalid("a server takes none of --dry-run, --allow-destructive and --background")
            .with_hint("choose a --safety mode"));
    }
    Ok(())
}

async fn assemble(catalog: Catalog, given: &ArgMatches, settings: &Settings) -> Result<(Server, Held)> {
    refuse_idle_flags(settings)?;
    let Ok(tools) = given.get_one::<String>("tools").map_or(Ok(Tools::default()), |list| list.parse());
    if settings.trace && given.get_flag("no-record") {
        return Err(invalid("give only one of --trace and --no-record"));
    }
    let traces = settings.output_of_an_agent(&default_state_folder()?);
    let recorder = (!given.get_flag("no-record")).then(|| recording::start(settings, "mcp", &traces)).transpose()?;
    let recorder = recorder.map(android_ctl_flow::Recorder::of_an_agent);
    let chosen = settings.choose(Caller::Agent(Extras::given(given)), recorder.clone()).await?;
    let server = match &chosen {
        Chosen::One(session) => Server::new(catalog, session.clone(), &tools)?,
        Chosen::Several(fleet) => Server::for_fleet(catalog, fleet.clone(), &tools)?,
    };
    let server = match recorder.clone().filter(|_| given.contains_id("http")) {
        Some(recorder) => server.observing_connections(move || Arc::new(recorder.sibling())),
        None => server,
    };
    Ok((if settings.non_interactive { server.without_elicitation() } else { server }, Held { chosen, recorder }))
}

/// What has to be ended with the server.
struct Held {
    chosen: Chosen,
    recorder: Option<Recorder>,
}

async fn close(held: &Held) {
    // Requests are cancelled on tasks of their own.
    tokio::time::sleep(Duration::from_millis(20)).await;
    held.chosen.close().await;
    recording::finish(held.recorder.as_ref(), None);
}

/// No flag sets it, because any user can read a process's arguments.
fn given_token() -> Option<std::ffi::OsString> {
    env::var_os(TOKEN_VARIABLE).filter(|value| !value.is_empty())
}

fn token() -> Result<Token> {
    match given_token() {
        Some(value) => {
            Token::new(value.to_string_lossy()).map_err(|error| invalid(format!("{TOKEN_VARIABLE}: {error}")))
        }
        None => Token::kept_in(&default_state_folder()?),
    }
}

pub(crate) fn guard(given: &ArgMatches, token: Token) -> Result<Guard> {
    let mut hosts = given.get_many::<String>("allow-host").into_iter().flatten();
    hosts.try_fold(Guard::new(token), |guard, name| guard.allow_host(name))
}

/// A port that is open, and its guard.
struct Door {
    listener: TcpListener,
    address: SocketAddr,
    guard: Guard,
}

impl Door {
    async fn open(given: &ArgMatches) -> Result<Self> {
        let guard = guard(given, token()?)?;
        let wanted: &SocketAddr = given.get_one("http").ok_or_else(|| invalid("--http needs an address"))?;
        let failed = |cause| {
            Error::new(Code::Io, format!("cannot listen on {wanted}: {cause}")).with_hint("choose another with --http")
        };
        let listener = TcpListener::bind(wanted).await.map_err(failed)?;
        Ok(Self { address: listener.local_addr().map_err(failed)?, listener, guard })
    }

    /// Being told to stop is how a server is meant to end, so it is no failure.
    async fn serve(self, server: Server, dismissed: impl Future<Output = ()>) -> Result<()> {
        tokio::select! {
            biased;
            () = interrupt::signal() => Ok(()),
            () = dismissed => Ok(()),
            ending = server.serve_http(self.listener, self.guard) => ending,
        }
    }
}
