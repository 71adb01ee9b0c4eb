//! `am dumpheap` and `perfetto`, and telling whether their files are whole.

use std::{
    io::{self, BufRead, Read},
    time::Duration,
};

use crate::backend::Command;

/// The record `HEAP_DUMP_END`: its tag, a time of 0 and a length of 0.
pub(crate) const HEAP_DUMP_END: [u8; 9] = [0x2c, 0, 0, 0, 0, 0, 0, 0, 0];
pub(crate) const HEAP_DUMP_TIME: Duration = Duration::from_secs(120);

/// Before it, `perfetto` takes only a binary configuration.
pub(crate) const PERFETTO_SINCE: u32 = 29;
/// SELinux lets the tracing service write nowhere else.
pub(crate) const TRACE_FOLDER: &str = "/data/misc/perfetto-traces";
pub(crate) const USUAL_CATEGORIES: [&str; 9] =
    ["sched", "freq", "am", "wm", "gfx", "view", "input", "dalvik", "binder_driver"];

/// Before API 29 it ends at once, and the app writes the file afterwards.
pub(crate) fn dump_heap(package: &str, user: u32, path: &str) -> Command {
    Command::new("am").args(["dumpheap", "--user", &user.to_string(), package, path]).lasting(HEAP_DUMP_TIME)
}

pub(crate) fn trace(seconds: u32, package: Option<&str>, categories: &[&str], path: &str) -> Command {
    Command::new("perfetto")
        .args(["-o", path, "-t", &format!("{seconds}s"), "-b", "64mb"])
        .option("--app", package)
        .args(categories)
        .lasting(Duration::from_secs(seconds.into()))
}

/// A trace is a sequence of packets, each the field 1 of a Protocol Buffers message.
pub(crate) fn is_whole_trace(mut file: impl BufRead) -> io::Result<bool> {
    let mut has_a_packet = false;
    while let Some(tag) = file.by_ref().bytes().next().transpose()? {
        let mut length = 0;
        let mut is_complete = false;
        for (byte, shift) in file.by_ref().bytes().take(9).zip((0..).step_by(7)) {
            let byte = byte?;
            length |= u64::from(byte & 0x7f) << shift;
            is_complete = byte < 0x80;
            if is_complete {
                break;
            }
        }
        if tag != 0x0a || !is_complete || io::copy(&mut file.by_ref().take(length), &mut io::sink())? != length {
            return Ok(false);
        }
        has_a_packet = true;
    }
    Ok(has_a_packet)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_trace_is_whole_only_if_it_ends_with_a_packet(sizes in prop::collection::vec(0..300usize, 0..5), cut in 0..900usize) {
            let (mut trace, mut ends) = (Vec::new(), Vec::new());
            for size in sizes {
                prost::encoding::bytes::encode(1, &vec![0xff_u8; size], &mut trace);
                ends.push(trace.len());
            }
            trace.truncate(cut);
            prop_assert_eq!(is_whole_trace(&trace[..]).unwrap(), ends.contains(&trace.len()));
        }
    }
}
