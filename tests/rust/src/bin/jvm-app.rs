//! Under the rig, lends a device on which the app in `tests/jvm-app` runs, for tests in other languages.
//!
//! It prints the serial, and then the answer to each line of its input. It ends when that does.

fn main() {
    #[cfg(target_os = "linux")]
    {
        use android_ctl_tests::{
            jvm::{Jvm, SHOP},
            rig::RigDevice,
        };

        let rig = RigDevice::lease();
        let app = Jvm::start(&rig, SHOP, None);
        println!("{}", rig.serial);
        std::io::stdin().lines().map_while(Result::ok).for_each(|request| println!("{}", app.ask(&request)));
    }
}
