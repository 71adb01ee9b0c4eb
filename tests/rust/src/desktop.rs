//! The desktop Android of `device-helper/desktop`, as a test sees it.

use std::{
    io::Write,
    net::{Ipv4Addr, TcpStream},
    time::Duration,
};

use android_ctl_core::Rect;
use serde::Deserialize;

/// The package of the app that Appium's own tests drive.
pub const API_DEMOS: &str = "io.appium.android.apis";

/// The screen of one device of the rig.
pub struct Desktop {
    pub(crate) port: u16,
}

/// What the views themselves say has happened.
#[derive(Debug, Deserialize)]
pub struct Truth {
    /// Those since the truth was last asked for.
    pub touches: Vec<Touch>,
    /// A line for each window, and for each view that shows: its class and place, a tab, and its words and states.
    pub views: Vec<String>,
    /// How often those lines have changed.
    pub changes: u64,
    /// The time since they last did.
    pub still_ms: u64,
    /// Whether an activity is starting, or a window is moving.
    pub is_animating: bool,
    /// The text of every toast so far.
    pub toasts: Vec<String>,
    /// How often an app has crashed.
    pub crashes: u64,
    /// How many accessibility requests the apps have had.
    pub app_calls: u64,
    /// How often helpers have read the event log.
    pub log_reads: u64,
    /// How many sections of the window dump they have read.
    pub window_dumps: u64,
}

#[derive(Debug, Deserialize)]
pub struct Touch {
    pub x: i32,
    pub y: i32,
    pub window: String,
    /// The view that took it, and then those within that one which were under the finger.
    pub views: Vec<TouchedView>,
}

#[derive(Debug, Deserialize)]
pub struct TouchedView {
    pub class: String,
    bounds: [i32; 4],
    /// Whether it describes its content as virtual nodes.
    pub is_virtual_host: bool,
}

impl TouchedView {
    pub fn bounds(&self) -> Rect {
        let [left, top, right, bottom] = self.bounds;
        Rect { left, top, right, bottom }
    }
}

impl Desktop {
    /// The error is a Java stack trace.
    pub fn try_ask(&self, words: &[&str]) -> Result<String, String> {
        let mut socket = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        socket.write_all(format!("test\t{}\n", words.join("\t")).as_bytes()).unwrap();
        let answer = std::io::read_to_string(socket).unwrap();
        answer.strip_prefix("0\n").map(str::to_owned).ok_or(answer)
    }

    #[track_caller]
    pub fn ask(&self, words: &[&str]) -> String {
        self.try_ask(words).unwrap_or_else(|trace| panic!("{words:?}: {trace}"))
    }

    pub fn truth(&self) -> Truth {
        serde_json::from_str(&self.ask(&["truth"])).unwrap()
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
