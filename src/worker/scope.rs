//! A worker's own surroundings: its global scope, the way to the page, and its memory.

use report::messages::Response;
use wasm_bindgen::JsCast;
use web_sys::DedicatedWorkerGlobalScope;

pub(super) fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

pub(super) fn send(response: &Response) {
    // This fails only if the page has gone.
    let _ = scope().post_message(&serde_json::to_string(response).unwrap_or_default().into());
}

/// Growing a WASM memory is slow, and the allocator does it 64 KiB at a time. This grows it in one step.
pub(super) fn keep_headroom() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(16 << 20)));
}
