use android_ctl_core::{Code, News, Policy, Verification::*};
use android_ctl_tests::apk::{Apk, zip};

use crate::*;

const NOTES: &str = "com.example.notes";

fn notes(version: u64) -> Apk {
    Apk::new(NOTES).version(version, "1.0").min_sdk(21).target_sdk(34).debuggable()
}

scenarios! {
    async fn an_app_is_installed_updated_and_removed(stage) {
        let (device, first) = (&stage.device, stage.file("a b.APK", notes(1).permission("android.permission.CAMERA").padding(300_000).bytes()));
        let (mut running, mut sent) = (device.install(&first).grant(true).stream(), 0);
        while let Some(update) = running.next().await {
            let News::Progress { done, .. } = update.news else { panic!("{update:?}") };
            sent = done;
        }
        assert_eq!(judged(running.outcome().await, StateReadBack), "install com.example.notes 1.0 (1)");
        assert_eq!(sent, fs::metadata(&first).unwrap().len());
        assert_eq!(device.app_info(NOTES).await.unwrap().data.permissions[0].granted, Some(true));

        let second = stage.file("2.apk", notes(2).test_only().bytes());
        assert_eq!(device.install(&second).await.unwrap().data.replaced, Some(1));
        let older = failed(device.install(&first).await, Code::InstallFailed, "a newer version is installed");
        assert_eq!(older.details()["failure"], "INSTALL_FAILED_VERSION_DOWNGRADE");
        judged(device.install(&first).downgrade(true).await, StateReadBack);

        failed(stage.ignoring("uninstall").uninstall(NOTES).timeout(BRIEFLY).await, Code::NotApplied, "installed");
        stage.heal();
        judged(device.uninstall(NOTES).await, StateReadBack);
        assert_eq!(stage.sh("cmd package list packages notes").await, "");
        failed(device.uninstall(NOTES).await, Code::NotFound, "not installed");
        failed(device.uninstall(SETTINGS).await, Code::NotPermitted, "came with the device");
    }

    async fn a_container_gives_the_splits_that_suit_the_device(stage) {
        let [base, arm, x86, french] = [notes(1), notes(1).split("config.arm64_v8a"), notes(1).split("config.x86"), notes(1).split("config.fr")].map(|apk| apk.bytes());
        let obb = format!("Android/obb/{NOTES}/main.1.{NOTES}.obb");
        let container = zip(&[("manifest.json", b"{}"), ("base.apk", &base), ("a.apk", &arm), ("x.apk", &x86), (&obb, b"levels")]);
        failed(stage.device.install(stage.file("fr.apk", &french)).await, Code::InvalidInput, "only splits");
        judged(stage.device.install(stage.file("notes.xapk", container)).await, StateReadBack);
        assert_eq!(stage.device.app_info(NOTES).await.unwrap().data.splits, ["base", "config.arm64_v8a"]);
        assert_eq!(stage.sh(&format!("cat /sdcard/{obb}")).await, "levels");

        let both = [stage.path("fr.apk"), stage.file("base.apk", base)];
        judged(stage.device.install(Vec::from(both)).await, StateReadBack);
        assert_eq!(stage.device.app_info(NOTES).await.unwrap().data.splits, ["base", "config.fr"]);
    }

    async fn a_failed_install_is_explained_and_a_false_success_is_caught(stage) {
        let (device, apk) = (&stage.device, stage.file("1.apk", notes(1).bytes()));
        failed(device.install(stage.file("new.apk", Apk::new(NOTES).min_sdk(99).target_sdk(99).bytes())).await, Code::InstallFailed, "needs a newer Android");
        failed(device.install(stage.file("text.apk", "hello")).await, Code::InvalidInput, "text.apk");
        failed(device.install(stage.path("absent.apk")).await, Code::Io, "absent.apk");
        let restricted = stage.only_fault(Fault::InstallFails("INSTALL_FAILED_USER_RESTRICTED".into())).install(&apk).await;
        assert!(failed(restricted, Code::InstallFailed, "USER_RESTRICTED").hint().unwrap().contains("Install via USB"));
        stage.phone.take_commands().unwrap();
        failed(stage.only_fault(Fault::FullDisk).install(&apk).await, Code::InstallFailed, "space");
        device.tidied().await;
        assert!(stage.phone.take_commands().unwrap().last().unwrap().starts_with("cmd package install-abandon"));
        failed(stage.ignoring("install-commit").install(&apk).await, Code::NotApplied, "does not list");

        let warned = stage.only_fault(Fault::InstallWarns).install(&apk).await.unwrap();
        assert_eq!((warned.verified, warned.data.warnings.is_empty()), (true, stage.api < 35));
        // The same version again, which only its new folder tells from the old.
        failed(stage.ignoring("install-commit").install(&apk).await, Code::NotApplied, "does not list");

        stage.heal();
        let ancient = stage.file("old.apk", Apk::new("com.example.old").version(1, "1").target_sdk(19).bytes());
        assert_eq!(device.install(&ancient).await.is_ok(), stage.api < 34);
        judged(device.install(&ancient).allow_old_target(true).await, StateReadBack);
    }

    async fn an_approval_is_for_the_content_of_a_file_inside_the_project(stage) {
        let (apk, outside) = (stage.file("project/app.apk", notes(1).bytes()), stage.file("outside.apk", notes(1).bytes()));
        let policy = Policy::agent(stage.path("out")).project(stage.path("project"));
        let agent = stage.device_with(Options::default().policy(policy).approver(Later)).await;
        for path in [outside, "../outside.apk".into(), "../absent.apk".into()] {
            failed(agent.install(path).await, Code::Denied, "outside the project");
        }
        let approve = async || {
            failed(agent.install("app.apk").await, Code::ApprovalRequired, "install com.example.notes");
            agent.answer_approval(&agent.pending_approvals()[0].id, true).unwrap();
        };
        approve().await;
        fs::write(&apk, notes(1).padding(0).permission("android.permission.CAMERA").bytes()).unwrap();
        approve().await;
        failed(stage.device.app_info(NOTES).await, Code::NotFound, "not installed");
        judged(agent.install("app.apk").await, StateReadBack);
    }
}
