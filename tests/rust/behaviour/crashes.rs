use android_ctl_core::{Code, Verification::*};

use crate::*;

const CRASH: &str = "com.example.shop has crashed with java.lang.NullPointerException";
const FRAME: &str = "at com.example.shop.CartStore.load(CartStore.java:17)";

scenarios! {
    async fn an_action_that_crashes_the_app_fails_with_the_exception_and_its_first_frame(stage) {
        let error = failed(stage.signed_in(&[]).await.tap("Check out").await, Code::AppFailed, &format!("{CRASH} {FRAME}"));
        assert_eq!((&error.details()["package"], &error.details()["sent"]), (&SHOP.into(), &true.into()));
        assert_eq!(error.view().unwrap().contains("Close app"), stage.api < 30);

        failed(stage.signed_in(&[]).await.tap("Check out").expect("Paid").await, Code::AppFailed, CRASH);
        failed(stage.device.tap("Products").await, Code::Covered, "Android's dialog says \"The app keeps stopping\"");
        judged(stage.device.tap("Close app").await, UiChanged);
        failed(stage.device.open_url("lab://crash/native").await, Code::AppFailed, "libc.so (abort+164)");
    }

    async fn nothing_is_absent_after_a_crash_and_later_errors_name_it(stage) {
        let device = stage.signed_in(&[]).await;
        device.tap("Check out").await.unwrap_err();
        if stage.api < 30 {
            device.tap("Close app").await.unwrap();
        }
        device.press_key("back").await.unwrap();
        failed(device.expect_element("Error").negated(true).await, Code::AppFailed, CRASH);
        failed(device.expect_element("Error").count(0).await, Code::AppFailed, CRASH);
        failed(device.wait_for("Error").gone(true).await, Code::AppFailed, CRASH);
        failed(device.wait_for("Paid").timeout_ms(0).await, Code::Timeout, CRASH);
        failed(device.tap("Products").timeout(BRIEFLY).await, Code::NotFound, CRASH);
        assert!(judged(device.find_all("Error").await, Observed).contains(CRASH));

        device.launch_app(SHOP).await.unwrap();
        judged(device.wait_for("Error").gone(true).await, Observed);
    }

    async fn an_app_that_dies_between_two_calls_is_noticed_unless_it_was_stopped(stage) {
        let device = stage.go(SHOP, &[]).await;
        stage.sh("am force-stop com.example.shop").await;
        assert!(judged(device.screen().await, Observed).contains("com.example.shop is no longer running"));
        assert!(!judged(device.screen().await, Observed).contains("no longer running"));
        failed(device.find_all("Error").await, Code::AppFailed, "com.example.shop is no longer running");
        failed(device.wait_for("Error").gone(true).await, Code::AppFailed, "no longer running");

        stage.go(SHOP, &[]).await.stop_app(SHOP).await.unwrap();
        judged(device.wait_for("Sign in").gone(true).await, Observed);
    }

    async fn an_app_that_hangs_fails_the_action_and_its_content_is_not_called_gone(stage) {
        let device = stage.go(LAB, &[]).await;
        failed(device.tap("Freeze").await, Code::AppFailed, "com.example.lab is not responding");
        failed(device.tap("Fields").await, Code::Covered, "Android's dialog says \"The app isn't responding\"");
        failed(device.wait_for("Fields").gone(true).await, Code::AppFailed, "not responding");
        device.tap("Wait").await.unwrap();
        judged(device.wait_for("Sheet").gone(true).await, Observed);
    }
}
