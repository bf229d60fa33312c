//! Starts the engine's worker and its helpers, and talks to it.
//!
//! A worker starts from a `blob:` URL and is handed its compiled WASM. So it fetches nothing itself, and the
//! page's Content-Security-Policy binds it too.

use std::{cell::RefCell, collections::VecDeque, rc::Rc};

use gloo::events::EventListener;
use js_sys::{Array, Promise};
use report::messages::{HELPER, Question, Reply, Request, Response};
use wasm_bindgen::{JsCast, JsValue, prelude::wasm_bindgen};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, BlobPropertyBag, File, MessageChannel, MessageEvent, Url, Worker, WorkerOptions,
};
use yew::Callback;

/// Runs the worker's `main` when the first message brings its module.
const BOOT: &str = "\naddEventListener('message', first => self.engine = wasm_bindgen.initSync({ module: first.data }), { once: true });";

/// The most helper workers. The one thread that unpacks cannot feed more, and each takes memory.
const MOST_HELPERS: usize = 5;

#[wasm_bindgen]
extern "C" {
    /// The worker's script and its compiled module, from `static/loader.js`.
    #[wasm_bindgen(thread_local_v2, js_name = engineFiles)]
    static ENGINE_FILES: Promise;
}

/// The worker's code, loaded once and started as often as needed.
pub(crate) struct Program {
    script_url: String,
    module: JsValue,
}

impl Program {
    pub(crate) async fn load() -> Result<Self, JsValue> {
        let files: Array = JsFuture::from(ENGINE_FILES.with(Promise::clone))
            .await?
            .unchecked_into();
        let (script, module) = (files.get(0), files.get(1));
        let options = BlobPropertyBag::new();
        options.set_type("text/javascript");
        let blob =
            Blob::new_with_str_sequence_and_options(&Array::of2(&script, &BOOT.into()), &options)?;
        Ok(Self {
            script_url: Url::create_object_url_with_blob(&blob)?,
            module,
        })
    }

    /// `on_response` gets nothing if a worker dies.
    pub(crate) fn start(&self, on_response: Callback<Option<Response>>) -> Result<Client, JsValue> {
        let cores = gloo::utils::window().navigator().hardware_concurrency() as usize;
        let channels = (1..cores)
            .take(MOST_HELPERS)
            .map(|_| MessageChannel::new())
            .collect::<Result<Vec<_>, _>>()?;
        let mut workers = vec![self.worker(
            "engine",
            channels.iter().map(MessageChannel::port1).collect(),
        )?];
        for channel in channels {
            workers.push(self.worker(HELPER, Array::of1(&channel.port2()))?);
        }
        let on_death = |worker: &Worker| {
            let on_response = on_response.clone();
            EventListener::new(worker, "error", move |_| on_response.emit(None))
        };
        let mut listeners: Vec<EventListener> = workers.iter().map(on_death).collect();
        listeners.push(EventListener::new(&workers[0], "message", move |event| {
            let json = event
                .unchecked_ref::<MessageEvent>()
                .data()
                .as_string()
                .unwrap_or_default();
            on_response.emit(serde_json::from_slice(json.as_bytes()).ok());
        }));
        Ok(Client(Rc::new(Connection {
            workers,
            askers: RefCell::default(),
            listeners: listeners.into(),
        })))
    }

    /// Starts one worker. It is sent its module, and then the ports by which it reaches the other
    /// workers.
    fn worker(&self, name: &str, ports: Array) -> Result<Worker, JsValue> {
        let options = WorkerOptions::new();
        options.set_name(name);
        let worker = Worker::new_with_options(&self.script_url, &options)?;
        worker.post_message(&self.module)?;
        worker.post_message_with_transfer(&JsValue::NULL, &ports)?;
        Ok(worker)
    }
}

/// A running worker.
#[derive(Clone)]
pub(crate) struct Client(Rc<Connection>);

struct Connection {
    /// The engine's worker, and then its helpers.
    workers: Vec<Worker>,
    /// The callbacks that wait for a reply. The worker replies in the order of the questions.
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
        let _ = self.0.workers[0]
            .post_message(&Array::of2(&json.into(), &files.iter().collect::<Array>()));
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

    /// Stops the workers at once, and frees their memory.
    pub(crate) fn stop(&self) {
        self.0.workers.iter().for_each(Worker::terminate);
        self.0.listeners.take();
        self.0.askers.take();
    }
}
