//! Asks at the terminal before anything riskier than a tap.

use android_ctl_core::{Answer, ApprovalRequest, Approver, Device, Options, Policy, Result, Safety};
use android_ctl_virtual::VirtualPhone;

struct Terminal;

#[async_trait::async_trait]
impl Approver for Terminal {
    async fn ask(&self, request: &ApprovalRequest) -> Answer {
        println!("{request}\nAllow? [y/N]");
        match tokio::task::spawn_blocking(|| std::io::stdin().lines().next()).await {
            Ok(Some(Ok(line))) if line.trim() == "y" => Answer::Approve,
            _ => Answer::Decline,
        }
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let options = Options::default().policy(Policy::default().safety(Safety::Confirm)).approver(Terminal);
    let device = Device::new(VirtualPhone::default(), options);
    match device.clear_data("com.example.shop").await {
        Ok(outcome) => println!("cleared ({})", outcome.verification),
        Err(error) => println!("{}: {error}", error.code()),
    }
    Ok(())
}
