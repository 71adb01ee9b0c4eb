//! What a client can read without a tool: the devices, saved sessions, and each operation's help.

use android_ctl_core::catalog::{CallOptions, Entry};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use rmcp::{
    ErrorData,
    model::{
        CompleteRequestParams, CompleteResult, CompletionInfo, JsonObject, ReadResourceResult, Reference, Resource,
        ResourceContents, ResourceTemplate,
    },
};
use serde_json::json;

use crate::{Server, sessions, tools};

const HELP: &str = "android-ctl://tools/";
const HELP_TEMPLATE: &str = "android-ctl://tools/{name}";
const TEXT: &str = "text/plain";

enum Source<'a> {
    /// It passes the gate as a tool call does.
    Call {
        operation: &'static str,
        device: Option<&'a str>,
    },
    Help(&'a Entry),
}

fn offered(server: &Server) -> impl Iterator<Item = &Entry> {
    tools::usable(server.shared.catalog.entries(), &server.shared.policy)
}

fn all(server: &Server) -> impl Iterator<Item = (Resource, Source<'_>)> {
    let names = server.device_names();
    let mut calls = vec![("devices".to_owned(), "devices", None)];
    if names.is_empty() {
        calls.push(("device".to_owned(), "device_info", None));
    }
    for name in names {
        calls.push((format!("devices/{}", utf8_percent_encode(name, NON_ALPHANUMERIC)), "device_info", Some(name)));
    }
    calls.push((sessions::PATH.to_owned(), sessions::LIST, None));
    let devices = calls.into_iter().filter_map(|(path, operation, device)| {
        let entry = offered(server).find(|entry| entry.info.name == operation)?;
        let resource = Resource::new(format!("android-ctl://{path}"), device.unwrap_or(&path));
        Some((resource.with_description(&entry.summary), Source::Call { operation, device }))
    });
    let help = offered(server).map(|entry| {
        let name = entry.info.name;
        let resource = Resource::new(format!("{HELP}{name}"), format!("{name} help"));
        (resource.with_description(&entry.summary), Source::Help(entry))
    });
    devices.chain(help)
}

pub(crate) fn list(server: &Server) -> Vec<Resource> {
    all(server).map(|(resource, _)| resource.with_mime_type(TEXT)).collect()
}

pub(crate) fn templates(server: &Server) -> Vec<ResourceTemplate> {
    let help = ResourceTemplate::new(HELP_TEMPLATE, "tool help").with_description("A tool's full help.");
    [help].into_iter().chain(sessions::templates(server)).map(|template| template.with_mime_type(TEXT)).collect()
}

pub(crate) async fn read(server: &Server, uri: &str) -> Result<ReadResourceResult, ErrorData> {
    let found = all(server).find(|(resource, _)| resource.uri == uri);
    let text = match found.map(|(_, source)| source) {
        None => {
            let missing = |why: &str| ErrorData::resource_not_found(why.to_owned(), Some(json!({"uri": uri})));
            let page = sessions::read(server, uri).await.ok_or_else(|| missing("there is no such resource"))?;
            page.map_err(|error| missing(error.message()))?
        }
        Some(Source::Help(entry)) => tools::describe(entry, true),
        Some(Source::Call { operation, device }) => {
            let arguments = JsonObject::from_iter(device.map(|name| (tools::DEVICE.to_owned(), name.into())));
            let envelope = server.shared.call(operation, arguments, CallOptions::default()).await;
            envelope.result().map_err(|_| ErrorData::internal_error(envelope.text().to_owned(), None))?;
            envelope.text().to_owned()
        }
    };
    Ok(ReadResourceResult::new(vec![ResourceContents::text(text, uri).with_mime_type(TEXT)]))
}

/// Only the template's `name` has values to suggest.
pub(crate) fn complete(server: &Server, request: &CompleteRequestParams) -> CompleteResult {
    let is_help = matches!(&request.r#ref, Reference::Resource(template) if template.uri == HELP_TEMPLATE);
    let names = offered(server).map(|entry| entry.info.name);
    let mut matching = names.filter(|name| is_help && name.starts_with(&request.argument.value)).map(str::to_owned);
    let values = matching.by_ref().take(CompletionInfo::MAX_VALUES).collect();
    CompleteResult::new(CompletionInfo::with_pagination(values, None, matching.next().is_some()).unwrap_or_default())
}
