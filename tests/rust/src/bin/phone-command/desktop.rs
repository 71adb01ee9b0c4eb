//! When the desktop Android is a device's screen, it is asked about each command before the virtual phone is.

use std::{
    fs,
    io::{self, BufRead, BufReader, Read, Write},
    net::{Shutdown, TcpStream},
};

use android_ctl_core::{Device, Options, Result};
use android_ctl_virtual::{Model, VirtualPhone};

const PORT_FILE: &str = "/data/desktop";

/// Gives the virtual phone the desktop's API level, and has it list the desktop's app.
pub(crate) async fn attach(phone: &VirtualPhone, arguments: &[String]) -> Result<i32> {
    let [port, api, apk] = arguments else { panic!("usage: attach-desktop PORT API APK") };
    phone.reset(Model::default().api_level(api.parse().unwrap()))?;
    Device::new(phone.clone(), Options::default()).install([apk.as_str()]).await?;
    fs::write(PORT_FILE, port).unwrap();
    Ok(0)
}

/// The exit code, unless the command is left to the virtual phone.
pub(crate) fn run(program: &str, arguments: &[String]) -> Option<i32> {
    let port: u16 = fs::read_to_string(PORT_FILE).ok()?.parse().ok()?;
    let mut socket = TcpStream::connect(("127.0.0.1", port)).unwrap();
    socket.set_nodelay(true).unwrap();
    socket.write_all(format!("{program}\t{}\n", arguments.join("\t").replace('\n', " ")).as_bytes()).unwrap();
    if program == "app_process" {
        let mut sender = socket.try_clone().unwrap();
        std::thread::spawn(move || {
            pass_on(io::stdin(), &mut sender);
            sender.shutdown(Shutdown::Write)
        });
        pass_on(socket, io::stdout());
        return Some(0);
    }
    let mut answer = BufReader::new(socket);
    let code = (&mut answer).lines().next()?.ok()?.parse().ok()?;
    pass_on(answer, io::stdout());
    Some(code)
}

/// `io::copy` would leave a frame in the buffer of standard output.
fn pass_on(mut from: impl Read, mut to: impl Write) {
    let mut block = vec![0; 1 << 16];
    while let Ok(length @ 1..) = from.read(&mut block)
        && to.write_all(&block[..length]).and_then(|()| to.flush()).is_ok()
    {}
}
