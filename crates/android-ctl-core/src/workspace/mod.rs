//! What concerns this computer and its set-up: opening sessions, fleets, leases, emulators, dev sessions and `doctor`.

mod adb_connector;
mod agent_policy;
mod backends;
pub(crate) mod config;
mod daemons;
mod defaults;
pub mod dev;
mod devices;
mod doctor;
mod emulator_events;
mod emulator_state;
mod emulators;
mod fleet;
mod lease;
mod location;
mod mirror;
mod ready;
mod self_test;
mod session;
mod session_builder;
mod sessions;
mod switch;
pub mod termux;
pub mod test;
mod wireless;

pub use self::{
    adb_connector::AdbConnector,
    backends::Backends,
    daemons::{AdbRoot, StartShizuku},
    devices::{DeviceList, Devices},
    doctor::{Checkup, Doctor},
    emulator_events::{Fingerprint, IncomingCall, IncomingSms},
    emulator_state::{DeleteSnapshot, ListSnapshots, LoadSnapshot, SaveSnapshot},
    emulators::{Emulator, ListEmulators, StartEmulator, StopEmulator},
    fleet::Fleet,
    lease::{Lease, Pool, PoolMember},
    location::{LocationGuard, ResetLocation, SetLocation},
    mirror::Mirror,
    ready::WaitUntilReady,
    session_builder::SessionBuilder,
    sessions::Sessions,
    switch::{BackendInUse, GetBackend, SetBackend},
    wireless::{Connect, Disconnect, Discover, Pair},
};
