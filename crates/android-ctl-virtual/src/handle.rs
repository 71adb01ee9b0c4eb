//! The phone as android-ctl and tests hold it.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
};

use android_ctl_core::{
    Code, Connector, DeviceEntry, Error, Result,
    backend::{Command, DeviceBackend, Identity, Output},
};
use async_trait::async_trait;

use crate::{
    Fault, Model, commands,
    phone::{Phone, record},
    storage::Storage,
};

/// A simulated phone. Clones are the same phone, so a test can keep one to look behind the screen.
///
/// Its methods fail only when it is kept in a file that cannot be used.
#[derive(Clone)]
pub struct VirtualPhone(Arc<Storage>);

impl Default for VirtualPhone {
    fn default() -> Self {
        Self::new(Model::default())
    }
}

impl VirtualPhone {
    /// Its serial, and the name of its backend.
    pub const NAME: &str = "virtual";

    /// A phone in memory, showing its launcher.
    pub fn new(model: Model) -> Self {
        Self(Arc::new(Storage::Memory(Box::new(Mutex::new(Phone::new(model))))))
    }

    /// The phone kept in this file, which is made when it is first used.
    pub fn in_file(path: impl Into<PathBuf>) -> Self {
        Self(Arc::new(Storage::File(path.into())))
    }

    /// Makes it a new phone of this model.
    pub fn reset(&self, model: Model) -> Result<()> {
        self.0.update(|phone| *phone = Phone::new(model))
    }

    /// Makes something go wrong from now on.
    pub fn inject(&self, fault: Fault) -> Result<()> {
        self.0.update(|phone| phone.faults.push(fault))
    }

    /// Ends every fault.
    pub fn heal(&self) -> Result<()> {
        self.0.update(|phone| phone.faults.clear())
    }

    /// The last thousand commands that it has received since this was last called.
    pub fn take_commands(&self) -> Result<Vec<String>> {
        self.0.update(|phone| phone.commands.drain(..).collect())
    }

    /// What those commands hit, since this was last called: `tap sign_in`, `tap keyboard`, `key BACK`, `text`.
    pub fn take_inputs(&self) -> Result<Vec<String>> {
        self.0.update(|phone| phone.inputs.drain(..).collect())
    }

    /// What the field with this id holds. It keeps no password.
    pub fn field_text(&self, id: &str) -> Result<String> {
        self.0.update(|phone| phone.text(id).to_owned())
    }
}

fn absent() -> Error {
    Error::new(Code::NoDevice, "the virtual phone is unplugged")
}

#[async_trait]
impl DeviceBackend for VirtualPhone {
    fn identity(&self) -> Identity {
        Identity::new(Self::NAME, Self::NAME)
    }

    async fn run(&self, command: &Command) -> Result<Output> {
        let words: Vec<_> = command.words().iter().map(|word| String::from_utf8_lossy(word)).collect();
        let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
        let program = words.first().copied().unwrap_or_default();
        let reply = self.0.update(|phone| {
            if phone.has(&Fault::Unplugged) {
                return Some(Err(absent()));
            }
            record(&mut phone.commands, command.to_string());
            if phone.has(&Fault::Hang(program.to_owned())) {
                return None;
            }
            let output = commands::run(phone, &words);
            if program == "input" && phone.has(&Fault::UnplugDuringInput) {
                phone.faults.push(Fault::Unplugged);
                return Some(Err(Error::new(Code::Disconnected, "the link to the virtual phone was lost")));
            }
            Some(Ok(output))
        })?;
        match reply {
            Some(reply) => reply,
            None => std::future::pending().await,
        }
    }
}

#[async_trait]
impl Connector for VirtualPhone {
    async fn devices(&self) -> Result<Vec<DeviceEntry>> {
        let mut entry = DeviceEntry::new(Self::NAME, "device");
        entry.model = Some("simulated".to_owned());
        self.0.update(|phone| Vec::from_iter((!phone.has(&Fault::Unplugged)).then_some(entry)))
    }

    async fn connect(&self) -> Result<Arc<dyn DeviceBackend>> {
        if self.devices().await?.is_empty() { Err(absent()) } else { Ok(Arc::new(self.clone())) }
    }
}
