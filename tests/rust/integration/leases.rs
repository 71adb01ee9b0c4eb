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
