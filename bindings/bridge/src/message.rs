//! A job's messages, as JSON.

use std::io::{self, Write};

use android_ctl_core::{ApprovalRequest, Update, catalog::Envelope, ui::Image};
use heck::{ToLowerCamelCase, ToSnakeCase};
use serde::Serialize;
use serde_json::{Map, Serializer, Value, ser::Formatter};

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Payload {
    /// From now on a stream misses nothing.
    Begun,
    Update {
        text: String,
        update: Update,
    },
    Question {
        text: String,
        request: ApprovalRequest,
    },
    /// The end of a call, and of any request that failed.
    Done {
        text: String,
        envelope: Box<Envelope>,
    },
    /// The end of another request.
    Value {
        value: Value,
    },
}

impl Payload {
    pub(crate) fn done(envelope: Envelope) -> Self {
        Self::Done { text: envelope.text().to_owned(), envelope: Box::new(envelope) }
    }

    pub(crate) fn is_last(&self) -> bool {
        matches!(self, Self::Done { .. } | Self::Value { .. })
    }
}

/// One message of a [`Job`](crate::Job).
pub struct Message {
    /// An object whose `kind` is `begun`, `update`, `question`, `done` or `value`.
    pub json: String,
    /// The picture that a call returned.
    pub image: Option<Image>,
}

/// How a language writes names. Values, such as a problem's code, are the same in all.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    /// `max_size`
    Snake,
    /// `maxSize`
    Camel,
}

impl Spelling {
    pub(crate) fn read_name(self, name: String) -> String {
        if self == Self::Camel && name.contains(char::is_uppercase) { name.to_snake_case() } else { name }
    }

    pub(crate) fn read(self, arguments: Map<String, Value>) -> Map<String, Value> {
        arguments.into_iter().map(|(name, value)| (self.read_name(name), value)).collect()
    }

    pub(crate) fn write(self, payload: Payload) -> Message {
        let json = match self {
            Self::Snake => serde_json::to_string(&payload).ok(),
            Self::Camel => CamelKeys::json_of(&payload),
        };
        let image = if let Payload::Done { envelope, .. } = &payload { envelope.image().cloned() } else { None };
        Message { json: json.unwrap_or_default(), image }
    }
}

/// Respells keys as they are written, which spares a copy of the whole result.
#[derive(Default)]
struct CamelKeys {
    is_in_key: bool,
    /// How many values are being written, one within another.
    depth: usize,
    /// The depth of the key below which nothing is respelled.
    verbatim_from: Option<usize>,
}

/// Their values come from an app, with its own names for fields.
const VERBATIM: [&str; 2] = ["args", "returned"];

impl CamelKeys {
    fn json_of(payload: &Payload) -> Option<String> {
        let mut serializer = Serializer::with_formatter(Vec::new(), Self::default());
        payload.serialize(&mut serializer).ok()?;
        String::from_utf8(serializer.into_inner()).ok()
    }
}

impl Formatter for CamelKeys {
    fn begin_object_key<W: ?Sized + Write>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        self.is_in_key = self.verbatim_from.is_none();
        self.depth += 1;
        if first { Ok(()) } else { writer.write_all(b",") }
    }

    fn end_object_key<W: ?Sized + Write>(&mut self, _: &mut W) -> io::Result<()> {
        self.is_in_key = false;
        Ok(())
    }

    fn end_object_value<W: ?Sized + Write>(&mut self, _: &mut W) -> io::Result<()> {
        self.verbatim_from.take_if(|depth| *depth == self.depth);
        self.depth -= 1;
        Ok(())
    }

    fn write_string_fragment<W: ?Sized + Write>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()> {
        if self.is_in_key && VERBATIM.contains(&fragment) {
            self.verbatim_from = Some(self.depth);
        }
        if self.is_in_key && fragment.contains('_') {
            writer.write_all(fragment.to_lower_camel_case().as_bytes())
        } else {
            writer.write_all(fragment.as_bytes())
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_apps_own_names_are_not_respelled() {
        let value =
            json!({"args": [{"a_b": {"args": 1}, "c_d": 2}], "next_offset": {"returned": {"E_F": 3}, "g_h": 4}});
        let written = r#"{"args":[{"a_b":{"args":1},"c_d":2}],"nextOffset":{"returned":{"E_F":3},"gH":4}}"#;
        assert_eq!(
            Spelling::Camel.write(Payload::Value { value }).json,
            format!(r#"{{"kind":"value","value":{written}}}"#)
        );
    }
}
