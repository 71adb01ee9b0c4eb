//! The commands and their arguments: one for each operation of the catalog, and a few of the command line's own.

use std::path::PathBuf;

use android_ctl_core::catalog::{Catalog, Entry, Kind, Parameter};
use clap::{Arg, ArgMatches, Command, builder::PossibleValuesParser, value_parser};
use serde_json::{Map, Value};

const SHORT_NAMES: [(&str, &str); 4] =
    [("type_text", "type"), ("press_key", "key"), ("launch_app", "launch"), ("wait_for", "wait")];

const EXAMPLES: &str = "\
Examples:
  android-ctl demo
  android-ctl screen
  android-ctl fill id=email a@example.com
  android-ctl tap \"Sign in\" --expect Welcome

Exit codes: 0 done, 1 failed, 2 bad usage, 3 refused, 4 no device. An action that exits with 0
can still be NOT verified; --expect makes it fail unless something appears.";

pub(crate) fn command(catalog: &Catalog) -> Command {
    let demo = Command::new("demo").about("Sign in on a simulated phone. Needs no device and no adb");
    let call = Command::new("call")
        .about("Call any operation by name, with its arguments as JSON")
        .arg(Arg::new("operation").value_name("OPERATION").required(true).help("Its name, such as type_text"))
        .arg(Arg::new("arguments").value_name("JSON").help("A JSON object, or - to read one from stdin"));
    let mcp = Command::new("mcp").about("Serve MCP on stdin and stdout").arg(
        Arg::new("tools")
            .long("tools")
            .value_name("all|CATEGORY,...")
            .help("The operations to list as tools: devices, screen, input, apps"),
    );
    let completions = Command::new("completions")
        .about("Print a completion script for a shell")
        .arg(Arg::new("shell").value_name("SHELL").required(true).value_parser(value_parser!(clap_complete::Shell)));
    let file = Arg::new("file").long("file").value_name("DUMP.xml").value_parser(value_parser!(PathBuf));
    Command::new("android-ctl")
        .bin_name("android-ctl")
        .version(env!("CARGO_PKG_VERSION"))
        .about("See, act and verify on an Android device")
        .after_help(EXAMPLES)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .args(crate::settings::flags())
        .subcommand(demo)
        .subcommands(catalog.entries().iter().map(for_operation))
        .subcommands([call, mcp, completions])
        .mut_subcommand("screen", |screen| screen.arg(file.help("Read a saved dump, and no device")))
}

fn for_operation(entry: &Entry) -> Command {
    let name = entry.info.name;
    let arguments = entry
        .parameters
        .iter()
        .enumerate()
        .flat_map(|(at, parameter)| for_parameter(parameter, at < entry.info.positional));
    Command::new(name.replace('_', "-"))
        .aliases(name.contains('_').then_some(name))
        .visible_aliases(SHORT_NAMES.iter().filter(|(long, _)| *long == name).map(|(_, short)| short))
        .about(entry.summary.trim_end_matches('.').to_owned())
        .long_about(format!("{}\n\nLeast risk: {}", entry.help, entry.info.risk))
        .args(arguments)
}

fn flag_id(parameter: &Parameter) -> String {
    format!("--{}", parameter.name)
}

/// Every parameter has a flag. A positional one has both, so that a name from the reference always works.
fn for_parameter(parameter: &Parameter, is_positional: bool) -> Vec<Arg> {
    let described = |id: String| {
        let argument = Arg::new(id)
            .value_name(parameter.name.to_uppercase())
            .help(parameter.description.trim_end_matches('.').to_owned());
        match parameter.kind {
            Kind::Flag => {
                argument.num_args(0..=1).require_equals(true).default_missing_value("true").value_name("true|false")
            }
            // Otherwise "-hunter2" would be read as a request for help.
            _ if parameter.name == "text" => argument.allow_hyphen_values(true),
            _ if parameter.choices.is_empty() => argument.allow_negative_numbers(true),
            _ => argument.value_parser(PossibleValuesParser::new(parameter.choices.clone())).ignore_case(true),
        }
    };
    let flag = described(flag_id(parameter)).long(parameter.name.replace('_', "-"));
    if !is_positional {
        return vec![flag.required(parameter.required)];
    }
    vec![described(parameter.name.clone()), flag.hide(true).conflicts_with(parameter.name.clone())]
}

/// An operation's arguments, as text. The catalog checks them and gives them their types.
pub(crate) fn arguments_of(entry: &Entry, matches: &ArgMatches) -> Map<String, Value> {
    let given = |id: &str| matches.try_get_one::<String>(id).ok().flatten();
    let value = |parameter: &Parameter| given(&parameter.name).or_else(|| given(&flag_id(parameter))).cloned();
    entry.parameters.iter().filter_map(|parameter| Some((parameter.name.clone(), value(parameter)?.into()))).collect()
}
