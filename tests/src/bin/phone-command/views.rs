//! When real views stand in for the screen, the commands that concern it go to them.

use std::{
    fs,
    io::{self, Read, Write},
    net::Shutdown,
};

/// `Views::behind` writes it.
const PORT_FILE: &str = "/data/views";

fn open(words: &[&str]) -> Option<std::net::TcpStream> {
    let port: u16 = fs::read_to_string(PORT_FILE).ok()?.parse().ok()?;
    let mut socket = std::net::TcpStream::connect(("127.0.0.1", port)).unwrap();
    socket.set_nodelay(true).unwrap();
    socket.write_all(format!("{}\n", words.join("\t")).as_bytes()).unwrap();
    Some(socket)
}

fn ask(words: &[&str]) -> Option<String> {
    io::read_to_string(open(words)?).ok()
}

/// The exit code, unless the command is left to the virtual phone.
pub(crate) fn run(words: &[&str]) -> Option<i32> {
    match words {
        ["app_process", ..] => {
            let mut socket = open(words)?;
            let mut sender = socket.try_clone().unwrap();
            std::thread::spawn(move || {
                pass_on(io::stdin(), &mut sender);
                sender.shutdown(Shutdown::Write)
            });
            pass_on(&mut socket, io::stdout());
        }
        ["dumpsys", "window" | "accessibility", ..] => print!("{}", ask(words)?),
        ["uiautomator", ..] => return ask(&["state"])?.contains("slot held").then_some(137),
        // The virtual phone says what `am` would.
        ["am", ..] => return ask(words).and(None),
        _ => return None,
    }
    Some(0)
}

/// `io::copy` would leave a frame in the buffer of standard output.
fn pass_on(mut from: impl Read, mut to: impl Write) {
    let mut block = vec![0; 1 << 16];
    while let Ok(length @ 1..) = from.read(&mut block)
        && to.write_all(&block[..length]).and_then(|()| to.flush()).is_ok()
    {}
}
