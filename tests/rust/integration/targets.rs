//! Input goes to what the caller saw and meant, or nowhere.

use std::time::Duration;

use android_ctl_core::{Answer, ApprovalRequest, Approver, Code, Device, Options, Policy, system::Namespace};
use android_ctl_tests::{dumps::*, replay::Replay};
use android_ctl_virtual::VirtualPhone;

const WHOLE: [i32; 2] = [0, 2400];

async fn ref_of(device: &Device, selector: &str) -> String {
    device.read_element(selector).await.unwrap().data.reference.unwrap()
}

/// Pages that show a record, each in a way that apps do.
const RECORDS: [fn(&str) -> String; 6] = [
    |name| screen(&[text(100, "Contact"), text(300, name), button(900, "Delete")]),
    |name| screen(&[text(100, "Contact"), text(300 + 4 * name.len() as i32, name), button(900, "Delete")]),
    |name| screen(&[text(100, name), button(900, "Delete"), button(1100, "Call"), button(1300, "Share")]),
    |name| screen(&[text(100, "Contact"), field(300, "name", name, ""), button(900, "Delete")]),
    |name| {
        screen(&[
            text(0, "Contact"),
            view("ScrollView", [100, 2400], "", "scrollable", &[text(300, name), button(900, "Delete")]),
        ])
    },
    |name| {
        screen(&[
            text(0, "Photos"),
            view("ViewPager", [100, 800], "", "scrollable", &[text(100, name)]),
            button(900, "Delete"),
        ])
    },
];

#[tokio::test]
async fn a_ref_goes_stale_when_the_page_shows_another_record() {
    for page in RECORDS {
        for [first, second] in [["Alice", "Bob"], ["Invoice 41", "Invoice 42"], ["07:00", "09:30"]] {
            let phone = Replay::showing(page(first));
            let device = phone.device();
            let delete = ref_of(&device, "Delete").await;
            phone.show(page(second));
            assert_eq!(device.tap(&delete).await.unwrap_err().code(), Code::StaleRef, "{}", page(second));
            assert_eq!(phone.inputs(), [""; 0]);
        }
    }
}

#[tokio::test]
async fn a_ref_goes_stale_across_a_blank_page_and_outlasts_a_clock() {
    for (texts, survives) in [(["Alice", "", "Bob"], false), (["9:59", "10:00", "10:01"], true)] {
        let phone = Replay::default();
        let (device, mut refs) = (phone.device(), Vec::new());
        for words in texts {
            phone.show(RECORDS[0](words));
            refs.push(ref_of(&device, "Delete").await);
        }
        assert_eq!(refs[0] == refs[2], survives);
    }
}

#[tokio::test]
async fn a_touch_explains_new_words_on_a_button_and_not_on_a_card() {
    for (bottom, survives) in [(400, true), (1500, false)] {
        let page = |name| {
            screen(&[
                text(0, "Pictures"),
                view("Button", [300, bottom], name, "clickable", &[]),
                button(1900, "Delete"),
            ])
        };
        let device = Replay::showing(page("One")).then(page("Two")).device();
        let delete = ref_of(&device, "Delete").await;
        device.tap("One").await.unwrap();
        assert_eq!(ref_of(&device, "Delete").await == delete, survives);
    }
}

/// A person who says yes, while the screen changes to this.
struct Distracted(Replay, String);

#[async_trait::async_trait]
impl Approver for Distracted {
    async fn ask(&self, _: &ApprovalRequest) -> Answer {
        self.0.show(self.1.clone());
        Answer::Defer
    }
}

#[tokio::test]
async fn an_approval_is_for_the_record_that_was_showing() {
    for target in ["Delete", "540,950"] {
        for (then, goes_through) in [("Alice", true), ("Bob", false)] {
            let phone = Replay::showing(RECORDS[0]("Alice"));
            let options = Options::default().policy(Policy::default().ask_before(["tap"]));
            let device = Device::new(phone.clone(), options.approver(Distracted(phone.clone(), RECORDS[0](then))));
            assert_eq!(device.tap(target).await.unwrap_err().code(), Code::ApprovalRequired);
            device.answer_approval(&device.pending_approvals()[0].id, true).unwrap();
            assert_eq!(device.tap(target).await.is_ok(), goes_through);
            assert_eq!(phone.inputs().len(), usize::from(goes_through));
        }
    }
}

#[tokio::test]
async fn a_point_of_a_picture_is_for_what_the_picture_shows() {
    let header = [108u32, 240, 1, 1].map(u32::to_le_bytes).concat();
    let frame = [header, vec![255; 108 * 240 * 4]].concat();
    let moved = screen(&[text(100, "Contact"), text(300, "Alice"), button(900, "Call"), button(1100, "Delete")]);
    for (then, is_current) in [
        (RECORDS[0]("Alice"), true),
        (RECORDS[0]("Bob"), false),
        (RECORDS[0]("Alice").replace("a.b", "c.d"), false),
        (moved, false),
        ("unreadable".to_owned(), false),
    ] {
        let phone = Replay::showing(RECORDS[0]("Alice")).answering("screencap", frame.clone());
        let phone = phone.answering("dumpsys window displays", "init=1080x2400 cur=1080x2400");
        let device = phone.device();
        device.screenshot().max_size(240).await.unwrap();
        phone.show(then);
        assert_eq!(
            device.tap("image:54,95").await.err().map(|error| error.code()),
            (!is_current).then_some(Code::StaleRef)
        );
        assert_eq!(phone.inputs().len(), usize::from(is_current));
    }
}

#[tokio::test(start_paused = true)]
async fn no_key_is_sent_until_the_meant_field_has_the_focus() {
    let form = |draft: &str, pin: &str| screen(&[field(200, "draft", "Dear Ann", draft), field(600, "pin", "12", pin)]);
    for (after_the_touch, has_focus) in [
        (form("focused", "password"), false),
        (form("", "password"), false),
        (screen(&[field(600, "search", "", "focused")]), false),
        ("unreadable".to_owned(), false),
        (form("", "password focused"), true),
    ] {
        let phone = Replay::showing(form("focused", "password")).then(after_the_touch);
        let error = phone.device().fill("id=pin", "2468").await.unwrap_err();
        assert_eq!(error.message().contains("nothing was typed"), !has_focus, "{error}");
        assert_eq!(phone.inputs().len() > 1, has_focus);
    }
}

#[tokio::test(start_paused = true)]
async fn no_key_goes_to_a_covered_field_or_to_the_next_records() {
    let phone =
        Replay::showing(screen(&[field(200, "note", "Hi", "focused"), view("View", WHOLE, "", "clickable", &[])]));
    assert_eq!(phone.device().fill("id=note", "x").await.unwrap_err().code(), Code::Covered);
    assert_eq!(phone.device().type_text("x").await.unwrap_err().code(), Code::Covered);
    assert_eq!(phone.inputs(), [""; 0]);

    let form = |name, focus| screen(&[text(100, name), field(600, "note", "Hi", focus)]);
    let phone = Replay::showing(form("Alice", "")).then(form("Bob", "focused"));
    assert_eq!(phone.device().clear().target("id=note").await.unwrap_err().code(), Code::StaleRef);
    assert_eq!(phone.inputs().len(), 1);
}

#[tokio::test]
async fn a_password_that_is_shown_is_still_a_secret() {
    let form = |text| screen(&[field(600, "loginPassword", text, "focused")]);
    let outcome =
        Replay::showing(form("")).then(form("hunter2")).device().fill("id=loginPassword", "hunter2").await.unwrap();
    assert!(outcome.verified && !format!("{outcome:?}").contains("hunter2"), "{outcome:?}");
    for (id, is_named) in [("loginPassword", false), ("note", true)] {
        let device = Replay::showing(screen(&[field(600, id, "", "focused")])).device();
        let action = device.press_key("q").await.unwrap().data.action;
        assert_eq!(action.to_lowercase().contains('q'), is_named, "{action}");
    }
}

#[tokio::test]
async fn a_panel_or_a_low_sheet_covers_only_what_is_under_it() {
    for (class, top, attribute) in [("ScrollView", 1400, "scrollable"), ("LinearLayout", 2000, "clickable")] {
        let panel = view(class, [top, 2400], "", attribute, &[button(2200, "Delete"), button(2300, "Cancel")]);
        let phone = Replay::showing(screen(&[
            view("FrameLayout", WHOLE, "", r#"drawing-order="1""#, &[button(300, "Rename"), button(2050, "Delete")]),
            view("FrameLayout", WHOLE, "", r#"drawing-order="2""#, &[panel]),
        ]));
        for (target, y) in [("Rename", 350), ("Delete", 2250)] {
            phone.device().tap(target).await.unwrap();
            assert_eq!(phone.tapped().unwrap().y, y);
        }
    }
}

#[tokio::test]
async fn what_lies_under_a_scrim_or_a_stacked_page_is_marked_or_left_out_and_not_touched() {
    let layer = |order: i32, class, attributes: &str, children: &[String]| {
        view(class, WHOLE, "", &format!(r#"drawing-order="{order}" {attributes}"#), children)
    };
    let (below, above) = ([button(300, "Delete"), button(500, "Rename")], [button(2100, "Delete")]);
    let scrolling = |children: &[String]| [view("ScrollView", WHOLE, "", "scrollable", children)];
    for layers in [
        vec![
            layer(1, "FrameLayout", "", &below),
            layer(2, "View", "clickable", &[]),
            layer(3, "LinearLayout", "", &above),
        ],
        vec![layer(2, "FrameLayout", "clickable", &above), layer(1, "FrameLayout", "", &below)],
        vec![layer(1, "FrameLayout", "", &scrolling(&below)), layer(2, "FrameLayout", "", &scrolling(&above))],
    ] {
        let phone = Replay::showing(screen(&layers));
        let device = phone.device();
        let outline = device.screen().await.unwrap().data.outline;
        assert!(outline.contains("\"Rename\" covered") || !outline.contains("Rename"), "{outline}");
        assert_eq!(device.tap("Rename").timeout(Duration::ZERO).await.unwrap_err().code(), Code::Covered);
        for target in ["Delete", "\"Delete\" index=0", r#"maestro={"text":"Delete"}"#] {
            device.tap(target).await.unwrap();
            assert_eq!(phone.inputs(), ["input tap 540 2150"]);
        }
    }
}

#[tokio::test]
async fn whatever_the_outline_shows_can_be_selected() {
    let described = |top, words: &str| {
        view("Button", [top, top + 100], "", "clickable DESC", &[])
            .replace(r#"DESC="true""#, &format!(r#"content-desc="{words}""#))
    };
    let phone = Replay::showing(screen(&[
        field(0, "entry", "Write here", ""),
        described(100, "Log in, "),
        described(200, "\u{e101}, Basket"),
        view("Button", [300, 400], "\u{e102}", r#"clickable resource-id="menu""#, &[]),
        text(2000, "Title"),
        text(400, "Sync"),
        view("Switch", [500, 600], "", "checkable clickable", &[]),
    ]));
    let device = phone.device();
    assert!(device.screen().await.unwrap().data.outline.contains("button \"Basket\"\ne4 button #menu"));
    for (label, y) in [("Write here", 50), ("Log in", 150), ("Basket", 250), ("#menu", 350), ("Sync", 550)] {
        device.tap(label).await.unwrap();
        assert_eq!(phone.tapped().unwrap().y, y);
    }
    let error = device.tap("text=Basket").timeout(Duration::ZERO).await.unwrap_err();
    assert!(error.hint().unwrap().contains("label="));
    for mistaken in ["text=Basket", "a.b:id/menu"] {
        assert!(device.wait_for(mistaken).gone(true).timeout_ms(0).await.is_err());
    }
}

#[tokio::test]
async fn a_wait_for_a_search_result_does_not_match_its_query() {
    let query = view("EditText", [0, 100], "Alice", r#"clickable focused hint="Search""#, &[]);
    let device = Replay::showing(screen(&[query])).device();
    assert!(device.wait_for("Alice").timeout_ms(0).await.unwrap_err().hint().unwrap().contains("text="));
    assert_eq!(device.find_all("Alice").await.unwrap().data.elements.len(), 1);
}

#[tokio::test]
async fn a_tap_on_a_pin_pad_says_neither_which_key_nor_where() {
    let pad = |title: &str, key: &str, more: &str| {
        let keys = (0..10).map(|digit| button(400 + digit * 110, &format!("{key}{digit}")));
        screen(&[text(100, title), button(2000, more)].into_iter().chain(keys).collect::<Vec<_>>())
    };
    for (title, key, more, is_secret) in
        [("Code eingeben", "", "OK", true), ("Enter PIN", "Digit ", "#", true), ("Calculator", "", "=", false)]
    {
        for target in [&format!("\"{key}7\""), "540,1220"] {
            let (phone, state) = (Replay::showing(pad(title, key, more)), tempfile::tempdir().unwrap());
            let device = Device::new(phone, Options::default().state_folder(state.path()));
            let effect = device.tap(target).await.unwrap().data;
            let audit = std::fs::read_to_string(state.path().join("audit/audit.jsonl")).unwrap();
            assert_eq!([effect.point.is_none(), !audit.contains("540 1220")], [is_secret; 2], "{audit}");
            assert!(!is_secret || effect.element.is_none() && !audit.contains("button"), "{audit}");
        }
    }
}

#[tokio::test]
async fn a_settings_value_is_not_stored_if_its_name_says_that_it_is_secret() {
    let state = tempfile::tempdir().unwrap();
    let device = Device::new(VirtualPhone::default(), Options::default().state_folder(state.path()));
    device.put_setting(Namespace::Global, "api_token", "hunter2").await.unwrap();
    let audit = std::fs::read_to_string(state.path().join("audit/audit.jsonl")).unwrap();
    assert!(audit.contains("api_token") && !audit.contains("hunter2"), "{audit}");
}
