//! The `android-ctl` command.

fn main() -> std::process::ExitCode {
    android_ctl_cli::run(std::env::args_os()).into()
}
