//! Prints the median microseconds of a typed call from Rust, as JSON. `bindings.py` calls it.

use std::time::Instant;

use android_ctl_core::{Device, Options, Result};
use android_ctl_virtual::VirtualPhone;

async fn median_us<T>(calls: usize, call: impl AsyncFn() -> Result<T>) -> Result<f64> {
    let mut times = Vec::new();
    while times.len() < calls {
        let start = Instant::now();
        call().await?;
        times.push(start.elapsed());
    }
    times.sort();
    Ok(times[calls / 2].as_secs_f64() * 1e6)
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let calls = std::env::args().nth(1).ok_or("give the number of calls")?.parse()?;
    let device = Device::new(VirtualPhone::default(), Options::default());
    device.launch_app("com.example.shop").await?;
    let battery = median_us(calls, async || device.battery().await).await?;
    let screen = median_us(calls, async || device.screen().await).await?;
    println!("{}", serde_json::json!({"battery": battery, "screen": screen}));
    Ok(())
}
