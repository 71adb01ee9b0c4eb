//! Android's binary XML, and the chunks that it shares with `resources.arsc`. No tree is built, so neither nesting nor
//! repeated strings cost memory.

/// The type of a chunk that holds strings.
pub const STRING_POOL: u16 = 0x0001;
const RESOURCE_IDS: u16 = 0x0180;
const START_TAG: u16 = 0x0102;
const END_TAG: u16 = 0x0103;

/// In bytes. Longer strings are not read.
const LONGEST_STRING: usize = 2048;

/// The value of an attribute or of a resource.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    /// A string.
    Text(String),
    /// An integer.
    Number(u32),
    /// A boolean.
    Flag(bool),
    /// The id of a resource.
    Reference(u32),
}

impl Value {
    /// Decodes a `Res_value` from its type and data. `strings` is the string pool chunk. `None` for any other type.
    pub fn read(strings: &[u8], kind: u8, data: u32) -> Option<Self> {
        match kind {
            0x01 | 0x07 => Some(Self::Reference(data)),
            0x03 => string(strings, data).map(Self::Text),
            0x10 | 0x11 => Some(Self::Number(data)),
            0x12 => Some(Self::Flag(data != 0)),
            _ => None,
        }
    }

    /// The integer, if it is one.
    pub fn number(self) -> Option<u32> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    pub(super) fn text(self) -> Option<String> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

/// A start tag and its attributes.
#[derive(Clone, Copy, Default)]
pub struct Tag<'a> {
    /// How many tags enclose it. The root's depth is 0.
    pub depth: usize,
    bytes: &'a [u8],
    strings: &'a [u8],
    ids: &'a [u8],
}

/// Calls `visit` for each start tag. Returns `None` if the document is damaged, or as soon as `visit` returns `None`.
pub fn walk<'a>(bytes: &'a [u8], mut visit: impl FnMut(Tag<'a>) -> Option<()>) -> Option<()> {
    let mut tag = Tag::default();
    for (kind, chunk) in chunks(body(bytes.get(..u32_at(bytes, 4)? as usize)?)?) {
        match kind {
            STRING_POOL if tag.depth == 0 => tag.strings = chunk,
            RESOURCE_IDS if tag.depth == 0 => tag.ids = body(chunk)?,
            START_TAG => {
                visit(Tag { bytes: body(chunk)?, ..tag })?;
                tag.depth += 1;
            }
            END_TAG if tag.depth == 1 => return Some(()),
            END_TAG => tag.depth = tag.depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}

impl Tag<'_> {
    /// The tag's name, such as `activity`.
    pub fn name(&self) -> Option<String> {
        string(self.strings, u32_at(self.bytes, 4)?)
    }

    /// The value of one of Android's own attributes, found by its resource id.
    pub fn by_id(&self, id: u32) -> Option<Value> {
        let id_of = |attribute| u32_at(self.ids, (u32_at(attribute, 4)? as usize).checked_mul(4)?);
        self.value(self.attributes()?.find(|attribute| id_of(attribute) == Some(id))?)
    }

    /// The text of an attribute that has no namespace.
    pub fn by_name(&self, name: &str) -> Option<String> {
        let name_of = |attribute: &[u8]| string(self.strings, u32_at(attribute, 4)?);
        let is_it = |found: &&[u8]| u32_at(found, 0) == Some(u32::MAX) && name_of(found).as_deref() == Some(name);
        self.value(self.attributes()?.find(is_it)?)?.text()
    }

    /// Each holds a namespace, a name, the text as written, and then a type at 15 and a value at 16.
    fn attributes(&self) -> Option<impl Iterator<Item = &[u8]>> {
        let [start, size, count] = [8, 10, 12].map(|at| u16_at(self.bytes, at).map(usize::from));
        Some(self.bytes.get(start?..)?.chunks_exact(size.filter(|size| *size > 0)?).take(count?))
    }

    fn value(&self, attribute: &[u8]) -> Option<Value> {
        Value::read(self.strings, *attribute.get(15)?, u32_at(attribute, 16)?)
    }
}

fn string(pool: &[u8], index: u32) -> Option<String> {
    let offset = u32_at(body(pool)?, (index as usize).checked_mul(4)?)?;
    let entry = pool.get(u32_at(pool, 20)? as usize..)?.get(offset as usize..)?;
    let is_utf8 = u32_at(pool, 16)? & 0x100 != 0;
    let (encoding, bytes) = if is_utf8 {
        // The length in characters comes before the length in bytes.
        let (length, text) = utf8_length(utf8_length(entry)?.1)?;
        (encoding_rs::UTF_8, text.get(..length)?)
    } else {
        (encoding_rs::UTF_16LE, entry.get(2..2 + 2 * usize::from(u16_at(entry, 0)?))?)
    };
    (bytes.len() <= LONGEST_STRING).then(|| encoding.decode_without_bom_handling(bytes).0.into_owned())
}

fn utf8_length(bytes: &[u8]) -> Option<(usize, &[u8])> {
    match bytes {
        [high @ 0x80..=0xff, low, rest @ ..] => Some((usize::from(high & 0x7f) << 8 | usize::from(*low), rest)),
        [length, rest @ ..] => Some((usize::from(*length), rest)),
        [] => None,
    }
}

/// Splits bytes into chunks, each with its type. It stops at the first damaged one.
pub fn chunks(mut rest: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let (chunk, after) = rest.split_at_checked(u32_at(rest, 4)? as usize)?;
        rest = after;
        Some((u16_at(chunk, 0)?, chunk))
    })
}

/// The part of a chunk after its header. A header starts with the type, the header's size and the chunk's size.
pub fn body(chunk: &[u8]) -> Option<&[u8]> {
    chunk.get(u16_at(chunk, 2)?.into()..)
}

/// The little-endian `u16` at an offset, or `None` if that is out of range.
pub fn u16_at(bytes: &[u8], at: usize) -> Option<u16> {
    bytes.get(at..)?.first_chunk().copied().map(u16::from_le_bytes)
}

/// The little-endian `u32` at an offset, or `None` if that is out of range.
pub fn u32_at(bytes: &[u8], at: usize) -> Option<u32> {
    bytes.get(at..)?.first_chunk().copied().map(u32::from_le_bytes)
}
