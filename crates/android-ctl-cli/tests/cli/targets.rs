use android_ctl_tests::fake_adb::FakeAdb;

use crate::Sandbox;

#[test]
fn pairing_never_shows_its_code() {
    let server = FakeAdb::listing("");
    let (sandbox, flag) = (Sandbox::new(), format!("--server=localhost:{}", server.port));
    assert!(sandbox.ok(&["discover", &flag]).contains("192.0.2.5:37001  connect  R5CT1"));
    assert!(
        sandbox
            .ok(&["pair", "192.0.2.5:4000", "123456", "--dry-run", &flag])
            .ends_with("adb pair 192.0.2.5:4000 <hidden>\n")
    );
    assert!(!server.requests().iter().any(|request| request.starts_with("host:pair")));
    assert!(
        sandbox.ok(&["pair", "192.0.2.5:4000", "123 456", &flag]).starts_with("NOT verified (unobservable): pair with")
    );

    for code in ["654321", "333333"] {
        let wrong = sandbox.run(&["pair", "192.0.2.5:4000", code, "-v", &flag]);
        assert!(
            wrong.code == 4 && wrong.stderr.contains("Wrong password") && !wrong.stderr.contains(code),
            "{wrong:?}"
        );
    }
    sandbox.fails(&["pair", "192.0.2.5", "123456", &flag], 2, "HOST:PORT");
    sandbox.fails(&["discover", "--device", "virtual"], 1, "needs adb");
}

mod on_the_rig {
    use std::{
        fs,
        sync::{Arc, Mutex},
    };

    use android_ctl_tests::{
        fake_adb::with_announcements,
        rig::{OwnServer, RigDevice},
    };

    use super::*;

    fn using(port: u16) -> Sandbox {
        Sandbox::new().with("ANDROID_ADB_SERVER_PORT", port)
    }

    fn serial_of(sandbox: &Sandbox, choice: &[&str]) -> String {
        let envelope = sandbox.json(&[&["device-info"], choice].concat());
        envelope["data"]["serial"].as_str().unwrap_or_else(|| panic!("{envelope}")).to_owned()
    }

    fn own_serial(rig: &RigDevice) -> String {
        fs::read_to_string(rig.root.join("data/serialno")).unwrap()
    }

    #[test]
    #[ignore = "needs the rig"]
    fn connecting_and_disconnecting_are_read_back() {
        let (mut rig, server) = (RigDevice::lease(), OwnServer::start());
        let sandbox = using(server.port);
        sandbox.fails(&["wait-until-ready", "--timeout-ms", "200"], 1, "no device is attached");
        assert!(sandbox.ok(&["connect", &rig.serial]).starts_with("verified"));
        assert!(sandbox.ok(&["wait-until-ready"]).contains(&rig.serial));
        rig.unplug();
        rig.plug_in();
        assert!(sandbox.ok(&["connect", &rig.serial]).ends_with("device\n"));
        assert!(sandbox.ok(&["disconnect", &rig.serial]).starts_with("verified"));
        assert!(!server.adb(&["devices"]).contains(&rig.serial));
        sandbox.fails(&["disconnect", &rig.serial], 1, "no network connection");
        rig.unplug();
        sandbox.fails(&["connect", &rig.serial], 4, "failed to connect");
    }

    #[test]
    #[ignore = "needs the rig"]
    fn a_phone_that_is_listed_twice_is_one_device() {
        let (rig, other) = (RigDevice::lease(), RigDevice::lease());
        let server = OwnServer::connected_to(&[&rig.serial, &rig.serial.replace("127.0.0.1", "localhost")]);
        let sandbox = using(server.port);
        let listed = sandbox.json(&["devices"])["data"]["devices"].clone();
        assert_eq!((listed.as_array().unwrap().len(), listed[0]["also"].as_array().unwrap().len()), (1, 1));
        assert_eq!(serial_of(&sandbox, &[]), own_serial(&rig));

        sandbox.ok(&["connect", &other.serial]);
        sandbox.fails(&["battery"], 4, "several devices");
        assert_eq!(serial_of(&sandbox, &["--last"]), own_serial(&rig));
        let id = sandbox.json(&["devices"])["data"]["devices"]
            .as_array()
            .unwrap()
            .iter()
            .find(|entry| entry["serial"] == other.serial)
            .unwrap()["transport_id"]
            .to_string();
        assert_eq!(serial_of(&sandbox, &["--transport-id", &id]), own_serial(&other));
        assert_eq!(serial_of(&sandbox, &["--last"]), own_serial(&other));
        sandbox.fails(&["battery", "--transport-id", "999"], 4, "transport id 999");
        assert_eq!(sandbox.json(&["battery", "--device", "all"])["data"]["outcomes"].as_array().unwrap().len(), 2);
    }

    #[test]
    #[ignore = "needs the rig"]
    fn at_a_terminal_an_answer_is_for_the_device_that_was_shown_last() {
        use std::io::{Read, Write};

        let rigs = [RigDevice::lease(), RigDevice::lease()];
        let home = tempfile::tempdir().unwrap();
        let line = format!(
            "{} uninstall com.example.lab -s {},{}",
            env!("CARGO_BIN_EXE_android-ctl"),
            rigs[0].serial,
            rigs[1].serial
        );
        let mut script = std::process::Command::new("script");
        script.args(["-qec", &line, "/dev/null"]).env("ANDROID_CTL_HOME", home.path());
        let mut child =
            script.stdin(std::process::Stdio::piped()).stdout(std::process::Stdio::piped()).spawn().unwrap();
        let mut shown =
            std::io::BufReader::new(child.stdout.take().unwrap()).bytes().map(|byte| char::from(byte.unwrap()));
        let asked = ["y\n", "n\n"].map(|answer| {
            let mut question = String::new();
            while !question.ends_with("[no] ") {
                question.push(shown.next().unwrap());
            }
            child.stdin.as_ref().unwrap().write_all(answer.as_bytes()).unwrap();
            rigs.iter().find(|rig| question.contains(&rig.serial)).unwrap()
        });
        assert!(shown.collect::<String>().contains("declined") && !child.wait().unwrap().success());
        let was_changed =
            |rig: &RigDevice| rig.phone().take_commands().unwrap().iter().any(|command| command.contains("uninstall"));
        assert_eq!(asked.map(was_changed), [true, false]);
    }

    #[test]
    #[ignore = "needs the rig"]
    fn a_profile_follows_its_phone_and_an_address_does_not() {
        let (mut before, after, server) = (RigDevice::lease(), RigDevice::lease(), OwnServer::start());
        let (announced, serial) = (Arc::new(Mutex::new(String::new())), own_serial(&before));
        let sandbox = using(with_announcements(server.port, announced.clone()));
        sandbox.write("state/android-ctl.toml", "# mine\r\ntimeout = \"20s\"\r\n").ok(&[
            "config",
            "add",
            "pixel",
            "--device",
            &before.serial,
        ]);
        let saved = fs::read_to_string(sandbox.folder.path().join("state/android-ctl.toml")).unwrap();
        assert!(
            saved.starts_with("# mine\r\n") && saved.contains(&format!("[devices.pixel]\r\nserial = \"{serial}\"\r\n")),
            "{saved}"
        );
        sandbox.fails(&["config", "add", "Pixel"], 2, "taken");
        sandbox.ok(&["disconnect", &before.serial]);
        assert_eq!(serial_of(&sandbox, &["--device", "PIXEL"]), serial);
        sandbox.fails(&["battery", "--device", "pixle"], 4, "did you mean pixel?");
        sandbox.write("android-ctl.toml", format!("[devices.{serial}]\nserial = 'PERSONAL'"));
        sandbox.fails(&["battery", "--device", &serial], 4, "also the serial of another");
        sandbox.write("android-ctl.toml", "");

        // Another phone takes the old address, and this one comes back on a new port.
        before.unplug();
        fs::write(before.root.join("data/serialno"), "STRANGER").unwrap();
        before.plug_in();
        sandbox.fails(&["battery", "--device", "pixel"], 4, "another phone is at");
        fs::write(after.root.join("data/serialno"), &serial).unwrap();
        *announced.lock().unwrap() = format!("adb-{serial}-Ab12Cd\t_adb-tls-connect._tcp\t{}\n", after.serial);
        assert_eq!(sandbox.json(&["battery", "--device", "pixel"])["evidence"]["device"], after.serial);

        before.unplug();
        sandbox.fails(&["battery", "--device", &before.serial], 4, &before.serial);
    }
}
