//! Inside the rig, `am`, `input` and the other framework commands are links to this, which asks the virtual phone.

use std::{env, fs, io::Write, path::Path, process::exit};

use android_ctl_core::backend::{Command, DeviceBackend};
use android_ctl_virtual::VirtualPhone;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let words: Vec<String> = env::args().collect();
    let program = Path::new(&words[0]).file_name().unwrap().to_str().unwrap();
    // So that a test can put another phone at the same address.
    if let (Ok(serial), true) = (fs::read_to_string("/data/serialno"), words[1..] == ["ro.serialno"]) {
        return println!("{serial}");
    }
    let phone = VirtualPhone::in_file("/data/phone.json");
    let output = phone.run(&Command::new(program).args(&words[1..])).await.unwrap();
    // `cat` and `rm` are toybox's, so the dump has to become a real file.
    if let Some(path) = output.text().trim().strip_prefix("UI hierchary dumped to: ") {
        fs::write(path, phone.run(&Command::new("cat").arg(path)).await.unwrap().stdout).unwrap();
        phone.run(&Command::new("rm").args(["-f", path])).await.unwrap();
    }
    std::io::stdout().write_all(&output.stdout).and_then(|()| std::io::stdout().flush()).unwrap();
    eprint!("{}", output.stderr);
    exit(output.exit_code);
}
