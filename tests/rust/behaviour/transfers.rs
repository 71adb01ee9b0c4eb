use android_ctl_core::{Code, Policy, Verification::*};

use crate::*;

fn noise(length: usize) -> Vec<u8> {
    (0..length).map(|at| (at * 31 % 251) as u8).collect()
}

scenarios! {
    async fn a_folder_goes_there_and_back(stage) {
        let device = &stage.device;
        for (name, length) in [("tree/big", 200_000), ("tree/empty", 0), ("tree/a, b/é", 3)] {
            stage.file(name, noise(length));
        }
        fs::create_dir(stage.path("tree/hollow")).unwrap();
        let pushed = device.push(stage.path("tree"), "/sdcard").checksum(true).await.unwrap();
        assert_eq!((pushed.verified, pushed.data.files, pushed.data.bytes), (true, 3, 200_003));
        assert_eq!(pushed.data.path, "/storage/emulated/0/tree");

        stage.sh("ln -s /system /sdcard/tree/link").await;
        let pulled = device.pull("/sdcard/tree").out(stage.path("copy")).await.unwrap();
        assert_eq!((pulled.verified, pulled.data.files, pulled.data.skipped), (true, 3, 1));
        assert_eq!(fs::read(stage.path("copy/big")).unwrap(), noise(200_000));
        assert!(stage.path("copy/hollow").is_dir() && stage.path("copy/a, b/é").is_file());

        assert_eq!(device.push(stage.path("tree/a, b/."), "/sdcard/Download").await.unwrap().data.path, "/storage/emulated/0/Download");
        assert_eq!(device.list_files("/sdcard/Download").await.unwrap().data.items[0].path, "/sdcard/Download/é");

        stage.file("tree/link/x", "through the link");
        failed(device.push(stage.path("tree"), "/sdcard").await, Code::InvalidInput, "in the way");
    }

    async fn a_folder_of_an_app_goes_there_twice_and_back(stage) {
        let device = stage.go(SHOP, &[]).await;
        for version in ["old", "newer"] {
            for name in ["tree/top", "tree/a/one", "tree/a/b/two"] {
                stage.file(name, format!("{version} {name}"));
            }
            let pushed = device.push(stage.path("tree/."), "files/tree").package(SHOP).checksum(true).await.unwrap();
            assert_eq!((pushed.verified, pushed.data.files), (true, 3));
        }
        let pulled = device.pull("files/tree").package(SHOP).out(stage.path("copy")).checksum(true).await.unwrap();
        assert_eq!((pulled.verified, pulled.data.files), (true, 3));
        assert_eq!(fs::read_to_string(stage.path("copy/a/b/two")).unwrap(), "newer tree/a/b/two");
    }

    async fn nothing_is_replaced_unasked_and_a_dry_run_writes_nothing(stage) {
        let (device, local) = (&stage.device, stage.file("a.txt", "mine"));
        let digest = device.write_file("/sdcard/a.txt", "abc").await.unwrap().data.sha256.unwrap();
        assert_eq!(digest, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
        failed(device.pull("/sdcard/a.txt").out(stage.folder.path()).await, Code::InvalidInput, "already exists");
        device.pull("/sdcard/a.txt").out(&local).force(true).dry_run().await.unwrap();
        device.push(&local, "/sdcard/a.txt").dry_run().await.unwrap();
        assert_eq!((fs::read(&local).unwrap(), stage.sh("cat /sdcard/a.txt").await), ("mine".into(), "abc".into()));

        let pulled = device.pull("/sdcard/a.txt").out(&local).force(true).checksum(true).await.unwrap().data;
        assert_eq!((pulled.sha256, fs::read(&local).unwrap()), (Some(digest), "abc".into()));
        failed(device.pull("/sdcard/absent").out(stage.path("b")).await, Code::NotFound, "does not exist");
        failed(device.push(stage.path("absent"), "/sdcard").await, Code::Io, "absent");
        failed(device.push(&local, "/system/").await, Code::NotPermitted, "no file was replaced");
    }

    async fn an_agent_pulls_only_into_its_folder(stage) {
        let agent = stage.device_with(stage.options().policy(Policy::agent(stage.path("out")))).await;
        judged(agent.pull("/system/build.prop").await, StateReadBack);
        assert!(stage.path("out/build.prop").is_file());
        failed(agent.pull("/system/build.prop").out("../x").await, Code::Denied, "outside");
        failed(agent.pull("/system/build.prop").force(true).await, Code::Denied, "cannot replace");
        failed(agent.push(stage.file("secret", "x"), "/sdcard").await, Code::Denied, "outside the project");
    }
}

/// The rig's transfers are real, so `integration/interruptions.rs` breaks those by killing adbd.
#[tokio::test(start_paused = true)]
async fn a_failed_transfer_leaves_the_old_file_whole() {
    for (api, package) in (26..=36).flat_map(|api| [(api, None), (api, Some(SHOP))]) {
        let stage = Stage::in_memory(api, RouteChoice::Auto).await;
        let (device, path) =
            (stage.go(SHOP, &[]).await, if package.is_some() { "files/a" } else { "/sdcard/Download/a" });
        let push = |source| package.into_iter().fold(device.push(source, path), |call, package| call.package(package));
        push(stage.file("old", noise(100_000))).await.unwrap();
        stage.only_fault(Fault::FullDisk);
        failed(
            push(stage.file("new", noise(200_000))).await,
            Code::CommandFailed,
            "the device is full; no file was replaced",
        );
        if package.is_none() {
            stage.only_fault(Fault::UnplugDuringTransfer);
            failed(push(stage.path("new")).await, Code::Disconnected, "no file was replaced");
            stage.only_fault(Fault::UnplugDuringTransfer);
            failed(device.pull(path).out(stage.path("new")).force(true).await, Code::Disconnected, "nothing was saved");
        }
        stage.heal();
        let listing =
            package.into_iter().fold(device.list_files(&path[..path.len() - 2]), |call, package| call.package(package));
        let sizes: Vec<_> = listing.await.unwrap().data.items.iter().map(|file| file.bytes).collect();
        // With the cable out, the hidden folder could not be removed.
        assert_eq!(sizes, [None, Some(100_000)][usize::from(package.is_some())..]);
        assert_eq!(
            (fs::read(stage.path("new")).unwrap(), fs::read_dir(&stage.folder).unwrap().count()),
            (noise(200_000), 2)
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_push_that_is_cancelled_while_it_moves_files_into_place_moves_them_all() {
    let stage = Stage::new().await;
    (0..130).for_each(|number| _ = stage.file(&format!("many/{number}"), "new"));
    let mut running = stage.only_fault(Fault::Hang("setsid".into())).push(stage.path("many"), "/sdcard").stream();
    while let Ok(update) = tokio::time::timeout(BRIEFLY, running.next()).await {
        assert!(update.is_some(), "the push did not hang");
    }
    stage.heal();
    drop(running);
    stage.device.tidied().await;
    assert_eq!(stage.device.list_files("/sdcard/many").await.unwrap().data.total, 130);
}

/// Other systems cannot hold both files.
#[cfg(target_os = "linux")]
#[tokio::test(start_paused = true)]
async fn a_new_subfolder_is_moved_whole_unless_two_names_differ_only_in_case() {
    let stage = Stage::new().await;
    let stages_the_subfolder_apart = async || {
        let plan = stage.device.push(stage.path("tree"), "/sdcard").dry_run().await.unwrap().data;
        plan.commands[0].contains("/tree/sub/.android-ctl-")
    };
    stage.file("tree/sub/name", "one");
    assert!(!stages_the_subfolder_apart().await);
    stage.file("tree/sub/NAME", "two");
    assert!(stages_the_subfolder_apart().await);
}

#[tokio::test(start_paused = true)]
async fn the_next_transfer_removes_what_a_killed_one_left() {
    let stage = Stage::new().await;
    let device = Device::new(stage.phone.clone(), Options::default().state_folder(stage.path("state")));
    let (file, draft) = (stage.file("a", "new"), stage.file("out/.android-ctl-x1", "half"));
    device.push(&file, "/sdcard/d/a").await.unwrap();
    // As a process leaves them that dies with no chance to tidy up.
    device.write_file("/sdcard/d/.android-ctl-0a/a", "half").await.unwrap();
    let journals = fs::read_dir(stage.path("state/devices")).unwrap().next().unwrap().unwrap().path().join("transfers");
    let on_device =
        serde_json::json!({"OnDevice": {"shell": {"app": null}, "as_root": false, "folders": ["/sdcard/d"]}});
    fs::write(journals.join("0a"), format!("{on_device}\n{}\n", serde_json::json!({"OnHost": draft}))).unwrap();

    device.push(&file, "/sdcard/elsewhere").await.unwrap();
    assert_eq!(device.list_files("/sdcard/d").await.unwrap().data.total, 1);
    assert!(!draft.exists() && fs::read_dir(journals).unwrap().count() == 0);
}
