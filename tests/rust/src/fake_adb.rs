//! An adb server that lists, announces and pairs devices, for the cases that real adb cannot be made to show.

use std::{
    io::{self, Read, Write},
    net::{Ipv4Addr, TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

const WRONG_CODE: &str = "Failed: Wrong password or connection was dropped.";

pub struct FakeAdb {
    pub port: u16,
    requests: Arc<Mutex<Vec<String>>>,
}

impl FakeAdb {
    /// Its devices have a shell in which every command prints `34` and succeeds. The one named `userdebug`
    /// can restart as root, and its `id -u` then prints `0`.
    pub fn listing(devices: &str) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let server = Self { port: listener.local_addr().unwrap().port(), requests: Arc::default() };
        let (devices, requests) = (devices.to_owned(), server.requests.clone());
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (devices, requests) = (devices.clone(), requests.clone());
                thread::spawn(move || serve(stream, &devices, &requests));
            }
        });
        server
    }

    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }

    /// The serials that a client has asked to be put through to.
    pub fn contacted(&self) -> Vec<String> {
        let requests = self.requests.lock().unwrap();
        requests.iter().filter_map(|request| request.strip_prefix("host:transport:")).map(str::to_owned).collect()
    }
}

fn read_text(stream: &mut TcpStream, length: usize) -> io::Result<String> {
    let mut bytes = vec![0; length];
    stream.read_exact(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn answer(mut stream: TcpStream, text: &str) -> io::Result<()> {
    write!(stream, "OKAY{:04x}{text}", text.len())
}

fn serve(mut stream: TcpStream, devices: &str, requests: &Mutex<Vec<String>>) -> io::Result<()> {
    loop {
        let length = usize::from_str_radix(&read_text(&mut stream, 4)?, 16).unwrap();
        let request = read_text(&mut stream, length)?;
        requests.lock().unwrap().push(request.clone());
        let is_ready = |serial| {
            devices
                .lines()
                .any(|line| line.strip_prefix(serial).is_some_and(|rest| rest.trim_start().starts_with("device")))
        };
        let refusal = "device offline";
        match request.as_str() {
            "host:devices-l" | "host:track-devices-l" => return answer(stream, devices),
            "host:mdns:services" => {
                return answer(stream, "adb-R5CT1-aB3dEf (2)\t_adb-tls-connect._tcp\t192.0.2.5:37001\n");
            }
            _ if request.starts_with("host:pair:123456:") => {
                return answer(stream, "Successfully paired to it [guid=adb-R5CT1]");
            }
            // As adb 33 says it, and as adb 34 does.
            _ if request.starts_with("host:pair:333333:") => return answer(stream, WRONG_CODE),
            _ if request.starts_with("host:pair:") => {
                return write!(stream, "OKAYFAIL{:04x}{WRONG_CODE}", WRONG_CODE.len());
            }
            _ if request.strip_prefix("host:transport:").is_some_and(is_ready) => stream.write_all(b"OKAY")?,
            _ if request.starts_with("shell,v2,raw:") => {
                return stream.write_all(b"OKAY").and_then(|()| shell(stream, requests));
            }
            "root:" if is_ready("userdebug") => return writeln!(stream, "OKAYrestarting adbd as root"),
            "root:" => return writeln!(stream, "OKAYadbd cannot run as root in production builds"),
            "unroot:" => return writeln!(stream, "OKAYrestarting adbd as non root"),
            _ => return write!(stream, "FAIL{:04x}{refusal}", refusal.len()),
        }
    }
}

fn shell(mut stream: TcpStream, requests: &Mutex<Vec<String>>) -> io::Result<()> {
    let last_restart = || requests.lock().unwrap().iter().rfind(|request| request.ends_with("root:")).cloned();
    let (mut mark, restart) = (String::new(), last_restart());
    loop {
        let mut header = [0; 5];
        stream.read_exact(&mut header)?;
        let script = read_text(&mut stream, u32::from_le_bytes(header[1..].try_into().unwrap()) as usize)?;
        if let Some((before, _)) = script.split_once("$? ") {
            mark = before.rsplit('"').next().unwrap().to_owned();
        }
        if last_restart() != restart {
            return Ok(());
        }
        let printed = |command| if command == "id -u" && restart.as_deref() == Some("root:") { 0 } else { 34 };
        let commands = script.lines().filter_map(|line| line.strip_prefix("_run "));
        let reply: String = commands.map(|command| format!("{}\n{mark}0 {mark}", printed(command))).collect();
        if !reply.is_empty() {
            stream.write_all(&[&[1][..], &(reply.len() as u32).to_le_bytes(), reply.as_bytes()].concat())?;
        }
    }
}

/// The port of a relay to a real adb server, which adds the discovery that Debian's adb lacks.
pub fn with_announcements(server: u16, services: Arc<Mutex<String>>) -> u16 {
    let relay = move |mut client: TcpStream| {
        let length = read_text(&mut client, 4)?;
        let request = read_text(&mut client, usize::from_str_radix(&length, 16).unwrap())?;
        if request == "host:mdns:services" {
            return answer(client, &services.lock().unwrap());
        }
        let mut real = TcpStream::connect((Ipv4Addr::LOCALHOST, server))?;
        write!(real, "{length}{request}")?;
        for (mut from, mut to) in [(client.try_clone()?, real.try_clone()?), (real, client)] {
            thread::spawn(move || (io::copy(&mut from, &mut to), to.shutdown(std::net::Shutdown::Both)));
        }
        Ok(())
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = listener.local_addr().unwrap().port();
    thread::spawn(move || listener.incoming().flatten().for_each(|client| drop(relay(client))));
    port
}
