//! Stands in for the SDK's `emulator` on the rig: a rig device behind an emulator's serial, with a console.

use std::{
    collections::BTreeSet,
    env,
    fs::File,
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    path::Path,
    process::{Command, exit},
};

use android_ctl_tests::rig::RigDevice;

fn main() {
    let name = match env::args().skip(1).collect::<Vec<_>>().iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["-list-avds"] => return println!("INFO    | Storing crashdata\nPixel_8\nBroken\nTablet"),
        ["-avd", "Broken", ..] => {
            println!("INFO    | Found a system image\nFATAL   | The system image is damaged\nbye");
            exit(1)
        }
        ["-avd", name, ..] => name.to_owned(),
        _ => exit(2),
    };
    let device = RigDevice::lease();
    let port: u16 = device.serial.rsplit(':').next().unwrap().parse().unwrap();
    let console = TcpListener::bind(("127.0.0.1", port - 1)).unwrap();
    let server = env::var("ANDROID_ADB_SERVER_PORT").unwrap();
    assert!(
        Command::new("adb")
            .args(["-P", &server, "connect", &format!("emu:{},{port}", port - 1)])
            .status()
            .unwrap()
            .success()
    );

    let mut snapshots = BTreeSet::new();
    for mut stream in console.incoming().flatten() {
        write!(stream, "Android Console: Authentication required\r\n\r\n\r\n\r\nOK\r\n").unwrap();
        for line in BufReader::new(TcpStream::try_clone(&stream).unwrap()).lines().map_while(Result::ok) {
            let log = Path::new(&env::var("HOME").unwrap()).join("console.log");
            writeln!(File::options().create(true).append(true).open(log).unwrap(), "{line}").unwrap();
            let answer = match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["auth", "token"] => String::new(),
                ["avd", "name"] => format!("{name}\r\n"),
                ["avd", "snapshot", "list"] if snapshots.is_empty() => "There is no snapshot available.\r\n".to_owned(),
                ["avd", "snapshot", "list"] => snapshots
                    .iter()
                    .fold("ID  TAG  VM SIZE\r\n".to_owned(), |list, name| format!("{list}--  {name}  80M\r\n")),
                ["avd", "snapshot", "save", name] => {
                    Some(snapshots.insert(name.to_owned())).map(|_| String::new()).unwrap()
                }
                ["avd", "snapshot", "delete", name] if snapshots.remove(name) => String::new(),
                ["avd", "snapshot", "load", name] if snapshots.contains(name) => String::new(),
                // Longitude comes first.
                ["geo", "fix", "151.2", "-33.9"] => String::new(),
                ["finger" | "sms" | "gsm", ..] if device.phone().console(&line).unwrap() => String::new(),
                ["kill"] => return write!(stream, "OK: killing emulator, bye bye\r\n").unwrap(),
                _ => {
                    write!(stream, "KO: unknown command\r\n").unwrap();
                    continue;
                }
            };
            stream.write_all(format!("{answer}OK\r\n").as_bytes()).unwrap();
        }
    }
}
