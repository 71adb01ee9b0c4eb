//! A device of real Android views: the helper's own code and the apps in `device-helper/views`, under Robolectric.

use std::{
    io::{BufRead, BufReader, Write},
    net::{Ipv4Addr, TcpStream},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::Mutex,
    time::Duration,
};

/// In a device of the rig, this holds the port of the views that stand in for its screen.
const PORT_FILE: &str = "data/views";

/// Starting one takes many seconds, so those that no test is using are kept.
static IDLE: Mutex<Vec<Machine>> = Mutex::new(Vec::new());

/// It ends when its input does, which is when this process ends.
struct Machine {
    api: u32,
    port: u16,
    _process: Child,
}

impl Machine {
    fn start(api: u32) -> Self {
        let java = std::env::var("ANDROID_CTL_TEST_JAVA").unwrap_or("java".to_owned());
        let arguments = build_folder().join("device-helper/views.arguments");
        assert!(arguments.exists(), "run `device-helper/tools/build.py views` first");
        let mut java = Command::new(java);
        java.arg(format!("@{}", arguments.display())).args(["androidctl.views.Main", &api.to_string()]);
        let mut process = java.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port = lines.find_map(|line| line.strip_prefix("port ")?.parse().ok()).expect("the views did not start");
        std::thread::spawn(move || lines.count());
        Self { api, port, _process: process }
    }
}

fn build_folder() -> PathBuf {
    let default = Path::new(env!("CARGO_MANIFEST_DIR")).join("../target");
    std::env::var_os("CARGO_TARGET_DIR").map_or(default, PathBuf::from)
}

/// The screen of one device of the rig, until this is dropped.
pub struct Views(Option<Machine>);

impl Views {
    pub fn behind(device_root: &Path, api: u32) -> Self {
        let idle = IDLE.lock().unwrap().extract_if(.., |machine| machine.api == api).next();
        let machine = idle.unwrap_or_else(|| Machine::start(api));
        std::fs::write(device_root.join(PORT_FILE), machine.port.to_string()).unwrap();
        let views = Self(machine.into());
        views.await_state("helpers 0");
        views.ask(&["reset", device_root.to_str().unwrap()]);
        views
    }

    pub fn ask(&self, words: &[&str]) -> String {
        let mut socket = TcpStream::connect((Ipv4Addr::LOCALHOST, self.0.as_ref().unwrap().port)).unwrap();
        socket.write_all(format!("{}\n", words.join("\t")).as_bytes()).unwrap();
        std::io::read_to_string(socket).unwrap()
    }

    /// Waits until the helpers, the slot or the fingers are as described, such as `slot free`.
    #[track_caller]
    pub fn await_state(&self, wanted: &str) {
        for _ in 0..3000 {
            if self.ask(&["state"]).contains(wanted) {
                return;
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        panic!("never {wanted}: {}", self.ask(&["state"]));
    }
}

impl Drop for Views {
    fn drop(&mut self) {
        IDLE.lock().unwrap().extend(self.0.take());
    }
}
