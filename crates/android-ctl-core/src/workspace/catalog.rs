//! The list of this crate's operations, in the order in which help and the reference show them.

use super::{
    AdbRoot, Connect, DeleteSnapshot, Devices, Disconnect, Discover, Doctor, GetBackend, ListEmulators, ListSnapshots,
    LoadSnapshot, Mirror, Pair, SaveSnapshot, SetBackend, SetLocation, StartEmulator, StartShizuku, StopEmulator,
    WaitUntilReady, config, dev,
};
use crate::{
    engine::Catalog,
    ops::{apps, batch, diagnostics, files, logs, oversight, system, tasks, ui},
};

impl Default for Catalog {
    /// The operations of this crate.
    fn default() -> Self {
        let mut catalog = Self::empty();
        catalog.add::<Devices>().add::<Doctor>().add::<WaitUntilReady>();
        catalog.add::<GetBackend>().add::<SetBackend>().add::<AdbRoot>().add::<StartShizuku>();
        catalog.add::<Discover>().add::<Pair>().add::<Connect>().add::<Disconnect>().add::<Mirror>();
        catalog.add::<ListEmulators>().add::<StartEmulator>().add::<StopEmulator>().add::<SetLocation>();
        catalog.add::<ListSnapshots>().add::<SaveSnapshot>().add::<LoadSnapshot>().add::<DeleteSnapshot>();
        ui::register(&mut catalog);
        config::register(&mut catalog);
        apps::register(&mut catalog);
        files::register(&mut catalog);
        system::register(&mut catalog);
        logs::register(&mut catalog);
        diagnostics::register(&mut catalog);
        tasks::register(&mut catalog);
        catalog.add_entry(batch::entry());
        dev::register(&mut catalog);
        oversight::register(&mut catalog);
        catalog
    }
}
