use proptest::prelude::*;

use super::*;

fn lines(list: &str) -> Vec<String> {
    list.lines()
        .filter(|line| !line.is_empty() && !line.starts_with("# "))
        .map(|line| line.replace('⏎', "\n"))
        .collect()
}

#[test]
fn nothing_that_changes_the_device_is_a_read() {
    let commands = lines(include_str!("changing.txt"));
    assert!(commands.len() >= 200);
    assert_eq!(commands.iter().filter(|command| classify(command).0 == Risk::Read).collect::<Vec<_>>(), [""; 0]);
}

#[test]
#[cfg(feature = "shell-parser")]
fn nine_in_ten_everyday_reads_need_no_approval() {
    let commands = lines(include_str!("reading.txt"));
    let asked: Vec<_> = commands.iter().filter(|command| classify(command).0 != Risk::Read).collect();
    println!("{} of {} are not a read: {asked:#?}", asked.len(), commands.len());
    assert!(commands.len() >= 100 && asked.len() * 10 <= commands.len());
}

#[test]
#[cfg(feature = "shell-parser")]
fn a_script_is_as_risky_as_its_worst_part_and_as_its_operation() {
    for (script, risk) in [
        ("ps -A; am force-stop com.example.shop", Risk::Interact),
        ("am force-stop com.termux", Risk::Destructive),
        ("id && timeout 5 sh -c 'settings put system font_scale 1.3'", Risk::Modify),
        ("settings put global adb_enabled 0", Risk::Destructive),
        ("logcat -c || pm clear a.b", Risk::Destructive),
    ] {
        assert_eq!(classify(script).0, risk, "{script}");
    }
}

#[test]
#[cfg(feature = "shell-parser")]
fn what_runs_is_made_of_the_words_that_were_judged() {
    for (script, rebuilt) in [
        ("ls  -l \"/sdcard/a b\"/*.j?g 2>&1|wc -l # ; rm x", "ls -l '/sdcard/a b/'*.j?g 2>&1 | wc -l"),
        ("grep 'a$' <f\necho \\* \"\"", "grep 'a$' <f ; echo '*' ''"),
        ("run-as a.b sh -c \"cat 'a;b'\"", "run-as a.b sh -c \"cat 'a;b'\""),
    ] {
        assert_eq!(classify(script), (Risk::Read, rebuilt.to_owned()));
    }
}

#[test]
#[cfg(feature = "shell-parser")]
fn what_would_exhaust_the_parser_is_destructive() {
    for script in [
        "(".repeat(4000),
        "if ".repeat(1300),
        "echo $((((((((1".to_owned(),
        "ls 99999999999>x".to_owned(),
        "ls;".repeat(2000),
    ] {
        assert_eq!(classify(&script).0, Risk::Destructive);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, ..crate::testing::seeded() })]

    #[test]
    fn a_rebuilt_script_is_judged_as_itself(script in "(ls |echo |sh -c |cd /)(ls|echo|rm|é|[0-9]|[ -/:-@\\[-`{-~\n\t]| ){0,14}") {
        let (risk, rebuilt) = classify(&script);
        // Quoting can put a harmless `$(` where the parser is spared it.
        prop_assume!(!rebuilt.contains("$(") && !rebuilt.contains("${") && !rebuilt.contains("$[") && !rebuilt.contains("<<") || risk > Risk::Read);
        prop_assert_eq!(classify(&rebuilt), (risk, rebuilt.clone()));
    }
}

#[test]
fn a_command_that_may_run_su_is_root() {
    for script in [
        "su",
        "su 0 id",
        "/system/xbin/su -c id",
        "id;s''u -c id",
        "echo $(\\su -c id)",
        "sh -c 'su -c id'",
        "magisk su",
    ] {
        assert_eq!(classify(script).0, Risk::Root, "{script}");
    }
    #[cfg(feature = "shell-parser")]
    assert_eq!(
        ["ls /system/bin/su", "rm /sdcard/su.txt /sdcard/sum"].map(|script| classify(script).0),
        [Risk::Read, Risk::Destructive]
    );
}

#[test]
#[cfg(not(feature = "shell-parser"))]
fn without_the_parser_a_read_is_destructive() {
    assert_eq!(classify("ls /sdcard"), (Risk::Destructive, "ls /sdcard".to_owned()));
}
