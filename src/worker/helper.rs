//! A worker that parses chunks and does shares of jobs for the engine's worker.

use import::{
    Parser,
    pipeline::chunk::{Helper, wire},
};
use wasm_bindgen::UnwrapThrowExt;
use web_sys::MessagePort;

use super::{
    file,
    message::{Command, Message},
    queue::MessageQueue,
    scope::keep_headroom,
};

pub(super) async fn help(engine: MessagePort) {
    let commands = MessageQueue::default();
    commands.listen(&engine, 0);
    let mut encoded_parser = serve(&engine, &commands, None).await;
    loop {
        let parser: Parser = postcard::from_bytes(&encoded_parser).unwrap_throw();
        keep_headroom();
        encoded_parser = serve(&engine, &commands, Some(Helper::new(&parser))).await;
    }
}

/// Carries out commands until a new parser arrives, and returns that parser still encoded.
async fn serve(
    engine: &MessagePort,
    commands: &MessageQueue,
    mut helper: Option<Helper<'_>>,
) -> Vec<u8> {
    let mut buffer = Vec::new();
    loop {
        let message = Message::of_event(&commands.next().await.1);
        match message.decode() {
            Command::Begin(parser) => return parser,
            Command::Parse(items) => {
                let bytes = message.bytes.unwrap_throw();
                let length = bytes.length() as usize;
                buffer.resize(buffer.len().max(length), 0);
                bytes.copy_to(&mut buffer[..length]);
                let batches = helper
                    .as_mut()
                    .unwrap_throw()
                    .parse(items, &buffer[..length]);
                Message {
                    payload: wire::encode(&batches).unwrap_throw(),
                    bytes: Some(bytes),
                    files: Vec::new(),
                }
                .post(engine);
            }
            Command::Work(share) => {
                let inputs = message
                    .files
                    .into_iter()
                    .map(|file| file::input(file.name(), file))
                    .collect();
                Message::encode(&share.work(inputs)).post(engine);
            }
        }
    }
}
