//! Choosing a model.

use std::{io::Write, process::Stdio};

use crate::Sandbox;

#[test]
fn a_model_is_set_shown_without_its_key_and_forgotten() {
    let sandbox = Sandbox::with_virtual_phone();
    sandbox.fails(&["do", "sign in"], 1, "none is set");
    sandbox.fails(&["model", "set", "gemini", "a"], 2, "anthropic, openai or compatible");
    sandbox.fails(&["model", "set", "compatible", "a"], 2, "localhost:11434");
    sandbox.ok(&["model", "set", "Anthropic", "a"]);
    sandbox.fails(&["model", "check"], 1, "ANTHROPIC_API_KEY");

    let mut setting = sandbox.command(&["model", "set", "openai", "a", "--key-stdin"]);
    let mut setting = setting.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    setting.stdin.take().unwrap().write_all(b"sk-canary\r\n").unwrap();
    let said = String::from_utf8(setting.wait_with_output().unwrap().stdout).unwrap();
    let shown = sandbox.json(&["model", "show"]);
    assert!(shown["data"]["model"]["has_key"] == true && !format!("{said}{shown}").contains("canary"), "{said}");
    assert!(sandbox.ok(&["model", "forget"]).starts_with("no model is set"));
    assert_eq!(sandbox.phone().take_commands().unwrap(), [""; 0]);
}
