//! The settings of the model, and the chat.

use std::time::Duration;

use android_ctl_assist::{Goal, Model, Provider};
use android_ctl_core::Result;
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::mpsc;

use crate::link::{Page, Responder, result_of, success};

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub(crate) enum ModelRequest {
    Show,
    Set { provider: Provider, name: String, url: String, key: String, timeout_seconds: u64 },
    Check,
    Forget,
}

impl Page {
    /// Gives the model that is then in use, without its key.
    pub(crate) async fn model(&self, request: ModelRequest) -> Result<Value> {
        let folder = self.shared.state_folder.as_path();
        match request {
            ModelRequest::Show => {}
            ModelRequest::Set { provider, name, url, key, timeout_seconds } => {
                Model::new(provider, &name, Some(&url))?
                    .key(&key)?
                    .timeout(Duration::from_secs(timeout_seconds))
                    .save(folder)?;
            }
            ModelRequest::Check => Model::required(Some(folder))?.check().await?,
            ModelRequest::Forget => Model::forget(folder)?,
        }
        Ok(success(Model::chosen(Some(folder))?.as_ref().map(Model::summary)))
    }

    pub(crate) async fn chat(
        &self,
        goal: String,
        steps: u32,
        expect: Option<String>,
        responder: &Responder,
    ) -> Result<Value> {
        let host = &self.shared.host;
        let model = Model::required(Some(&self.shared.state_folder))?;
        // Use the device that the page shows, even if others have been attached since.
        let device = self.shared.session(responder.device.as_deref())?.device().await?.identity().device;
        let session = host.agent_session(Some(&device))?;
        let recorder = host.recorder("chat")?.of_an_agent();
        let mut goal = Goal::new(goal).steps(steps);
        if let Some(selector) = expect {
            goal = goal.expect(selector);
        }
        // The channel needs no bound, because the number of steps is limited.
        let (sender, mut turns) = mpsc::unbounded_channel();
        let pursuing = async {
            let on_turn = move |turn| _ = sender.send(turn);
            goal.pursue(&model, (&self.shared.catalog, &session), &recorder, &on_turn, responder.stop.cancelled()).await
        };
        let forwarding = async {
            while let Some(turn) = turns.recv().await {
                responder.send_updates(&[turn]).await;
            }
        };
        let (envelope, ()) = tokio::join!(pursuing, forwarding);
        session.close().await;
        Ok(result_of(&envelope))
    }
}
