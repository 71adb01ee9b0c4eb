//! Puts the MCP tool schemas where maturin can pack them, and lets plain `cargo build` link the module on macOS.

use std::{env, fs, io, path::Path};

const TOOLS: &str = "../../crates/android-ctl-cli/mcp-tools.json";

fn main() -> io::Result<()> {
    pyo3_build_config::add_extension_module_link_args();
    println!("cargo::rerun-if-changed={TOOLS}");
    fs::copy(TOOLS, Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("mcp-tools.json")).map(drop)
}
