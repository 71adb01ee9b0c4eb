//! The conditions under which an app is tried: text size, network, battery, Doze, the shade and the gallery.

use android_ctl_core::{Risk, Verification::*, system::ShadeState};

use crate::*;

scenarios! {
    #[on(auto)]
    async fn font_scale_battery_and_doze_are_read_back(stage) {
        let device = &stage.device;
        assert!(judged(device.set_font_scale(1.3).await, StateReadBack).contains("it was 1, and is 1.3"));
        assert_eq!(stage.sh("settings get system font_scale").await, "1.3");
        failed(device.set_font_scale(0.0).await, Code::InvalidInput, "from 0.5 to 3");
        failed(stage.ignoring("font_scale").set_font_scale(2.0).timeout(BRIEFLY).await, Code::NotApplied, "1.3");

        judged(device.set_battery("5%").await, StateReadBack);
        let battery = stage.sh("dumpsys battery").await;
        assert!(battery.contains("level: 5\n") && battery.contains("status: 3") && !battery.contains("powered: true"));
        failed(device.set_battery("0").await, Code::InvalidInput, "shut down");
        failed(stage.ignoring("reset").set_battery("reset").timeout(BRIEFLY).await, Code::NotApplied, "5");
        failed(stage.ignoring("force-idle").set_doze(true).timeout(BRIEFLY).await, Code::NotApplied, "off");
        stage.heal();
        judged(device.set_battery("reset").await, StateReadBack);

        judged(device.set_doze(true).await, StateReadBack);
        assert_eq!(stage.sh("dumpsys deviceidle get deep").await, "IDLE");
        device.set_battery("50").await.unwrap();
        device.lock().await.unwrap();
        match device.set_doze(false).timeout(BRIEFLY).await {
            result if stage.api < 29 => drop(failed(result, Code::NotApplied, "not forced")),
            result => drop(judged(result, StateReadBack)),
        }
        assert_eq!(stage.sh("dumpsys deviceidle get deep").await == "IDLE", stage.api < 29);
        judged(stage.garbling("get").set_doze(false).timeout(BRIEFLY).await, StateUnreadable);
        stage.phone.reset(Model::default().api_level(stage.api).television()).unwrap();
        failed(device.set_doze(true).await, Code::Unsupported, "switched off");
        failed(device.notification_shade().await, Code::Unsupported, "TV");
    }

    #[on(auto)]
    async fn offline_means_no_network(stage) {
        let device = &stage.device;
        if stage.api < 28 {
            return drop(failed(device.set_offline(true).await, Code::Unsupported, "going offline"));
        }
        failed(stage.ignoring("airplane-mode").set_offline(true).timeout(BRIEFLY).await, Code::NotApplied, "online");
        stage.heal();
        for (has_wifi, earlier) in [(false, "100"), (true, "101")] {
            device.set_airplane_mode(false).await.unwrap();
            device.set_wifi(has_wifi).await.unwrap();
            for (is_offline, network) in [(true, "none"), (true, "none"), (false, earlier)] {
                judged(device.set_offline(is_offline).await, StateReadBack);
                stage.sh("sleep 0.1").await;
                assert!(stage.sh("dumpsys connectivity").await.starts_with(&format!("Active default network: {network}")));
            }
        }
    }

    #[on(auto)]
    async fn wireless_debugging_needs_wifi_even_on_loopback(stage) {
        let risk = async || stage.device.set_wifi(false).dry_run().await.unwrap().risk;
        assert_eq!(risk().await, Risk::Modify);
        stage.sh("settings put global adb_wifi_enabled 1").await;
        assert_eq!(risk().await == Risk::Destructive, stage.device.identity().device.starts_with("127.0.0.1:"));
    }

    #[on(auto)]
    async fn a_proxy_is_set_and_restored(stage) {
        let device = &stage.device;
        for wrong in ["", "a", "a:0", "a:1:2", "a b:1", "[::1]:1", "a:+1"] {
            failed(device.set_proxy(wrong).await, Code::InvalidInput, "HOST:PORT");
        }
        let set = device.set_proxy("8888").await.unwrap();
        assert_eq!((set.verified, set.risk, set.data.before.as_deref()), (true, Risk::Destructive, Some("off")));
        assert_eq!(stage.sh("settings get global http_proxy").await, "127.0.0.1:8888");
        assert_eq!(device.list_ports().await.unwrap().data.items[0].from, "tcp:8888");
        failed(stage.ignoring("put").set_proxy("off").timeout(BRIEFLY).await, Code::NotApplied, "8888");
        stage.heal();
        assert!(judged(device.set_proxy("off").await, StateReadBack).contains("it was 8888"));
        assert!(device.list_ports().await.unwrap().data.items.is_empty());
        assert_eq!(stage.sh("settings get global global_http_proxy_host").await, "");
    }

    #[on(auto)]
    async fn a_notification_is_tapped_in_the_shade(stage) {
        let device = stage.go(LAB, &[]).await;
        failed(stage.ignoring("statusbar").notification_shade().timeout(BRIEFLY).await, Code::NotApplied, "closed");
        stage.heal();
        judged(device.notification_shade().await, StateReadBack);
        judged(device.notification_shade().state(ShadeState::Closed).await, StateReadBack);
        device.notification_shade().await.unwrap();
        judged(device.tap("Your order has shipped").expect("Item 3").await, ExpectationMet);
        device.lock().await.unwrap();
        failed(device.notification_shade().await, Code::Locked, "locked");
    }

    #[on(auto)]
    async fn a_photo_is_verified_by_the_media_store(stage) {
        let (device, photo) = (&stage.device, stage.path("Ann's #1 100%.PNG"));
        device.screenshot().max_size(16).out(&photo).await.unwrap();
        let scan = if stage.api < 30 { "broadcast" } else { "scan_file" };
        failed(stage.ignoring(scan).add_media(&photo).timeout(BRIEFLY).await, Code::NotApplied, "not listed");
        stage.heal();
        judged(device.add_media(&photo).await, StateReadBack);
        assert!(stage.sh("content query --uri content://media/external/images/media").await.starts_with("Row: 0"));
        failed(device.add_media(stage.file("a.txt", "a")).await, Code::InvalidInput, "not a photo");
        assert_eq!(device.add_media(&photo).dry_run().await.unwrap().risk, Risk::Modify);
        let other = stage.file("other/Ann's #1 100%.PNG", "a".repeat(photo.metadata().unwrap().len() as usize));
        assert_eq!(device.add_media(other).dry_run().await.unwrap().risk, Risk::Destructive);
    }
}
