//! A place where a feature keeps its own state, so that the engine need not know its type.

use std::{
    any::{Any, TypeId},
    collections::HashMap,
    sync::Arc,
};

/// At most one value of each type. A clone shares the values that are there, and not those that are added later.
#[derive(Clone, Default)]
pub(crate) struct Extensions(HashMap<TypeId, Arc<dyn Any + Send + Sync>>);

impl Extensions {
    pub(crate) fn insert<T: Any + Send + Sync>(&mut self, value: Arc<T>) {
        self.0.insert(TypeId::of::<T>(), value);
    }

    pub(crate) fn get<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        self.0.get(&TypeId::of::<T>())?.clone().downcast().ok()
    }
}
