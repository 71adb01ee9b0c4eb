//! Test results as JUnit XML.

use std::io;

use quick_xml::{
    Writer,
    events::{BytesDecl, BytesText, Event},
    writer::ElementWriter,
};

type Xml = Writer<Vec<u8>>;

/// A `testsuite`.
#[derive(Debug, Clone, Default)]
pub struct Suite {
    /// Its name.
    pub name: String,
    /// The device that it ran on.
    pub hostname: String,
    /// Its tests, in order.
    pub cases: Vec<Case>,
}

/// A `testcase`.
#[derive(Debug, Clone, Default)]
pub struct Case {
    /// Its name.
    pub name: String,
    /// What CI groups it under.
    pub class: String,
    /// The file that defines it.
    pub file: Option<String>,
    /// How long it took.
    pub duration_ms: u64,
    /// Names and values to show with it.
    pub properties: Vec<(String, String)>,
    /// How it ended.
    pub status: Status,
    /// Why it did not pass. The first line is the summary.
    pub message: String,
}

/// How a test ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Status {
    /// It passed.
    #[default]
    Passed,
    /// A check in it failed.
    Failure,
    /// It could not be carried out.
    Error,
    /// It was not run.
    Skipped,
}

/// A whole report, with its totals.
pub fn report(name: &str, suites: &[Suite]) -> String {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    // Writing to memory cannot fail.
    _ = write_report(&mut xml, name, suites);
    String::from_utf8_lossy(&xml.into_inner()).into_owned() + "\n"
}

fn write_report(xml: &mut Xml, name: &str, suites: &[Suite]) -> io::Result<()> {
    let all: Vec<_> = suites.iter().flat_map(|suite| &suite.cases).collect();
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    with_totals(element(xml, "testsuites", &[("name", name)]), &all)
        .write_inner_content(|xml| suites.iter().try_for_each(|suite| write_suite(xml, suite)))?;
    Ok(())
}

fn write_suite(xml: &mut Xml, suite: &Suite) -> io::Result<()> {
    let cases: Vec<_> = suite.cases.iter().collect();
    // Jenkins's schema allows this count here, but not on `testsuites`.
    let skipped = count(&cases, Status::Skipped);
    let tag = element(xml, "testsuite", &[("name", &suite.name), ("hostname", &suite.hostname), ("skipped", &skipped)]);
    with_totals(tag, &cases).write_inner_content(|xml| cases.iter().try_for_each(|case| write_case(xml, case)))?;
    Ok(())
}

fn write_case(xml: &mut Xml, case: &Case) -> io::Result<()> {
    let time = seconds(case.duration_ms);
    let mut attributes = vec![("classname", &*case.class), ("name", &case.name)];
    attributes.extend(case.file.as_deref().map(|file| ("file", file)));
    attributes.push(("time", &time));
    let tag = element(xml, "testcase", &attributes);
    if case.status == Status::Passed && case.properties.is_empty() {
        tag.write_empty()?;
        return Ok(());
    }
    tag.write_inner_content(|xml| {
        write_properties(xml, &case.properties)?;
        write_status(xml, case)
    })?;
    Ok(())
}

fn write_properties(xml: &mut Xml, properties: &[(String, String)]) -> io::Result<()> {
    if !properties.is_empty() {
        xml.create_element("properties").write_inner_content(|xml| {
            for (name, value) in properties {
                element(xml, "property", &[("name", name), ("value", value)]).write_empty()?;
            }
            Ok(())
        })?;
    }
    Ok(())
}

fn write_status(xml: &mut Xml, case: &Case) -> io::Result<()> {
    let tag = match case.status {
        Status::Passed => return Ok(()),
        Status::Failure => "failure",
        Status::Error => "error",
        Status::Skipped => "skipped",
    };
    let text = legal(&case.message);
    let summary = text.lines().next().map(|line| ("message", line));
    element(xml, tag, summary.as_slice()).write_text_content(BytesText::new(&text))?;
    Ok(())
}

fn element<'a>(xml: &'a mut Xml, name: &'a str, attributes: &[(&str, &str)]) -> ElementWriter<'a, Vec<u8>> {
    let mut tag = xml.create_element(name);
    for (key, value) in attributes {
        tag = tag.with_attribute((*key, legal(value).as_str()));
    }
    tag
}

fn with_totals<'a>(tag: ElementWriter<'a, Vec<u8>>, cases: &[&Case]) -> ElementWriter<'a, Vec<u8>> {
    let duration_ms = cases.iter().map(|case| case.duration_ms).fold(0, u64::saturating_add);
    tag.with_attributes([
        ("tests", cases.len().to_string().as_str()),
        ("failures", &count(cases, Status::Failure)),
        ("errors", &count(cases, Status::Error)),
        ("time", &seconds(duration_ms)),
    ])
}

fn count(cases: &[&Case], status: Status) -> String {
    cases.iter().filter(|case| case.status == status).count().to_string()
}

fn seconds(milliseconds: u64) -> String {
    format!("{}.{:03}", milliseconds / 1000, milliseconds % 1000)
}

/// XML 1.0 cannot hold these characters, even escaped.
fn legal(text: &str) -> String {
    let is_illegal = |c| matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    text.replace(is_illegal, "\u{fffd}")
}
