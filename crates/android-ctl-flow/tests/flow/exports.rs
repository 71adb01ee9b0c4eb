//! From a session to a flow. The other languages are run by the packages' suite.

use android_ctl_core::{Code, Device, ui::Direction};
use android_ctl_flow::{OpenSession, Recorder};
use android_ctl_tests::walk::walk_the_virtual_shop;
use android_ctl_virtual::Fault;
use serde_json::{Value, json};

use crate::{CANARY, SHOP, SIGN_IN, Stage, sessions::sign_in};

const LAB: &str = "com.example.lab";

impl Stage {
    /// Records `work`, and exports it as a flow.
    async fn export_of(&self, arguments: Value, work: impl AsyncFnOnce(&Device)) -> String {
        work(&self.recording(&self.recorder())).await;
        self.text("export_session", arguments).await
    }
}

fn steps(flow: &str) -> &str {
    flow.split_once("---\n").unwrap_or_else(|| panic!("{flow}")).1
}

#[tokio::test(start_paused = true)]
async fn refs_and_points_become_selectors_effects_become_assertions_and_failed_tries_go() {
    let stage = Stage::new();
    stage.device().launch_app(SHOP).await.unwrap();
    let device = stage.recording(&stage.recorder());
    let element = async |selector: &str| device.read_element(selector).await.unwrap().data;
    let by_ref = async |selector: &str| element(selector).await.reference.unwrap();
    device.fill(by_ref("Email").await, "typo").await.unwrap();
    device.fill(by_ref("Password").await, "wrong").await.unwrap();
    device.fill(by_ref("id=email").await, "ann@${example}.com").await.unwrap();
    device.fill(by_ref("id=password").await, CANARY).await.unwrap();
    device.tap("Log in").await.unwrap_err();
    device.tap(by_ref("Sign in").await).await.unwrap();
    device.tap("Rate us").await.unwrap();
    device.tap(element("Offers").await.bounds.center()).await.unwrap();
    let products = element("Products").await.bounds.center();
    device.tap("").x(f64::from(products.x)).y(f64::from(products.y)).expect("Goodbye").await.unwrap_err();
    device.scroll().until("Item 30").await.unwrap();
    device.tap(by_ref("Item 30").await).expect("Add to basket").await.unwrap();
    device.wait_for(by_ref("id=price").await).await.unwrap();

    let flow = stage.text("export_session", json!({"name": "Buy: one"})).await;
    let expected = r#"# It keeps the app's data. If a second run finds itself signed in, export with `start` set to clear.
# The steps began with the app open. If that was not on its first page, add the way there.
# Event 16 (tap) has lost its `expect`, which failed.
# It needs ANDROID_CTL_SECRET_PASSWORD in the environment.
name: "Buy: one"
---
- restart_app: com.example.shop
- fill:
    target: id=email
    text: "ann@\\${example}.com"
- fill:
    target: id=password
    text: ${PASSWORD}
- hide_keyboard
- tap: id=sign_in
- expect_element: Welcome
- set_checked:
    target: id=offers
    on: true
- tap: id=offers
- expect_element:
    target: id=offers
    state: checked
    negated: true
- tap: id=products
- scroll:
    until: Item 30
    direction: down
- tap:
    target: Item 30
    expect: Add to basket
- wait_for: id=price"#;
    assert_eq!(flow, expected);

    for fault in [None, Some(Fault::ShopAdvertises)] {
        let fresh = Stage::new();
        fault.into_iter().for_each(|fault| fresh.phone.inject(fault).unwrap());
        fresh.passes(&flow).await;
        fresh.passes(&flow).await;
        assert_eq!(fresh.phone.field_text("email").unwrap(), "ann@${example}.com");
    }
    let broken = Stage::new();
    broken.phone.inject(Fault::ShopIsBroken).unwrap();
    broken.fails(&flow, 16, "Welcome").await;
}

#[tokio::test(start_paused = true)]
async fn a_session_that_only_read_is_no_test() {
    let stage = Stage::new();
    drop(stage.recording(&stage.recorder()).screen().await);
    assert!(stage.text("export_session", json!({})).await.contains("nothing that a test could repeat"));
}

#[tokio::test(start_paused = true)]
async fn a_session_is_read_and_exported_with_types() {
    use android_ctl_flow::{ExportSession, Language, ListSessions, SessionEventKind, SessionEvents, SessionState};

    let stage = Stage::new();
    let id = stage.passes("- launchApp: com.example.shop").await.result.session.unwrap();
    let session = stage.session();

    let list = session.call(ListSessions::new().limit(1)).await.unwrap().data;
    assert_eq!((&list.items[0].id, list.items[0].state), (&id, SessionState::Ended));
    let page = session.call(SessionEvents::new().id(&id).kind(SessionEventKind::Step)).await.unwrap().data;
    assert!(!page.events.is_empty() && page.events.iter().all(|event| event.kind == "step"));
    let test = session.call(ExportSession::new().to(Language::Pytest).name("start")).await.unwrap().data;
    assert!(test.source.contains("def test_start("), "{}", test.source);
}

#[tokio::test(start_paused = true)]
async fn random_walks_pass_twice_and_fail_when_the_app_ignores_a_step() {
    // The last two have an error that the shell route does not verify, and the same toast twice.
    for seed in [0, 1, 2, 3, 4, 5, 63, 162] {
        let walked = walk_the_virtual_shop(seed).await;
        assert_eq!(walked.failure, None, "{}", walked.flow);
        assert!(matches!(walked.broken, Some((_, true))), "{:?}: {}", walked.broken, walked.flow);
    }
}

#[tokio::test(start_paused = true)]
async fn whatever_moved_the_screen_is_kept_and_a_page_is_told_by_its_title() {
    let flow = Stage::new()
        .export_of(json!({}), async |device| {
            device.launch_app(SHOP).await.unwrap();
            device.press_key("home").await.unwrap();
            device.startup_time(SHOP).await.unwrap();
            sign_in(device).await;
            device.tap("Scan a code").await.unwrap();
            device.tap("While using the app").await.unwrap();
            device.tap("Products").await.unwrap();
            device.scroll().until("Product 40").await.unwrap_err();
            device.scroll().direction(Direction::Up).until("Item 42").await.unwrap();
            device.tap("Item 42").await.unwrap();
        })
        .await;
    assert!(steps(&flow).starts_with("- reset_permissions: com.example.shop\n- restart_app:"), "{flow}");
    assert!(flow.ends_with(r#"- expect_element: '"Item 42" id=title'"#), "{flow}");
    assert!(!flow.contains("Home") && !flow.contains("Allow Shop"), "Android's own screens are not quoted: {flow}");
    let fresh = Stage::new();
    fresh.passes(&flow).await;
    fresh.passes(&flow).await;
    fresh.fails(&flow.replace("Item 42\n", "Item 43\n"), flow.lines().count(), "Item 42").await;
}

#[tokio::test(start_paused = true)]
async fn a_failed_scroll_is_kept_even_if_it_showed_no_new_row() {
    let stage = Stage::new();
    let device = stage.device();
    device.open_url("shop://products").await.unwrap();
    device.scroll().until("Nothing").await.unwrap_err();
    device.scroll().direction(Direction::Up).pixels(60).await.unwrap();
    let flow = stage.export_of(json!({}), async |device| drop(device.scroll().until("Nothing").await)).await;
    assert!(flow.ends_with("optional: true"), "{flow}");
}

#[tokio::test(start_paused = true)]
async fn a_keyboard_that_a_failed_tap_hid_is_hidden_in_the_test_too() {
    let stage = Stage::new();
    stage.phone.inject(Fault::KeyboardResizes).unwrap();
    let flow = stage
        .export_of(json!({}), async |device| {
            device.launch_app(SHOP).await.unwrap();
            device.fill("Email", "a").await.unwrap();
            device.tap("Log in").await.unwrap_err();
            device.press_key("back").await.unwrap();
        })
        .await;
    assert!(flow.ends_with("- hide_keyboard\n- press_key:\n    key: back\n    must_change: true"), "{flow}");
}

#[tokio::test(start_paused = true)]
async fn a_slow_effect_keeps_its_tap_and_a_page_that_passes_by_itself_is_not_asserted() {
    let stage = Stage::new();
    // Another caller stands in for an app that goes on by itself.
    let app = stage.device();
    let flow = stage
        .export_of(json!({}), async |device| {
            device.launch_app(LAB).await.unwrap();
            app.launch_app(SHOP).await.unwrap();
            assert!(!device.tap("Forgot password").await.unwrap().verified);
            sign_in(&app).await;
            device.wait_for("Welcome").await.unwrap();
            assert!(!device.tap("Rate us").await.unwrap().verified);
            device.screen().await.unwrap();
        })
        .await;
    assert_eq!(steps(&flow), "- restart_app: com.example.lab\n- tap: Forgot password\n- wait_for: Welcome");
}

#[tokio::test(start_paused = true)]
async fn typing_names_its_field_unless_the_cursor_was_moved() {
    for (key, filled, ending, typed) in
        [("backspace", "ab", "text: ab", "ab"), ("left", "a@c", "- type_text: b", "ab@c")]
    {
        let stage = Stage::new();
        stage.device().launch_app(SHOP).await.unwrap();
        stage.device().tap("Email").await.unwrap();
        let flow = stage
            .export_of(json!({}), async |device| {
                device.type_text("a@c").await.unwrap();
                device.press_key(key).await.unwrap();
                device.press_key(key).await.unwrap();
                device.type_text("b").await.unwrap();
            })
            .await;
        assert!(
            flow.contains(&format!("- fill:\n    target: id=email\n    text: {filled}")) && flow.ends_with(ending),
            "{flow}"
        );
        let fresh = Stage::new();
        fresh.passes(&flow).await;
        assert_eq!(fresh.phone.field_text("email").unwrap(), typed);
    }
}

#[tokio::test(start_paused = true)]
async fn a_form_that_remembers_is_emptied_if_the_test_relies_on_that() {
    let stage = Stage::new();
    let flow = stage
        .export_of(json!({}), async |device| {
            device.launch_app(SHOP).await.unwrap();
            device.fill("Password", CANARY).await.unwrap();
            device.tap("Sign in").expect("id=error").await.unwrap();
            device.type_text("a@b").target("Email").await.unwrap();
            device.tap("Sign in").await.unwrap();
        })
        .await;
    assert_eq!((flow.matches("- clear:").count(), flow.contains("- clear: id=email")), (1, true), "{flow}");
    stage.passes(&flow).await;
    assert_eq!(stage.phone.field_text("email").unwrap(), "a@b");
}

#[tokio::test(start_paused = true)]
async fn a_failed_flow_keeps_its_name_and_its_assertion_but_not_its_conditions() {
    let stage = Stage::new();
    let condition = "- runFlow: {when: {visible: Advert}, commands: [back]}";
    stage.fails(&format!("name: Sign in\n---{SIGN_IN}{condition}\n- assertVisible: Goodbye"), 10, "Goodbye").await;
    let flow = stage.text("export_session", json!({})).await;
    assert!(flow.contains("name: Sign in\n") && flow.contains("failed when it was recorded"), "{flow}");
    assert!(!flow.contains("Advert"), "{flow}");
    Stage::new().fails(&flow, flow.lines().count(), "Goodbye").await;
}

#[tokio::test(start_paused = true)]
async fn a_failed_assertion_stays_unless_it_held_later_and_a_failed_wait_only_at_the_end() {
    let flow = Stage::new()
        .export_of(json!({"start": "here"}), async |device| {
            device.expect_element("Email").await.unwrap_err();
            device.expect_element("Never").await.unwrap_err();
            device.wait_for("Advert").await.unwrap_err();
            device.launch_app(SHOP).expect("Email").await.unwrap();
            device.expect_element("Email").await.unwrap();
            device.wait_for("Goodbye").await.unwrap_err();
        })
        .await;
    let launch = "- launch_app:\n    package: com.example.shop\n    expect: Email";
    assert_eq!(
        steps(&flow),
        format!("- expect_element: Never\n{launch}\n- expect_element: Email\n- wait_for: Goodbye")
    );
    assert!(flow.contains("left out: 3 (a failed wait_for)"), "{flow}");
}

#[tokio::test(start_paused = true)]
async fn a_dead_button_whose_expect_failed_is_kept_at_the_end_and_noted_elsewhere() {
    let stage = Stage::new();
    let flow = stage
        .export_of(json!({}), async |device| {
            device.launch_app(SHOP).await.unwrap();
            device.tap("Forgot password").expect("Help").await.unwrap_err();
            device.fill("Email", "a").await.unwrap();
            device.tap("Forgot password").expect("Thanks").await.unwrap_err();
        })
        .await;
    assert!(flow.contains("2 (a tap whose `expect` failed)"), "{flow}");
    stage.fails(&flow, flow.lines().count() - 2, "Thanks").await;
}

#[tokio::test(start_paused = true)]
async fn the_app_that_is_cleared_is_the_one_that_was_opened_and_not_the_one_that_was_left() {
    for leave in ["back", "home"] {
        let stage = Stage::new();
        stage.device().launch_app(LAB).await.unwrap();
        let flow = stage
            .export_of(json!({"start": "clear"}), async |device| {
                device.press_key(leave).await.unwrap();
                device.tap("Shop").await.unwrap();
            })
            .await;
        assert!(steps(&flow).starts_with("- clear_data: com.example.shop\n"), "{flow}");
        Stage::new().passes(&flow).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_range_and_a_start_can_be_chosen() {
    let stage = Stage::new();
    let whole = stage
        .export_of(json!({}), async |device| {
            device.tap("Lab").await.unwrap();
            device.tap("Fields").await.unwrap();
            sign_in(device).await;
        })
        .await;
    assert!(steps(&whole).starts_with("- stop_app: com.example.lab\n- press_key: home\n- tap: Lab"), "{whole}");
    let part = stage.text("export_session", json!({"from_event": 3, "to_event": 3, "start": "clear"})).await;
    assert_eq!(steps(&part), "- clear_data: com.example.shop\n- restart_app: com.example.shop\n- expect_element: Shop");
    for (range, code) in [((4, 3), Code::InvalidInput), ((50, 60), Code::NotFound)] {
        let refused = stage.call("export_session", json!({"from_event": range.0, "to_event": range.1})).await;
        assert_eq!(refused.result().unwrap_err().code(), code);
    }
}

#[tokio::test(start_paused = true)]
async fn an_open_session_is_added_to_by_one_recorder_after_another() {
    let stage = Stage::new();
    let state = stage.path("state");
    let id = OpenSession::start(&Recorder::new(&state, "by hand").tracing()).unwrap();
    let start_keeper = |folder: &std::path::Path| {
        let (folder, runtime) = (folder.to_owned(), tokio::runtime::Runtime::new()?);
        std::thread::spawn(move || runtime.block_on(android_ctl_flow::keep_secrets(&folder)));
        Ok(())
    };
    let command = || stage.recording(&OpenSession::all(&state)[0].recorder(start_keeper));
    let slow = command();
    command().launch_app(SHOP).await.unwrap();
    command().fill("Password", "wrong").await.unwrap();
    slow.press_key("tab").await.unwrap();
    command().fill("Email", CANARY).secret(true).await.unwrap();
    command().screen().await.unwrap();
    assert_eq!(stage.files_with("state/sessions", CANARY).len(), 0);
    assert!(stage.text("list_sessions", json!({})).await.starts_with(&format!("{id} \"by hand\" running; steps: 5")));

    OpenSession::all(&state).remove(0).end().unwrap();
    assert!(OpenSession::all(&state).is_empty());
    let events = stage.text("session_events", json!({})).await;
    assert_eq!(events.lines().map(|line| &line[1..2]).collect::<String>(), "123456", "{events}");
    let flow = stage.text("export_session", json!({})).await;
    assert!(flow.contains("name: by hand") && flow.contains("${PASSWORD}") && flow.contains("${TEXT}"), "{flow}");

    let id = OpenSession::start(&stage.recorder()).unwrap();
    let mark = std::fs::File::options().write(true).open(state.join("sessions/open").join(id)).unwrap();
    mark.set_modified(std::time::SystemTime::now() - std::time::Duration::from_secs(3601)).unwrap();
    assert!(OpenSession::all(&state).is_empty(), "a forgotten recording ends by itself");
}
