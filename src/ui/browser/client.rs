//! Starts the engine's worker and talks to it.
//!
//! The worker starts from a `blob:` URL and is handed its compiled WASM. So it fetches nothing itself, and the
//! page's Content-Security-Policy binds it too.

use std::{cell::RefCell, collections::VecDeque, rc::Rc};

use gloo::events::EventListener;
use js_sys::{Array, Promise, WebAssembly};
use wasm_bindgen::{JsCast, JsValue, prelude::wasm_bindgen};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, File, MessageEvent, Url, Worker};
use yew::Callback;

use crate::ui::messages::{Question, Reply, Request, Response};

/// Runs the worker's `main` when the first message brings its module.
const BOOT: &str = "\naddEventListener('message', first => self.engine = wasm_bindgen.initSync({ module: first.data }), { once: true });";

#[wasm_bindgen]
extern "C" {
    /// One of the site's files, from `static/loader.js`.
    #[wasm_bindgen(js_name = siteFile)]
    fn site_file(name: &str) -> Promise;
}

/// The worker's code, loaded once and started as often as needed.
pub(crate) struct Program {
    script_url: String,
    module: JsValue,
}

impl Program {
    pub(crate) async fn load() -> Result<Self, JsValue> {
        let (script, wasm) = (site_file("worker.js"), site_file("worker.wasm"));
        let module = JsFuture::from(WebAssembly::compile(&JsFuture::from(wasm).await?)).await?;
        let options = BlobPropertyBag::new();
        options.set_type("text/javascript");
        let blob = Blob::new_with_str_sequence_and_options(
            &Array::of2(&JsFuture::from(script).await?, &BOOT.into()),
            &options,
        )?;
        Ok(Self { script_url: Url::create_object_url_with_blob(&blob)?, module })
    }

    /// `on_response` gets nothing if the worker dies.
    pub(crate) fn start(&self, on_response: Callback<Option<Response>>) -> Result<Client, JsValue> {
        let worker = Worker::new(&self.script_url)?;
        worker.post_message(&self.module)?;
        let on_death = on_response.clone();
        let listeners = [
            EventListener::new(&worker, "message", move |event| {
                let json = event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default();
                on_response.emit(serde_json::from_str(&json).ok());
            }),
            EventListener::new(&worker, "error", move |_| on_death.emit(None)),
        ];
        Ok(Client(Rc::new(Connection {
            worker,
            askers: RefCell::default(),
            listeners: RefCell::new(listeners.into()),
        })))
    }
}

/// A running worker.
#[derive(Clone)]
pub(crate) struct Client(Rc<Connection>);

struct Connection {
    worker: Worker,
    /// The worker replies in the order of the questions.
    askers: RefCell<VecDeque<Callback<Reply>>>,
    listeners: RefCell<Vec<EventListener>>,
}

impl PartialEq for Client {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Client {
    pub(crate) fn send(&self, request: &Request, files: &[File]) {
        let json = serde_json::to_string(request).unwrap_or_default();
        // Strings and files can always be cloned.
        let _ = self.0.worker.post_message(&Array::of2(&json.into(), &files.iter().collect::<Array>()));
    }

    pub(crate) fn ask(&self, question: Question, on_reply: Callback<Reply>) {
        self.0.askers.borrow_mut().push_back(on_reply);
        self.send(&Request::Ask(question), &[]);
    }

    pub(crate) fn deliver(&self, reply: Reply) {
        let asker = self.0.askers.borrow_mut().pop_front();
        if let Some(asker) = asker {
            asker.emit(reply);
        }
    }

    /// Stops the worker at once, and frees its memory.
    pub(crate) fn stop(&self) {
        self.0.worker.terminate();
        self.0.listeners.take();
        self.0.askers.take();
    }
}
