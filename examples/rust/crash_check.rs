//! Presses a button of the virtual phone's shop, and reports the crash that it causes.

use android_ctl_core::{Code, Device, Options, Result};
use android_ctl_virtual::VirtualPhone;

const SHOP: &str = "com.example.shop";

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let device = Device::new(VirtualPhone::default(), Options::default());
    device.launch_app(SHOP).await?;
    device.find("id=email").fill("a@example.com").await?;
    device.find("id=password").fill("opensesame").await?;
    device.find("Sign in").tap().expect("Welcome").await?;

    match device.find("Check out").tap().await {
        Err(crash) if crash.code() == Code::AppFailed => println!("{crash}"),
        other => println!("verified: {}", other?.verified),
    }
    for problem in device.problems().package(SHOP).await?.data.problems {
        println!("{problem}");
    }
    Ok(())
}
