//! An MCP server for any [`Catalog`](android_ctl_core::catalog::Catalog) of operations.
//!
//! It holds no device logic and no policy: each tool call is a catalog call on the session that it was given.
//!
//! Run it on a current-thread runtime. Any other may reorder calls that a client sends without awaiting the last.

mod approval;
mod connection;
mod http;
mod job;
mod prompts;
mod request;
mod resources;
mod server;
mod sessions;
mod stdio;
mod tools;
mod wire;

use android_ctl_core::Result;
use android_ctl_support::{locked, random_token};

pub use self::{
    http::{Guard, Token, serve_routes},
    server::Server,
    tools::Tools,
};

/// 256 random bits, as text that is safe in a URL or a header.
fn random_id() -> Result<String> {
    Ok(random_token(32)?)
}
