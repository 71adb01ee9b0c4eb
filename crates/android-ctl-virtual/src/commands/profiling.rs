//! `am dumpheap` and `perfetto`. Their files have the frame of the real formats, and nothing in it.

use android_ctl_core::backend::Output;

use super::{error_output, option, printed, thrown};
use crate::{apps::App, disk::User, phone::Phone};

const HEAP: &[u8] = b"JAVA PROFILE 1.0.3\0\0\0\0\x04\0\0\0\0\0\0\0\0\x1c\0\0\0\0\0\0\0\0\x2c\0\0\0\0\0\0\0\0";
const PACKET: &[u8] = b"\x0a\x02\x40\x01";

pub(super) fn dump_heap(phone: &mut Phone, name: &str, path: &str) -> Output {
    let is_running = App::with_package(phone, name).is_some_and(|app| phone.processes.contains_key(&app));
    let exception = match phone.package(name) {
        Some(package) if is_running && package.manifest.debuggable => None,
        Some(_) if is_running => Some(format!("java.lang.SecurityException: Process not debuggable: {name}")),
        _ => Some(format!("java.lang.IllegalArgumentException: Unknown process: {name}")),
    };
    // The file is made first, and the app says nothing if it cannot fill it.
    _ = phone.write_file(&User::shell(), path, if exception.is_none() { HEAP.to_vec() } else { Vec::new() });
    match exception {
        Some(exception) => thrown(phone, "dumpheap", &exception),
        None => printed(if phone.api() >= 29 { "Waiting for dump to finish...\n" } else { "" }),
    }
}

pub(super) fn perfetto(phone: &mut Phone, words: &[&str]) -> Output {
    let seconds = option(words, "-t").and_then(|time| time.strip_suffix('s')?.parse::<u32>().ok());
    let (Some(path), Some(seconds)) = (option(words, "-o"), seconds) else {
        return error_output("Usage: perfetto", 1);
    };
    phone.uptime_ms += u64::from(seconds) * 1000;
    phone.make_trace_folder();
    _ = phone.write_file(&User::shell(), path, PACKET.repeat(3));
    error_output(format!("perfetto_cmd.cc:1052    Wrote 12 bytes into {path}"), 0)
}
