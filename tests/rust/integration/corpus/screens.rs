//! Screens and command output from real devices.

use std::time::Duration;

use android_ctl_core::{Code, Element, Rect, Role, Screen, Verification, adb::AdbServer, quoted};
use android_ctl_tests::{corpus, fake_adb::FakeAdb, replay::Replay, tokens};
use quick_xml::events::Event;

/// Every text and description of a node with an area, read without any of core's code.
fn visible_texts(dump: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(dump);
    let (mut reader, mut texts) = (quick_xml::Reader::from_str(&text), Vec::new());
    loop {
        let tag = match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Eof => return texts,
            _ => continue,
        };
        let get = |name| {
            tag.try_get_attribute(name)
                .unwrap()
                .map_or(String::new(), |found| quick_xml::escape::unescape(&found.value).unwrap().into_owned())
        };
        let edges: Vec<i32> = get("bounds").split(['[', ']', ',']).filter_map(|edge| edge.parse().ok()).collect();
        let has_area = matches!(edges[..], [left, top, right, bottom] if left < right && top < bottom);
        if has_area && get("displayed") != "false" && get("visible-to-user") != "false" {
            texts.extend(
                ["text", "content-desc"]
                    .map(|name| get(name).trim().to_owned())
                    .into_iter()
                    .filter(|text| !text.is_empty()),
            );
        }
    }
}

#[test]
fn outlines_lose_no_visible_text_and_fit_the_token_budget() {
    let Some(screens) = corpus::screens() else { return };
    let mut costs = Vec::new();
    for (name, dump) in screens {
        let outline = Screen::parse(&dump).unwrap().outline();
        for text in visible_texts(&dump) {
            let has = |text: &str| outline.contains(quoted(text).trim_matches('"'));
            // A web page's container repeats the texts within it.
            assert!(has(&text) || text.len() > 100 && text.split_whitespace().all(has), "{name} lost {text:?}");
        }
        costs.extend((!name.starts_with("appium-")).then(|| tokens(&outline)));
    }
    let total: usize = costs.iter().sum();
    println!("{} outlines: {total} tokens", costs.len());
    assert_eq!(costs.len(), 70);
    assert!(total <= 12_000, "{total}");
}

fn encloses(outer: Rect, inner: Rect) -> bool {
    outer.left <= inner.left && outer.top <= inner.top && outer.right >= inner.right && outer.bottom >= inner.bottom
}

#[tokio::test(start_paused = true)]
async fn every_control_is_tapped_inside_itself_and_outside_smaller_ones() {
    let Some(screens) = corpus::screens() else { return };
    let (mut tapped, mut covered) = (0, Vec::new());
    for (name, dump) in screens {
        let replay = Replay::showing(dump);
        let device = replay.device();
        let elements = device.screen().await.unwrap().data.elements;
        let controls: Vec<&Element> =
            elements.iter().filter(|element| element.role.is_control() && element.enabled).collect();
        for control in &controls {
            match device.tap(control.reference.as_ref().unwrap()).timeout(Duration::ZERO).await {
                Ok(outcome) => assert_eq!(outcome.verification, Verification::UiUnchanged),
                Err(error) => {
                    assert_eq!(error.code(), Code::Covered, "{name}: {error}");
                    covered.push(format!("{name}: {error}"));
                    continue;
                }
            }
            let point = replay.tapped().unwrap();
            let smaller = controls
                .iter()
                .filter(|other| other.bounds != control.bounds && encloses(control.bounds, other.bounds));
            let hit: Vec<_> = smaller.filter(|other| other.bounds.contains(point)).collect();
            assert!(control.bounds.contains(point) && hit.is_empty(), "{name}: {control} at {point} hits {hit:?}");
            tapped += 1;
        }
    }
    println!("{tapped} controls tapped");
    assert_eq!(covered, [""; 0]);
}

#[test]
fn every_label_and_value_selects_an_element_that_has_it() {
    let Some(screens) = corpus::screens() else { return };
    for (name, dump) in screens {
        let screen = Screen::parse(&dump).unwrap();
        let typed = screen.elements().iter().filter(|element| element.role == Role::Field && !element.password);
        let values = typed.filter_map(|field| field.value.as_ref()).filter(|value| !value.trim().is_empty());
        for label in screen.elements().iter().flat_map(|element| &element.labels).chain(values) {
            let found = screen.find(&quoted(label)).unwrap();
            assert!(
                !found.is_empty() && found.iter().all(|e| e.labels.contains(label) || e.value.as_ref() == Some(label)),
                "{name}: {label}"
            );
        }
    }
}

#[test]
fn real_outlines_say_what_a_person_would_see() {
    let Some(screens) = corpus::screens() else { return };
    for (name, shown, not_shown) in [
        ("flutter-file-tree", "button \"lib\"", "list"),
        ("checklist-expanded", "list more-below", "covered"),
        ("appium-react-native-login", "button \"loginBtn\"", "covered"),
        ("appium-webview-login-cp1252", "e2 \"Terms of use\"", "button \"Terms of use\""),
        ("firetv-form-hints", "field hint-or-value=\"3000\"", " value="),
        ("compose-chat-generating", "e1 \"Local Agent\"", "e1 \"hello\""),
        ("hangar-onboarding", "list horizontal", "more-"),
        ("appium-webview-signin-options", "\"Troubleshooting details\"", "details If you"),
        ("u2-settings-sound", "Media volume", "Battery"),
    ] {
        let dump = &screens.iter().find(|(other, _)| other == name).unwrap().1;
        let outline = Screen::parse(dump).unwrap().without_system_bars().outline();
        assert!(outline.contains(shown) && !outline.contains(not_shown), "{name}:\n{outline}");
    }
}

#[tokio::test]
async fn real_obstacles_are_recognised_and_ordinary_screens_have_none() {
    let Some(screens) = corpus::screens() else { return };
    let mut noticed = Vec::new();
    for (name, dump) in screens {
        let notices = Replay::showing(dump).device().screen().await.unwrap().data.notices;
        noticed.extend(notices.iter().map(|notice| format!("{name}: {:?}", notice.kind)));
    }
    let expected = [
        "appium-webview-login-cp1252: DamagedText",
        "permission-open-app-dialog-zh: PermissionDialog",
        "system-keeps-stopping-dialog-zh: Crash",
    ];
    assert_eq!(noticed, expected);
}

#[tokio::test]
async fn the_resumed_activity_is_read_from_real_dumps() {
    for (dump, expected) in corpus::labelled("dumpsys-activity-activities/").into_iter().flatten() {
        let front = Replay::default().answering("dumpsys activity", dump).device().foreground_app().await.unwrap().data;
        assert_eq!(
            [&front.package, &front.activity],
            [&expected["foreground_package"], &expected["foreground_activity"]]
        );
    }
}

#[tokio::test]
async fn real_window_lists_put_nothing_in_the_way_of_an_ordinary_app() {
    let button =
        r#"<hierarchy><node package="a.b" clickable="true" text="OK" bounds="[400,500][600,600]"/></hierarchy>"#;
    for (dump, expected) in corpus::labelled("dumpsys-window-windows/emulator-api").into_iter().flatten() {
        let Some((package, class)) = expected.get("foreground_package").zip(expected.get("foreground_activity")) else {
            continue;
        };
        // From API 29 the focus is in another section, which the corpus lacks for these devices.
        let title = format!(" u0 {package}/{class}}}");
        let window = dump.lines().find(|line| line.contains("Window #") && line.contains(&title)).unwrap();
        let focus = format!("mCurrentFocus={}", &window[window.find("Window{").unwrap()..]);
        let replay = Replay::showing(button)
            .answering("dumpsys window windows", dump.as_str())
            .answering("dumpsys window displays", focus);
        assert_eq!(replay.device().screen().await.unwrap().data.notices, [], "{window}");
        replay.device().tap("OK").await.unwrap();
        assert_eq!(replay.tapped().unwrap().to_string(), "500,550");
    }
}

#[tokio::test]
async fn real_device_lists_are_read() {
    for (list, expected) in corpus::labelled("adb-devices/").into_iter().flatten() {
        let listed = AdbServer::at("127.0.0.1", FakeAdb::listing(&list).port).devices().await.unwrap();
        let listed = serde_json::to_value(listed).unwrap();
        for (key, value) in expected {
            let found = match key.split_once('.') {
                Some((at, field)) => listed[at.parse::<usize>().unwrap()][field].to_string(),
                None => listed.as_array().unwrap().len().to_string(),
            };
            assert_eq!(found.trim_matches('"'), value, "{key}");
        }
    }
}
