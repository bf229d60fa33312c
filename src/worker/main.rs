//! The page's worker: runs the engine on dropped files, and answers with reports. It may block,
//! since it has its own thread.

mod comparison;
mod example_notes;
mod file;
mod grouping;
mod helper;
mod message;
mod pool;
mod progress;
mod queue;
mod scope;

use std::rc::Rc;

use archive::input::Input;
use diagnose::signatures::Signatures;
use js_sys::Array;
use model::text::{route::Route, time::Time};
use report::{
    Failure, Report, Selection,
    messages::{
        Export, Grouped, HELPER, Origin, Pack, Question, Reply, Request, Response, Sources,
        StandIns, Subject, Wanted,
    },
    permalink,
};
use session::{
    Engine,
    engine::ReadContext,
    explore::{Explorer, Library, Scope},
    received::{self, Form},
    runs,
};
use wasm_bindgen::JsCast;
use web_sys::{File, MessageEvent, MessagePort};

use pool::WebWorkers;
use progress::ProgressReporter;
use queue::MessageQueue;
use scope::{keep_headroom, scope, send};

/// A browser compiles a function well only once it has run for a while. A drop waits for at most one step.
const WARM_UP_STEPS: usize = 10;
const COPIES_A_STEP: usize = 4;
const EXAMPLE_TIME: Time = Time(1_741_600_800);

fn main() {
    let requests = MessageQueue::default();
    requests.listen(&scope(), 0);
    queue::run(async move {
        let ports = requests.next().await.1.ports();
        let mut ports: Vec<MessagePort> = ports.iter().map(JsCast::unchecked_into).collect();
        if scope().name() == HELPER
            && let Some(engine) = ports.pop()
        {
            helper::help(engine).await;
        } else {
            Worker::new(WebWorkers::new(ports)).serve(&requests).await;
        }
    });
}

fn request_in(event: &MessageEvent) -> Option<(Request, Vec<File>)> {
    let message: Array = event.data().unchecked_into();
    let files = message
        .get(1)
        .unchecked_into::<Array>()
        .iter()
        .map(JsCast::unchecked_into)
        .collect();
    Some((
        serde_json::from_slice(message.get(0).as_string()?.as_bytes()).ok()?,
        files,
    ))
}

struct Worker {
    engine: Engine,
    pool: WebWorkers,
    files: file::Files,
    explorer: Explorer<'static>,
    is_example: bool,
    /// The last report that was made on demand.
    on_demand: Option<(Subject, Rc<Report>)>,
    /// Set if the last read was of many runs.
    grouped: Option<Grouped>,
    /// The summary of a link in the address bar.
    link: Option<Result<Report, Failure>>,
}

impl Worker {
    fn new(pool: WebWorkers) -> Self {
        Self {
            // The first request, `UsePacks`, replaces it with one that has the signatures.
            engine: Engine::new(Signatures::default()),
            pool,
            files: file::Files::default(),
            explorer: Explorer::default(),
            is_example: false,
            on_demand: None,
            grouped: None,
            link: None,
        }
    }

    async fn serve(&mut self, requests: &MessageQueue) {
        loop {
            let Some((request, files)) = request_in(&requests.next().await.1) else {
                continue;
            };
            let is_first = matches!(request, Request::UsePacks(_));
            self.take(request, files).await;
            if is_first {
                self.warm_up(requests).await;
            }
        }
    }

    /// Builds the automata and gets the hot code compiled while the user is still looking for the file.
    async fn warm_up(&mut self, requests: &MessageQueue) {
        keep_headroom();
        let mut input = None;
        for _ in 0..WARM_UP_STEPS {
            self.pool.yielder.yield_now().await;
            if !requests.is_empty() {
                return;
            }
            let input = input.get_or_insert_with(|| [example(COPIES_A_STEP)]);
            let context = ReadContext::new(&mut self.pool, &|_| {});
            self.engine
                .read_with(context, input, Some(&mut Library::default()))
                .await;
            if requests.is_empty() {
                drop(self.engine.report(&Selection::Newest));
            }
            self.engine.clear();
        }
    }

    async fn take(&mut self, request: Request, files: Vec<File>) {
        let reporter = Rc::new(ProgressReporter::new(
            files.iter().map(|file| file.size() as u64).sum(),
        ));
        let progress = {
            let reporter = reporter.clone();
            Rc::new(move |bytes: u64| reporter.progress(bytes))
        };
        self.explorer.library.progress = progress.clone();
        match request {
            Request::UsePacks(packs) => {
                let mut signatures = Signatures::built_in();
                // Each was checked when it was dropped.
                for pack in &packs {
                    let _ = signatures.add_pack(&pack.text);
                }
                self.engine = Engine::new(signatures);
            }
            Request::FindPacks { read, names } => {
                let found = packs(&file::inputs(names, files));
                if !found.is_empty() {
                    send(&Response::Packs { read, found });
                }
            }
            Request::Arrange(arrangement) => self.engine.arrange(arrangement),
            Request::Read { names, joins } => {
                let inputs = self.files.inputs(names, files);
                if let Some(runs) = runs::runs(&inputs, joins.is_some()) {
                    self.grouped = Some(
                        grouping::group(
                            &mut self.engine,
                            &mut self.pool,
                            &inputs,
                            &runs,
                            &*progress,
                        )
                        .await,
                    );
                    return;
                }
                if let Some(gather) = joins {
                    self.engine.reopen(&gather);
                }
                let context = ReadContext {
                    pool: &mut self.pool,
                    progress: &*progress,
                    on_merged: &|so_far| reporter.send_provisional(so_far),
                };
                self.engine
                    .read_with(context, &inputs, Some(&mut self.explorer.library))
                    .await;
            }
            Request::ReadRuns(names) => {
                let (runs, inputs) = (runs::entries(&names), file::inputs(names, files));
                self.grouped = Some(
                    grouping::group(&mut self.engine, &mut self.pool, &inputs, &runs, &*progress)
                        .await,
                );
            }
            Request::ReadExample => {
                let context = ReadContext::new(&mut self.pool, &|_| {});
                self.engine
                    .read_with(context, &[example(1)], Some(&mut self.explorer.library))
                    .await;
                self.is_example = true;
            }
            Request::ReadLink(link) => self.link = Some(received::open_link(&link)),
            Request::Focus(focus) => self.engine.focus = focus,
            Request::Report(wanted) => self.report(wanted),
            Request::Ask(question) => {
                if let Question::Explore(query) = &question {
                    self.pool
                        .prepare(&mut self.explorer, &self.files, query)
                        .await;
                }
                send(&Response::Reply(self.reply(&question)));
            }
        }
    }

    fn report(&mut self, wanted: Wanted) {
        if let Some(grouped) = self.grouped.take() {
            return send(&Response::Grouped(grouped.into()));
        }
        self.on_demand = None;
        let origin = match self.engine.received().map(|received| received.form) {
            Some(Form::SavedReport) => Origin::SavedReport,
            Some(Form::Link) => Origin::Link,
            None if self.link.is_some() => Origin::Link,
            None if self.is_example => Origin::Example,
            None => Origin::Files,
        };
        let selection = match wanted {
            Wanted::Selected(selection) => selection,
            Wanted::Named(gather) => self.engine.reopen(&gather).unwrap_or_default(),
        };
        let reported_on = self
            .link
            .take()
            .unwrap_or_else(|| self.engine.report(&selection));
        let mut report = match reported_on {
            Ok(report) => report,
            Err(failure) => return send(&Response::Failure(failure)),
        };
        if origin == Origin::Example {
            report.notes = example_notes::of_example(&report);
        }
        let scope = if origin.has_files() {
            self.engine.scope().clone()
        } else {
            Scope::default()
        };
        self.explorer.open(report.clone(), &scope);
        let sources = Sources {
            gather: self.engine.reported().to_owned(),
            inputs: self.engine.given().to_vec(),
            namespaces: self.engine.application_namespaces().to_vec(),
            links: self.explorer.links_in_findings(&report),
            empty_views: self.explorer.empty_views(),
        };
        send(&Response::Report(report.into(), origin, sources));
    }

    fn report_on(&mut self, subject: &Subject) -> Result<Rc<Report>, String> {
        if let Some((_, report)) = self
            .on_demand
            .as_ref()
            .filter(|(known, _)| known == subject)
        {
            return Ok(report.clone());
        }
        let report = match subject {
            Subject::Comparison(with) => {
                comparison::compare(&mut self.engine, &self.explorer, *with)?
            }
            Subject::Answer(inquiry) => self
                .engine
                .answer(inquiry, &self.explorer)
                .map_err(|failure| failure.sentences())?,
        };
        Ok(self
            .on_demand
            .insert((subject.clone(), report.into()))
            .1
            .clone())
    }

    fn reply(&mut self, question: &Question) -> Reply {
        match question {
            Question::Explore(query) => Reply::Explored(self.explorer.answer(query)),
            Question::LogOverview(route) => Reply::LogOverview(self.explorer.log_overview(route)),
            Question::Csv(route, stand_ins) => {
                Reply::Csv(self.explorer.csv(route, stand_ins.words().as_deref()))
            }
            Question::ExportRuns(grouped, ending, stand_ins) => {
                Reply::Exported(grouping::export_runs(grouped, ending, stand_ins), None)
            }
            Question::Report(subject) => Reply::Report(self.report_on(subject).map(|report| {
                let links = self.explorer.links_in_findings(&report);
                (report, links)
            })),
            Question::Export(export) => Reply::Exported(self.export(export), None),
            Question::Preview(export) => {
                let text = self.export(export);
                let opened = if export.options.format.is_link() {
                    opened_link(&text)
                } else {
                    None
                };
                Reply::Exported(text, opened.map(Box::new))
            }
        }
    }

    /// The exported text, or why the report that was asked for cannot be made.
    fn export(&mut self, export: &Export) -> String {
        let report = match export
            .subject
            .as_ref()
            .map(|subject| self.report_on(subject))
        {
            Some(Ok(report)) => report.with_notes(&export.notes),
            Some(Err(error)) => return error,
            None => self.explorer.report().with_notes(&export.notes),
        };
        as_shared(report, &export.stand_ins).export(&export.options)
    }
}

/// The report that the receiver of this link will see.
fn opened_link(link: &str) -> Option<Report> {
    permalink::decode(Route::of_link(link)?.get(Route::SHARE)).ok()
}

fn as_shared(report: Report, stand_ins: &StandIns) -> Report {
    match stand_ins.words() {
        Some(words) => report.anonymous(&words),
        None => report,
    }
}

fn example(copies: usize) -> Input<'static> {
    let archive: Rc<[u8]> = synthetic::gzip(&synthetic::example("demo-4fq7k", EXAMPLE_TIME).tar())
        .repeat(copies)
        .into();
    Input::from_bytes("example.tar.gz", archive)
}

/// The files that are meant as signature packs, each with its pack or its error.
fn packs(inputs: &[Input]) -> Vec<(String, Result<Pack, Failure>)> {
    let pack = |input: &Input| {
        let text = session::packs::pack_in(input)?;
        let checked = match Signatures::default().add_pack(&text) {
            Ok(name) => Ok(Pack {
                name,
                text,
                is_remembered: false,
            }),
            Err(error) => Err(Failure::new(
                format!("{} is no valid signature pack: {error}.", input.name),
                "Correct it and drop it again.",
            )),
        };
        Some((input.name.clone(), checked))
    };
    inputs.iter().filter_map(pack).collect()
}
