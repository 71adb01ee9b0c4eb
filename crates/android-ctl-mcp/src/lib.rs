//! An MCP server for any [`Catalog`](android_ctl_core::catalog::Catalog) of operations.
//!
//! It holds no device logic and no policy: each tool call is a catalog call on the session that it was given.

mod server;
mod stdio;
mod tools;

pub use self::{server::Server, tools::Tools};
