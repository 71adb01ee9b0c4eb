//! The JVMs that stand in for an app's processes are listed by `ps`, and reached by `dumpsys`.

use std::{
    fs,
    io::{self, Write},
    net::TcpStream,
};

/// `Jvm::start` writes a file for each: its port, and its row in `ps`.
const FOLDER: &str = "/data/jvms";

pub(crate) fn rows() -> String {
    let files = fs::read_dir(FOLDER).into_iter().flatten().flatten().flat_map(|file| fs::read_to_string(file.path()));
    files.filter_map(|text| Some(text.split_once(' ')?.1.to_owned())).collect()
}

/// The exit code, if `dumpsys` with these arguments is a Binder call to one.
pub(crate) fn dump(arguments: &[String]) -> Option<i32> {
    let pid: u32 = arguments.get(1).filter(|_| arguments[0] == "gfxinfo")?.parse().ok()?;
    let port: u16 = fs::read_to_string(format!("{FOLDER}/{pid}")).ok()?.split(' ').next()?.parse().ok()?;
    let mut socket = TcpStream::connect(("127.0.0.1", port)).ok()?;
    Some(socket.write_all(b"dump\n").and_then(|()| io::read_to_string(socket)).is_err().into())
}
