//! Asking the person at the terminal.

use std::io::{self, Write};

use android_ctl_core::{Answer, ApprovalRequest, Approver};
use async_trait::async_trait;

pub(crate) struct Terminal;

#[async_trait]
impl Approver for Terminal {
    async fn ask(&self, request: &ApprovalRequest) -> Answer {
        _ = write!(io::stderr(), "{request}\nAllow this once? [y/N] ");
        match tokio::task::spawn_blocking(|| io::stdin().lines().next()).await {
            Ok(Some(Ok(reply))) if ["y", "yes"].contains(&reply.trim().to_lowercase().as_str()) => Answer::Approve,
            _ => Answer::Decline,
        }
    }
}
