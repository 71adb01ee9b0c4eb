use proptest::prelude::*;

use super::*;

/// The words that the parsers look for, in any order, and cut anywhere.
fn dump_like() -> impl Strategy<Value = String> {
    let words = "Window #1 |Window{|ActivityRecord{|ResumedActivity:|mCurrentFocus=|mFocusedApp=|}|}:| u0 |a.b/.C|/|\n|  |\
            Display: mDisplayId=0|cur=|9x9|fl=|#|InputMethod|isVisible=true|touchable region=SkRegion(|(1,2,3,4)|)|frame=|\
            [0,0][9,9]|[-9999999999,0]|InsetsSource type=ime |visible=true|mGivenContentInsets=|am_crash|am_anr|: [|,|]|\
            KeyguardServiceDelegate|showing=|Override size: |Activity: |Error: |é|Application Error: ";
    prop::collection::vec(prop::sample::select(words.split('|').collect::<Vec<_>>()), 0..60).prop_map(|w| w.concat())
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn jumbled_output_gives_unknown_or_a_one_line_error(text in dump_like()) {
        let output = Output::new(text.as_str(), text.as_str(), 0);
        let state = windows::parse(&text, &text, &text);
        prop_assert!(state.covers().iter().all(|cover| cover.area.iter().all(|rect| !rect.is_empty())));
        prop_assert!(crashes::parse(&text).iter().all(|crash| text.contains(&crash.process)));
        prop_assert!(activity::resumed(&text).is_none_or(|found| text.contains(&found.package)));
        prop_assert!(windows::natural_size(&text).is_none_or(|size| size.width > 0));
        let errors = [activity::started(&output).err(), activity::resolved(&output).err(), input::check(&output).err()];
        prop_assert!(errors.iter().flatten().all(|error| !error.message().contains('\n')));
    }
}

/// The same for the dumps of apps, the system and the log.
fn report_like() -> impl Strategy<Value = String> {
    let words = "\n|\n  |\n    | |:|: |=|,|/|[|]|(|)|\"|é|-|0|7|1.5|99999999999999999999|-2147483648|% |a.b|a.b/.C|Packages:|Package [a.b]|\
        User 0:|appId=|splits=|requested permissions:|runtime permissions:|granted=|Activity Resolver Table:|Path: \"|package:|\
        Current Battery Service state:|level:|scale:|status:|CPU usage from| to |% TOTAL|Filesystem|Mounted on|G|USER PID RSS S NAME| S |\
        Total frames rendered:|---PROFILEDATA---|IntendedVsync,FrameCompleted|** MEMINFO in pid |TOTAL |Sessions Stack|ownerPid=|\
        active=true|state=PlaybackState {state=|Active default network:|Current Notification Manager state|NotificationRecord(| pkg=|\
        android.title=|In-memory daily stats| totalTime=\"|package=|// 81a4 |01-01 00:00:00.000 1 2 E |Failure [|Success|]: [| mRotation=|PROGRESS";
    prop::collection::vec(prop::sample::select(words.split('|').collect::<Vec<_>>()), 0..80)
        .prop_map(|words| words.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, ..crate::testing::seeded() })]

    #[test]
    fn a_jumbled_report_gives_nothing_that_it_does_not_hold(text in report_like()) {
        let output = Output::new(text.as_str(), "", 0);
        let names = [
            package_dump::parse(&output, "a.b", 0).into_iter().flatten().flat_map(|app| app.permissions).map(|one| one.name).collect::<Vec<_>>(),
            filters::parse(&text).into_iter().flat_map(|filter| filter.paths).collect(),
            cpuinfo::parse(&text).into_iter().flat_map(|cpu| cpu.processes).map(|one| one.name).collect(),
            ps::parse(&text).into_iter().flatten().map(|one| one.user).collect(),
            notifications::parse(&text).into_iter().flatten().filter_map(|one| one.title).collect(),
            usage::parse(&text, 0).into_iter().flatten().map(|one| one.package).collect(),
            toybox::parse(&text).into_iter().map(|one| one.path).collect(),
            appops::parse(&text).into_iter().flatten().map(|one| one.op).collect(),
            properties::parse(&text).into_iter().chain(settings::parse_list(&text)).flat_map(|all| all.into_keys()).collect(),
            meminfo::parse_app(&text).map(|one| one.process).into_iter().chain(media::parse(&text).and_then(|one| one.package)).collect(),
            text.lines().filter_map(logcat::Line::parse).map(|line| line.message.to_owned()).collect(),
        ];
        prop_assert!(names.iter().flatten().all(|name| text.contains(name)));
        prop_assert!(battery::parse(&text).is_none_or(|_| text.contains("Battery")) && power::parse(&text).is_none());
        prop_assert!(gfxinfo::parse(&text).is_none_or(|frames| frames.total > 0 || frames.p50_ms.is_none()));
        prop_assert!(df::parse(&text).is_none_or(|volumes| volumes.len() <= text.lines().count()));
        prop_assert!(display::rotation(&text, &text).is_none_or(|turns| turns < 4));
        prop_assert!(network::parse_connectivity(&text).is_none() && intent::completed(&text).is_none());
        prop_assert!(install::check(&output).err().is_none_or(|error| !error.message().contains('\n')));
    }

    #[test]
    fn a_log_line_comes_back_in_each_format(
        time in prop::sample::select(&["01-02 03:04:05.678", "2026-01-02 03:04:05.678", "1767322445.678"][..]),
        user in prop::option::of("[a-z]{1,5}|[0-9]{4,7}"),
        (pid, tid) in any::<(u32, u32)>(),
        tag in "([A-Za-z.:_ ]{0,8}[a-z])?".prop_filter("cannot be told from its message", |tag| !tag.contains(": ") && !tag.starts_with(' ')),
        message in "\\PC*",
    ) {
        let text = format!("{time:>19} {:>5} {pid:5} {tid:5} W {tag:8}: {message}", user.as_deref().unwrap_or_default());
        let line = logcat::Line { time, user: user.as_deref(), pid, tid, level: logcat::Level::Warn, tag: &tag, message: &message };
        prop_assert_eq!(logcat::Line::parse(&text), Some(line));
    }

    #[test]
    fn any_file_name_comes_back(names in prop::collection::vec("[^/\\x00]{1,8}", 1..4)) {
        let listing: String = names.iter().map(|name| format!("// 81a4 5 0 shell /a/{name}\n")).collect();
        prop_assert!(toybox::parse(&listing).iter().map(|file| &file.path[3..]).eq(&names));
        let sizes: String = names.iter().map(|name| format!("5//a/{name}\n7/b\n")).collect();
        prop_assert!(toybox::parse_sizes(&sizes).map(|(path, _)| &path[3..path.len() - 4]).eq(&names));
    }

    #[test]
    fn digests_are_read_up_to_the_file_that_has_none(names in prop::collection::vec("[^/\\x00]{1,8}", 1..4)) {
        let digest = "0f".repeat(32);
        let printed: String = names.iter().map(|name| format!("{digest}  {name}\n")).collect();
        let mut paths: Vec<_> = names.iter().map(String::as_str).collect();
        prop_assert_eq!(toybox::parse_sha256(&printed, &paths), vec![digest.as_str(); names.len()]);
        paths.insert(1, "/unreadable");
        prop_assert_eq!(toybox::parse_sha256(&printed, &paths).len(), 1);
    }
}

#[test]
fn every_path_is_in_one_batch_that_fits_a_command() {
    for path in ["/a".to_owned(), "/'".to_owned(), "'!".repeat(450), "$!^".repeat(300), "a".repeat(30_000)] {
        let paths = vec![path.clone(); 200_000 / path.len()];
        let batches = toybox::batches(&paths, |path| path);
        assert_eq!(batches.concat(), paths);
        assert!(toybox::Shell::default().make_folders(batches[0]).shell_line().is_ok(), "{path}");
    }
}

#[test]
fn a_mode_for_the_uid_overrules_the_apps_own() {
    assert_eq!(appops::effective("Uid mode: CAMERA: ignore\nCAMERA: allow; time=+2m ago\n").as_deref(), Some("ignore"));
    assert_eq!(appops::effective("No operations.\nDefault mode: allow\n").as_deref(), Some("allow"));
}

#[test]
fn the_first_apps_are_logged_by_name() {
    assert_eq!(logcat::Line::parse("01-02 03:04:05.678 u0_a5 1 2 I A: b").unwrap().uid(), Some(10_005));
}
