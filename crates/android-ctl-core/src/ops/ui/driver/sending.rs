//! Having the gate authorize input, and sending it exactly once.

use android_ctl_support::locked;

use super::{Receiver, Ui};
use crate::{
    engine::Permit,
    ops::ui::route::Input,
    types::{Change, HelperFailure, Result},
};

/// Input that the gate has allowed, and that has yet to be sent.
pub(crate) struct Allowed<'a> {
    action: String,
    receiver: Receiver,
    /// Each input, with how many of the permit's commands send it.
    inputs: Vec<(Input, usize)>,
    permit: Permit<'a>,
    /// The route that those commands were built for.
    route: &'static str,
}

impl<'a> Ui<'a> {
    /// Authorizes the inputs and sends them all.
    pub(crate) async fn send(&self, action: &str, receiver: &Receiver, inputs: &[Input]) -> Result<()> {
        let mut allowed = self.allow(action, receiver, inputs).await?;
        self.send_some(&mut allowed, usize::MAX).await
    }

    /// Asks the gate for all the inputs at once, so that none is sent if any would be refused.
    pub(crate) async fn allow(&self, action: &str, receiver: &Receiver, inputs: &[Input]) -> Result<Allowed<'a>> {
        self.check_scope(receiver, inputs)?;
        let mut commands = Vec::new();
        let mut counted = Vec::new();
        for input in inputs {
            let own = self.commands(input).await?;
            counted.push((input.clone(), own.len()));
            commands.extend(own);
        }
        let change = Change::new(receiver.risk, action, commands).in_package(receiver.package.as_deref());
        let permit = self.cx.authorize(change.on_page(&receiver.page))?;
        let route = self.router.current().name();
        Ok(Allowed { action: action.to_owned(), receiver: receiver.clone(), inputs: counted, permit, route })
    }

    /// Refuses input that could reach an app outside the caller's scope. Keys that only leave an app are allowed.
    fn check_scope(&self, receiver: &Receiver, inputs: &[Input]) -> Result<()> {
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
    pub(crate) async fn send_some(&self, allowed: &mut Allowed<'a>, limit: usize) -> Result<()> {
        let count = limit.min(allowed.inputs.len());
        loop {
            let route = self.router.current();
            // Another route has other commands, which the gate has not seen.
            if allowed.route != route.name() {
                let inputs: Vec<_> = allowed.inputs.iter().map(|(input, _)| input.clone()).collect();
                *allowed = self.allow(&allowed.action, &allowed.receiver, &inputs).await?;
            }
            *locked(&self.unseen) = None;
            let inputs = &allowed.inputs[..count];
            match route.send(self.cx, &mut allowed.permit, inputs, self.sweep_after_input()).await {
                Ok(reading) => *locked(&self.unseen) = reading,
                // Nothing was sent, so the shell route may try.
                Err(error) if HelperFailure::came_first(&error) => {
                    if self.router.leave_helper(&error) {
                        continue;
                    }
                    return Err(error);
                }
                // The input may have arrived, so it is never sent again. The shell route only reads what followed.
                Err(error) if HelperFailure::of(&error).is_some() => {
                    let error = error.with_effect("its input may have arrived, and was not sent again");
                    if !self.router.leave_helper(&error) {
                        return Err(error.with_hint("read the screen before you repeat it"));
                    }
                }
                Err(error) => return Err(error),
            }
            break;
        }
        if let Some((last, _)) = allowed.inputs.drain(..count).next_back() {
            *locked(&self.last_input) = allowed.receiver.meaning_of(&last);
        }
        Ok(())
    }
}
