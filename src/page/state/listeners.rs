//! Drops, pastes and navigation, anywhere on the page.

use crate::{
    browser::files::{self, Batch},
    views::{Action, takes_text},
};
use gloo::{
    events::{EventListener, EventListenerOptions},
    utils::window,
};
use model::text::route::Route;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DragEvent};
use yew::{platform::spawn_local, prelude::*};

use super::message::Message;

pub(crate) fn listeners(app: &Callback<Message>) -> Vec<EventListener> {
    let on = |name: &'static str, handle: fn(&Callback<Message>, &Event)| {
        let app = app.clone();
        EventListener::new_with_options(
            &window(),
            name,
            EventListenerOptions::enable_prevent_default(),
            move |event| handle(&app, event),
        )
    };
    vec![
        on("hashchange", |app, _| app.emit(Message::Navigated)),
        on("dragover", |app, event| {
            let transfer = event.unchecked_ref::<DragEvent>().data_transfer();
            if transfer.is_some_and(|transfer| transfer.types().includes(&"Files".into(), 0)) {
                event.prevent_default();
                app.emit(Message::Dragging(true));
            }
        }),
        on("dragleave", |app, event| {
            if event
                .unchecked_ref::<DragEvent>()
                .related_target()
                .is_none()
            {
                app.emit(Message::Dragging(false));
            }
        }),
        on("drop", |app, event| {
            event.prevent_default();
            if let Some(batch) = event
                .unchecked_ref::<DragEvent>()
                .data_transfer()
                .as_ref()
                .map(files::dropped)
            {
                let app = app.clone();
                spawn_local(async move {
                    app.emit(
                        batch
                            .await
                            .map(Action::Read)
                            .map_or_else(Message::DropFailed, Message::Act),
                    )
                });
            }
        }),
        on("paste", |app, event| {
            if takes_text(event) {
                return;
            }
            let Some(transfer) = event.unchecked_ref::<ClipboardEvent>().clipboard_data() else {
                return;
            };
            let text = transfer.get_data("text/plain").unwrap_or_default();
            match Route::of_link(&text) {
                Some(route) => app.emit(Message::LinkPasted(route)),
                None => app.emit(Message::Act(Action::Read(Batch::of_transfer(&transfer)))),
            }
        }),
    ]
}
