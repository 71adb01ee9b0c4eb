//! Small APKs with a real binary manifest. They have no code and no signature, so a real device refuses them.

use std::io::{Cursor, Write};

use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

const NAMESPACE: &str = "http://schemas.android.com/apk/res/android";
const NONE: u32 = u32::MAX;
/// Android's attributes with their resource ids, in the order of the ids, in which a tag has to list them.
const ATTRIBUTES: [(&str, u32); 13] = [
    ("name", 0x0101_0003),
    ("debuggable", 0x0101_000f),
    ("process", 0x0101_0011),
    ("scheme", 0x0101_0027),
    ("host", 0x0101_0028),
    ("pathPrefix", 0x0101_002b),
    ("minSdkVersion", 0x0101_020c),
    ("versionCode", 0x0101_021b),
    ("versionName", 0x0101_021c),
    ("targetSdkVersion", 0x0101_0270),
    ("testOnly", 0x0101_0272),
    ("autoVerify", 0x0101_04ee),
    ("versionCodeMajor", 0x0101_0576),
];

#[derive(Debug, Clone)]
enum Value {
    Text(String),
    Number(u32),
    Reference(u32),
    True,
}

type Attributes = Vec<(&'static str, Value)>;

/// An APK in the making.
#[derive(Debug, Clone, Default)]
pub struct Apk {
    manifest: Attributes,
    sdk: Attributes,
    application: Attributes,
    permissions: Vec<Attributes>,
    /// Each with the `data` tags of its filter for links.
    activities: Vec<(Attributes, Vec<Attributes>)>,
    padding: usize,
    utf8: bool,
}

impl Apk {
    pub fn new(package: &str) -> Self {
        Self { manifest: vec![("package", Value::Text(package.into()))], ..Self::default() }
    }

    /// The high half of `code` is `versionCodeMajor`. A name such as `@7f010000` is a reference to a resource.
    pub fn version(mut self, code: u64, name: &str) -> Self {
        let reference = name.strip_prefix('@').and_then(|id| u32::from_str_radix(id, 16).ok());
        self.manifest.retain(|(name, _)| !name.starts_with("version"));
        self.manifest.push(("versionCode", Value::Number(code as u32)));
        self.manifest.push(("versionName", reference.map_or(Value::Text(name.into()), Value::Reference)));
        self.manifest.extend((code >> 32 > 0).then_some(("versionCodeMajor", Value::Number((code >> 32) as u32))));
        self
    }

    pub fn split(mut self, name: &str) -> Self {
        self.manifest.push(("split", Value::Text(name.into())));
        self
    }

    pub fn min_sdk(mut self, level: u32) -> Self {
        self.sdk.push(("minSdkVersion", Value::Number(level)));
        self
    }

    pub fn target_sdk(mut self, level: u32) -> Self {
        self.sdk.push(("targetSdkVersion", Value::Number(level)));
        self
    }

    pub fn debuggable(mut self) -> Self {
        self.application.push(("debuggable", Value::True));
        self
    }

    pub fn test_only(mut self) -> Self {
        self.application.push(("testOnly", Value::True));
        self
    }

    pub fn permission(mut self, name: &str) -> Self {
        self.permissions.push(vec![("name", Value::Text(name.into()))]);
        self
    }

    /// An activity that opens app links. Each of `data` is an attribute in a tag of its own.
    pub fn activity(mut self, name: &str, process: &str, data: &[(&'static str, &str)]) -> Self {
        let attributes = vec![("name", Value::Text(name.into())), ("process", Value::Text(process.into()))];
        self.activities
            .push((attributes, data.iter().map(|(name, text)| vec![(*name, Value::Text(text.to_string()))]).collect()));
        self
    }

    /// Makes the file larger by this many bytes.
    pub fn padding(mut self, bytes: usize) -> Self {
        self.padding = bytes;
        self
    }

    /// Writes the manifest's strings in UTF-8, as some tools do, instead of UTF-16.
    pub fn utf8(mut self) -> Self {
        self.utf8 = true;
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        zip(&[("AndroidManifest.xml", &self.manifest()), ("assets/padding", &vec![0; self.padding])])
    }

    /// The binary `AndroidManifest.xml` alone.
    pub fn manifest(&self) -> Vec<u8> {
        let mut strings = Strings(ATTRIBUTES.iter().map(|(name, _)| name.to_string()).collect());
        let namespace = words(&[strings.index("android"), strings.index(NAMESPACE)]);
        let mut children = strings.element("uses-sdk", &self.sdk, &[]);
        for permission in &self.permissions {
            children.extend(strings.element("uses-permission", permission, &[]));
        }
        let mut activities = Vec::new();
        for (attributes, data) in &self.activities {
            let named = |name: &str| vec![("name", Value::Text(format!("android.intent.{name}")))];
            let mut tags = strings.element("action", &named("action.VIEW"), &[]);
            tags.extend(strings.element("category", &named("category.BROWSABLE"), &[]));
            tags.extend(data.iter().flat_map(|data| strings.element("data", data, &[])));
            let filter = strings.element("intent-filter", &vec![("autoVerify", Value::True)], &tags);
            activities.extend(strings.element("activity", attributes, &filter));
        }
        children.extend(strings.element("application", &self.application, &activities));
        let root = strings.element("manifest", &self.manifest, &children);
        let ids = chunk(0x0180, &[], &words(&ATTRIBUTES.map(|(_, id)| id)));
        let body = [strings.pool(self.utf8), ids, node(0x0100, &namespace), root, node(0x0101, &namespace)];
        chunk(0x0003, &[], &body.concat())
    }
}

/// A zip file whose members are not compressed.
pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    zip_with(CompressionMethod::Stored, entries)
}

pub fn zip_with(method: CompressionMethod, entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        writer.start_file(*name, SimpleFileOptions::default().compression_method(method)).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

struct Strings(Vec<String>);

impl Strings {
    fn index(&mut self, text: &str) -> u32 {
        let known = self.0.iter().position(|known| known == text);
        known.unwrap_or_else(|| {
            self.0.push(text.into());
            self.0.len() - 1
        }) as u32
    }

    fn element(&mut self, name: &str, attributes: &Attributes, children: &[u8]) -> Vec<u8> {
        let name = self.index(name);
        let mut attributes: Vec<_> = attributes.iter().map(|(name, value)| (self.index(name), value)).collect();
        attributes.sort_by_key(|(name, _)| *name);
        // The attributes start at 20 and take 20 bytes each.
        let mut start = vec![NONE, name, 20 << 16 | 20, attributes.len() as u32, 0];
        for (name, value) in attributes {
            let namespace = if (name as usize) < ATTRIBUTES.len() { self.index(NAMESPACE) } else { NONE };
            let (written, kind, data) = match value {
                Value::Text(text) => (self.index(text), 0x03, self.index(text)),
                Value::Number(number) => (NONE, 0x10, *number),
                Value::Reference(id) => (NONE, 0x01, *id),
                Value::True => (NONE, 0x12, u32::MAX),
            };
            start.extend([namespace, name, written, kind << 24 | 8, data]);
        }
        [&node(0x0102, &words(&start)), children, &node(0x0103, &words(&[NONE, name]))].concat()
    }

    fn pool(&self, utf8: bool) -> Vec<u8> {
        let (mut offsets, mut data) = (Vec::new(), Vec::new());
        for text in &self.0 {
            offsets.push(data.len() as u32);
            let units: Vec<_> = text.encode_utf16().collect();
            if utf8 {
                for length in [units.len(), text.len()] {
                    data.extend((length > 0x7f).then_some(0x80 | (length >> 8) as u8));
                    data.push(length as u8);
                }
                data.extend(text.bytes().chain([0]));
            } else {
                data.extend([&[units.len() as u16], &units[..], &[0]].concat().into_iter().flat_map(u16::to_le_bytes));
            }
        }
        data.resize(data.len().next_multiple_of(4), 0);
        let count = offsets.len() as u32;
        chunk(0x0001, &[count, 0, u32::from(utf8) << 8, 28 + 4 * count, 0], &[words(&offsets), data].concat())
    }
}

/// A chunk whose header holds a line number and no comment.
fn node(kind: u32, body: &[u8]) -> Vec<u8> {
    chunk(kind, &[1, NONE], body)
}

fn chunk(kind: u32, header: &[u32], body: &[u8]) -> Vec<u8> {
    let header_size = 8 + 4 * header.len() as u32;
    [&words(&[header_size << 16 | kind, header_size + body.len() as u32]), &words(header), body].concat()
}

fn words(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}
