//! The page's state, and the events that change it.

use std::rc::Rc;

use gloo::events::EventListener;
use yew::{html::Scope, prelude::*};

use super::{listeners::listeners, message::Message, packs};
use crate::{
    Analysis, Failure, Selection,
    archive::parts,
    text::route::Route,
    ui::{
        browser::{
            client::{Client, Program},
            files::{self, Batch},
            location, scroll,
        },
        messages::{Origin, Pack, Request, Response, StandIns},
        views::{Action, Progress, Shell, Shown},
    },
};

#[derive(Clone)]
enum Read {
    Files(Batch),
    Example,
    Link(String),
}

#[derive(Default)]
pub(crate) struct App {
    program: Option<Program>,
    client: Option<Client>,
    /// What the worker is to read, and how many of those it has been given.
    reads: Vec<Read>,
    sent: usize,
    /// What the shown report came from. Stopping the worker is the only way to cancel, so a new one reads these again.
    kept: Vec<Read>,
    /// The last files that gave nothing. They may be parts whose first is yet to come.
    spare: Batch,
    wanted: Option<Selection>,
    /// Whether the worker is only catching up with what is shown.
    is_restoring: bool,
    packs: Rc<Vec<Pack>>,
    shown: Option<Shown>,
    /// Whether whatever is shared has stand-ins for names.
    stand_ins: StandIns,
    progress: Option<Progress>,
    /// Bytes read again for the view that is loading.
    reread: Option<u64>,
    problem: Option<Rc<Failure>>,
    route: Route,
    is_dragging: bool,
    folder_picker: Option<EventListener>,
    _listeners: Vec<EventListener>,
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        context.link().send_future(async { Message::Loaded(Program::load().await.ok()) });
        let _listeners = listeners(&context.link().callback(std::convert::identity));
        let mut app = Self { _listeners, packs: packs::load().into(), ..Self::default() };
        app.navigated();
        app
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Loaded(None) => self.fail(Failure::new(
                "The engine could not be loaded.",
                "Check the connection and reload. mustsee needs a browser with WebAssembly and SIMD: any of 2023 or later.",
            )),
            Message::Loaded(program) => self.program = program,
            Message::Act(action) => self.act(context.link(), action),
            Message::Answer(answer) => self.answered(answer),
            Message::Dragging(is_dragging) => return std::mem::replace(&mut self.is_dragging, is_dragging) != is_dragging,
            Message::Navigated => self.navigated(),
        }
        self.drive_worker(context.link());
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        html! {
            <Shell shown={self.shown.clone()} stand_ins={self.stand_ins.clone()} packs={self.packs.clone()} progress={self.progress} reread={self.reread}
                problem={self.problem.clone()} route={self.route.clone()} is_dragging={self.is_dragging} act={context.link().callback(Message::Act)} />
        }
    }
}

impl App {
    fn act(&mut self, link: &Scope<Self>, action: Action) {
        self.is_dragging = false;
        match action {
            Action::Read(batch) if batch.files.is_empty() => {
                self.problem = Some(Rc::new(Failure::new("That holds no files and no text.", Failure::WHAT_WORKS)))
            }
            Action::Read(batch) => self.read(Read::Files(batch)),
            Action::ReadExample => self.read(Read::Example),
            Action::PickFolder => {
                self.folder_picker = files::pick_folder(link.callback(|batch| Message::Act(Action::Read(batch))))
            }
            Action::Select(number) => self.wanted = Some(Selection::Number(number)),
            Action::ToggleStandIns => self.stand_ins.is_on ^= true,
            Action::SetOwnWords(words) => self.stand_ins.words = words,
            Action::Cancel => self.restore(),
            Action::Dismiss => self.problem = None,
            Action::SetPacks(packs) => self.set_packs(packs),
            Action::Close => {
                (self.kept, self.spare, self.shown, self.problem) = Default::default();
                self.restore();
                self.go(Route::default());
            }
        }
    }

    fn read(&mut self, mut read: Read) {
        let adds = matches!((&read, self.reads.first()), (Read::Files(_), Some(Read::Files(_))))
            && self.shown.as_ref().is_none_or(|shown| shown.origin == Origin::Files);
        // A worker that is still reading would report twice.
        if (!adds && !self.reads.is_empty()) || self.progress.is_some() || self.is_restoring {
            self.stop_worker();
        }
        if !adds {
            self.reads.clear();
        }
        if let Read::Files(batch) = &mut read {
            self.gather_parts(batch);
        }
        self.wanted = Some(if self.reads.is_empty() { Selection::Newest } else { Selection::LastRead });
        self.reads.push(read);
        self.problem = None;
        self.begin_progress();
    }

    /// Parts of one archive that were dropped apart are read again together.
    fn gather_parts(&mut self, batch: &mut Batch) {
        let names = batch.names.clone();
        let is_sibling =
            |old: &str| names.iter().all(|new| new != old) && names.iter().any(|new| parts::are_siblings(old, new));
        let mut has_moved = false;
        let earlier =
            self.reads.iter_mut().filter_map(|read| if let Read::Files(batch) = read { Some(batch) } else { None });
        for old in earlier.chain([&mut self.spare]) {
            let siblings = old.those(is_sibling);
            has_moved |= !siblings.files.is_empty();
            *old = old.those(|name| !is_sibling(name));
            batch.names.extend(siblings.names);
            batch.files.extend(siblings.files);
        }
        if has_moved {
            self.stop_worker();
        }
    }

    fn begin_progress(&mut self) {
        let total = self.reads[self.sent..]
            .iter()
            .map(|read| if let Read::Files(batch) = read { batch.size() } else { 0 })
            .sum();
        (self.progress, self.is_restoring) = (Some(Progress { done: 0, total, started: js_sys::Date::now() }), false);
    }

    /// Keeps a worker ready, so that a drop does not wait for one, and gives it what it has not seen.
    fn drive_worker(&mut self, link: &Scope<Self>) {
        let has_died = self.problem.is_some() && self.wanted.is_none();
        if self.client.is_none() && !has_died {
            self.client = self.program.as_ref().and_then(|program| program.start(link.callback(Message::Answer)).ok());
            self.client
                .iter()
                .filter(|_| !self.packs.is_empty())
                .for_each(|client| client.send(&Request::UsePacks(self.packs.to_vec()), &[]));
        }
        let Some((client, selection)) = self.client.as_ref().and_then(|client| Some((client, self.wanted.take()?)))
        else {
            return;
        };
        for read in &self.reads[std::mem::replace(&mut self.sent, self.reads.len())..] {
            match read {
                Read::Files(batch) => client.send(&Request::Read { names: batch.names.clone() }, &batch.files),
                Read::Example => client.send(&Request::ReadExample, &[]),
                Read::Link(link) => client.send(&Request::ReadLink(link.clone()), &[]),
            }
        }
        client.send(&Request::Report(selection), &[]);
    }

    fn answered(&mut self, answer: Option<Response>) {
        match answer {
            Some(Response::Progress(done)) => match &mut self.progress {
                Some(progress) => progress.done = done,
                None => self.reread = Some(done),
            },
            Some(Response::Report(report, origin)) => self.show(*report, origin),

            Some(Response::Packs(found)) => self.add_packs(found),
            Some(Response::Reply(reply)) => {
                self.reread = None;
                if let Some(client) = &self.client {
                    client.deliver(reply);
                }
            }
            Some(Response::Failure(failure)) => self.fail(failure),
            None => {
                // Asking the same of a new worker would end the same way.
                if self.progress.is_none() {
                    self.go(Route::view("verdict"));
                }
                self.fail(Failure::new(
                    "The engine stopped, probably for lack of memory.",
                    "The page still works. Try a smaller input, or the command line, which has no such limit.",
                ));
            }
        }
    }

    fn show(&mut self, report: Analysis, origin: Origin) {
        let is_new = self.progress.take().is_some();
        if !origin.has_files() {
            self.reads.drain(..self.reads.len().saturating_sub(1));
            self.sent = self.reads.len();
        }
        (self.kept, self.is_restoring, self.reread) = (self.reads.clone(), false, None);
        self.shown = self.client.clone().map(|client| Shown { report: Rc::new(report), origin, client });
        if is_new && origin != Origin::Link {
            self.go(Route::view("verdict").with("finding", self.route.get("finding")));
        }
    }

    fn add_packs(&mut self, found: Vec<(String, Pack)>) {
        let rest = match self.reads.pop() {
            Some(Read::Files(batch)) => batch.those(|name| found.iter().all(|(file, _)| file != name)),
            _ => Batch::default(),
        };
        let mut all = self.packs.to_vec();
        for (_, pack) in found {
            let is_remembered = all.extract_if(.., |old| old.name == pack.name).any(|old| old.is_remembered);
            all.push(Pack { is_remembered, ..pack });
        }
        self.set_packs(all);
        self.restore();
        if rest.files.is_empty() {
            self.go(Route::view("packs"));
        } else {
            self.read(Read::Files(rest));
        }
    }

    fn set_packs(&mut self, mut all: Vec<Pack>) {
        if !packs::store(&all) {
            self.problem = Some(Rc::new(Failure::new(
                "The browser refuses to store the packs.",
                "They are in use until this page is closed.",
            )));
            all.iter_mut().for_each(|pack| pack.is_remembered = false);
        }
        let is_same = all.iter().map(|pack| &pack.text).eq(self.packs.iter().map(|pack| &pack.text));
        self.packs = all.into();
        if !is_same {
            self.restore();
        }
    }

    fn fail(&mut self, failure: Failure) {
        if let Some(Read::Files(batch)) = self.reads.last().filter(|_| self.progress.is_some()) {
            self.spare = batch.clone();
        }
        if self.is_restoring {
            (self.kept, self.shown) = Default::default();
        }
        self.restore();
        self.problem = Some(Rc::new(failure));
    }

    fn stop_worker(&mut self) {
        self.client.take().iter().for_each(Client::stop);
        (self.sent, self.reread) = (0, None);
    }

    /// Goes back to what is shown, with a new worker.
    fn restore(&mut self) {
        self.stop_worker();
        let mut clusters = self.shown.iter().flat_map(|shown| &shown.report.input.clusters);
        let selection =
            clusters.find(|one| one.reported).map_or(Selection::Newest, |one| Selection::Number(one.number));
        (self.reads, self.progress, self.is_restoring) = (self.kept.clone(), None, !self.kept.is_empty());
        self.wanted = self.is_restoring.then_some(selection);
    }

    fn go(&mut self, route: Route) {
        location::go(&route);
        self.route = route;
    }

    fn navigated(&mut self) {
        let before = std::mem::replace(&mut self.route, location::current());
        scroll::arrived(["view", "kind", "name"].iter().any(|key| before.get(key) != self.route.get(key)));
        let link = self.route.get(Route::SHARE);
        let is_open = matches!(self.kept.first(), Some(Read::Link(open)) if open == link);
        if !link.is_empty() && link != before.get(Route::SHARE) && !is_open {
            self.read(Read::Link(link.to_owned()));
        }
    }
}
