//! A value in the app, and reading objects without running any of its code.

use std::sync::{Arc, atomic::Ordering};

use android_ctl_core::{Code, Error, Result};

use super::{Class, Process};
use crate::jdwp::{Holder, Id, Raw, is_primitive};

/// ART aborts at about 50,000 references of one kind.
const MOST_HELD: usize = 20_000;

pub(super) const BOXES: [(u8, &str); 8] = [
    (b'Z', "Ljava/lang/Boolean;"),
    (b'C', "Ljava/lang/Character;"),
    (b'B', "Ljava/lang/Byte;"),
    (b'S', "Ljava/lang/Short;"),
    (b'I', "Ljava/lang/Integer;"),
    (b'J', "Ljava/lang/Long;"),
    (b'F', "Ljava/lang/Float;"),
    (b'D', "Ljava/lang/Double;"),
];

#[derive(Clone)]
pub(crate) enum Value {
    Null,
    Primitive(Raw),
    Object(Object),
}

/// The runtime forgets it when the last copy is dropped.
#[derive(Clone)]
pub(crate) struct Object(Arc<ObjectRef>);

struct ObjectRef {
    process: Arc<Process>,
    raw: Raw,
}

impl Drop for ObjectRef {
    fn drop(&mut self) {
        self.process.vm.release(self.raw.bits);
        self.process.objects_held.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Process {
    pub(crate) fn value(self: &Arc<Self>, raw: Raw) -> Value {
        if is_primitive(raw.tag) {
            Value::Primitive(raw)
        } else if raw.bits == 0 {
            Value::Null
        } else {
            self.objects_held.fetch_add(1, Ordering::Relaxed);
            Value::Object(Object(Arc::new(ObjectRef { process: self.clone(), raw })))
        }
    }

    pub(crate) fn values(self: &Arc<Self>, raw: Vec<Raw>) -> Vec<Value> {
        raw.into_iter().map(|raw| self.value(raw)).collect()
    }

    pub(crate) fn holds_many_objects(&self) -> bool {
        self.objects_held.load(Ordering::Relaxed) > MOST_HELD / 2
    }
}

impl Value {
    pub(crate) const VOID: Self = Self::Primitive(Raw { tag: b'V', bits: 0 });

    pub(crate) fn raw(&self) -> Raw {
        match self {
            Self::Null => Raw { tag: b'L', bits: 0 },
            Self::Primitive(raw) => *raw,
            Self::Object(object) => object.0.raw,
        }
    }

    pub(crate) fn object(self) -> Option<Object> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    /// Keeps an object alive for as long as we have it.
    pub(crate) fn pinned(self) -> Result<Self> {
        if let Self::Object(Object(held)) = &self {
            if held.process.objects_held.load(Ordering::Relaxed) > MOST_HELD {
                return Err(Error::new(Code::ScriptFailed, "over 20,000 objects of the app are being kept"));
            }
            held.process.vm.pin(held.raw.bits)?;
        }
        Ok(self)
    }
}

impl Object {
    pub(crate) fn id(&self) -> Id {
        self.0.raw.bits
    }

    pub(crate) fn process(&self) -> &Arc<Process> {
        &self.0.process
    }

    pub(crate) fn is_array(&self) -> bool {
        self.0.raw.tag == b'['
    }

    pub(crate) fn class(&self) -> Result<Arc<Class>> {
        self.process().class(self.process().vm.class_of(self.id())?)
    }

    /// If it is a string.
    pub(crate) fn text(&self) -> Result<Option<String>> {
        if self.0.raw.tag != b's' {
            return Ok(None);
        }
        self.process().vm.string(self.id()).map(Some)
    }

    /// If it is a `java.lang.Class`.
    pub(crate) fn reflected(&self) -> Result<Option<Arc<Class>>> {
        if self.0.raw.tag != b'c' {
            return Ok(None);
        }
        let class = self.process().vm.reflected(self.id())?;
        self.process().class(class).map(Some)
    }

    /// If it is such as an `Integer`.
    pub(crate) fn unboxed(&self, class: &Arc<Class>) -> Result<Option<Raw>> {
        let is_a_box = BOXES.iter().any(|(_, descriptor)| *descriptor == class.descriptor);
        Ok(if is_a_box { self.field(class, "value")?.map(|value| value.raw()) } else { None })
    }

    /// `class` is its own, or an ancestor. `None` if there is no such field.
    pub(crate) fn field(&self, class: &Arc<Class>, name: &str) -> Result<Option<Value>> {
        let Some((_, field)) = self.process().field(class, name)? else { return Ok(None) };
        Ok(self.process().values(self.process().vm.get(Holder::Object(self.id()), &[field.id])?).pop())
    }

    pub(crate) fn text_field(&self, class: &Arc<Class>, name: &str) -> Result<Option<String>> {
        self.field(class, name)?.and_then(Value::object).map_or(Ok(None), |object| object.text())
    }

    /// The array in which a collection of `class` keeps its content, and its size.
    pub(crate) fn content(&self, class: &Arc<Class>, array: &str) -> Result<Option<(Self, u32)>> {
        let size = self.field(class, "size")?.map(|size| size.raw().bits as u32);
        Ok(self.field(class, array)?.and_then(Value::object).zip(size))
    }

    /// If it is an `ArrayList`.
    pub(crate) fn as_list(&self) -> Result<Option<(Self, u32)>> {
        let list =
            self.process().lineage(&self.class()?)?.into_iter().find(|class| class.name == "java.util.ArrayList");
        list.map_or(Ok(None), |list| self.content(&list, "elementData"))
    }

    pub(crate) fn length(&self) -> Result<u32> {
        self.process().vm.length(self.id())
    }

    pub(crate) fn items(&self, first: u32, count: u32) -> Result<Vec<Value>> {
        Ok(self.process().values(self.process().vm.items(self.id(), first, count)?))
    }

    /// Of an exception: its class, and its message if it has one.
    pub(crate) fn class_and_message(&self) -> Result<(String, Option<String>)> {
        let class = self.class()?;
        Ok((class.name.clone(), self.text_field(&class, "detailMessage")?.map(|text| super::shortened(text, 1000))))
    }
}
