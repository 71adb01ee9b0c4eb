//! Java's UTF-8, in dex files and on the JDWP wire: NUL takes two bytes, and each half of a surrogate pair three.

use std::borrow::Cow;

/// A lone surrogate stays what it is. ART also writes ordinary four-byte forms.
pub(crate) fn units(mut bytes: &[u8]) -> Vec<u16> {
    let mut units = Vec::with_capacity(bytes.len());
    while let Some((&first, rest)) = bytes.split_first() {
        let more = (first.leading_ones() as usize).clamp(1, 4) - 1;
        let (tail, rest) = rest.split_at(more.min(rest.len()));
        let start = u32::from(if more == 0 { first } else { first & (0x3f >> more) });
        let point = tail.iter().fold(start, |point, byte| point << 6 | u32::from(byte & 0x3f));
        match u16::try_from(point) {
            Ok(unit) => units.push(unit),
            Err(_) => units.extend(&*char::from_u32(point).unwrap_or('\u{fffd}').encode_utf16(&mut [0; 2])),
        }
        bytes = rest;
    }
    units
}

pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf16_lossy(&units(bytes)).into(), Cow::from)
}

pub(crate) fn encode(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for unit in text.encode_utf16() {
        let low = |shift: u16| 0x80 | (unit >> shift & 0x3f) as u8;
        match unit {
            1..0x80 => bytes.push(unit as u8),
            0..0x800 => bytes.extend([0xc0 | (unit >> 6) as u8, low(0)]),
            _ => bytes.extend([0xe0 | (unit >> 12) as u8, low(6), low(0)]),
        }
    }
    bytes
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_text_comes_back_from_either_form(text in any::<Vec<char>>().prop_map(String::from_iter)) {
            prop_assert!(!encode(&text).contains(&0));
            prop_assert_eq!(decode(&encode(&text)).into_owned(), text.clone());
            prop_assert_eq!(String::from_utf16(&units(text.as_bytes())).unwrap(), text);
        }

        #[test]
        fn any_bytes_give_text(bytes in any::<Vec<u8>>()) {
            prop_assert!(decode(&bytes).chars().count() <= bytes.len());
        }
    }
}
