//! What works before there is a device: a session that connects when it must, the device list and `doctor`.

mod devices;
mod doctor;
mod session;

pub use self::{
    devices::DeviceEntry,
    doctor::Check,
    session::{Connector, Session},
};
use crate::catalog::Catalog;

pub(crate) fn register(catalog: &mut Catalog) {
    catalog.add_for_session::<devices::Devices>().add_for_session::<doctor::Doctor>();
}
