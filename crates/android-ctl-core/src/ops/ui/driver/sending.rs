//! Having the gate authorize input, and sending it exactly once.

use android_ctl_support::locked;

use super::{InputReceiver, Ui};
use crate::{
    engine::Permit,
    ops::ui::route::Input,
    types::{Change, HelperFailure, Result},
};

/// Input that the gate has allowed, and that has yet to be sent.
pub(crate) struct AuthorizedInput<'a> {
    action: String,
    receiver: InputReceiver,
    /// Each input, with how many of the permit's commands send it.
    inputs: Vec<(Input, usize)>,
    permit: Permit<'a>,
    /// The route that those commands were built for.
    route: &'static str,
}

impl<'a> Ui<'a> {
    /// Authorizes the inputs and sends them all.
    pub(crate) async fn send(&self, action: &str, receiver: &InputReceiver, inputs: &[Input]) -> Result<()> {
        let mut authorized = self.authorize(action, receiver, inputs).await?;
        self.send_some(&mut authorized, usize::MAX).await
    }

    /// Asks the gate for all the inputs at once, so that none is sent if any would be refused.
    pub(crate) async fn authorize(
        &self,
        action: &str,
        receiver: &InputReceiver,
        inputs: &[Input],
    ) -> Result<AuthorizedInput<'a>> {
        self.check_scope(receiver, inputs)?;
        let mut commands = Vec::new();
        let mut counted = Vec::new();
        for input in inputs {
            let own = self.commands(input).await?;
            counted.push((input.clone(), own.len()));
            commands.extend(own);
        }
        let change = Change::new(receiver.risk, action, commands).in_package(receiver.package.as_deref());
        let permit = self.cx.authorize(change.on_page(&receiver.page).routine(receiver.is_routine))?;
        let route = self.router.current().name();
        Ok(AuthorizedInput { action: action.to_owned(), receiver: receiver.clone(), inputs: counted, permit, route })
    }

    /// Refuses input that could reach an app outside the caller's scope. Keys that only leave an app are allowed.
    fn check_scope(&self, receiver: &InputReceiver, inputs: &[Input]) -> Result<()> {
        let policy = self.cx.policy();
        let only_leaves = matches!(inputs, [Input::Keys(keys)] if keys.iter().all(|key| key.leaves()));
        if policy.apps().is_none() || only_leaves {
            return Ok(());
        }
        if receiver.is_withheld {
            let refusal = policy.out_of_scope("the input would go to another app or a system bar");
            return Err(refusal.with_hint("if another app is in front, return with launch_app, or press `back`"));
        }
        if inputs.iter().any(Input::reaches_other_apps) {
            return Err(policy.out_of_scope("that key acts on the whole device"));
        }
        Ok(())
    }

    /// Sends the first `limit` inputs. If the helper fails on the way, the next read shows whether they arrived.
    pub(crate) async fn send_some(&self, authorized: &mut AuthorizedInput<'a>, limit: usize) -> Result<()> {
        let count = limit.min(authorized.inputs.len());
        loop {
            let route = self.router.current();
            // Another route has other commands, which the gate has not seen.
            if authorized.route != route.name() {
                let inputs: Vec<_> = authorized.inputs.iter().map(|(input, _)| input.clone()).collect();
                *authorized = self.authorize(&authorized.action, &authorized.receiver, &inputs).await?;
            }
            *locked(&self.prefetched) = None;
            let inputs = &authorized.inputs[..count];
            match route.send(self.cx, &mut authorized.permit, inputs, self.options_after_input()).await {
                Ok(reading) => *locked(&self.prefetched) = reading,
                // Nothing was sent, so the shell route may try.
                Err(error) if HelperFailure::is_before_input(&error) => {
                    if self.router.fall_back_to_shell(&error) {
                        continue;
                    }
                    return Err(error);
                }
                // The input may have arrived, so it is never sent again. The shell route only reads what followed.
                Err(error) if HelperFailure::of(&error).is_some() => {
                    let error = error.with_effect("its input may have arrived, and was not sent again");
                    if !self.router.fall_back_to_shell(&error) {
                        return Err(error.with_hint("read the screen before you repeat it"));
                    }
                }
                Err(error) => return Err(error),
            }
            break;
        }
        if let Some((last, _)) = authorized.inputs.drain(..count).next_back() {
            *locked(&self.last_input) = authorized.receiver.meaning_of(&last);
        }
        Ok(())
    }
}
