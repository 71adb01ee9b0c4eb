//! What crosses a relay, as pure functions.
//!
//! Towards the phone go a length on a line and that many bytes; a length of 0 ends the program's input. Back comes the
//! program's output as it is, with notes between two random marks at any point in it.

use android_ctl_support::random_token;
use memchr::memmem;

use crate::types::{Code, Error, Result};

/// A pipe takes this much whole or not at all, so a cancelled write leaves no half of a frame.
const LARGEST_FRAME: usize = 4096;
const LARGEST_PIECE: usize = LARGEST_FRAME - "4096\n".len();
const LONGEST_ESCAPE: usize = 5;

pub(super) const END_OF_INPUT: &[u8] = b"0\n";
/// Ends the program and all that it started. A shell that has not been given one yet understands it too.
pub(super) const HANG_UP: &[u8] = b"exit\n";

/// Writes the first of `bytes` so that mksh's `print` gives them back: a shell's variable cannot hold a NUL. Returns
/// at most `limit` bytes, and moves `bytes` past what they stand for.
pub(super) fn escape(bytes: &mut &[u8], limit: usize) -> Vec<u8> {
    let mut escaped = Vec::with_capacity(limit.min(bytes.len()));
    while let [byte, rest @ ..] = bytes
        && escaped.len() + LONGEST_ESCAPE <= limit
    {
        match byte {
            0 if rest.first().is_some_and(u8::is_ascii_digit) => escaped.extend(br"\0000"),
            0 => escaped.extend(br"\0"),
            b'\\' => escaped.extend(br"\\"),
            other => escaped.push(*other),
        }
        *bytes = rest;
    }
    escaped
}

/// The frames that carry `bytes` to the program's input.
pub(super) fn of_input(mut bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    std::iter::from_fn(move || {
        let piece = escape(&mut bytes, LARGEST_PIECE);
        (!piece.is_empty()).then(|| [format!("{}\n", piece.len()).into_bytes(), piece].concat())
    })
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Part {
    Output(Vec<u8>),
    /// A letter for its kind, and then its text.
    Note(Vec<u8>),
}

/// Cuts a shell's output into parts.
pub(super) struct Demultiplexer {
    pub(super) mark: String,
    buffer: Vec<u8>,
}

impl Demultiplexer {
    /// Output that ends in the start of the mark is held back, so that start is a byte that text does not have.
    pub(super) fn new() -> Result<Self> {
        Ok(Self { mark: format!("\x1e{}", random_token(12)?), buffer: Vec::new() })
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.buffer.extend_from_slice(bytes);
    }

    pub(super) fn pop(&mut self) -> Result<Option<Part>> {
        let mark = self.mark.as_bytes();
        let unfinished = || (1..mark.len()).find(|length| self.buffer.ends_with(&mark[..*length])).unwrap_or(0);
        let output = memmem::find(&self.buffer, mark).unwrap_or_else(|| self.buffer.len() - unfinished());
        if output > 0 {
            let rest = self.buffer.split_off(output);
            return Ok(Some(Part::Output(std::mem::replace(&mut self.buffer, rest))));
        }
        let after = self.buffer.strip_prefix(mark).unwrap_or_default();
        match memmem::find(after, mark) {
            Some(length) => {
                let note = after[..length].to_vec();
                self.buffer.drain(..length + 2 * mark.len());
                Ok(Some(Part::Note(note)))
            }
            None if after.len() > LARGEST_FRAME => Err(protocol_error()),
            None => Ok(None),
        }
    }
}

pub(super) fn protocol_error() -> Error {
    Error::new(Code::CommandFailed, "the shell's output arrived damaged").with_hint("`android-ctl doctor` may say why")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// What `print` does with the escapes that are used.
    fn printed(mut text: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        while let [first, rest @ ..] = text {
            let (byte, length) = match (first, rest) {
                (b'\\', [b'\\', ..]) => (b'\\', 2),
                (b'\\', [b'0', digits @ ..]) => {
                    let digits: Vec<_> = digits.iter().take(3).take_while(|c| (b'0'..b'8').contains(c)).collect();
                    (digits.iter().fold(0u8, |sum, digit| sum.wrapping_mul(8) + (**digit - b'0')), 2 + digits.len())
                }
                _ => (*first, 1),
            };
            bytes.push(byte);
            text = &text[length..];
        }
        bytes
    }

    fn tricky(longest: usize) -> impl Strategy<Value = Vec<u8>> {
        prop::collection::vec(prop_oneof![any::<u8>(), prop::sample::select(&b"\0\\07\n\x1e"[..])], 0..longest)
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn input_arrives_whole_in_frames_that_a_pipe_cannot_split(pattern in tricky(40), copies in 1..300usize) {
            let sent = pattern.repeat(copies);
            let mut received = Vec::new();
            for frame in of_input(&sent) {
                prop_assert!(frame.len() <= LARGEST_FRAME && !frame.contains(&0));
                let (length, piece) = frame.split_at(memchr::memchr(b'\n', &frame).unwrap() + 1);
                prop_assert_eq!(length, format!("{}\n", piece.len()).into_bytes());
                received.extend(printed(piece));
            }
            prop_assert_eq!(received, sent);
        }

        #[test]
        fn notes_are_found_anywhere_in_output_of_any_packet_size(
            sent in prop::collection::vec((tricky(60), tricky(60)), 1..5),
            packet_size in 1..90usize,
        ) {
            let mut demultiplexer = Demultiplexer::new().unwrap();
            let mark = demultiplexer.mark.clone().into_bytes();
            let wire: Vec<u8> = sent.iter().flat_map(|(out, note)| [&out[..], &mark, note, &mark].concat()).collect();
            let (mut received, mut output) = (Vec::new(), Vec::new());
            for packet in wire.chunks(packet_size) {
                demultiplexer.push(packet);
                while let Some(part) = demultiplexer.pop().unwrap() {
                    match part {
                        Part::Output(bytes) => output.extend(bytes),
                        Part::Note(note) => received.push((std::mem::take(&mut output), note)),
                    }
                }
            }
            prop_assert_eq!(received, sent);
        }
    }

    #[test]
    fn text_is_never_held_back_and_a_note_cannot_grow_for_ever() {
        let mut demultiplexer = Demultiplexer::new().unwrap();
        demultiplexer.push(b"0123456789abcdef");
        assert_eq!(demultiplexer.pop().unwrap(), Some(Part::Output(b"0123456789abcdef".into())));
        demultiplexer.push(&[demultiplexer.mark.as_bytes(), &[b'e'; LARGEST_FRAME + 1]].concat());
        assert!(demultiplexer.pop().unwrap_err().message().contains("damaged"));
    }
}
