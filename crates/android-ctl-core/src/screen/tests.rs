use proptest::prelude::*;

use super::*;
use crate::testing::{dump, screen};

fn lines(sketch: &str) -> Vec<String> {
    screen(sketch).outline().lines().skip(1).map(str::to_owned).collect()
}

fn refusal(dump: impl AsRef<[u8]>) -> String {
    Screen::parse(dump.as_ref()).unwrap_err().to_string()
}

#[test]
fn layouts_are_dropped_and_rows_are_merged() {
    let outline = screen(
        "FrameLayout 0,0,1080,2400
          EditText 0,0,1080,100 text=Search hint=Search clickable
          RecyclerView 0,100,1080,600 scrollable
           LinearLayout 0,100,1080,300 clickable
            TextView 0,100,900,200 text=Network
            TextView 0,200,900,300 text=Mobile,_Wi-Fi desc=Mobile,_Wi-Fi
           LinearLayout 0,300,1080,500 clickable
            TextView 0,300,900,400 text=Aeroplane_mode
            Switch 900,300,1080,500 checkable
           LinearLayout 0,500,1080,600 clickable
            TextView 0,500,900,600 text=Battery
           TextView 0,0,0,0 text=Out_of_sight
          ImageButton 980,600,1080,700 clickable id=overflow enabled=false
          ImageButton 0,600,100,700 clickable
          TextView 0,700,1080,800 text=Version_2",
    );
    assert_eq!(
        outline.outline(),
        r#"app 1080x2400
e1 field "Search"
e2 list
 e3 button "Network" "Mobile, Wi-Fi"
 e4 switch "Aeroplane mode" off
 e5 button "Battery"
e6 button #overflow disabled
e7 button at 50,650
e8 "Version 2""#
    );
}

#[test]
fn only_a_row_that_is_cut_short_means_more() {
    let list = |last_top: i32| {
        let rows = format!("Button 0,0,9,100 text=A\n Button 0,100,9,200 text=B\n Button 0,{last_top},9,300 text=C");
        lines(&format!("ListView 0,0,9,300 scrollable\n {rows}")).remove(0)
    };
    assert_eq!([list(200), list(260)], ["e1 list", "e1 list more-below"]);
}

#[test]
fn the_rows_of_an_old_menu_are_buttons() {
    let menu = "ListView 0,0,9,20 focusable\n LinearLayout 0,0,9,10\n  TextView 0,0,9,10 text=Help\n TextView 0,10,9,20 text=Quit";
    assert_eq!(lines(menu), [r#"e1 button "Help""#, r#"e2 button "Quit""#]);
}

#[test]
fn screen_text_cannot_pose_as_a_line_of_the_outline() {
    let posing = lines("TextView 0,0,9,9 text=a&quot;&#10;e9_button&#27;[2J\nButton 0,9,9,19 id=x&#10;e8");
    assert_eq!(posing, [r#"e1 "a\"\ne9 button\u001b[2J""#, r#"e2 button #"x\ne8""#]);
}

#[test]
fn a_password_is_masked_and_its_prompt_is_not() {
    let field = |attributes: &str| lines(&format!("EditText 0,0,9,9 password id=p {attributes}")).remove(0);
    assert_eq!(field("text=Password hint=Password"), r#"e1 field "Password" password"#);
    assert_eq!(field("text=Hunter hint=Password"), r#"e1 field "Password" value="••••••" password"#);
    assert_eq!(field("text=••t"), r#"e1 field value="•••" #p password"#);
    assert_eq!(field("text=Your_password"), r#"e1 field hint-or-value="Your password" #p password"#);
    #[cfg(feature = "xpath")]
    assert_eq!(screen("EditText 0,0,9,9 password text=hunter2").find("xpath=//*[@text='hunter2']").unwrap(), []);
}

#[test]
fn the_windows_dialect_and_text_around_the_xml_are_read() {
    let plain = dump("Button 0,0,9,9 text=OK");
    let windows = format!(r#"<displays><display id="0"><window title="t">{plain}</window></display></displays>"#);
    let utf16: Vec<u8> = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for variant in [windows.into_bytes(), format!("\u{feff}dumped\r\n{plain}UI hierchary <dumped>").into_bytes(), utf16]
    {
        assert_eq!(Screen::parse(&variant).unwrap().outline(), "app 1080x2400\ne1 button \"OK\"");
    }
}

#[test]
fn half_an_emoji_costs_one_label_and_not_the_screen() {
    assert_eq!(lines("TextView 0,0,9,9 text=a&#55357;\nButton 0,9,9,19 text=&#128512;").len(), 2);
}

#[test]
fn an_unusable_dump_is_refused_with_the_cause() {
    assert_eq!(refusal(" \n"), "the screen dump is empty");
    assert_eq!(refusal("<hierarchy/>"), "the screen dump holds no window");
    assert!(refusal("ERROR: no").ends_with(r#"it starts with "ERROR: no""#));
    assert!(refusal("<hierarchy><node></other></hierarchy>").contains("not well-formed"));
    assert!(refusal(format!("<hierarchy>{}", "<node>".repeat(501))).contains("deeper than the limit of 500"));
    assert!(refusal(format!("<hierarchy>{}", "<node/>".repeat(100_001))).contains("limit of 100000 nodes"));
    assert!(refusal(vec![b' '; Screen::LARGEST_DUMP + 1]).contains("limit of 32 MiB"));

    let whole = dump("Button 0,0,9,9 text=a&amp;b");
    for length in "<hierarchy".len()..whole.len() {
        assert_eq!(refusal(&whole[..length]), "the screen dump is cut off", "{}", &whole[..length]);
    }
}

fn touch(sketch: &str, label: &str) -> Result<String, String> {
    let screen = screen(sketch);
    let found = screen.visible(&Selector::parse(label).unwrap()).unwrap()[0];
    screen.free_area(found, &[]).map(|area| area.to_string()).map_err(|blocked| match blocked {
        Blocked::By(cover) => cover.name(),
        Blocked::ByALayer => "a layer".to_owned(),
        Blocked::FromOutside => "outside".to_owned(),
    })
}

#[test]
fn a_touch_avoids_what_is_drawn_over_the_target() {
    let row = "Button 0,341,1080,446 clickable text=Row";
    assert_eq!(touch(&format!("{row}\nButton 436,341,583,446 clickable"), "Row"), Ok("[583,341][1080,446]".into()));
    assert_eq!(touch(&format!("{row}\nButton 0,0,1080,999 clickable text=Ad"), "Row"), Err("button \"Ad\"".into()));
    assert_eq!(
        touch(&format!("Button 0,0,1080,999 clickable text=Scrim\n{row}"), "Row"),
        Ok("[0,341][1080,446]".into())
    );
    let ordered = format!("Button 0,0,1080,999 clickable text=Ad drawing-order=2\n{row} drawing-order=1");
    assert_eq!(touch(&ordered, "Row"), Err("button \"Ad\"".into()));
}

#[test]
fn a_touch_goes_to_the_named_text_and_not_to_a_button_in_its_row() {
    let row = "LinearLayout 0,0,1000,100 clickable\n TextView 0,0,600,100 text=Mail\n Button 400,0,1000,100 clickable text=Delete";
    assert_eq!(touch(row, "Mail"), Ok("[0,0][400,100]".into()));
    assert_eq!(touch(&row.replace("400,0,", "0,0,"), "Mail"), Err("button \"Delete\"".into()));
}

#[test]
fn a_touch_is_not_aimed_at_a_sliver_to_avoid_what_lies_below() {
    let sketch = "Button 0,0,1000,189 clickable text=Bar drawing-order=1\nButton 800,0,1000,200 clickable text=Voice drawing-order=2";
    assert_eq!(touch(sketch, "Voice"), Ok("[800,0][1000,200]".into()));
}

#[test]
fn among_virtual_nodes_a_large_control_is_behind_a_small_one_unless_it_is_a_pages_scrim() {
    let within = |host: &str, large: &str| {
        touch(
            &format!(
                "{host} 0,0,1000,2000\n Button 0,0,100,100 clickable text=Back\n Button {large} clickable text=Map"
            ),
            "Back",
        )
    };
    let (free, covered) = (Ok("[0,0][100,100]".to_owned()), Err("button \"Map\"".to_owned()));
    assert_eq!(within("android.view.View", "0,0,1000,2000"), free);
    assert_eq!(within("WebView", "0,0,1000,900"), free);
    assert_eq!(within("WebView", "0,0,1000,2000"), covered);
    assert_eq!(within("FrameLayout", "0,0,1000,900"), covered);
}

fn is_significant(before: &str, after: &str) -> bool {
    let (mut ledger, mut screens) = (Ledger::default(), [before, after].map(screen));
    screens.iter_mut().for_each(|screen| ledger.assign(screen, None, Default::default()));
    Diff::among(&screens[0], &screens[1], |_| true).words_differ()
}

#[test]
fn what_changes_by_itself_is_not_significant() {
    let page = |rest: &str| format!("TextView 0,0,9,9 text=Title\n{rest}");
    for (before, after, significant) in [
        ("TextView 0,9,9,19 text=9:59", "TextView 0,9,9,19 text=10:00", false),
        ("Button 0,9,9,19 text=FPS desc=59.9", "Button 0,9,9,19 text=FPS desc=60", false),
        ("SeekBar 0,9,9,19 text=1.0", "SeekBar 0,9,9,19 text=2.0", false),
        ("ProgressBar 0,9,9,19", "", false),
        ("Button 0,9,9,19 text=Go", "Button 0,19,9,29 text=Go", false),
        ("Button 0,9,9,19 text=Play", "Button 0,9,9,19 text=Pause", true),
        ("Switch 0,9,9,19 checkable", "Switch 0,9,9,19 checkable checked", true),
        ("EditText 0,9,9,19 text=1", "EditText 0,9,9,19 text=12", true),
        ("", "TextView 0,9,9,19 text=1", true),
    ] {
        assert_eq!(is_significant(&page(before), &page(after)), significant, "{before} to {after}");
    }
}

/// Any tree of the classes and flags that grouping looks at. Node `n` has the text `tn`, if it has one.
pub(super) fn any_sketch() -> impl Strategy<Value = String> {
    let classes =
        ["View", "TextView", "Button", "EditText", "Switch", "SeekBar", "RecyclerView", "WebView", "ImageView"];
    let flags = ["clickable", "focusable", "checkable", "scrollable", "selected", "focused"];
    let node = (
        0..6usize,
        prop::sample::select(classes.to_vec()),
        prop::sample::subsequence(flags.to_vec(), 0..3),
        0..4,
        0..4,
        any::<bool>(),
    );
    prop::collection::vec(node, 1..40).prop_map(|nodes| {
        let lines = nodes.into_iter().enumerate().map(|(n, (indent, class, flags, top, height, has_text))| {
            let text = if has_text { format!("text=t{n}") } else { String::new() };
            format!("{:indent$}{class} 0,{top},9,{} {} {text}\n", "", top + height, flags.join(" "))
        });
        lines.collect()
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn every_visible_text_is_in_the_outline_once_and_can_be_selected(sketch in any_sketch()) {
        let screen = screen(&sketch);
        let outline = screen.outline();
        prop_assert_eq!(outline.lines().count(), screen.elements().len() + 1);
        for node in screen.nodes.iter().filter(|node| !node.text.is_empty()) {
            let expected = usize::from(node.is_visible());
            prop_assert_eq!(outline.matches(&format!("\"{}\"", node.text)).count(), expected, "{}", outline);
            prop_assert_eq!(screen.find(&format!("text={}", node.text)).unwrap().len(), expected);
        }
    }

    #[test]
    fn a_damaged_dump_is_read_or_refused_in_one_line(sketch in any_sketch(), damage in prop::collection::vec(any::<(usize, u8)>(), 1..4)) {
        let mut bytes = dump(&sketch).into_bytes();
        let length = bytes.len();
        damage.into_iter().for_each(|(at, byte)| bytes[at % length] = byte);
        match Screen::parse(&bytes) {
            Ok(screen) => prop_assert_eq!(screen.outline().lines().filter(|line| !line.starts_with("window ")).count(), screen.elements().len() + 1),
            Err(error) => prop_assert!(!error.message().contains(char::is_control)),
        }
    }
}
