//! A client of the stdio server that hides nothing of the wire.

use std::{
    io::{BufRead, BufReader, Lines, Write},
    process::{Child, ChildStdout, Stdio},
};

use serde_json::{Value, json};

use crate::Sandbox;

pub(crate) struct Client {
    pub(crate) server: Child,
    pub(crate) replies: Lines<BufReader<ChildStdout>>,
    pub(crate) instructions: String,
    pub(crate) last_id: u32,
}

impl Client {
    pub(crate) fn start(sandbox: &Sandbox, flags: &[&str]) -> Self {
        Self::start_with(sandbox, flags, json!({}))
    }

    pub(crate) fn start_with(sandbox: &Sandbox, flags: &[&str], capabilities: Value) -> Self {
        let mut command = sandbox.command(&[&["mcp"], flags].concat());
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap()).lines();
        let mut client = Self { server, replies, instructions: String::new(), last_id: 0 };
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": capabilities, "clientInfo": {"name": "test", "version": "1"}});
        client.instructions = client.request("initialize", hello)["instructions"].as_str().unwrap().to_owned();
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    pub(crate) fn send(&mut self, message: Value) {
        writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    pub(crate) fn ask(&mut self, method: &str, params: Value) {
        self.last_id += 1;
        self.send(json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}));
    }

    /// Any line that is not JSON fails the test.
    pub(crate) fn next(&mut self) -> Value {
        self.replies.next().unwrap().unwrap().parse().unwrap()
    }

    pub(crate) fn reply(&mut self, method: &str, params: Value) -> Value {
        self.ask(method, params);
        let id = self.last_id;
        std::iter::repeat_with(|| self.next()).find(|reply| reply["id"] == id).unwrap()
    }

    pub(crate) fn request(&mut self, method: &str, params: Value) -> Value {
        self.reply(method, params)["result"].take()
    }

    pub(crate) fn tools(&mut self) -> Vec<Value> {
        self.request("tools/list", json!({}))["tools"].as_array().unwrap().clone()
    }

    pub(crate) fn tool_names(&mut self) -> String {
        self.tools().iter().map(|tool| tool["name"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    }

    pub(crate) fn call(&mut self, name: &str, arguments: Value) -> String {
        let result = self.request("tools/call", json!({"name": name, "arguments": arguments}));
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        assert_eq!(result["isError"] == true, text.starts_with("error ("), "{result}");
        text
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
