//! The programs that wait, read their input or run other programs.

use std::{mem, pin::Pin, time::Duration};

use android_ctl_core::Result;
use android_ctl_support::poll_until;

use super::{
    Session, Sink,
    link::POLL_INTERVAL,
    script::{self, Redirect, Statement},
};
use crate::{
    Fault,
    commands::{self, Logcat, error_output, option, printed},
    disk::{LARGEST_FILE, User},
    packages::SYSTEM_UID,
};

/// More shells within shells than this is a script that runs itself.
const DEEPEST: usize = 16;

impl Session {
    pub(super) async fn execute(&mut self, words: &[&str]) -> Result<i32> {
        self.nested(words, 0).await
    }

    fn nested<'a>(
        &'a mut self,
        words: &'a [&str],
        depth: usize,
    ) -> Pin<Box<dyn Future<Output = Result<i32>> + Send + 'a>> {
        Box::pin(async move {
            match words {
                _ if depth > DEEPEST => Ok(self.emit(error_output("sh: can't fork - try again", 1))),
                ["sh", "-c", script, arguments @ ..] => self.shell(script, arguments, depth + 1).await,
                ["sh", file] => match self.change(|phone| commands::run(phone, &self.user, &["cat", file], &[]))? {
                    script if script.exit_code == 0 => self.shell(&script.text(), &[], depth + 1).await,
                    _ => Ok(self.emit(error_output(format!("sh: {file}: No such file or directory"), 127))),
                },
                ["run-as", package, program @ ..] => self.run_as(package, program, depth + 1).await,
                ["nohup" | "setsid" | "env", program @ ..] => {
                    let start = program.iter().position(|word| !word.contains('=')).unwrap_or(program.len());
                    if let Some(dex) = program[..start].iter().find_map(|word| word.strip_prefix("CLASSPATH=")) {
                        self.compile(dex)?;
                    }
                    self.nested(&program[start..], depth + 1).await
                }
                ["app_process", "/", "androidctl.helper.Main", mark] => self.helper(mark).await,
                ["sleep", seconds] => self.sleep(seconds).await,
                ["logcat", options @ ..] if !options.contains(&"-c") => self.logcat(options).await,
                ["screenrecord", options @ .., path] => self.screenrecord(options, path).await,
                ["cat"] => {
                    while let Some(bytes) = self.input.recv().await {
                        self.emit(printed(bytes));
                    }
                    Ok(0)
                }
                ["cmd", "package", "install-write", ..] => {
                    let apk = self.receive(option(words, "-S").and_then(|size| size.parse().ok()).unwrap_or(0)).await?;
                    self.run_instantly(words, &apk)
                }
                ["input", ..] => {
                    let code = self.run_instantly(words, &[])?;
                    self.link.unplug_on(&Fault::UnplugDuringInput).map(|()| code)
                }
                _ => self.run_instantly(words, &[]),
            }
        })
    }

    /// Older versions of ART leave compiled code beside a dex file that they run.
    fn compile(&mut self, dex: &str) -> Result<()> {
        let (folder, name) = dex.trim_end_matches(".dex").rsplit_once('/').unwrap_or_default();
        self.change(|phone| {
            if phone.api() < 29 && phone.make_folders(&self.user, &format!("{folder}/oat/arm64")).is_ok() {
                for kind in ["odex", "vdex"] {
                    _ = phone.write_file(&self.user, &format!("{folder}/oat/arm64/{name}.{kind}"), Vec::new());
                }
            }
        })
    }

    fn run_instantly(&mut self, words: &[&str], input: &[u8]) -> Result<i32> {
        let output = self.change(|phone| commands::run(phone, &self.user, words, input))?;
        Ok(self.emit(output))
    }

    /// Up to `size` bytes, without waiting for the end of the input.
    async fn receive(&mut self, size: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while bytes.len() < size.min(LARGEST_FILE)
            && let Some(more) = self.input.recv().await
        {
            bytes.extend(more);
            self.link.unplug_on(&Fault::UnplugDuringTransfer)?;
        }
        bytes.truncate(size);
        Ok(bytes)
    }

    async fn sleep(&mut self, seconds: &str) -> Result<i32> {
        let Some(duration) = seconds.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()) else {
            return Ok(self.emit(error_output(format!("sleep: Not a number '{seconds}'"), 1)));
        };
        tokio::time::sleep(duration).await;
        self.change(|phone| phone.uptime_ms += duration.as_millis() as u64).map(|()| 0)
    }

    async fn logcat(&mut self, options: &[&str]) -> Result<i32> {
        let mut logcat = match self.change(|phone| Logcat::open(phone, options))? {
            Ok(logcat) => logcat,
            Err(refusal) => return Ok(self.emit(refusal)),
        };
        poll_until(POLL_INTERVAL, || match self.link.read(|phone| logcat.read(phone)) {
            Ok(lines) => {
                self.emit(printed(lines));
                logcat.is_done().then_some(Ok(0))
            }
            Err(error) => Some(Err(error)),
        })
        .await
    }

    async fn run_as(&mut self, name: &str, program: &[&str], depth: usize) -> Result<i32> {
        let user = self.link.read(|phone| match phone.package(name) {
            None => Err("unknown package"),
            Some(package) if package.uid == SYSTEM_UID => Err("package not an application"),
            Some(package) if !package.manifest.debuggable => Err("package not debuggable"),
            Some(package) => Ok(User::app(name, package.uid)),
        })?;
        let caller = match user {
            Ok(user) => mem::replace(&mut self.user, user),
            Err(why) => return Ok(self.emit(error_output(format!("run-as: {why}: {name}"), 1))),
        };
        let code = self.nested(program, depth).await;
        self.user = caller;
        code
    }

    async fn shell(&mut self, script: &str, arguments: &[&str], depth: usize) -> Result<i32> {
        let Some(statements) = script::parse(script, arguments) else {
            return Ok(
                self.emit(error_output("sh: syntax error: the virtual phone's shell cannot parse this script", 2))
            );
        };
        let mut code = 0;
        for Statement { words, needs_success, target } in statements {
            let words: Vec<_> = words.iter().map(String::as_str).collect();
            code = match (words.as_slice(), target) {
                _ if needs_success && code != 0 => code,
                (["exit"], _) => break,
                (["exit", code], _) => return Ok(code.parse::<i32>().map_or(1, |code| code & 0xff)),
                (_, None) => self.nested(&words, depth).await?,
                (_, Some(target)) => self.redirected(&words, target, depth).await?,
            };
        }
        Ok(code)
    }

    async fn redirected(&mut self, words: &[&str], target: Redirect, depth: usize) -> Result<i32> {
        if let Redirect::File(path) = &target
            && let Err(why) = self.change(|phone| phone.write_file(&self.user, path, Vec::new()))?
        {
            return Ok(self.emit(error_output(format!("sh: can't create {path}: {why}"), 1)));
        }
        let outer = mem::replace(
            &mut self.sink,
            if target == Redirect::Stderr { Sink::Stderr } else { Sink::Held(Vec::new()) },
        );
        let code = self.nested(words, depth).await?;
        if let (Sink::Held(bytes), Redirect::File(path)) = (mem::replace(&mut self.sink, outer), target)
            && let Err(why) = self.change(|phone| phone.write_file(&self.user, &path, bytes))?
        {
            return Ok(self.emit(error_output(format!("{}: xwrite: {why}", words.first().unwrap_or(&"sh")), 1)));
        }
        Ok(code)
    }
}
