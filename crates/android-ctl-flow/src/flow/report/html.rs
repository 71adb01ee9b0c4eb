//! A run as one HTML page, which links the trace of each flow. It has no scripts.

use std::path::{self, Path};

use android_ctl_core::for_terminal;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::flow::{FlowResult, SuiteResult};

const IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

fn escaped(text: &str) -> String {
    quick_xml::escape::escape(for_terminal(text)).into_owned()
}

/// A relative address, so that the page and the traces can be moved together.
fn address(page: &Path, file: &Path) -> Option<String> {
    let page = path::absolute(page).ok()?;
    let file = path::absolute(file).ok()?;
    let (levels_up, rest) =
        page.ancestors().skip(1).enumerate().find_map(|(up, folder)| Some((up, file.strip_prefix(folder).ok()?)))?;
    let parts: Vec<_> =
        rest.iter().map(|part| utf8_percent_encode(&part.to_string_lossy(), IN_A_PATH).to_string()).collect();
    Some("../".repeat(levels_up) + &parts.join("/"))
}

fn link(page: &Path, trace: Option<&Path>, text: &str) -> String {
    match trace.and_then(|trace| address(page, trace)) {
        Some(address) => format!(r#"<a href="{address}">{}</a>"#, escaped(text)),
        None => escaped(text),
    }
}

fn row(page: &Path, flow: &FlowResult) -> String {
    let mut details = format!("<small>{}</small>", escaped(&flow.file.to_string_lossy()));
    if let Some(failure) = &flow.failure {
        details += &format!("<pre>{}</pre>", escaped(failure));
    }
    for (attempt, number) in flow.failed_attempts.iter().zip(1..) {
        let why = escaped(attempt.failure.lines().next().unwrap_or_default());
        details += &format!("<p>{} failed: {why}</p>", link(page, attempt.trace.as_deref(), &format!("Try {number}")));
    }
    let (class, verdict) = match flow.failure {
        Some(_) => ("failed", "Failed"),
        None if flow.flaky => ("flaky", "Flaky"),
        None => ("passed", "Passed"),
    };
    format!(
        r#"<tr><td class="{class}">{verdict}<td>{}{details}<td>{}<td>{:.1} s<td>{}<td>{}"#,
        link(page, flow.trace.as_deref(), &flow.name),
        escaped(&flow.device),
        flow.elapsed_ms as f64 / 1000.0,
        flow.steps,
        flow.unverified,
    )
}

impl SuiteResult {
    /// As an HTML page that is to be saved as `page`. Failed flows come first, and then flaky ones.
    pub fn html(&self, page: &Path) -> String {
        let mut flows: Vec<_> = self.flows.iter().collect();
        flows.sort_by_key(|flow| (flow.failure.is_none(), !flow.flaky));
        let run = flows.into_iter().map(|flow| row(page, flow));
        let left_out = self.left_out.iter().map(|flow| {
            let file = escaped(&flow.file.to_string_lossy());
            format!(r#"<tr><td>Left out<td colspan="5">{file}<small>{}</small>"#, escaped(&flow.reason))
        });
        let rows = run.chain(left_out).collect::<Vec<_>>().join("\n");
        format!(include_str!("page.html"), headline = self.headline(), style = include_str!("page.css"), rows = rows)
    }
}
