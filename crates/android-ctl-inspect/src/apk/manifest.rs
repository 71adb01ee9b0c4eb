//! A manifest's tags, with the attributes that matter here.

use android_ctl_core::apk::binary_xml::{self, Value};

use super::resources::Resources;

const MOST_TAGS: usize = 50_000;
const MOST_TEXT: usize = 16 << 20;

/// Android knows its attributes by their ids, and obfuscators remove the names.
const ATTRIBUTES: [(&str, u32); 24] = [
    ("label", 0x001),
    ("name", 0x003),
    ("permission", 0x006),
    ("enabled", 0x00e),
    ("debuggable", 0x00f),
    ("exported", 0x010),
    ("process", 0x011),
    ("authorities", 0x018),
    ("scheme", 0x027),
    ("host", 0x028),
    ("port", 0x029),
    ("path", 0x02a),
    ("pathPrefix", 0x02b),
    ("pathPattern", 0x02c),
    ("minSdkVersion", 0x20c),
    ("versionCode", 0x21b),
    ("versionName", 0x21c),
    ("targetSdkVersion", 0x270),
    ("testOnly", 0x272),
    ("required", 0x28e),
    ("autoVerify", 0x4ee),
    ("versionCodeMajor", 0x576),
    ("pathSuffix", 0x61e),
    ("pathAdvancedPattern", 0x620),
];

pub(super) struct Element {
    pub(super) name: String,
    attributes: Vec<(&'static str, Value)>,
    children: Vec<Element>,
}

/// The root. Tags below an intent filter's are left out. `None` if it is damaged or too large.
pub(super) fn read(bytes: &[u8], resources: &Resources) -> Option<Element> {
    let mut roots = Vec::<Element>::new();
    let mut tags = 0;
    let mut text = 0;
    binary_xml::walk(bytes, |tag| {
        tags += 1;
        if tags > MOST_TAGS || text > MOST_TEXT {
            return None;
        }
        if tag.depth > 4 {
            return Some(());
        }
        let found = ATTRIBUTES
            .into_iter()
            .filter_map(|(name, id)| Some((name, resources.resolve(tag.by_id(0x0101_0000 | id)?))));
        let package = tag.by_name("package").map(|package| ("package", Value::Text(package)));
        let element = Element {
            name: tag.name().unwrap_or_default(),
            attributes: found.chain(package).collect(),
            children: Vec::new(),
        };
        let length = |(_, value): &(_, Value)| if let Value::Text(text) = value { text.len() } else { 0 };
        text += element.name.len() + element.attributes.iter().map(length).sum::<usize>();
        let mut siblings = &mut roots;
        for _ in 0..tag.depth {
            siblings = &mut siblings.last_mut()?.children;
        }
        siblings.push(element);
        Some(())
    })?;
    roots.pop()
}

impl Element {
    pub(super) fn children(&self) -> impl Iterator<Item = &Self> + Clone {
        self.children.iter()
    }

    pub(super) fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> + Clone {
        self.children().filter(move |child| child.name == name)
    }

    /// The `name` of each such child.
    pub(super) fn names<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = String> {
        self.all(tag).filter_map(|child| child.text("name"))
    }

    fn value(&self, name: &str) -> Option<&Value> {
        self.attributes.iter().find(|(other, _)| *other == name).map(|(_, value)| value)
    }

    pub(super) fn text(&self, name: &str) -> Option<String> {
        Some(match self.value(name)? {
            Value::Text(text) => text.clone(),
            Value::Number(number) => number.to_string(),
            Value::Flag(flag) => flag.to_string(),
            Value::Reference(id) => format!("@{id:08x}"),
        })
    }

    pub(super) fn number(&self, name: &str) -> Option<u32> {
        self.value(name)?.clone().number()
    }

    pub(super) fn flag(&self, name: &str) -> Option<bool> {
        match self.value(name)? {
            Value::Flag(flag) => Some(*flag),
            Value::Number(number) => Some(*number != 0),
            _ => None,
        }
    }
}
