use android_ctl_core::{Code, Policy, Safety, Verification::*, expect, ui::Query};

use crate::*;

scenarios! {
    #[on(all)]
    async fn locators_chain_and_are_resolved_at_each_use(stage) {
        let device = stage.go(LAB, &["Inbox"]).await;
        let (rows, delete) = (device.find("id=row"), device.find("Delete"));
        assert_eq!((rows.count().await.unwrap(), device.find("Zoe").exists().await.unwrap()), (2, false));
        assert_eq!(rows.last().child("id=sender").text().await.unwrap(), "Ann");
        failed(delete.tap().await, Code::Ambiguous, "2");
        stage.assert_untouched();

        judged(device.find("Bob").sibling(&delete).tap().await, UiChanged);
        assert_eq!(rows.first().child("id=sender").text().await.unwrap(), "Ann");
        assert_eq!(device.find(Query::default().with("text", "Ann id=row")).count().await.unwrap(), 0);
    }

    #[on(all)]
    async fn assertions_wait_and_say_what_they_saw(stage) {
        let device = stage.go(LAB, &["Inbox"]).await;
        let (row, at_once) = (device.find("id=row").first(), Duration::ZERO);
        judged(expect(&row).to_contain_text("Bob").await, Observed);
        judged(expect(&row).not().to_contain_text("Ann").await, Observed);
        failed(expect(&row).not().to_match_text("B.b").timeout(at_once).await, Code::ExpectationFailed, "Bob");
        failed(expect(&row).not().to_have_text("Bob").await, Code::InvalidInput, "no text of its own");
        for mistyped in ["txt=Bob", "//android.widget.Button"] {
            failed(expect(&device.find(mistyped)).to_be_hidden().await, Code::InvalidInput, "mistyped");
        }
        judged(expect(&device.find("\"txt=Bob\"")).to_be_hidden().await, Observed);
        device.press_key("back").await.unwrap();

        stage.go(LAB, &["Load"]).await;
        judged(expect(&device.find("Report")).to_be_visible().await, Observed);
        judged(expect(&device.find("Loading")).to_be_hidden().await, Observed);

        stage.signed_in(&[]).await;
        let (offers, account) = (device.find("role=switch text=Offers"), device.find("id=account"));
        judged(expect(&offers).to_be_checked().await, Observed);
        judged(expect(&account).to_have_text("a@b").await, Observed);
        judged(expect(&device.find("role=switch")).to_have_count(2).await, Observed);
        failed(expect(&offers).not().to_be_checked().timeout(BRIEFLY).await, Code::ExpectationFailed, "\"Offers\" on");
        failed(expect(&account).to_match_text("^b").timeout(BRIEFLY).await, Code::ExpectationFailed, "\"a@b\"");
        // What is absent is not "not checked", and neither is what has no such state.
        failed(expect(&device.find("Zoe")).not().to_be_checked().timeout(BRIEFLY).await, Code::ExpectationFailed, "Zoe");
        failed(expect(&account).not().to_be_checked().await, Code::InvalidInput, "cannot be checked");
        failed(expect(&device.find("role=switch")).to_be_enabled().await, Code::Ambiguous, "2");
        stage.assert_untouched();
    }

    async fn the_device_can_be_read_while_a_person_is_asked_about_a_popups_tap(stage) {
        struct Reader(android_ctl_core::Device);
        #[async_trait::async_trait]
        impl Approver for Reader {
            async fn ask(&self, _: &ApprovalRequest) -> Answer {
                assert!(self.0.screen().timeout(BRIEFLY).await.unwrap().data.text().contains("Sign out of Shop?"));
                Answer::Approve
            }
        }
        let shared = || stage.options().state_folder(stage.path("state"));
        stage.signed_in(&["Sign out"]).await;
        let reader = Reader(stage.device_with(shared()).await);
        let device = stage.device_with(shared().policy(Policy::default().ask_before(["tap"])).approver(reader)).await;
        device.add_popup_handler("Sign out of Shop?", "Cancel").unwrap();
        let outcome = device.long_press("role=switch text=Offers").await.unwrap();
        assert_eq!(outcome.evidence.popups.len(), 1);
    }

    async fn what_appears_after_others_had_the_device_verifies_nothing(stage) {
        struct Yes;
        #[async_trait::async_trait]
        impl Approver for Yes {
            async fn ask(&self, _: &ApprovalRequest) -> Answer {
                Answer::Approve
            }
        }
        stage.signed_in(&[]).await;
        let device = stage.device_with(stage.options().policy(Policy::default().ask_before(["tap"])).approver(Yes)).await;
        device.add_popup_handler("Sign out of Shop?", "role=button index=-1").unwrap();
        let outcome = device.tap("Sign out").expect("Forgot password").await.unwrap();
        assert_eq!((outcome.verification, outcome.verified, outcome.evidence.popups.len()), (IncidentalChange, false, 1));
    }

    #[on(all)]
    async fn a_named_popup_is_dismissed_only_when_it_is_in_the_way(stage) {
        let device = stage.signed_in(&["Sign out"]).await;
        failed(device.tap("Offers").timeout(BRIEFLY).await, Code::NotFound, "Offers");
        device.add_popup_handler("Sign out of Shop?", "Cancel").unwrap();
        judged(device.wait_for("Sign out of Shop?").await, Observed);
        device.tap("Offers").timeout(BRIEFLY).dry_run().await.unwrap_err();

        let reader = stage.device_with(stage.options().policy(Policy::default().safety(Safety::ReadOnly))).await;
        reader.add_popup_handler("Sign out of Shop?", "Cancel").unwrap();
        failed(reader.wait_for("Offers").await, Code::Denied, "pop-up handler");
        stage.assert_untouched();

        let outcome = device.find("role=switch text=Offers").tap().await.unwrap();
        assert!(outcome.verified && outcome.evidence.popups.len() == 1 && outcome.evidence.popups[0].contains("Cancel"));
        assert_eq!(stage.inputs().len(), 2);

        // Behind the dialog, it would have passed for absent.
        device.tap("Sign out").await.unwrap();
        failed(expect(&device.find("Welcome")).to_be_hidden().timeout(BRIEFLY).await, Code::ExpectationFailed, "Welcome");
    }

    async fn an_app_is_made_ready_for_a_test(stage) {
        let device = stage.go(SHOP, &[]).await;
        stage.sh("settings put global animator_duration_scale 0.5").await;
        let before = device.set_animations("off").await.unwrap().data.before.unwrap();
        assert_eq!((&*before, &*stage.sh("settings get global window_animation_scale").await), ("1,1,0.5", "0"));
        judged(device.set_animations(before).await, StateReadBack);
        assert_eq!(stage.sh("settings get global animator_duration_scale").await, "0.5");
        failed(device.set_animations("1,2").await, Code::InvalidInput, "not a scale");

        match device.grant(SHOP, "all").await {
            Ok(outcome) => assert!(outcome.verified && stage.api < 29),
            Err(error) => assert_eq!(error.details()["refused"], serde_json::json!(["android.permission.READ_SMS"])),
        }
        assert!(stage.sh("dumpsys package com.example.shop").await.contains("android.permission.CAMERA: granted=true"));
    }
}
