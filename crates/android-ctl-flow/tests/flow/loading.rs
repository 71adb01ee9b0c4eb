//! What is refused before anything runs, and files as people save them.

use android_ctl_core::{Policy, catalog::Envelope};
use android_ctl_flow::{Suite, catalog};

use crate::{CANARY, Stage};

fn refusal(stage: &Stage, content: impl AsRef<[u8]>) -> String {
    stage.load(content).err().map(|error| Envelope::from(error).text().to_owned()).unwrap_or_default()
}

#[test]
fn a_mistake_is_refused_with_its_line() {
    let stage = Stage::new();
    stage.write("bad.yaml", "- back\n- travel");
    for (steps, line, saying) in [
        ("- runScript: a.js", 1, "it cannot be read"),
        ("- back\n- assertWithAI: nice", 2, "no model"),
        ("- tapon: OK", 1, "did you mean tapOn?"),
        ("- inputText:canary-7731", 1, "needs a colon and a space"),
        ("- tapOn:\n    id: a\n    indx: 1", 3, "did you mean index?"),
        ("- tapOn:\n    txet: a", 2, "did you mean text?"),
        ("- tapOn:\n  text: OK", 2, "indent"),
        ("- tapOn: {css: a, text: b}", 1, "\"css\" is not supported"),
        ("- tapOn: {id: a, traits: round}", 1, "long-text"),
        ("- tapOn: #1", 1, "selects nothing"),
        ("- tapOn:\n    point: 150%, 2%", 2, "a point is"),
        ("- tapOn: \"OK\n- back", 1, "not YAML"),
        ("- tapOn:\n\tid: a", 2, "not YAML"),
        ("- runFlow: ${NAME}.yaml", 1, "must be known before"),
        ("- evalScript: ${output.a = {b: 1}}", 1, "quote a `${...}`"),
        ("- action: tapOn", 1, "one of back"),
        ("- setLocation: {latitude: 91, longitude: 0}", 1, "latitude from"),
        ("- travel: {points: ['1,2', '3']}", 1, "latitude from"),
        ("- openLink: https://a/${PASSWORD}", 1, "can only be typed"),
        ("- launchApp:\n    permissions:\n      camra: deny", 3, "did you mean camera?"),
        ("- tapOn: \\p{javaLowerCase}+", 1, "not supported"),
        ("- pressKey: Any", 1, "one of enter"),
        ("- swipe: {start: '1,1'}", 1, "`start` and `end`"),
        ("- takeScreenshot: a/..", 1, "must name a file"),
        ("- runFlow: flow.yaml", 1, "itself"),
        ("- runFlow: absent.yaml", 1, "cannot be read"),
        ("- fill: {target: a}", 1, "fill needs `text`"),
        ("- tap: role=knob", 1, "role"),
        ("url: https://a\n---\n- back", 1, "web"),
        ("appid: a.b\n---\n- back", 1, "did you mean appId?"),
        ("appId: a.b", 1, "no steps"),
        ("", 1, "no steps"),
        ("a: b\n---\n- back\n---\n- back", 5, "one `---`"),
    ] {
        let said = refusal(&stage, steps);
        assert!(
            said.contains(&format!("flow.yaml:{line}: ")) && said.contains(saying) && !said.contains(CANARY),
            "{steps}: {said}"
        );
    }
    let all =
        refusal(&stage, "- evalScript\n- repeat:\n    times: 1\n    commands:\n      - runFlow: bad.yaml\n- nonsense");
    assert!(["flow.yaml:1: ", "bad.yaml:2: ", "flow.yaml:6: "].iter().all(|place| all.contains(place)), "{all}");
}

#[test]
fn what_maestro_passes_over_is_accepted_with_a_warning() {
    let stage = Stage::new();
    for (flow, line, saying) in [
        ("onFlowEnd: [back]\n---\n- back", 1, "\"onFlowEnd\" is ignored"),
        ("appId: a.b\ntgas: [a]\n---\n- back", 2, "did you mean tags?"),
        ("- tapOn:\n    id: a\n    id: b", 3, "twice"),
        ("- assertVisible:\n    id: a\n    waitUntilVisible: true", 3, "ignored"),
        ("- tapOn:\n    point: 1, 1\n    below:\n      id: a\n      point: 1, 1", 5, "\"point\" is ignored"),
        ("- runFlow:\n    when: {visible: a, optional: true}\n    commands: [back]", 2, "ignored"),
        ("- swipe:\n    direction: up\n    speed: 3", 3, "ignored"),
        ("- takeScreenshot: /tmp/a", 1, "inside the output folder"),
        ("- assertVisible: {label: Welcome}", 1, "checks nothing"),
        ("- assertTrue: 1 == 2", 1, "only text"),
        ("- repeat: {while: {true: '${A'}, commands: []}", 1, "only text"),
        ("- evalScript: output.a = 1", 1, "does nothing"),
        ("- back\n- inputText: ${NAME}", 2, "NAME has no value"),
    ] {
        let loaded = stage.load(flow).unwrap_or_else(|error| panic!("{flow}: {error}"));
        let [warning] = loaded.warnings() else { panic!("{flow}: {:?}", loaded.warnings()) };
        assert!(warning.contains(&format!("flow.yaml:{line}: ")) && warning.contains(saying), "{flow}: {warning}");
    }
    let optional_argument =
        "jsEngine: graaljs\n---\n- runFlow: {when: {true: '${ID}'}, commands: [tapOn: {id: '${ID}'}]}";
    assert_eq!(stage.load(optional_argument).unwrap().warnings(), [""; 0]);
}

#[tokio::test(start_paused = true)]
async fn older_spellings_and_loosely_wrapped_quotes_mean_what_they_do_in_maestro() {
    let stage = Stage::new();
    let flow = "- launchApp: com.example.shop\n- tapOn: Email\n- inputText:\n    text: \"é\\\"\\\n  b\nc\"
- inputText: 'd''\ne'\n- action: hideKeyboard\n- hide keyboard\n- tapOn: {id: absent, id: email}";
    stage.passes(&flow.replace("é", "a")).await;
    assert_eq!(stage.phone.field_text("email").unwrap(), "a\"b cd' e");
    assert!(refusal(&stage, format!("{flow}\n- nonsense")).contains("flow.yaml:12: "));
}

#[test]
fn what_is_too_large_is_refused() {
    let stage = Stage::new();
    assert!(refusal(&stage, "- back\n".repeat(200_000)).contains("1 MiB"));
    for level in 0..15 {
        stage.write(&format!("{level}.yaml"), format!("- runFlow: {}.yaml\n", level + 1).repeat(10));
    }
    stage.write("15.yaml", "- back");
    assert!(refusal(&stage, "- runFlow: 0.yaml").contains("20000 steps"));
    let many =
        format!("env: {{A: {}}}\n---\n- install: {{paths: [{}]}}", "a".repeat(100_000), "'${A}',".repeat(50_000));
    assert!(refusal(&stage, many).contains("with its variables"));
    stage.write("long.yaml", format!("#{}\n- back", "a".repeat(1_000_000)));
    assert!(refusal(&stage, "- runFlow: long.yaml\n".repeat(40)).contains("32 MiB"));
    let deep = (0..21).fold("back".to_owned(), |inner, _| format!("{{runFlow: {{commands: [{inner}]}}}}"));
    assert!(refusal(&stage, format!("- {deep}")).contains("deep"));
}

#[test]
fn a_flow_means_the_same_however_it_was_saved() {
    let stage = Stage::new();
    let plan = |content: &[u8]| {
        let plan = Suite::new(catalog(), vec![stage.load(content).unwrap()], "").plan(&Policy::default());
        serde_json::to_value(plan).unwrap()["data"].take()
    };
    let clean = "appId: a.b\nname: Café\n---\n- launchApp\n- tapOn: Zoë\n- tapOn:\n    text: \"a: b\"\n    enabled: true\n- back\n";
    let utf16: Vec<_> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let odd = [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "  \n"),
        clean.replace('\n', " \t\r\n"),
        clean.replace('\n', " # a comment\n"),
        clean.trim_end().to_owned(),
        format!("{clean}\n\n---\n"),
    ];
    for content in odd.iter().map(String::as_bytes).chain([&utf16[..]]) {
        assert_eq!(plan(content), plan(clean.as_bytes()), "{:?}", String::from_utf8_lossy(content));
    }
    assert!(refusal(&stage, b"- back\n- tapOn: Zo\xeb").contains("flow.yaml:2: this is not UTF-8"));
}
