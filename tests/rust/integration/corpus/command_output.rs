//! Each operation's result for output from real devices, against the corpus's model-labelled values.

use std::{collections::BTreeMap, fs};

use android_ctl_core::{Device, Verification, logs::Level, system::Rotation};
use android_ctl_tests::{corpus, replay::Replay};
use serde::Serialize;
use serde_json::{Value, json};

/// A device whose `command` prints one file of the corpus, and that file's values.
fn devices(folder: &str, command: &str) -> Vec<(Device, BTreeMap<String, String>)> {
    let base = Replay::default().answering("am get-current-user", "0\n");
    let files = corpus::labelled(folder).into_iter().flatten();
    files.map(|(output, values)| (base.clone().answering(command, output).device(), values)).collect()
}

fn json_of(data: impl Serialize) -> Value {
    serde_json::to_value(data).unwrap()
}

/// Compares every value, but those of the keys in `unused`, which no operation reports.
#[track_caller]
fn compare(expected: &BTreeMap<String, String>, unused: &[&str], found: impl Fn(&str) -> Value) {
    for (key, value) in expected.iter().filter(|(key, _)| !unused.contains(&key.as_str())) {
        match found(key) {
            Value::String(text) => assert_eq!(&text, value, "{key}"),
            Value::Number(number) => assert_eq!(number.as_f64(), value.parse().ok(), "{key}"),
            other => assert_eq!(&other.to_string(), value, "{key}"),
        }
    }
}

#[tokio::test]
async fn properties() {
    for (device, expected) in devices("getprop/", "getprop") {
        let all = device.properties().limit(10_000).await.unwrap().data;
        let value = |name: &str| all.items.iter().find(|one| one.name == name).unwrap().value.clone().unwrap();
        compare(&expected, &[], |key| match key.strip_prefix("line_count_of:") {
            Some(name) => value(name).lines().count().into(),
            None if key == "property_count" => all.total.into(),
            None => value(key).into(),
        });
        assert_eq!(device.device_info().await.unwrap().data.model.as_ref(), expected.get("ro.product.model"));
    }
}

#[tokio::test]
async fn battery_and_power() {
    for (device, expected) in devices("dumpsys-battery/", "dumpsys battery") {
        let battery = device.battery().await.unwrap().data;
        let statuses = [None, Some("charging"), Some("discharging"), Some("not_charging"), Some("full")];
        compare(&expected, &["scale"], |key| match key {
            "level" => json!(battery.percent),
            "status" => json!(statuses.iter().position(|status| *status == battery.status.as_deref()).unwrap() + 1),
            "ac_powered" | "usb_powered" => json!(key.starts_with(battery.power.as_deref().unwrap())),
            "temperature_tenths_c" => json!(battery.temperature_c.unwrap() * 10.0),
            _ => json_of(&battery)[key].clone(),
        });
    }
    for (device, expected) in devices("dumpsys-power/", "dumpsys power") {
        let power = device.device_health().await.unwrap().data.power.unwrap();
        let found = json!({
            "wakefulness": power.wakefulness.replacen('a', "A", 1), "is_powered": power.plugged_in,
            "screen_off_timeout_ms": power.screen_timeout_ms, "wake_lock_count": power.wake_locks,
        });
        compare(&expected, &[], |key| found[key].clone());
    }
}

#[tokio::test]
async fn storage() {
    for (device, expected) in devices("df/", "df") {
        let volumes = device.storage().all(true).await.unwrap().data;
        compare(&expected, &[], |key| {
            let Some((column, path)) = key.split_once(':') else { return volumes.total.into() };
            let volume = volumes.items.iter().find(|volume| volume.path == path).unwrap();
            let bytes = [("size", volume.total_bytes), ("used", volume.used_bytes), ("available", volume.free_bytes)];
            let bytes = bytes.into_iter().find(|(name, _)| *name == column).unwrap().1;
            let gib = (bytes as f64 / f64::from(1 << 30) * 10.0).round() / 10.0;
            if expected[key].ends_with('G') { format!("{gib}G").into() } else { (bytes / 1024).into() }
        });
    }
}

#[tokio::test]
async fn packages() {
    for (device, expected) in devices("dumpsys-package/", "dumpsys package") {
        let app = device.app_info(&expected["package"]).await.unwrap().data;
        let camera =
            app.permissions.iter().find(|one| one.name == "android.permission.CAMERA").and_then(|one| one.granted);
        let found = json!({
            "package": app.package, "versionName": app.version_name, "versionCode": app.version_code, "minSdk": app.min_sdk, "targetSdk": app.target_sdk,
            "uid": app.uid, "firstInstallTime": app.installed, "granted:android.permission.CAMERA": camera,
        });
        compare(&expected, &[], |key| found[key].clone());
        assert_ne!(device.intent_filters(&app.package).await.unwrap().data.total, 0);
    }
    for (device, expected) in devices("pm-list-packages/", "cmd package list packages --show-versioncode") {
        let apps = device.list_apps().system(true).await.unwrap().data;
        let version = |package| json!(apps.items.iter().find(|app| app.package == package).unwrap().version_code);
        compare(&expected, &[], |key| {
            key.strip_prefix("versionCode:").map_or(apps.total.into(), |package| version(package.to_owned()))
        });
    }
}

#[tokio::test]
async fn starts() {
    for (output, expected) in corpus::labelled("am-start/").into_iter().flatten() {
        let replay = Replay::default().answering("am start", output).answering("cmd package resolve", "a.b/.C");
        let replay = replay.answering("ps", "USER PID RSS S NAME\nroot 1 0 S init");
        let replay = replay.answering("am get", "0").answering("dumpsys package", "Packages:\n Package [a.b]\n");
        match replay.device().startup_time("a.b").runs(1).await {
            Ok(times) => {
                let start = &times.data.runs[0];
                let found = json!({"ok": true, "launch_state": start.state.as_ref().unwrap().to_uppercase(), "total_time_ms": start.total_ms, "wait_time_ms": start.wait_ms});
                compare(&expected, &["status", "component"], |key| found[key].clone());
            }
            Err(error) => assert!(expected["ok"] == "false" && error.message().contains(&expected["error"]), "{error}"),
        }
    }
}

#[tokio::test]
async fn performance() {
    for (device, expected) in devices("dumpsys-cpuinfo/", "dumpsys cpuinfo") {
        let cpu = device.cpu().await.unwrap().data;
        let found = json!({
            "load_1min": cpu.load[0], "total_percent": cpu.total_percent, "process_count": cpu.process_count,
            "top_process": cpu.processes[0].name, "top_process_percent": cpu.processes[0].percent,
        });
        compare(&expected, &[], |key| found[key].clone());
    }
    for (device, expected) in devices("dumpsys-meminfo/", "dumpsys meminfo") {
        let memory = device.memory("a.b").await.unwrap().data;
        let [total, native, java] = [Some(memory.total_bytes), memory.native_heap_bytes, memory.java_heap_bytes]
            .map(|bytes| bytes.map(|bytes| bytes / 1024));
        let found = json!({"package": memory.process, "total_pss_kb": total, "native_heap_pss_kb": native, "summary_java_heap_kb": java});
        compare(&expected, &[], |key| found.get(key).cloned().unwrap_or(json_of(&memory)[key].clone()));
    }
    for (device, expected) in devices("dumpsys-gfxinfo", "dumpsys gfxinfo") {
        let frames = device.frame_stats("a.b").recent(true).await.unwrap().data;
        compare(&expected, &["framestats_columns"], |key| match (key, frames.recent_ms.as_deref()) {
            ("package", _) => json!(frames.process),
            ("framestats_rows", Some(recent)) => recent.len().into(),
            (_, Some([first, ..])) if key.starts_with("first_frame") => {
                let nanoseconds: f64 = expected[key].parse().unwrap();
                json!(if (nanoseconds / 1e6 - first).abs() < 0.01 { nanoseconds } else { *first })
            }
            _ => json_of(&frames)[key.trim_end_matches("_frames")].clone(),
        });
    }
    for (device, expected) in devices("ps/", "ps") {
        let all = device.processes().limit(10_000).await.unwrap().data;
        compare(&expected, &[], |key| match key.split_once(':') {
            Some(("pid_of", name)) => json!(all.items.iter().filter(|one| one.name == name).map(|one| one.pid).min()),
            Some((_, pid)) => json!(all.items.iter().find(|one| one.pid.to_string() == pid).unwrap().name),
            None => all.total.into(),
        });
    }
}

#[tokio::test]
async fn notifications() {
    for (device, expected) in devices("dumpsys-notification/", "dumpsys notification") {
        let all = device.notifications().await.unwrap().data;
        compare(&expected, &[], |key| {
            key.split_once('.').map_or(all.total.into(), |(at, field)| {
                json_of(&all.items[at.parse::<usize>().unwrap()])[field].clone()
            })
        });
    }
}

#[tokio::test]
async fn rotation() {
    for (dump, expected) in corpus::labelled("dumpsys-window")
        .into_iter()
        .flatten()
        .filter(|(_, values)| values.contains_key("display0_rotation"))
    {
        let replay = Replay::default().answering("dumpsys window displays", dump).answering("getprop", "36");
        let device =
            replay.answering("wm size", format!("Physical size: {}", expected["display0_initial_size"])).device();
        let rotation =
            [Rotation::Portrait, Rotation::Landscape][expected["display0_rotation"].parse::<usize>().unwrap()];
        assert_eq!(device.set_rotation(rotation).await.unwrap().verification, Verification::StateReadBack);
    }
}

#[tokio::test]
async fn logs_and_their_problems() {
    for (device, expected) in devices("logcat-threadtime/", "logcat") {
        let (all, errors) =
            (device.logs().await.unwrap().data.total, device.logs().level(Level::Error).await.unwrap().data.total);
        let fatal = device.problems().await.unwrap().data.problems;
        let logged = device.problems().logged(true).limit(100).await.unwrap().data.problems;
        let first = json_of(fatal.last().or(logged.last()));
        let (causes, crashes) =
            (first["causes"].as_array(), fatal.iter().filter(|one| one.kind.to_string() == "java_crash").count());
        compare(&expected, &[], |key| match key {
            "entry_count" => all.into(),
            "error_entry_count" => errors.into(),
            "fatal_exception_count" => crashes.into(),
            "anr_package" | "crash_package" => first["process"].clone(),
            "anr_pid" | "crash_pid" => first["pid"].clone(),
            "anr_reason" => first["causes"][0]["message"].clone(),
            "exception_class" => first["causes"][0]["name"].clone(),
            "top_frame" => first["causes"][0]["frames"][0].clone(),
            "root_cause_class" => causes.unwrap().last().unwrap()["name"].clone(),
            "caused_by_count" => (causes.unwrap().len() - 1).into(),
            _ => panic!("{key}"),
        });
    }
}

#[tokio::test]
async fn a_native_crash() {
    for (tombstone, expected) in corpus::labelled("native-crash/").into_iter().flatten() {
        // It was saved without the headers that the log gives it.
        let log: String =
            tombstone.lines().map(|line| format!("01-01 00:00:00.000 70 70 F DEBUG   : {line}\n")).collect();
        let crash =
            Replay::default().answering("logcat", log).device().problems().await.unwrap().data.problems.remove(0);
        let (cause, last_word) = (&crash.causes[0], |text: &str| text.rsplit(' ').next().unwrap().to_owned());
        let found = json!({
            "process": crash.process, "pid": crash.pid, "tid": crash.thread, "signal": cause.name, "fault_addr": last_word(&cause.message),
            "frame_count": cause.frames.len(), "top_frame_library": last_word(&cause.frames[0]),
        });
        compare(&expected, &[], |key| found[key].clone());
    }
}

#[tokio::test]
async fn real_apks_are_installed_as_the_packages_that_they_are() {
    let Some(folder) = corpus::folder("apk") else { return };
    let sources = fs::read_to_string(folder.join("SOURCES.tsv")).unwrap();
    let apks: Vec<_> = sources
        .lines()
        .filter(|line| line.split('\t').next().unwrap().ends_with(".apk") && !line.contains("lone"))
        .collect();
    assert!(!apks.is_empty());
    for line in apks {
        let device = Device::new(android_ctl_virtual::VirtualPhone::default(), Default::default());
        let installed =
            device.install(folder.join(line.split('\t').next().unwrap())).allow_old_target(true).await.unwrap();
        assert!(installed.verified && line.contains(&format!("package={} ", installed.data.package)), "{line}");
    }
}
