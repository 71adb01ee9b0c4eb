//! The DevTools sockets of WebViews and of Chrome, and their lists of pages.

use serde::Deserialize;

use crate::{backend::Command, types::record};

/// DevTools refuses any other host name.
pub(crate) const LIST_PAGES: &[u8] = b"GET /json/list HTTP/1.1\r\nHost: localhost\r\n\r\n";
const MOST_HEADERS: usize = 32;

record! {
    /// A page that can be debugged.
    #[derive(Deserialize)]
    WebPage {
        /// DevTools' name for it.
        id: String,
        /// Its title.
        title: String,
        /// Its address.
        url: String,
    }
}

pub(crate) fn command() -> Command {
    Command::new("cat").arg("/proc/net/unix")
}

/// The names of the abstract sockets. Each connection repeats the name of the one that took it.
pub(crate) fn sockets(table: &str) -> Vec<&str> {
    let is_plain = |name: &&str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
    let names = table.lines().filter_map(|line| line.split_whitespace().nth(7)?.strip_prefix('@'));
    let mut names: Vec<_> = names.filter(|name| name.contains("_devtools_remote")).filter(is_plain).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// The name of a WebView's socket ends in its pid. Chrome's does not.
pub(crate) fn process_of(socket: &str) -> Option<u32> {
    socket.rsplit('_').next()?.parse().ok()
}

/// `None` until the response is whole. The server keeps the connection open, so only its length tells that.
pub(crate) fn pages(response: &[u8]) -> Option<Result<Vec<WebPage>, String>> {
    #[derive(Deserialize)]
    struct Target {
        r#type: String,
        #[serde(flatten)]
        page: WebPage,
    }
    let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
    let mut head = httparse::Response::new(&mut headers);
    let body = match head.parse(response) {
        Ok(httparse::Status::Complete(start)) => &response[start..],
        Ok(httparse::Status::Partial) => return None,
        Err(cause) => return Some(Err(cause.to_string())),
    };
    let length = head.headers.iter().find(|header| header.name.eq_ignore_ascii_case("content-length"));
    let length = length.and_then(|header| str::from_utf8(header.value).ok()?.parse().ok()).unwrap_or(body.len());
    let targets = serde_json::from_slice::<Vec<Target>>(body.get(..length)?).map_err(|cause| cause.to_string());
    Some(
        targets.map(|all| all.into_iter().filter(|target| target.r#type == "page").map(|target| target.page).collect()),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_socket_is_listed_once_and_no_name_can_pose_as_an_adb_request() {
        let line = |name| format!("0000000000000000: 00000002 00000000 00010000 0001 01 4711 {name}\n");
        let names = [
            "@webview_devtools_remote_812",
            "@chrome_devtools_remote",
            "@webview_devtools_remote_812",
            "@x_devtools_remote;tcp:1",
            "/dev/socket/logd",
        ];
        let table: String = names.map(line).concat();
        assert_eq!(sockets(&table), ["chrome_devtools_remote", "webview_devtools_remote_812"]);
        assert_eq!(sockets(&table).into_iter().map(process_of).collect::<Vec<_>>(), [None, Some(812)]);
    }

    #[test]
    fn a_list_is_read_only_when_whole_and_holds_only_pages() {
        let body = r#"[{"type":"page","id":"A","title":"Hi","url":"https://a/"},{"type":"worker","id":"B","title":"","url":""}]"#;
        let response = format!("HTTP/1.1 200 OK\r\nContent-Length:{}\r\n\r\n{body}", body.len());
        assert!((0..response.len()).all(|end| pages(&response.as_bytes()[..end]).is_none()));
        assert_eq!(
            pages(response.as_bytes()),
            Some(Ok(vec![WebPage { id: "A".into(), title: "Hi".into(), url: "https://a/".into() }]))
        );
        assert!(pages(b"SSH-2.0\r\n").unwrap().is_err());
    }
}
