//! What every backend promises, against the real mksh and toybox: exact arguments, streams, codes and files.

use std::{fs, path::Path};

use android_ctl_core::{
    Code, Connector, Options,
    backend::{Command, DeviceBackend, FileToPull, FileToPush, Output, ProcessEvent},
};
use android_ctl_tests::{
    eventually,
    rig::{self, RigDevice},
};
use proptest::{
    prelude::*,
    strategy::ValueTree,
    test_runner::{Config, RngSeed, TestRunner},
};

fn script(text: &str) -> Command {
    Command::new("sh").args(["-c", text])
}

async fn through_adb(backend: &str, maker: &str, promise: impl AsyncFn(&dyn DeviceBackend, &Path)) {
    let mut rig = RigDevice::lease();
    rig.install_su(maker, "grant");
    let (connector, _) = rig::connector(backend, Some(&rig.serial), Options::default());
    promise(&*connector.connect().await.unwrap(), &rig.root).await;
}

async fn in_termux(backend: &str, promise: impl AsyncFn(&dyn DeviceBackend, &Path)) {
    if rig::move_onto_the_phone(backend).is_some() {
        let (connector, _) = rig::connector(backend, None, Options::default());
        promise(&*connector.connect().await.unwrap(), Path::new("/")).await;
    }
}

macro_rules! on_every_backend {
    ($($promise:ident),+) => {$(
        mod $promise {
            on_every_backend!(@ on_the_rig, super::through_adb("adb", "magisk", super::$promise));
            on_every_backend!(@ on_the_rig_as_root, super::through_adb("root", "userdebug", super::$promise));
            on_every_backend!(@ on_the_rig_in_termux_as_root, super::in_termux("root", super::$promise));
            on_every_backend!(@ on_the_rig_in_termux_through_shizuku, super::in_termux("shizuku", super::$promise));
        }
    )+};
    (@ $name:ident, $test:expr) => {
        #[tokio::test]
        #[ignore = "needs the rig"]
        async fn $name() {
            $test.await;
        }
    };
}

on_every_backend!(
    any_bytes_but_nul_arrive_as_one_argument,
    replies_keep_their_streams_and_codes_apart,
    dropping_a_call_ends_its_processes_on_the_device,
    a_program_is_streamed_both_ways,
    files_go_there_and_back,
    a_transfer_of_several_files_stops_at_the_one_that_fails
);

async fn any_bytes_but_nul_arrive_as_one_argument(backend: &dyn DeviceBackend, _root: &Path) {
    let special = prop::sample::select(&b"'\"\\$`!#&;|<>(){}[]*?~=^,%- \t\r\n\x01\x7f\x80\xa0\xff"[..]);
    let arguments = prop::collection::vec(prop::collection::vec(prop_oneof![1..=255u8, special], 0..24), 1..4);
    let mut runner = TestRunner::new(Config { rng_seed: RngSeed::Fixed(26), ..Config::default() });
    let random: Vec<_> = (0..500).map(|_| arguments.new_tree(&mut runner).unwrap().current()).collect();
    let each_byte = (1..=255u8).map(|byte| vec![vec![byte], vec![byte, b'a', byte]]);
    let tricks = ["${ id;}", "${|id;}", "a[$(id)]", "{a,b}", "~", "/*", "a=b", "\\\n"].map(|text| vec![text.into()]);

    for (case, arguments) in random.into_iter().chain(each_byte).chain(tricks).enumerate() {
        let command = script(r#"for a; do print -rn -- "$a"; print -n '\0'; done"#).arg("name").args(&arguments);
        let expected =
            Output::new(arguments.iter().flat_map(|a| a.iter().copied().chain([0])).collect::<Vec<_>>(), "", 0);
        assert_eq!(backend.run(&command).await.unwrap(), expected, "{arguments:?}");
        if case % 8 == 0 {
            assert_eq!(backend.spawn(&command).await.unwrap().finish().await.unwrap(), expected, "{arguments:?}");
        }
    }
}

async fn replies_keep_their_streams_and_codes_apart(backend: &dyn DeviceBackend, root: &Path) {
    let commands = [
        script(r"print -n 'a\0\r\n'; print -n b >&2; exit 3"),
        Command::new("cat"),
        Command::new("exit"),
        script("kill -9 $$"),
        script("for fd in 0 1 2; do [ -p /proc/$$/fd/$fd ] && print -n pipe; done"),
        Command::new("head").args(["-c", "9000000", "/dev/zero"]),
    ];
    let outputs = backend.run_all(&commands).await.unwrap();
    assert_eq!(outputs.iter().map(|output| output.exit_code).collect::<Vec<_>>(), [3, 0, 127, 137, 0, 0]);
    assert_eq!(outputs[0], Output::new("a\0\r\n", "b", 3));
    assert_eq!((outputs[4].text().as_ref(), outputs[5].stdout.len()), ("pipepipepipe", 9_000_000));

    backend.run(&Command::new("test").args(["a[$(touch /data/evaluated)]", "-eq", "1"])).await.unwrap();
    assert!(!root.join("data/evaluated").exists(), "a builtin ran in place of the program");

    let flood = backend.run(&Command::new("cat").arg("/dev/zero")).await.unwrap_err();
    assert!(flood.message().contains("64 MiB"), "{flood}");
    assert_eq!(backend.run(&Command::new("echo").arg("hi")).await.unwrap().text(), "hi\n");
}

async fn dropping_a_call_ends_its_processes_on_the_device(backend: &dyn DeviceBackend, _root: &Path) {
    let sleepers =
        async || backend.run(&script("cat /proc/[0-9]*/comm")).await.unwrap().text().matches("sleep").count();
    let stubborn = script("trap '' HUP TERM; /system/bin/sleep 900 & /system/bin/sleep 900");
    tokio::select! {
        ended = backend.run(&stubborn) => panic!("{ended:?}"),
        () = eventually(async || sleepers().await == 2) => {}
    }
    eventually(async || sleepers().await == 0).await;

    let process = backend.spawn(&stubborn).await.unwrap();
    eventually(async || sleepers().await == 2).await;
    drop(process);
    eventually(async || sleepers().await == 0).await;
}

async fn a_program_is_streamed_both_ways(backend: &dyn DeviceBackend, _root: &Path) {
    let mut process = backend.spawn(&script("cat; exit 4").with_input()).await.unwrap();
    process.input.write(b"\0one").await.unwrap();
    assert_eq!(process.output.next().await.unwrap(), ProcessEvent::Stdout(b"\0one".into()));
    process.input.close().await.unwrap();
    assert_eq!(process.finish().await.unwrap(), Output::new("", "", 4));

    // More errors than a pipe holds, which would stop a shell whose errors nobody reads.
    let both = backend.spawn(&script("seq 30000 >&2 & seq 30000; wait; print -n end >&2")).await.unwrap();
    let numbers: String = (1..=30_000).map(|number| format!("{number}\n")).collect();
    assert!(both.finish().await.unwrap() == Output::new(numbers.clone(), numbers + "end", 0));
}

async fn files_go_there_and_back(backend: &dyn DeviceBackend, root: &Path) {
    let path = "/data/local/tmp/a, é";
    for length in [0, 65_536, 300_001, 5_000_000] {
        let (content, mut back): (Vec<u8>, _) = ((0..length).map(|n| (n % 251) as u8).collect(), Vec::new());
        assert_eq!(backend.push(&mut content.as_slice(), path, 0o644).await.unwrap(), length);
        assert_eq!(fs::read(root.join(&path[1..])).unwrap(), content);
        let mode = backend.run(&Command::new("stat").args(["-c", "%a", path])).await.unwrap();
        assert!(mode.text().starts_with("644") || mode.text().starts_with("666"), "{mode:?}");
        assert_eq!((backend.pull(path, &mut back).await.unwrap(), back), (length, content));
    }
    for length in [100_000, 300_000] {
        let path = format!("/data/local/tmp/read-only {length}");
        assert_eq!(backend.push(&mut vec![7; length].as_slice(), &path, 0o444).await.unwrap(), length as u64);
        let facts = backend.run(&Command::new("stat").args(["-c", "%a %s", &path])).await.unwrap();
        assert_eq!(facts.text().trim(), format!("444 {length}"));
    }
    let missing = backend.pull("/absent", &mut Vec::new()).await.unwrap_err();
    assert!(missing.message().contains("No such file"), "{missing}");
    for length in [1, 2_000_000] {
        let refused = backend.push(&mut vec![7; length].as_slice(), "/proc/x", 0o600).await.unwrap_err();
        assert_eq!(refused.code(), Code::CommandFailed, "{refused}");
    }
}

async fn a_transfer_of_several_files_stops_at_the_one_that_fails(backend: &dyn DeviceBackend, root: &Path) {
    let paths = ["/data/local/tmp/a", "/data/local/tmp/b", "/data/local/tmp/c", "/proc/x", "/data/local/tmp/d"];
    let contents = [3, 0, 300_001, 2_000_000, 1].map(|length| vec![7; length]);
    let mut sources = contents.each_ref().map(Vec::as_slice);
    let mut files: Vec<_> =
        sources.iter_mut().zip(paths).map(|(source, path)| FileToPush { source, path, mode: 0o644 }).collect();
    let mut pushed = 0;
    let refused = backend.push_all(&mut files, &mut || pushed += 1).await.unwrap_err();
    assert!(pushed == 3 && refused.message().contains("/proc/x"), "{pushed}: {refused}");
    assert!(!root.join("data/local/tmp/d").exists());

    let mut copies = [const { Vec::new() }; 5];
    let mut files: Vec<_> = copies.iter_mut().zip(paths).map(|(sink, path)| FileToPull { path, sink }).collect();
    let mut pulled = 0;
    let missing = backend.pull_all(&mut files, &mut || pulled += 1).await.unwrap_err();
    assert!(pulled == 3 && missing.message().contains("/proc/x"), "{pulled}: {missing}");
    assert!(copies[..3] == contents[..3]);
}
