//! The numbers of a dex file, one after another.

#[derive(Clone)]
pub(super) struct Cursor<'a>(pub(super) &'a [u8]);

impl<'a> Cursor<'a> {
    pub(super) fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    pub(super) fn u8(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub(super) fn u16(&mut self) -> Option<u16> {
        self.take(2)?.try_into().ok().map(u16::from_le_bytes)
    }

    pub(super) fn u32(&mut self) -> Option<u32> {
        self.take(4)?.try_into().ok().map(u32::from_le_bytes)
    }

    /// LEB128, with the number of bits that it had.
    fn variable(&mut self) -> Option<(u32, u32)> {
        let mut number = 0;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.u8()?;
            number |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some((number, shift + 7));
            }
        }
        None
    }

    pub(super) fn unsigned(&mut self) -> Option<u32> {
        self.variable().map(|(number, _)| number)
    }

    pub(super) fn signed(&mut self) -> Option<i32> {
        let (number, bits) = self.variable()?;
        let unused = 32_u32.saturating_sub(bits);
        Some((number << unused) as i32 >> unused)
    }

    /// An index that is stored plus one, so that 0 is none.
    pub(super) fn optional(&mut self) -> Option<Option<u32>> {
        self.unsigned().map(|number| number.checked_sub(1))
    }
}

/// A little-endian number of up to 8 bytes, with its sign.
pub(super) fn sign_extended(bytes: &[u8]) -> i64 {
    let fill = if bytes.last().is_some_and(|last| *last >= 0x80) { -1 } else { 0 };
    bytes.iter().rev().fold(fill, |number, byte| number << 8 | i64::from(*byte))
}
