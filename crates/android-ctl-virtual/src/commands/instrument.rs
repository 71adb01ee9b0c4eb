//! `am instrument -r -w`, and the shop's tests.

use std::fmt::Write;

use android_ctl_core::backend::Output;

use super::{error_output, package::RUNNER, printed};
use crate::{apps::App, packages::SHOP_TESTS, phone::Phone};

#[derive(Clone, Copy, PartialEq, Eq)]
enum TestResult {
    Passes,
    IsIgnored,
    Fails(&'static str),
    Assumes(&'static str),
    Crashes,
}

const WRONG_PRICE: &str = "java.lang.AssertionError: expected:<3> but was:<2>
\tat org.junit.Assert.fail(Assert.java:89)
\tat com.example.shop.PriceTest.roundsUp(PriceTest.java:21)
";
const NO_NETWORK: &str = "org.junit.AssumptionViolatedException: no network
\tat com.example.shop.PriceTest.needsNetwork(PriceTest.java:30)
";
const NO_CLASS: &str = "java.lang.RuntimeException: Failed loading specified test class
\tat androidx.test.internal.runner.TestLoader.doCreateRunner(TestLoader.java:76)
Caused by: java.lang.ClassNotFoundException
\t... 9 more
";
const TESTS: [(&str, &str, TestResult); 6] = [
    ("com.example.shop.CartTest", "addsItem", TestResult::Passes),
    ("com.example.shop.CartTest", "removesItem", TestResult::Passes),
    ("com.example.shop.CartTest", "appliesCoupon", TestResult::IsIgnored),
    ("com.example.shop.PriceTest", "roundsUp", TestResult::Fails(WRONG_PRICE)),
    ("com.example.shop.PriceTest", "needsNetwork", TestResult::Assumes(NO_NETWORK)),
    ("com.example.shop.CrashTest", "crashes", TestResult::Crashes),
];

pub(super) fn run(phone: &mut Phone, words: &[&str]) -> Output {
    let Some(component) = words.last().filter(|component| component.contains('/')) else {
        return error_output("Error: Argument expected: a component", 0);
    };
    let shop = App::Shop.package();
    if *component != format!("{SHOP_TESTS}/{RUNNER}") || phone.package(SHOP_TESTS).is_none() {
        return unstarted(component, &format!("info for: ComponentInfo{{{component}}}"));
    } else if phone.package(shop).is_none() {
        return unstarted(component, &format!("target package: {shop}"));
    }
    let wanted = words.windows(3).find_map(|option| option.strip_prefix(&["-e", "class"])?.first());
    let tests = wanted.map_or(TESTS.to_vec(), |wanted| wanted.split(',').flat_map(select).collect());
    phone.force_stop(shop);
    phone.start_process(App::Shop);
    let report = report(phone, &tests);
    phone.force_stop(shop);
    printed(report)
}

fn unstarted(component: &str, what: &str) -> Output {
    let failed = format!("INSTRUMENTATION_FAILED: {component}");
    let stdout = format!(
        "INSTRUMENTATION_STATUS: Error=Unable to find instrumentation {what}\nINSTRUMENTATION_STATUS: \
         id=ActivityManagerService\n\
         INSTRUMENTATION_STATUS_CODE: -1\nonError: commandError=true message={failed}\n"
    );
    Output::new(
        stdout,
        format!("android.util.AndroidException: {failed}\n\tat com.android.commands.am.Instrument.run"),
        1,
    )
}

/// A class that cannot be loaded becomes a test that fails. A method that is not there selects nothing.
fn select(wanted: &str) -> Vec<(&str, &str, TestResult)> {
    let (class, method) = wanted.split_once('#').map_or((wanted, None), |(class, method)| (class, Some(method)));
    if TESTS.iter().all(|test| test.0 != class) {
        return vec![(class, "initializationError", TestResult::Fails(NO_CLASS))];
    }
    TESTS.into_iter().filter(|test| test.0 == class && method.is_none_or(|method| method == test.1)).collect()
}

fn report(phone: &mut Phone, tests: &[(&str, &str, TestResult)]) -> String {
    let mut text = String::new();
    let mut failures = Vec::new();
    let mut last_class = "";
    for (current, &(class, test, result)) in (1..).zip(tests) {
        let mut status = |stack: Option<&str>, stream: &str, code: i32| {
            let current = current.to_string();
            let count = tests.len().to_string();
            let values = [
                Some(class),
                Some(&current),
                Some("AndroidJUnitRunner"),
                Some(&count),
                stack,
                Some(stream),
                Some(test),
            ];
            for (key, value) in ["class", "current", "id", "numtests", "stack", "stream", "test"].iter().zip(values) {
                if let Some(value) = value {
                    _ = writeln!(text, "INSTRUMENTATION_STATUS: {key}={value}");
                }
            }
            _ = writeln!(text, "INSTRUMENTATION_STATUS_CODE: {code}");
        };
        let heading =
            if std::mem::replace(&mut last_class, class) == class { String::new() } else { format!("\n{class}:") };
        status(None, &heading, 1);
        phone.uptime_ms += 50;
        match result {
            TestResult::Passes => status(None, ".", 0),
            TestResult::IsIgnored => status(None, &heading, -3),
            TestResult::Assumes(stack) => status(Some(stack), &heading, -4),
            TestResult::Fails(stack) => {
                status(Some(stack), &format!("\nError in {test}({class}):\n{stack}"), -2);
                failures.push(format!("{}) {test}({class})\n{stack}", failures.len() + 1));
            }
            TestResult::Crashes => {
                phone.log_fatal_exception(App::Shop);
                return text + "INSTRUMENTATION_RESULT: shortMsg=Process crashed.\nINSTRUMENTATION_CODE: 0\n";
            }
        }
    }
    let ran = tests.iter().filter(|test| test.2 != TestResult::IsIgnored).count();
    let verdict = match failures.len() {
        0 => format!("\nOK ({ran} test{})", if ran == 1 { "" } else { "s" }),
        1 => format!("There was 1 failure:\n{}\nFAILURES!!!\nTests run: {ran},  Failures: 1", failures.concat()),
        count => format!(
            "There were {count} failures:\n{}\nFAILURES!!!\nTests run: {ran},  Failures: {count}",
            failures.concat()
        ),
    };
    let seconds = tests.len() as f64 / 20.0;
    format!("{text}INSTRUMENTATION_RESULT: stream=\n\nTime: {seconds}\n{verdict}\n\n\nINSTRUMENTATION_CODE: -1\n")
}
