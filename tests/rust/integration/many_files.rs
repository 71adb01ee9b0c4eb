//! Folders of many small files through adb, whose requests are sent ahead of their replies.

mod on_the_rig {
    use std::{
        fs,
        path::{Path, PathBuf},
        sync::{
            Arc,
            atomic::{AtomicUsize, Ordering},
            mpsc,
        },
        time::Duration,
    };

    use android_ctl_core::{
        Code, Device, Options, Result,
        adb::AdbBackend,
        backend::{Command, DeviceBackend, FileToPull, FileToPush, Identity, Output},
    };
    use android_ctl_tests::rig::RigDevice;
    use async_trait::async_trait;
    use tempfile::TempDir;
    use tokio::sync::Notify;

    const THERE: &str = "/data/local/tmp/tree";
    /// Past the first window of requests, and with a window's worth behind it.
    const MIDDLE: usize = 700;
    const FILES: usize = 1500;

    /// It is given the place on this computer of the draft of file [`MIDDLE`].
    type Meddle = Box<dyn Fn(&Path) + Send + Sync>;

    #[derive(Default)]
    struct Script {
        before_push: Option<Meddle>,
        after_push: Option<Meddle>,
        commands: AtomicUsize,
        at_the_middle: Notify,
    }

    struct Watched {
        adb: AdbBackend,
        root: PathBuf,
        script: Arc<Script>,
    }

    #[async_trait]
    impl DeviceBackend for Watched {
        fn identity(&self) -> Identity {
            self.adb.identity()
        }

        async fn run(&self, command: &Command) -> Result<Output> {
            self.script.commands.fetch_add(1, Ordering::Relaxed);
            self.adb.run(command).await
        }

        async fn push_all(&self, files: &mut [FileToPush<'_>], on_done: &mut (dyn FnMut() + Send)) -> Result<()> {
            let draft = self.root.join(&files[MIDDLE].path[1..]);
            if let Some(meddle) = &self.script.before_push {
                meddle(&draft);
            }
            let mut done = 0;
            let mut counting = || {
                on_done();
                done += 1;
                if done == MIDDLE {
                    self.script.at_the_middle.notify_one();
                }
            };
            self.adb.push_all(files, &mut counting).await?;
            if let Some(meddle) = &self.script.after_push {
                meddle(&draft);
            }
            Ok(())
        }

        async fn pull_all(&self, files: &mut [FileToPull<'_>], on_done: &mut (dyn FnMut() + Send)) -> Result<()> {
            self.adb.pull_all(files, on_done).await
        }
    }

    async fn watched(rig: &RigDevice, script: Script) -> (Device, Arc<Script>) {
        let script = Arc::new(script);
        let backend = Watched { adb: rig.backend().await, root: rig.root.clone(), script: script.clone() };
        (Device::new(backend, Options::default()), script)
    }

    fn name(number: usize) -> String {
        format!("{:03}/{number:05}", number / 100)
    }

    fn content(version: &str, number: usize) -> String {
        format!("{version} {number}\n").repeat(number % 9)
    }

    fn fill(folder: &Path, version: &str, files: usize) {
        for number in 0..files {
            let path = folder.join(name(number));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content(version, number)).unwrap();
        }
    }

    fn tree(version: &str, files: usize) -> TempDir {
        let folder = tempfile::tempdir().unwrap();
        fill(folder.path(), version, files);
        folder
    }

    fn entries_below(folder: &Path) -> usize {
        let entries = fs::read_dir(folder).into_iter().flatten();
        entries.map(|entry| 1 + entries_below(&entry.unwrap().path())).sum()
    }

    /// Also that nothing else is there, such as a draft.
    #[track_caller]
    fn assert_holds(folder: &Path, version: &str, files: usize) {
        for number in 0..files {
            assert_eq!(fs::read_to_string(folder.join(name(number))).unwrap(), content(version, number));
        }
        assert_eq!(entries_below(folder), files + files.div_ceil(100));
    }

    fn make_pipe(path: &Path) {
        assert!(std::process::Command::new("mkfifo").arg(path).status().unwrap().success());
    }

    /// Far more replies than fit in adbd's socket, so it would stop for good if they were not read meanwhile.
    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn thousands_of_files_go_there_and_back_in_a_few_commands() {
        const MANY: usize = 6000;
        let rig = RigDevice::lease();
        let (device, script) = watched(&rig, Script::default()).await;
        let commands = || script.commands.swap(0, Ordering::Relaxed);
        for version in ["first", "second"] {
            let source = tree(version, MANY);
            let pushed = device.push(source.path().join("."), THERE).await.unwrap();
            assert_eq!((pushed.verified, pushed.data.files), (true, MANY));
            assert_holds(&rig.root.join(&THERE[1..]), version, MANY);
            assert!(commands() < 20);
        }
        let copy = tempfile::tempdir().unwrap();
        assert!(device.pull(THERE).out(copy.path()).checksum(true).await.unwrap().verified);
        assert_holds(&copy.path().join("tree"), "second", MANY);
        assert!(commands() < 20);
    }

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn a_push_that_fails_in_the_middle_names_the_file_and_replaces_none() {
        let rig = RigDevice::lease();
        let there = rig.root.join(&THERE[1..]);
        fill(&there, "old", FILES);
        let source = tree("new", FILES);
        let local = source.path().join(name(MIDDLE));
        let before = |meddle: Meddle| Script { before_push: Some(meddle), ..Script::default() };
        let after = |meddle: Meddle| Script { after_push: Some(meddle), ..Script::default() };
        let (grown, removed) = (local.clone(), local.clone());
        let cases = [
            (before(Box::new(|draft| fs::create_dir(draft).unwrap())), Code::CommandFailed, "Is a directory"),
            (after(Box::new(|draft| fs::write(draft, "short").unwrap())), Code::NotApplied, "did not arrive whole"),
            (after(Box::new(|draft| fs::remove_file(draft).unwrap())), Code::NotApplied, "did not arrive whole"),
            (after(Box::new(|draft| fs::write(draft, content("bad", MIDDLE)).unwrap())), Code::NotApplied, "SHA-256"),
            (before(Box::new(move |_| fs::write(&grown, "another length").unwrap())), Code::Io, "changed while"),
            (before(Box::new(move |_| fs::remove_file(&removed).unwrap())), Code::Io, "cannot read"),
        ];
        for (script, code, cause) in cases {
            let (device, _) = watched(&rig, script).await;
            let error = device.push(source.path().join("."), THERE).checksum(true).await.unwrap_err();
            assert_eq!(error.code(), code, "{error}");
            for part in [&format!("/{MIDDLE:05}\""), cause, "no file was replaced"] {
                assert!(error.message().contains(part), "{error}");
            }
            assert_holds(&there, "old", FILES);
        }
    }

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn a_pull_that_fails_in_the_middle_names_the_file_and_replaces_none() {
        let rig = RigDevice::lease();
        fill(&rig.root.join(&THERE[1..]), "new", FILES);
        let copy = tempfile::tempdir().unwrap();
        fill(&copy.path().join("tree"), "old", FILES);
        let closed = format!("{THERE}/{}", name(MIDDLE));
        rig.run(&["chmod", "0", &closed]);

        let (device, _) = watched(&rig, Script::default()).await;
        let error = device.pull(THERE).out(copy.path()).force(true).await.unwrap_err();
        assert_eq!(error.message(), format!("\"{closed}\" is closed to this user; nothing was saved"));
        assert_holds(&copy.path().join("tree"), "old", FILES);
    }

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn a_push_that_is_cancelled_in_the_middle_leaves_no_draft() {
        let rig = RigDevice::lease();
        let there = rig.root.join(&THERE[1..]);
        fill(&there, "old", FILES);
        let source = tree("new", FILES);
        let (device, script) = watched(&rig, Script::default()).await;
        tokio::select! {
            biased;
            () = script.at_the_middle.notified() => {}
            ended = device.push(source.path().join("."), THERE) => panic!("{ended:?}"),
        }
        device.tidied().await;
        assert_holds(&there, "old", FILES);
    }

    /// Otherwise adbd would make a staging folder again after it has been removed.
    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn a_command_after_a_cancelled_push_waits_until_adbd_has_stopped_writing() {
        let rig = RigDevice::lease();
        let backend = rig.backend().await;
        let there = rig.root.join(&THERE[1..]);
        fs::create_dir(&there).unwrap();
        // adbd stops at the second file until the pipe has a reader.
        let pipe = there.join("1");
        make_pipe(&pipe);
        let paths: Vec<_> = (0..50).map(|number| format!("{THERE}/{number}")).collect();
        let mut sources = [&b"content"[..]; 50];
        let mut files: Vec<_> =
            sources.iter_mut().zip(&paths).map(|(source, path)| FileToPush { source, path, mode: 0o644 }).collect();
        let first = Notify::new();
        let mut on_done = || first.notify_one();
        tokio::select! {
            () = first.notified() => {}
            ended = backend.push_all(&mut files, &mut on_done) => panic!("{ended:?}"),
        }
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(300));
            fs::read(pipe)
        });
        let listing = backend.run(&Command::new("ls").arg(THERE)).await.unwrap();
        assert_eq!(listing.text().lines().count(), 50);
    }

    #[tokio::test]
    #[ignore = "needs the rig"]
    async fn a_file_is_asked_for_before_the_one_ahead_of_it_has_arrived() {
        let rig = RigDevice::lease();
        fs::write(rig.root.join("data/local/tmp/a"), "first").unwrap();
        let pipe = rig.root.join("data/local/tmp/b");
        make_pipe(&pipe);
        // This write ends only when adbd has opened the pipe.
        let (written, was_written) = mpsc::channel();
        std::thread::spawn(move || written.send(fs::write(pipe, "second")));
        let mut was_written = Some(was_written);
        let mut on_done = || {
            if let Some(was_written) = was_written.take() {
                was_written.recv_timeout(Duration::from_secs(60)).unwrap().unwrap();
            }
        };
        let (mut a, mut b) = (Vec::new(), Vec::new());
        let mut files = [
            FileToPull { path: "/data/local/tmp/a", sink: &mut a },
            FileToPull { path: "/data/local/tmp/b", sink: &mut b },
        ];
        rig.backend().await.pull_all(&mut files, &mut on_done).await.unwrap();
        assert_eq!((a, b), ("first".into(), "second".into()));
    }
}
