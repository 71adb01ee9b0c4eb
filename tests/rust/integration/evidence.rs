//! On the shell route, an action is verified only by what belongs to it.

use android_ctl_core::{Code, Device, Verification::*, ui::Direction};
use android_ctl_tests::{dumps::*, replay::Replay};

fn changing(before: &[String], after: &[String]) -> Device {
    Replay::showing(screen(before)).then(screen(after)).device()
}

type Page<'a> = &'a dyn Fn(&str) -> [String; 3];

/// The same `body` under a text that changes by itself, in each of the ways that such a text is drawn.
fn under_a_banner(body: &str) -> Vec<Device> {
    let texts = [["Summer sale", "Free shipping"], ["Just now", "1 minute ago"], ["", "Back online"], ["Offline", ""]];
    let pages: [Page; 3] = [
        &|words| [String::new(), text(100, words), body.into()],
        &|words| [text(100, "Shop"), text(300, words), body.into()],
        &|words| [text(100, "Shop"), button(300, words), body.into()],
    ];
    pages.iter().flat_map(|page| texts.map(|[old, new]| changing(&page(old), &page(new)))).collect()
}

fn list(first: i32, third: &str) -> String {
    let label = |at: i32| if at == 2 && !third.is_empty() { third.to_owned() } else { format!("Order {}", first + at) };
    let rows: Vec<_> = (0..9).map(|at| text(600 + at * 200, &label(at))).collect();
    view("ListView", [600, 2400], "", "scrollable", &rows)
}

#[tokio::test]
async fn text_that_changes_by_itself_verifies_nothing() {
    for device in under_a_banner(&button(900, "Pay")) {
        assert_eq!(device.tap("Pay").await.unwrap().verification, IncidentalChange);
    }
    for device in under_a_banner(&button(900, "Pay")) {
        assert!(!device.press_key("enter").await.unwrap().verified);
    }
    for device in under_a_banner(&button(900, "Pay")) {
        assert_eq!(device.tap("540,950").expect("Pay").await.unwrap_err().code(), Code::ExpectationFailed);
    }
    for device in under_a_banner(&list(0, "")) {
        assert!(!device.swipe(Direction::Up).await.unwrap().verified);
    }
}

#[tokio::test]
async fn the_targets_own_change_another_page_and_other_controls_verify() {
    let page =
        |title, lines: [&str; 2], label| [text(0, title), text(200, lines[0]), text(400, lines[1]), button(900, label)];
    let first = page("Step one", ["Name", "Address"], "Next");
    for after in [
        page("Step one", ["Name", "Address"], "Sending").to_vec(),
        page("Step two", ["Card", "Expiry"], "Next").to_vec(),
        [&first[..], &[button(1100, "Retry")]].concat(),
    ] {
        assert_eq!(changing(&first, &after).tap("Next").await.unwrap().verification, UiChanged, "{after:?}");
    }
}

#[tokio::test]
async fn a_switch_is_verified_only_by_its_own_state() {
    let page = |title, state: &str, more: &str| {
        [
            text(100, title),
            view("Switch", [900, 1000], "Offers", &format!("checkable clickable {state}"), &[]),
            more.into(),
        ]
    };
    for target in ["Offers", "540,950"] {
        for (after, verification) in [
            (page("Sale", "", &button(1200, "Undo")), IncidentalChange),
            (page("Shop", "focused", ""), IncidentalChange),
            (page("Sale", "checked", ""), UiChanged),
        ] {
            assert_eq!(changing(&page("Shop", "", ""), &after).tap(target).await.unwrap().verification, verification);
        }
    }
}

#[tokio::test]
async fn a_list_is_verified_only_by_its_own_rows() {
    let before = [text(100, "Orders"), list(0, "")];
    for (after, has_moved) in [
        (vec![text(100, "Orders"), list(9, "")], true),
        (vec![text(100, "Orders"), list(0, "Advert")], false),
        (vec![text(20, "Orders"), list(0, "")], false),
        (vec![text(100, "Orders"), button(300, "Advert"), list(0, "")], false),
    ] {
        assert_eq!(changing(&before, &after).scroll().await.unwrap().verified, has_moved, "{after:?}");
    }
    let with_an_advert = changing(&before, &[text(100, "Orders"), button(300, "Advert"), list(0, "")]);
    assert!(!with_an_advert.swipe(Direction::Up).target("role=list").await.unwrap().verified);
}

#[tokio::test]
async fn capitals_and_the_length_of_a_password_verify_typing() {
    let typed = async |attributes: &str, shown: &str, is_secret: bool| {
        let form = |value| [field(200, "note", value, &format!("focused {attributes}"))];
        let outcome = changing(&form(""), &form(shown)).fill("id=note", "buy milk").secret(is_secret).await.unwrap();
        assert_eq!(format!("{:?}", outcome.data).contains("uy milk"), !is_secret && attributes.is_empty());
        outcome.verification
    };
    assert_eq!([typed("", "Buy milk", false).await, typed("", "Buy milk", true).await], [TextReformatted; 2]);
    assert_eq!(typed("password", "••••••••", false).await, LengthReadBack);
}

#[tokio::test]
async fn nothing_is_absent_from_a_screen_that_its_app_has_not_described() {
    let web = |inside: &[String]| [text(0, "Help"), view("WebView", [100, 2400], "", "", inside)];
    let game = [view("SurfaceView", [0, 2400], "", "", &[])];
    for (nodes, is_described) in
        [(&[][..], false), (&game, false), (&web(&[]), false), (&web(&[text(200, "Welcome")]), true)]
    {
        let gone = Replay::showing(screen(nodes)).device().wait_for("Error").gone(true).timeout_ms(0).await;
        assert_eq!(gone.is_ok(), is_described, "{gone:?}");
    }
}
