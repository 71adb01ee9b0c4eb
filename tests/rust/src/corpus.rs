//! Output captured from real devices. It is other people's data, so it lies beside the repository and not in it.

use std::{
    collections::BTreeMap,
    env, fs,
    io::{Write, stderr},
    path::{Path, PathBuf},
};

/// A folder of the corpus, or `None` after saying that the test is skipped. In CI a missing corpus is a failure.
pub fn folder(name: &str) -> Option<PathBuf> {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
    let folder = env::var_os("ANDROID_CTL_TEST_CORPUS").map_or_else(beside, PathBuf::from).join(name);
    if folder.is_dir() {
        return Some(folder);
    }
    assert!(env::var_os("CI").is_none(), "there is no corpus at {}", folder.display());
    // Not `eprintln!`, whose output a passing test hides.
    _ = writeln!(stderr(), "SKIPPED {}: no corpus at {}", std::thread::current().name().unwrap(), folder.display());
    None
}

/// The name and content of each screen dump.
pub fn screens() -> Option<Vec<(String, Vec<u8>)>> {
    let paths = fs::read_dir(folder("ui")?).unwrap().map(|entry| entry.unwrap().path());
    let dumps = paths.filter(|path| path.extension().is_some_and(|extension| extension == "xml"));
    let mut screens: Vec<_> =
        dumps.map(|path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), fs::read(&path).unwrap())).collect();
    screens.sort();
    assert!(!screens.is_empty());
    Some(screens)
}

/// For each file of command output under `folder`: its content and its model-labelled values.
pub fn labelled(folder: &str) -> Option<Vec<(String, BTreeMap<String, String>)>> {
    let root = self::folder("text")?;
    let mut files: BTreeMap<String, BTreeMap<String, String>> = BTreeMap::new();
    for line in fs::read_to_string(root.join("EXPECTED.tsv")).unwrap().lines().filter(|line| line.starts_with(folder)) {
        let [file, key, value] = line.splitn(3, '\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        files.entry(file.to_owned()).or_default().insert(key.to_owned(), value.to_owned());
    }
    assert!(!files.is_empty());
    Some(files.into_iter().map(|(file, values)| (fs::read_to_string(root.join(file)).unwrap(), values)).collect())
}
