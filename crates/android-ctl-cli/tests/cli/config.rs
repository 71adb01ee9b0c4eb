use std::{fs, path::Path};

use crate::Sandbox;

const FILE: &str =
    "default = \"desk\"\ntimeout = \"9s\"\n\n[devices.pixel]\nserial = \"R5CT1\"\n\n[groups]\ndesk = [\"pixel\"]\n";

impl Sandbox {
    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }
}

#[test]
fn each_value_says_where_it_came_from() {
    let sandbox = Sandbox::new().with("ANDROID_CTL_TIMEOUT", "7s");
    sandbox.write("state/android-ctl.toml", "\ntimeout = \"1s\"\n").write("android-ctl.toml", FILE);
    let shown = sandbox.json(&["config", "show", "--timeout", "3s"]);
    let timeouts = shown["data"]["settings"].as_array().unwrap().iter().filter(|setting| setting["name"] == "timeout");
    let timeouts: Vec<_> =
        timeouts.map(|setting| (setting["source"].as_str().unwrap(), setting["in_effect"] == true)).collect();
    assert_eq!(timeouts[..2], [("--timeout", true), ("ANDROID_CTL_TIMEOUT", false)]);
    assert!(
        timeouts[2].0.ends_with("android-ctl.toml:2")
            && !timeouts[2].0.contains("state")
            && timeouts[3].0.contains("state")
    );
    assert!(shown["data"]["profiles"][0]["source"].as_str().unwrap().ends_with("android-ctl.toml:4"));
}

#[test]
fn an_oddly_saved_file_reads_as_a_clean_one() {
    let sandbox = Sandbox::new();
    let clean = sandbox.write("android-ctl.toml", FILE).json(&["config", "show"])["data"].clone();
    let utf16: Vec<_> = format!("\u{feff}{FILE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let odd = [
        format!("\u{feff}{FILE}"),
        FILE.replace('\n', "\r\n"),
        FILE.replace('\n', " \t\n"),
        FILE.replace("R5CT1", " R5CT1 "),
        FILE.replace("[\"pixel", "[\"PIXEL"),
    ];
    for content in odd.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(sandbox.write("android-ctl.toml", content).json(&["config", "show"])["data"], clean);
    }
}

#[test]
fn a_mistake_is_refused_with_its_line() {
    let sandbox = Sandbox::with_virtual_phone();
    for (right, wrong, saying) in [
        ("timeout", "timout", "line 2: unknown field `timout`"),
        ("serial", "Serial", "line 5: unknown field `Serial`"),
        ("\"9s\"", "9", "line 2: invalid type"),
        ("\"9s\"", "\"9\"", "line 2: \"9\" is not a time"),
        ("\"9s\"", "\u{201c}9s\u{201d}", "line 2: "),
        ("\"desk\"", "\"dsek\"", "line 1: there is no profile \"dsek\""),
        ("[\"pixel\"]", "[\"pixle\"]", "line 8: there is no profile \"pixle\"\nhint: did you mean pixel?"),
        ("R5CT1", "10.0.0.5:5555", "line 5: `serial` is the phone's own"),
        ("serial = \"R5CT1\"", "", "line 4: the profile pixel needs"),
        ("desk =", "Pixel =", "line 8: the name Pixel is used twice"),
        ("devices.pixel", "devices.all", "line 4: the name all is reserved"),
    ] {
        sandbox.write("android-ctl.toml", FILE.replace(right, wrong)).fails(&["battery"], 2, saying);
    }
    sandbox.write("android-ctl.toml", format!("a = {}", "[".repeat(100_000))).fails(&["battery"], 2, "line 1");
    sandbox.write("android-ctl.toml", "#".repeat(2 << 20)).fails(&["battery"], 2, "limit of 1 MiB");
    sandbox.write("android-ctl.toml", b"\n# caf\xe9\n").fails(&["battery"], 2, "is not UTF-8 at line 2");
}

#[test]
fn a_project_can_only_tighten_safety() {
    let sandbox = Sandbox::with_virtual_phone();
    sandbox.write("android-ctl.toml", "safety = \"permissive\"").fails(&["reboot"], 3, "must approve");
    sandbox.write("android-ctl.toml", "safety = \"Strict\"").fails(&["set-wifi", "off"], 3, "strict refuses");
    sandbox.write("state/android-ctl.toml", "safety = \"read-only\"").fails(&["wake"], 3, "read-only refuses");
    sandbox.ok(&["set-wifi", "off", "--safety", "permissive"]);

    sandbox.write("state/android-ctl.toml", "").write("android/settings.gradle", "");
    let below =
        sandbox.command(&["set-wifi", "on"]).current_dir(sandbox.folder.path().join("android")).output().unwrap();
    assert_eq!(below.status.code(), Some(3));
}

#[test]
fn a_project_cannot_choose_a_backend_that_may_be_root() {
    let sandbox = Sandbox::with_virtual_phone();
    let allowed = || sandbox.json(&["backend"])["data"]["allowed"].to_string();
    for (named, in_effect) in [("root", "auto"), ("adb, ROOT", "auto"), ("shizuku", "auto"), ("adb", "adb")] {
        sandbox.write("android-ctl.toml", format!("backend = {named:?}"));
        assert_eq!(allowed(), format!("[{in_effect:?}]"), "{named}");
    }
    sandbox.write("android-ctl.toml", "").write("state/android-ctl.toml", "backend = \"adb,root\"");
    assert_eq!(allowed(), r#"["adb","root"]"#);
    sandbox.fails(&["backend", "--backend", "adb,su"], 2, "is not a backend");
}

#[test]
fn the_projects_app_stands_for_a_missing_package() {
    let sandbox = Sandbox::with_virtual_phone();
    sandbox.fails(&["app-info"], 2, "not in a project");
    let module = |id: &str| {
        format!(
            "plugins {{ id(\"com.android.application\") }}\nandroid {{\n  defaultConfig {{ applicationId = \"{id}\" }}\n}}\n"
        )
    };
    sandbox.write("settings.gradle.kts", "include(\":app\")").write("app/build.gradle.kts", module("com.example.shop"));
    let granted = sandbox.ok(&["grant", "CAMERA"]);
    assert!(
        granted.contains("in com.example.shop") && granted.contains("note: the app is com.example.shop, from app"),
        "{granted}"
    );
    assert_eq!(
        sandbox.json(&["set-app-op", "com.example.lab", "CAMERA", "ignore"])["evidence"].get("package_from"),
        None
    );

    sandbox.write("settings.gradle.kts", "include(\":app\", \":wear\")");
    sandbox.write("wear/build.gradle.kts", module("com.example.wear")).fails(&["project-app"], 1, "com.example.wear");
    sandbox.write("android-ctl.toml", "package = \"com.example.lab\"");
    assert!(sandbox.ok(&["project-app", "--device", "absent"]).starts_with("com.example.lab, from "));
}

#[test]
fn the_generated_docs_are_current() {
    for (arguments, file) in [(&["reference"][..], "operations.md"), (&["config", "schema"], "android-ctl.schema.json")]
    {
        let committed =
            fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(file)).unwrap();
        assert!(Sandbox::new().ok(arguments) == committed, "run: android-ctl {} > docs/{file}", arguments.join(" "));
    }
}

#[test]
fn every_source_adds_to_the_limits_and_a_misspelt_name_is_an_error() {
    let sandbox = Sandbox::with_virtual_phone();
    sandbox.write("state/android-ctl.toml", "deny = [\"Reboot\"]\nallow = [\"system\", \"screen\"]");
    sandbox.write("android-ctl.toml", "deny = []\nallow = [\"system\", \"logs\"]");
    for refused in ["reboot", "logs", "screen", "storage"] {
        sandbox.fails(&[refused, "--deny", "network", "--deny=storage", "--allow-destructive"], 3, "rules deny");
    }
    sandbox.ok(&["battery"]);
    sandbox.fails(&["--deny", "battery", "battery", "--deny=reboot"], 2, "both before and after");
    sandbox.fails(&["battery", "--deny", "uninstal"], 2, "did you mean uninstall?");
    sandbox.write("android-ctl.toml", "\napp = []").fails(&["battery"], 2, "line 2: `app` is empty");
    // Not even a broken file keeps a person from halting.
    sandbox.ok(&["halt"]);
}

#[test]
fn a_project_cannot_redefine_the_users_profile() {
    let sandbox = Sandbox::new();
    sandbox.write("state/android-ctl.toml", "[devices.test]\nserial = 'LAB'");
    sandbox.write("android-ctl.toml", "[devices.TEST]\nserial = 'PERSONAL'");
    let shown = sandbox.ok(&["config", "show"]);
    assert!(shown.contains("LAB") && !shown.contains("PERSONAL") && shown.contains("cannot redefine"), "{shown}");
}
