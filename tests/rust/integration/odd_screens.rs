//! Screens that the virtual phone does not have, written out.

use android_ctl_core::{
    Code, Risk,
    ui::{Direction, PermissionAnswer},
};
use android_ctl_tests::replay::Replay;

fn screen(package: &str, nodes: &str) -> String {
    format!(r#"<hierarchy><node package="{package}" bounds="[0,0][1080,2400]">{nodes}</node></hierarchy>"#)
}

fn showing(package: &str, nodes: &str) -> Replay {
    Replay::showing(screen(package, nodes))
}

const FORM: &str = r#"
    <node class="android.widget.EditText" clickable="true" text="draft" hint="Message" focused="true" bounds="[0,0][1080,100]"/>
    <node class="android.widget.EditText" clickable="true" text="PIN" hint="PIN" password="true" bounds="[0,100][1080,200]"/>
    <node class="android.widget.EditText" clickable="true" text="DNS" hint="DNS" bounds="[0,2000][1080,2100]"/>"#;

#[tokio::test]
async fn hiding_the_keyboard_is_put_to_the_gate_with_the_text_that_will_follow() {
    let keyboard = "InsetsSource id=3 type=ime frame=[0,1500][1080,2400] visible=true";
    let device = showing("com.android.settings", FORM).answering("dumpsys window displays", keyboard).device();
    let plan = device.fill("DNS", "dns.example").dry_run().await.unwrap().data;
    assert!(
        plan.risk == Risk::Modify && plan.action.contains("then fill e3 field \"DNS\" with \"dns.example\""),
        "{plan:?}"
    );
}

#[tokio::test]
async fn in_the_system_ui_only_notifications_and_unlocking_are_ordinary() {
    let shade = r#"<node clickable="true" text="Restart" bounds="[0,0][1080,100]"/>
        <node clickable="true" text="New mail" resource-id="com.android.systemui:id/expandableNotificationRow" bounds="[0,100][1080,200]"/>"#;
    let device = showing("com.android.systemui", shade)
        .answering("dumpsys window policy", "KeyguardServiceDelegate\n showing=true")
        .device();
    let risk = async |label| device.tap(label).dry_run().await.unwrap().risk;
    assert_eq!([risk("Restart").await, risk("New mail").await], [Risk::Modify, Risk::Interact]);
    assert_eq!(device.swipe(Direction::Up).dry_run().await.unwrap().risk, Risk::Interact);
}

#[tokio::test]
async fn keys_sent_between_two_apps_are_as_risky_as_the_one_that_is_coming() {
    let switching = "mCurrentFocus=null\nmFocusedApp=ActivityRecord{1 u0 com.termux/.Main t1}";
    let device = showing("a.b", "").answering("dumpsys window displays", switching).device();
    assert_eq!(device.press_key("enter").dry_run().await.unwrap().risk, Risk::Destructive);
}

#[tokio::test]
async fn a_launchers_gesture_area_is_no_overlay() {
    let window = |id, title, package| {
        format!("Window #0 Window{{{id} u0 {title}}}:\n package={package} mFrame=[0,0][40,2400] isVisible=true\n")
    };
    let notices = async |title| {
        let windows = window(1, title, "com.miui.home") + &window(2, "App", "a.b") + "mCurrentFocus=Window{2 u0 App}";
        showing("a.b", "")
            .answering("dumpsys window windows", windows)
            .device()
            .screen()
            .await
            .unwrap()
            .data
            .notices
            .len()
    };
    assert_eq!(
        [notices("GestureStubLeft").await, notices("x/.CocktailBarService").await, notices("Bubble").await],
        [0, 0, 1]
    );
}

#[tokio::test]
async fn of_androids_own_dialogs_only_a_crash_is_ordinary() {
    let dialog = r#"<node clickable="true" text="Allow" resource-id="android:id/button1" bounds="[0,0][1080,100]"/>
        <node clickable="true" text="Close" resource-id="android:id/aerr_close" bounds="[0,100][1080,200]"/>"#;
    let risk = async |label| showing("android", dialog).device().tap(label).dry_run().await.unwrap().risk;
    assert_eq!([risk("Allow").await, risk("Close").await], [Risk::Modify, Risk::Interact]);
}

#[tokio::test(start_paused = true)]
async fn a_lock_screen_behind_a_call_is_not_unlocked_and_gets_no_pin() {
    let policy = "KeyguardServiceDelegate\n showing=true\n occluded=true\n screenState=SCREEN_STATE_ON\n";
    let device =
        Replay::default().answering("dumpsys window policy", policy).answering("input text", "Error: typed").device();
    assert!(device.unlock().pin("2468").await.unwrap_err().message().ends_with("locked_behind_an_app"));
}

#[tokio::test]
async fn xiaomis_permission_dialogs_are_answered() {
    let view = |at: i32, id: &str| {
        format!(r#"<node clickable="true" text="t{at}" resource-id="x:id/{id}" bounds="[0,{at}00][1080,{at}99]"/>"#)
    };
    for (title, button, answer) in [
        ("permission_group_title", "permission_allow_onetime_button", PermissionAnswer::Once),
        ("permission_message", "button1", PermissionAnswer::Allow),
    ] {
        let phone = showing("com.lbe.security.miui", &(view(1, title) + &view(2, button)));
        phone.device().answer_permission(answer).await.unwrap();
        assert_eq!(phone.tapped().unwrap().y, 249);
    }
}

#[tokio::test]
async fn a_folded_phone_is_pictured_on_the_panel_that_is_lit_or_not_at_all() {
    let frame = |width: u32, height: u32| {
        [[width, height, 1, 1].map(u32::to_le_bytes).concat(), vec![255; (width * height * 4) as usize]].concat()
    };
    let folded = showing("a.b", "")
        .answering("screencap -d 4619827677550801153", frame(108, 240))
        .answering("screencap", frame(207, 215))
        .answering("dumpsys window displays", "init=1080x2400 cur=1080x2400");
    assert_eq!(folded.device().screenshot().await.unwrap_err().code(), Code::UnreadableScreen);
    let viewports = "mViewports=[DisplayViewport{type=INTERNAL, displayId=0, uniqueId='local:4619827677550801153', ";
    let picture = folded.answering("dumpsys display", viewports).device().screenshot().await.unwrap().data;
    assert_eq!(picture.image.size.to_string(), "108x240");
}

fn with_notes(user_state: &str) -> Replay {
    let dump = format!(
        "Packages:\n  Package [a.notes] (1):\n    appId=10216\n    requested permissions:\n      \
         android.permission.CAMERA\n      android.permission.READ_LOGS\n{user_state}"
    );
    Replay::default().answering("am get-current-user", "10").answering("dumpsys package", dump)
}

#[tokio::test]
async fn all_permissions_are_the_runtime_ones_and_commands_name_the_current_user() {
    let listed =
        "    User 10: installed=true\n      runtime permissions:\n        android.permission.CAMERA: granted=false\n";
    let old = with_notes("    User 10: installed=true\n")
        .answering("getprop", "28")
        .answering("pm list permissions -d -g", "group:g\n  permission:android.permission.CAMERA\n");
    for phone in [with_notes(listed).answering("getprop", "34"), old] {
        let plan = phone.device().grant("a.notes", "all").dry_run().await.unwrap().data;
        assert_eq!(plan.commands, ["pm grant --user 10 a.notes android.permission.CAMERA"]);
        let plan = phone.device().stop_app("a.notes").dry_run().await.unwrap().data;
        assert_eq!(plan.commands, ["am force-stop --user 10 a.notes"]);
    }
    let elsewhere = with_notes("    User 0: installed=true\n    User 10: installed=false\n").device();
    assert!(elsewhere.app_info("a.notes").await.unwrap_err().message().ends_with("only for user 0"));
}
