//! Tests against output that was captured from real devices.

mod command_output;
mod screens;
mod windows;
