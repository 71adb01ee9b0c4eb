use android_ctl_core::{
    Code,
    Verification::*,
    catalog::{CallOptions, Catalog, Envelope},
};
use android_ctl_virtual::Fault;
use serde_json::json;

use crate::*;

scenarios! {
    #[on(all)]
    async fn fill_replaces_everything_wherever_the_cursor_lands(stage) {
        let device = stage.go(LAB, &["Fields"]).await;
        for id in ["address", "notes"] {
            let outcome = device.fill(format!("id={id}"), "valid@email.fr").await.unwrap();
            assert_eq!((outcome.verification, outcome.evidence.screen_reads), (TextReadBack, 3));
            assert_eq!(stage.field(id), "valid@email.fr");
        }
    }

    #[on(all)]
    async fn every_printable_character_arrives(stage) {
        let text = format!("-n 100%s $(id) `id` {}", String::from_iter(' '..='~').repeat(3));
        judged(stage.go(SHOP, &[]).await.fill("Email", &text).await, TextReadBack);
        assert_eq!(stage.field("email"), text);
    }

    #[on(all)]
    async fn keys_for_an_expected_field_are_not_sent_once_its_focus_has_left(stage) {
        let device = stage.go(LAB, &["Fields"]).await;
        let (session, catalog) = (stage.session(), Catalog::default());
        let call = async |name, arguments, focus: &Option<String>| {
            let mut options = CallOptions::default();
            options.expected_focus.clone_from(focus);
            catalog.call(&session, name, arguments, options).await
        };
        let typed = call("fill", json!({"text": "a", "target": "id=address"}), &None).await;
        let field = typed.result().unwrap().data["element"]["ref"].as_str().map(str::to_owned);
        assert!(call("type_text", json!({"text": " "}), &field).await.text().contains(r#"type " " into"#));
        call("press_key", json!({"key": "backspace"}), &field).await.result().unwrap();

        device.fill("id=notes", "theirs").await.unwrap();
        for (name, arguments) in [("type_text", json!({"text": "b"})), ("press_key", json!({"key": "backspace"}))] {
            assert_eq!(call(name, arguments, &field).await.result().unwrap_err().code(), Code::StaleRef);
        }
        assert_eq!([stage.field("address"), stage.field("notes")], ["a", "theirs"]);
    }

    #[on(shell)]
    async fn text_that_cannot_be_carried_is_refused_before_anything_is_sent(stage) {
        let device = stage.go(SHOP, &[]).await;
        failed(device.fill("Email", "ok שלום! 你好 é 😀").await, Code::Unsupported, "character 4");
        failed(device.type_text("a\nb").target("Email").await, Code::Unsupported, "line break");
        stage.assert_untouched();
    }

    #[on(all)]
    async fn typing_goes_to_the_end_of_a_target_or_to_the_cursor(stage) {
        let device = stage.go(LAB, &["Fields"]).await;
        failed(device.type_text("x").timeout(BRIEFLY).await, Code::NotFound, "no field has the focus");
        failed(device.fill("Fields", "x").await, Code::InvalidInput, "not a text field");
        stage.assert_untouched();
        judged(device.type_text("!").target("id=address").await, TextReadBack);
        device.press_key("move_home").await.unwrap();
        judged(device.type_text("to:").await, TextReadBack);
        assert_eq!(stage.field("address"), "to:somewhere.far.away@invalidemail.fr!");
    }

    #[on(all)]
    async fn a_cleared_field_is_verified_only_where_a_hint_can_be_told_from_text(stage) {
        let cleared = stage.go(LAB, &["Fields"]).await.clear().target("id=notes").await;
        judged(cleared, if stage.api >= 35 || stage.has_helper() { TextReadBack } else { StateUnreadable });
        assert_eq!(stage.field("notes"), "");
    }

    #[on(all)]
    async fn a_field_that_moves_a_character_is_found_out(stage) {
        let filled = stage.go(LAB, &["Fields"]).await.fill("Unruly", "a+2e@example.com").await;
        let error = failed(filled, Code::TextMismatch, "holds \"a2e@example.com+\", after \"a+2e@example.com\"");
        assert_eq!(error.details()["actual"], stage.field("unruly"));
    }

    #[on(all)]
    async fn reformatting_is_accepted_and_cutting_is_not(stage) {
        let device = stage.go(LAB, &["Fields"]).await;
        assert!(judged(device.fill("Phone", "5550100").await, TextReformatted).contains("555-0100"));
        assert_eq!(stage.inputs().iter().filter(|input| *input == "text").count(), 1);
        failed(device.fill("Short number", "5550100").await, Code::TextMismatch, "\"555-01\"");
        assert!(judged(device.fill("id=phone", "5550199").secret(true).await, TextReformatted).contains("\"•••-••••\""));
    }

    #[on(all)]
    async fn nothing_is_typed_into_a_window_that_the_field_opened(stage) {
        let filled = stage.go(LAB, &["Fields"]).await.fill("id=search", "x").await;
        failed(filled, Code::NotFound, "opened another window of com.android.settings");
        assert_eq!(stage.inputs(), ["tap search"]);
    }

    #[on(all)]
    async fn a_secret_is_in_no_result_plan_or_error(stage) {
        let device = stage.go(SHOP, &[]).await;
        let fill = || device.fill("id=password", "canary-9f3");
        let mut envelopes = vec![Envelope::from(fill().dry_run().await.unwrap())];
        let filled = fill().await.unwrap();
        assert_eq!(filled.verification, LengthReadBack);
        envelopes.extend([filled.into(), device.screen().await.unwrap().into()]);
        device.tap("id=email").await.unwrap();
        stage.inject(Fault::InputBlocked);
        envelopes.push(fill().await.unwrap_err().into());
        stage.heal();

        envelopes.push(device.fill("id=email", "canary-9f3").secret(true).await.unwrap().into());
        stage.go(LAB, &["Fields"]).await;
        envelopes.push(failed(device.fill("Unruly", "+canary").secret(true).await, Code::TextMismatch, "not hold").into());
        for envelope in envelopes {
            let shown = format!("{} {}", envelope.text(), serde_json::to_string(&envelope).unwrap());
            assert!(!shown.contains("canary"), "{shown}");
        }
    }

    #[on(all)]
    async fn masking_does_not_point_a_password_out_in_other_text(stage) {
        let device = stage.go(SHOP, &[]).await;
        device.fill("id=email", "admin@example.com").await.unwrap();
        assert!(judged(device.fill("id=password", "admin").await, LengthReadBack).contains("admin@example.com"));
    }

    #[on(all)]
    async fn back_is_pressed_only_for_a_keyboard_that_is_there(stage) {
        stage.inject(Fault::NoKeyboard);
        let device = stage.go(SHOP, &["id=email"]).await;
        assert!(judged(device.hide_keyboard().await, StateReadBack).contains("sent nothing"));
        stage.assert_untouched();
        stage.heal();
        device.tap("id=email").await.unwrap();
        judged(device.hide_keyboard().await, StateReadBack);
        assert_eq!(stage.inputs(), ["tap email", "key BACK"]);
    }

    #[on(all)]
    async fn keys_are_checked_before_they_are_sent(stage) {
        let device = stage.go(LAB, &["Fields", "id=address"]).await;
        failed(device.press_key("bak").await, Code::InvalidInput, "not a known key");
        if stage.api < 33 && !stage.has_helper() {
            failed(device.press_key("ctrl+a").await, Code::Unsupported, "API level 33");
            return stage.assert_untouched();
        }
        device.press_key("Ctrl+A").await.unwrap();
        judged(device.press_key("backspace").await, UiChanged);
        assert_eq!(stage.field("address"), "");
    }
}
