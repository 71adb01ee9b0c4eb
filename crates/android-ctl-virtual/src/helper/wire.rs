//! The helper's requests and replies as bytes.

/// A verb, and its arguments.
pub(crate) type Step = Vec<String>;

/// Takes one request from the start of `bytes`, once it is whole.
pub(crate) fn take_request(bytes: &mut Vec<u8>) -> Option<Vec<Step>> {
    let mut rest = bytes.get(bytes.iter().position(|byte| *byte != 0)? + 1..)?;
    let steps = list(&mut rest, |rest| list(rest, word))?;
    bytes.drain(..bytes.len() - rest.len());
    Some(steps.into_iter().filter(|step| !step.is_empty()).collect())
}

fn count(rest: &mut &[u8]) -> Option<usize> {
    Some(u32::from_be_bytes(rest.split_off(..4)?.try_into().ok()?) as usize)
}

fn word(rest: &mut &[u8]) -> Option<String> {
    let length = count(rest)?;
    Some(String::from_utf8_lossy(rest.split_off(..length)?).into_owned())
}

fn list<T>(rest: &mut &[u8], item: impl Fn(&mut &[u8]) -> Option<T>) -> Option<Vec<T>> {
    (0..count(rest)?).map(|_| item(rest)).collect()
}

/// A Protocol Buffers message, written as the helper writes one.
#[derive(Default)]
pub(crate) struct Message(pub(super) Vec<u8>);

impl Message {
    pub(crate) fn number(&mut self, field: u64, value: u64) -> &mut Self {
        self.varint(field << 3).varint(value)
    }

    pub(super) fn bytes(&mut self, field: u64, value: impl AsRef<[u8]>) -> &mut Self {
        self.varint(field << 3 | 2).varint(value.as_ref().len() as u64).0.extend(value.as_ref());
        self
    }

    pub(super) fn message(&mut self, field: u64, value: &Self) -> &mut Self {
        self.bytes(field, &value.0)
    }

    pub(crate) fn frame(&self) -> Vec<u8> {
        [&(self.0.len() as u32).to_be_bytes()[..], &self.0].concat()
    }

    fn varint(&mut self, mut value: u64) -> &mut Self {
        while value >= 0x80 {
            self.0.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.0.push(value as u8);
        self
    }
}
