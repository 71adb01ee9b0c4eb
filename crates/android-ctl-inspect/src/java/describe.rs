//! A value as JSON, from its fields alone: `toString` could change the app, or hang it.

use std::sync::Arc;

use android_ctl_core::Result;
use serde_json::{Map, Value as Json};

use super::{Argument, Class, Object, Value, fit::LARGEST_EXACT, shortened};
use crate::{dex::flags, jdwp::Holder};

/// The key of an object's class.
const CLASS: &str = "@";
const MORE: &str = "…";
const PLATFORM: [&str; 8] = ["java.", "javax.", "jdk.", "sun.", "android.", "androidx.", "com.android.", "dalvik."];
const MOST_BUCKETS: u32 = 4096;

pub(crate) struct Describer {
    /// Each costs a round trip or more.
    objects_left: usize,
    most_items: u32,
    longest_text: usize,
    text_left: usize,
}

impl Describer {
    /// For what someone asked to see.
    pub(crate) fn full() -> Self {
        Self { objects_left: 1000, most_items: 100, longest_text: 10_000, text_left: 100_000 }
    }

    /// Lower limits, for a hooked call, whose thread is stopped meanwhile.
    pub(crate) fn brief() -> Self {
        Self { objects_left: 60, most_items: 20, longest_text: 1000, text_left: 10_000 }
    }

    /// `depth` is how many levels of objects show their fields.
    pub(crate) fn describe(&mut self, value: &Value, depth: u32) -> Result<Json> {
        self.argument(&value.clone().into(), depth)
    }

    pub(crate) fn argument(&mut self, argument: &Argument, depth: u32) -> Result<Json> {
        Ok(match argument {
            Argument::Exact(raw) => self.argument(&(*raw).into(), depth)?,
            Argument::Null => Json::Null,
            Argument::Boolean(truth) => (*truth).into(),
            Argument::Integer(n) if n.unsigned_abs() <= LARGEST_EXACT => (*n).into(),
            Argument::Integer(n) => n.to_string().into(),
            Argument::Real(x) if x.is_finite() => (*x).into(),
            Argument::Real(x) => x.to_string().replace("inf", "Infinity").into(),
            Argument::Text(text) => {
                let text = shortened(text.clone(), self.longest_text.min(self.text_left.max(100)));
                self.text_left = self.text_left.saturating_sub(text.len());
                text.into()
            }
            Argument::List(items) => items.iter().map(|item| self.argument(item, depth)).collect::<Result<_>>()?,
            Argument::Object(_) if self.objects_left == 0 => MORE.into(),
            Argument::Object(object) => {
                self.objects_left -= 1;
                self.object(object, depth)?
            }
        })
    }

    fn object(&mut self, object: &Object, depth: u32) -> Result<Json> {
        if let Some(text) = object.text()? {
            return self.argument(&Argument::Text(text), depth);
        } else if let Some(class) = object.reflected()? {
            return Ok(format!("class {}", class.name).into());
        }
        let class = object.class()?;
        let lineage = object.process().lineage(&class)?;
        let ancestor = |name: &str| lineage.iter().find(|class| class.name == name);
        let mut fields = Map::from_iter([(CLASS.to_owned(), class.name.clone().into())]);
        if let Some(primitive) = object.unboxed(&class)? {
            return self.argument(&primitive.into(), depth);
        } else if let Some(root) = ancestor("java.lang.Enum") {
            return Ok(object.text_field(root, "name")?.into());
        }
        let Some(depth) = depth.checked_sub(1) else { return Ok(fields.into()) };
        if object.is_array() {
            return self.items(object, object.length()?, depth);
        } else if let Some((items, size)) =
            ancestor("java.util.ArrayList").map(|list| object.content(list, "elementData")).transpose()?.flatten()
        {
            return self.items(&items, size, depth);
        } else if let Some(map) = ancestor("java.util.HashMap") {
            if let Some((table, size)) = object.content(map, "table")? {
                let chains = match ancestor("java.util.LinkedHashMap") {
                    Some(linked) => (Vec::from_iter(object.field(linked, "head")?), "after"),
                    None => (table.items(0, table.length()?.min(MOST_BUCKETS))?, "next"),
                };
                self.entries(chains, size, depth, &mut fields)?;
            }
        } else {
            self.fields(object, &lineage, depth, &mut fields)?;
        }
        Ok(fields.into())
    }

    fn items(&mut self, array: &Object, size: u32, depth: u32) -> Result<Json> {
        let shown = size.min(self.most_items).min(array.length()?);
        let mut items = Vec::new();
        for item in &array.items(0, shown)? {
            items.push(self.describe(item, depth)?);
        }
        if size > shown {
            items.push(format!("{MORE} {} more", size - shown).into());
        }
        Ok(items.into())
    }

    /// `link` is the field that leads from an entry to the next.
    fn entries(
        &mut self,
        (chains, link): (Vec<Value>, &str),
        size: u32,
        depth: u32,
        shown: &mut Map<String, Json>,
    ) -> Result<()> {
        let mut count = 0;
        for first in chains {
            let mut next = first.object();
            while let Some(entry) = next.filter(|_| count < self.most_items && self.objects_left > 0) {
                let class = entry.class()?;
                let field = |name| entry.field(&class, name).map(|value| value.unwrap_or(Value::Null));
                let key = self.describe(&field("key")?, 0)?;
                let key = key.get(CLASS).unwrap_or(&key);
                let key = key.as_str().map_or_else(|| key.to_string(), str::to_owned);
                let key = if shown.contains_key(&key) { format!("{key} #{count}") } else { key };
                shown.insert(key, self.describe(&field("value")?, depth)?);
                next = field(link)?.object();
                count += 1;
            }
        }
        if size > count {
            shown.insert(MORE.to_owned(), format!("{} more", size - count).into());
        }
        Ok(())
    }

    /// An activity inherits hundreds, so of an app's object only the app's own are shown.
    fn fields(
        &mut self,
        object: &Object,
        lineage: &[Arc<Class>],
        depth: u32,
        shown: &mut Map<String, Json>,
    ) -> Result<()> {
        let is_the_apps = |class: &Arc<Class>| !PLATFORM.iter().any(|start| class.name.starts_with(start));
        let process = object.process();
        let has_own = lineage.iter().any(is_the_apps);
        let mut all = Vec::new();
        for class in lineage.iter().filter(|class| is_the_apps(class) || !has_own && class.name != "java.lang.Object") {
            all.extend(process.declared_fields(class)?.iter().filter(|field| !field.has(flags::STATIC)));
        }
        let hidden = all.split_off(all.len().min(self.most_items as usize * 2));
        let ids: Vec<_> = all.iter().map(|field| field.id).collect();
        for (field, value) in all.iter().zip(process.values(process.vm.get(Holder::Object(object.id()), &ids)?)) {
            let name =
                if shown.contains_key(&field.name) { format!("super.{}", field.name) } else { field.name.clone() };
            shown.insert(name, self.describe(&value, depth)?);
        }
        if !hidden.is_empty() {
            shown.insert(MORE.to_owned(), format!("{} more", hidden.len()).into());
        }
        Ok(())
    }
}
