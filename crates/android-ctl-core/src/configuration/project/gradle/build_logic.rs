//! A project's own Gradle code, in `buildSrc` and included builds: its constants, and plugins that set an app's id.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use super::{SETTINGS, script::Statement};
use crate::{
    configuration::project::{
        files,
        tokens::{
            Language,
            Token::{self, Mark, Newline, Text, Word},
            tokens,
        },
    },
    types::Result,
};

const MOST_SOURCES: usize = 5_000;
const EXTENSIONS: [&str; 5] = ["kt", "kts", "gradle", "groovy", "java"];

struct SourceFile {
    path: PathBuf,
    tokens: Vec<Token>,
    lines: Vec<usize>,
}

#[derive(Default)]
pub(super) struct BuildLogic {
    sources: Vec<SourceFile>,
    /// The id of each alias in the version catalog.
    aliases: HashMap<String, String>,
}

/// A name without its punctuation and letter case, in which an id, an alias and a class of one plugin differ.
fn normalized(name: &str) -> String {
    name.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase()
}

impl SourceFile {
    fn read(path: PathBuf) -> Result<Self> {
        let language = if path.extension().is_some_and(|it| it == "kt" || it == "kts") {
            Language::Kotlin
        } else {
            Language::Groovy
        };
        let (tokens, lines) = tokens(&files::read(&path)?, language).into_iter().unzip();
        Ok(Self { path, tokens, lines })
    }

    fn is_a_build_script(&self) -> bool {
        self.path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("build.gradle"))
    }

    /// The names by which other code can use it: its classes and functions, and its plugin id if it is a script.
    fn names(&self) -> impl Iterator<Item = String> {
        let file =
            self.path.file_name().and_then(|name| name.to_str()?.split_once(".gradle")).map(|(id, _)| normalized(id));
        let declared =
            self.tokens.iter().enumerate().filter_map(|(at, token)| match (token.name()?, &self.tokens[at + 1..]) {
                ("fun", _) if at > 0 && self.tokens[at - 1].name() == Some("override") => None,
                ("class" | "object", [Word(name), ..]) => Some(name.as_str()),
                ("fun" | "def" | "void", rest) => {
                    rest.iter().take(20).take_while(|it| **it != Mark('(')).last()?.name()
                }
                _ => None,
            });
        file.into_iter().chain(declared.filter(|name| *name != "apply").map(normalized))
    }

    /// The line on which it sets an id or a suffix, as opposed to declaring or copying one.
    fn sets_an_id(&self) -> Option<usize> {
        let is_id = |token: &Token| {
            let Word(name) = token else { return false };
            ["applicationid", "applicationidsuffix"].contains(&name.to_lowercase().trim_start_matches("set"))
        };
        let sets = |at: usize| {
            let rest = self.tokens[at + 1..]
                .split(|token| matches!(token, Newline | Mark(';' | '}')))
                .next()
                .unwrap_or_default();
            let is_declared = at > 0 && matches!(self.tokens[at - 1].name(), Some("val" | "var"));
            let is_set = match rest {
                [Mark('='), Mark('='), ..] => false,
                [Mark('.'), Word(call), ..] => call == "set",
                [Mark('=' | '(' | '+') | Text(_) | Word(_), ..] => true,
                _ => false,
            };
            is_set && !is_declared && !is_a_copy(rest)
        };
        (0..self.tokens.len()).find(|at| is_id(&self.tokens[*at]) && sets(*at)).map(|at| self.lines[at])
    }

    /// Each constant outside a function, with the objects that it is in.
    fn constants(&self) -> Vec<(Vec<&str>, &[Token])> {
        let mut scopes = Vec::<Option<&str>>::new();
        let mut opening = None;
        let mut found = Vec::new();
        for (at, token) in self.tokens.iter().enumerate() {
            match (token, &self.tokens[at + 1..]) {
                (Word(kind), [Word(name), ..]) if kind == "object" || kind == "class" => opening = Some(name.as_str()),
                (Word(kind), [Mark('{'), ..]) if kind == "object" => opening = Some(""),
                (Mark('{'), _) => scopes.push(opening.take()),
                (Mark('}'), _) => _ = scopes.pop(),
                (Word(kind), [Word(name), Mark('='), rest @ ..] | [Word(name), Mark(':'), _, Mark('='), rest @ ..])
                    if kind == "val" || kind == "String" && at > 0 && self.tokens[at - 1].name() == Some("final") =>
                {
                    let Some(outer) = scopes.iter().copied().collect::<Option<Vec<_>>>() else { continue };
                    let end =
                        rest.iter().position(|token| matches!(token, Newline | Mark(';' | '}'))).unwrap_or(rest.len());
                    let continues = matches!(rest.get(end + 1), Some(Mark('.' | '+')));
                    let path = outer.into_iter().filter(|name| !name.is_empty()).chain([name.as_str()]).collect();
                    found.push((path, if continues { &[] } else { &rest[..end] }));
                }
                _ => {}
            }
        }
        found
    }
}

/// As in `applicationId = variant.applicationId`, which gives the id to a task.
pub(super) fn is_a_copy(value: &[Token]) -> bool {
    let value = value.strip_suffix(&[Mark(')')]).unwrap_or(value);
    matches!(value, [.., Word(from), Mark('.'), Word(name)] if from == "variant" && name == "applicationId")
        && !value.iter().any(|token| matches!(token, Text(_) | Mark('+')))
}

/// The source files of `buildSrc`, and of the builds that the settings include.
fn find_sources(root: &Path) -> Result<Vec<PathBuf>> {
    let settings = files::first_in(root, SETTINGS).map(SourceFile::read).transpose()?;
    let included = settings.iter().flat_map(|settings| settings.tokens.windows(3)).filter_map(|words| match words {
        [Word(call), Mark('('), Text(folder)] | [Word(call), Text(folder), _] if call == "includeBuild" => {
            Some(folder.as_str())
        }
        _ => None,
    });
    let folders =
        included.chain(["buildSrc"]).filter(|folder| !folder.contains("node_modules") && !folder.contains('$'));
    let is_searched = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !name.starts_with('.') && name != "test" && !(name == "build" && entry.depth() <= 2)
    };
    let entries = folders
        .flat_map(|folder| walkdir::WalkDir::new(root.join(folder)).into_iter().filter_entry(is_searched))
        .flatten();
    let is_source = |path: &PathBuf| {
        path.extension().is_some_and(|it| EXTENSIONS.iter().any(|known| it == *known)) && path.is_file()
    };
    let paths: Vec<_> = entries.map(walkdir::DirEntry::into_path).filter(is_source).take(MOST_SOURCES + 1).collect();
    if paths.len() > MOST_SOURCES {
        return Err(files::refusal(root, &format!("has more than the limit of {MOST_SOURCES} files of build logic")));
    }
    Ok(paths)
}

/// The id of each plugin alias in the version catalog.
fn read_plugin_aliases(root: &Path) -> Result<HashMap<String, String>> {
    let text = files::first_in(root, ["gradle/libs.versions.toml"]).map(|file| files::read(&file)).transpose()?;
    let catalog: toml_edit::DocumentMut = text.unwrap_or_default().parse().unwrap_or_default();
    let plugins = catalog.get("plugins").and_then(toml_edit::Item::as_table).into_iter().flatten();
    let id_of = |plugin: &toml_edit::Item| {
        Some(normalized(plugin.as_str().or_else(|| plugin.get("id")?.as_str())?.split(':').next()?))
    };
    Ok(plugins.filter_map(|(alias, plugin)| Some((normalized(alias), id_of(plugin)?))).collect())
}

impl BuildLogic {
    /// Reads the logic of the build whose settings are in `root`.
    pub(super) fn read(root: &Path) -> Result<Self> {
        let paths = find_sources(root)?;
        let aliases = read_plugin_aliases(root)?;
        Ok(Self { sources: paths.into_iter().map(SourceFile::read).collect::<Result<_>>()?, aliases })
    }

    /// By each way to name them, such as `Ids.APP` and `APP`. A name that two share has no value.
    pub(super) fn constants(&self) -> HashMap<String, Vec<Token>> {
        let mut found = HashMap::<String, Vec<Token>>::new();
        for (path, value) in
            self.sources.iter().filter(|source| !source.is_a_build_script()).flat_map(SourceFile::constants)
        {
            for start in 0..path.len() {
                found.entry(path[start..].join(".")).and_modify(Vec::clear).or_insert_with(|| value.to_vec());
            }
        }
        found
    }

    /// The words and texts of some code, with the plugin that each `libs.plugins.…` stands for.
    fn mentions(&self, tokens: &[Token]) -> Vec<String> {
        let dotted = |at: usize| {
            let parts = tokens[at + 1..]
                .chunks(2)
                .map_while(|pair| if let [Mark('.'), Word(part)] = pair { Some(part) } else { None });
            parts
                .filter(|part| !["get", "asProvider", "pluginId"].contains(&part.as_str()))
                .map(|part| normalized(part))
                .collect::<String>()
        };
        let aliases = (0..tokens.len()).filter(|at| tokens[*at].name() == Some("plugins")).map(dotted);
        let words: Vec<_> = tokens.iter().filter_map(Token::name).map(normalized).chain(aliases).collect();
        let ids: Vec<_> = words.iter().filter_map(|word| self.aliases.get(word)).cloned().collect();
        [words, ids].concat()
    }

    /// Each plugin's id, with its class.
    fn plugins(&self) -> Vec<(String, String)> {
        let mut found = Vec::new();
        for script in self.sources.iter().filter(|source| source.is_a_build_script()) {
            for block in script.tokens.split(|token| matches!(token, Mark('{' | '}'))) {
                let value = |key: &str| {
                    block.split(|token| *token == Newline).find(|line| line.first().and_then(Token::name) == Some(key))
                };
                let Some((id, class)) = value("id").zip(value("implementationClass")) else { continue };
                let class = class.last().and_then(Token::name).and_then(|name| name.rsplit('.').next()).map(normalized);
                let ids = self
                    .mentions(&id[1..])
                    .into_iter()
                    .filter(|word| !["libs", "plugins", "get", "pluginid"].contains(&&**word));
                found.extend(ids.zip(std::iter::repeat(class.unwrap_or_default())));
            }
        }
        found
    }

    /// Where code that `script` applies or calls sets an id. Only Gradle could tell to what.
    pub(super) fn where_id_is_set(&self, script: &[Statement]) -> Option<(&Path, usize)> {
        let own =
            script.iter().flat_map(|it| it.path.iter().map(|name| normalized(name)).chain(self.mentions(&it.value)));
        let mut wanted: HashSet<_> = own.collect();
        let plugins = self.plugins();
        let mut unused: Vec<_> = self.sources.iter().filter(|source| !source.is_a_build_script()).collect();
        loop {
            let classes: Vec<_> =
                plugins.iter().filter(|(id, _)| wanted.contains(id)).map(|(_, class)| class.clone()).collect();
            wanted.extend(classes);
            let used: Vec<_> =
                unused.extract_if(.., |source| source.names().any(|name| wanted.contains(&name))).collect();
            if used.is_empty() {
                return None;
            }
            if let Some(location) = used.iter().find_map(|source| Some((&*source.path, source.sets_an_id()?))) {
                return Some(location);
            }
            wanted.extend(used.iter().flat_map(|source| self.mentions(&source.tokens)));
        }
    }
}
