//! Reaches a device through any program that takes a shell line as its last argument, such as `ssh phone`.
//!
//! Give that program and its arguments. The default is `adb shell -T`.

use std::process::Stdio;

use android_ctl_core::{
    Code, Device, Error, Options, Result,
    backend::{Command, DeviceBackend, Identity, Output},
};

struct Through {
    program: String,
    arguments: Vec<String>,
}

#[async_trait::async_trait]
impl DeviceBackend for Through {
    fn identity(&self) -> Identity {
        Identity::new("custom", &self.program)
    }

    async fn run(&self, command: &Command) -> Result<Output> {
        let line = String::from_utf8_lossy(&command.shell_line()?).into_owned();
        let mut process = tokio::process::Command::new(&self.program);
        // A deadline drops this future, and that has to end the work.
        process.args(&self.arguments).arg(line).stdin(Stdio::null()).kill_on_drop(true);
        let ended = process.output().await.map_err(|cause| Error::new(Code::Disconnected, cause.to_string()))?;
        let exit_code = ended.status.code().unwrap_or(255);
        Ok(Output::new(ended.stdout, String::from_utf8_lossy(&ended.stderr), exit_code))
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let mut words = std::env::args().skip(1);
    let backend = match words.next() {
        Some(program) => Through { program, arguments: words.collect() },
        None => Through { program: "adb".into(), arguments: vec!["shell".into(), "-T".into()] },
    };
    // The gate, the outline and verification all come with it.
    let device = Device::new(backend, Options::default());
    device.press_key("home").await?;
    println!("{}", device.screen().await?.data.outline);
    Ok(())
}
