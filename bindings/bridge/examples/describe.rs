//! Prints the catalog as JSON, for `bindings/generator`.

use android_ctl_core::{
    ApprovalRequest, Code, Evidence, Plan, Risk, Role, Safety, Verification,
    catalog::{Entry, written_schema},
    ui::Frame,
};
use serde_json::{Value, json};

fn describe(entry: &Entry) -> Value {
    let mut parameters = Value::from(entry.input_schema());
    for parameter in entry.parameters.iter().filter(|parameter| parameter.is_json) {
        parameters["properties"][&parameter.name]["contentMediaType"] = "application/json".into();
    }
    json!({
        "name": entry.info.name,
        "help": entry.help,
        "only_reads": entry.info.only_reads,
        "category": entry.info.category,
        "positional": entry.info.positional,
        "needs_a_device": entry.info.needs_a_device(),
        "parameters": parameters,
        "result": entry.result_schema(),
    })
}

fn main() {
    let operations: Vec<_> = android_ctl_cli::catalog().entries().iter().map(describe).collect();
    let types = [
        written_schema::<ApprovalRequest>(),
        written_schema::<Code>(),
        written_schema::<Evidence>(),
        written_schema::<Frame>(),
        written_schema::<Plan>(),
        written_schema::<Risk>(),
        written_schema::<Role>(),
        written_schema::<Safety>(),
        written_schema::<Verification>(),
    ];
    println!("{}", json!({"operations": operations, "types": types}));
}
