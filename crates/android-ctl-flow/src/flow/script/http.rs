//! A script's web request, which passes the gate as an operation does.

use std::{collections::BTreeMap, error::Error as _, time::Duration};

use android_ctl_core::{
    Change, Code, Context, Error, Outcome, Result, Risk,
    backend::Command,
    catalog::{Category, Info, Operation, Report},
};
use android_ctl_support::{decode_lossy, http::client_for};
use reqwest::{Method, Url, redirect};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Host, interruption};

const LARGEST_RESPONSE: usize = 16 << 20;

/// What is not serialised stays out of saved sessions and the audit log.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct HttpRequest {
    method: String,
    #[serde(skip_serializing)]
    url: String,
    #[serde(skip_serializing)]
    headers: Vec<(String, String)>,
    #[serde(skip_serializing)]
    body: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct HttpResponse {
    status: u16,
    #[serde(skip)]
    headers: BTreeMap<String, String>,
    #[serde(skip)]
    body: String,
}

impl Report for HttpResponse {}

/// Takes the request as JSON and gives the response as JSON. It blocks.
pub(super) fn send(host: &Host, request: &str, limit: Duration) -> Result<String> {
    let request: HttpRequest =
        serde_json::from_str(request).map_err(|_| Error::invalid("the request is not well-formed text"))?;
    let mut flow = host.flow.clone();
    let outcome = host.runtime.block_on(async {
        tokio::select! {
            outcome = host.session.call(request).on_behalf_of(&host.options).timeout(limit) => outcome,
            _ = flow.changed() => Err(interruption()),
        }
    })?;
    let HttpResponse { status, headers, body } = outcome.data;
    Ok(json!({"ok": (200..300).contains(&status), "status": status, "headers": headers, "body": body}).to_string())
}

impl Operation for HttpRequest {
    type Output = HttpResponse;
    const INFO: Info =
        Info::new("http_request", Category::Tasks, Risk::Interact).on_this_computer().open_ended().keeps_to_apps();

    async fn run(self, cx: &Context) -> Result<Outcome<HttpResponse>> {
        let url = Url::parse(&self.url).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let url =
            url.ok_or_else(|| Error::invalid("a request needs an address that starts with http:// or https://"))?;
        let method = Method::from_bytes(self.method.to_uppercase().as_bytes())
            .map_err(|_| Error::invalid("that is not a method of HTTP"))?;
        let origin = url.origin().ascii_serialization();
        let action = format!("send {method} to {origin}");
        let is_an_agents = cx.policy().is_agent();
        // An agent could send anything that it has seen anywhere, so a person must see all of it first.
        let change = if is_an_agents {
            let headers = self.headers.iter().flat_map(|(name, value)| ["-H".to_owned(), format!("{name}: {value}")]);
            let curl = Command::new("curl").args(["-X", method.as_str(), url.as_str()]).args(headers);
            Change::new(
                Risk::Destructive,
                action,
                vec![curl.args(self.body.iter().flat_map(|body| ["--data-raw", body]))],
            )
        } else {
            Change::new(Risk::Interact, action, vec![Command::new("curl").args(["-X", method.as_str(), &origin])])
        };
        let _permit = cx.authorize(change)?;

        let failed = |why: String| Error::new(Code::CommandFailed, format!("the request to {origin} failed: {why}"));
        let client = client_for(&url).map_err(|cause| failed(cause.to_string()))?.timeout(cx.patience());
        let client = if is_an_agents { client.redirect(redirect::Policy::none()) } else { client };
        let exchange = async {
            let mut request = client.build()?.request(method, url);
            for (name, value) in self.headers {
                request = request.header(name, value);
            }
            if let Some(body) = self.body {
                request = request.body(body);
            }
            receive(request.send().await?).await
        };
        let response = exchange.await.map_err(|cause| failed(root_cause(cause)))?;
        response.map(Outcome::observed).ok_or_else(|| failed("the response is over the limit of 16 MiB".to_owned()))
    }
}

/// `None` if it is too large.
async fn receive(mut response: reqwest::Response) -> reqwest::Result<Option<HttpResponse>> {
    let mut headers = BTreeMap::<String, String>::new();
    for (name, value) in response.headers() {
        let value = String::from_utf8_lossy(value.as_bytes());
        headers.entry(name.to_string()).and_modify(|all| all.extend([",", &value])).or_insert(value.into_owned());
    }
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        body.extend(chunk);
        if body.len() > LARGEST_RESPONSE {
            return Ok(None);
        }
    }
    Ok(Some(HttpResponse { status: response.status().as_u16(), headers, body: decode_lossy(&body) }))
}

/// reqwest's own message says little, and repeats the address, which may hold a secret.
fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = std::iter::successors(error.source(), |cause| (*cause).source());
    causes.last().map_or_else(|| error.to_string(), ToString::to_string)
}
