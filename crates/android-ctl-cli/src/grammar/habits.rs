//! Reading what people type out of habit, from adb and other tools. It only respells a command line that would fail.

/// Other tools' commands, each with ours.
const COMMANDS: [(&str, &str); 33] = [
    ("am force-stop", "stop-app"),
    ("am start", "start-activity"),
    ("apps", "list-apps"),
    ("back", "press-key back"),
    ("bugreport", "bug-report"),
    ("cat", "read-file"),
    ("click", "tap"),
    ("crashes", "problems"),
    ("force-stop", "stop-app"),
    ("forward --list", "list-ports"),
    ("forward", "forward-port"),
    ("getprop", "properties"),
    ("home", "press-key home"),
    ("input keyevent", "press-key"),
    ("input swipe", "swipe"),
    ("input tap", "tap"),
    ("input text", "type-text"),
    ("keyevent", "press-key"),
    ("logcat", "logs"),
    ("longpress", "long-press"),
    ("pm clear", "clear-data"),
    ("pm grant", "grant"),
    ("pm list packages", "list-apps"),
    ("pm revoke", "revoke"),
    ("reverse --list", "list-ports"),
    ("reverse", "reverse-port"),
    ("screencap", "screenshot"),
    ("screenrecord", "record-screen"),
    ("settings get", "get-setting"),
    ("settings list", "list-settings"),
    ("settings put", "put-setting"),
    ("snapshot", "screen"),
    ("wait-for-device", "wait-until-ready"),
];

/// A command, flags of other tools, and ours. Some ask for what is done anyway.
const FLAGS: [(&str, &str, &str); 20] = [
    ("devices", "-l", ""),
    ("install", "-r -t", ""),
    ("install", "-g", "--grant"),
    ("install", "-d", "--downgrade"),
    ("uninstall", "-k", "--keep-data"),
    ("list-apps", "-3", ""),
    ("ls", "-l -a -la -al", ""),
    ("logs", "-d", ""),
    ("logs", "-n -t", "--limit"),
    ("logs", "-b", "--buffer"),
    ("logs", "-e", "--regex --search"),
    ("screen", "-i", "--controls-only"),
    ("screenshot", "-p", ""),
    ("screenshot", "-o", "--out"),
    ("start-activity", "-W", ""),
    ("start-activity", "-n", "--component"),
    ("start-activity", "-a", "--action"),
    ("start-activity", "-d", "--data"),
    ("start-activity", "-c", "--categories"),
    ("start-activity", "-t", "--media-type"),
];

const LEVELS: [&str; 6] = ["verbose", "debug", "info", "warn", "error", "fatal"];
/// How long `input swipe` takes by default.
const SWIPE_MS: &str = "300";

/// A command line without the program's name.
pub(super) struct Line {
    /// Our global flags, with their values.
    global: Vec<String>,
    /// The command and its arguments, up to any `--`.
    pub(super) words: Vec<String>,
    /// From `--` on.
    literal: Vec<String>,
}

fn owned(words: &str) -> impl Iterator<Item = String> {
    words.split_whitespace().map(str::to_owned)
}

impl Line {
    /// After the command, a short flag is taken for the other tool's.
    pub(super) fn of(all: &[String]) -> Self {
        let (before, literal) = all.split_at(all.iter().position(|word| word == "--").unwrap_or(all.len()));
        let mut line = Self { global: Vec::new(), words: Vec::new(), literal: literal.to_vec() };
        let (flags, mut rest) = (crate::flags::global(), before.iter().cloned());
        while let Some(word) = rest.next() {
            let name = word.split('=').next().unwrap_or_default();
            let is_named = |flag: &&clap::Arg| match name.strip_prefix("--") {
                Some(long) => flag.get_id() == long || flag.get_all_aliases().is_some_and(|it| it.contains(&long)),
                None => {
                    line.words.iter().all(|it| it == "shell")
                        && flag.get_short().is_some_and(|short| name == format!("-{short}"))
                }
            };
            match flags.iter().find(is_named) {
                Some(flag) if flag.get_action().takes_values() && name == word => {
                    line.global.extend([word].into_iter().chain(rest.next()));
                }
                Some(_) => line.global.push(word),
                None => line.words.push(word),
            }
        }
        line
    }

    /// In our own words.
    pub(super) fn respelled(mut self) -> Vec<String> {
        let is_logcat = self.command() == "logcat";
        if self.command() == "input" {
            self.words.iter_mut().for_each(|word| *word = word.replace("%s", " "));
        }
        if let Some((theirs, ours)) =
            COMMANDS.iter().find(|(theirs, _)| self.words.starts_with(&Vec::from_iter(owned(theirs))))
        {
            self.words.splice(..owned(theirs).count(), owned(ours));
        }
        let command = self.command();
        let flag = |word: &String| FLAGS.iter().find(|it| it.0 == command && it.1.split(' ').any(|flag| flag == word));
        let respell = |word: &String| flag(word).map_or(vec![word.clone()], |it| owned(it.2).collect());
        self.words = self.words.iter().flat_map(respell).collect();
        match &*command {
            "shell" => self.join_shell_words(),
            "tap" | "double-tap" | "long-press" | "swipe" | "drag" => self.join_coordinates(&command),
            "forward-port" | "reverse-port" => self.reorder_ports(),
            "logs" => self.choose_logs(is_logcat),
            _ => {}
        }
        [self.global, self.words, self.literal].concat()
    }

    fn command(&self) -> String {
        self.words.first().map(|word| word.replace('_', "-")).unwrap_or_default()
    }

    /// Unlike adb, it quotes each word, so that a name with a space stays one name.
    fn join_shell_words(&mut self) {
        let own = self.words.iter().skip(1).take_while(|word| word.starts_with('-')).count() + 1;
        let words = Vec::from_iter(self.words.drain(own..).chain(self.literal.drain(..).skip(1)));
        let command = match words.as_slice() {
            [] => return,
            [script] => script.clone(),
            // An argument of this process cannot hold the NUL that would fail here.
            _ => shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default(),
        };
        self.literal = vec!["--".to_owned(), command];
    }

    fn join_coordinates(&mut self, command: &str) {
        let count = self.words.iter().skip(1).take_while(|word| word.parse::<u32>().is_ok()).count();
        let numbers: Vec<_> = self.words[1..=count].iter().map(String::as_str).collect();
        let ours = match (command, numbers.as_slice()) {
            ("swipe", [x, y, to_x, to_y, time @ ..]) if time.len() <= 1 => {
                format!("drag {x},{y} {to_x},{to_y} --hold=false --duration-ms {}", time.first().unwrap_or(&SWIPE_MS))
            }
            ("drag", [x, y, to_x, to_y]) => format!("drag {x},{y} {to_x},{to_y}"),
            ("long-press", [x, y, time]) => format!("long-press {x},{y} --duration-ms {time}"),
            ("tap" | "double-tap" | "long-press", [x, y]) => format!("{command} {x},{y}"),
            _ => return,
        };
        self.words.splice(..=count, owned(&ours));
    }

    /// adb names the port that listens first, and we name it last.
    fn reorder_ports(&mut self) {
        if let [_, ends @ ..] = self.words.as_mut_slice()
            && ends.first().is_some_and(|first| first.starts_with("tcp:"))
            && ends.iter().all(|end| end.contains(':'))
        {
            ends.reverse();
            ends.iter_mut().for_each(|end| *end = end.trim_start_matches("tcp:").to_owned());
        }
    }

    fn choose_logs(&mut self, is_logcat: bool) {
        let (mut ours, mut rest) = (vec!["logs".to_owned()], self.words.drain(..).skip(1));
        let (mut has_tags, mut levels) = (false, Vec::new());
        while let Some(word) = rest.next() {
            let is_a_value = ours.last().is_some_and(|earlier| earlier.starts_with("--") && !earlier.contains('='));
            let level_of = |letter: &str| LEVELS.iter().position(|level| level[..1].eq_ignore_ascii_case(letter));
            match (&*word, word.split_once(':').filter(|_| !is_a_value)) {
                ("-f" | "--follow", _) => ours[0] = "follow-logs".to_owned(),
                ("-c" | "--clear", _) => ours[0] = "clear-logs".to_owned(),
                ("-v", _) if is_logcat => drop(rest.next()),
                ("-s", _) if is_logcat => has_tags = true,
                (_, Some(("*", "S"))) => {}
                (_, Some((tag, letter))) if let Some(level) = level_of(letter) => {
                    ours.extend((tag != "*").then(|| format!("--tags={tag}")));
                    levels.push(level);
                }
                _ if has_tags && !is_a_value && !word.starts_with('-') => ours.push(format!("--tags={word}")),
                _ => ours.push(word),
            }
        }
        drop(rest);
        // There is one level for all tags, and the lowest leaves nothing out.
        ours.extend(levels.into_iter().min().map(|level| format!("--level={}", LEVELS[level])));
        self.words = ours;
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn respelled(line: &str) -> Vec<String> {
        Line::of(&shlex::split(line).unwrap()).respelled()
    }

    #[test]
    fn each_habit_keeps_its_meaning() {
        let cases = [
            ("-s a shell ls -la 'my file' --dry-run", r#"-s a --dry-run shell -- "ls -la 'my file'""#),
            ("shell --check=false -- df -h --json", "shell --check=false -- 'df -h --json'"),
            ("shell -s a ls -s", "-s a shell -- 'ls -s'"),
            ("input swipe 1 2 3 4", "drag 1,2 3,4 --hold=false --duration-ms 300"),
            ("tap 540 1200 --expect OK", "tap 540,1200 --expect OK"),
            ("forward tcp:9222 localabstract:a", "forward-port localabstract:a 9222"),
            ("reverse-port tcp:80 tcp:8080", "reverse-port 8080 80"),
            ("logcat -d -v time Shop:W '*:S' --search a:e", "logs --tags=Shop --search a:e --level=warn"),
            ("logcat -s A:E B:I", "logs --tags=A --tags=B --level=info"),
            ("input text a%sb", "type-text 'a b'"),
            ("logs -f -s phone", "follow-logs -s phone"),
            ("install -r -g a.apk -- -d", "install --grant a.apk -- -d"),
        ];
        for (theirs, ours) in cases {
            assert_eq!(respelled(theirs), shlex::split(ours).unwrap(), "{theirs}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_limit_is_never_lost(line in "((shell|logcat|swipe|reverse|pm|clear|-v|-s|-f|1|tcp:1|é:é|--check) ){0,6}") {
            prop_assert!(respelled(&(line + "--dry-run")).contains(&"--dry-run".to_owned()));
        }
    }
}
