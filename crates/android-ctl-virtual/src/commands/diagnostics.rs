//! Figures about memory, frames and the processor, and bug reports.

use std::io::{Cursor, Write};

use android_ctl_core::backend::Output;
use zip::{ZipWriter, result::ZipResult, write::SimpleFileOptions};

use super::printed;
use crate::{
    apps::App,
    clock::{local_second, local_time},
    disk::User,
    phone::Phone,
};

const BUG_REPORTS: &str = "/data/user_de/0/com.android.shell/files/bugreports";
const FRAMES_KEPT: u64 = 120;
/// One frame in this many is slow.
const SLOW_EVERY: u64 = 10;
const OLD_COLUMNS: &str = "Flags,IntendedVsync,Vsync,OldestInputEvent,NewestInputEvent,HandleInputStart,AnimationStart,\
    PerformTraversalsStart,DrawStart,SyncQueued,SyncStart,IssueDrawCommandsStart,SwapBuffers,FrameCompleted,\
    DequeueBufferDuration,QueueBufferDuration,";
const NEW_COLUMNS: &str = "Flags,FrameTimelineVsyncId,IntendedVsync,Vsync,InputEventId,HandleInputStart,AnimationStart,\
    PerformTraversalsStart,DrawStart,FrameDeadline,FrameInterval,FrameStartTime,SyncQueued,SyncStart,\
    IssueDrawCommandsStart,SwapBuffers,FrameCompleted,DequeueBufferDuration,QueueBufferDuration,GpuCompleted,";
const MEMORY_TABLE: &str = "                   Pss  Private  Private  SwapPss     Heap     Heap     Heap
                 Total    Dirty    Clean    Dirty     Size    Alloc     Free
                ------   ------   ------   ------   ------   ------   ------
  Native Heap    18200    18000        0       40    32768    24100     8668
  Dalvik Heap     9100     9000        0       24    16384     8192     8192
        TOTAL    61440    41440    12000       64    49152    32292    16860
";
const MEMORY_SUMMARY: [(&str, u32); 7] = [
    ("Java Heap", 12_000),
    ("Native Heap", 18_000),
    ("Code", 11_000),
    ("Stack", 640),
    ("Graphics", 8_000),
    ("Private Other", 3_800),
    ("System", 8_000),
];

fn running(phone: &Phone, name: &str) -> Option<App> {
    phone.processes.keys().copied().find(|app| app.package() == name)
}

fn uptime_line(phone: &Phone) -> String {
    format!("Uptime: {0} Realtime: {0}\n", phone.since_boot_ms())
}

pub(super) fn memory(phone: &Phone, name: &str) -> String {
    let Some(app) = running(phone, name) else { return format!("No process found for: {name}\n") };
    let has_rss = phone.api() >= 30;
    let rows = MEMORY_SUMMARY.map(|(part, size)| {
        let rss = if has_rss && !["Private Other", "System"].contains(&part) {
            format!("{:31}", size * 2)
        } else {
            String::new()
        };
        format!("{part:>20}: {size:8}{rss}\n")
    });
    let (rss, total) = if has_rss {
        ("                        Rss(KB)", "TOTAL PSS:    61440            TOTAL RSS:    99280")
    } else {
        ("", "    TOTAL:    61440")
    };
    format!(
        "Applications Memory Usage (in Kilobytes):\n{}\n** MEMINFO in pid {} [{name}] **\n{MEMORY_TABLE} \n App Summary
                       Pss(KB){rss}\n                        ------\n{} \n           {total}       TOTAL SWAP \
         PSS:       64\n \n Objects
               Views:       48         ViewRootImpl:        1
         AppContexts:        5           Activities: {:8}\n",
        uptime_line(phone),
        phone.writer(app).pid,
        rows.concat(),
        phone.tasks.get(&app).map_or(0, Vec::len),
    )
}

pub(super) fn graphics(phone: &mut Phone, name: &str, options: &[&str]) -> String {
    let api = phone.api();
    let uptime = uptime_line(phone);
    let Some(process) = running(phone, name).and_then(|app| phone.processes.get_mut(&app)) else {
        return format!("No process found for: {name}\n");
    };
    let pid = process.pid;
    let frames = process.frames;
    let slow = frames / SLOW_EVERY;
    if options.contains(&"reset") {
        process.frames = 0;
    }
    // With no frames, every percentile is the histogram's last bucket.
    let (share, usual, worst) = if frames == 0 { ("0.00", 4950, 4950) } else { ("10.00", 8, 40) };
    let legacy = if api >= 31 { format!("Janky frames (legacy): {frames} (100.00%)\n") } else { String::new() };
    let figures = format!(
        "Stats since: 1000000ns\nTotal frames rendered: {frames}\nJanky frames: {slow} ({share}%)\n{legacy}50th \
         percentile: {usual}ms\n\
         90th percentile: {usual}ms\n95th percentile: {worst}ms\n99th percentile: {worst}ms\nNumber Missed Vsync: 0\n\
         Number High input latency: 0\nNumber Slow UI thread: {slow}\nNumber Slow bitmap uploads: 0\n\
         Number Slow issue draw commands: 0\nHISTOGRAM: 5ms=0 8ms={} 40ms={slow} 4950ms=0\n",
        frames - slow
    );
    let window = if options.contains(&"framestats") {
        format!("Window: {name}\n{figures}\n---PROFILEDATA---\n{}---PROFILEDATA---\n\n", frame_rows(api, frames))
    } else {
        String::new()
    };
    format!(
        "Applications Graphics Acceleration Info:\n{uptime}\n** Graphics info for pid {pid} [{name}] **\n\n{figures}\n\
         Profile data in ms:\n\n{window}View hierarchy:\n\nTotal ViewRootImpl: 1\n"
    )
}

fn frame_rows(api: u32, frames: u64) -> String {
    let columns = if api < 31 { OLD_COLUMNS } else { NEW_COLUMNS };
    let rows = (frames.saturating_sub(FRAMES_KEPT)..frames).map(|frame| {
        let start = 1_000_000_000 + frame * 50_000_000;
        let interval = 16_666_666;
        let value = |column| match column {
            // A window's first frame is flagged, to be left out of averages.
            "Flags" => u64::from(frame == 0),
            "FrameTimelineVsyncId" => 5000 + frame,
            "OldestInputEvent" => i64::MAX as u64,
            "NewestInputEvent" | "InputEventId" => 0,
            "FrameInterval" => interval,
            "FrameDeadline" => start + interval,
            "DequeueBufferDuration" | "QueueBufferDuration" => 90_000,
            "IntendedVsync" | "Vsync" => start,
            "FrameCompleted" | "GpuCompleted" => {
                start + if (frame + 1) % SLOW_EVERY == 0 { 40_000_000 } else { 8_000_000 }
            }
            _ => start + 1_000_000,
        };
        columns.split_terminator(',').map(|column| format!("{},", value(column))).collect::<String>() + "\n"
    });
    format!("{columns}\n{}", rows.collect::<String>())
}

pub(super) fn processor(phone: &Phone) -> String {
    let apps = phone.processes.iter().map(|(app, process)| {
        format!("  2.5% {}/{}: 2% user + 0.5% kernel / faults: 310 minor\n", process.pid, app.package())
    });
    format!(
        "Load: 1.2 / 0.9 / 0.7\nCPU usage from 60000ms to 0ms ago ({} to {}):\n  6% 612/system_server: 4% user + 2% \
         kernel / \
         faults: 2048 minor 3 major\n{} +0% 3900/dumpsys: 0% user + 0% kernel\n12% TOTAL: 8% user + 3.5% kernel + \
         0.5% iowait\n",
        local_time(phone.epoch_ms() - 60_000),
        local_time(phone.epoch_ms()),
        apps.collect::<String>()
    )
}

fn archive(name: &str, text: &str) -> ZipResult<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in [("version.txt", "2.0"), ("main_entry.txt", name), (name, text)] {
        archive.start_file(name, SimpleFileOptions::default())?;
        archive.write_all(content.as_bytes())?;
    }
    Ok(archive.finish()?.into_inner())
}

pub(super) fn bug_report(phone: &mut Phone) -> Output {
    let time = local_second(phone.epoch_ms());
    let shell = User::shell();
    let name = format!("bugreport-virtual-VP1A.251205.001-{}", time.replace([' ', ':'], "-"));
    let text = format!("== dumpstate: {time}\nBuild fingerprint: '{}'\n", phone.fingerprint());
    let path = format!("{BUG_REPORTS}/{name}.zip");
    let bytes = archive(&format!("{name}.txt"), &text).unwrap_or_default();
    phone.uptime_ms += 1000;
    // It exits with 0 either way.
    let end = match phone.make_folders(&shell, BUG_REPORTS).and_then(|()| phone.write_file(&shell, &path, bytes)) {
        Ok(()) => format!("OK:{path}"),
        Err(why) => format!("FAIL:could not write {path}: {why}"),
    };
    printed(format!("BEGIN:{path}\nPROGRESS:0/5000\nPROGRESS:2600/5000\nPROGRESS:5100/5200\n{end}\n"))
}
