//! Questions whose answer is only numbers, so that nothing on a screen can make a model say or do more.

use android_ctl_core::Result;
use genai::chat::{ChatMessage, ChatOptions, ChatRequest, ContentPart, JsonSpec};
use serde_json::{Map, Value, json};

use super::{Model, Provider};

/// The least confidence at which an answer is acted on.
pub(crate) const MIN_CONFIDENCE: f64 = 0.7;

#[derive(Debug, PartialEq)]
pub(crate) struct Answer<const N: usize> {
    pub(crate) numbers: [u32; N],
    pub(crate) confidence: f64,
}

/// A whole number to ask for: its name, and the largest that makes sense.
type Field = (&'static str, u32);

fn schema(fields: &[Field], provider: Provider) -> Value {
    let numbers = fields.iter().map(|(name, most)| match provider {
        // Anthropic refuses a schema with bounds.
        Provider::Anthropic => (*name, json!({"type": "integer", "description": format!("From 0 to {most}.")})),
        _ => (*name, json!({"type": "integer", "minimum": 0, "maximum": most})),
    });
    // Not every provider can keep a fraction within bounds.
    let tenths = json!({"type": "number", "enum": Vec::from_iter((0..=10).map(|tenths| f64::from(tenths) / 10.0))});
    let all: Map<_, _> = numbers.chain([("confidence", tenths)]).map(|(name, kind)| (name.to_owned(), kind)).collect();
    json!({"type": "object", "required": Vec::from_iter(all.keys()), "properties": all, "additionalProperties": false})
}

impl<const N: usize> Answer<N> {
    /// A server that ignores the schema may put the object in a code fence.
    fn parse(reply: &str, fields: [Field; N]) -> Result<Self, String> {
        let object = reply.find('{').zip(reply.rfind('}')).and_then(|(start, end)| reply.get(start..=end));
        let object: Value =
            object.and_then(|text| serde_json::from_str(text).ok()).ok_or("did not answer with one JSON object")?;
        let within = |name: &str, most: f64| {
            let number = object[name].as_f64().filter(|number| (0.0..=most).contains(number));
            number.ok_or_else(|| format!("did not give `{name}` as a number from 0 to {most}"))
        };
        let mut numbers = [0; N];
        for (number, (name, most)) in numbers.iter_mut().zip(fields) {
            let given = within(name, most.into())?;
            if given.fract() != 0.0 {
                return Err(format!("did not give `{name}` as a whole number"));
            }
            *number = given as u32;
        }
        Ok(Self { numbers, confidence: within("confidence", 1.0)? })
    }
}

impl Model {
    /// An error repeats nothing of the reply.
    pub(crate) async fn answer<const N: usize>(
        &self,
        instructions: &str,
        question: Vec<ContentPart>,
        fields: [Field; N],
    ) -> Result<Answer<N>> {
        let request = ChatRequest::from_system(instructions).append_message(ChatMessage::user(question));
        let options =
            ChatOptions::default().with_response_format(JsonSpec::new("answer", schema(&fields, self.provider)));
        let reply = self.ask(request, options).await?;
        Answer::parse(&reply.texts().concat(), fields).map_err(|why| self.failure(&why))
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn only_numbers_in_range_are_an_answer(number in -3..12, tenths in -3..14, around in "[a-zé`\n ]{0,9}") {
            let confidence = f64::from(tenths) / 10.0;
            let reply = format!("{around}{}{around}", json!({"n": number, "confidence": confidence}));
            let expected = u32::try_from(number).ok().filter(|number| *number <= 9 && (0..=10).contains(&tenths));
            prop_assert_eq!(Answer::parse(&reply, [("n", 9)]).ok(), expected.map(|number| Answer { numbers: [number], confidence }));
        }

        #[test]
        fn text_without_a_confidence_is_none(reply in r#"([{}":,é]|"n"|1|-1e999){0,12}"#) {
            prop_assert!(Answer::parse(&reply, [("n", 9)]).is_err());
        }
    }
}
