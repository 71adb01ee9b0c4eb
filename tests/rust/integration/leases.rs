//! Sharing out devices, against real adb servers.

mod on_the_rig {
    use std::time::Duration;

    use android_ctl_core::{Code, Lease, Options, Pool};
    use android_ctl_tests::{
        eventually,
        rig::{OwnServer, RigDevice},
    };

    fn pool_of(servers: &[&OwnServer], state: &tempfile::TempDir) -> Pool {
        let addresses = servers.iter().map(|server| format!("127.0.0.1:{}", server.port));
        Pool::new(Options::default().state_folder(state.path())).servers(addresses)
    }

    fn serial(lease: &Lease) -> String {
        lease.device().identity().device
    }

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn each_device_of_several_servers_is_lent_once_however_many_list_it() {
        let (a, b, state) = (RigDevice::lease(), RigDevice::lease(), tempfile::tempdir().unwrap());
        let servers = [OwnServer::connected_to(&[&a.serial]), OwnServer::connected_to(&[&a.serial, &b.serial])];
        let pool = pool_of(&[&servers[0], &servers[1]], &state);
        let (first, second) = tokio::try_join!(pool.lease(), pool.lease()).unwrap();
        assert_ne!(serial(&first), serial(&second));
        let busy = pool.clone().wait(Duration::ZERO).lease().await.err().unwrap();
        assert!(busy.code() == Code::Busy && busy.message().contains(&b.serial), "{busy}");

        assert!(first.can_keep().await);
        let waiter = tokio::spawn(async move { pool.lease().await });
        eventually(async || !first.can_keep().await).await;
        let freed = serial(&first);
        drop(first);
        assert_eq!(serial(&waiter.await.unwrap().unwrap()), freed);
    }

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn a_lease_holds_between_computers_and_is_lost_only_to_another_holder() {
        let (mut rig, states) = (RigDevice::lease(), [(); 2].map(|()| tempfile::tempdir().unwrap()));
        let server = OwnServer::connected_to(&[&rig.serial]);
        let [here, there] = [0, 1].map(|at| pool_of(&[&server], &states[at]));
        let lease = here.lease().await.unwrap();
        let busy = there.clone().wait(Duration::ZERO).lease().await.err().unwrap();
        assert!(
            busy.code() == Code::Busy && busy.message().contains(&format!("process {}", std::process::id())),
            "{busy}"
        );

        rig.unplug();
        rig.plug_in();
        server.adb(&["connect", &rig.serial]);
        eventually(async || lease.can_keep().await).await;

        rig.run(&["rm", "-r", "/data/local/tmp/android-ctl"]);
        eventually(async || lease.can_keep().await).await;
        assert_eq!(there.clone().wait(Duration::ZERO).lease().await.err().unwrap().code(), Code::Busy);

        let waiter = tokio::spawn(async move { there.lease().await });
        eventually(async || !lease.can_keep().await).await;
        // Its shell ends as with a broken link, and the waiter is first.
        rig.run(&["pkill", "-f", "android-ctl-leas[e] .* [01] 20"]);
        let other = waiter.await.unwrap().unwrap();
        eventually(async || lease.device().battery().await.is_err_and(|error| error.code() == Code::Busy)).await;
        drop(other);
        let refusal = lease.device().set_wifi(false).await.unwrap_err();
        assert!(refusal.message().contains("has had the phone since"), "{refusal}");
    }

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn computers_that_each_want_both_phones_take_turns_and_nobody_waits_for_itself() {
        let (a, b, states) = (RigDevice::lease(), RigDevice::lease(), [(); 3].map(|()| tempfile::tempdir().unwrap()));
        let server = OwnServer::connected_to(&[&a.serial, &b.serial]);
        let pool = |at: usize| pool_of(&[&server], &states[at]).wait(Duration::from_secs(60));
        let in_turns = async |at| {
            for _ in 0..2 {
                let both = pool(at).lease_several(2).await.unwrap();
                assert_ne!(serial(&both[0]), serial(&both[1]));
            }
        };
        tokio::join!(in_turns(0), in_turns(1), in_turns(2));
        assert_eq!(pool(0).lease_several(3).await.err().unwrap().code(), Code::NoDevice);
        assert_eq!(pool(0).members().await.unwrap().len(), 2);

        let own = pool(0).wait(Duration::MAX).owner("the test");
        let _both = own.lease_several(2).await.unwrap();
        assert!(own.lease().await.err().unwrap().message().contains("the same caller has leased already"));
    }

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn a_dead_device_is_not_kept_and_with_none_left_nobody_waits() {
        let (mut rig, state) = (RigDevice::lease(), tempfile::tempdir().unwrap());
        let server = OwnServer::connected_to(&[&rig.serial]);
        let pool = pool_of(&[&server], &state);
        let lease = pool.lease().await.unwrap();
        rig.unplug();
        assert!(!lease.can_keep().await);
        assert_eq!(pool.lease().await.err().unwrap().code(), Code::NoDevice);
    }
}
