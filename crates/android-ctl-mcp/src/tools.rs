//! Which tools a client sees, and how they are described.

use std::str::FromStr;

use android_ctl_core::{
    Decision, Error, Policy, Result, Risk,
    catalog::{Catalog, Entry},
    quoted,
};
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde_json::{Value, json};

pub(crate) const SEARCH: &str = "search_tools";
pub(crate) const CALL: &str = "call_tool";
pub(crate) const DEVICE: &str = "device";
pub(crate) const REASON: &str = "reason";

/// What agents most often look for, and would not know to be there.
const EXAMPLES: [&str; 9] = [
    "install",
    "answer_permission",
    "expect_element",
    "reload_app",
    "query_database",
    "set_dark_mode",
    "set_offline",
    "export_session",
    "run_flow",
];
/// Search results past these have only their summaries.
const DESCRIBED_IN_FULL: usize = 3;
const MOST_FOUND: usize = 12;

/// Which operations are listed as tools. The others are still reached through `search_tools` and `call_tool`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tools {
    /// The few that most tasks need.
    #[default]
    Featured,
    /// Every operation.
    All,
    /// Those in these categories.
    Categories(Vec<String>),
}

impl FromStr for Tools {
    type Err = std::convert::Infallible;

    /// Reads `all`, or names of categories with commas between.
    fn from_str(list: &str) -> Result<Self, Self::Err> {
        let names: Vec<_> = list.split(',').map(|name| name.trim().to_lowercase()).collect();
        Ok(if names.iter().any(|name| name == "all") { Self::All } else { Self::Categories(names) })
    }
}

impl Tools {
    /// `devices` are the names that a call chooses among, if there is a choice.
    pub(crate) fn list(&self, catalog: &Catalog, policy: &Policy, devices: &[&str]) -> Result<Vec<Tool>> {
        self.check(catalog)?;
        let (listed, unlisted): (Vec<_>, Vec<_>) = usable(catalog.entries(), policy).partition(|entry| match self {
            Self::Featured => entry.info.featured,
            Self::All => true,
            Self::Categories(names) => names.contains(&entry.info.category.to_string()),
        });
        let direct = listed.iter().map(|entry| {
            let schema = with_device(entry.input_schema(), if entry.info.concerns_a_device() { devices } else { &[] });
            tool(entry.info.name, &entry.summary, schema, entry.info.only_reads)
        });
        // `call_tool` runs the listed ones too.
        let only_reads = policy.decide(Risk::Interact) == Decision::Refuse;
        Ok(direct.chain(search_and_call_tools(&unlisted, only_reads, devices)).collect())
    }

    fn check(&self, catalog: &Catalog) -> Result<()> {
        let Self::Categories(names) = self else { return Ok(()) };
        let mut known: Vec<_> = catalog.entries().iter().map(|entry| entry.info.category.to_string()).collect();
        known.sort();
        known.dedup();
        if let Some(unknown) = names.iter().find(|name| !known.contains(name)) {
            return Err(Error::invalid(format!("{} is not a category of tools", quoted(unknown)))
                .with_hint(format!("use all, or some of {}", known.join(", "))));
        }
        Ok(())
    }
}

/// An operation that the policy always refuses would only cost tokens.
pub(crate) fn usable<'a>(
    entries: impl IntoIterator<Item = &'a Entry>,
    policy: &Policy,
) -> impl Iterator<Item = &'a Entry> {
    entries.into_iter().filter(|entry| policy.offers(entry.info))
}

fn tool(name: &'static str, summary: &str, mut schema: JsonObject, only_reads: bool) -> Tool {
    // The server's instructions explain it, once for all tools.
    if !only_reads && let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.entry(REASON).or_insert(json!({"type": "string"}));
    }
    let tool = Tool::new(name, summary.to_owned(), schema);
    // MCP takes any other tool for destructive, and a tap can delete a message.
    if only_reads { tool.with_annotations(ToolAnnotations::new().read_only(true)) } else { tool }
}

fn with_device(mut schema: JsonObject, devices: &[&str]) -> JsonObject {
    if !devices.is_empty()
        && let Some(Value::Object(properties)) = schema.get_mut("properties")
    {
        let description = format!("{}; several with commas; or all.", devices.join(", "));
        properties.insert(DEVICE.to_owned(), json!({"type": "string", "description": description}));
    }
    schema
}

fn search_and_call_tools(unlisted: &[&Entry], only_reads: bool, devices: &[&str]) -> [Tool; 2] {
    let schema = |schema: Value| serde_json::from_value(schema).unwrap_or_default();
    let names: Vec<_> =
        EXAMPLES.into_iter().filter(|name| unlisted.iter().any(|entry| entry.info.name == *name)).collect();
    let examples = if names.is_empty() { String::new() } else { format!(", such as {}", names.join(", ")) };
    let search = json!({"type": "object", "properties": {"query": {"type": "string", "description": "What you want to do, or a name."}}});
    let call = json!({
        "type": "object",
        "properties": {
            "name": {"type": "string"},
            // Several model APIs refuse an object that has no declared properties.
            "arguments": {"type": "string", "description": "A JSON object."},
            "dry_run": {"type": "boolean", "description": "Only say what it would do."},
        },
        "required": ["name"],
    });
    [
        tool(SEARCH, &format!("Get full help, and find more tools{examples}."), schema(search), true),
        tool(CALL, "Call any tool by name.", with_device(schema(call), devices), only_reads),
    ]
}

/// The answer of `search_tools`.
pub(crate) fn search(catalog: &Catalog, policy: &Policy, query: &str) -> String {
    let named = catalog.entry(query.trim()).ok().map(|entry| vec![entry]);
    let ranked = named.unwrap_or_else(|| catalog.search(query));
    let switched_off = ranked.first().filter(|_| !query.trim().is_empty()).and_then(|best| {
        let why = policy.switched_off(best.info)?;
        let remedy = why.hint().map(|hint| format!("; {hint}")).unwrap_or_default();
        Some(format!("{} exists, but is switched off: {why}{remedy}", best.info.name))
    });
    let found: Vec<_> = usable(ranked, policy).collect();
    if found.is_empty() {
        return switched_off.unwrap_or("No tool matches. Try other words; an empty query lists them all.".to_owned());
    }
    let (in_full, most) = if query.trim().is_empty() { (0, usize::MAX) } else { (DESCRIBED_IN_FULL, MOST_FOUND) };
    let described = found.iter().take(most).enumerate().map(|(rank, entry)| describe(entry, rank < in_full));
    switched_off.into_iter().chain(described).collect::<Vec<_>>().join("\n")
}

/// An operation with its parameters, for an agent that has searched for it.
pub(crate) fn describe(entry: &Entry, in_full: bool) -> String {
    let mut text = format!("{} ({}): ", entry.info.name, entry.info.risk);
    if !in_full {
        return text + &entry.summary;
    }
    text += &entry.help.replace("\n\n", " ");
    for parameter in &entry.parameters {
        let kind = if parameter.choices.is_empty() {
            parameter.kind.json_type().to_owned()
        } else {
            parameter.choices.join("|")
        };
        let optional = if parameter.required { "" } else { "?" };
        text += &format!("\n  {}{optional}: {kind}. {}", parameter.name, parameter.description);
    }
    text
}
