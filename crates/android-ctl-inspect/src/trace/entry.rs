//! A hooked method has been entered: reading its arguments, and changing what the body asks for.

use std::{sync::Arc, time::SystemTime};

use android_ctl_core::{Code, Error, Result};
use android_ctl_support::text::printable;

use super::{AfterCall, EnteredCall, MethodCall, Remarks, TraceState, hooked_method::HookedMethod, slots::Slots};
use crate::{
    java::{Argument, Caller, Describer, Method, Process, Target, Value, names::CONSTRUCTOR},
    jdwp::{Id, Stop},
};

impl MethodCall {
    pub(super) fn add(&mut self, remarks: Remarks) {
        self.changes.extend(remarks.changes);
        self.log.extend(remarks.log);
        self.errors.extend(remarks.errors);
    }

    pub(super) fn or_note<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.errors.push(error.message().to_owned())).ok()
    }
}

impl Caller {
    /// What a field holds after a hook has set it, for the call's record.
    pub(crate) fn describe_field(&self, owner: &Target, name: &str) -> Result<String> {
        Ok(format!("{} = {}", printable(name), Describer::brief().describe(&self.get(owner, name)?, 0)?))
    }
}

impl Process {
    pub(crate) fn check_early_return(&self, method: &Method) -> Result<()> {
        if method.member.name == CONSTRUCTOR {
            Err(Error::invalid("a constructor cannot be skipped"))
        } else if self.vm.can_return_early {
            Ok(())
        } else {
            Err(Error::new(Code::Unsupported, "this runtime cannot have a method return early")
                .with_hint("that needs Android 11 or later, and a debuggable build"))
        }
    }
}

impl TraceState {
    pub(super) fn enter(self: &Arc<Self>, stop: &Arc<Stop>, hooked: &HookedMethod) {
        let method = &hooked.method;
        let was_in_a_call = self.process.vm.is_invoking(stop.thread);
        let process = &self.process;
        let time = humantime::format_rfc3339_millis(SystemTime::now()).to_string();
        let mut call = MethodCall {
            time,
            process: process.name.clone(),
            pid: process.pid,
            method: method.title(),
            ..Default::default()
        };
        let depth = if self.settings.wants_results { call.or_note(process.vm.depth(stop.thread)) } else { None };
        if depth.is_some_and(|depth| self.is_still_in((stop.thread, depth), hooked)) {
            return;
        }
        let afterwards = self.run_body(stop, hooked, &mut call);
        let afterwards = call.or_note(afterwards).flatten();
        match depth {
            _ if !was_in_a_call && process.vm.is_invoking(stop.thread) => {
                call.errors
                    .push("a method that the hook called has not returned, and the thread waits for it".to_owned());
                self.body.record(call);
            }
            Some(depth) => self.await_outcome((stop.thread, depth), method, call, afterwards),
            None => self.body.record(call),
        }
    }

    fn frame(&self, thread: Id) -> Result<Id> {
        let frames = self.process.vm.frames(thread, 1)?;
        frames.first().map(|(id, _)| *id).ok_or_else(|| Error::new(Code::CommandFailed, "the thread has no frame"))
    }

    fn run_body(&self, stop: &Arc<Stop>, hooked: &HookedMethod, call: &mut MethodCall) -> Result<Option<AfterCall>> {
        let process = &self.process;
        let thread = stop.thread;
        let method = &hooked.method;
        call.thread = process.vm.thread_name(thread)?;
        let frame = self.frame(thread)?;
        let slots = hooked.slots()?;
        let arguments = process.values(process.vm.locals(thread, frame, slots)?);
        let mut describer = Describer::brief();
        let described = arguments.iter().map(|value| describer.describe(value, self.settings.depth)).collect();
        call.args = call.or_note(described);

        let caller = Caller::at(process.clone(), stop);
        let this = process.value(process.vm.this(thread, frame)?);
        let edits = self.body.enter(EnteredCall {
            caller: caller.clone(),
            thread: (thread, call.thread.clone()),
            method: method.clone(),
            this,
            arguments,
        });
        call.add(edits.remarks);
        for (index, argument) in &edits.arguments {
            let change = self.set_argument(&caller, thread, method, slots, (*index, argument));
            let change =
                call.or_note(change.map_err(|error| error.noting(format!("argument {} is unchanged", index + 1))));
            call.changes.extend(change);
        }
        if let Some(result) = &edits.returns {
            let change = self.skip(&caller, thread, method, result).map_err(|error| error.noting("the method ran"));
            let change = call.or_note(change);
            call.changes.extend(change);
        }
        Ok(edits.afterwards)
    }

    /// Says what the slot holds afterwards.
    fn set_argument(
        &self,
        caller: &Caller,
        thread: Id,
        method: &Method,
        slots: &Slots,
        (index, argument): (usize, &Argument),
    ) -> Result<String> {
        let found = slots.get(index).zip(method.parameters().get(index).copied());
        let (slot, descriptor) =
            found.ok_or_else(|| Error::invalid(format!("the method has {} parameters", slots.len())))?;
        let vm = &self.process.vm;
        let value = caller.convert(argument, descriptor)?;
        let frame = self.frame(thread)?;
        vm.set_local(thread, frame, slot.0, value.raw())?;
        let now = self.process.values(vm.locals(thread, frame, &[*slot])?).pop().unwrap_or(Value::Null);
        Ok(format!("argument {} = {}", index + 1, Describer::brief().describe(&now, 0)?))
    }

    fn skip(&self, caller: &Caller, thread: Id, method: &Method, result: &Argument) -> Result<String> {
        self.process.check_early_return(method)?;
        let value = if method.result() == "V" { Value::VOID } else { caller.convert(result, method.result())? };
        self.process.vm.return_early(thread, value.raw()).map(|()| "body skipped".to_owned())
    }
}
