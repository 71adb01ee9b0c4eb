//! Finding an operation by plain words, and by a guess at its command. A model wrote the lists in `requests`, knowing
//! only the operations' names and summaries. Keywords are not to be tuned on `held-out.tsv`.

use android_ctl_tests::apk::Apk;
use serde_json::json;

use crate::{Sandbox, mcp_client::Client};

/// Each line has what is typed, a tab, and the answers that are right.
fn rows(list: &str) -> Vec<(&str, Vec<&str>)> {
    list.lines()
        .map(|line| line.split_once('\t').unwrap())
        .map(|(it, right)| (it, right.split(' ').collect()))
        .collect()
}

#[test]
fn nine_in_ten_requests_find_the_right_tool_first() {
    let catalog = android_ctl_cli::catalog();
    for list in [include_str!("requests/tuning.tsv"), include_str!("requests/held-out.tsv")] {
        let mut misses = rows(list);
        let total = misses.len();
        misses.retain(|(words, right)| !catalog.search(words).first().is_some_and(|it| right.contains(&it.info.name)));
        println!("{} of {total}", total - misses.len());
        assert!(misses.len() * 10 <= total, "{} of {total} missed", misses.len());
    }
}

#[test]
fn most_guesses_work_or_name_the_right_command() {
    let (guesses, mut worked, mut misses) = (rows(include_str!("requests/guesses.tsv")), 0, Vec::new());
    for (guess, right) in &guesses {
        let sandbox = Sandbox::with_virtual_phone();
        std::fs::write(sandbox.folder.path().join("app.apk"), Apk::new("a.b").target_sdk(34).bytes()).unwrap();
        sandbox.ok(&["launch", "com.example.shop"]);
        // Under this rule, a guess that is taken for another command fails.
        let (only, words) = (format!("--allow={}", right.join(",").replace('-', "_")), shlex::split(guess).unwrap());
        let flags = [&only, "--allow-destructive", "--timeout=100ms"];
        let ran = sandbox.run(&Vec::from_iter(flags.into_iter().chain(words.iter().map(String::as_str))));
        let hint = ran.stderr.split_once("hint: ").unwrap_or_default().1.replace('_', "-");
        if ran.code == 0 {
            worked += 1;
        } else if !hint.split([' ', '`', '?', '\n']).any(|word| right.contains(&word)) {
            misses.push(format!("{guess}: {}", ran.stderr));
        }
    }
    println!("of {}, {worked} worked, and these named no right command:\n{}", guesses.len(), misses.join("\n"));
    assert!(misses.len() * 100 <= guesses.len() * 15);
}

#[test]
fn a_miss_is_short_and_a_tool_that_is_switched_off_says_so() {
    let sandbox = Sandbox::with_virtual_phone();
    let search = |flags, query| Client::start(&sandbox, flags).call("search_tools", json!({"query": query}));
    assert!(search(&[], "xylophone").len() < 80);
    assert!(search(&[], "shell").contains("--allow-shell") && search(&[], "hook method").contains("--allow-inspect"));
    assert!(!search(&["--deny=shell"], "shell").contains("shell exists"));
    assert!(search(&[], "go offline").starts_with("set_offline (modify)"));
    assert!(sandbox.ok(&["search", "go", "offline"]).starts_with("set-offline ON\n"));
    sandbox.fails(&["search", "xylophone"], 1, "no command matches");
}

#[test]
fn the_help_leads_with_twenty_commands() {
    let help = Sandbox::new().ok(&["-h"]);
    assert_eq!(help.split_once("Common commands:\n").unwrap().1.lines().take_while(|it| !it.is_empty()).count(), 20);
    assert!(!help.contains("set-doze") && Sandbox::new().ok(&["--help"]).contains("set-doze"));
}

#[test]
fn habits_do_what_was_meant() {
    let sandbox = Sandbox::with_virtual_phone();
    let ok = |line| sandbox.ok(&Vec::from_iter(shlex::split(line).unwrap().iter().map(String::as_str)));
    ok("batch 'launch Shop' 'fill Email \"a b\"' back");
    assert_eq!(sandbox.phone().field_text("email").unwrap(), "a b");
    sandbox.fails(&["batch", "fill Email c --dry-run"], 2, "no step was run");
    assert_eq!(sandbox.run(&["shell", "echo", "-h", "a;b"]).stdout, "-h a;b\n");
    assert!(ok("shell rm -r /sdcard/Download --dry-run").contains("rm -r /sdcard/Download"));
    assert!(ok("reverse tcp:80 tcp:8080").contains("tcp:80 on the device"));
    ok("wait-for --target Email");
    ok("call tap '{\"selector\": \"Email\"}'");
    sandbox.fails(&["clear", "com.example.shop", "--timeout=1ms"], 1, "clear_data");
    sandbox.fails(&["set-darkmode"], 2, "did you mean `set-dark-mode MODE`");
}

#[test]
fn a_word_is_taken_for_what_it_looks_like() {
    let sandbox = Sandbox::with_virtual_phone();
    sandbox.fails(&["query-database", "com.example.shop"], 1, "nothing in `databases`");
    sandbox.fails(&["stop-app", "Shop"], 1, "did you mean com.example.shop");
    if !std::path::Path::new("/sdcard").exists() {
        sandbox.fails(&["screencap", "-p", "/sdcard/a.png"], 2, "a path of the device");
    }
}
