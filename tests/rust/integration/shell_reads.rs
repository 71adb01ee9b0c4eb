//! Whatever `shell` takes for a read changes nothing, in a real mksh.

mod on_the_rig {
    use std::{collections::BTreeMap, fs, os::unix::fs::MetadataExt, path::Path, time::Duration};

    use android_ctl_core::{Code, Device, Options, Policy, Safety};
    use android_ctl_tests::rig::RigDevice;
    use proptest::{
        prelude::*,
        strategy::ValueTree,
        test_runner::{Config, RngSeed, TestRunner},
    };

    const PROGRAMS: &str = "ls|cat|echo|sort|uniq|sed|find|xxd|head|grep|date|cd|true|realpath|stat|timeout 1|toybox|sh -c|env|test|rm|touch";
    const WORDS: &str = "a|b|*|?|.|-|--|-o|-n|-r|-i|-c|-k|-name|-delete|-exec|{}|+|1|-eq|p|wc|'w c'|s/a/b/|s/a/b/wc|'touch c'|touch|c|\
        'a[`touch c`]'|\"a[\\`touch c\\`]\"|`touch c`|${ touch c;}|$'\\x3e'|\\>|'>'|>|>>|<|2>&1|>/dev/null|>&|#|\\|'|\"|=|PATH=.|!|~|\n";

    /// Each entry with the time of its last change of any kind.
    fn snapshot(folder: &Path, into: &mut BTreeMap<String, (i64, i64)>) {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let (path, facts) = (entry.path(), entry.metadata().unwrap());
            if !["dev", "proc", "system", "lib", "lib64", "usr"].iter().any(|name| entry.file_name() == *name) {
                into.insert(path.display().to_string(), (facts.ctime(), facts.ctime_nsec()));
                facts.is_dir().then(|| snapshot(&path, into));
            }
        }
    }

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn generated_commands_that_run_in_read_only_mode_leave_every_file_as_it_was() {
        let rig = RigDevice::lease();
        let device =
            Device::new(rig.backend().await, Options::default().policy(Policy::default().safety(Safety::ReadOnly)));
        // Names that are options, for a wildcard to stand for.
        for name in ["a", "b", "-oc", "-delete", "-i"] {
            fs::write(rig.root.join("data/local/tmp").join(name), "b\na\n").unwrap();
        }
        let state = || {
            let mut files = BTreeMap::new();
            snapshot(&rig.root, &mut files);
            files.retain(|path, _| !path.contains("phone.json") && !path.ends_with("/data"));
            files
        };
        let pick = |list: &'static str| prop::sample::select(list.split('|').collect::<Vec<_>>());
        let command = (pick(PROGRAMS), prop::collection::vec(pick(WORDS), 0..4))
            .prop_map(|(program, words)| format!("{program} {}", words.join(" ")));
        let script = (prop::collection::vec(command, 1..3), prop::sample::select(&[" | ", "; ", " && "][..]))
            .prop_map(|(commands, sign)| commands.join(sign));
        let (mut runner, before) =
            (TestRunner::new(Config { rng_seed: RngSeed::Fixed(26), ..Config::default() }), state());

        let mut ran = 0;
        while ran < 600 {
            let script = format!("cd /data/local/tmp; {}", script.new_tree(&mut runner).unwrap().current());
            let result = device.shell(&script).timeout(Duration::from_secs(5)).await;
            ran += usize::from(!result.is_err_and(|error| error.code() == Code::Denied));
            assert_eq!(state(), before, "{script}");
        }
        Device::new(rig.backend().await, Options::default()).shell("cd /data/local/tmp; sort -o? a").await.unwrap();
        assert_ne!(state(), before, "a change would not have been noticed");
    }
}
