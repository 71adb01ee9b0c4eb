//! Serving the dashboard, by itself or beside an MCP server.

use std::net::{Ipv4Addr, SocketAddr};

use android_ctl_core::{
    Code, Error, Result, Session,
    catalog::{Catalog, Envelope},
    default_state_folder,
};
use android_ctl_flow::Recorder;
use android_ctl_mcp::Token;
use android_ctl_web::{Dashboard, Host};
use clap::{ArgMatches, Command};
use tokio::net::TcpListener;

use crate::{
    agent, interrupt,
    mcp::{self, UNENCRYPTED},
    output,
    settings::{Caller, Settings},
};

const DEFAULT_PORT: u16 = 8766;

pub(crate) fn command() -> Command {
    Command::new("web").about("Open the dashboard: watch, steer and approve in a browser").args([
        mcp::address_flag("http"),
        mcp::host_flag(),
        mcp::no_open_flag(),
    ])
}

/// The `web` command.
pub(crate) async fn run(catalog: Catalog, given: &ArgMatches, settings: &Settings) -> Result<u8> {
    mcp::refuse_unused_flags(settings)?;
    serve_during(catalog, given, given.get_one("http"), settings, interrupt::signal()).await.map(|()| 0)
}

pub(crate) async fn serve_during<T>(
    catalog: Catalog,
    given: &ArgMatches,
    wanted: Option<&SocketAddr>,
    settings: &Settings,
    work: impl Future<Output = T>,
) -> Result<T> {
    if settings.non_interactive {
        return Err(Error::invalid("the dashboard is for a person, so it does not take --non-interactive"));
    }
    let host = DashboardHost(settings.without_a_terminal());
    host.session(None)?.policy().check_names(&catalog)?;
    // A token of its own, since an agent has the MCP server's.
    let dashboard = Dashboard::new(catalog, host, default_state_folder()?, mcp::guard(given, Token::random()?)?);
    let candidates = match wanted {
        Some(address) => vec![*address],
        // Port 0 is any free one.
        None => vec![(Ipv4Addr::LOCALHOST, DEFAULT_PORT).into(), (Ipv4Addr::LOCALHOST, 0).into()],
    };
    let failed = |cause| Error::new(Code::Io, format!("cannot listen on {}: {cause}", candidates[0]));
    let listener = TcpListener::bind(candidates.as_slice()).await.map_err(failed)?;
    let mut address = listener.local_addr().map_err(failed)?;
    let is_exposed = !address.ip().is_loopback();
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    output::aside(&format!("the dashboard is at http://{address}{}", dashboard.link()));
    output::aside("note: whoever has this link can approve anything, so keep it from agents");
    if is_exposed {
        output::aside(&format!("note: {UNENCRYPTED}"));
    }
    if !given.get_flag("no-open") {
        // If no browser opens, the person still has the printed link.
        _ = open::that_detached(format!("http://{address}{}", dashboard.single_use_link()?));
    }
    Ok(dashboard.serve(listener, work).await)
}

struct DashboardHost(Settings);

impl Host for DashboardHost {
    fn session(&self, device: Option<&str>) -> Result<Session> {
        self.0.with_device(device).one_session(&Caller::Person)
    }

    fn agent_session(&self, device: Option<&str>) -> Result<Session> {
        self.0.with_device(device).one_session(&Caller::Agent(Default::default()))
    }

    fn recorder(&self, name: &str) -> Result<Recorder> {
        let recorder = Recorder::new(default_state_folder()?, name).project(self.0.config()?.project());
        Ok(if self.0.trace { recorder.tracing() } else { recorder })
    }

    fn set_up_agent(&self, client: &str, device: Option<&str>, writes: bool) -> Result<Envelope> {
        let mut settings = self.0.with_device(device);
        settings.dry_run = !writes;
        agent::set_up_from_dashboard(client, &settings)
    }
}
