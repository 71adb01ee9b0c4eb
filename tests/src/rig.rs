//! Borrowing a device from `tests/rig/rig.py`: a real adbd, with a virtual phone as its framework.

use std::path::PathBuf;

use android_ctl_core::adb::{AdbBackend, AdbServer};
use android_ctl_virtual::VirtualPhone;

/// A device of one's own, which is taken down when this is dropped.
pub struct RigDevice {
    pub serial: String,
    /// Its root folder.
    pub root: PathBuf,
    desk: desk::Desk,
}

impl RigDevice {
    pub fn lease() -> Self {
        let mut desk = desk::Desk::open();
        Self { serial: desk.ask("serial"), root: desk.ask("root").into(), desk }
    }

    pub fn phone(&self) -> VirtualPhone {
        VirtualPhone::in_file(self.root.join("data/phone.json"))
    }

    pub async fn backend(&self) -> AdbBackend {
        AdbBackend::connect(AdbServer::from_environment().unwrap(), Some(&self.serial)).await.unwrap()
    }

    /// Ends its adbd, and returns once the adb server has noticed.
    pub fn unplug(&mut self) {
        self.desk.ask("unplug");
    }

    /// Starts its adbd again. Telling the adb server is left to the code under test.
    pub fn plug_in(&mut self) {
        self.desk.ask("plug");
    }
}

mod desk {
    use std::{
        io::{BufRead, BufReader, Write},
        net::{Ipv4Addr, TcpStream},
    };

    pub struct Desk(BufReader<TcpStream>);

    impl Desk {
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
