//! Before protocol 2026-07-28: a request to the client, in the middle of its call.

use android_ctl_core::{Answer, catalog::Question};
use futures_util::future::OptionFuture;
use rmcp::{
    ErrorData, Peer, RoleServer, ServiceError,
    model::{ClientResult, ServerRequest},
    service::{PeerRequestOptions, RequestHandle},
};

use super::Form;

/// A form that the client is showing. Dropping it takes the form away.
struct OpenForm(Option<RequestHandle<RoleServer>>);

impl OpenForm {
    fn withdrawal(&mut self) -> Option<impl Future<Output = Result<(), ServiceError>> + use<>> {
        self.0.take().map(|handle| handle.cancel(Some("no answer is needed any more".to_owned())))
    }
}

impl Drop for OpenForm {
    fn drop(&mut self) {
        if let (Some(withdrawal), Ok(runtime)) = (self.withdrawal(), tokio::runtime::Handle::try_current()) {
            runtime.spawn(withdrawal);
        }
    }
}

/// Returns once the question has been answered or withdrawn.
pub(crate) async fn elicit(peer: &Peer<RoleServer>, form: &Form, question: Question) -> Result<(), ErrorData> {
    let request = ServerRequest::ElicitRequest(form.request()?);
    let mut open_form = OpenForm(peer.send_cancellable_request(request, PeerRequestOptions::no_options()).await.ok());
    let reply = async { (&mut open_form.0.as_mut()?.rx).await.ok()?.ok() };
    let reply = tokio::select! {
        biased;
        () = question.withdrawn() => None,
        reply = reply => Some(reply),
    };
    let Some(reply) = reply else {
        // Awaited, so that the form has gone before the call's result comes.
        OptionFuture::from(open_form.withdrawal()).await;
        return Ok(());
    };
    open_form.0 = None;
    match reply {
        Some(ClientResult::ElicitResult(reply)) => question.answer(form.read(Some(reply))),
        // Nobody saw the form, so nobody has declined.
        _ => question.answer(Answer::Unreachable),
    }
    Ok(())
}
