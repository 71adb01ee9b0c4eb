//! The settings of the model, and the chat.

use std::time::Duration;

use android_ctl_assist::{Goal, Model, Provider};
use android_ctl_core::Result;
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::mpsc;

use crate::link::{Line, Page, done, result_of};

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub(crate) enum ModelWish {
    Show,
    Set { provider: Provider, name: String, url: String, key: String, timeout_seconds: u64 },
    Check,
    Forget,
}

impl Page {
    /// Gives the model that is then in use, without its key.
    pub(crate) async fn model(&self, wish: ModelWish) -> Result<Value> {
        let folder = self.shared.state_folder.as_path();
        match wish {
            ModelWish::Show => {}
            ModelWish::Set { provider, name, url, key, timeout_seconds } => {
                Model::new(provider, &name, Some(&url))?
                    .key(&key)?
                    .timeout(Duration::from_secs(timeout_seconds))
                    .save(folder)?;
            }
            ModelWish::Check => Model::required(Some(folder))?.check().await?,
            ModelWish::Forget => Model::forget(folder)?,
        }
        Ok(done(Model::chosen(Some(folder))?.as_ref().map(Model::summary)))
    }

    pub(crate) async fn chat(&self, goal: String, steps: u32, expect: Option<String>, line: &Line) -> Result<Value> {
        let (host, model) = (&self.shared.host, Model::required(Some(&self.shared.state_folder))?);
        // The one that the page shows, though others have been attached since.
        let device = self.shared.session(line.device.as_deref())?.device().await?.identity().device;
        let (session, recorder) = (host.agent_session(Some(&device))?, host.recorder("chat")?.of_an_agent());
        let goal = expect.into_iter().fold(Goal::new(goal).steps(steps), Goal::expect);
        // The limit of steps bounds it.
        let (sender, mut turns) = mpsc::unbounded_channel();
        let pursuing = async {
            let tell = move |turn| _ = sender.send(turn);
            goal.pursue(&model, (&self.shared.catalog, &session), &recorder, &tell, line.stop.cancelled()).await
        };
        let telling = async {
            while let Some(turn) = turns.recv().await {
                line.tell(&[turn]).await;
            }
        };
        let (envelope, ()) = tokio::join!(pursuing, telling);
        session.close().await;
        Ok(result_of(&envelope))
    }
}
