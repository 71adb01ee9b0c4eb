//! Tests of core that are not scenarios: the backends on the rig, captured output, and hand-written screens.
//!
//! They are apart from `behaviour` because `adb` leaves a DevTools socket open, which every device of the rig sees.

mod adb;
mod backend_contract;
mod corpus;
mod evidence;
mod interruptions;
mod leases;
mod many_files;
mod odd_screens;
mod own_operations;
mod root;
#[cfg(unix)]
mod shell_reads;
mod targets;
