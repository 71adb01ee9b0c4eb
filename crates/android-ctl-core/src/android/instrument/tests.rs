use proptest::prelude::*;
use sxd_xpath::evaluate_xpath;

use super::{TestStatus::*, *};

const END: &str = "INSTRUMENTATION_RESULT: stream=\n\nTime: 0.1\n\nOK (1 test)\n\nINSTRUMENTATION_CODE: -1\n";

fn event(name: &str, total: u32, stack: Option<&str>, code: i32) -> String {
    let stack = stack.map_or(String::new(), |stack| format!("INSTRUMENTATION_STATUS: stack={stack}\n\n"));
    format!(
        "INSTRUMENTATION_STATUS: class=a.Cart\nINSTRUMENTATION_STATUS: id=AndroidJUnitRunner\n\
         INSTRUMENTATION_STATUS: numtests={total}\n{stack}INSTRUMENTATION_STATUS: stream=\na.Cart:\n\
         INSTRUMENTATION_STATUS: test={name}\nINSTRUMENTATION_STATUS_CODE: {code}\n"
    )
}

fn test(name: &str, total: u32, stack: Option<&str>, code: i32) -> String {
    event(name, total, None, 1) + &event(name, total, stack, code)
}

fn run(output: &str) -> (Vec<TestResult>, RunEnd) {
    let mut parser = Parser::default();
    (output.split('\n').filter_map(|line| parser.line(line)).collect(), parser.finish())
}

#[test]
fn each_verdict_is_read_with_either_line_ending_and_other_events_are_skipped() {
    let output = [
        event("adds", 4, None, 1),
        "INSTRUMENTATION_STATUS: median=12\nINSTRUMENTATION_STATUS_CODE: 2\n".into(),
        "INSTRUMENTATION_STATUS: picture=a.png\nINSTRUMENTATION_STATUS_CODE: 0\n".into(),
        event("adds", 4, None, 0),
        test("pays[0: a=b]", 4, Some("Boom\n\tat a.Cart"), -2),
        test("later", 4, None, -3),
        test("online", 4, Some("no network"), -4),
        END.replace("OK (1 test)", "FAILURES!!!"),
    ];
    for output in [output.concat(), output.concat().replace('\n', "\r\n")] {
        let (tests, ending) = run(&output);
        let seen: Vec<_> = tests.iter().map(|test| (test.name.as_str(), test.status, test.stack.as_deref())).collect();
        let expected = [
            ("adds", Passed, None),
            ("pays[0: a=b]", Failed, Some("Boom\n\tat a.Cart")),
            ("later", Ignored, None),
            ("online", AssumptionFailed, Some("no network")),
        ];
        assert_eq!(seen, expected);
        assert!(tests.iter().all(|test| test.class == "a.Cart" && test.duration_ms.is_some()));
        assert_eq!((ending.unfinished, ending.failure), (None, None));
    }
}

#[test]
fn the_count_is_known_from_the_first_start() {
    let mut parser = Parser::default();
    assert_eq!(event("adds", 7, None, 1).lines().find_map(|line| parser.line(line)), None);
    assert_eq!(parser.expected(), Some(7));
}

#[test]
fn a_stack_trace_may_quote_the_protocol() {
    let stack = "expected:\nINSTRUMENTATION_STATUS: class=b.Other\nINSTRUMENTATION_STATUS_CODE: 0\n\
        INSTRUMENTATION_RESULT: shortMsg=x\nINSTRUMENTATION_CODE: 0\nINSTRUMENTATION_ABORTED: x\nError: x";
    let (tests, ending) = run(&(test("quotes", 1, Some(stack), -2) + END));
    assert_eq!((tests.len(), tests[0].status, tests[0].stack.as_deref()), (1, Failed, Some(stack)));
    assert_eq!(ending.failure, None);
}

#[test]
fn a_long_value_is_cut_and_marked() {
    for stack in ["é".repeat(50_000), "line\n".repeat(50_000), format!("x{}", "\n".repeat(50_000))] {
        let kept = run(&test("long", 1, Some(&stack), -2)).0.remove(0).stack.unwrap();
        assert!(kept.len() < 16_500 && kept.ends_with("[cut at 16 KiB]"));
    }
}

#[test]
fn a_run_that_does_not_complete_says_why() {
    let (started, passed) = (event("adds", 1, None, 1), test("adds", 1, None, 0));
    let stopped = |why: &str| format!("{started}INSTRUMENTATION_RESULT: shortMsg={why}\nINSTRUMENTATION_CODE: 0");
    let summary = |text: &str| format!("INSTRUMENTATION_RESULT: stream={text}\nINSTRUMENTATION_CODE: -1");
    let missing = "INSTRUMENTATION_STATUS: Error=Unable to find it\nINSTRUMENTATION_STATUS_CODE: -1\n";
    let refused = "onError: commandError=true message=INSTRUMENTATION_FAILED: a/b";
    for (output, cause, was_running) in [
        (stopped("Process crashed."), "Process crashed.", true),
        (stopped("keyDispatchingTimedOut"), "stopped responding", true),
        (format!("{started}INSTRUMENTATION_ABORTED: System has crashed."), "System has crashed.", true),
        (format!("{started}INSTRUMENTATION_STATUS: cla"), "output ended", true),
        (format!("{started}{END}"), "a.Cart#adds started and never ended", true),
        (format!("{started}{}{END}", test("pays", 1, None, 0)), "a.Cart#adds started and never ended", false),
        (format!("{missing}{refused}"), "Unable to find it", false),
        (refused.into(), "INSTRUMENTATION_FAILED: a/b", false),
        ("usage: am\nError: Unknown option: -x".into(), "Unknown option", false),
        ("\nException occurred while executing:\nSecurityException: no".into(), "SecurityException", false),
        (String::new(), "output ended", false),
        (passed.clone(), "output ended", false),
        (format!("{passed}INSTRUMENTATION_CODE: 0"), "code 0", false),
        (test("adds", 3, None, 0) + END, "only 1 of 3", false),
        (summary("Fatal exception when running tests\nBoom"), "Boom", false),
        (summary("\n1) Fatal exception when running tests\nBoom"), "Boom", false),
        (passed + &summary("\nFAILURES!!!"), "outside any test", false),
    ] {
        let ending = run(&output).1;
        assert!(ending.failure.as_ref().is_some_and(|failure| failure.contains(cause)), "{cause}: {ending:?}");
        assert_eq!(ending.unfinished.map(|test| test.status), was_running.then_some(Crashed), "{cause}");
    }
}

fn result(class: &str, status: TestStatus, stack: Option<&str>) -> TestResult {
    TestResult { class: class.into(), name: "t".into(), status, stack: stack.map(Into::into), duration_ms: Some(1005) }
}

fn query(xml: &str, xpath: &str) -> String {
    evaluate_xpath(&sxd_document::parser::parse(xml).unwrap().as_document(), xpath).unwrap().string()
}

#[test]
fn the_report_groups_by_class_and_counts_a_failed_run_as_an_error() {
    let tests = [
        result("a.A", Passed, None),
        result("a.B", Crashed, None),
        result("a.A", Failed, Some("<1> & \0\n\tat a.A")),
        result("a.A", Ignored, None),
        result("a.A", AssumptionFailed, Some("offline")),
    ];
    let xml = junit("a.test", "emulator-5554", &tests, Some("it crashed"));
    let totals = |at: &str| query(&xml, &format!("concat({at}/@tests, {at}/@failures, {at}/@errors, {at}/@skipped)"));
    assert_eq!([totals("/testsuites"), totals("//testsuite[@name='a.A']")], ["612", "4102"]);
    assert_eq!(query(&xml, "/testsuites/@time"), "5.025");
    assert_eq!(query(&xml, "//failure"), "<1> & \u{fffd}\n\tat a.A");
    assert_eq!(query(&xml, "//failure/@message"), "<1> & \u{fffd}");
    assert_eq!(query(&xml, "//testcase[@classname='a.test']/error/@message"), "it crashed");
    assert_eq!(query(&junit("a.test", "x", &[], None), "/testsuites/@tests"), "0");
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn output_cut_anywhere_is_never_a_complete_run(cut in any::<prop::sample::Index>()) {
        let output = [test("a", 2, None, 0), test("b", 2, Some("Boom"), -2), END.into()].concat();
        let cut = cut.index(output.trim_end().len());
        prop_assert!(run(&output[..cut]).1.failure.is_some());
    }

    #[test]
    fn any_text_gives_well_formed_xml_and_a_one_line_failure(
        text in any::<Vec<char>>().prop_map(String::from_iter),
        code in -5..3,
    ) {
        let (tests, ending) = run(&format!("{text}\n{}{text}", test(&text, 1, Some(&text), code)));
        let failure = ending.failure.unwrap();
        prop_assert!(!failure.contains('\n'));
        let xml = junit(&text, &text, &tests, Some(&failure));
        prop_assert_eq!(query(&xml, "count(//testcase)"), (tests.len() + 1).to_string());
    }
}
