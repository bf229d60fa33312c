//! The page's state, and the events that change it.

use std::rc::Rc;

use gloo::events::EventListener;
use model::text::{route::Route, words::list};
use report::{
    Failure, Focus, Report, Selection,
    messages::{
        Given, Grouped, Origin, Pack, Question, Reply, Request, Response, Sources, StandIns, Wanted,
    },
};
use yew::{html::Scope, prelude::*};

use super::{
    cases::Cases,
    listeners::listeners,
    message::Message,
    packs,
    reads::{Read, Reads, with_reports},
};
use crate::{
    browser::{
        client::{Client, Program},
        files::{self, Batch},
        location, scroll,
    },
    views::{Action, NotesContext, Notice, Progress, Runs, Shell, Shown},
};

#[derive(Default)]
pub(crate) struct App {
    program: Option<Program>,
    has_no_engine: bool,
    client: Option<Client>,
    /// What the worker is to read, and how many of those it has been given.
    reads: Reads,
    sent: usize,
    /// What the shown report came from. Stopping the worker is the only way to cancel, so a new one reads these again.
    shown_reads: Reads,
    /// The last files that gave nothing. They may be parts whose first is yet to come.
    unused_parts: Batch,
    wanted: Option<Wanted>,
    /// The focus of the last report that was asked for.
    focus: Focus,
    /// Whether the worker is only catching up with what is shown.
    is_restoring: bool,
    packs: Rc<Vec<Pack>>,
    shown: Option<Shown>,
    /// Many runs by their causes, and their files. What is shown is then one of them.
    runs: Option<(Rc<Grouped>, Batch)>,
    /// Whether the read under way is of one of those runs.
    is_reading_a_run: bool,
    /// The link on which the open files were dropped. Going back to it must not close them.
    link_behind: Option<String>,
    /// Whether whatever is shared has stand-ins for names.
    stand_ins: StandIns,
    cases: Cases,
    progress: Option<Progress>,
    /// Bytes read again for the view that is loading.
    reread: Option<u64>,
    problem: Option<Rc<Failure>>,
    notice: Option<Notice>,
    /// What the notice's button goes back to: the reads, and the gather that was open.
    undo: Option<(Reads, Option<String>)>,
    route: Route,
    is_dragging: bool,
    /// Made once, since a new one would have every view drawn again.
    on_action: Callback<Action>,
    folder_picker: Option<EventListener>,
    _listeners: Vec<EventListener>,
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        context
            .link()
            .send_future(async { Message::Loaded(Program::load().await.ok()) });
        let _listeners = listeners(&context.link().callback(std::convert::identity));
        let mut app = Self {
            _listeners,
            on_action: context.link().callback(Message::Act),
            packs: packs::load().into(),
            ..Self::default()
        };
        app.navigated();
        app
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Loaded(None) => {
                self.has_no_engine = true;
                self.fail(no_engine());
            }
            Message::Loaded(program) => self.program = program,
            Message::Act(action) => self.act(context.link(), action),
            Message::Answer(answer) => self.answered(answer),
            Message::Dragging(is_dragging) => {
                return std::mem::replace(&mut self.is_dragging, is_dragging) != is_dragging;
            }
            Message::Navigated => self.navigated(),
            Message::LinkPasted(route) => {
                self.open_link(route.get(Route::SHARE));
                self.go(route);
            }
            Message::DropFailed(failure) => {
                (self.problem, self.is_dragging) = (Some(Rc::new(failure)), false)
            }
        }
        self.drive_worker(context.link());
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        let case = NotesContext {
            notes: self.cases.book.notes().clone(),
            is_saved: self.cases.book.is_saved(),
            act: self.on_action.clone(),
        };
        html! {
            <ContextProvider<NotesContext> context={case.clone()}>
                <Shell runs={self.runs.as_ref().map(|(grouped, _)| Runs(grouped.clone()))} shown={self.shown.clone()} stand_ins={self.stand_ins.clone()}
                    packs={self.packs.clone()} progress={self.progress.clone()} reread={self.reread} problem={self.problem.clone()}
                    notice={self.notice.clone()} route={self.route.clone()} is_dragging={self.is_dragging} act={case.act} />
            </ContextProvider<NotesContext>>
        }
    }
}

impl App {
    fn act(&mut self, link: &Scope<Self>, action: Action) {
        self.is_dragging = false;
        match action {
            Action::Read(batch) if batch.files.is_empty() => {
                self.problem = Some(Rc::new(Failure::new(
                    "That holds no files and no text.",
                    Failure::WHAT_WORKS,
                )))
            }
            Action::Read(batch) => {
                self.is_reading_a_run &=
                    self.open_gather().is_some() && self.route.get("view") != "runs";
                if self.route.get("view") == "runs"
                    && let Some((_, runs)) = &self.runs
                {
                    let more = with_reports(runs, &batch);
                    self.forget_what_is_shown();
                    if let Some(more) = more {
                        return self.read(Read::Runs(more));
                    }
                }
                self.read(Read::Files(batch, self.open_gather()));
            }
            Action::GroupAsRuns => {
                let inputs = self.shown.as_ref().map(|shown| &shown.sources.inputs[..]);
                let files = self.shown_reads.as_runs(inputs.unwrap_or_default());
                self.stop_worker();
                self.reads = Reads::default();
                self.read(Read::Runs(files));
            }
            Action::OpenRun(name) => self.open_run(&name),
            Action::SaveRuns(ending) => {
                if let Some((grouped, _)) = &self.runs {
                    let question = Question::ExportRuns(
                        grouped.clone(),
                        ending.to_owned(),
                        self.stand_ins.clone(),
                    );
                    self.download(format!("mustsee-runs.{ending}"), question);
                }
            }
            Action::SaveCsv(route) => {
                let name = format!("mustsee-{}.csv", route.get("view"));
                self.download(name, Question::Csv(route, self.stand_ins.clone()));
            }
            Action::ReadExample => {
                self.is_reading_a_run = false;
                self.read(Read::Example);
            }
            Action::PickFolder => {
                self.folder_picker =
                    files::pick_folder(link.callback(|batch| Message::Act(Action::Read(batch))))
            }
            Action::Select(number) => self.select(number),
            Action::Remove(input) => self.remove(&input),
            Action::Join(input) => {
                self.notice = None;
                self.reads.arrangement.forced.insert(input);
                self.read_again(self.open_gather());
            }
            Action::Undo => self.undo(),
            Action::DismissNotice => self.notice = None,
            Action::ToggleStandIns => self.stand_ins.is_on ^= true,
            Action::SetOwnWords(words) => self.stand_ins.words = words,
            Action::Cancel => {
                self.notice = None;
                self.restore();
            }
            Action::Dismiss => self.problem = None,
            Action::SetPacks(packs) => {
                if self.set_packs(packs) {
                    self.restore();
                }
            }
            Action::Close => self.close(),
            Action::EditNotes(notes) => self.cases.edit(notes),
            Action::NotesSaved(notes) => self.cases.mark_saved(&notes),
        }
    }

    fn select(&mut self, number: usize) {
        const OF_ONE_CLUSTER: [&str; 8] = [
            "swap", "only", "set", "host", "finding", "page", "with", "panel",
        ];
        self.wanted = Some(Wanted::Selected(Selection::Number(number)));
        self.go(OF_ONE_CLUSTER
            .iter()
            .fold(self.route.clone(), |route, key| route.with(key, "")));
    }

    fn close(&mut self) {
        if !self.cases.may_be_dropped() {
            return;
        }
        self.cases = Cases::default();
        self.forget_what_is_shown();
        self.runs = None;
        self.go(Route::default());
    }

    fn forget_what_is_shown(&mut self) {
        (
            self.shown_reads,
            self.unused_parts,
            self.shown,
            self.problem,
            self.link_behind,
            self.notice,
        ) = Default::default();
        self.restore();
    }

    /// Saves the worker's reply as a file of this name.
    fn download(&self, name: String, question: Question) {
        let on_reply = move |reply| {
            if let Reply::Csv(text) | Reply::Exported(text, _) = reply {
                files::save(&name, &text);
            }
        };
        if let Some(client) = &self.client {
            client.ask(question, on_reply.into());
        }
    }

    fn show_runs(&mut self, grouped: Grouped) {
        self.runs = Some((
            Rc::new(grouped),
            self.reads
                .all
                .last()
                .and_then(Read::batch)
                .cloned()
                .unwrap_or_default(),
        ));
        self.forget_what_is_shown();
        self.go(Route::view("runs"));
    }

    fn open_run(&mut self, name: &str) {
        let Some(files) = self
            .runs
            .as_ref()
            .map(|(_, all)| all.those(|file| report::runs::is_of(name, file)))
        else {
            return;
        };
        self.forget_what_is_shown();
        self.is_reading_a_run = true;
        self.read(Read::Files(files, None));
    }

    fn open_gather(&self) -> Option<String> {
        self.shown
            .as_ref()
            .filter(|shown| shown.origin.has_files())
            .map(|shown| shown.sources.gather.clone())
    }

    fn read(&mut self, mut read: Read) {
        if self.has_no_engine {
            return self.fail(no_engine());
        }
        if !matches!(read, Read::Link(_)) {
            self.notice = None;
        }
        let shows_files = self
            .shown
            .as_ref()
            .is_some_and(|shown| shown.origin == Origin::Files);
        let adds = read.batch().is_some()
            && self.reads.are_files()
            && (shows_files || self.reads != self.shown_reads);
        // A worker that is still reading would report twice.
        if (!adds && !self.reads.all.is_empty()) || self.progress.is_some() || self.is_restoring {
            self.stop_worker();
        }
        if !adds {
            self.reads = Reads::default();
        }
        if let Read::Files(batch, _) = &mut read
            && self.reads.gather_parts(&mut self.unused_parts, batch)
        {
            self.stop_worker();
        }
        self.reads.all.push(read);
        self.problem = None;
        self.begin_progress();
    }

    fn remove(&mut self, input: &Given) {
        if self
            .shown
            .as_ref()
            .is_some_and(|shown| shown.sources.inputs.len() == 1)
        {
            return self.close();
        }
        let names: Vec<&String> = [&input.name].into_iter().chain(&input.dependents).collect();
        self.offer_undo(format!("Removed {}.", list(&names, 5)), "Undo");
        self.reads.arrangement.remove(input);
        self.read_again(self.open_gather());
    }

    /// Shows a notice, whose button leads back to what is shown now.
    fn offer_undo(&mut self, text: String, label: &'static str) {
        self.undo = Some((self.shown_reads.clone(), self.open_gather()));
        self.notice = Some(Notice {
            text,
            undo: Some(label),
        });
    }

    fn undo(&mut self) {
        self.notice = None;
        if let Some((reads, gather)) = self.undo.take() {
            // A shared report is closed first, or the files that come back would count as added to it.
            self.shown.take_if(|shown| !shown.origin.has_files());
            self.reads = reads;
            self.read_again(gather);
        }
    }

    /// Nothing can be taken out of what the engine has merged, so a new worker reads all that is left.
    fn read_again(&mut self, gather: Option<String>) {
        self.stop_worker();
        self.problem = None;
        self.begin_progress();
        self.wanted = gather.map(Wanted::Named).or(self.wanted.take());
    }

    fn begin_progress(&mut self) {
        let selection = if self.reads.all.len() > 1 {
            Selection::LastRead
        } else {
            Selection::Newest
        };
        let progress = Progress {
            done: 0,
            total: self.reads.size_from(self.sent),
            names: self.reads.names_from(self.sent),
            first: None,
            provisional: None,
        };
        (self.wanted, self.progress, self.is_restoring) =
            (Some(Wanted::Selected(selection)), Some(progress), false);
    }

    /// Keeps a worker ready, so that a drop does not wait for one, and gives it what it has not seen.
    fn drive_worker(&mut self, link: &Scope<Self>) {
        self.follow_focus();
        let has_died = self.problem.is_some() && self.wanted.is_none();
        if self.client.is_none() && !has_died {
            self.client = self
                .program
                .as_ref()
                .and_then(|program| program.start(link.callback(Message::Answer)).ok());
            if let Some(client) = &self.client {
                client.send(&Request::UsePacks(self.packs.to_vec()), &[]);
            }
        }
        if let Some(client) = &self.client
            && let Some(wanted) = self.wanted.take()
        {
            self.reads.send(
                client,
                std::mem::replace(&mut self.sent, self.reads.all.len()),
            );
            client.send(&Request::Focus(self.focus.clone()), &[]);
            client.send(&Request::Report(wanted), &[]);
        }
    }

    /// Sharing keeps the focus of the verdict that it was opened from.
    fn follow_focus(&mut self) {
        let ruled_out = self
            .cases
            .book
            .notes()
            .ruled_out()
            .map(|one| one.fingerprint.clone())
            .collect();
        let focus = Focus {
            ruled_out,
            ..Focus::of(&self.route)
        };
        if self.route.get("view") != "share" && focus != self.focus && self.progress.is_none() {
            self.focus = focus;
            self.wanted = self.wanted.take().or(self.open_gather().map(Wanted::Named));
        }
    }

    fn answered(&mut self, answer: Option<Response>) {
        match answer {
            Some(Response::Progress(done)) => match &mut self.progress {
                Some(progress) => {
                    progress.done = done;
                    progress.first.get_or_insert((js_sys::Date::now(), done));
                }
                None => self.reread = Some(done),
            },
            Some(Response::Provisional(provisional)) => {
                if let Some(progress) = &mut self.progress {
                    progress.provisional = Some((provisional.into(), progress.done));
                }
            }
            Some(Response::Report(report, origin, sources)) => self.show(*report, origin, sources),
            Some(Response::Grouped(grouped)) => self.show_runs(*grouped),
            Some(Response::Packs { read, found }) => self.take_packs(read, found),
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

    fn show(&mut self, report: Report, origin: Origin, sources: Sources) {
        let is_gather_open = self
            .shown
            .as_ref()
            .is_some_and(|shown| shown.origin == Origin::Files);
        if origin == Origin::SavedReport && is_gather_open && self.reads.all.len() > 1 {
            let is_of_it = self
                .shown
                .as_ref()
                .is_some_and(|shown| report.is_on_gather_of(&shown.report));
            if is_of_it && !report.notes.is_empty() {
                self.cases.book.add(&report.notes);
                self.restore();
                return self.go(Route::view("notes"));
            }
            let problem = if is_of_it {
                "That saved report has no notes to add."
            } else {
                "That saved report is of another cluster or gather."
            };
            return self.fail(Failure::new(
                problem,
                "To open it by itself, close this cluster first.",
            ));
        }
        if origin == Origin::Link && is_gather_open {
            self.offer_undo(
                "Your own files and notes are still open.".to_owned(),
                "Back to them",
            );
        }
        let is_new = self.progress.take().is_some();
        if !self.is_reading_a_run || origin == Origin::Link {
            self.runs = None;
        }
        if !origin.has_files() {
            self.reads = Reads {
                all: self.reads.all.pop().into_iter().collect(),
                ..Reads::default()
            };
            self.sent = self.reads.all.len();
        }
        self.link_behind = match self.shown_reads.all.first() {
            _ if origin != Origin::Files => None,
            Some(Read::Link(link)) => Some(link.clone()),
            _ => self.link_behind.take(),
        };
        (self.shown_reads, self.is_restoring, self.reread) = (self.reads.clone(), false, None);
        let expected = match self.shown.take() {
            Some(before) if origin == Origin::Files => before.into_expected(),
            _ => None,
        };
        let (report, sources) = (Rc::new(report), Rc::new(sources));
        self.shown = self.client.clone().map(|client| Shown {
            report,
            origin,
            sources,
            expected,
            client,
        });
        if let Some(shown) = &self.shown {
            self.cases.show(shown, &self.reads);
        }
        if is_new && !matches!(self.reads.all.first(), Some(Read::Link(_))) {
            self.go(Route::view("verdict").with("finding", self.route.get("finding")));
        }
    }

    /// Takes the packs out of a read, and starts over with all else that is still to be read.
    fn take_packs(&mut self, read: usize, found: Vec<(String, Result<Pack, Failure>)>) {
        self.reads
            .keep_of(read, |name| found.iter().all(|(file, _)| file != name));
        let mut valid = Vec::new();
        for (_, pack) in found {
            match pack {
                Ok(pack) => valid.push(pack),
                Err(failure) => self.problem = Some(Rc::new(failure)),
            }
        }
        let is_valid = !valid.is_empty();
        let is_replacement = |new: &&Pack| {
            self.packs
                .iter()
                .chain(&valid)
                .any(|old| old.name == new.name && old.text != new.text)
        };
        if let Some(pack) = valid.iter().find(is_replacement) {
            let text = format!(
                "The pack “{}” has replaced another of that name.",
                pack.name
            );
            self.notice = Some(Notice { text, undo: None });
        }
        self.set_packs(packs::with(&self.packs, valid.into_iter()));
        if !self.reads.all.is_empty() && self.reads != self.shown_reads {
            self.stop_worker();
            return self.begin_progress();
        }
        self.restore();
        if is_valid {
            self.go(Route::view("packs"));
        }
    }

    /// Returns whether other signatures are now in use.
    fn set_packs(&mut self, mut all: Vec<Pack>) -> bool {
        if !packs::store(&self.packs, &all) {
            self.problem = Some(Rc::new(Failure::new(
                "The browser refuses to store the packs.",
                "They are in use until this page is closed.",
            )));
            all.iter_mut().for_each(|pack| pack.is_remembered = false);
        }
        let is_same = all
            .iter()
            .map(|pack| &pack.text)
            .eq(self.packs.iter().map(|pack| &pack.text));
        self.packs = all.into();
        !is_same
    }

    fn fail(&mut self, failure: Failure) {
        let is_removal =
            self.reads.arrangement.left_out.len() > self.shown_reads.arrangement.left_out.len();
        if self.progress.is_some()
            && let Some(batch) = self.reads.all.last().and_then(Read::batch)
        {
            self.unused_parts = batch.clone();
        }
        if self.is_restoring || is_removal {
            (self.shown_reads, self.shown) = Default::default();
        }
        self.restore();
        self.problem = Some(Rc::new(failure));
    }

    fn stop_worker(&mut self) {
        if let Some(client) = self.client.take() {
            client.stop();
        }
        (self.sent, self.reread) = (0, None);
    }

    /// Goes back to what is shown, with a new worker.
    fn restore(&mut self) {
        self.stop_worker();
        let wanted = self
            .open_gather()
            .map_or(Wanted::Selected(Selection::Newest), Wanted::Named);
        (self.reads, self.progress, self.is_restoring) = (
            self.shown_reads.clone(),
            None,
            !self.shown_reads.all.is_empty(),
        );
        self.wanted = self.is_restoring.then_some(wanted);
    }

    fn go(&mut self, route: Route) {
        location::go(&route);
        self.route = route;
    }

    fn navigated(&mut self) {
        let before = std::mem::replace(&mut self.route, location::current());
        scroll::arrived(
            ["view", "kind", "name", "doc"]
                .iter()
                .any(|key| before.get(key) != self.route.get(key)),
        );
        if location::is_cut_link() {
            self.problem = Some(Rc::new(Failure::new(
                "This link is damaged. It was cut off before its summary.",
                "Ask for the link again, or open the gather itself.",
            )));
        }
        let link = self.route.get(Route::SHARE).to_owned();
        if !link.is_empty()
            && link != before.get(Route::SHARE)
            && self.link_behind.as_ref() != Some(&link)
        {
            self.open_link(&link);
        }
    }

    fn open_link(&mut self, link: &str) {
        let read = Read::Link(link.to_owned());
        if self.shown_reads.all.first() != Some(&read) {
            self.read(read);
        }
    }
}

fn no_engine() -> Failure {
    Failure::new(
        "The engine could not be loaded.",
        "Check the connection and reload. mustsee needs a browser with WebAssembly and SIMD: any of 2023 or later.",
    )
}
