//! Performance, health and recordings: the operations behind [`Device`](crate::Device)'s methods, and their results.

mod audit;
mod capture;
mod overview;
mod performance;
mod profiling;

pub use self::{
    audit::{Audit, AuditAccessibility, Barrier, BarrierKind},
    capture::{BugReport, RecordScreen},
    overview::{AppReport, DeviceHealth, Health, InspectApp},
    performance::{FrameStats, Memory, Processes, ReadCpu},
    profiling::{HeapDump, SystemTrace},
};
pub use crate::android::{
    cpuinfo::{Cpu, CpuShare},
    gfxinfo::Frames,
    meminfo::{AppMemory, DeviceMemory},
    ps::Process,
};
use crate::{
    engine::Catalog,
    types::{Category, Info, Risk},
};

pub(crate) fn register(catalog: &mut Catalog) {
    catalog
        .add::<DeviceHealth>()
        .add::<InspectApp>()
        .add::<Memory>()
        .add::<FrameStats>()
        .add::<ReadCpu>()
        .add::<Processes>();
    catalog.add::<AuditAccessibility>().add::<RecordScreen>().add::<BugReport>().add::<HeapDump>().add::<SystemTrace>();
}

const fn operation_info(name: &'static str, positional: usize) -> Info {
    Info::new(name, Category::Diagnostics, Risk::Read).positional(positional)
}
