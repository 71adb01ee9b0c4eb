//! Shizuku's server and the client behind `rish`, with the faults of the real ones.
//!
//! The client exits with 0 once a shell has started, never shows its errors, and deals its output out between two
//! streams unless the second is a terminal. The server leaks each shell's input to every later shell.

use std::{
    env, fs,
    io::{self, BufRead, BufReader, IsTerminal, Read, Write},
    net::Shutdown,
    os::unix::net::{UnixListener, UnixStream},
    process::{Command, Stdio},
    sync::{Arc, Weak},
    thread,
};

const SOCKET: &str = "/data/shizuku.socket";
/// What the phone's user says to the prompt. Without this file they have allowed the app.
const ANSWER: &str = "/data/shizuku.answer";
const CHUNK: usize = 8192;

pub fn client(arguments: &[String]) -> i32 {
    let server = match (env::var("RISH_APPLICATION_ID"), fs::read_to_string(ANSWER).unwrap_or_default().trim()) {
        (Err(_), _) => Err("RISH_APPLICATION_ID is not set, set this environment variable"),
        (_, "deny") => Err("Permission denied"),
        (_, "wait") => Err("Request timeout. The connection between the current app and Shizuku app may be blocked"),
        _ => UnixStream::connect(SOCKET).map_err(|_| "Server is not running"),
    };
    let Ok(mut server) = server.inspect_err(|refusal| eprintln!("{refusal}")) else { return 1 };
    writeln!(server, "{}", arguments.join("\0")).unwrap();
    let sending = server.try_clone().unwrap();
    thread::spawn(move || {
        pass_on(io::stdin(), |chunk| (&sending).write_all(chunk));
        sending.shutdown(Shutdown::Write)
    });
    let (scrambles, mut goes_astray) = (!io::stderr().is_terminal(), false);
    pass_on(server, |chunk| {
        goes_astray = scrambles && !goes_astray;
        let mut stream: Box<dyn Write> = if goes_astray { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
        stream.write_all(chunk).and_then(|()| stream.flush())
    });
    0
}

pub fn server() -> i32 {
    let mut inputs = Vec::new();
    for client in UnixListener::bind(SOCKET).unwrap().incoming().flatten() {
        let (mut request, mut line) = (BufReader::new(client.try_clone().unwrap()), String::new());
        request.read_line(&mut line).unwrap();
        let mut shell = Command::new("setsid");
        shell.arg("/system/bin/sh").args(line.trim_end_matches('\n').split_terminator('\0'));
        let mut shell = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let leaked: Vec<_> = inputs.iter().filter_map(Weak::upgrade).collect();
        let input = Arc::new(shell.stdin.take().unwrap());
        inputs.push(Arc::downgrade(&input));
        thread::spawn(move || pass_on(request, |chunk| (&*input).write_all(chunk)));
        thread::spawn(move || {
            pass_on(shell.stdout.take().unwrap(), |chunk| (&client).write_all(chunk));
            _ = (client.shutdown(Shutdown::Both), shell.kill(), shell.wait());
            drop(leaked);
        });
    }
    0
}

fn pass_on(mut source: impl Read, mut send: impl FnMut(&[u8]) -> io::Result<()>) {
    let mut chunk = [0; CHUNK];
    while let Ok(length @ 1..) = source.read(&mut chunk)
        && send(&chunk[..length]).is_ok()
    {}
}
