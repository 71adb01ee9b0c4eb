use android_ctl_core::{Code, News, Verification::*, diagnostics::BarrierKind};

use crate::*;

scenarios! {
    async fn a_running_app_is_measured(stage) {
        failed(stage.device.memory(SHOP).await, Code::NotFound, "not running");
        failed(stage.device.frame_stats("com.absent").await, Code::NotFound, "not installed");
        let device = stage.go(SHOP, &[]).await;
        let (memory, process) = (device.memory(SHOP).await.unwrap().data, device.processes().search("shop").await.unwrap().data.items.remove(0));
        assert_eq!((memory.pid, memory.total_bytes >> 20, memory.activities), (process.pid, 60, Some(1)));
        assert_eq!(device.cpu().search("shop").await.unwrap().data.processes[0].pid, process.pid);

        judged(stage.ignoring("reset").frame_stats(SHOP).reset(true).await, StateUnreadable);
        stage.heal();
        let frames = device.frame_stats(SHOP).recent(true).reset(true).await.unwrap();
        assert_eq!((frames.verified, frames.data.total, frames.data.janky, frames.data.recent_ms.unwrap().len()), (true, 30, Some(3), 30));
        let fresh = device.frame_stats(SHOP).await.unwrap().data;
        assert_eq!((fresh.total, fresh.p50_ms), (0, None));

        failed(stage.garbling("dumpsys").memory(SHOP).await, Code::CommandFailed, "not understood");
        failed(device.frame_stats(SHOP).await, Code::CommandFailed, "not understood");
        failed(device.cpu().await, Code::CommandFailed, "not understood");
        failed(stage.garbling("ps").processes().await, Code::CommandFailed, "not understood");
    }

    async fn an_overview_names_what_is_wrong_and_what_is_unknown(stage) {
        let device = stage.signed_in(&[]).await;
        let running = device.inspect_app(SHOP).await.unwrap().data;
        assert!(running.in_front == Some(true) && running.memory.is_some() && running.frames.is_some());
        assert_eq!(device.device_health().await.unwrap().data.warnings, [""; 0]);

        device.tap("Check out").await.unwrap_err();
        let crashed = device.inspect_app(SHOP).await.unwrap().data;
        assert_eq!((crashed.pids.as_deref(), crashed.memory.is_none()), (Some(&[][..]), true));
        assert!(crashed.text().contains("caused by java.lang.NullPointerException"));
        let warnings = stage.garbling("df").device_health().await.unwrap().data.warnings;
        assert_eq!(warnings, ["the storage is unknown", "the log has crashes or errors"]);
        failed(device.inspect_app("com.absent").await, Code::NotFound, "not installed");
    }

    async fn the_audit_goes_by_the_displays_density(stage) {
        let device = stage.go(SHOP, &[]).await;
        assert_eq!(device.audit_accessibility().await.unwrap().data.text(), "0 faults in 4 controls");
        device.set_density("900").await.unwrap();
        let barriers = device.audit_accessibility().await.unwrap().data.barriers;
        assert!(barriers.len() == 4 && barriers.iter().all(|one| one.kind == BarrierKind::Tiny && one.element.reference.is_some()));
        failed(stage.garbling("density").audit_accessibility().await, Code::CommandFailed, "not understood");
    }

    async fn a_recording_is_saved_whole_also_when_ended_early(stage) {
        let (device, out) = (&stage.device, stage.path("a.mp4"));
        let saved = device.record_screen().out(&out).seconds(1).await.unwrap().data;
        assert_eq!((saved.bytes, saved.sha256.len(), saved.device), (fs::metadata(&out).unwrap().len(), 64, device.identity().device));
        failed(device.record_screen().out(&out).await, Code::InvalidInput, "already exists");

        let mut running = device.record_screen().out(&out).force(true).seconds(180).stream();
        while let Some(update) = running.next().await {
            assert!(matches!(update.news, News::Progress { done: 0, .. }) || running.finish());
        }
        judged(running.outcome().await, Observed);
        assert_eq!(device.list_files("/data/local/tmp").await.unwrap().data.total, 0);

        let other = || device.record_screen().out(stage.path("b.mp4"));
        assert_eq!(other().seconds(181).dry_run().await.is_ok(), stage.api >= 34);
        failed(stage.ignoring("screenrecord").record_screen().out(stage.path("b.mp4")).seconds(1).await, Code::NotFound, "does not exist");
        stage.go(LAB, &["Vault"]).await;
        failed(other().await, Code::SecureWindow, "blocked");
        assert_eq!(fs::read_dir(&stage.folder).unwrap().count(), 1);
    }

    async fn a_bug_report_is_fetched_with_progress(stage) {
        let (mut running, mut steps) = (stage.device.bug_report().out(stage.path("r.zip")).stream(), 0);
        while let Some(update) = running.next().await {
            steps += usize::from(matches!(update.news, News::Progress { unit: "steps", .. }));
        }
        judged(running.outcome().await, Observed);
        assert!(steps > 0 && fs::read(stage.path("r.zip")).unwrap().starts_with(b"PK"));
        failed(stage.device.bug_report().out(stage.path("r.txt")).await, Code::InvalidInput, ".zip");
        failed(stage.garbling("bugreportz").bug_report().out(stage.path("s.zip")).await, Code::CommandFailed, "bugreportz");
    }
}
