//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

use crate::screen::Screen;

pub(crate) fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(26), failure_persistence: None, ..Config::default() }
}

/// A dump from a sketch. Each line is `Class left,top,right,bottom`, then attributes and flags, with `_` for a space.
/// Indentation nests a line under the one before.
pub(crate) fn dump(sketch: &str) -> String {
    let mut xml = String::from(r#"<hierarchy rotation="0"><node package="app" bounds="[0,0][1080,2400]">"#);
    let mut open = Vec::new();
    for line in sketch.lines().filter(|line| !line.trim().is_empty()) {
        let indent = line.len() - line.trim_start().len();
        while open.pop_if(|outer| *outer >= indent).is_some() {
            xml += "</node>";
        }
        open.push(indent);
        let words: Vec<_> = line.split_whitespace().collect();
        let edges: Vec<_> = words[1].split(',').collect();
        let bounds = format!("[{},{}][{},{}]", edges[0], edges[1], edges[2], edges[3]);
        let package = if words[0].contains('.') { "" } else { "android.widget." };
        xml += &format!(r#"<node package="app" class="{package}{}" bounds="{bounds}""#, words[0]);
        for word in &words[2..] {
            xml += &match word.split_once('=').unwrap_or((word, "true")) {
                ("id", id) => format!(r#" resource-id="app:id/{id}""#),
                ("desc", text) => format!(r#" content-desc="{}""#, text.replace('_', " ")),
                (name, value) => format!(r#" {name}="{}""#, value.replace('_', " ")),
            };
        }
        xml += ">";
    }
    xml + &"</node>".repeat(open.len() + 1) + "</hierarchy>"
}

pub(crate) fn screen(sketch: &str) -> Screen {
    Screen::parse(dump(sketch).as_bytes()).unwrap()
}
