use android_ctl_tests::{corpus, fake_adb::FakeAdb, rig::RigDevice};
use android_ctl_virtual::Fault;

use crate::Sandbox;

fn facing(server: &FakeAdb) -> Sandbox {
    Sandbox::new().with("ANDROID_ADB_SERVER_PORT", server.port)
}

#[test]
fn devices_that_are_not_ready_are_listed_and_do_not_get_in_the_way() {
    let serial = "adb-ABC123-xyz (2)._adb-tls-connect._tcp";
    let server =
        FakeAdb::listing(&format!("A offline\n{serial} device product:p model:m transport_id:7\nC unauthorized\n"));
    let sandbox = facing(&server);
    let listed = sandbox.json(&["devices"]);
    let states: Vec<_> = listed["data"]["devices"].as_array().unwrap().iter().map(|device| &device["state"]).collect();
    assert_eq!(states, ["offline", "unauthorized", "device"]);
    assert!(sandbox.run(&["doctor"]).stderr.contains("API level 34"));
    assert!(server.contacted().iter().all(|contacted| contacted == serial));
    sandbox.fails(&["screen", "--device", "C"], 4, "accept the debugging prompt");
}

#[test]
fn with_several_devices_one_must_be_chosen() {
    let server = FakeAdb::listing("A device\nB device\n");
    facing(&server).fails(&["key", "home"], 4, "adb lists A (device), B (device)");
    facing(&server).fails(&["key", "home", "--device", "Z"], 4, "Z is not attached");
    assert_eq!(server.contacted(), [""; 0]);
    let inherited = facing(&server).with("ANDROID_SERIAL", "B");
    inherited.run(&["foreground-app"]);
    inherited.run(&["foreground-app", "--device", "A"]);
    assert_eq!(server.contacted(), ["B", "A"]);
}

#[test]
fn adb_root_is_verified_by_the_uid_of_a_new_shell() {
    facing(&FakeAdb::listing("user device\n")).fails(&["adb-root", "on"], 1, "production builds");
    let server = FakeAdb::listing("userdebug device\n");
    assert!(facing(&server).ok(&["adb-root", "on"]).contains("it was shell, and is root"));
    facing(&server).fails(&["shell", "id"], 3, "risk: root");
    assert!(facing(&server).ok(&["adb-root", "off"]).contains("it was root, and is shell"));
}

#[test]
#[ignore = "needs the rig"]
fn on_the_rig_a_server_is_started_without_a_word_on_our_streams() {
    // Only the rig keeps a new server away from this computer's phones.
    let _rig = RigDevice::lease();
    let mut sandbox = Sandbox::new().with("ADB_PATH", "");
    for name in ["PATH", "HOME", "ADB_USB", "ADB_MDNS", "ADB_EMU"] {
        sandbox = sandbox.with(name, std::env::var(name).unwrap());
    }
    assert!(sandbox.ok(&["devices"]).starts_with("no devices\n"));
}

#[test]
#[ignore = "needs the rig"]
fn on_the_rig_real_screens_arrive_whole() {
    let Some(screens) = corpus::screens() else { return };
    let rig = RigDevice::lease();
    let sandbox = Sandbox::new().with("ANDROID_ADB_SERVER_PORT", 5037).with("ANDROID_SERIAL", &rig.serial);
    let texts = |envelope: serde_json::Value| {
        envelope["data"]["elements"].as_array().unwrap().iter().map(|e| e["labels"].clone()).collect::<Vec<_>>()
    };
    for (name, dump) in screens {
        std::fs::write(sandbox.folder.path().join("d.xml"), &dump).unwrap();
        rig.phone().heal().unwrap();
        rig.phone().inject(Fault::Dump(String::from_utf8_lossy(&dump).into_owned())).unwrap();
        assert_eq!(
            texts(sandbox.json(&["screen", "--route", "shell"])),
            texts(sandbox.json(&["screen", "--file", "d.xml"])),
            "{name}"
        );
    }
}
