//! toybox's file commands.

use android_ctl_core::backend::Output;
use sha2::{Digest, Sha256};

use super::{error_output, option, printed};
use crate::{
    disk::{Content, Disk, ErrnoMessage, IS_FOLDER, MISSING, Node, User},
    phone::Phone,
};

/// Goes on after a path that fails. `prefix` starts each error message, with `@` for the path.
fn for_each_path(paths: &[&str], prefix: &str, mut work: impl FnMut(&str) -> Result<Vec<u8>, ErrnoMessage>) -> Output {
    let mut output = printed("");
    for path in paths {
        match work(path) {
            Ok(bytes) => output.stdout.extend(bytes),
            Err(why) => fail(&mut output, &prefix.replace('@', path), why),
        }
    }
    output
}

fn change_each_path(paths: &[&str], prefix: &str, mut work: impl FnMut(&str) -> Result<(), ErrnoMessage>) -> Output {
    for_each_path(paths, prefix, |path| work(path).map(|()| Vec::new()))
}

fn fail(output: &mut Output, prefix: &str, why: ErrnoMessage) {
    output.stderr += &format!("{prefix}: {why}\n");
    output.exit_code = 1;
}

pub(super) fn run(phone: &mut Phone, user: &User, words: &[&str]) -> Option<Output> {
    let disk = &phone.disk;
    Some(match *words {
        ["stat", "-c", format, ref paths @ ..] | ["stat", "-L", "-c", format, ref paths @ ..] => {
            let follow = words.get(1) == Some(&"-L");
            for_each_path(paths, "stat: '@'", |path| Ok(stat(format, path, disk.node(user, path, follow)?).into()))
        }
        ["find", "-H", path, ref tests @ .., "-exec", "stat", "-c", format, "{}", "+"] => {
            find(disk, user, path, tests, format)
        }
        ["readlink", path] => match disk.node(user, path, false) {
            Ok(Node { content: Content::Link(target), .. }) => printed(format!("{target}\n")),
            _ => error_output("", 1),
        },
        ["realpath", path] => for_each_path(&[path], "realpath: @", |path| {
            disk.node(user, path, true)?;
            Ok(format!("/{}\n", disk.resolve(user, path, true)?.trim_start_matches('/')).into())
        }),
        ["cat", ref paths @ ..] => for_each_path(paths, "cat: @", |path| Ok(disk.read(user, path)?.to_vec())),
        ["tail", "-c", start, path] => {
            let skipped = start.strip_prefix('+')?.parse::<usize>().ok()?.saturating_sub(1);
            for_each_path(&[path], "tail: @", |path| {
                Ok(stream(disk, user, path)?.get(skipped..).unwrap_or_default().to_vec())
            })
        }
        ["sha256sum", ref paths @ ..] => for_each_path(paths, "sha256sum: @", |path| {
            let digits: String =
                Sha256::digest(stream(disk, user, path)?).iter().map(|byte| format!("{byte:02x}")).collect();
            Ok(format!("{digits}  {path}\n").into())
        }),
        ["mkdir", "-p", ref paths @ ..] => change_each_path(paths, "mkdir: '@'", |path| phone.make_folders(user, path)),
        ["rmdir", ref paths @ ..] => change_each_path(paths, "rmdir: @", |path| phone.remove_empty_folder(user, path)),
        ["rm", flags @ ("-f" | "-rf"), ref paths @ ..] => {
            change_each_path(paths, "rm: @", |path| match phone.disk.node(user, path, false) {
                Err(MISSING) => Ok(()),
                Ok(Node { content: Content::Folder, .. }) if flags == "-f" => Err(IS_FOLDER),
                _ => phone.remove(user, path),
            })
        }
        ["rm", path] => change_each_path(&[path], "rm: @", |path| phone.remove(user, path)),
        ["mv", "-f", ref sources @ .., to] => {
            let is_into = disk.node(user, to, true).is_ok_and(|node| node.content == Content::Folder);
            change_each_path(sources, "mv: bad '@'", |from| {
                let name = from.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
                phone.rename(user, from, &if is_into { format!("{to}/{name}") } else { to.to_owned() })
            })
        }
        ["chmod", mode, ref paths @ ..] => match u32::from_str_radix(mode, 8) {
            Ok(mode) => change_each_path(paths, "chmod: @", |path| phone.set_mode(user, path, mode)),
            Err(_) => error_output(format!("chmod: bad mode '{mode}'"), 1),
        },
        ["ln", "-s", target, path] => match phone.create(user, path, Content::Link(target.to_owned())) {
            Ok(()) => printed(""),
            Err(why) => error_output(format!("ln: cannot create symbolic link from '{target}' to '{path}': {why}"), 1),
        },
        _ => return None,
    })
}

/// `tail` and `sha256sum` take a folder for an empty file.
fn stream<'a>(disk: &'a Disk, user: &User, path: &str) -> Result<&'a [u8], ErrnoMessage> {
    disk.read(user, path).or_else(|why| if why == IS_FOLDER { Ok(&[]) } else { Err(why) })
}

fn stat(format: &str, path: &str, node: &Node) -> String {
    let (kind, size) = match &node.content {
        Content::File(bytes) => (0o100_000, bytes.len()),
        Content::Folder => (0o040_000, 4096),
        Content::Link(target) => (0o120_000, target.len()),
    };
    let mut line = String::new();
    let mut rest = format.chars();
    while let Some(character) = rest.next() {
        let directive = if character == '%' { rest.next() } else { None };
        line += &match directive {
            Some('f') => format!("{:x}", kind | node.mode),
            Some('s') => size.to_string(),
            Some('Y') => node.modified.to_string(),
            Some('U') => node.owner.clone(),
            Some('n') => path.to_owned(),
            Some('%') | None => character.to_string(),
            Some(_) => "?".to_owned(),
        };
    }
    line + "\n"
}

fn find(disk: &Disk, user: &User, top: &str, tests: &[&str], format: &str) -> Output {
    let limit = |name| option(tests, name).and_then(|depth| depth.parse().ok());
    let min_depth = limit("-mindepth").unwrap_or(0);
    let max_depth = limit("-maxdepth").unwrap_or(usize::MAX);
    let mut output = printed("");
    let mut pending = vec![(top.to_owned(), 0)];
    while let Some((path, depth)) = pending.pop() {
        // `-H` makes `find` follow the link that it is given, but not `stat`.
        let own = disk.node(user, &path, false);
        let (own, node) = match own.map(|own| (own, disk.node(user, &path, depth == 0).unwrap_or(own))) {
            Ok(found) => found,
            Err(why) => {
                fail(&mut output, &format!("find: '{path}'"), why);
                continue;
            }
        };
        if depth >= min_depth && (option(tests, "-type").is_none() || matches!(node.content, Content::File(_))) {
            output.stdout.extend(stat(format, &path, own).bytes());
        }
        if node.content == Content::Folder && depth < max_depth {
            let folder = path.strip_suffix('/').unwrap_or(&path);
            match disk.list(user, &path) {
                // Taken from the end, so that the order is not the sorted one.
                Ok(names) => pending.extend(names.iter().map(|name| (format!("{folder}/{name}"), depth + 1))),
                Err(why) => fail(&mut output, &format!("find: {path}"), why),
            }
        }
    }
    output
}
