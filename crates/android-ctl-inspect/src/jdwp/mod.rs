//! A client of the Java Debug Wire Protocol. Its calls block, so they are for threads that may.

mod commands;
mod events;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod link;
mod wire;

use std::{
    collections::HashMap,
    ops::Deref,
    sync::{Arc, Mutex},
    time::Duration,
};

use android_ctl_core::{Code, Error, Result, backend::Process};
use android_ctl_support::locked;

pub(crate) use self::{
    commands::{Callee, Holder, Member},
    events::{Event, EventKind, EventRequest, Filter, Stop},
    wire::{Id, Location, Raw, is_primitive},
};
use self::{
    events::Handler,
    link::Link,
    wire::{IdSizes, PacketReader, PacketWriter, garbled},
};
use crate::background::{self, Task};

const REPLY_LIMIT: Duration = Duration::from_secs(15);
const DISPOSE_TIMEOUT: Duration = Duration::from_secs(1);
const CAN_FORCE_EARLY_RETURN: usize = 20;

/// The runtime of one process.
pub(crate) struct Vm {
    link: Arc<Link>,
    sizes: IdSizes,
    /// Whether slots are dex registers, in which the arguments come last. So it is from Android 9.
    pub(crate) has_arguments_last: bool,
    pub(crate) can_return_early: bool,
    handlers: Mutex<HashMap<u32, Handler>>,
    /// The threads that are carrying out a call of ours. Each can have one.
    invoking: Mutex<Vec<Id>>,
}

/// Hangs up when it is dropped, whoever still has the [`Vm`].
pub(crate) struct Attachment {
    vm: Arc<Vm>,
    _link: CloseOnDrop,
}

struct CloseOnDrop(Arc<Link>);

impl Drop for CloseOnDrop {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl Deref for Attachment {
    type Target = Arc<Vm>;

    fn deref(&self) -> &Arc<Vm> {
        &self.vm
    }
}

impl Attachment {
    pub(crate) async fn open(socket: Process) -> Result<Self> {
        let (link, mut event_packets) = Link::open(socket).await?;
        let close_on_drop = CloseOnDrop(link.clone());
        let vm = Arc::new(Task::blocking(move || Vm::query_capabilities(link))?.result().await??);
        let runtime = background::runtime()?;
        let served = vm.clone();
        runtime.spawn(async move {
            while let Some(events) = event_packets.recv().await {
                let vm = served.clone();
                // A handler may call a method that reaches another.
                runtime.spawn_blocking(move || vm.dispatch(events).inspect_err(|_| vm.link.close()));
            }
            // The handlers and the `Vm` refer to each other. Break the cycle.
            runtime.spawn_blocking(move || {
                let handlers = std::mem::take(&mut *locked(&served.handlers));
                drop(handlers);
            });
        });
        Ok(Self { vm, _link: close_on_drop })
    }

    /// Sends `Dispose` before closing, so that the app is ready for the next debugger sooner.
    pub(crate) async fn detach(self) {
        let vm = self.vm.clone();
        if let Ok(disposing) = Task::blocking(move || vm.link.ask(vm.command(1, 6), DISPOSE_TIMEOUT)) {
            _ = disposing.result().await;
        }
    }
}

impl Vm {
    fn query_capabilities(link: Arc<Link>) -> Result<Self> {
        let mut vm = Self {
            link,
            sizes: IdSizes::default(),
            has_arguments_last: false,
            can_return_early: false,
            handlers: Mutex::default(),
            invoking: Mutex::default(),
        };
        let mut reply = vm.ask(vm.command(1, 7))?;
        let mut size = || Some(reply.int()? as usize).filter(|size| (1..=8).contains(size)).ok_or_else(garbled);
        vm.sizes = IdSizes { field: size()?, method: size()?, object: size()?, class: size()?, frame: size()? };

        let mut version = vm.ask(vm.command(1, 1))?;
        let description = version.text()?;
        let _jdwp_version = version.number(8)?;
        let _vm_version = version.text()?;
        let name = version.text()?;
        // Android 8 has an agent of its own, which calls itself so and numbers slots as a JVM does.
        vm.has_arguments_last = name == "Dalvik" && !description.starts_with("Android Runtime");

        let mut capabilities = vm.ask(vm.command(1, 17))?;
        capabilities.number(CAN_FORCE_EARLY_RETURN)?;
        vm.can_return_early = capabilities.byte()? != 0;
        Ok(vm)
    }

    fn command(&self, set: u8, number: u8) -> PacketWriter {
        PacketWriter { command: [set, number], bytes: Vec::new(), sizes: self.sizes }
    }

    fn ask(&self, out: PacketWriter) -> Result<PacketReader> {
        self.ask_within(out, REPLY_LIMIT)
    }

    fn ask_within(&self, out: PacketWriter, limit: Duration) -> Result<PacketReader> {
        match self.link.ask(out, limit)? {
            (0, data) => Ok(PacketReader::new(data, self.sizes)),
            (fault, _) => Err(refusal(fault)),
        }
    }

    /// Returns when all that was sent before has been carried out.
    pub(crate) fn catch_up(&self) -> Result<()> {
        self.ask(self.command(1, 7)).map(drop)
    }

    pub(crate) fn check_open(&self) -> Result<()> {
        self.link.check_open()
    }

    pub(crate) async fn closed(&self) {
        self.link.closed().await;
    }
}

fn refusal(fault: u16) -> Error {
    let (code, why) = match fault {
        10 | 13 => (Code::CommandFailed, "the thread is not stopped"),
        20 => (Code::NotFound, "the object has been collected"),
        32 => (Code::Unsupported, "the runtime cannot do that in this frame"),
        35 => (Code::Unsupported, "this Android version reads arguments only in code with debug information"),
        99 => (Code::Unsupported, "the runtime does not implement that"),
        101 => (Code::Unsupported, "the class has no debug information"),
        110 => (Code::CommandFailed, "the app is out of memory"),
        502 => (Code::Busy, "a call on this thread outlived its debugger, so it takes no other until the app restarts"),
        112 => return link::lost(),
        _ => (Code::CommandFailed, "the runtime refused"),
    };
    Error::new(code, format!("{why} (JDWP error {fault})"))
}
