//! The operations with which a person oversees the others.

mod audit;
mod halt;

pub use self::{
    audit::{AuditTrail, ReadAudit},
    halt::{Halt, Resume},
};
use crate::engine::Catalog;

pub(crate) fn register(catalog: &mut Catalog) {
    catalog.add::<ReadAudit>().add::<Halt>().add::<Resume>();
}
