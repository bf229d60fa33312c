//! Searches the whole input. Each step's results show as they come.

use std::rc::Rc;

use yew::prelude::*;

use super::{
    Shown, ViewProps,
    controls::{Field, switch},
    reply::use_reply,
    widgets::{empty, marked},
};
use crate::{
    explore::{Answer, FileHits, Query},
    report::text::short_path,
    text::{route::Route, words::count},
    ui::messages::{Question, Reply},
};

const FILES_SHOWN: usize = 200;

#[derive(Default)]
struct Found {
    of: Option<(Shown, Route)>,
    files: Vec<Rc<FileHits>>,
    /// In all, also of the files that are not shown.
    matching_files: usize,
    lines: u64,
    done: usize,
    total: Option<usize>,
    mistake: Option<String>,
    is_cancelled: bool,
}

#[component]
pub(crate) fn Search(props: &ViewProps) -> Html {
    let (route, state, redraw) = (&props.route, use_mut_ref(Found::default), use_force_update());
    let mut found = state.borrow_mut();
    let of = Some((props.shown.clone(), route.clone()));
    if found.of != of {
        *found = Found { of, ..Found::default() };
    }
    let is_running = |found: &Found| route.has("text") && !found.is_cancelled && found.total != Some(found.done);
    let step = is_running(&found).then(|| Question::Explore(Query::Search { route: route.clone(), from: found.done }));
    let (reply, is_fresh) = use_reply(&props.shown, step);
    if let (Some(Reply::Explored(Answer::Hits(hits))), true) = (reply.as_deref(), is_fresh) {
        let room = FILES_SHOWN - found.files.len();
        found.files.extend(hits.files.iter().take(room).cloned().map(Rc::new));
        found.matching_files += hits.files.len();
        found.lines += hits.files.iter().map(|file| file.count).sum::<u64>();
        (found.done, found.total) = (hits.done, Some(hits.total));
        found.mistake = found.mistake.take().or_else(|| hits.mistake.clone());
    }
    // The next step is asked for by drawing again.
    use_effect_with(found.done, {
        let redraw = redraw.clone();
        move |_| redraw.force_update()
    });
    let cancel = {
        let state = state.clone();
        move |_| {
            state.borrow_mut().is_cancelled = true;
            redraw.force_update();
        }
    };
    let tally = format!("{} in {}", count(found.lines as usize, "line"), count(found.matching_files, "file"));
    html! {
        <section class="panel" id="search">
            <h2>{"Search"}<span>{"Every file. Case counts only if you type a capital."}</span></h2>
            <div class="filters">
                <Field route={route.clone()} name="text" label="Search for" mistake={found.mistake.clone()} waits_for_enter=true takes_focus=true />
                {switch(route, "regex", "Regex")}
                <Field route={route.clone()} name="within" label="Only in paths with" waits_for_enter=true />
            </div>
            <p class="tally" role="status">
                if is_running(&found) {
                    <progress aria-label="Files searched" max={found.total.unwrap_or(1).to_string()} value={found.done.to_string()} />
                    {format!("{tally} so far")}
                    <button class="small" onclick={cancel}>{"Cancel"}</button>
                } else if found.is_cancelled { {format!("Cancelled, with {tally} found.")} }
                else if route.has("text") && found.mistake.is_none() { {format!("Done: {tally}.")} }
                else if found.lines > 0 { {format!("{tally}, in what could be read.")} }
            </p>
            if !route.has("text") { {empty("Type a text and press Enter.")} }
            <div>{for found.files.iter().map(|hits| html!(<InFile hits={hits.clone()} route={route.clone()} />))}</div>
            if found.matching_files > FILES_SHOWN { {empty(&format!("The first {FILES_SHOWN} files are shown. Narrow the paths to see others."))} }
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct InFileProps {
    hits: Rc<FileHits>,
    route: Route,
}

#[component]
fn InFile(InFileProps { hits, route }: &InFileProps) -> Html {
    let all = Route::file(&hits.path, 0).with("text", route.get("text")).with("regex", route.get("regex"));
    let line = |(number, text): &(u32, [String; 3])| {
        let href = Route::file(&hits.path, *number).href();
        html!(<a class="hit" {href}><span class="number">{number}</span><span>{marked(text, 600)}</span></a>)
    };
    html! {
        <div class="hits">
            <p><a href={all.href()} title={hits.path.clone()}>{short_path(&hits.path)}</a>{" "}<small>{count(hits.count as usize, "line")}</small></p>
            {for hits.lines.iter().map(line)}
        </div>
    }
}
