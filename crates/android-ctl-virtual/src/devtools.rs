//! The browser's DevTools socket, which answers only the request for its list of pages.

use crate::{
    apps::{App, Page},
    phone::Phone,
};

impl Phone {
    pub(crate) fn devtools_socket(&self) -> Option<String> {
        self.processes.get(&App::Browser).map(|process| format!("webview_devtools_remote_{}", process.pid))
    }

    pub(crate) fn unix_sockets(&self) -> String {
        let names =
            ["/dev/socket/logdw".to_owned()].into_iter().chain(self.devtools_socket().map(|name| format!("@{name}")));
        let lines = names.map(|name| format!("0000000000000000: 00000002 00000000 00010000 0001 01 21734 {name}\n"));
        format!("Num       RefCount Protocol Flags    Type St Inode Path\n{}", lines.collect::<String>())
    }

    pub(crate) fn page_list(&self) -> String {
        let pages = self.tasks.get(&App::Browser).into_iter().flatten().filter_map(|activity| match &activity.page {
            Page::Web(url) => Some(
                serde_json::json!({"id": activity.window.to_string(), "type": "page", "title": "Browser", "url": url}),
            ),
            _ => None,
        });
        let body = serde_json::Value::from_iter(pages).to_string();
        format!("HTTP/1.1 200 OK\r\nContent-Type:application/json\r\nContent-Length:{}\r\n\r\n{body}", body.len())
    }
}
