//! The classes and objects of a running app, and calling their methods.

mod call;
mod class;
mod convert;
mod describe;
mod fit;
pub(crate) mod names;
mod path;
mod thread;
mod value;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, atomic::AtomicUsize},
};

use android_ctl_core::debugger::Debuggee;

pub(crate) use self::{
    call::Target,
    class::{Class, Method},
    describe::Describer,
    fit::Argument,
    path::Path,
    thread::Caller,
    value::{Object, Value},
};
use crate::jdwp::{Id, Vm};

/// A process that we are attached to.
pub(crate) struct Process {
    pub(crate) vm: Arc<Vm>,
    pub(crate) app: Arc<Debuggee>,
    pub(crate) pid: u32,
    pub(crate) name: String,
    classes: Mutex<HashMap<Id, Arc<Class>>>,
    initialised: Mutex<HashMap<String, Arc<Class>>>,
    objects_held: AtomicUsize,
}

impl Process {
    pub(crate) fn new(vm: Arc<Vm>, app: Arc<Debuggee>, (pid, name): (u32, String)) -> Arc<Self> {
        Arc::new(Self {
            vm,
            app,
            pid,
            name,
            classes: Mutex::default(),
            initialised: Mutex::default(),
            objects_held: 0.into(),
        })
    }
}

/// It says how much it leaves out.
pub(crate) fn shortened(mut text: String, longest: usize) -> String {
    if let Some((cut, _)) = text.char_indices().nth(longest) {
        let rest = text.split_off(cut).chars().count();
        text += &format!("… {rest} more");
    }
    text
}
