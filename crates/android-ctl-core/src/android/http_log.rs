//! HTTP calls, from what the loggers of OkHttp, Ktor and Dio write. Apps choose their own tags, so only messages count.

use std::collections::HashMap;

use super::logcat::Line;
use crate::types::{choice, record};

/// A response is looked for among this many of the latest calls.
const MOST_WAITING: usize = 200;
const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
const LONGEST_LABEL: usize = 24;
/// How the messages that matter begin.
const BEGINNINGS: [&str; 13] = [
    "--> ",
    "<-- ",
    "REQUEST",
    "RESPONSE",
    "METHOD:",
    "FROM:",
    "*** ",
    "uri:",
    "method:",
    "statusCode:",
    "DioE",
    "╔╣",
    "║",
];

choice! {
    /// How far an HTTP call has come.
    CallState {
        /// The log has no end of it.
        Waiting,
        /// A response came, with any status.
        Answered,
        /// None came.
        Failed,
    }
}

record! {
    /// An HTTP call that an app has logged.
    HttpCall {
        /// When it began, in the device's time.
        time: String,
        /// Such as GET.
        method: Option<String>,
        /// How far it has come.
        state: CallState,
        /// The response's status.
        status: Option<u16>,
        /// How long it took, if that was logged.
        duration_ms: Option<u64>,
        /// Where it went.
        url: Option<String>,
        /// Why no response came.
        error: Option<String>,
    }
}

type Thread = (u32, u32);

/// The end of a call, before it is known which.
#[derive(Default)]
struct Ending {
    status: Option<u16>,
    duration_ms: Option<u64>,
    error: Option<String>,
}

/// What a thread's next lines belong to, for loggers that spread an event over several.
enum Open {
    RequestWithoutUrl(Option<String>),
    EndingWithoutUrl(Ending),
    Call(usize),
}

#[derive(Default)]
pub(crate) struct HttpLog {
    calls: Vec<(Thread, HttpCall)>,
    open: HashMap<Thread, Open>,
}

fn method(word: &str) -> Option<String> {
    let word = word.trim().trim_start_matches("HttpMethod(value=").trim_end_matches(')');
    METHODS.contains(&word).then(|| word.to_owned())
}

fn leading_number<N: std::str::FromStr>(text: &str) -> Option<N> {
    text.trim_start().split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// Ktor, in OkHttp's format, leaves out the host.
fn is_url(word: &&str) -> bool {
    word.contains("://") || word.starts_with('/')
}

/// Apps put a label of their own before each message, such as `[DIO] ` or `HTTP: `.
fn without_label(message: &str) -> &str {
    let is_a_loggers = |text: &str| BEGINNINGS.iter().any(|start| text.starts_with(start));
    let after_a_label = |end| message.split_once(end).filter(|(label, _)| label.len() <= LONGEST_LABEL);
    let mut rests = ["] ", ": "].into_iter().filter_map(after_a_label).map(|(_, rest)| rest.trim_start());
    rests.find(|rest| is_a_loggers(rest) && !is_a_loggers(message)).unwrap_or(message)
}

impl HttpLog {
    pub(crate) fn take(&mut self, line: &Line) {
        let message = without_label(line.message.trim());
        _ = self.okhttp(line, message).or_else(|| self.heading(line, message)).or_else(|| self.field(line, message));
    }

    /// Oldest first.
    pub(crate) fn into_calls(self) -> impl Iterator<Item = HttpCall> {
        self.calls.into_iter().map(|(_, call)| call)
    }

    fn begin(&mut self, line: &Line, method: Option<String>, url: Option<&str>) -> usize {
        let (time, url) = (line.time.to_owned(), url.map(str::to_owned));
        let call =
            HttpCall { time, method, state: CallState::Waiting, status: None, duration_ms: None, url, error: None };
        self.calls.push(((line.pid, line.tid), call));
        self.calls.len() - 1
    }

    /// OkHttp ends a call on the thread that began it, perhaps at another address. The others name the same address,
    /// on any thread.
    fn end(&mut self, line: &Line, url: Option<&str>, ending: Ending, is_by_thread: bool) -> usize {
        let recent = self.calls.iter().enumerate().skip(self.calls.len().saturating_sub(MOST_WAITING));
        let waiting = recent.filter(|(_, ((pid, _), call))| *pid == line.pid && call.state == CallState::Waiting);
        let on_the_thread = waiting.clone().rfind(|(_, ((_, tid), _))| is_by_thread && *tid == line.tid);
        let at_the_url = waiting.clone().find(|(_, (_, call))| url.is_some() && call.url.as_deref() == url);
        let has_a_host = url.is_none_or(|url| !url.starts_with('/'));
        let found = if has_a_host { on_the_thread.or(at_the_url) } else { at_the_url }.map(|(at, _)| at);
        let at = found.unwrap_or_else(|| self.begin(line, None, url));
        let call = &mut self.calls[at].1;
        call.state = if ending.error.is_some() { CallState::Failed } else { CallState::Answered };
        (call.status, call.duration_ms, call.error) = (ending.status, ending.duration_ms, ending.error);
        at
    }

    fn okhttp(&mut self, line: &Line, message: &str) -> Option<()> {
        if let Some(request) = message.strip_prefix("--> ") {
            let mut words = request.split(' ');
            let (method, url) = (method(words.next()?)?, words.next().filter(is_url)?);
            self.begin(line, Some(method), Some(url));
        } else if let Some(error) = message.strip_prefix("<-- HTTP FAILED: ") {
            self.end(line, None, Ending { error: Some(error.to_owned()), ..Ending::default() }, true);
        } else {
            let (response, time) = message.strip_prefix("<-- ")?.rsplit_once(" (")?;
            let ending =
                Ending { status: Some(leading_number(response)?), duration_ms: leading_number(time), error: None };
            self.end(line, Some(response.rsplit(' ').next().filter(is_url)?), ending, true);
        }
        Some(())
    }

    /// The first line of an event of Ktor's, Dio's or pretty_dio_logger's.
    fn heading(&mut self, line: &Line, message: &str) -> Option<()> {
        let after = |key: &str| message.split_once(key).map(|(_, rest)| rest);
        let open = if let Some(url) = message.strip_prefix("REQUEST: ").filter(is_url) {
            Open::Call(self.begin(line, None, Some(url)))
        } else if let Some(status) = message.strip_prefix("RESPONSE: ") {
            Open::EndingWithoutUrl(Ending { status: Some(leading_number(status)?), ..Ending::default() })
        } else if let Some(rest) = message.strip_prefix("REQUEST ").or(message.strip_prefix("RESPONSE ")) {
            let (url, error) = rest.split_once(" failed with exception: ")?;
            Open::Call(self.end(line, Some(url), Ending { error: Some(error.to_owned()), ..Ending::default() }, false))
        } else if message == "*** Request ***" || message.starts_with("╔╣ Request") {
            Open::RequestWithoutUrl(after("║").and_then(method))
        } else if message == "*** Response ***"
            || message.starts_with("╔╣ Response")
            || message.starts_with("╔╣ DioError ║ Status")
        {
            let (status, duration_ms) =
                (after("Status:").and_then(leading_number), after("Time:").and_then(leading_number));
            Open::EndingWithoutUrl(Ending { status, duration_ms, error: None })
        } else if message.starts_with("*** DioE") {
            Open::EndingWithoutUrl(Ending { error: Some(String::new()), ..Ending::default() })
        } else {
            // This names no address, so with several calls under way it is a row of its own.
            let error = Some(message.strip_prefix("╔╣ DioError ║ ")?.to_owned());
            let waiting = self.calls.iter().rev().take(MOST_WAITING);
            let is_plain =
                waiting.filter(|((pid, _), call)| *pid == line.pid && call.state == CallState::Waiting).count() == 1;
            Open::Call(self.end(line, None, Ending { error, ..Ending::default() }, is_plain))
        };
        self.open.insert((line.pid, line.tid), open);
        Some(())
    }

    /// One of the lines that follow a heading.
    fn field(&mut self, line: &Line, message: &str) -> Option<()> {
        let thread = (line.pid, line.tid);
        let url = ["uri:", "FROM:", "║"].iter().find_map(|key| message.strip_prefix(key)).map(str::trim).filter(is_url);
        let open = match (self.open.remove(&thread)?, url) {
            (Open::RequestWithoutUrl(method), Some(_)) => Open::Call(self.begin(line, method, url)),
            (Open::EndingWithoutUrl(ending), Some(_)) => Open::Call(self.end(line, url, ending, false)),
            (Open::Call(at), _) => {
                let call = &mut self.calls[at].1;
                let (key, value) = message.split_once(':').unwrap_or_default();
                if key.eq_ignore_ascii_case("method") && call.method.is_none() {
                    call.method = method(value);
                } else if key == "statusCode" && call.status.is_none() && call.state != CallState::Waiting {
                    // For Dio a status such as 404 is an exception too.
                    (call.state, call.status, call.error) = (CallState::Answered, leading_number(value), None);
                } else if key.starts_with("DioE") && call.error.as_deref() == Some("") {
                    call.error = Some(message.to_owned());
                }
                Open::Call(at)
            }
            (other, None) => other,
        };
        self.open.insert(thread, open);
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::android::logcat::Level;

    /// A line is a thread's digit and a message.
    fn table(log: &str) -> Vec<String> {
        let mut parser = HttpLog::default();
        for (tid, message) in log.lines().filter_map(|line| line.split_at_checked(1)) {
            let tid = tid.parse().unwrap_or(0);
            parser.take(&Line { time: "", user: None, pid: 1, tid, level: Level::Info, tag: "", message });
        }
        let row = |call: HttpCall| {
            let numbers = [call.status.map(u64::from), call.duration_ms].map(|number| number.map(|it| it.to_string()));
            let cells =
                [call.method, call.url, Some(call.state.to_string())].into_iter().chain(numbers).chain([call.error]);
            cells.flatten().collect::<Vec<_>>().join(" ")
        };
        parser.into_calls().map(row).collect()
    }

    #[test]
    fn okhttp_calls_that_overlap_are_paired_by_thread() {
        let log = "1--> GET https://a/x h2\n2--> POST https://a/x (3-byte body)\n3--> GET https://b/\n1--> END GET\n\
            2<-- 404 Not Found https://a/x (12ms, 9-byte body)\n3<-- HTTP FAILED: java.io.IOException: Canceled\n\
            1<-- 200  https://a/moved (30ms)\n1<-- END HTTP (30ms, 2-byte body)\n4--> PUT https://c/\n5<-- 204 https://d/ (1ms)";
        let expected = [
            "GET https://a/x answered 200 30",
            "POST https://a/x answered 404 12",
            "GET https://b/ failed java.io.IOException: Canceled",
            "PUT https://c/ waiting",
            "https://d/ answered 204 1",
        ];
        assert_eq!(table(log), expected);
    }

    #[test]
    fn ktor_calls_are_paired_by_address_in_both_formats() {
        let log = "1HttpClient: REQUEST: https://a/\n1METHOD: HttpMethod(value=GET)\n1REQUEST: https://b/\n1METHOD: POST\n\
            2RESPONSE: 201 Created\n2METHOD: POST\n2FROM: https://b/\n1REQUEST https://a/ failed with exception: Timeout\n\
            1--> GET /c\n1--> GET /d?q\n1<-- 200 OK /c (5ms, unknown-byte body)";
        let expected = [
            "GET https://a/ failed Timeout",
            "POST https://b/ answered 201",
            "GET /c answered 200 5",
            "GET /d?q waiting",
        ];
        assert_eq!(table(log), expected);
    }

    #[test]
    fn dio_answers_with_a_bad_status_and_fails_without_one() {
        let request = |path| format!("1*** Request ***\n1uri: https://a/{path}\n1method: GET\n1statusCode: 1\n");
        let log = [request(1), request(2), request(3)].concat()
            + "1*** Response ***\n1uri: https://a/2\n1statusCode: 200\n\
            1*** DioException ***:\n1uri: https://a/1\n1DioException [bad response]: no\n1uri: https://a/1\n1statusCode: 500\n\
            1*** DioException ***:\n1uri: https://a/3\n1DioException [connection error]: refused\n\
            1╔╣ Request ║ PUT \n1║  https://a/4\n1╔╣ DioError ║ Status: 409 Conflict ║ Time: 31 ms\n1║  https://a/4\n\
            1╔╣ Request ║ GET \n1║  https://a/5\n1╔╣ DioError ║ DioExceptionType.connectionError";
        let expected = [
            "GET https://a/1 answered 500",
            "GET https://a/2 answered 200",
            "GET https://a/3 failed DioException [connection error]: refused",
            "PUT https://a/4 answered 409 31",
            "GET https://a/5 failed DioExceptionType.connectionError",
        ];
        assert_eq!(table(&log), expected);
        for label in ["[DIO] ", "🌐 HTTP: "] {
            assert_eq!(table(&format!("\n{log}").replace("\n1", &format!("\n1{label}"))), expected, "{label}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn each_response_goes_to_its_own_request_in_any_order(order in Just((0..9).collect::<Vec<u32>>()).prop_shuffle()) {
            let requests = (0..9).map(|n| format!("{n}--> GET https://a/\n"));
            let responses = order.iter().map(|n| format!("{n}<-- 20{n} OK https://a/ ({n}ms)\n"));
            let expected: Vec<_> = (0..9).map(|n| format!("GET https://a/ answered 20{n} {n}")).collect();
            prop_assert_eq!(table(&requests.chain(responses).collect::<String>()), expected);
        }

        #[test]
        fn no_line_makes_more_than_one_call(log in r"([12](--> |<-- |GET |/a|200| \(|REQUEST:? |uri: |║|╔╣ DioError ║ |\*\*\* Request \*\*\*|é){0,4}\n){0,9}") {
            prop_assert!(table(&log).len() <= log.lines().count());
        }
    }
}
