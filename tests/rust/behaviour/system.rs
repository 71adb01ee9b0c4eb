use android_ctl_core::{
    Code, Risk,
    Verification::*,
    backend::TunnelDirection,
    system::{BootMode, DarkMode, MediaKey, Namespace::*, Rotation},
};

use crate::*;

scenarios! {
    async fn the_device_is_described(stage) {
        let device = stage.go(SHOP, &[]).await;
        let info = device.device_info().await.unwrap().data;
        assert_eq!((info.api_level, info.display.as_deref(), info.density), (Some(stage.api), Some("1080x2400"), Some(420)));
        assert!(info.memory_bytes.is_some() && info.uptime_seconds.is_some());
        assert_eq!(device.properties().search("PRODUCT.MODEL").await.unwrap().data.items[0].value.as_deref(), Some("Virtual phone"));
        let battery = device.battery().await.unwrap().data;
        assert_eq!((battery.percent, battery.power.as_deref(), battery.temperature_c), (Some(83), Some("usb"), Some(28.4)));
        assert_eq!(device.storage().await.unwrap().data.items[0].path, "/data");
        let network = device.network().await.unwrap().data;
        assert_eq!((network.transport.as_deref(), network.online, network.addresses.len()), (Some("wifi"), Some(true), 2));
        let shown = device.notifications().package(SHOP).await.unwrap().data.items;
        assert_eq!(shown.iter().map(|one| one.text.as_deref()).collect::<Vec<_>>(), [Some("Item 3 (blue)\nArrives on Friday")]);
        stage.sh("input swipe 9 900 9 900 2000").await;
        stage.go(LAB, &[]).await;
        assert!(device.app_usage().await.unwrap().data.items.iter().any(|app| app.package == SHOP && app.seconds > 0));
    }

    async fn what_is_not_understood_is_never_guessed(stage) {
        let unknown = |result: Result<String>| _ = failed(result, Code::CommandFailed, "not understood");
        unknown(stage.garbling("getprop").device_info().await.map(|outcome| outcome.data.text()));
        unknown(stage.device.properties().await.map(|outcome| outcome.data.text()));
        unknown(stage.garbling("df").storage().await.map(|outcome| outcome.data.text()));
        unknown(stage.garbling("settings").list_settings(Global).await.map(|outcome| outcome.data.text()));
        unknown(stage.garbling("dumpsys").battery().await.map(|outcome| outcome.data.text()));
        unknown(stage.device.notifications().await.map(|outcome| outcome.data.text()));
        unknown(stage.device.app_usage().await.map(|outcome| outcome.data.text()));
        unknown(stage.device.now_playing().await.map(|outcome| outcome.data.text()));
        assert_eq!(stage.device.network().await.unwrap().data.online, None);
        judged(stage.device.stay_awake(true).await, StateUnreadable);
        assert_eq!(stage.garbling("wm").device_info().await.unwrap().data.density, None);
    }

    async fn a_setting_is_read_back(stage) {
        let device = &stage.device;
        assert!(device.put_setting(Secure, "greeting", "a b; 'c'").await.unwrap().hint.unwrap().contains("not set before"));
        assert_eq!(device.get_setting(Secure, "greeting").await.unwrap().data.value.as_deref(), Some("a b; 'c'"));
        assert_eq!(device.list_settings(Secure).search("greet").await.unwrap().data.total, 1);
        judged(device.delete_setting(Secure, "greeting").await, StateReadBack);
        assert_eq!(device.get_setting(Secure, "greeting").await.unwrap().data.value, None);

        assert_eq!(device.put_setting(Global, "adb_enabled", "0").dry_run().await.unwrap().risk, Risk::Destructive);
        failed(device.put_setting(Global, "--user", "0").await, Code::InvalidInput, "name of a setting");
        failed(device.put_setting(System, "user_rotation", "9").await, Code::CommandFailed, "Invalid value");
        failed(stage.ignoring("put").put_setting(Global, "a", "1").timeout(BRIEFLY).await, Code::NotApplied, "null");
        failed(stage.ignoring("delete").delete_setting(Global, "wifi_on").timeout(BRIEFLY).await, Code::NotApplied, "1");
    }

    async fn switches_are_waited_for(stage) {
        let device = &stage.device;
        failed(stage.ignoring("wifi").set_wifi(false).timeout(BRIEFLY).await, Code::NotApplied, "on");
        failed(stage.ignoring("data").set_mobile_data(false).timeout(BRIEFLY).await, Code::NotApplied, "on");
        failed(stage.ignoring("yes").set_dark_mode(DarkMode::On).timeout(BRIEFLY).await, Code::NotApplied, "off");
        failed(stage.ignoring("put").stay_awake(true).timeout(BRIEFLY).await, Code::NotApplied, "off");
        stage.heal();
        assert_eq!(judged(device.set_wifi(false).await, StateReadBack), "turn Wi-Fi off; it was on, and is off");
        assert_eq!(device.network().await.unwrap().data.transport.as_deref(), Some("cellular"));
        judged(device.set_mobile_data(false).await, StateReadBack);
        assert_eq!(device.network().await.unwrap().data.online, Some(false));
        judged(device.set_dark_mode(DarkMode::On).await, StateReadBack);
        judged(device.stay_awake(true).await, StateReadBack);
        match stage.api {
            ..28 => _ = failed(device.set_airplane_mode(true).await, Code::Unsupported, "API level 28"),
            _ => _ = judged(device.set_airplane_mode(true).await, StateReadBack),
        }
    }

    async fn after_rotating_a_point_is_in_bounds_and_auto_rotate_comes_back(stage) {
        let device = stage.go(LAB, &[]).await;
        failed(device.tap("2000,500").await, Code::OffScreen, "1080x2400");
        assert_eq!(device.set_rotation(Rotation::Landscape).await.unwrap().data.before.as_deref(), Some("auto"));
        assert_eq!(device.screen().await.unwrap().data.size.to_string(), "2400x1080");
        device.tap("2000,500").await.unwrap();
        assert_eq!(stage.inputs().len(), 1);
        judged(device.set_rotation(Rotation::Auto).await, StateReadBack);
        assert_eq!(stage.sh("settings get system accelerometer_rotation").await, "1");

        let upright = stage.go("com.example.clock", &[]).await.set_rotation(Rotation::Landscape).timeout(BRIEFLY).await;
        failed(upright, Code::NotApplied, "portrait");
    }

    async fn size_and_density_are_set_and_reset(stage) {
        let device = &stage.device;
        judged(device.set_display_size("720X1600").await, StateReadBack);
        judged(device.set_density("300").await, StateReadBack);
        assert_eq!(device.screen().await.unwrap().data.size.to_string(), "720x1600");
        failed(stage.ignoring("reset").set_density("reset").timeout(BRIEFLY).await, Code::NotApplied, "300");
        stage.heal();
        assert!(judged(device.set_display_size("reset").await, StateReadBack).ends_with("and is 1080x2400"));
        failed(device.set_display_size("1x1").await, Code::InvalidInput, "200");
        failed(device.set_density("9000").await, Code::InvalidInput, "72");
    }

    async fn a_pin_is_typed_once_and_only_into_the_lock_screen(stage) {
        let device = &stage.device;
        judged(device.lock().await, StateReadBack);
        failed(stage.ignoring("input").wake().timeout(BRIEFLY).await, Code::NotApplied, "asleep");
        stage.heal();
        assert!(judged(device.wake().await, StateReadBack).ends_with("it was asleep, and is locked"));
        judged(device.unlock().pin("2468").await, StateReadBack);
        assert!(!stage.inputs().contains(&"text".to_owned()));

        stage.phone.reset(Model::default().api_level(stage.api).pin(2468)).unwrap();
        device.lock().await.unwrap();
        failed(stage.session().wait_until_ready().unlocked(true).timeout_ms(200).await, Code::Timeout, "locked");
        failed(device.unlock().timeout(BRIEFLY).await, Code::Locked, "does not go by itself");
        stage.inputs();
        let wrong = failed(device.unlock().pin("1357").timeout(BRIEFLY).await, Code::Locked, "still locked");
        assert!(!format!("{wrong:?}").contains("1357") && stage.inputs().iter().filter(|input| *input == "text").count() == 1);
        assert_eq!(device.unlock().pin("2468").await.unwrap().risk, Risk::Modify);
        assert_eq!(stage.session().wait_until_ready().unlocked(true).await.unwrap().data.locked, Some(false));
    }

    async fn media_keys_are_judged_by_the_session(stage) {
        failed(stage.device.media(MediaKey::Pause).await, Code::NotFound, "no app");
        let device = stage.go("com.example.browser", &[]).await;
        let first = device.now_playing().await.unwrap().data;
        assert_eq!((first.package.as_deref(), first.state.as_str()), (Some("com.example.browser"), "paused"));
        for key in [MediaKey::Play, MediaKey::Next, MediaKey::Pause, MediaKey::Previous, MediaKey::Stop] {
            judged(device.media(key).await, StateReadBack);
        }
        failed(stage.ignoring("input").media(MediaKey::Play).timeout(BRIEFLY).await, Code::NotApplied, "stopped");
        judged(device.media(MediaKey::Next).timeout(BRIEFLY).await, Unobservable);
    }

    async fn ports_are_opened_once_and_closed(stage) {
        let device = &stage.device;
        if stage.has_real_shell() && stage.rig.is_none() {
            failed(device.forward_port("80").await, Code::Unsupported, "on the phone");
            return;
        }
        let forward = device.forward_port("localabstract:chrome_devtools_remote").await.unwrap().data;
        let port: u32 = forward.from.trim_start_matches("tcp:").parse().unwrap();
        let reverse = device.reverse_port(8081).port(0).await.unwrap().data;
        assert_eq!(device.list_ports().await.unwrap().data.items, [forward, reverse.clone()]);
        judged(device.forward_port("localabstract:chrome_devtools_remote").port(port).await, StateReadBack);
        failed(device.forward_port("80").port(port).await, Code::Busy, "already");
        failed(device.forward_port("tcp:example.com:80").await, Code::InvalidInput, "neither a port");
        failed(device.reverse_port(70_000).await, Code::InvalidInput, "65535");
        failed(device.close_port(port).direction(TunnelDirection::Reverse).await, Code::NotFound, "not forwarded");
        judged(device.close_port(port).await, StateReadBack);
        judged(device.close_port(reverse.from[4..].parse::<u32>().unwrap()).await, StateReadBack);
        assert_eq!(device.list_ports().await.unwrap().data.total, 0);
    }

    async fn a_reboot_is_verified_by_the_count_of_boots(stage) {
        failed(stage.ignoring("reboot").reboot().timeout(BRIEFLY).await, Code::NotApplied, "has not restarted");
        stage.heal();
        assert!(judged(stage.device.reboot().await, StateReadBack).ends_with("it was boot_1, and is boot_2"));
        judged(stage.device.reboot().into(BootMode::Recovery).await, Unobservable);
        stage.session().wait_until_ready().await.unwrap();
        assert_eq!(stage.sh("getprop sys.boot_completed").await, "1");
    }
}
