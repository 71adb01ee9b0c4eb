//! What only a person may do: seeing and answering questions, and handing a device off.

use std::time::Duration;

use android_ctl_core::{
    Answer, Code, Error, Result,
    oversight::{Desk, HandOff},
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    link::{Line, Page, done},
    locked,
};

const LOOK: Duration = Duration::from_millis(150);

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub(crate) enum HandOffWish {
    Status,
    Start { word: String, root: bool },
    Extend,
    End,
}

fn view_from(desk: &Desk) -> Value {
    // The request's own text marks characters that could make a command look like another.
    let questions =
        desk.questions().into_iter().map(|request| json!({"text": request.to_string(), "request": request}));
    json!({"questions": questions.collect::<Vec<_>>(), "halted": desk.is_halted()})
}

impl Page {
    /// Tells the open questions, the halt and the audit log's news, whenever one changes.
    pub(crate) async fn watch(&self, line: &Line) -> Result<Value> {
        let (desk, mut told) = (Desk::open(&self.shared.state_folder).await?, Value::Null);
        *locked(&self.desk) = Some(desk);
        while !line.stop.is_cancelled()
            && let Some((view, news)) = { locked(&self.desk).as_mut().map(|desk| (view_from(desk), desk.news())) }
        {
            if view != told || !news.is_empty() {
                line.tell(&[json!({"state": view, "audit": news})]).await;
                told = view;
            }
            line.stop.run_until_cancelled(tokio::time::sleep(LOOK)).await;
        }
        *locked(&self.desk) = None;
        Ok(done(()))
    }

    pub(crate) fn answer(&self, question: &str, answer: Answer) -> Result<Value> {
        let unseen = || Error::new(Code::Denied, "only a page that shows the questions can answer one");
        locked(&self.desk).as_ref().ok_or_else(unseen)?.answer(question, answer).map(done)
    }

    /// Gives how it then stands.
    pub(crate) async fn hand_off(&self, wish: HandOffWish, device: Option<&str>) -> Result<Value> {
        let hand_off = HandOff::of(self.shared.session(device)?.device().await?)?;
        match wish {
            HandOffWish::Status => hand_off.status().await.map(done),
            HandOffWish::Start { word, root } if word.trim() == "HANDOFF" => hand_off.start(root).await.map(done),
            HandOffWish::Start { .. } => Err(Error::new(Code::Denied, "that was not HANDOFF, so nothing has changed")),
            HandOffWish::Extend => hand_off.extend().await.map(done),
            HandOffWish::End => hand_off.end().map(done),
        }
    }
}
