//! Putting input to the gate, and sending it once.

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
    /// Each with the number of its commands.
    inputs: Vec<(Input, usize)>,
    permit: Permit<'a>,
    /// The route whose commands those are.
    route: &'static str,
}

impl<'a> Ui<'a> {
    pub(crate) async fn allow(&self, action: &str, receiver: &Receiver, inputs: &[Input]) -> Result<Allowed<'a>> {
        let only_leaves = matches!(inputs, [Input::Keys(keys)] if keys.iter().all(|key| key.leaves()));
        if self.cx.policy().apps().is_some() && !only_leaves {
            if receiver.is_withheld {
                let refusal = self.cx.policy().out_of_scope("the input would go to another app or a system bar");
                return Err(refusal.with_hint("if another app is in front, return with launch_app, or press `back`"));
            }
            if inputs.iter().any(Input::reaches_other_apps) {
                return Err(self.cx.policy().out_of_scope("that key acts on the whole device"));
            }
        }
        let (mut commands, mut counted) = (Vec::new(), Vec::new());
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

    /// Sends the first `most` inputs. If the helper fails on the way, the next look shows whether they arrived.
    pub(crate) async fn send_some(&self, allowed: &mut Allowed<'a>, most: usize) -> Result<()> {
        let count = most.min(allowed.inputs.len());
        loop {
            let route = self.router.current();
            if allowed.route != route.name() {
                let inputs: Vec<_> = allowed.inputs.iter().map(|(input, _)| input.clone()).collect();
                *allowed = self.allow(&allowed.action, &allowed.receiver, &inputs).await?;
            }
            locked(&self.unseen).take();
            let sent =
                route.send(self.cx, &mut allowed.permit, &allowed.inputs[..count], self.sweep_after_input()).await;
            match sent {
                Ok(reading) => *locked(&self.unseen) = reading,
                Err(error) if HelperFailure::came_first(&error) && self.router.leave_helper(&error) => continue,
                Err(error) if HelperFailure::of(&error).is_none() || HelperFailure::came_first(&error) => {
                    return Err(error);
                }
                Err(lapse) => {
                    let lapse = lapse.with_effect("its input may have arrived, and was not sent again");
                    if !self.router.leave_helper(&lapse) {
                        return Err(lapse.with_hint("read the screen before you repeat it"));
                    }
                }
            }
            if let Some((last, _)) = allowed.inputs.drain(..count).next_back() {
                *locked(&self.last_input) = allowed.receiver.meaning_of(&last);
            }
            return Ok(());
        }
    }

    pub(crate) async fn send(&self, action: &str, receiver: &Receiver, inputs: &[Input]) -> Result<()> {
        self.send_some(&mut self.allow(action, receiver, inputs).await?, usize::MAX).await
    }
}
