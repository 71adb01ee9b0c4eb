//! `dumpsys meminfo PACKAGE` and `/proc/meminfo`.

use super::{line_after, number_after};
use crate::{
    backend::Command,
    types::{Report, record},
};

record! {
    /// The memory of an app's main process.
    AppMemory {
        /// Its name.
        process: String,
        /// Its id.
        pid: u32,
        /// Its share of all the memory that it uses (PSS).
        total_bytes: u64,
        /// The Java heap's.
        java_heap_bytes: Option<u64>,
        /// The native heap's.
        native_heap_bytes: Option<u64>,
        /// That of code.
        code_bytes: Option<u64>,
        /// That of graphics buffers.
        graphics_bytes: Option<u64>,
        /// How many views are alive.
        views: Option<u32>,
        /// How many activities are, which grows with a leak.
        activities: Option<u32>,
    }

    /// The device's memory.
    DeviceMemory {
        /// All of it.
        total_bytes: u64,
        /// What can be used without ending a process.
        available_bytes: u64,
    }
}

impl Report for AppMemory {}

pub(crate) fn of_app(package: &str) -> Command {
    Command::new("dumpsys").args(["meminfo", package])
}

fn kib_after(dump: &str, key: &str) -> Option<u64> {
    number_after::<u64>(line_after(dump, key)?, "")?.checked_mul(1024)
}

pub(crate) fn parse_app(dump: &str) -> Option<AppMemory> {
    let (pid, rest) = line_after(dump, "** MEMINFO in pid ")?.split_once(" [")?;
    Some(AppMemory {
        process: rest.split(']').next()?.to_owned(),
        pid: pid.parse().ok()?,
        total_bytes: kib_after(dump, "TOTAL ")?,
        java_heap_bytes: kib_after(dump, "Java Heap:"),
        native_heap_bytes: kib_after(dump, "Native Heap "),
        code_bytes: kib_after(dump, "Code:"),
        graphics_bytes: kib_after(dump, "Graphics:"),
        views: number_after(dump, " Views:"),
        activities: number_after(dump, " Activities:"),
    })
}

pub(crate) fn of_device() -> Command {
    Command::new("cat").arg("/proc/meminfo")
}

pub(crate) fn parse_device(text: &str) -> Option<DeviceMemory> {
    Some(DeviceMemory {
        total_bytes: kib_after(text, "MemTotal:")?,
        available_bytes: kib_after(text, "MemAvailable:")?,
    })
}
