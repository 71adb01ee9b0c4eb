//! Maestro's commands for screenshots and recordings.

use std::path::{Component, Path, PathBuf};

use crate::flow::{
    command::{Command, Comparison, Mask},
    fields::Fields,
    selector::{self, Position},
    yaml::{Node, Parsed},
};

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A file to be written. It stays in the output folder, so a root and `..` are dropped from its path.
fn output(node: &Node, wanted: &str) -> Parsed<PathBuf> {
    let given = PathBuf::from(node.text()?);
    if given.file_name().is_none() {
        return Err(node.fault("this must name a file"));
    }
    let path: PathBuf = given.components().filter(|part| matches!(part, Component::Normal(_))).collect();
    Ok(if extension(&path) == wanted { path } else { path.with_added_extension(wanted) })
}

pub(super) fn take(fields: &mut Fields) -> Parsed<Command> {
    let crop = fields.optional("cropOn", selector::nested)?;
    Ok(Command::TakeScreenshot(fields.required("path", |node| output(node, "png"))?, crop))
}

pub(super) fn start_recording(fields: &mut Fields) -> Parsed<Command> {
    fields.required("path", |node| output(node, "mp4")).map(Command::StartRecording)
}

pub(super) fn await_stillness(fields: &mut Fields) -> Parsed<Command> {
    Ok(Command::AwaitStillness(fields.optional("timeout", Node::number)?.unwrap_or(15_000)))
}

fn reference(node: &Node) -> Parsed<PathBuf> {
    let path = PathBuf::from(node.text()?);
    match extension(&path).as_str() {
        "png" | "jpg" | "jpeg" => Ok(path),
        "gif" | "bmp" | "tiff" | "wbmp" | "heic" | "heif" | "webp" => {
            Err(node.fault("a screenshot must be a PNG or a JPEG"))
        }
        _ => Ok(path.with_added_extension("png")),
    }
}

fn up_to(node: &Node, most: f64) -> Parsed<f64> {
    let number = node.number()?;
    if (0.0..=most).contains(&number) { Ok(number) } else { Err(node.fault(format!("this must be from 0 to {most}"))) }
}

fn mask(node: &Node) -> Parsed<Mask> {
    if node.get("start").is_none() {
        return selector::nested(node).map(Mask::Element);
    }
    let mut fields = Fields::of(node, "")?;
    let area = Mask::Area(fields.required("start", Position::parse)?, fields.required("end", Position::parse)?);
    fields.finish().map(|()| area)
}

pub(super) fn compare(fields: &mut Fields) -> Parsed<Command> {
    Ok(Command::Compare(Comparison {
        crop: fields.optional("cropOn", selector::nested)?,
        threshold: fields.optional("thresholdPercentage", |node| up_to(node, 100.0))?.unwrap_or(95.0),
        tolerance: fields.optional("colorTolerance", |node| up_to(node, 1.0))?.unwrap_or(0.1),
        masks: fields.optional("mask", |node| node.items()?.iter().map(mask).collect())?.unwrap_or_default(),
        path: fields.required("path", reference)?,
    }))
}
