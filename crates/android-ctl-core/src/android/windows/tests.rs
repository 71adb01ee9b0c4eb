use super::*;

fn block(id: &str, title: &str, details: &str) -> String {
    format!("  Window #0 Window{{{id} u0 {title}}}:\n    mDisplayId=0 package=com.{id}\n    {details}\n")
}

const SHOWN: &str = "Frames: parent=[0,0][9,9] frame=[0,100][1080,2400]\n    isVisible=true";

#[test]
fn secure_is_read_from_names_and_from_both_kinds_of_hex() {
    for (flags, secure) in [
        ("mAttrs=WM.LayoutParams{ty=1 fl=#81812100 pfl=0x20000}", true),
        ("mAttrs=WM.LayoutParams{ty=1 fl=#81810100 pfl=0x2000}", false),
        ("  fl=81812100\n      pfl=0", true),
        ("  fl=LAYOUT_IN_SCREEN SECURE}", true),
        ("  fl=LAYOUT_IN_SCREEN\n      pfl=SECURE", false),
    ] {
        let state = parse(&block("a", "App", flags), "  mCurrentFocus=Window{a u0 App}", "");
        assert_eq!(state.focus.unwrap().secure, secure, "{flags}");
    }
}

#[test]
fn the_keyboard_is_unknown_hidden_or_somewhere() {
    let area = |windows: &str, displays: &str| {
        parse(windows, displays, "").keyboard.map(|all| all.first().map(Rect::to_string))
    };
    let keys = Some(Some("[0,1500][1080,2400]".to_owned()));
    let inset = |visible| {
        format!("  InsetsSource id=3 type=ime frame=[0,1500][1080,2400] visibleFrame=[0,1][2,3] visible={visible}")
    };
    let stale_region = "touchable region=SkRegion((0,1500,1080,2400))\n    isVisible=false";

    assert_eq!(area("", ""), None);
    assert_eq!(area("", &inset(true)), keys);
    assert_eq!(area(&block("k", "InputMethod", SHOWN), &inset(false)), Some(None));
    assert_eq!(area(&block("k", "InputMethod", stale_region), ""), Some(None));
    assert_eq!(area(&block("k", "InputMethod", &format!("mGivenContentInsets=[0,1400][0,0]\n    {SHOWN}")), ""), keys);
}

#[test]
fn only_touchable_windows_above_the_focus_are_covers() {
    let windows = [
        block("corners", "Decor", &format!("  fl=NOT_FOCUSABLE NOT_TOUCHABLE\n    {SHOWN}")),
        block("gestures", "NavigationBar", &format!("touchable region=SkRegion()\n    {SHOWN}")),
        block("bubble", "Chat head", SHOWN),
        block("dialog", "Dialog", SHOWN),
        block("keys", "InputMethod", SHOWN),
        block("app", "App", SHOWN),
    ];
    let state = parse(&windows.concat(), "  mCurrentFocus=Window{dialog u0 Dialog}", "");
    let covers: Vec<_> =
        state.covers().iter().map(|cover| cover.window.and_then(|window| window.package.clone())).collect();
    assert_eq!(covers, [Some("com.bubble".to_owned())]);
}

#[test]
fn another_display_does_not_supply_the_focus_or_the_size() {
    let displays = "  Display: mDisplayId=31\n    init=1x1 cur=640x480\n  mCurrentFocus=Window{b u0 b.b/.B}\n  \
                    Display: mDisplayId=0 (organized)\n    init=1x1 cur=2400x1080\n  mCurrentFocus=Window{a u0 a.a/.A EXITING}\n";
    let state = parse("", displays, "");
    assert_eq!((state.focused_package(), state.display), (Some("a.a"), Size::parse("2400x1080")));
}

#[test]
fn an_app_shown_over_the_lock_screen_is_not_locked_away() {
    let locked = |lines: &str| parse("", "", &format!("  KeyguardServiceDelegate\n{lines}")).locked;
    assert_eq!(locked("   showing=true\n   showingAndNotOccluded=true\n   occluded=false"), Some(true));
    assert_eq!(locked("   showing=true\n   occluded=true"), Some(false));
    assert_eq!(locked(""), None);
}

#[test]
fn an_always_on_display_is_not_awake() {
    let awake = |state: &str| {
        parse(
            "",
            "",
            &format!(
                "KeyguardServiceDelegate\n screenState=SCREEN_STATE_ON\n interactiveState=INTERACTIVE_STATE_{state}"
            ),
        )
        .awake
    };
    assert_eq!(["SLEEP", "GOING_TO_SLEEP", "AWAKE"].map(awake), [Some(false), Some(false), Some(true)]);
}

#[test]
fn a_secure_window_counts_under_its_own_menu_and_not_under_another_app() {
    let secure = |menus_owner: &str| {
        let windows = block("menu", "Pop-Up", SHOWN).replace("com.menu", menus_owner)
            + &block("bank", "Bank", &format!("  fl=SECURE\n    {SHOWN}"));
        parse(&windows, "mCurrentFocus=Window{menu u0 Pop-Up}", "").is_secure()
    };
    assert_eq!(["com.bank", "com.other"].map(secure), [true, false]);
}
