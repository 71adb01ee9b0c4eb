//! Shell commands, and work in the background: the operations behind [`Device`](crate::Device)'s methods, and their
//! results.

mod manage;
mod shell;
mod store;
mod submit;
mod tail;
mod worker;

use self::store::TaskStore;
pub use self::{
    manage::{CancelTask, ListTasks, ReadTaskOutput, TaskOutput, TaskStatus},
    shell::{Shell, ShellOutput},
    store::{Task, TaskState},
    submit::{RunTask, SubmitTask, are_detached, start_authorized},
    worker::{Detached, Job, Launcher},
};
use crate::engine::Catalog;

pub(crate) fn register(catalog: &mut Catalog) {
    catalog.add::<Shell>().add::<SubmitTask>().add::<RunTask>();
    catalog.add::<TaskStatus>().add::<ReadTaskOutput>().add::<CancelTask>().add::<ListTasks>();
}
