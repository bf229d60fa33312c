//! The server for assistants, over its standard input and output.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Command, Stdio},
};

use model::Install;
use serde_json::{Value, json};
use synthetic::Lab;

#[test]
fn it_offers_no_revision_with_batches_and_notices_a_replaced_file() {
    let folder = tempfile::tempdir().unwrap();
    let (gather, mut lab) = (
        folder.path().join("gather.tar"),
        Lab::new("GCP", Install::Ipi),
    );
    std::fs::write(&gather, lab.tar()).unwrap();
    let mut server = Command::new(env!("CARGO_BIN_EXE_mustsee"))
        .args(["mcp", "--no-index", "--from"])
        .arg(&gather)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut lines) = (
        server.stdin.take().unwrap(),
        BufReader::new(server.stdout.take().unwrap()).lines(),
    );
    let mut id = 0;
    let mut call = |method: &str, params: Value| {
        id += 1;
        writeln!(
            input,
            "{}",
            json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
        )
        .unwrap();
        serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap()["result"].take()
    };
    let client = json!({"protocolVersion": "2025-03-26", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}});
    assert_eq!(call("initialize", client)["protocolVersion"], "2025-11-25");
    let search = json!({"name": "search", "arguments": {"pattern": "started"}});
    assert!(
        call("tools/call", search.clone())
            .to_string()
            .contains("current.log")
    );
    lab.file("aaa.log", &"another gather\n".repeat(100));
    std::fs::write(&gather, lab.tar()).unwrap();
    let answer = call("tools/call", search).to_string();
    assert!(
        answer.contains("gather.tar can no longer be read"),
        "{answer}"
    );
    drop(input);
    server.wait().unwrap();
}
