//! Reading a step: one of Maestro's commands, or else an operation of the catalog.

mod apps;
mod groups;
mod input;
mod pictures;

use std::path::Path;

use android_ctl_core::{catalog::Catalog, closest, quoted};
use serde_json::json;

pub(super) use self::groups::condition;
use super::{
    command::{Command, Instruction, Random},
    fields::Fields,
    operation, selector,
    yaml::{Content, Node, Parsed},
};

type Reader = fn(&mut Fields, &Path) -> Parsed<Command>;

/// Each with the key that its short form stands for.
const COMMANDS: [(&str, &str, Reader); 49] = [
    ("launchApp", "appId", |fields, _| apps::launch(fields)),
    ("stopApp", "appId", |fields, _| apps::call("stop_app", fields)),
    ("killApp", "appId", |fields, _| fields.optional("appId", Node::text).map(Command::Kill)),
    ("clearState", "appId", |fields, _| apps::call("clear_data", fields)),
    ("clearKeychain", "", |_, _| Ok(Command::Nothing)),
    ("setPermissions", "", |fields, _| apps::permit(fields)),
    ("openLink", "link", |fields, _| apps::open_link(fields)),
    ("addMedia", "files", apps::add_media),
    ("setAirplaneMode", "value", |fields, _| Ok(call("set_airplane_mode", json!({"on": is_enabled(fields)?})))),
    ("toggleAirplaneMode", "", |_, _| Ok(Command::ToggleAirplaneMode)),
    ("setDarkMode", "value", |fields, _| {
        Ok(call("set_dark_mode", json!({"mode": if is_enabled(fields)? { "on" } else { "off" }})))
    }),
    ("toggleDarkMode", "", |_, _| Ok(Command::ToggleDarkMode)),
    ("assertDarkMode", "", |_, _| Ok(Command::AssertDarkMode(true))),
    ("assertLightMode", "", |_, _| Ok(Command::AssertDarkMode(false))),
    ("setOrientation", "orientation", |fields, _| apps::set_orientation(fields)),
    ("tapOn", "text", |fields, _| input::touch("tap", fields)),
    ("doubleTapOn", "text", |fields, _| input::touch("double_tap", fields)),
    ("longPressOn", "text", |fields, _| input::touch("long_press", fields)),
    ("swipe", "", |fields, _| input::swipe(fields)),
    ("scroll", "", |_, _| Ok(input::scroll())),
    ("scrollUntilVisible", "", |fields, _| input::scroll_until(fields)),
    ("back", "", |_, _| Ok(call("press_key", json!({"key": "back"})))),
    ("pressKey", "key", |fields, _| input::press_key(fields)),
    ("hideKeyboard", "", |_, _| Ok(call("hide_keyboard", json!({})))),
    ("inputText", "text", |fields, _| fields.required("text", Node::typed).map(Command::Type)),
    ("eraseText", "charactersToErase", |fields, _| input::erase(fields)),
    ("inputRandomText", "length", |fields, _| input::random(fields, Random::Text)),
    ("inputRandomNumber", "length", |fields, _| input::random(fields, Random::Number)),
    ("inputRandomEmail", "", |_, _| Ok(Command::TypeRandom(Random::Email))),
    ("inputRandomPersonName", "", |_, _| Ok(Command::TypeRandom(Random::Person))),
    ("inputRandomCityName", "", |_, _| Ok(Command::TypeRandom(Random::City))),
    ("inputRandomCountryName", "", |_, _| Ok(Command::TypeRandom(Random::Country))),
    ("inputRandomColorName", "", |_, _| Ok(Command::TypeRandom(Random::Colour))),
    ("copyTextFrom", "text", |fields, _| selector::required(fields).map(Command::Copy)),
    ("setClipboard", "text", |fields, _| fields.required("text", Node::typed).map(Command::SetCopied)),
    ("pasteText", "", |_, _| Ok(Command::Paste)),
    ("assertVisible", "text", |fields, _| groups::assert_visible(fields)),
    ("assertNotVisible", "text", |fields, _| Ok(Command::Expect(vec![(selector::required(fields)?, false)], None))),
    ("assertTrue", "condition", |fields, _| fields.required("condition", groups::is_true).map(Command::AssertTrue)),
    ("extendedWaitUntil", "", |fields, _| groups::wait_until(fields)),
    ("waitForAnimationToEnd", "", |fields, _| pictures::await_stillness(fields)),
    ("takeScreenshot", "path", |fields, _| pictures::take(fields)),
    ("assertScreenshot", "path", |fields, _| pictures::compare(fields)),
    ("startRecording", "path", |fields, _| pictures::start_recording(fields)),
    ("stopRecording", "", |_, _| Ok(Command::StopRecording)),
    ("setLocation", "", |fields, _| apps::set_location(fields)),
    ("travel", "", |fields, _| apps::travel(fields)),
    // It has had its effect by the time that it is read.
    ("evalScript", "script", |fields, _| fields.required("script", Node::typed).map(|_| Command::Nothing)),
    ("runScript", "file", groups::run_script),
];
const GROUPS: [(&str, &str, Reader); 3] =
    [("runFlow", "file", groups::run_flow), ("repeat", "", groups::repeat), ("retry", "", groups::retry)];

const NEED_A_MODEL: [&str; 3] = ["assertWithAI", "assertNoDefectsWithAI", "extractTextWithAI"];
/// The commands that Maestro's older form, `action: back`, can name.
const ACTIONS: [&str; 5] = ["back", "hideKeyboard", "scroll", "clearKeychain", "pasteText"];

/// A step's name and arguments, with Maestro's older spellings changed to the present ones.
pub(super) fn modernized(name: String, arguments: Node) -> Parsed<(String, Node)> {
    let nothing = Node { line: arguments.line, content: Content::Nothing };
    Ok(match name.as_str() {
        "action" => (arguments.choice(&ACTIONS.map(|action| (action, action)))?.to_owned(), nothing),
        "hide keyboard" => ("hideKeyboard".to_owned(), nothing),
        "openBrowser" => ("openLink".to_owned(), arguments),
        _ => (name, arguments),
    })
}

fn call(operation: &str, arguments: serde_json::Value) -> Command {
    Command::Call(operation.to_owned(), arguments)
}

fn is_enabled(fields: &mut Fields) -> Parsed<bool> {
    fields.required("value", |node| node.choice(&[("enabled", true), ("disabled", false)]))
}

/// What is wrong with a step of this name, whatever its arguments.
pub(super) fn check_name(catalog: &Catalog, name: &str, at: &Node) -> Parsed<()> {
    let own = || COMMANDS.iter().chain(&GROUPS).map(|(name, ..)| *name);
    if NEED_A_MODEL.contains(&name) {
        return Err(at.fault(format!("{name} is not supported: flows call no model")));
    } else if own().any(|own| own == name) || catalog.entry(name).is_ok() {
        return Ok(());
    }
    // What follows may be a password whose space is missing, as in `inputText:hunter2`.
    let word = name.split([':', ' ']).next().unwrap_or_default();
    let hint = match closest(word, own().chain(catalog.entries().iter().map(|entry| entry.info.name))) {
        Some(likely) if likely == word => "; it needs a colon and a space before its value".to_owned(),
        Some(likely) => format!("; did you mean {likely}?"),
        None => String::new(),
    };
    Err(at.fault(format!("{} is not a command{hint}", quoted(word))))
}

pub(super) fn is_optional(arguments: &Node) -> Parsed<bool> {
    let mut flags =
        [Some(arguments), arguments.get("element")].into_iter().flatten().filter_map(|at| at.get("optional"));
    flags.try_fold(false, |is_optional, flag| Ok(is_optional | flag.flag()?))
}

/// `arguments` have their variables in place. Files are named from `folder`.
pub(super) fn instruction(catalog: &Catalog, name: &str, arguments: &Node, folder: &Path) -> Parsed<Instruction> {
    let own = COMMANDS
        .iter()
        .chain(&GROUPS)
        .find(|(own, ..)| *own == name && !operation::is_catalog_operation(name, arguments));
    let entry = catalog.entry(name).map_err(|error| arguments.fault(error.message()));
    let short = match own {
        Some((_, short, _)) => short,
        None => catalog.entry(name).ok().and_then(|entry| entry.parameters.first()).map_or("", |first| &first.name),
    };
    let mut fields = Fields::of(arguments, short)?;
    let label = fields.optional("label", Node::text)?;
    fields.take("optional");
    let is_optional = is_optional(arguments)?;
    let must_change = own.is_none() && fields.optional("must_change", Node::flag)? == Some(true);
    let command = match own {
        Some((.., read)) => read(&mut fields, folder),
        None => operation::read(entry?, &mut fields, folder),
    };
    // A key that is missing is often one that is misspelt.
    let command = match command {
        Err(fault) if fault.line == arguments.line => fields.refuse_misspellings().and(Err(fault)),
        command => command.and_then(|command| fields.finish().map(|()| command)),
    };
    Ok(Instruction { command: command?, label, is_optional, must_change })
}
