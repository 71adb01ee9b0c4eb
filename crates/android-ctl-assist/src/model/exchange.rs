//! One request to a model, and what can go wrong with it.

use std::{error::Error as _, time::Duration};

use android_ctl_core::{Code, Error, Result, quoted};
use android_ctl_support::http::client_for;
use genai::{
    Client, ModelIden, ServiceTarget,
    adapter::AdapterKind,
    chat::{ChatOptions, ChatRequest, ChatResponse, ChatResponseFormat, ReasoningEffort, StopReason},
    resolver::{AuthData, Endpoint},
    webc,
};
use reqwest::{StatusCode, header::RETRY_AFTER, redirect};
use serde_json::Value;

use super::{Model, Provider, tool_calls};
use crate::shortened;

/// In tokens. It is generous because some models spend part of it on reasoning.
const LONGEST_REPLY: u32 = 4096;
const MOST_RETRIES: u32 = 2;
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

fn is_overload(status: StatusCode) -> bool {
    [429, 503, 529].contains(&status.as_u16())
}

/// The status, and the `error` of the body. Google puts that in an array.
fn refusal_in(failure: &genai::Error) -> Option<(StatusCode, Value)> {
    let genai::Error::WebModelCall { webc_error: webc::Error::ResponseFailedStatus { status, body, .. }, .. } = failure
    else {
        return None;
    };
    let body = serde_json::from_str::<Value>(body).unwrap_or_default();
    Some((*status, body.get(0).unwrap_or(&body)["error"].clone()))
}

fn is_out_of_credit(error: &Value) -> bool {
    error["code"] == "insufficient_quota" || error["type"] == "insufficient_quota"
}

/// As the providers' own clients judge it, except that a server which cannot be reached is not tried again.
fn may_pass(failure: &genai::Error) -> bool {
    match (refusal_in(failure), failure) {
        (Some((status, error)), _) => {
            (status.is_server_error() || [408, 409, 429].contains(&status.as_u16())) && !is_out_of_credit(&error)
        }
        (_, genai::Error::WebModelCall { webc_error: webc::Error::Reqwest(error), .. }) => !error.is_connect(),
        _ => false,
    }
}

/// DeepSeek, among others, can only promise some JSON object.
fn is_for_the_schema(failure: &genai::Error) -> bool {
    refusal_in(failure).is_some_and(|(status, error)| {
        status == StatusCode::BAD_REQUEST
            && ["response_format", "json_schema"].iter().any(|word| error.to_string().contains(word))
    })
}

/// How long to wait before asking again, if that may help.
fn pause_after(failure: &genai::Error, attempt: u32) -> Option<Duration> {
    let asked = failure.headers().and_then(|headers| headers.get(RETRY_AFTER)?.to_str().ok()?.parse().ok());
    let pause = Duration::from_secs(asked.unwrap_or(1 << attempt));
    (may_pass(failure) && attempt < MOST_RETRIES && pause <= LONGEST_PAUSE).then_some(pause)
}

/// Whether the reply has OpenAI's `refusal` field, in either of its formats. genai ignores that field.
fn is_a_refusal(body: &Value) -> bool {
    let parts = body["output"].as_array().into_iter().flatten().filter_map(|item| item["content"].as_array()).flatten();
    parts
        .chain([&body["choices"][0]["message"]])
        .any(|part| part["refusal"].as_str().is_some_and(|text| !text.is_empty()))
}

impl Model {
    /// Asks it for one word, to see that the address, the name and the key are right.
    pub async fn check(&self) -> Result<()> {
        let reply = self.ask(ChatRequest::from_user("Answer with the word OK."), ChatOptions::default()).await?;
        if reply.texts().concat().trim().is_empty() { Err(self.failure("gave an empty answer")) } else { Ok(()) }
    }

    pub(crate) async fn ask(&self, request: ChatRequest, options: ChatOptions) -> Result<ChatResponse> {
        let client = self.client()?;
        let target = self.target()?;
        let options = options.with_max_tokens(LONGEST_REPLY).with_capture_raw_body(true);
        // OpenAI's formats have no budget. Without an effort, genai would take the end of a name such as qwen3-max for one.
        let mut options = if self.provider == Provider::Anthropic {
            options
        } else {
            options.with_reasoning_effort(ReasoningEffort::Budget(0))
        };
        let is_compatible = self.provider == Provider::Compatible;
        options.extra_body = tool_calls::signed_messages(&request).filter(|_| is_compatible);
        let mut attempt = 0;
        let mut reply = loop {
            let reply =
                tokio::time::timeout(self.timeout, client.exec_chat(target.clone(), request.clone(), Some(&options)));
            match reply.await {
                Err(_) => {
                    return Err(Error::new(Code::Timeout, format!("{self} did not answer within {:?}", self.timeout)));
                }
                Ok(Ok(reply)) => break reply,
                Ok(Err(genai::Error::ChatResponseGeneration { model_iden, response_body, .. }))
                    if let Some(reply) = tool_calls::salvage(&model_iden, &response_body) =>
                {
                    break reply;
                }
                Ok(Err(failure))
                    if is_compatible
                        && matches!(options.response_format, Some(ChatResponseFormat::JsonSpec(_)))
                        && is_for_the_schema(&failure) =>
                {
                    options.response_format = Some(ChatResponseFormat::JsonMode);
                }
                Ok(Err(failure)) => {
                    let pause = pause_after(&failure, attempt).ok_or_else(|| self.explain(&failure))?;
                    tokio::time::sleep(pause).await;
                }
            }
            attempt += 1;
        };
        tool_calls::complete(&mut reply);
        match reply.stop_reason {
            _ if reply.captured_raw_body.as_ref().is_some_and(is_a_refusal) => Err(self.failure("refused the request")),
            Some(StopReason::ContentFilter(_)) => Err(self.failure("refused the request")),
            Some(StopReason::MaxTokens(_)) => Err(self.failure("was cut off in its answer")),
            _ => Ok(reply),
        }
    }

    pub(crate) fn failure(&self, what: &str) -> Error {
        Error::new(Code::ModelFailed, format!("{self} {what}"))
    }

    fn target(&self) -> Result<ServiceTarget> {
        let key = match (self.current_key(), self.provider.defaults()) {
            (Some(key), _) => key,
            // The format wants one, and local servers take any.
            (None, None) => "none".to_owned(),
            (None, Some((_, variable))) => {
                return Err(self
                    .failure("has no key")
                    .with_hint(format!("give one when you set the model, or set {variable}")));
            }
        };
        let format = match self.provider {
            Provider::Anthropic => AdapterKind::Anthropic,
            // Its newer models take tools only there.
            Provider::OpenAi => AdapterKind::OpenAIResp,
            Provider::Compatible => AdapterKind::OpenAI,
        };
        Ok(ServiceTarget {
            endpoint: Endpoint::from_owned(self.url.as_str()),
            auth: AuthData::from_single(key),
            model: ModelIden::new(format, self.name.as_str()),
        })
    }

    fn client(&self) -> Result<Client> {
        let broken = |cause: &dyn std::fmt::Display| self.failure(&format!("cannot be reached: {cause}"));
        let http = client_for(&self.url).map_err(|cause| broken(&cause))?;
        // A redirect would take the key and the screen to an address that the user did not choose.
        let http = http.redirect(redirect::Policy::none()).build().map_err(|cause| broken(&cause))?;
        Client::builder().with_reqwest(http).build().map_err(|cause| broken(&cause))
    }

    /// Makes an error of our own, because genai's messages repeat the whole request.
    fn explain(&self, failure: &genai::Error) -> Error {
        match failure {
            _ if let Some((status, error)) = refusal_in(failure) => {
                let message = error["message"].as_str().or(error.as_str()).unwrap_or_default();
                let message = match self.current_key() {
                    Some(key) => message.replace(&key, "•••"),
                    None => message.to_owned(),
                };
                let detail =
                    if message.is_empty() { message } else { format!(": {}", quoted(&shortened(&message, 300))) };
                let (code, hint) = match status.as_u16() {
                    _ if is_out_of_credit(&error) => (Code::ModelFailed, "the account has no credit left"),
                    _ if is_overload(status) => (Code::Busy, "call again later"),
                    _ if may_pass(failure) => (Code::ModelFailed, "call again later"),
                    401 | 403 => (Code::ModelFailed, "check the key"),
                    _ => (Code::ModelFailed, "check the model's name and address, and that it can do what was asked"),
                };
                Error::new(code, format!("{self} answered with status {}{detail}", status.as_u16())).with_hint(hint)
            }
            genai::Error::WebModelCall { webc_error: webc::Error::Reqwest(error), .. } => {
                let root = std::iter::successors(error.source(), |cause| (*cause).source()).last().unwrap_or(error);
                self.failure(&format!("cannot be reached: {root}"))
            }
            _ => {
                self.failure("did not answer in its provider's format").with_hint("check the provider and the address")
            }
        }
    }
}
