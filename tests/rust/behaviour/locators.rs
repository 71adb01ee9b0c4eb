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

    async fn an_id_means_one_view_and_a_label_its_whole_row(stage) {
        let device = stage.signed_in(&["Products"]).await;
        let (row, price) = (device.find("id=row").first(), device.find("id=price").first());
        let [row_bounds, bounds] = [row.bounds().await.unwrap(), price.bounds().await.unwrap()];
        assert!(bounds.left > row_bounds.center().x && price.parent().bounds().await.unwrap() == row_bounds);
        let element = price.read_element().await.unwrap().data;
        assert!(element.bounds == bounds && element.id.unwrap().ends_with("/price"));
        assert_eq!(price.screenshot().await.unwrap().data.area, bounds);
        for anchor in ["Item 2", "id=row text=\"Item 2\""] {
            assert_eq!(device.find(anchor).child("id=price").text().await.unwrap(), "$17.74");
        }
        let rows = device.find("id=row").filter("has_text", "$17.74").or("Item 1").child("id=name");
        judged(expect(&rows).to_have_texts(["ITEM 1", "item 2"]).ignore_case(true).await, Observed);
        failed(expect(&rows).to_have_texts(["Item 1"]).timeout(BRIEFLY).await, Code::ExpectationFailed, "\"Item 2\"]");
        assert_eq!(rows.all().await.unwrap()[1].text().await.unwrap(), "Item 2");
        let xml = device.hierarchy().await.unwrap().data.xml;
        assert_eq!(android_ctl_core::Screen::parse(xml.as_bytes()).unwrap().find("Item 2").unwrap().len(), 1);

        let error = failed(device.tap("id=prise").timeout(BRIEFLY).await, Code::NotFound, "prise");
        assert!(error.hint() == Some("did you mean the id \"price\"?") && error.screen().unwrap().contains("Item 1"));
        assert!(failed(device.tap("Item 90").timeout(BRIEFLY).await, Code::NotFound, "").hint().unwrap().contains("scroll"));
        failed(price.tap_at(900, 1).await, Code::OffScreen, "is outside");
        stage.assert_untouched();
        judged(price.tap_at(1, 1).expect("Add to basket").await, ExpectationMet);
    }

    async fn a_search_turns_round_at_the_end_of_its_list(stage) {
        let device = stage.signed_in(&["Products"]).await;
        for item in ["Item 40", "Item 2"] {
            judged(device.find(item).scroll_into_view().await, StateReadBack);
        }
        failed(device.find("Item 101").scroll_into_view().await, Code::NotFound, "between the two ends");
    }

    async fn what_is_late_exists_only_with_a_wait(stage) {
        let report = stage.go(LAB, &["Load"]).await.find("Report");
        assert!(report.exists_within(Duration::from_secs(20)).await.unwrap());
        assert!(!stage.device.find("Zoe").exists_within(BRIEFLY).await.unwrap());
    }

    #[on(helper)]
    async fn a_screenshot_is_compared_outside_its_masks(stage) {
        let device = stage.go(SHOP, &[]).await;
        let (reference, out) = (stage.path("form.png"), stage.path("out"));
        let form = device.find("id=email");
        let compare = || expect(&form).to_have_screenshot(&reference).out(&out).timeout(Duration::ZERO);
        failed(compare().await, Code::ExpectationFailed, "was written, since there was none");
        judged(compare().await, Observed);
        form.fill("a@example.com").await.unwrap();
        let error = failed(compare().await, Code::ExpectationFailed, "% of the screenshot matches");
        assert!(error.details()["diff"].as_str().is_some_and(|path| fs::read(path).unwrap().starts_with(b"\x89PNG")));
        failed(compare().mask("id=email").await, Code::InvalidInput, "cover the whole");
        judged(compare().negated(true).await, Observed);
        assert!(compare().update(true).await.unwrap().data.updated);
        judged(compare().await, Observed);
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
