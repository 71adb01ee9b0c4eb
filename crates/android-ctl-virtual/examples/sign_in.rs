//! Signs in to the virtual phone's shop. For a real phone, use `Device::connect().await?`.

use android_ctl_core::{Device, Options, Result};
use android_ctl_virtual::VirtualPhone;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let device = Device::new(VirtualPhone::default(), Options::default());
    device.launch_app("com.example.shop").await?;
    device.fill("id=email", "a@example.com").await?;
    device.fill("id=password", "opensesame").await?;
    let outcome = device.tap("Sign in").expect("Welcome").await?;
    assert!(outcome.verified);

    let offers = device.read_element("role=switch text=Offers").await?.data;
    println!("{offers}");
    Ok(())
}
