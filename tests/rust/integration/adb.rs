//! The ADB backend's link, against the real adb server and adbd.

mod on_the_rig {
    use std::{fs, time::Duration};

    use android_ctl_core::{Code, Device, Options, adb::AdbServer, ui::RouteChoice};
    use android_ctl_tests::{eventually, rig::RigDevice};
    use android_ctl_virtual::{Fault, HelperFailure};

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn an_unplugged_device_is_an_error_and_the_next_call_finds_it_again() {
        unplug_during_a_tap(RouteChoice::Shell, Fault::Hang("input".into()), "input").await;
        unplug_during_a_tap(RouteChoice::Auto, Fault::Helper(HelperFailure::Hangs, "after tap".into()), "helper tap")
            .await;
    }

    async fn unplug_during_a_tap(route: RouteChoice, hang: Fault, input: &str) {
        let (mut rig, _bystander) = (RigDevice::lease(), RigDevice::lease());
        let (phone, device) = (rig.phone(), Device::new(rig.backend().await, Options::default().route(route)));
        phone.inject(hang).unwrap();
        let tap = tokio::spawn(device.tap("Shop").timeout(Duration::from_secs(60)).into_future());
        eventually(async || phone.take_commands().unwrap().iter().any(|command| command.starts_with(input))).await;
        phone.take_inputs().unwrap();
        rig.unplug();
        let lost = tap.await.unwrap().unwrap_err();
        assert!(lost.code() == Code::Disconnected && lost.message().contains("effect is unknown"), "{lost}");
        let absent = device.screen().await.unwrap_err();
        assert!(absent.code() == Code::NoDevice && absent.message().contains(&rig.serial), "{absent}");

        phone.heal().unwrap();
        rig.plug_in();
        assert_eq!(device.screen().await.unwrap().evidence.device, Some(rig.serial.clone()));
        assert_eq!(phone.take_inputs().unwrap(), [""; 0]);
    }

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn a_link_that_broke_while_idle_costs_no_call_unless_the_phone_is_another() {
        let mut rig = RigDevice::lease();
        let device = Device::new(rig.backend().await, Options::default());
        rig.unplug();
        rig.plug_in();
        assert!(device.tap("Shop").await.unwrap().verified);

        rig.unplug();
        fs::write(rig.root.join("data/serialno"), "OTHER").unwrap();
        rig.plug_in();
        let error = device.press_key("home").await.unwrap_err();
        assert!(error.code() == Code::NoDevice && error.message().contains("is now OTHER"), "{error}");
        assert_eq!(rig.phone().take_inputs().unwrap(), ["tap shop"]);
    }

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn tracking_sees_a_device_come_and_go() {
        let mut tracker = AdbServer::from_environment().unwrap().track().await.unwrap();
        let rig = RigDevice::lease();
        let serial = rig.serial.clone();
        while !tracker.next().await.unwrap().iter().any(|entry| entry.serial == serial && entry.is_ready()) {}
        drop(rig);
        let gone = async { while tracker.next().await.unwrap().iter().any(|entry| entry.serial == serial) {} };
        tokio::time::timeout(Duration::from_secs(60), gone).await.expect("it is still listed");
    }

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn no_dump_is_left_on_the_device() {
        let rig = RigDevice::lease();
        let device = Device::new(rig.backend().await, Options::default().route(RouteChoice::Shell));
        device.tap("Shop").await.unwrap();
        fs::remove_file(rig.root.join("system/bin/cat")).unwrap();
        fs::write(
            rig.root.join("system/bin/cat"),
            "#!/system/bin/sh\ncase $1 in *.xml) exec toybox cat /dev/zero ;; esac; exec toybox cat\n",
        )
        .unwrap();
        fs::set_permissions(rig.root.join("system/bin/cat"), fs::metadata(&rig.root).unwrap().permissions()).unwrap();
        let endless = device.screen().timeout(Duration::from_secs(60)).await.unwrap_err();
        assert!(endless.message().contains("64 MiB"), "{endless}");
        assert_eq!(fs::read_dir(rig.root.join("data/local/tmp")).unwrap().count(), 0);
    }

    /// The rig's devices share this test's abstract sockets.
    #[cfg(target_os = "linux")]
    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn a_devtools_socket_is_listed_and_its_forwarded_port_leads_to_it() {
        use std::{
            io::{BufRead, BufReader, Write},
            net::TcpStream,
            os::{linux::net::SocketAddrExt, unix::net},
        };
        const PAGES: &str = r#"[{"type": "page", "id": "A", "title": "Caf\u00e9", "url": "https://example.com"}]"#;

        let address = net::SocketAddr::from_abstract_name("chrome_devtools_remote").unwrap();
        let listener = net::UnixListener::bind_addr(&address).unwrap();
        std::thread::spawn(move || {
            let mut kept_open = Vec::new();
            for mut client in listener.incoming().flatten() {
                BufReader::new(&client).lines().find(|line| line.as_ref().unwrap().is_empty());
                writeln!(client, "HTTP/1.1 200 OK\r\nContent-Length:{}\r\n\r\n{PAGES}", PAGES.len()).unwrap();
                kept_open.push(client);
            }
        });
        let rig = RigDevice::lease();
        let device = Device::new(rig.backend().await, Options::default());
        let view = device.webviews().package("com.android.chrome").forward(true).await.unwrap().data.items.remove(0);
        assert_eq!(view.pages.unwrap()[0].title, "Café");

        let mut playwright = TcpStream::connect(view.endpoint.unwrap().strip_prefix("http://").unwrap()).unwrap();
        playwright.write_all(b"GET /json/list HTTP/1.1\r\n\r\n").unwrap();
        assert_eq!(BufReader::new(playwright).lines().nth(3).unwrap().unwrap(), PAGES);
    }
}
