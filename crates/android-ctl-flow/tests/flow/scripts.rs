//! JavaScript in flows: its scopes, globals, limits and requests.

use std::sync::{Arc, Mutex};

use android_ctl_core::{Code, Fleet, Policy, Safety, catalog::Envelope};
use android_ctl_flow::{Flow, Suite, Variables, catalog};
use axum::{
    Router,
    extract::Request,
    http::{StatusCode, header},
    routing::any,
};

use crate::{CANARY, Stage};

/// Each line becomes an `evalScript`, or after `?` an `assertTrue`. One that is a step already stays so.
fn steps(lines: &str) -> String {
    let step = |line: &str| match line.strip_prefix("? ") {
        Some(condition) => format!("- assertTrue: {}\n", serde_json::json!(format!("${{{condition}}}"))),
        None if line.starts_with("- ") => format!("{line}\n"),
        None => format!("- evalScript: {}\n", serde_json::json!(format!("${{{line}}}"))),
    };
    lines.lines().map(str::trim).filter(|line| !line.is_empty()).map(step).collect()
}

#[tokio::test(start_paused = true)]
async fn scripts_share_output_and_nothing_else() {
    let stage = Stage::new();
    let script = "const own = WHO; var also = 1; WHO = 'x'; output.greet = (n) => `${own} ${n}`; output.runs = (output.runs || 0) + 1";
    stage.write("js/a.js", format!("\u{feff}{script} // no line end"));
    let flow = steps(
        "- runScript: {file: js/a.js, env: {WHO: Ann}}
        ? output.greet(1) == 'Ann 1' && own === undefined && also === undefined && WHO === undefined
        - runScript: {file: js/a.js, env: {WHO: '${output.runs + 1}'}}
        - runScript: {file: js/a.js, when: {true: '${output.runs > 5}'}}
        ? output.greet(1) == '2 1' && output.runs === 2
        - launchApp: com.example.shop
        - copyTextFrom: {id: sign_in}
        - tapOn: Email
        - inputText: ${maestro.copiedText.toUpperCase()} ${relativePoint(0.125, 1)} ${json('[7]')[0]} ${maestro.platform}",
    );
    stage.passes(&flow).await;
    assert_eq!(stage.phone.field_text("email").unwrap(), "SIGN IN 13%,100% 7 android");
    stage.passes(&steps("? output.runs === undefined")).await;
}

#[tokio::test(start_paused = true)]
async fn a_var_lasts_until_its_sub_flow_ends_and_each_expression_is_evaluated_once() {
    let stage = Stage::new();
    let flow = steps(
        "var i = 0; let gone = 1; LIST = JSON.parse(LIST); output.n = 0
        - repeat: {times: '${LIST.length - i}', commands: [evalScript: '${i++}', runFlow: {commands: [evalScript: '${var i = 9, inner = 1}']}]}
        ? i === 3 && gone === undefined && inner === undefined
        - runFlow: {when: {true: '${++output.n}'}, env: {A: '${++output.n}'}, commands: [assertTrue: '${A === \"2\"}']}
        - repeat: {while: {true: '${++output.n < 5}'}, commands: []}
        - repeat: {times: '${-1}', commands: [assertTrue: false]}
        - runFlow: {env: {i: given}, commands: [assertTrue: \"${i == 'given'}\"]}
        ? output.n === 5 && A === undefined && i === 3
        - setClipboard: a
        maestro.copiedText += 'b'
        ? maestro.copiedText == 'ab'
        - setClipboard: a
        ? maestro.copiedText == 'a'
        console.log(PART)
        - runFlow: ${PART}.yaml",
    );
    stage.write("part.yaml", "- back");
    stage.passes(&format!("env: {{PART: part, LIST: '[1, 2, 3]'}}\n---\n{flow}")).await;
}

#[tokio::test(start_paused = true)]
async fn a_value_that_only_a_script_knows_can_stand_anywhere() {
    let stage = Stage::new();
    let flow = "appId: ${output.app}
onFlowStart: [evalScript: \"${Object.assign(output, {app: 'com.example.shop', key: 'Back', at: '50%, 2%', no: false, id: 'id=email'})}\"]
---
- launchApp: {clearState: '${output.no}'}
- tapOn: {point: '${output.at}'}
- fill: {target: '${output.id}', text: '${6 * 7}'}
- pressKey: ${output.key}";
    stage.passes(flow).await;
    assert_eq!(stage.phone.field_text("email").unwrap(), "42");
}

#[tokio::test(start_paused = true)]
async fn the_word_undefined_is_neither_typed_nor_looked_for() {
    let stage = Stage::new();
    stage.fails("- assertNotVisible: ${output.absent}", 1, "`output.absent` is undefined").await;
    let passed_on = "- runFlow:\n    env: {A: '${UNSET}'}\n    commands:\n      - assertTrue: ${A == 'undefined'}\n      - inputText: ${A}";
    stage.fails(passed_on, 5, "A has no value").await;
    assert_eq!(stage.passes("- tapOn: {text: '${UNSET}', optional: true}").await.result.warnings, 1);
}

#[tokio::test(start_paused = true)]
async fn an_error_names_its_file_and_line() {
    let stage = Stage::new();
    stage.write("bad.js", "\r\n\r\nlet = = 1");
    let refusal = Envelope::from(stage.load("- back\n- runScript: bad.js\n- inputText: ${1 +}").err().unwrap());
    for part in ["flow.yaml:2: SyntaxError", "bad.js:3)", "flow.yaml:3: SyntaxError"] {
        assert!(refusal.text().contains(part), "{}", refusal.text());
    }
    stage.write("a (1).js", "output.f = function () {\n  return json('{}').a.b\n}\nif (FAIL) throw 'no user'");
    stage.fails("- runScript: a (1).js\n- inputText: ${output.f()}", 2, "a (1).js:2)").await;
    stage.fails("- runScript: {file: a (1).js, optional: true, env: {FAIL: 1}}", 1, "a (1).js:4)").await;
    stage.fails("- runFlow: {when: {true: '${output.a.b}'}, commands: []}", 1, "TypeError").await;
    stage.write(
        "late.js",
        "async function main() {\n  await 1\n  throw new Error('late')\n}\nmain().catch(() => {})\nif (FAIL) main()",
    );
    stage.fails("- runScript: late.js\n- runScript: {file: late.js, env: {FAIL: 1}}", 2, "late.js:3)").await;
    stage.fails(&steps("(1234.5).toLocaleString('de')"), 1, "cannot take a locale").await;
    stage.fails(&steps("faker.beer().name()"), 1, "faker.beer is not supported").await;
}

#[tokio::test(start_paused = true)]
async fn a_script_that_loops_recurses_or_fills_memory_is_stopped_with_its_line() {
    let stage = Stage::new();
    for (line, saying) in [
        ("for (;;) try { for (;;) output.n++ } catch {}", "computed for 3 s"),
        ("while (true) {}", "computed for 3 s"),
        ("(function again() { again() })()", "stack"),
        // These begin nearly full, so that a busy computer does not reach the limit of time first.
        ("for (const all = [new ArrayBuffer(125e6)]; ; ) all.push('a'.repeat(1e6) + all.length)", "128 MiB"),
        ("for (output.all = new ArrayBuffer(125e6); ; ) output.all = [output.all, {}, {}]", "128 MiB"),
        ("new ArrayBuffer(1e9)", "128 MiB"),
    ] {
        stage.write("a.js", format!("output.n = 0;\n{line}\n"));
        let flow = "- retry: {commands: [runScript: {file: a.js, optional: true}]}";
        let ran = stage.fails(flow, 1, saying).await;
        assert!(ran.lines.contains("a.js:2)") && ran.result.steps == 1, "{}", ran.lines);
    }
}

#[tokio::test(start_paused = true)]
async fn a_script_may_wait_by_the_clock_and_an_interruption_ends_it() {
    let stage = Stage::new();
    let waits = |ms| steps(&format!("for (const end = new Date().getTime() + {ms}; Date.now() < end; );"));
    stage.passes(&waits(3300)).await;

    let (began, has_begun) = tokio::sync::watch::channel(());
    let suite = Suite::new(catalog(), vec![stage.load(waits(9_000_000)).unwrap()], "");
    let fleet = Fleet::new([("a".to_owned(), stage.session())]).unwrap();
    let stop = async {
        has_begun.clone().changed().await.unwrap();
        tokio::task::spawn_blocking(|| std::thread::sleep(std::time::Duration::from_millis(300))).await.unwrap();
    };
    assert_eq!(suite.run_until(&fleet, &|_| _ = began.send(()), stop).await.flows[0].code, Some(Code::Cancelled));
}

#[tokio::test(start_paused = true)]
async fn a_script_has_no_way_to_files_or_processes() {
    let stage = Stage::new();
    stage
        .passes(&steps("? [require, process, std, os, load, Java, fetch, setTimeout].every((it) => it === undefined)"))
        .await;
    let import = "import('os').then(() => (output.got = 'yes'), () => (output.got = 'no'))\n? output.got == 'no'";
    stage.passes(&steps(import)).await;
    let upload = "http.post('http://127.0.0.1:1', {multipartForm: {a: {filePath: 'flow.yaml'}}})";
    stage.fails(&steps(upload), 1, "cannot read files").await;
    stage.fails(&steps("http.get('file:///etc/passwd')"), 1, "starts with http://").await;
}

#[tokio::test(start_paused = true)]
async fn made_up_data_has_the_asked_form() {
    let checks = r"? /^\w+ \w+$/.test(faker.name().fullName()) && /^[a-z.\d]+@example\.com$/.test(faker.internet().emailAddress())
        ? Array.from({length: 200}, () => faker.number().numberBetween(1, 3)).every((n) => n === 1 || n === 2)
        ? /^[A-Z]\w+ [1-9] \d-[a-z]$/.test(faker.expression(`#{Name.first_name} #{number.numberBetween '1','10'} #{bothify '#-?'}`))
        ? /^(?=.*[A-Z])(?=.*\W)(?=.*\d).{12}$/.test(faker.internet().password(12, 12, true, true))
        ? faker.internet().uuid().length == 36 && faker.lorem().words(4).length == 4 && faker.number().digits(5).length == 5";
    Stage::new().passes(&steps(checks)).await;
}

/// A server on loopback that answers each request with its method, `x-key` and body, and keeps the same.
async fn echo_server() -> (String, Arc<Mutex<Vec<String>>>) {
    let seen = Arc::<Mutex<Vec<String>>>::default();
    let journal = seen.clone();
    let echo = async move |request: Request| {
        let (parts, body) = request.into_parts();
        let body = axum::body::to_bytes(body, usize::MAX).await.unwrap();
        let key = parts.headers.get("x-key").map(|key| key.to_str().unwrap()).unwrap_or_default();
        let line = format!("{} {key} {}", parts.method, String::from_utf8_lossy(&body));
        journal.lock().unwrap().push(line.clone());
        ([("X-Answer", "42")], line)
    };
    let router = Router::new()
        .route("/", any(echo))
        .route("/moved", any(async || (StatusCode::FOUND, [(header::LOCATION, "/")])))
        .route("/huge", any(async || "a".repeat(17 << 20)));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, router).into_future());
    (format!("env: {{API: '{address}'}}\n---\n"), seen)
}

#[tokio::test]
async fn requests_are_sent_once_and_only_when_the_flow_runs() {
    let stage = Stage::new();
    let (header, seen) = echo_server().await;
    let flow = header.clone()
        + &steps(
            "output.r = http.post(API, {headers: {'X-Key': 7}, body: 'é'})
            ? output.r.ok && output.r.status === 200 && output.r.body === 'POST 7 é' && output.r.headers['x-answer'] === '42'
            ? http.request(API, {method: 'PATCH'}).body.startsWith('PATCH') && http.get(API + '/moved').ok
            ? http.put(API, {multipartForm: {a: 1}}).body.includes('name=\"a\"\\r\\n\\r\\n1\\r\\n')
            ? !http.delete(API + '/absent').ok",
        );
    stage.load(&flow).unwrap();
    assert_eq!(seen.lock().unwrap().len(), 0);
    stage.passes(&flow).await;
    assert_eq!(seen.lock().unwrap().len(), 4);
    stage.fails(&(header.clone() + &steps("http.get(API + '/huge')")), 3, "16 MiB").await;
    stage.fails(&(header + &steps("http.get(API, {headers: {a: 'b\\r\\nc: d'}})")), 3, "failed").await;
    assert_eq!(seen.lock().unwrap().len(), 4);
}

#[tokio::test]
async fn a_request_that_the_gate_refuses_is_not_sent_and_cannot_be_caught() {
    let (header, seen) = echo_server().await;
    let flow = header + &steps("try { http.get(API) } catch {}; try { http.get(API) } catch {}");
    for (policy, code) in
        [(Policy::agent("."), Code::ApprovalRequired), (Policy::default().safety(Safety::ReadOnly), Code::Denied)]
    {
        let mut stage = Stage::new();
        stage.options = stage.options.policy(policy).unattended();
        assert_eq!(stage.run(&flow).await.result.code, Some(code));
    }
    assert_eq!(seen.lock().unwrap().len(), 0);
}

#[tokio::test]
async fn a_secret_that_has_passed_through_a_script_is_in_no_line_and_no_file() {
    let stage = Stage::new();
    let (header, seen) = echo_server().await;
    let start = "output.echo = http.post(API + '?p=' + PASSWORD, {body: PASSWORD}).body; console.log('got', output)
        output.typed = 'hunter2'
        - launchApp: com.example.shop
        - tapOn: Email
        - inputText: ${output.echo.trim()}";
    let mut lines = String::new();
    for (end, saying) in [("throw new Error(PASSWORD)", "Error: "), ("- tapOn: ${output.echo}", "can only be typed")] {
        let ran = stage.run_with(&(header.clone() + &steps(start) + &steps(end)), Suite::traced).await;
        assert!(ran.result.failure.as_ref().unwrap().contains(saying), "{}", ran.lines);
        lines += &format!("{}{:?}", ran.lines, ran.result);
    }
    assert!(seen.lock().unwrap()[0].contains(CANARY) && stage.phone.field_text("email").unwrap().contains(CANARY));
    assert!(lines.contains("got {\"echo\"") && !lines.contains(CANARY) && !lines.contains("hunter2"), "{lines}");
    assert!(["state", "out"].iter().all(|folder| stage.files_with(folder, CANARY).is_empty()));
}

#[tokio::test(start_paused = true)]
async fn a_short_secret_is_one_in_a_longer_text_and_an_encoded_one_is_masked() {
    let stage = Stage::new();
    let variables = Variables::default().with_secret("CVV", "739").with_secret("KEY", "a b&c/d");
    let load = |text| Flow::load(stage.write("a.yaml", text), &catalog(), &variables);
    assert!(load("- tapOn: ${'cvv' + CVV}").err().unwrap().message().contains("can only be typed"));
    let suite = Suite::new(catalog(), vec![load("- evalScript: ${throw encodeURIComponent(KEY)}").unwrap()], "");
    let run = suite.run(&Fleet::new([("a".to_owned(), stage.session())]).unwrap(), &|_| {}).await;
    assert!(run.flows[0].failure.as_ref().unwrap().ends_with(": •••"), "{run:?}");
}
