//! A run as JUnit XML, with a suite for each device.

use std::{collections::BTreeMap, io};

use android_ctl_core::for_terminal;
use quick_xml::{
    Writer,
    events::{BytesDecl, BytesText, Event},
};

use super::{FlowResult, SuiteResult, run::is_a_test_failure};

type Xml = Writer<Vec<u8>>;

impl SuiteResult {
    /// As JUnit XML. A flow that could not be carried out, as when its device was lost, is an `error`.
    pub fn junit(&self) -> String {
        let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
        // Writing to memory cannot fail.
        _ = self.write(&mut xml);
        String::from_utf8_lossy(&xml.into_inner()).into_owned() + "\n"
    }

    /// Whether this is the start of such a report.
    pub fn is_junit(start: &[u8]) -> bool {
        String::from_utf8_lossy(start)
            .lines()
            .nth(1)
            .is_some_and(|line| line.starts_with(r#"<testsuites name="flows""#))
    }

    fn write(&self, xml: &mut Xml) -> io::Result<()> {
        let mut by_device = BTreeMap::<&str, Vec<_>>::new();
        self.flows.iter().for_each(|flow| by_device.entry(&flow.device).or_default().push(flow));
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        element(xml, "testsuites", totals("flows", &Vec::from_iter(&self.flows)), |xml| {
            by_device.iter().try_for_each(|(device, flows)| {
                element(xml, "testsuite", totals(device, flows), |xml| {
                    flows.iter().try_for_each(|flow| case(xml, flow))
                })
            })
        })
    }
}

/// XML cannot hold control characters, even escaped.
fn legal(text: &str) -> String {
    for_terminal(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn element(
    xml: &mut Xml,
    tag: &str,
    attributes: Vec<(&str, String)>,
    inside: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    let start = attributes
        .iter()
        .fold(xml.create_element(tag), |start, (name, value)| start.with_attribute((*name, &*legal(value))));
    start.write_inner_content(inside).map(drop)
}

fn verdict(flow: &FlowResult) -> Option<&'static str> {
    flow.code.map(|code| if is_a_test_failure(code) { "failure" } else { "error" })
}

fn seconds(flows: &[&FlowResult]) -> String {
    format!("{:.3}", flows.iter().map(|flow| flow.elapsed_ms as f64).sum::<f64>() / 1000.0)
}

fn totals(name: &str, flows: &[&FlowResult]) -> Vec<(&'static str, String)> {
    let count = |tag| flows.iter().filter(|flow| verdict(flow) == Some(tag)).count().to_string();
    let tests = flows.len().to_string();
    vec![
        ("name", name.to_owned()),
        ("tests", tests),
        ("failures", count("failure")),
        ("errors", count("error")),
        ("time", seconds(flows)),
    ]
}

fn case(xml: &mut Xml, flow: &FlowResult) -> io::Result<()> {
    let file = flow.file.to_string_lossy().into_owned();
    let attributes =
        vec![("name", flow.name.clone()), ("classname", file.clone()), ("file", file), ("time", seconds(&[flow]))];
    let own = [
        ("session", flow.session.clone()),
        ("trace", flow.trace.as_ref().map(|path| path.to_string_lossy().into_owned())),
        ("unverified_steps", Some(flow.unverified.to_string())),
    ];
    let own = own.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
    element(xml, "testcase", attributes, |xml| {
        element(xml, "properties", Vec::new(), |xml| {
            flow.properties.iter().cloned().chain(own).try_for_each(|(name, value)| {
                let (name, value) = (legal(&name), legal(&value));
                xml.create_element("property")
                    .with_attributes([("name", &*name), ("value", &*value)])
                    .write_empty()
                    .map(drop)
            })
        })?;
        verdict(flow).zip(flow.failure.as_deref().map(legal)).into_iter().try_for_each(|(tag, text)| {
            let start = xml.create_element(tag).with_attribute(("message", text.lines().next().unwrap_or_default()));
            start.write_text_content(BytesText::new(&text)).map(drop)
        })
    })
}
