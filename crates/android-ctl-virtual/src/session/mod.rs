//! A command from its start to its end: its streams, its waits and the link that it depends on.

mod helper;
mod link;
mod pipes;
mod programs;
mod screenrecord;
mod script;
mod transfer;

use std::sync::Arc;

use android_ctl_core::{
    Code, Error, Result,
    backend::{Command, Output, Process, ProcessEvent},
};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};

pub(crate) use self::link::{Link, unplugged_error};
use crate::{
    Fault,
    disk::User,
    phone::{Phone, record},
    storage::Storage,
};

const GARBLE: &str = "vendor.diag: channel 3 ready\n{{ 0x1f 0x2e ?? }}\n";

/// Where standard output goes.
enum Sink {
    Stdout,
    Stderr,
    /// Into a buffer, which is written to a file when the program ends.
    Held(Vec<u8>),
}

struct Session {
    link: Link,
    user: User,
    input: UnboundedReceiver<Vec<u8>>,
    events: UnboundedSender<Result<ProcessEvent>>,
    sink: Sink,
    /// Whether its changes are thrown away.
    is_ignored: bool,
}

pub(crate) async fn run(storage: &Arc<Storage>, command: &Command) -> Result<Output> {
    let (mut process, running) = start(storage, command, Arc::default())?;
    process.input.close().await?;
    running.await;
    process.finish().await
}

pub(crate) async fn spawn(storage: &Arc<Storage>, command: &Command) -> Result<Process> {
    let task = Arc::new(pipes::Task::default());
    let (process, running) = start(storage, command, task.clone())?;
    task.start(running);
    // So that the program has begun before the caller's next command does.
    tokio::task::yield_now().await;
    Ok(process)
}

pub(crate) fn open_socket(storage: &Arc<Storage>, address: &str) -> Result<Process> {
    let listens =
        |phone: &Phone| phone.devtools_socket().is_some_and(|name| address == format!("localabstract:{name}"));
    let answer = Link::open(storage)?.read(|phone| listens(phone).then(|| phone.page_list()))?;
    let answer = answer.ok_or_else(|| Error::new(Code::CommandFailed, "nothing listens on that socket"))?;
    let (process, _, events) = pipes::open(Arc::default());
    _ = events.send(Ok(ProcessEvent::Stdout(answer.into())));
    _ = events.send(Ok(ProcessEvent::Exit(0)));
    Ok(process)
}

/// The caller's end of a program, and the work of running it.
fn start(
    storage: &Arc<Storage>,
    command: &Command,
    task: Arc<pipes::Task>,
) -> Result<(Process, impl Future<Output = ()> + use<>)> {
    let words: Vec<_> = command.words().iter().map(|word| String::from_utf8_lossy(word).into_owned()).collect();
    let link = Link::open(storage)?;
    let faults = link.change(|phone| {
        record(&mut phone.commands, command.to_string());
        phone.faults.clone()
    })?;
    let has = |fault: fn(String) -> Fault| words.iter().any(|word| faults.contains(&fault(word.clone())));
    let is_ignored = has(Fault::Ignores);
    let is_garbled = has(Fault::Garbled);
    let hangs = words.first().is_some_and(|program| faults.contains(&Fault::Hang(program.clone())));
    let (process, input, events) = pipes::open(task);
    let mut session =
        Session { link: link.clone(), user: User::shell(), input, events, sink: Sink::Stdout, is_ignored };
    let running = async move {
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let work = async {
            if hangs {
                std::future::pending().await
            } else if is_garbled {
                Ok(session.emit(Output::new(GARBLE, "", 0)))
            } else {
                session.execute(&words).await
            }
        };
        let end = tokio::select! {
            biased;
            end = work => end,
            error = link.lost() => Err(error),
        };
        _ = session.events.send(end.map(ProcessEvent::Exit));
    };
    Ok((process, running))
}

impl Session {
    fn change<T>(&self, change: impl FnOnce(&mut Phone) -> T) -> Result<T> {
        self.link.change(|phone| {
            if !self.is_ignored {
                return change(phone);
            }
            let mut copy = phone.clone();
            let result = change(&mut copy);
            phone.uptime_ms = copy.uptime_ms;
            result
        })
    }

    /// Prints what a program left, and returns its exit code.
    fn emit(&mut self, Output { stdout, stderr, exit_code, .. }: Output) -> i32 {
        match &mut self.sink {
            _ if stdout.is_empty() => {}
            Sink::Stdout => _ = self.events.send(Ok(ProcessEvent::Stdout(stdout))),
            Sink::Stderr => _ = self.events.send(Ok(ProcessEvent::Stderr(stdout))),
            Sink::Held(held) => held.extend(stdout),
        }
        if !stderr.is_empty() {
            let line = format!("{}\n", stderr.trim_end_matches('\n'));
            _ = self.events.send(Ok(ProcessEvent::Stderr(line.into())));
        }
        exit_code
    }
}
