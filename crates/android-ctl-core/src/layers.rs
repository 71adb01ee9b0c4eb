//! Holds the architecture: every import goes to a lower layer, and no two subjects of a layer need each other.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    iter::Peekable,
    path::Path,
};

use regex::Regex;

/// From the bottom up.
const LAYERS: [&str; 12] = [
    "types",
    "backend",
    "android",
    "screen",
    "apk",
    "transport",
    "policy",
    "host_files",
    "configuration",
    "engine",
    "ops",
    "workspace",
];
/// The layers that are collections. The files of any other make up one thing, and may refer to each other.
const COLLECTIONS: [&str; 3] = ["transport", "ops", "workspace"];
/// What stands beside the layers.
const OUTSIDE: [&str; 4] = ["lib", "layers", "testing", "fuzzing"];

type ModulePath = Vec<String>;

struct Source {
    module: ModulePath,
    text: String,
}

impl Source {
    fn new(file: &str, text: &str) -> Self {
        let module = file.trim_end_matches(".rs").split(['/', '\\']).filter(|name| *name != "mod");
        // Comments link to public names, and so do exported macros.
        let text = Regex::new(r"(?m)^\s*//.*$|\$crate").unwrap().replace_all(text, "").into_owned();
        Self { module: module.map(str::to_owned).collect(), text }
    }

    /// Every path into this crate that the file names, from the crate's root.
    fn paths(&self) -> Vec<ModulePath> {
        let token = Regex::new(r"\w+|::|\S").unwrap();
        let mut tokens = token.find_iter(&self.text).map(|found| found.as_str()).peekable();
        let mut paths = Vec::new();
        while let Some(first) = tokens.next() {
            let start = match first {
                "crate" => Vec::new(),
                "self" => self.module.clone(),
                "super" => self.module[..self.module.len() - 1].to_vec(),
                _ => continue,
            };
            if tokens.next_if_eq(&"::").is_some() {
                read_tree(&mut tokens, start, &mut paths);
            }
        }
        paths
    }
}

/// Reads what follows a `::`: a name and its rest, or a list in braces.
fn read_tree<'a>(
    tokens: &mut Peekable<impl Iterator<Item = &'a str>>,
    mut path: ModulePath,
    all: &mut Vec<ModulePath>,
) {
    match tokens.next() {
        Some("{") => {
            while tokens.next_if_eq(&"}").is_none() {
                read_tree(tokens, path.clone(), all);
                while tokens.next_if(|token| ![",", "}"].contains(token)).is_some() {}
                tokens.next_if_eq(&",");
            }
            return;
        }
        Some("super") => _ = path.pop(),
        Some("self" | "*") | None => {}
        Some(name) => path.push(name.to_owned()),
    }
    if tokens.next_if_eq(&"::").is_some() { read_tree(tokens, path, all) } else { all.push(path) }
}

fn sources() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let files = files.filter(|file| file.extension().is_some_and(|extension| extension == "rs"));
    let read = |file: &Path| {
        Source::new(file.strip_prefix(&root).unwrap().to_str().unwrap(), &fs::read_to_string(file).unwrap())
    };
    files.map(|file| read(&file)).filter(|source| !OUTSIDE.contains(&source.module[0].as_str())).collect()
}

fn wrong_way_imports(sources: &[Source]) -> Vec<String> {
    let height = |name: &str| LAYERS.iter().position(|layer| *layer == name);
    let gate_impl = Regex::new(r"impl (Context|Permit)\b").unwrap();
    let mut faults = Vec::new();
    for source in sources {
        let name = source.module.join("::");
        let own = height(&source.module[0]).unwrap_or_else(|| panic!("{name} is in no layer"));
        for path in source.paths().iter().filter(|path| path.first().is_some_and(|first| first != "testing")) {
            // A name at the root is one of lib.rs's re-exports, which would hide where it comes from.
            if height(&path[0]).is_none_or(|other| other > own) {
                faults.push(format!("{name} uses {}", path.join("::")));
            }
        }
        // The engine could call such a method with no import to show it.
        if source.module[0] != "engine" && gate_impl.is_match(&source.text) {
            faults.push(format!("{name} extends the gate"));
        }
    }
    faults
}

/// The subjects of `layer` that are in a cycle, or depend on one, with those of them that each uses.
fn tangled_subjects(sources: &[Source], layer: &str) -> BTreeMap<String, BTreeSet<String>> {
    let (index, files): (Vec<_>, Vec<_>) =
        sources.iter().filter(|source| source.module[0] == layer).partition(|source| source.module.len() == 1);
    let exports = index.iter().flat_map(|index| index.paths()).filter(|path| path.len() > 2 && path[0] == layer);
    let homes: BTreeMap<_, _> = exports.map(|path| (path[path.len() - 1].clone(), path[1].clone())).collect();
    let mut uses = BTreeMap::<_, BTreeSet<_>>::new();
    for file in files {
        let paths = file.paths().into_iter().filter(|path| path.len() > 1 && path[0] == layer);
        let others = paths.map(|path| homes.get(&path[1]).unwrap_or(&path[1]).clone());
        uses.entry(file.module[1].clone()).or_default().extend(others.filter(|other| *other != file.module[1]));
    }
    loop {
        let remaining: BTreeSet<_> = uses.keys().cloned().collect();
        uses.retain(|_, others| {
            others.retain(|other| remaining.contains(other));
            !others.is_empty()
        });
        if uses.len() == remaining.len() {
            return uses;
        }
    }
}

#[test]
fn a_layer_imports_only_from_those_below_it() {
    assert_eq!(wrong_way_imports(&sources()), [""; 0]);
}

#[test]
fn no_subjects_of_a_layer_are_in_a_cycle() {
    let sources = sources();
    for layer in COLLECTIONS {
        assert_eq!(tangled_subjects(&sources, layer), BTreeMap::new(), "in {layer}");
    }
}

#[test]
fn each_kind_of_fault_is_found() {
    let sources = [
        Source::new("policy/mod.rs", "use crate::{types::Risk, engine::{self, Call as C}};"),
        Source::new("screen/diff.rs", "fn f() -> crate::Error { super::super::ops::ui::f() }"),
        Source::new("ops/mod.rs", "pub use self::apps::Install;"),
        Source::new("ops/apps/mod.rs", "use super::ui::Tap;\nimpl Context {}"),
        Source::new("ops/ui/tap.rs", "use crate::ops::{Install, lookup};"),
        Source::new("ops/lookup.rs", "use crate::engine::Context;"),
    ];
    let expected = [
        "policy uses engine",
        "policy uses engine::Call",
        "screen::diff uses Error",
        "screen::diff uses ops::ui::f",
        "ops::apps extends the gate",
    ];
    assert_eq!(wrong_way_imports(&sources), expected);
    assert_eq!(Vec::from_iter(tangled_subjects(&sources, "ops").into_keys()), ["apps", "ui"]);
}
