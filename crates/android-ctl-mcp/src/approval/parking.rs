//! From protocol 2026-07-28: the reply is the question, and the client repeats its call with the answer.
//!
//! The call waits here meanwhile and then goes on, so that no step of a batch runs twice. The client holds only a
//! random name for it, which leaves nothing to forge.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use android_ctl_core::catalog::Question;
use rmcp::{
    ErrorData,
    model::{InputRequest, InputRequiredResult, InputResponses},
};
use tokio_util::task::AbortOnDropHandle;

use super::Form;
use crate::{job::Job, locked, random_id, request::Request};

const KEY: &str = "approval";
/// After its question has been withdrawn, a client has this long to learn what became of its call.
const RESULT_KEPT: Duration = Duration::from_secs(600);

#[derive(Default)]
pub(crate) struct Parking(Mutex<HashMap<String, Parked>>);

struct Parked {
    job: Job,
    question: Question,
    form: Form,
    _expiry: AbortOnDropHandle<()>,
}

impl Parking {
    pub(crate) fn park(
        self: &Arc<Self>,
        job: Job,
        question: Question,
        form: Form,
    ) -> Result<InputRequiredResult, ErrorData> {
        let state = random_id().map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        let asked = [(KEY.to_owned(), InputRequest::Elicitation(form.request()?))].into();
        let parking = Arc::downgrade(self);
        let key = state.clone();
        let withdrawn = question.withdrawn();
        let expiry = tokio::spawn(async move {
            withdrawn.await;
            tokio::time::sleep(RESULT_KEPT).await;
            if let Some(parking) = parking.upgrade() {
                locked(&parking.0).remove(&key);
            }
        });
        locked(&self.0).insert(state.clone(), Parked { job, question, form, _expiry: AbortOnDropHandle::new(expiry) });
        Ok(InputRequiredResult::new(Some(asked), Some(state)))
    }

    /// Uses up `state`, and passes on the answer. If there is none, the question comes back too.
    pub(crate) fn resume(
        &self,
        state: &str,
        request: &Request,
        responses: Option<InputResponses>,
    ) -> Result<(Job, Option<Question>), ErrorData> {
        let refused = |why: &str| ErrorData::invalid_params(format!("that requestState {why}"), None);
        let mut parked = locked(&self.0);
        if parked.get(state).is_some_and(|parked| parked.job.request != *request) {
            return Err(refused("belongs to another call"));
        }
        let Parked { job, question, form, .. } =
            parked.remove(state).ok_or_else(|| refused("is unknown, has expired or was already used"))?;
        match responses.and_then(|mut responses| responses.remove(KEY)) {
            Some(reply) => question.answer(form.read(serde_json::from_value(reply).ok())),
            None if question.is_withdrawn() => {}
            None => return Ok((job, Some(question))),
        }
        Ok((job, None))
    }
}

#[cfg(test)]
mod tests {
    use android_ctl_core::{Options, Policy, Session, catalog::Catalog};
    use android_ctl_virtual::VirtualPhone;
    use futures_util::FutureExt;
    use serde_json::json;

    use super::*;
    use crate::{Server, Tools, job::JobEvent};

    /// A server, and the request, state and withdrawal of a call that waits in it.
    async fn with_a_parked_call() -> (Server, Request, String, impl Future<Output = ()>) {
        let session = Session::new(VirtualPhone::default(), Options::default().policy(Policy::agent("out")));
        let server = Server::new(Catalog::default(), session, &Tools::default()).unwrap();
        let arguments = [("mode".to_owned(), json!("on"))].into_iter().collect();
        let request = Request::read(&server.shared.catalog, "set_dark_mode", arguments).unwrap();
        let mut job = Job::start(&server, request.options(), request.clone(), true);
        let JobEvent::Question(question) = job.next().await else { panic!("nobody was asked") };
        let form = Form::new(question.request(), true);
        let withdrawn = question.withdrawn();
        let state = server.parking.park(job, question, form).unwrap().request_state.unwrap();
        (server, request, state, withdrawn)
    }

    #[tokio::test(start_paused = true)]
    async fn a_call_that_is_never_repeated_is_forgotten() {
        let (server, request, state, withdrawn) = with_a_parked_call().await;
        withdrawn.await;
        assert_eq!(locked(&server.parking.0).len(), 1);
        tokio::time::sleep(RESULT_KEPT + Duration::from_secs(1)).await;
        assert!(server.parking.resume(&state, &request, None).err().unwrap().message.contains("expired"));
    }

    #[tokio::test(start_paused = true)]
    async fn a_parked_call_ends_with_its_server() {
        let (server, _, _, withdrawn) = with_a_parked_call().await;
        drop(server);
        tokio::time::sleep(Duration::from_secs(1)).await;
        assert!(withdrawn.now_or_never().is_some());
    }
}
