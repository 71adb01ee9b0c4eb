//! The files of SharedPreferences and of Jetpack's Preferences DataStore.

use std::collections::BTreeMap;

use base64::{Engine, prelude::BASE64_STANDARD};
use prost::Message;
use quick_xml::{
    Reader,
    escape::unescape,
    events::{BytesStart, Event},
};

/// A key, the type of its value, and the value as text. A set is a JSON array.
pub(crate) type Entry = (String, String, String);

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found = tag.try_get_attribute(name).ok()??;
    Some(unescape(&found.value).ok()?.into_owned())
}

fn text_of(reader: &mut Reader<&[u8]>, tag: &BytesStart) -> Option<String> {
    Some(unescape(&reader.read_text(tag.name()).ok()?).ok()?.into_owned())
}

fn members_of_a_set(reader: &mut Reader<&[u8]>) -> Option<Vec<String>> {
    let mut members = Vec::new();
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) => members.push(text_of(reader, &tag)?),
            Event::End(_) => return Some(members),
            Event::Eof => return None,
            _ => {}
        }
    }
}

/// `None` unless the file is whole.
pub(crate) fn parse_shared(xml: &[u8]) -> Option<Vec<Entry>> {
    let mut reader = Reader::from_str(str::from_utf8(xml).ok()?);
    reader.config_mut().expand_empty_elements = true;
    let mut entries = Vec::new();
    loop {
        let tag = match reader.read_event().ok()? {
            Event::Start(tag) if tag.name().as_ref() != "map" => tag,
            Event::End(_) => return Some(entries),
            Event::Eof => return None,
            _ => continue,
        };
        let kind = tag.name().as_ref().to_owned();
        let value = match &*kind {
            "set" => serde_json::json!(members_of_a_set(&mut reader)?).to_string(),
            _ => text_of(&mut reader, &tag).map(|text| attribute(&tag, "value").unwrap_or(text))?,
        };
        entries.push((attribute(&tag, "name").unwrap_or_default(), kind, value));
    }
}

#[derive(Message)]
struct PreferenceMap {
    #[prost(btree_map = "string, message", tag = 1)]
    preferences: BTreeMap<String, Value>,
}

#[derive(Clone, PartialEq, Message)]
struct Value {
    #[prost(bool, optional, tag = 1)]
    boolean: Option<bool>,
    #[prost(float, optional, tag = 2)]
    float: Option<f32>,
    #[prost(int32, optional, tag = 3)]
    int: Option<i32>,
    #[prost(int64, optional, tag = 4)]
    long: Option<i64>,
    #[prost(string, optional, tag = 5)]
    string: Option<String>,
    #[prost(message, optional, tag = 6)]
    set: Option<StringSet>,
    #[prost(double, optional, tag = 7)]
    double: Option<f64>,
    #[prost(bytes = "vec", optional, tag = 8)]
    bytes: Option<Vec<u8>>,
}

#[derive(Clone, PartialEq, Message)]
struct StringSet {
    #[prost(string, repeated, tag = 1)]
    strings: Vec<String>,
}

pub(crate) fn parse_datastore(file: &[u8]) -> Option<Vec<Entry>> {
    let entry = |(key, value): (String, Value)| {
        let kinds = [
            ("boolean", value.boolean.map(|it| it.to_string())),
            ("float", value.float.map(|it| it.to_string())),
            ("int", value.int.map(|it| it.to_string())),
            ("long", value.long.map(|it| it.to_string())),
            ("string", value.string),
            ("set", value.set.map(|set| serde_json::json!(set.strings).to_string())),
            ("double", value.double.map(|it| it.to_string())),
            ("bytes", value.bytes.map(|bytes| BASE64_STANDARD.encode(bytes))),
        ];
        let (kind, text) =
            kinds.into_iter().find_map(|(kind, text)| Some((kind, text?))).unwrap_or(("null", String::new()));
        (key, kind.to_owned(), text)
    };
    Some(PreferenceMap::decode(file).ok()?.preferences.into_iter().map(entry).collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use quick_xml::escape::escape;

    use super::*;

    #[test]
    fn a_datastore_keeps_a_value_that_is_false_or_zero() {
        let file = b"\n\x07\n\x01a\x12\x02\x08\x00\n\x07\n\x01b\x12\x02\x18\x00\n\x0a\n\x01c\x12\x052\x03\n\x01x";
        let read: Vec<_> =
            parse_datastore(file).unwrap().iter().map(|it| format!("{} {} {}", it.0, it.1, it.2)).collect();
        assert_eq!(read, ["a boolean false", "b int 0", r#"c set ["x"]"#]);
        assert_eq!(parse_datastore(&file[..5]), None);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_text_comes_back_and_a_file_that_is_cut_off_gives_nothing(text in "[a é<&\"'\n]{0,9}", cut in 1..60usize) {
            let it = escape(&text).replace('\n', "&#10;");
            let xml = format!(
                "<?xml version='1.0' encoding='utf-8' standalone='yes' ?>\n<map>\n    <string name=\"{it}\">{it}</string>\n    \
                 <set name=\"s\">\n        <string>{it}</string>\n    </set>\n    <int name=\"n\" value=\"-3\" />\n</map>"
            );
            let set = serde_json::json!([text]).to_string();
            let expected = [[&text, "string", &text], ["s", "set", &set], ["n", "int", "-3"]];
            prop_assert_eq!(parse_shared(xml.as_bytes()).unwrap(), expected.map(|it| it.map(str::to_owned).into()));
            prop_assert_eq!(parse_shared(&xml.as_bytes()[..xml.len() - cut]), None);
        }
    }
}
