//! Toybox's programs that only read, and the options with which they still do.

use super::{Risk, syntax::Word};

/// No option of these writes or runs anything. `test` and `printf` are absent: as builtins, mksh has them evaluate.
const HARMLESS: &str = "base64 basename cat cksum cmp comm cut df diff dirname du echo egrep expand false fgrep file fold free \
    getconf getenforce getprop grep groups head id ls lsmod lsof md5sum netstat nl nproc od paste pgrep pidof pmap printenv ps \
    pwd readlink realpath rev seq sha1sum sha224sum sha256sum sha384sum sha512sum sleep stat strings tac tail top tr true tty \
    uname uptime vmstat wc which whoami";

/// Opening or reading these takes data from another reader, or sets hardware off.
const LIVE_FILES: [&str; 4] = ["/dev", "/proc/kmsg", "/sys/kernel", "/d"];

const FIND_TESTS: &str =
    "-name -iname -path -ipath -type -size -mtime -mmin -atime -ctime -newer -user -group -perm -maxdepth -mindepth";
const FIND_WORDS: &str = "-print -print0 -empty -depth -prune -xdev -not ! -o -or -a -and ( )";

pub(super) fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|other| other == word)
}

pub(super) fn takes_anything(name: &str) -> bool {
    is_among(name, HARMLESS)
}

/// Judged with `.` and `..` taken out. The shell starts in the root folder, so a relative path counts from there.
pub(super) fn is_safe_to_open(word: &Word) -> bool {
    let mut names = Vec::new();
    for name in word.text.split('/').filter(|name| !["", "."].contains(name)) {
        if name == ".." {
            names.pop();
        } else {
            names.push(name);
        }
    }
    let may_match = |given: &&str, name: &str| {
        let start = given.split(['*', '?']).next().unwrap_or_default();
        let end = given.rsplit(['*', '?']).next().unwrap_or_default();
        *given == name
            || word.has_wildcard() && start.len() < given.len() && name.starts_with(start) && name.ends_with(end)
    };
    let is_inside = |live: &&str| {
        live.split('/').skip(1).enumerate().all(|(at, name)| names.get(at).is_some_and(|given| may_match(given, name)))
    };
    // A bare word is more often a pattern or a number than a file.
    word.text == "/dev/null" || !word.text.contains('/') || !LIVE_FILES.iter().any(is_inside)
}

/// The arguments that are not options, if every option is one of `switches`, alone or joined, or one of `valued`.
pub(super) fn operands<'a>(arguments: &[&'a str], switches: &str, valued: &str) -> Option<Vec<&'a str>> {
    let mut words = arguments.iter();
    let mut found = Vec::new();
    while let Some(word) = words.next() {
        let Some(letters) = word.strip_prefix('-').filter(|letters| !letters.is_empty()) else {
            found.push(*word);
            continue;
        };
        let mut rest = letters.trim_start_matches(|letter| switches.contains(letter)).chars();
        match rest.next() {
            Some(letter) if !valued.contains(letter) => return None,
            Some(_) if rest.as_str().is_empty() => _ = words.next()?,
            _ => {}
        }
    }
    Some(found)
}

pub(super) fn risk(name: &str, arguments: &[&str]) -> Option<Risk> {
    let only_reads = match name {
        _ if takes_anything(name) => true,
        "cd" => {
            let is_virtual = |folder: &str| folder.contains("/proc") || folder.contains("/sys");
            matches!(arguments, [folder] if folder.starts_with('/') && !is_virtual(folder))
        }
        "env" | "hostname" | "mount" => arguments.is_empty(),
        "date" => operands(arguments, "u", "")?.iter().all(|format| format.starts_with('+')),
        "dmesg" => operands(arguments, "tTrw", "")?.is_empty(),
        "sort" => operands(arguments, "bdfghinrsuV", "kt").is_some(),
        // A second file is written.
        "uniq" => operands(arguments, "cdiu", "fsw")?.len() <= 1,
        "xxd" => operands(arguments, "p", "cgls")?.len() <= 1,
        "ifconfig" => operands(arguments, "a", "")?.len() <= 1,
        "find" => is_search(arguments),
        "sed" => operands(arguments, "nEr", "")?.first().is_some_and(|script| is_plain_edit(script)),
        _ => false,
    };
    only_reads.then_some(Risk::Read)
}

fn is_search(arguments: &[&str]) -> bool {
    let after_paths = arguments
        .iter()
        .skip_while(|word| ["-H", "-L"].contains(word))
        .skip_while(|word| !word.starts_with(['-', '!', '(']));
    let mut words = after_paths.peekable();
    while let Some(word) = words.next() {
        if !(is_among(word, FIND_WORDS) || is_among(word, FIND_TESTS) && words.next().is_some()) {
            return false;
        }
    }
    true
}

/// `3,9p` or `s/a/b/g`. Other scripts can write files.
fn is_plain_edit(script: &str) -> bool {
    let is_range = |range: &str| range.bytes().all(|byte| byte.is_ascii_digit() || b",$".contains(&byte));
    match script.split('/').collect::<Vec<_>>().as_slice() {
        [lines] => lines.strip_suffix(['p', 'q', 'd']).is_some_and(is_range),
        // An escape or a bracket could hide a slash, and move the flags.
        ["s", _, _, flags] => !script.contains(['\\', '[', '\n']) && flags.chars().all(|flag| "gpiI".contains(flag)),
        _ => false,
    }
}
