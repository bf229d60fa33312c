//! Drops, pastes and navigation, anywhere on the page.

use gloo::{
    events::{EventListener, EventListenerOptions},
    utils::window,
};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DragEvent};
use yew::{html::Scope, prelude::*};

use super::{
    app::{App, Message},
    files::{self, Batch},
    location,
};
use crate::{
    text::route::Route,
    ui::views::{Action, is_typing},
};

pub(crate) fn listeners(link: &Scope<App>) -> Vec<EventListener> {
    let on = |name: &'static str, handle: fn(&Scope<App>, &Event)| {
        let link = link.clone();
        EventListener::new_with_options(&window(), name, EventListenerOptions::enable_prevent_default(), move |event| {
            handle(&link, event)
        })
    };
    vec![
        on("hashchange", |link, _| link.send_message(Message::Navigated)),
        on("dragover", |link, event| {
            let transfer = event.unchecked_ref::<DragEvent>().data_transfer();
            if transfer.is_some_and(|transfer| transfer.types().includes(&"Files".into(), 0)) {
                event.prevent_default();
                link.send_message(Message::Dragging(true));
            }
        }),
        on("dragleave", |link, event| {
            if event.unchecked_ref::<DragEvent>().related_target().is_none() {
                link.send_message(Message::Dragging(false));
            }
        }),
        on("drop", |link, event| {
            event.prevent_default();
            if let Some(batch) = event.unchecked_ref::<DragEvent>().data_transfer().as_ref().map(files::dropped) {
                link.send_future(async { Message::Act(Action::Read(batch.await)) });
            }
        }),
        on("paste", |link, event| {
            let Some(transfer) = event.unchecked_ref::<ClipboardEvent>().clipboard_data().filter(|_| !is_typing(event))
            else {
                return;
            };
            let text = transfer.get_data("text/plain").unwrap_or_default();
            match Some(text.trim()).filter(|text| !text.contains(char::is_whitespace)).and_then(Route::of_link) {
                Some(route) => location::go(&route),
                None => link.send_message(Message::Act(Action::Read(Batch::of_transfer(&transfer)))),
            }
        }),
    ]
}
