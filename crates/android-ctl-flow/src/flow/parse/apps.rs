//! Maestro's commands for apps and the device's state.

use std::path::Path;

use android_ctl_core::{closest, quoted};
use serde_json::json;

use crate::flow::{
    command::{Command, Grant, Launch, Location, PERMISSION_GROUPS},
    fields::Fields,
    yaml::{Node, Parsed},
};

/// Maestro's default, in metres a second.
const WALKING_SPEED: f64 = 4.0;

pub(super) fn call(operation: &str, fields: &mut Fields) -> Parsed<Command> {
    Ok(Command::CallOnApp(operation.to_owned(), json!({"package": fields.optional("appId", Node::text)?})))
}

pub(super) fn launch(fields: &mut Fields) -> Parsed<Command> {
    // This is for iOS, so it is accepted and ignored.
    fields.flag("clearKeychain")?;
    Ok(Command::Launch(Launch {
        app: fields.optional("appId", Node::text)?,
        clears: fields.flag("clearState")?,
        stops: fields.optional("stopApp", Node::flag)? != Some(false),
        permissions: fields.optional("permissions", permissions)?,
        extras: fields.optional("arguments", |node| node.entries()?.iter().map(extra).collect())?.unwrap_or_default(),
    }))
}

/// It has the type that YAML gives it.
fn extra((key, node): &(String, Node)) -> Parsed<String> {
    let value = node.text()?;
    let kind = match value.as_str() {
        _ if node.typed()?.is_quoted => "string",
        "true" | "false" => "bool",
        _ if value.parse::<i32>().is_ok_and(|number| number.to_string() == value) => "int",
        _ if value.parse::<i64>().is_ok_and(|number| number.to_string() == value) => "long",
        _ if value.contains('.') && value.parse::<f32>().is_ok() => "float",
        _ => "string",
    };
    Ok(format!("{key}:{kind}={value}"))
}

/// Refuses a misspelt name now. At run time it would be skipped, like a permission that the app does not request.
fn permission(name: String, node: &Node) -> Parsed<String> {
    let of_ios = ["photos", "health", "siri", "speech", "motion", "homekit", "reminders", "userTracking"];
    let known = PERMISSION_GROUPS.iter().map(|(group, _)| *group).chain(of_ios).chain(["all"]);
    if known.clone().any(|known| known == name) || name.contains('.') || name == name.to_uppercase() {
        return Ok(name);
    }
    let likely = closest(&name, known).map(|likely| format!("; did you mean {likely}?")).unwrap_or_default();
    Err(node.fault(format!("{} is no permission{likely}", quoted(&name))))
}

/// `all` comes first, so that the others overrule it.
fn permissions(node: &Node) -> Parsed<Vec<(String, Grant)>> {
    // The rest are for the location on iOS. Like any other word, they deny on Android.
    let (allow, deny) = (Grant::Allow, Grant::Deny);
    let grants = [
        ("allow", allow),
        ("deny", deny),
        ("unset", Grant::Unset),
        ("always", deny),
        ("inuse", deny),
        ("never", deny),
        ("limited", deny),
    ];
    let list = node.entries()?.into_iter().map(|(name, value)| Ok((permission(name, &value)?, value.choice(&grants)?)));
    let mut list = list.collect::<Parsed<Vec<_>>>()?;
    list.sort_by_key(|(name, _)| name != "all");
    Ok(list)
}

pub(super) fn permit(fields: &mut Fields) -> Parsed<Command> {
    Ok(Command::SetPermissions(fields.optional("appId", Node::text)?, fields.required("permissions", permissions)?))
}

pub(super) fn open_link(fields: &mut Fields) -> Parsed<Command> {
    let url = fields.required("link", Node::text)?;
    fields.flag("autoVerify")?;
    Ok(super::call("open_url", json!({"url": url, "package": fields.flag("browser")?.then_some("com.android.chrome")})))
}

pub(super) fn add_media(fields: &mut Fields, folder: &Path) -> Parsed<Command> {
    let file = |node: &Node| {
        let path = folder.join(node.text()?);
        if path.is_file() || node.is_unknown() { Ok(path) } else { Err(node.fault("there is no such file")) }
    };
    fields.required("files", |node| node.items()?.iter().map(file).collect()).map(Command::AddMedia)
}

pub(super) fn set_orientation(fields: &mut Fields) -> Parsed<Command> {
    let rotations = [
        ("portrait", "portrait"),
        ("landscape_left", "landscape"),
        ("upside_down", "reverse_portrait"),
        ("landscape_right", "reverse_landscape"),
    ];
    Ok(super::call(
        "set_rotation",
        json!({"rotation": fields.required("orientation", |node| node.choice(&rotations))?}),
    ))
}

pub(super) fn set_location(fields: &mut Fields) -> Parsed<Command> {
    let latitude = fields.required("latitude", Node::number)?;
    let longitude = fields.required("longitude", Node::number)?;
    Ok(Command::Travel(vec![location(&fields.whole, Some((latitude, longitude)))?], WALKING_SPEED))
}

fn location(at: &Node, degrees: Option<(f64, f64)>) -> Parsed<Location> {
    let on_earth = degrees.filter(|(latitude, longitude)| latitude.abs() <= 90.0 && longitude.abs() <= 180.0);
    let (latitude, longitude) =
        on_earth.ok_or_else(|| at.fault("this must be a latitude from -90 to 90, and a longitude from -180 to 180"))?;
    Ok(Location { latitude, longitude })
}

pub(super) fn travel(fields: &mut Fields) -> Parsed<Command> {
    let point = |node: &Node| {
        let text = if node.is_unknown() { "0,0".to_owned() } else { node.text()? };
        let parts = text.split_once(',');
        location(node, parts.and_then(|(north, east)| north.trim().parse().ok().zip(east.trim().parse().ok())))
    };
    let speed = fields.optional("speed", Node::number)?.unwrap_or(WALKING_SPEED);
    let points = fields.required("points", |node| node.items()?.iter().map(point).collect())?;
    if speed > 0.0 { Ok(Command::Travel(points, speed)) } else { Err(fields.whole.fault("`speed` must be over 0")) }
}
