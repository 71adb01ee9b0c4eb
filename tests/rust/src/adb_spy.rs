//! A relay in front of an adb server, which notes each request that reaches a device.

use std::{
    io::{self, Read, Write},
    net::{Ipv4Addr, Shutdown, TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

type Trap = (&'static str, Box<dyn FnOnce() + Send>);

pub struct AdbSpy {
    pub port: u16,
    journal: Arc<Mutex<Journal>>,
}

#[derive(Default)]
struct Journal {
    /// Each with the serial of its device.
    requests: Vec<(String, String)>,
    trap: Option<Trap>,
}

impl AdbSpy {
    pub fn before(server: u16) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let spy = Self { port: listener.local_addr().unwrap().port(), journal: Arc::default() };
        let journal = spy.journal.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let real = TcpStream::connect((Ipv4Addr::LOCALHOST, server)).unwrap();
                let (mut from, mut to) = (real.try_clone().unwrap(), client.try_clone().unwrap());
                _ = (from.set_nodelay(true), to.set_nodelay(true));
                thread::spawn(move || (io::copy(&mut from, &mut to), to.shutdown(Shutdown::Both)));
                let journal = journal.clone();
                thread::spawn(move || (relay_requests(&client, &real, &journal), real.shutdown(Shutdown::Both)));
            }
        });
        spy
    }

    /// What has been sent since this was last asked. Each costs a round trip.
    pub fn take_requests(&self) -> Vec<String> {
        self.take_requests_to("")
    }

    pub fn take_requests_to(&self, serial: &str) -> Vec<String> {
        let requests = std::mem::take(&mut self.journal.lock().unwrap().requests);
        requests.into_iter().filter(|(device, _)| device.ends_with(serial)).map(|(_, request)| request).collect()
    }

    /// Runs `action` once, just before the next request with `word` in it is passed on.
    pub fn before_request(&self, word: &'static str, action: impl FnOnce() + Send + 'static) {
        self.journal.lock().unwrap().trap = Some((word, Box::new(action)));
    }
}

fn relay_requests(mut client: &TcpStream, mut server: &TcpStream, journal: &Mutex<Journal>) -> io::Result<()> {
    let mut block = vec![0; 1 << 16];
    let mut device: Option<String> = None;
    while let length @ 1.. = client.read(&mut block)? {
        let bytes = &block[..length];
        let text = String::from_utf8_lossy(bytes).into_owned();
        match &device {
            None => device = text.split_once("host:transport:").map(|(_, serial)| serial.to_owned()),
            // Shell packets of one byte only carry TCP's acknowledgement, and nothing waits for them.
            Some(_) if bytes.chunks(6).all(|packet| packet.starts_with(&[0, 1, 0, 0, 0])) => {}
            Some(device) => {
                let mut journal = journal.lock().unwrap();
                if let Some((_, action)) = journal.trap.take_if(|(word, _)| text.contains(*word)) {
                    action();
                }
                journal.requests.push((device.clone(), text));
            }
        }
        server.write_all(bytes)?;
    }
    Ok(())
}
