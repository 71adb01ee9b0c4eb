//! Killing adbd, or the adb server, in the middle of long work.

mod on_the_rig {
    use std::{fs, io::Write, time::Duration};

    use android_ctl_core::{
        Code, Device, Error, Options, Outcome, Result, Running, Session, adb::AdbConnector, config::Config,
        logs::EventKind, tasks::TaskState,
    };
    use android_ctl_tests::rig::{OwnServer, RigDevice};

    const LARGE: u64 = 2 << 30;

    struct Link {
        rig: RigDevice,
        server: OwnServer,
        kills_server: bool,
        session: Session,
        device: Device,
    }

    impl Link {
        async fn both() -> [Self; 2] {
            let link = async |kills_server| {
                let (rig, server, mut config) = (RigDevice::lease(), OwnServer::start(), Config::default());
                config.set("server", &server.port.to_string(), "the test").unwrap();
                let session = Session::new(AdbConnector::new(&config, Some(&rig.serial)).unwrap(), Options::default());
                Self { device: session.device().await.unwrap().clone(), rig, server, kills_server, session }
            };
            [link(false).await, link(true).await]
        }

        fn cut(&mut self) {
            if self.kills_server { self.server.kill() } else { self.rig.unplug() }
        }

        /// A server comes back by itself.
        async fn mend(&mut self) {
            if !self.kills_server {
                self.rig.plug_in();
            }
            assert_eq!(self.device.battery().await.unwrap().data.percent, Some(83));
        }

        /// Cuts the link at the call's first update.
        async fn interrupt<T: std::fmt::Debug>(&mut self, mut running: Running<'_, Result<Outcome<T>>>) -> Error {
            running.next().await.unwrap();
            self.cut();
            let error = running.outcome().await.unwrap_err();
            assert!(
                error.code() == Code::Disconnected && error.message().starts_with("the link to the device was lost"),
                "{error}"
            );
            self.mend().await;
            error
        }
    }

    /// Sparse, so that making it takes no time.
    fn large_file(path: &std::path::Path) {
        let mut file = fs::File::create(path).unwrap();
        file.write_all(b"start").and_then(|()| file.set_len(LARGE)).unwrap();
    }

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn a_broken_transfer_leaves_the_old_file_whole() {
        for mut link in Link::both().await {
            let (host, there) = (tempfile::tempdir().unwrap(), link.rig.root.join("data/local/tmp"));
            for folder in [host.path(), &there] {
                large_file(&folder.join("large"));
                fs::write(folder.join("old"), "old").unwrap();
            }
            let push = link.device.push(host.path().join("large"), "/data/local/tmp/old").stream();
            let error = link.interrupt(push).await;
            assert!(error.message().ends_with("no file was replaced"));
            // A dead adbd cannot remove its hidden file, so the error names it.
            if let Some(leftovers) = error.details().get("leftovers").filter(|_| !link.kills_server) {
                link.device.delete(leftovers[0].as_str().unwrap()).recursive(true).await.unwrap();
            }
            let pull = link.device.pull("/data/local/tmp/large").out(host.path().join("old")).force(true).stream();
            assert!(link.interrupt(pull).await.message().ends_with("nothing was saved"));

            for folder in [host.path(), &there] {
                assert_eq!(
                    (fs::read(folder.join("old")).unwrap(), fs::read_dir(folder).unwrap().count()),
                    ("old".into(), 2)
                );
            }
        }
    }

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn a_cancelled_push_leaves_nothing() {
        let ([link, _], host) = (Link::both().await, tempfile::tempdir().unwrap());
        fs::write(host.path().join("a"), "whole").unwrap();
        large_file(&host.path().join("b"));
        let mut running = link.device.push(host.path(), "/data/local/tmp/new").stream();
        running.next().await.unwrap();
        running.next().await.unwrap();
        drop(running);
        link.device.tidied().await;
        assert_eq!(fs::read_dir(link.rig.root.join("data/local/tmp/new")).unwrap().count(), 0);
    }

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn a_broken_log_keeps_its_lines() {
        for mut link in Link::both().await {
            let follow = link.device.follow_logs().since("1h").stream();
            assert_ne!(link.interrupt(follow).await.details()["log"]["total"], 0);
        }
    }

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn a_broken_task_fails_and_leaves_no_process() {
        for mut link in Link::both().await {
            let task =
                link.device.submit_task("shell").arguments(r#"{"command": "echo up; sleep 4321"}"#).await.unwrap().data;
            while link.device.task_output(&task.id).await.unwrap().data.text.is_empty() {
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
            link.cut();
            let ended = link.device.task_status(&task.id).wait_ms(60_000).await.unwrap().data;
            assert_eq!(
                (ended.state, &ended.result.unwrap()["problem"]["code"]),
                (TaskState::Failed, &"disconnected".into())
            );
            link.mend().await;
            assert!(
                link.device.shell("pgrep -f 'slee[p] 4321'").await.unwrap_err().message().ends_with("exited with 1")
            );
        }
    }

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn a_link_that_was_remade_between_two_polls_is_two_events() {
        let [mut link, _] = Link::both().await;
        let cursor = link.session.events().await.unwrap().data.cursor;
        link.cut();
        link.mend().await;
        let events = link.session.events().cursor(cursor).await.unwrap().data.events;
        assert_eq!(
            events.iter().map(|event| event.kind).collect::<Vec<_>>(),
            [EventKind::Detached, EventKind::Attached]
        );
    }
}
