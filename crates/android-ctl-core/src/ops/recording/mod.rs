//! What an observer is told of a call beyond its result: pictures, log lines, and how to make it again.

pub(crate) mod replay;
pub(crate) mod trace;
