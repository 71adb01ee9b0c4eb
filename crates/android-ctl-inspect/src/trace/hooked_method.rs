//! What has to be known of a method before its calls can be read.

use std::{
    sync::{Arc, OnceLock, mpsc},
    time::Duration,
};

use android_ctl_core::{Code, Error, Result};

use super::slots::{self, Slots};
use crate::{
    background,
    java::{Method, Process},
};

pub(super) struct HookedMethod {
    pub(super) method: Method,
    /// Whether a call can come past the breakpoint more than once.
    pub(super) starts_with_a_loop: bool,
    slots: Arc<OnceLock<Result<Slots>>>,
}

impl HookedMethod {
    /// Waits up to `timeout` for the slots. Finding them can mean fetching the app's APKs, which then goes on in the
    /// background.
    pub(super) fn of(process: &Arc<Process>, method: Method, timeout: Duration) -> Result<Self> {
        let starts_with_a_loop = process.vm.bytecodes(method.start()).is_ok_and(|code| jumps_to_its_start(&code));
        let hooked = Self { method, starts_with_a_loop, slots: Arc::default() };
        let (sender, found) = mpsc::channel();
        let process = process.clone();
        let method = hooked.method.clone();
        let slots = hooked.slots.clone();
        background::runtime()?.spawn_blocking(move || sender.send(slots.set(slots::of(&process, &method)).is_ok()));
        _ = found.recv_timeout(timeout);
        Ok(hooked)
    }

    pub(super) fn slots(&self) -> Result<&Slots> {
        let early = || Error::new(Code::Busy, "the app's APKs were still being fetched, to find the arguments");
        self.slots.get().ok_or_else(early)?.as_ref().map_err(Error::clone)
    }
}

/// Whether dex or JVM bytecode has a branch back to its first instruction. It does not decode the instructions, since
/// other bytes hardly ever look like a branch by exactly that distance.
fn jumps_to_its_start(code: &[u8]) -> bool {
    let is_back = |distance: i16, at: usize| at > 0 && i64::from(distance) == -(at as i64);
    (0..code.len()).any(|at| match code.get(at..).unwrap_or_default() {
        [0x28, distance, ..] if at % 2 == 0 => is_back((*distance as i8).into(), at / 2),
        [0x29 | 0x32..=0x3d, _, low, high, ..] if at % 2 == 0 => is_back(i16::from_le_bytes([*low, *high]), at / 2),
        [0x99..=0xa7 | 0xc6 | 0xc7, high, low, ..] => is_back(i16::from_be_bytes([*high, *low]), at),
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_branch_to_the_first_instruction_counts() {
        // if-lez p0, +5; add-int/lit8 p0, p0, -1; goto; return p0
        let with_goto = |distance: i8| [0x3d, 0, 5, 0, 0xd8, 0, 0, 0xff, 0x28, distance as u8, 0x0f, 0];
        assert!(jumps_to_its_start(&with_goto(-4)) && !jumps_to_its_start(&with_goto(-2)));
        // add-int/lit8 p0, p0, -1; if-gtz p0, -2
        assert!(jumps_to_its_start(&[0xd8, 0, 0, 0xff, 0x3c, 0, 0xfe, 0xff]));
    }
}
