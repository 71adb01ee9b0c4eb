use android_ctl_core::{
    Code, News,
    logs::{EventBatch, EventKind, EventKind::*},
};

use crate::*;

/// On the rig, other tests' devices come and go.
fn kinds(batch: &EventBatch) -> Vec<EventKind> {
    batch.events.iter().map(|event| event.kind).filter(|kind| ![Attached, Detached].contains(kind)).collect()
}

scenarios! {
    async fn a_cursor_gives_each_event_once(stage) {
        let (session, device) = (stage.session(), stage.signed_in(&[]).await);
        let start = session.events().await.unwrap().data.cursor;
        device.tap("Check out").await.unwrap_err();
        device.lock().await.unwrap();
        device.wake().await.unwrap();

        let batch = session.events().cursor(start).await.unwrap().data;
        assert_eq!(kinds(&batch), [Crash, Foreground, ScreenOff, ScreenOn]);
        let crash = batch.events.iter().find(|event| event.kind == Crash).unwrap();
        assert_eq!((crash.package.as_deref(), crash.detail.as_deref()), (Some(SHOP), Some("java.lang.NullPointerException")));
        let first = session.events().cursor(start).limit(1).await.unwrap().data;
        assert!(first.more && first.cursor == batch.events[0].id);
        assert_eq!(kinds(&session.events().cursor(batch.cursor).wait_ms(200).await.unwrap().data), []);
        failed(session.events().cursor(1_000_000).await, Code::InvalidInput, "never given out");

        stage.sh("logcat -b events -c").await;
        assert_eq!(kinds(&session.events().cursor(batch.cursor).await.unwrap().data), [Gap]);
    }

    async fn nothing_is_missed_once_a_stream_has_begun(stage) {
        let mut running = stage.session().follow_events().expect(ScreenOff).duration_ms(60_000).stream();
        running.begun().await;
        stage.device.lock().await.unwrap();
        assert!(kinds(&running.outcome().await.unwrap().data).contains(&ScreenOff));
    }

    async fn a_stream_ends_at_the_event_that_is_expected(stage) {
        let (session, device) = (stage.session(), stage.go(LAB, &[]).await);
        let cursor = session.events().await.unwrap().data.cursor;
        device.launch_app(SHOP).await.unwrap();
        let mut running = session.follow_events().cursor(cursor).expect(Anr).stream();
        while let Some(update) = running.next().await {
            if matches!(update.news, News::Event(event) if event.package.as_deref() == Some(SHOP)) {
                stage.go(LAB, &[]).await.tap("Freeze").await.unwrap_err();
            }
        }
        assert_eq!(kinds(&running.outcome().await.unwrap().data), [Foreground, Foreground, Anr]);
        failed(session.follow_events().expect(Crash).duration_ms(200).await, Code::ExpectationFailed, "no crash");
    }
}

#[tokio::test(start_paused = true)]
async fn a_full_buffer_says_how_many_it_dropped() {
    let stage = Stage::new().await;
    let session = stage.session();
    let cursor = session.events().await.unwrap().data.cursor;
    for _ in 0..505 {
        stage.only_fault(Fault::Unplugged);
        session.events().await.unwrap();
        stage.heal();
        session.events().await.unwrap();
    }
    let batch = session.events().cursor(cursor).limit(2).await.unwrap().data;
    assert_eq!((batch.dropped, batch.events[0].kind, batch.events[1].kind), (10, Detached, Attached));
    assert!(batch.text().contains("10 events were dropped"));
}

#[tokio::test(start_paused = true)]
async fn a_crash_from_before_the_device_was_attached_meets_no_expectation() {
    let stage = Stage::new().await;
    stage.signed_in(&[]).await.tap("Check out").await.unwrap_err();
    stage.only_fault(Fault::Unplugged);
    let attach = async {
        tokio::time::sleep(Duration::from_secs(1)).await;
        stage.heal();
    };
    let (followed, ()) = tokio::join!(stage.session().follow_events().expect(Crash).into_future(), attach);
    assert!(
        failed(followed, Code::ExpectationFailed, "no crash").details()["events"].to_string().contains("\"crash\"")
    );
}
