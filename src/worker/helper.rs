//! A worker that parses chunks and does shares of jobs for the engine's worker.

use import::{
    Parser,
    pipeline::chunk::{Helper, wire},
};
use wasm_bindgen::UnwrapThrowExt;
use web_sys::MessagePort;

use super::{
    file, keep_headroom,
    letter::{Letter, Order},
    mailbox::Mailbox,
};

pub(super) async fn help(engine: MessagePort) {
    let orders = Mailbox::default();
    orders.listen(&engine, 0);
    let mut encoded_parser = serve(&engine, &orders, None).await;
    loop {
        let parser: Parser = postcard::from_bytes(&encoded_parser).unwrap_throw();
        keep_headroom();
        encoded_parser = serve(&engine, &orders, Some(Helper::new(&parser))).await;
    }
}

/// Ends with the next parser.
async fn serve(engine: &MessagePort, orders: &Mailbox, mut helper: Option<Helper<'_>>) -> Vec<u8> {
    let mut buffer = Vec::new();
    loop {
        let letter = Letter::of(&orders.next().await.1);
        match letter.says() {
            Order::Begin(parser) => return parser,
            Order::Parse(items) => {
                let bytes = letter.bytes.unwrap_throw();
                let length = bytes.length() as usize;
                buffer.resize(buffer.len().max(length), 0);
                bytes.copy_to(&mut buffer[..length]);
                let batches = helper
                    .as_mut()
                    .unwrap_throw()
                    .parse(items, &buffer[..length]);
                Letter {
                    text: wire::encode(&batches).unwrap_throw(),
                    bytes: Some(bytes),
                    files: Vec::new(),
                }
                .post(engine);
            }
            Order::Work(share) => {
                let inputs = letter
                    .files
                    .into_iter()
                    .map(|file| file::input(file.name(), file))
                    .collect();
                Letter::saying(&share.work(inputs)).post(engine);
            }
        }
    }
}
