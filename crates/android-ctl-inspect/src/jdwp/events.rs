//! Asking for events, and letting the thread that one has stopped go on.

use std::sync::Arc;

use android_ctl_core::Result;
use android_ctl_support::locked;

use super::{
    Id, Location, Raw, Vm,
    wire::{PacketReader, PacketWriter, garbled},
};

const SUSPEND_THREAD: u8 = 1;
const SUSPEND_ALL: u8 = 2;
const VM_START: u8 = 90;
const VM_DEATH: u8 = 99;

pub(super) type Handler = Arc<dyn Fn(&Arc<Stop>, Event) + Send + Sync>;

#[derive(Clone, Copy)]
pub(crate) enum EventKind {
    Breakpoint = 2,
    Exception = 4,
    ClassPrepare = 8,
    Return = 42,
}

pub(crate) enum Filter<'a> {
    Once,
    Thread(Id),
    Class(Id),
    ClassNamed(&'a str),
    At(Location),
    AnyException,
    This(Id),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Event {
    Reached,
    /// With where it will be caught, as far as Java frames tell.
    Threw(Raw, Option<Location>),
    Prepared(u8, Id),
    Returned(Location, Raw),
}

/// A thread that an event has stopped. It goes on when this is dropped.
pub(crate) struct Stop {
    vm: Arc<Vm>,
    pub(crate) thread: Id,
    policy: u8,
}

impl Drop for Stop {
    fn drop(&mut self) {
        match self.policy {
            SUSPEND_THREAD => self.vm.link.send_only(self.vm.command(11, 3).object(self.thread)),
            SUSPEND_ALL => self.vm.link.send_only(self.vm.command(1, 9)),
            _ => {}
        }
    }
}

/// Its events come until it is dropped.
pub(crate) struct EventRequest {
    vm: Arc<Vm>,
    kind: EventKind,
    id: u32,
}

impl Drop for EventRequest {
    fn drop(&mut self) {
        self.vm.link.send_only(self.vm.command(15, 2).byte(self.kind as u8).int(self.id));
        // Dropped after the lock, since it may own other requests.
        let handler = locked(&self.vm.handlers).remove(&self.id);
        drop(handler);
    }
}

impl Vm {
    /// Each event stops its own thread and no other.
    pub(crate) fn request(
        self: &Arc<Self>,
        kind: EventKind,
        filters: &[Filter],
        handler: impl Fn(&Arc<Stop>, Event) + Send + Sync + 'static,
    ) -> Result<EventRequest> {
        let out = self.command(15, 1).byte(kind as u8).byte(SUSPEND_THREAD).list(filters, write_filter);
        // Hold the lock while asking, since the first event can arrive before the reply.
        let mut handlers = locked(&self.handlers);
        let id = self.ask(out)?.int()?;
        handlers.insert(id, Arc::new(handler));
        Ok(EventRequest { vm: self.clone(), kind, id })
    }

    pub(super) fn dispatch(self: &Arc<Self>, packet: Vec<u8>) -> Result<()> {
        let (policy, events) = read_events(&mut PacketReader::new(packet, self.sizes))?;
        let thread = events.first().map_or(0, |(_, thread, _)| *thread);
        let stop = Arc::new(Stop { vm: self.clone(), thread, policy });
        for (request, _, event) in events {
            let handler = locked(&self.handlers).get(&request).cloned();
            if let Some(handler) = handler {
                handler(&stop, event);
            }
        }
        Ok(())
    }
}

fn write_filter(out: PacketWriter, filter: &Filter) -> PacketWriter {
    match *filter {
        Filter::Once => out.byte(1).int(1),
        Filter::Thread(thread) => out.byte(3).object(thread),
        Filter::Class(class) => out.byte(4).class(class),
        Filter::ClassNamed(name) => out.byte(5).text(name),
        Filter::At(location) => out.byte(7).location(location),
        Filter::AnyException => out.byte(8).class(0).byte(1).byte(1),
        Filter::This(object) => out.byte(11).object(object),
    }
}

/// An event, after the id of the request that asked for it and the id of its thread.
type RequestedEvent = (u32, Id, Event);

fn read_events(packet: &mut PacketReader) -> Result<(u8, Vec<RequestedEvent>)> {
    let policy = packet.byte()?;
    let events = packet.list(|packet| {
        let kind = packet.byte()?;
        let request = packet.int()?;
        let thread = if kind == VM_DEATH { 0 } else { packet.object()? };
        let event = match kind {
            VM_START | VM_DEATH => Event::Reached,
            _ if kind == EventKind::Breakpoint as u8 => packet.location().map(|_| Event::Reached)?,
            _ if kind == EventKind::Return as u8 => Event::Returned(packet.location()?, packet.value()?),
            _ if kind == EventKind::Exception as u8 => {
                let _thrown_at = packet.location()?;
                let exception = packet.value()?;
                let catcher = packet.location()?;
                Event::Threw(exception, Some(catcher).filter(|catcher| catcher.class != 0))
            }
            _ if kind == EventKind::ClassPrepare as u8 => {
                let kind = packet.byte()?;
                let class = packet.class()?;
                let _signature = packet.text()?;
                let _status = packet.int()?;
                Event::Prepared(kind, class)
            }
            _ => return Err(garbled()),
        };
        Ok((request, thread, event))
    })?;
    Ok((policy, events))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{super::wire::IdSizes, *};

    /// As on a 32-bit phone.
    const SIZES: IdSizes = IdSizes { field: 4, method: 4, object: 8, class: 8, frame: 8 };

    fn packet() -> Vec<u8> {
        let at = Location { kind: 1, class: 7, method: 9, index: 3 };
        let out = PacketWriter { command: [64, 100], bytes: vec![], sizes: SIZES }.byte(1).int(2);
        let out = out.byte(42).int(5).object(6).location(at).value(Raw { tag: b'S', bits: 0xfffe });
        out.byte(8).int(4).object(6).byte(1).class(7).text("La;").int(2).bytes
    }

    #[test]
    fn ids_have_the_sizes_that_the_runtime_gave() {
        assert_eq!(packet().len(), 5 + (13 + 21 + 3) + (13 + 9 + 7 + 4));
        let at = Location { kind: 1, class: 7, method: 9, index: 3 };
        let events = vec![(5, 6, Event::Returned(at, Raw { tag: b'S', bits: 0xfffe })), (4, 6, Event::Prepared(1, 7))];
        assert_eq!(read_events(&mut PacketReader::new(packet(), SIZES)).unwrap(), (1, events));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_packet_that_is_cut_off_is_refused_whatever_else_is_wrong(length in 0..packet().len(), at in 5..75_usize, byte: u8) {
            let mut bytes = packet();
            prop_assert!(read_events(&mut PacketReader::new(bytes[..length].to_vec(), SIZES)).is_err());
            bytes[at] = byte;
            prop_assert!(read_events(&mut PacketReader::new(bytes, SIZES)).map_or(true, |(_, events)| events.len() == 2));
        }
    }
}
