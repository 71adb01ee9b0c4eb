//! Each of Maestro's commands.

use android_ctl_core::Policy;
use android_ctl_virtual::Fault;

use crate::{SHOP, SIGN_IN, Stage};

const FIELDS: &str = "appId: com.example.shop\n---\n- launchApp\n- tapOn: Email\n";

#[tokio::test(start_paused = true)]
async fn an_app_is_launched_afresh_unless_told_not_to_and_is_stopped_killed_and_cleared() {
    let stage = Stage::new();
    let steps = "
- assertVisible: Welcome
- pressKey: Home
- killApp
- launchApp: {stopApp: false, clearKeychain: true}
- assertVisible: Welcome
- launchApp
- assertVisible: {id: email, text: ann@.*}
- stopApp
- assertNotVisible: {id: email}
- clearState
- clearKeychain
- launchApp
- assertNotVisible: ann@.*
- tapOn: Email
- inputText: bob
- launchApp: {clearState: true}
- assertNotVisible: bob";
    let ran = stage.passes(&format!("appId: {SHOP}\n---{SIGN_IN}{steps}")).await;
    assert_eq!(ran.result.unverified, 0, "{}", ran.lines);
    let sent = stage.phone.take_commands().unwrap();
    assert_eq!(sent.iter().filter(|command| **command == format!("am kill --user 0 {SHOP}")).count(), 1);

    stage.phone.inject(android_ctl_virtual::Fault::Ignores("kill".into())).unwrap();
    let spared = stage.passes(&format!("- killApp: {SHOP}")).await;
    assert!(spared.result.unverified == 1 && spared.lines.contains("still running"), "{}", spared.lines);
    stage.fails("- launchApp: com.example.absent", 1, "not_found").await;
}

#[tokio::test(start_paused = true)]
async fn launch_arguments_keep_their_types() {
    let stage = Stage::new();
    stage.passes(&format!("- launchApp: {{appId: {SHOP}, arguments: {{a: 5, b: true, c: '5', d: 1.5, e: 007}}}}\n- assertVisible: Email")).await;
    let start =
        stage.phone.take_commands().unwrap().into_iter().find(|command| command.starts_with("am start")).unwrap();
    assert!(start.contains("--ei a 5 --ez b true --es c 5 --ef d 1.5 --es e 007"), "{start}");
}

#[tokio::test(start_paused = true)]
async fn a_launch_grants_every_permission_unless_the_flow_or_the_mode_says_otherwise() {
    let mut stage = Stage::new();
    let granted = async |stage: &Stage, step: &str| {
        stage.passes(&format!("appId: {SHOP}\n---\n- {step}")).await;
        let permissions = stage.device().app_info(SHOP).await.unwrap().data.permissions;
        ["CAMERA", "FINE_LOCATION"]
            .map(|name| permissions.iter().any(|one| one.name.ends_with(name) && one.granted == Some(true)))
    };
    assert!(Stage::new().passes(&format!("- launchApp: {SHOP}")).await.lines.contains("granted CAMERA"));
    assert_eq!(granted(&stage, "launchApp").await, [true, true]);
    assert_eq!(
        granted(&stage, "setPermissions: {permissions: {location: deny, contacts: allow}}").await,
        [true, false]
    );
    let others = "launchApp: {permissions: {android.permission.ACCESS_FINE_LOCATION: allow, all: unset}}";
    assert_eq!(granted(&stage, others).await, [false, true]);

    stage.options = stage.options.policy(Policy::default().deny(["grant"]));
    assert_eq!(granted(&stage, "launchApp").await, [false, true]);
    stage
        .fails(&format!("- launchApp: {{appId: {SHOP}, permissions: {{all: allow}}, optional: true}}"), 1, "denied")
        .await;
}

#[tokio::test(start_paused = true)]
async fn touches_reach_elements_and_points() {
    let stage = Stage::new();
    let flow = "
- launchApp: com.example.lab
- tapOn: gestures
- doubleTapOn: {id: card}
- assertVisible: .*double.*
- longPressOn: Card
- assertVisible: Held
- back
- tapOn: Inbox
- tapOn: {text: Delete, index: 1}
- assertNotVisible: Ann
- assertVisible: {text: Delete, rightOf: Bob}";
    stage.passes(flow).await;

    stage.passes(SIGN_IN).await;
    let offers = stage.device().read_element("Offers").await.unwrap().data.bounds.center();
    stage.phone.take_inputs().unwrap();
    let (x, y) = (offers.x, offers.y);
    let flow = format!(
        "- tapOn: {{point: '{x},{y}', repeat: 2, delay: 500}}\n- tapOn: {{point: '50%, {}%'}}\n- tapOn: {{text: Offers, point: '90%,50%'}}\n\
         - tapOn: {{text: Rate us, retryTapIfNoChange: true, waitToSettleTimeoutMs: 0}}\n- tapOn: Rate us",
        y * 100 / 2400
    );
    assert_eq!(stage.passes(&flow).await.result.unverified, 2);
    assert_eq!(stage.phone.take_inputs().unwrap(), [["tap offers"; 4].as_slice(), &["tap rate"; 3]].concat());
}

#[tokio::test(start_paused = true)]
async fn lists_are_scrolled_and_swiped() {
    let stage = Stage::new();
    let flow = "
- openLink: shop://products
- assertVisible: Item 1
- scroll
- assertNotVisible: Item 1
- swipe: {direction: down, duration: 100}
- assertVisible: Item 1
- swipe: {start: '50%, 80%', end: '540, 400'}
- assertNotVisible: Item 1
- scrollUntilVisible: {element: Item 1, direction: UP, speed: 60}
- swipe: {from: {text: Item 8}, direction: UP}
- assertNotVisible: Item 1
- scrollUntilVisible: {element: {text: Item 60}, centerElement: true}";
    stage.passes(flow).await;
    let middle = stage.device().read_element("Item 60").await.unwrap().data.bounds.center().y;
    assert!(middle < 1200 + 2400 / 5, "{middle}");
    stage.fails("- scrollUntilVisible: {element: Item 101}", 1, "not_found").await;
}

#[tokio::test(start_paused = true)]
async fn text_is_typed_erased_copied_and_pasted() {
    let stage = Stage::new();
    let steps = "
- inputText: 007 é\\${A}
- eraseText: 4
- copyTextFrom: {id: email}
- assertTrue: ${maestro.copiedText == '007 é'}
- eraseText
- pasteText
- setClipboard: '!'
- pasteText
- hideKeyboard";
    stage.passes(&format!("{FIELDS}{steps}")).await;
    assert_eq!(stage.phone.field_text("email").unwrap(), "007 é!");
    assert!(!stage.text("screen", serde_json::json!({})).await.contains("keyboard"));
    stage.fails("- assertTrue: ${NOT_SET}", 1, "false").await;
}

#[tokio::test(start_paused = true)]
async fn random_text_has_the_shape_that_maestro_gives_it() {
    let shapes = [
        ("Text", "[a-z]{8}"),
        ("Text: {length: 3}", "[a-z]{3}"),
        ("Number", r"[1-9]\d{7}"),
        ("Email", r"\w+@example\.com"),
        ("PersonName", r"\w+ \w+"),
        ("CityName", r"\w+"),
        ("CountryName", r"\w+"),
        ("ColorName", r"\w+"),
    ];
    for (kind, shape) in shapes {
        let stage = Stage::new();
        stage.passes(&format!("{FIELDS}- inputRandom{kind}")).await;
        let typed = stage.phone.field_text("email").unwrap();
        assert!(regex::Regex::new(&format!("^{shape}$")).unwrap().is_match(&typed), "{kind}: {typed}");
    }
}

#[tokio::test(start_paused = true)]
async fn the_devices_state_is_set_toggled_and_asserted() {
    let stage = Stage::new();
    let flow = "
- setDarkMode: enabled
- assertDarkMode
- toggleDarkMode
- assertLightMode
- setAirplaneMode: {value: disabled}
- toggleAirplaneMode
- setOrientation: LANDSCAPE_LEFT";
    assert_eq!(stage.passes(flow).await.result.unverified, 0);
    assert_eq!(stage.device().network().await.unwrap().data.airplane_mode, Some(true));
    assert_eq!(stage.device().displays().await.unwrap().data.items[0].size.width, 2400);
    stage.fails("- assertDarkMode", 1, "dark mode is off").await;
}

#[tokio::test(start_paused = true)]
async fn media_is_added_and_a_recording_covers_its_steps() {
    let stage = Stage::new();
    stage.device().screenshot().max_size(16).out(stage.path("assets/cat.png")).await.unwrap();
    stage
        .passes("- startRecording: clips/a\n- addMedia: [assets/cat.png]\n- stopRecording\n- startRecording: b\n- back")
        .await;
    stage.device().stat("/sdcard/Pictures/cat.png").await.unwrap();
    assert!(stage.path("out/clips/a.mp4").is_file() && stage.path("out/b.mp4").is_file());
    let sent = stage.phone.take_commands().unwrap();
    let place = |word| sent.iter().position(|command| command.contains(word)).unwrap();
    assert!(place("screenrecord") < place("scan_file") && place("scan_file") < place("pkill"));
}

#[tokio::test(start_paused = true)]
async fn waits_end_when_the_screen_allows_and_a_crash_fails_its_step() {
    let stage = Stage::new();
    let steps =
        "- waitForAnimationToEnd\n- extendedWaitUntil: {visible: Welcome, notVisible: {id: email}, timeout: 100}\n";
    assert_eq!(stage.passes(&format!("{SIGN_IN}{steps}")).await.result.unverified, 0);
    stage.fails("- extendedWaitUntil: {notVisible: Welcome, timeout: 250}", 1, "within 250").await;
    stage.fails("- tapOn: Check out", 1, "crashed").await;

    let stage = Stage::new();
    stage.phone.inject(Fault::ShopIsBroken).unwrap();
    stage.fails(&format!("{SIGN_IN}- assertVisible: Welcome"), 8, "Welcome").await;
}

#[tokio::test(start_paused = true)]
async fn any_operation_is_a_step() {
    let stage = Stage::new();
    let flow = "appId: com.example.shop
---
- launch_app
- fill: {target: id=email, text: a@b}
- fill:
    target: Password
    text: ${PASSWORD}
- tap: {target: Sign in, expect: Welcome}
- tap: Products
- scroll: {until: Item 40}
- swipe: {direction: down, duration_ms: 100}
- set-wifi: off";
    stage.passes(flow).await;
    assert_eq!(stage.device().network().await.unwrap().data.wifi, Some(false));
}

#[tokio::test(start_paused = true)]
async fn a_phone_gets_test_providers_which_go_when_the_flow_ends() {
    let stage = Stage::new();
    let flow =
        "- setLocation: {latitude: 52.5, longitude: -13.4}\n- travel: {points: ['0, 0', '0, 0.001'], speed: 1000}";
    assert_eq!(stage.passes(flow).await.result.unverified, 0);
    let commands = stage.phone.take_commands().unwrap();
    let count = |part: &str| commands.iter().filter(|command| command.contains(part)).count();
    assert_eq!(
        [count("add-test-provider"), count("52.5,-13.4"), count("0,0.001"), count("remove-test-provider")],
        [3; 4]
    );
    assert!(commands.iter().rfind(|command| command.contains("mock_location")).unwrap().ends_with("deny"));

    stage.passes("- put_setting: {namespace: secure, key: location_mode, value: 0}").await;
    stage.fails(flow, 1, "switch location on").await;
    assert!(!stage.text("shell", serde_json::json!({"command": "dumpsys location"})).await.contains("[mock]"));
    stage.phone.reset(android_ctl_virtual::Model::default().api_level(30)).unwrap();
    stage.fails(flow, 1, "needs API level 31").await;
}

#[tokio::test(start_paused = true)]
async fn a_flow_that_is_cancelled_gives_the_phone_its_location_back() {
    let stage = Stage::new();
    let path = stage.write("far.yaml", "- travel: {points: ['0, 0', '0, 1'], speed: 1}");
    let (session, catalog) = (stage.session(), android_ctl_flow::catalog());
    let running = catalog.call(&session, "run_flow", serde_json::json!({"path": path}), Default::default());
    let is_mocked =
        async || stage.text("shell", serde_json::json!({"command": "dumpsys location"})).await.contains("[mock]");
    let watching = async {
        while !is_mocked().await {
            tokio::time::sleep(std::time::Duration::from_secs(1)).await;
        }
    };
    tokio::select! {
        ended = running => panic!("{}", ended.text()),
        () = watching => {}
    }
    session.close().await;
    assert!(!is_mocked().await);
}

#[tokio::test(start_paused = true)]
async fn a_step_that_must_change_the_screen_fails_without_an_effect() {
    let stage = Stage::new();
    stage
        .fails(
            "- tap: {target: Shop, must_change: true}\n- tap: {target: id=forgot, must_change: true}",
            2,
            "changed nothing",
        )
        .await;
}
