//! The commands that we use, by their numbers in the protocol's specification.

use std::time::Duration;

use android_ctl_core::{Code, Error, Result};
use android_ctl_support::locked;

use super::{Id, Location, Raw, Vm, is_primitive, wire::PacketReader};

/// Without it, every other thread that is stopped would go on too.
const SINGLE_THREADED: u32 = 1;

/// A field or a method.
#[derive(Clone)]
pub(crate) struct Member {
    pub(crate) id: Id,
    pub(crate) name: String,
    pub(crate) signature: String,
    pub(crate) flags: u32,
}

pub(crate) struct Variable {
    pub(crate) from: u64,
    pub(crate) length: u32,
    pub(crate) name: String,
    pub(crate) slot: u32,
}

/// Who has a field.
#[derive(Clone, Copy)]
pub(crate) enum Holder {
    Class(Id),
    Object(Id),
}

#[derive(Clone, Copy)]
pub(crate) enum Callee {
    Static,
    StaticOfInterface,
    Constructor,
    Object(Id),
}

impl Vm {
    /// Each with its kind and its status. Several loaders can each have one.
    pub(crate) fn loaded_classes(&self, descriptor: &str) -> Result<Vec<(u8, Id, u32)>> {
        self.ask(self.command(1, 2).text(descriptor))?.list(|reply| Ok((reply.byte()?, reply.class()?, reply.int()?)))
    }

    pub(crate) fn descriptor(&self, class: Id) -> Result<String> {
        self.ask(self.command(2, 1).class(class))?.text()
    }

    pub(crate) fn fields(&self, class: Id) -> Result<Vec<Member>> {
        members(self.ask(self.command(2, 4).class(class))?, self.sizes.field)
    }

    pub(crate) fn methods(&self, class: Id) -> Result<Vec<Member>> {
        members(self.ask(self.command(2, 5).class(class))?, self.sizes.method)
    }

    pub(crate) fn superclass(&self, class: Id) -> Result<Option<Id>> {
        Ok(Some(self.ask(self.command(3, 1).class(class))?.class()?).filter(|id| *id != 0))
    }

    pub(crate) fn interfaces(&self, class: Id) -> Result<Vec<Id>> {
        self.ask(self.command(2, 10).class(class))?.list(PacketReader::class)
    }

    pub(crate) fn class_object(&self, class: Id) -> Result<Raw> {
        self.ask(self.command(2, 11).class(class))?.untagged(b'c')
    }

    /// Those of exactly this class. The app stands still while its heap is walked.
    pub(crate) fn instances(&self, class: Id) -> Result<Vec<Raw>> {
        self.ask(self.command(2, 16).class(class).int(0))?.list(PacketReader::value)
    }

    pub(crate) fn variables(&self, method: Location) -> Result<Vec<Variable>> {
        let mut reply = self.ask(self.command(6, 2).class(method.class).method(method.method))?;
        reply.int()?;
        reply.list(|reply| {
            let from = reply.number(8)?;
            let name = reply.text()?;
            let _signature = reply.text()?;
            let length = reply.int()?;
            Ok(Variable { from, length, name, slot: reply.int()? })
        })
    }

    pub(crate) fn bytecodes(&self, method: Location) -> Result<Vec<u8>> {
        self.ask(self.command(6, 3).class(method.class).method(method.method))?.list(PacketReader::byte)
    }

    pub(crate) fn class_of(&self, object: Id) -> Result<(u8, Id)> {
        let mut reply = self.ask(self.command(9, 1).object(object))?;
        Ok((reply.byte()?, reply.class()?))
    }

    /// The class that a `java.lang.Class` stands for.
    pub(crate) fn reflected(&self, object: Id) -> Result<(u8, Id)> {
        let mut reply = self.ask(self.command(17, 1).object(object))?;
        Ok((reply.byte()?, reply.class()?))
    }

    pub(crate) fn get(&self, holder: Holder, fields: &[Id]) -> Result<Vec<Raw>> {
        let out = match holder {
            Holder::Class(class) => self.command(2, 6).class(class),
            Holder::Object(object) => self.command(9, 2).object(object),
        };
        self.ask(out.list(fields, |out, field| out.field(*field)))?.list(PacketReader::value)
    }

    pub(crate) fn set(&self, holder: Holder, field: Id, value: Raw) -> Result<()> {
        let out = match holder {
            Holder::Class(class) => self.command(3, 2).class(class),
            Holder::Object(object) => self.command(9, 3).object(object),
        };
        self.ask(out.int(1).field(field).untagged(value)).map(drop)
    }

    /// Gives the result, or what was thrown. It has no time limit: the thread can be let go only afterwards.
    pub(crate) fn invoke(
        &self,
        thread: Id,
        callee: Callee,
        method: Location,
        arguments: &[Raw],
    ) -> Result<Result<Raw, Raw>> {
        let out = match callee {
            Callee::Static => self.command(3, 3).class(method.class).object(thread),
            Callee::Constructor => self.command(3, 4).class(method.class).object(thread),
            Callee::StaticOfInterface => self.command(5, 1).class(method.class).object(thread),
            Callee::Object(object) => self.command(9, 6).object(object).object(thread).class(method.class),
        };
        let out = out.method(method.method).list(arguments, |out, value| out.value(*value)).int(SINGLE_THREADED);
        {
            let mut invoking = locked(&self.invoking);
            if invoking.contains(&thread) {
                return Err(Error::new(Code::Busy, "an earlier call on this thread has not returned"));
            }
            invoking.push(thread);
        }
        let reply = self.ask_within(out, Duration::MAX);
        locked(&self.invoking).retain(|other| *other != thread);
        let mut reply = reply?;
        let result = reply.value()?;
        let exception = reply.value()?;
        Ok(if exception.bits == 0 { Ok(result) } else { Err(exception) })
    }

    pub(crate) fn is_invoking(&self, thread: Id) -> bool {
        locked(&self.invoking).contains(&thread)
    }

    /// The names of the threads that are in a method that we have called.
    pub(crate) fn invoking_threads(&self) -> Vec<String> {
        let threads: Vec<Id> = locked(&self.invoking).iter().copied().collect();
        threads.into_iter().filter_map(|thread| self.thread_name(thread).ok()).collect()
    }

    /// An id does not keep its object from being collected, until this is done.
    pub(crate) fn pin(&self, object: Id) -> Result<()> {
        self.ask(self.command(9, 7).object(object)).map(drop)
    }

    /// The runtime counts how often it has sent an id, and forgets it and its pin when as many have come back.
    pub(crate) fn release(&self, object: Id) {
        self.link.send_only(self.command(1, 14).int(1).object(object).int(1));
    }

    pub(crate) fn new_string(&self, text: &str) -> Result<Raw> {
        self.ask(self.command(1, 11).text(text))?.untagged(b's')
    }

    pub(crate) fn string(&self, object: Id) -> Result<String> {
        self.ask(self.command(10, 1).object(object))?.text()
    }

    pub(crate) fn new_array(&self, class: Id, length: u32) -> Result<Raw> {
        self.ask(self.command(4, 1).class(class).int(length))?.value()
    }

    pub(crate) fn length(&self, array: Id) -> Result<u32> {
        self.ask(self.command(13, 1).object(array))?.int()
    }

    pub(crate) fn items(&self, array: Id, first: u32, count: u32) -> Result<Vec<Raw>> {
        // Some runtimes refuse any index of an empty array.
        if count == 0 {
            return Ok(Vec::new());
        }
        let mut reply = self.ask(self.command(13, 2).object(array).int(first).int(count))?;
        let tag = reply.byte()?;
        reply.list(|reply| if is_primitive(tag) { reply.untagged(tag) } else { reply.value() })
    }

    pub(crate) fn set_items(&self, array: Id, first: u32, items: &[Raw]) -> Result<()> {
        let out = self.command(13, 3).object(array).int(first).list(items, |out, item| out.untagged(*item));
        if items.is_empty() { Ok(()) } else { self.ask(out).map(drop) }
    }

    pub(crate) fn thread_name(&self, thread: Id) -> Result<String> {
        self.ask(self.command(11, 1).object(thread))?.text()
    }

    pub(crate) fn depth(&self, thread: Id) -> Result<u32> {
        self.ask(self.command(11, 7).object(thread))?.int()
    }

    /// The innermost first. Their ids last until the thread next runs, if only for a call of ours.
    pub(crate) fn frames(&self, thread: Id, count: u32) -> Result<Vec<(Id, Location)>> {
        let mut reply = self.ask(self.command(11, 6).object(thread).int(0).int(count))?;
        reply.list(|reply| Ok((reply.number(self.sizes.frame)?, reply.location()?)))
    }

    /// Each slot comes with the first letter of its type.
    pub(crate) fn locals(&self, thread: Id, frame: Id, slots: &[(u32, u8)]) -> Result<Vec<Raw>> {
        let out =
            self.command(16, 1).object(thread).frame(frame).list(slots, |out, (slot, tag)| out.int(*slot).byte(*tag));
        if slots.is_empty() { Ok(Vec::new()) } else { self.ask(out)?.list(PacketReader::value) }
    }

    pub(crate) fn set_local(&self, thread: Id, frame: Id, slot: u32, value: Raw) -> Result<()> {
        self.ask(self.command(16, 2).object(thread).frame(frame).int(1).int(slot).value(value)).map(drop)
    }

    pub(crate) fn this(&self, thread: Id, frame: Id) -> Result<Raw> {
        self.ask(self.command(16, 3).object(thread).frame(frame))?.value()
    }

    pub(crate) fn return_early(&self, thread: Id, value: Raw) -> Result<()> {
        self.ask(self.command(11, 14).object(thread).value(value)).map(drop)
    }
}

fn members(mut reply: PacketReader, id_size: usize) -> Result<Vec<Member>> {
    reply.list(|reply| {
        Ok(Member { id: reply.number(id_size)?, name: reply.text()?, signature: reply.text()?, flags: reply.int()? })
    })
}
