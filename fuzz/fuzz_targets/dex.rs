#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    android_ctl_fuzz::dex(bytes);
});
