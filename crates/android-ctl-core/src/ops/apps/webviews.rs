//! Web pages that can be debugged, and the way to them for Playwright.

use std::time::Duration;

use android_ctl_support::text::{excerpt, word};
use futures_util::future::join_all;

use crate::{
    android::{
        self,
        devtools::{self, WebPage},
        ps,
    },
    backend::{Command, ProcessEvent, Tunnel, TunnelDirection},
    engine::{Context, Operation, operation},
    ops::system::ForwardPort,
    types::{Category, Change, Code, Error, Info, Outcome, Report, Result, Risk, Verification, record},
};

/// An app that Android has frozen in the background accepts the connection, and never answers.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(2);
const NONE_FOUND: &str = "found no page with WebView debugging on";
const LONGEST_LIST: usize = 8 << 20;

operation! {
    /// List the web pages that can be debugged, and forward their DevTools socket for Playwright.
    ///
    /// An app shows here only if it has switched WebView debugging on. With `forward`, each gets an endpoint for
    /// Playwright's connectOverCDP, which any program on this computer can use until it is closed with close_port.
    ///
    /// Keywords: WebView, Chrome DevTools, CDP, hybrid, inspect web.
    WebViews as webviews {}
    optional {
        /// Only this app's.
        package: String,
        /// Open a port for each.
        forward: bool,
    }
}

record! {
    /// A process with pages that can be debugged.
    WebView {
        /// Its app, if the socket's name tells.
        package: Option<String>,
        /// The name of its abstract socket.
        socket: String,
        /// Such as `http://127.0.0.1:40001`, once it has been forwarded.
        endpoint: Option<String>,
        /// `None` if it did not answer, as an app in the background may not.
        pages: Option<Vec<WebPage>>,
    }

    /// What `webviews` found.
    WebViewList {
        /// One for each socket.
        items: Vec<WebView>,
    }
}

impl Report for WebViewList {
    fn text(&self) -> String {
        if self.items.is_empty() {
            return NONE_FOUND.to_owned();
        }
        let mut lines = Vec::new();
        for view in &self.items {
            let facts = [view.package.as_deref(), Some(&view.socket), view.endpoint.as_deref()];
            lines.push(facts.into_iter().flatten().map(word).collect::<Vec<_>>().join(" "));
            match &view.pages {
                Some(pages) => {
                    lines.extend(pages.iter().map(|page| format!(" {} {}", excerpt(&page.title), excerpt(&page.url))))
                }
                None => lines.push(" did not answer".to_owned()),
            }
        }
        lines.join("\n")
    }
}

impl WebView {
    fn address(&self) -> String {
        format!("localabstract:{}", self.socket)
    }

    fn find_endpoint(&mut self, tunnels: &[Tunnel]) {
        let own =
            tunnels.iter().find(|tunnel| tunnel.direction == TunnelDirection::Forward && tunnel.to == self.address());
        self.endpoint =
            own.and_then(|tunnel| tunnel.from.strip_prefix("tcp:")).map(|port| format!("http://127.0.0.1:{port}"));
    }

    async fn ask_for_pages(&self, cx: &Context) -> Result<Option<Vec<WebPage>>> {
        let asking = async {
            let mut socket = cx.open_socket(&self.address()).await?;
            let mut response = Vec::new();
            socket.input.write(devtools::LIST_PAGES).await?;
            while let ProcessEvent::Stdout(bytes) = socket.output.next().await?
                && response.len() < LONGEST_LIST
            {
                response.extend(bytes);
                if let Some(pages) = devtools::pages(&response) {
                    return Ok(pages.ok());
                }
            }
            Ok::<_, Error>(None)
        };
        match tokio::time::timeout(ANSWER_TIMEOUT, asking).await {
            Ok(Err(unsupported)) if unsupported.code() == Code::Unsupported => Err(unsupported),
            answer => Ok(answer.ok().and_then(Result::ok).flatten()),
        }
    }
}

impl WebViews {
    async fn find(&self, cx: &Context) -> Result<Vec<WebView>> {
        let [table, processes] = cx.query([devtools::command(), ps::command()]).await?;
        android::check("cat /proc/net/unix", &table)?;
        let processes = android::understood("ps", &processes, ps::parse)?;
        let view = |socket: &str| {
            let owner = processes.iter().find(|process| Some(process.pid) == devtools::process_of(socket));
            let package = owner.and_then(|process| process.name.split(':').next());
            let package = package.or((socket == "chrome_devtools_remote").then_some("com.android.chrome"));
            WebView { package: package.map(str::to_owned), socket: socket.to_owned(), endpoint: None, pages: None }
        };
        let mut views: Vec<_> = devtools::sockets(&table.text()).into_iter().map(view).collect();
        views
            .retain(|view| self.package.as_deref().is_none_or(|wanted| view.package.as_deref() == Some(wanted.trim())));
        Ok(views)
    }
}

async fn find_endpoints(cx: &Context, views: &mut [WebView]) -> Result<()> {
    let tunnels = cx.tunnels().await?;
    for view in views {
        view.find_endpoint(&tunnels);
    }
    Ok(())
}

/// Forwards a port to each view that has no endpoint yet.
async fn forward_missing(cx: &Context, views: &mut [WebView]) -> Result<()> {
    let missing = views.iter().filter(|view| view.endpoint.is_none());
    let tunnels: Vec<_> = missing.map(|view| Tunnel::new(TunnelDirection::Forward, "tcp:0", view.address())).collect();
    if tunnels.is_empty() {
        return Ok(());
    }
    let commands = tunnels.iter().map(|tunnel| Command::new("adb").args(["forward", &tunnel.from, &tunnel.to]));
    let change = Change::new(Risk::Modify, "let this computer debug those web pages", commands.collect());
    let mut permit = cx.authorize(change)?;
    for tunnel in &tunnels {
        permit.open_tunnel(tunnel).await?;
    }
    find_endpoints(cx, views).await?;
    if views.iter().any(|view| view.endpoint.is_none()) {
        return Err(Error::new(Code::NotApplied, "adb accepted a tunnel, but does not list it"));
    }
    Ok(())
}

impl Operation for WebViews {
    type Output = WebViewList;
    const INFO: Info = Info::new("webviews", Category::Apps, Risk::Read).positional(1).may_change();

    async fn run(self, cx: &Context) -> Result<Outcome<WebViewList>> {
        let forwards = self.forward == Some(true);
        if forwards {
            cx.policy().admit(ForwardPort::INFO)?;
        }
        let mut items = self.find(cx).await?;
        if items.is_empty() && forwards {
            return Err(Error::new(Code::NotFound, NONE_FOUND)
                .with_hint("the app must be running, and call WebView.setWebContentsDebuggingEnabled(true)"));
        } else if items.is_empty() {
            return Ok(Outcome::observed(WebViewList { items }));
        }
        find_endpoints(cx, &mut items).await?;
        if forwards {
            forward_missing(cx, &mut items).await?;
        }
        let answers = join_all(items.iter().map(|view| view.ask_for_pages(cx))).await;
        for (view, pages) in items.iter_mut().zip(answers) {
            view.pages = pages?;
        }
        Ok(Outcome::new(
            if forwards { Verification::StateReadBack } else { Verification::Observed },
            WebViewList { items },
        ))
    }
}
