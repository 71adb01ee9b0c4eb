//! Signs in to the virtual phone's shop. For a real phone, use `Device::connect().await?`.

use android_ctl_core::{Device, Options, Result, expect};
use android_ctl_virtual::VirtualPhone;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let device = Device::new(VirtualPhone::default(), Options::default()); // or Device::connect().await?
    device.launch_app("com.example.shop").await?;
    device.find("id=email").fill("a@example.com").await?;
    device.find("id=password").fill("opensesame").await?;
    device.find("Sign in").tap().expect("Welcome").await?;
    expect(&device.find("role=switch text=Offers")).to_be_checked().await?;
    println!("{}", device.screen().await?.data.outline);
    Ok(())
}
