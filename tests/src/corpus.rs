//! Output captured from real devices. It is other people's data, so it lies beside the repository and not in it.

use std::{
    env, fs,
    io::{Write, stderr},
    path::{Path, PathBuf},
};

/// A folder of the corpus, or `None` after saying that the test is skipped. In CI a missing corpus is a failure.
pub fn folder(name: &str) -> Option<PathBuf> {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus");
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
