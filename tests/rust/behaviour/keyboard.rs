//! What lies under the keyboard, or has been pushed aside by it.

use android_ctl_core::{Code, Verification::*, expect};

use crate::*;

scenarios! {
    #[on(all)]
    async fn the_readmes_sign_in_passes(stage) {
        let device = stage.go(SHOP, &[]).await;
        device.find("id=email").fill("a@example.com").await.unwrap();
        device.find("id=password").fill("opensesame").await.unwrap();
        judged(device.find("Sign in").tap().expect("Welcome").await, ExpectationMet);
        judged(expect(&device.find("role=switch text=Offers")).to_be_checked().await, Observed);
        assert!(stage.inputs().ends_with(&["key BACK".into(), "tap sign_in".into()]));
    }

    #[on(all)]
    async fn what_the_keyboard_covers_has_not_gone(stage) {
        let device = stage.go(SHOP, &[]).await;
        let (button, filled) = (stage.ref_of("Sign in").await, judged(device.fill("Email", "a").await, TextReadBack));
        assert!(!filled.contains("Sign in"), "{filled}");
        failed(expect(&device.find("Sign in")).to_be_hidden().timeout(BRIEFLY).await, Code::ExpectationFailed, "Sign in");
        judged(device.tap(&button).expect("id=error").await, ExpectationMet);
    }

    async fn a_keyboard_that_may_explain_a_missing_target_is_hidden_once(stage) {
        stage.inject(Fault::KeyboardResizes);
        let device = stage.go(SHOP, &["id=email"]).await;
        assert!(!judged(device.screen().await, Observed).contains("Sign in"));
        judged(device.tap("Sign in").expect("id=error").await, ExpectationMet);
        device.tap("id=email").await.unwrap();
        failed(device.tap("e999").await, Code::StaleRef, "given out");
        assert!(judged(device.screen().await, Observed).contains("the keyboard is showing"));
        failed(device.tap("Sign up").timeout(BRIEFLY).await, Code::NotFound, "Sign up");
        assert_eq!(stage.inputs(), ["key BACK", "tap sign_in", "tap email", "key BACK"]);
    }

    #[on(desktop)]
    async fn a_target_that_the_keyboard_has_pushed_away_is_reached(stage) {
        let device = stage.go(LAB, &["Extras", "Timing", "Resizing form"]).await;
        let send = stage.ref_of("Send").await;
        // The ref comes first, since the new text after a tap could be another record's.
        for target in [&send, "Send"] {
            judged(device.fill("Name", "Ann").await, TextReadBack);
            stage.inputs();
            device.tap(target).await.unwrap();
            assert_eq!(stage.inputs(), ["key BACK", "tap send"]);
            device.tap("Name").await.unwrap();
        }
        device.hide_keyboard().await.unwrap();
        device.press_key("back").await.unwrap();

        stage.go(LAB, &["Panning form"]).await;
        judged(device.fill("Note", "Soon").await, TextReadBack);
        judged(device.fill("Name", "Ann").await, TextReadBack);
        judged(device.tap("Send").expect("Sent").await, ExpectationMet);
        assert_eq!([stage.field("name"), stage.field("note")], ["Ann", "Soon"]);
    }
}
