//! Copies text, also where the page is not served over HTTPS.

use gloo::utils::{body, document, window};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{HtmlDocument, HtmlTextAreaElement};

/// Returns whether it worked.
pub(crate) async fn copy(text: &str) -> bool {
    let clipboard = window().navigator().clipboard();
    (!clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok())
        || by_selection(text).unwrap_or(false)
}

fn by_selection(text: &str) -> Option<bool> {
    let area: HtmlTextAreaElement = document().create_element("textarea").ok()?.unchecked_into();
    area.set_class_name("offscreen");
    area.set_value(text);
    body().append_child(&area).ok()?;
    area.select();
    let copied = document()
        .unchecked_into::<HtmlDocument>()
        .exec_command("copy")
        .ok();
    area.remove();
    copied
}
