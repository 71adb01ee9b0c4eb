//! What works before there is a device: sessions, fleets, leases, backends, wireless links and emulators.

mod backends;
mod daemons;
mod devices;
mod doctor;
mod emulator_state;
mod emulators;
mod fleet;
mod last;
mod lease;
mod mirror;
mod ready;
mod self_test;
mod session;
mod switch;
mod wireless;

pub use self::{
    backends::Backends,
    daemons::{AdbRoot, StartShizuku},
    devices::{DeviceEntry, DeviceList, Devices},
    doctor::{Check, Checkup, Doctor},
    emulator_state::{DeleteSnapshot, ListSnapshots, LoadSnapshot, SaveSnapshot, SetLocation},
    emulators::{Emulator, ListEmulators, StartEmulator, StopEmulator},
    fleet::Fleet,
    last::LastDevice,
    lease::{Lease, Pool},
    mirror::Mirror,
    ready::{Ready, WaitUntilReady},
    session::{Connector, Session},
    switch::{BackendInUse, GetBackend, SetBackend},
    wireless::{Connect, Disconnect, Discover, Pair},
};
pub(crate) use self::{
    devices::{HOW_TO_ATTACH, is_network_address},
    ready::booted,
};
use crate::catalog::Catalog;

pub(crate) fn register(catalog: &mut Catalog) {
    catalog.add::<Devices>().add::<Doctor>().add::<WaitUntilReady>();
    catalog.add::<GetBackend>().add::<SetBackend>().add::<AdbRoot>().add::<StartShizuku>();
    catalog.add::<Discover>().add::<Pair>().add::<Connect>().add::<Disconnect>().add::<Mirror>();
    catalog.add::<ListEmulators>().add::<StartEmulator>().add::<StopEmulator>().add::<SetLocation>();
    catalog.add::<ListSnapshots>().add::<SaveSnapshot>().add::<LoadSnapshot>().add::<DeleteSnapshot>();
}
