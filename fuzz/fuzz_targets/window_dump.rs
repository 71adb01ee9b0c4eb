#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| _ = android_ctl_fuzz::window_dump(bytes));
