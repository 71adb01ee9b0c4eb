//! Borrowing a device from `tests/rig/rig.py`: a real adbd, with a virtual phone as its framework.

use std::{
    net::{TcpListener, TcpStream},
    path::PathBuf,
    process::{Command, Stdio},
    thread::sleep,
    time::Duration,
};

use android_ctl_core::{
    Options, Session,
    adb::{AdbBackend, AdbConnector, AdbServer},
    backend::Command as DeviceCommand,
    config::Config,
    host::Backends,
};
use android_ctl_virtual::VirtualPhone;

use crate::desktop::Desktop;

/// Set for a test that runs inside a device's sandbox.
const INSIDE: &str = "ANDROID_CTL_TEST_ON_THE_PHONE";

/// For the first of `backends`, and for this serial or else the phone that this runs on. The options then name them too.
pub fn connector(backends: &str, serial: Option<&str>, options: Options) -> (Backends, Options) {
    let mut config = Config::default();
    config.set("backend", backends, "the test").unwrap();
    let (adb, options) = (AdbConnector::new(&config, serial).unwrap(), options.config(config));
    (Backends::new(adb, &options), options)
}

pub fn session(backends: &str, serial: Option<&str>, options: Options) -> Session {
    let (connector, options) = connector(backends, serial, options);
    Session::new(connector, options)
}

/// Outside, this runs the calling test again in Termux on a device that has `backend`, and returns `None` when it has
/// passed there. Inside, it returns the phone.
pub fn move_onto_the_phone(backend: &str) -> Option<VirtualPhone> {
    if std::env::var(INSIDE).is_ok() {
        return Some(VirtualPhone::in_file("/data/phone.json"));
    }
    let mut rig = RigDevice::lease().with_termux();
    if backend == "root" {
        rig.install_su("magisk", "grant")
    } else {
        rig.start_shizuku()
    }
    let (program, thread) = (std::env::current_exe().unwrap(), std::thread::current());
    let test = [program.to_str().unwrap(), "--ignored", "--exact", thread.name().unwrap()];
    let ran = rig.in_termux(&[&["/system/bin/env", &format!("{INSIDE}=1")], &test[..]].concat()).output().unwrap();
    let said = String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned();
    assert!(ran.status.success() && said.contains(" 1 passed"), "on the phone: {said}");
    None
}

/// A device of one's own, which is taken down when this is dropped.
pub struct RigDevice {
    pub serial: String,
    /// Its root folder.
    pub root: PathBuf,
    control: control::Connection,
}

impl RigDevice {
    pub fn lease() -> Self {
        let mut control = control::Connection::open();
        Self { serial: control.ask("serial"), root: control.ask("root").into(), control }
    }

    pub fn phone(&self) -> VirtualPhone {
        VirtualPhone::in_file(self.root.join("data/phone.json"))
    }

    /// Makes the desktop Android its screen, and resets its virtual phone to that API level.
    pub fn attach_desktop(&mut self, api: u32) -> Desktop {
        Desktop { port: self.control.ask(&format!("desktop {api}")).parse().unwrap() }
    }

    pub async fn backend(&self) -> AdbBackend {
        AdbBackend::connect(AdbServer::from_environment().unwrap(), Some(&self.serial)).await.unwrap()
    }

    /// Ends its adbd, and returns once the adb server has noticed.
    pub fn unplug(&mut self) {
        self.control.ask("unplug");
    }

    /// Starts its adbd again. Telling the adb server is left to the code under test.
    pub fn plug_in(&mut self) {
        self.control.ask("plug");
    }

    /// Starts its adbd anew on another port, of which no adb server is told.
    pub fn move_to_another_port(&mut self) {
        self.serial = self.control.ask("move");
    }

    /// What `adb root` brings about, which this adbd cannot do by itself.
    pub fn restart_as_root(&mut self) {
        self.unplug();
        self.control.ask("plug 0");
    }

    /// `maker` is magisk, kernelsu, apatch or userdebug. `answer` is grant, deny, wait, or limit for another uid.
    pub fn install_su(&mut self, maker: &str, answer: &str) {
        self.control.ask(&format!("su {maker} {answer}"));
    }

    pub fn with_termux(mut self) -> Self {
        self.control.ask("termux");
        self
    }

    pub fn install_rish(&mut self) {
        self.control.ask("rish");
    }

    /// Gives Termux `rish`, and starts the server as the shell user.
    pub fn start_shizuku(&mut self) {
        self.install_rish();
        self.run(&["/rig/start-shizuku"]);
    }

    fn adb_shell(&self, words: &[&str]) -> Command {
        let line = DeviceCommand::new(words[0]).args(&words[1..]).shell_line().unwrap();
        let mut adb = Command::new("adb");
        adb.args(["-s", &self.serial, "shell", "-T", str::from_utf8(&line).unwrap()]).stdin(Stdio::null());
        adb
    }

    /// What a program prints, through the adb program and none of our code.
    pub fn run(&self, words: &[&str]) -> String {
        String::from_utf8(self.adb_shell(words).output().unwrap().stdout).unwrap()
    }

    /// A program that runs as the Termux app. What cargo has built has the same path there as here.
    pub fn in_termux(&self, words: &[&str]) -> Command {
        self.adb_shell(&[&["/rig/in-termux"], words].concat())
    }
}

/// An adb server that no other test uses, so that it can be killed and its list is known.
pub struct OwnServer {
    pub port: u16,
}

impl OwnServer {
    pub fn start() -> Self {
        let server = Self { port: TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port() };
        server.adb(&["start-server"]);
        server
    }

    pub fn connected_to(serials: &[&str]) -> Self {
        let server = Self::start();
        for serial in serials {
            server.adb(&["connect", serial]);
            server.adb(&["-s", serial, "wait-for-device"]);
        }
        server
    }

    pub fn adb(&self, arguments: &[&str]) -> String {
        let mut adb = Command::new("adb");
        let output = adb.args(["-P", &self.port.to_string()]).args(arguments).stderr(Stdio::null()).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    }

    /// Returns once it has gone.
    pub fn kill(&self) {
        self.adb(&["kill-server"]);
        // `kill-server` returns when its own connection closes, which can be before the listener has.
        for _ in (0..500).take_while(|_| TcpStream::connect(("127.0.0.1", self.port)).is_ok()) {
            sleep(Duration::from_millis(10));
        }
    }
}

impl Drop for OwnServer {
    fn drop(&mut self) {
        self.kill();
    }
}

mod control {
    use std::{
        io::{BufRead, BufReader, Write},
        net::{Ipv4Addr, TcpStream},
    };

    pub struct Connection(BufReader<TcpStream>);

    impl Connection {
        pub fn open() -> Self {
            let port = std::env::var("ANDROID_CTL_RIG_PORT").expect("this test runs only under tests/rig/rig.py");
            Self(BufReader::new(TcpStream::connect((Ipv4Addr::LOCALHOST, port.parse().unwrap())).unwrap()))
        }

        pub fn ask(&mut self, request: &str) -> String {
            self.0.get_mut().write_all(format!("{request}\n").as_bytes()).unwrap();
            (&mut self.0).lines().next().expect("the rig failed; see its output").unwrap()
        }
    }
}
