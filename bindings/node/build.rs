//! Sets the linker's arguments for an addon.

fn main() {
    napi_build::setup();
}
