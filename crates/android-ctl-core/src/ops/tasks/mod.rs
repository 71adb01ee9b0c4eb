//! Shell commands, and work in the background: the operations behind [`Device`](crate::Device)'s methods, and their
//! results.

mod board;
mod manage;
mod shell;
mod submit;
mod tail;
mod worker;

pub(crate) use self::board::Board;
pub use self::{
    board::{Task, TaskState},
    manage::{CancelTask, ListTasks, ReadTaskOutput, TaskOutput, TaskStatus},
    shell::{Shell, ShellOutput},
    submit::{RunTask, SubmitTask, are_detached, start_authorized},
    worker::{Detached, Job, Launcher},
};
use crate::engine::Catalog;

pub(crate) fn register(catalog: &mut Catalog) {
    catalog.add::<Shell>().add::<SubmitTask>().add::<RunTask>();
    catalog.add::<TaskStatus>().add::<ReadTaskOutput>().add::<CancelTask>().add::<ListTasks>();
}
