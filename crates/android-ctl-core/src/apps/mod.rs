//! Starting apps: the operations behind [`Device`](crate::Device)'s methods, and their results.

mod foreground;
mod launch;

pub use self::{
    foreground::{Foreground, ForegroundApp},
    launch::{LaunchApp, OpenUrl},
};
use crate::catalog::Catalog;

pub(crate) fn register(catalog: &mut Catalog) {
    catalog.add::<LaunchApp>().add::<OpenUrl>().add::<ForegroundApp>();
}
