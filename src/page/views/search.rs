//! Searches the whole input. Each step's results show as they come.

use std::{collections::BTreeMap, rc::Rc};

use model::{
    Order,
    text::{excerpt::head, route::Route, time::Time, words::count},
};
use report::{
    answer::{Answer, FileHits, Query},
    messages::{Question, Reply},
    wording::short_path,
};
use yew::prelude::*;

use super::{
    Shown, ViewProps,
    controls::{Field, switch},
    reply::use_reply,
    widgets::{empty, marked},
};

const FILES_SHOWN: usize = 200;
/// With more groups of hits than this, they start folded, so that all can be seen at a glance.
const OPEN_GROUPS: usize = 6;

#[derive(Default)]
struct Found {
    of: Option<(Shown, Route)>,
    /// By namespace and container.
    groups: BTreeMap<(String, String), Group>,
    /// How many files have hits, including those that are not shown.
    matching_files: usize,
    lines: u64,
    done: usize,
    total: Option<usize>,
    error: Option<String>,
    is_cancelled: bool,
}

#[derive(Default)]
struct Group {
    lines: u64,
    first_and_last: Option<(Time, Time)>,
    /// The files that are shown.
    files: Vec<Rc<FileHits>>,
    /// Set once, when it first shows, so that later hits do not fold what is being read.
    starts_open: Option<bool>,
}

impl Found {
    fn add(&mut self, hits: &FileHits) {
        let source = &hits.source;
        let key =
            [&source.namespace, &source.container].map(|name| name.clone().unwrap_or_default());
        let group = self.groups.entry(key.into()).or_default();
        let times = || {
            group
                .first_and_last
                .into_iter()
                .chain(source.first_and_last)
                .flat_map(<[Time; 2]>::from)
        };
        (group.lines, group.first_and_last) =
            (group.lines + hits.count, times().min().zip(times().max()));
        group.files.extend(
            (self.matching_files < FILES_SHOWN || group.files.is_empty())
                .then(|| Rc::new(hits.clone())),
        );
        (self.matching_files, self.lines) = (self.matching_files + 1, self.lines + hits.count);
    }
}

#[component]
pub(crate) fn Search(props: &ViewProps) -> Html {
    let route = &props.route;
    html! {
        <section class="panel" id="search">
            <h2>{"Search"}<span>{"Every file. Case counts only if you type a capital."}</span></h2>
            <div class="filters">
                <Field route={route.clone()} name="text" label="Search for" waits_for_enter=true takes_focus=true />
                {switch(route, "regex", "Regex")}
                <Field route={route.clone()} name="within" label="Only in paths with" waits_for_enter=true />
            </div>
            if route.has("text") { <Results ..props.clone() /> } else { {empty("Type a text and press Enter.")} }
        </section>
    }
}

#[component]
pub(crate) fn Results(props: &ViewProps) -> Html {
    let (route, state, redraw) = (
        &props.route,
        use_mut_ref(Found::default),
        use_force_update(),
    );
    let mut found = state.borrow_mut();
    let of = Some((props.shown.clone(), route.clone()));
    if found.of != of {
        *found = Found {
            of,
            ..Found::default()
        };
    }
    let is_running =
        |found: &Found| route.has("text") && !found.is_cancelled && found.total != Some(found.done);
    let step = is_running(&found).then(|| {
        Question::Explore(Query::Search {
            route: route.clone(),
            from: found.done,
        })
    });
    let (reply, is_fresh) = use_reply(&props.shown, step);
    if let (Some(Reply::Explored(Answer::Hits(hits))), true) = (reply.as_deref(), is_fresh) {
        hits.files.iter().for_each(|hits| found.add(hits));
        let are_few = found.groups.len() <= OPEN_GROUPS;
        for group in found.groups.values_mut() {
            group.starts_open.get_or_insert(are_few);
        }
        (found.done, found.total) = (hits.done, Some(hits.total));
        found.error = found.error.take().or_else(|| hits.error.clone());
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
    let tally = format!(
        "{} in {}",
        count(found.lines as usize, "line"),
        count(found.matching_files, "file")
    );
    let mut groups: Vec<_> = found.groups.iter().collect();
    // The container that logged it first is the likelier cause, so it goes on top.
    groups.order_by_key(|(_, group)| (group.first_and_last.is_none(), group.first_and_last));
    html! {
        <>
            if let Some(error) = &found.error { <p class="input-error" role="alert">{error}</p> }
            <p class="tally" role="status">
                if is_running(&found) {
                    <progress aria-label="Files searched" max={found.total.unwrap_or(1).to_string()} value={found.done.to_string()} />
                    {format!("{tally} so far")}
                    <button class="small" onclick={cancel}>{"Cancel"}</button>
                } else if found.is_cancelled { {format!("Cancelled, with {tally} found.")} }
                else if route.has("text") && found.error.is_none() { {format!("Done: {tally}.")} }
                else if found.lines > 0 { {format!("{tally}, in what could be read.")} }
            </p>
            <div>{for groups.iter().take(FILES_SHOWN).map(|(key, one)| group(key, one, route))}</div>
            if found.matching_files > FILES_SHOWN { {empty("All hits are counted, but not every file is shown. Narrow the paths to see the others.")} }
        </>
    }
}

fn group((namespace, container): &(String, String), group: &Group, route: &Route) -> Html {
    let span = group
        .first_and_last
        .map(|(first, last)| format!("first {}, last {} UTC", first.tabular(), last.tabular()));
    html! {
        <details class="hit-group" key={format!("{namespace}/{container}")} open={group.starts_open == Some(true)}>
            <summary>
                <b>{if container.is_empty() { "Objects and other files" } else { container }}</b>
                <span>{namespace}</span><small>{count(group.lines as usize, "line")}</small><small class="span-of-hits">{span}</small>
            </summary>
            {for group.files.iter().map(|hits| html!(<InFile hits={hits.clone()} route={route.clone()} />))}
        </details>
    }
}

#[derive(PartialEq, Properties)]
struct InFileProps {
    hits: Rc<FileHits>,
    route: Route,
}

#[component]
fn InFile(InFileProps { hits, route }: &InFileProps) -> Html {
    // At its first hit, which a range of time then cannot hide.
    let first = hits.lines.first().map_or(0, |(number, _)| *number);
    let all = Route::file(&hits.path, first)
        .with("text", route.get("text"))
        .with("regex", route.get("regex"));
    let line = |(number, text): &(u32, [String; 3])| {
        let href = Route::file(&hits.path, *number).href();
        html!(<a class="hit" {href}><span class="number">{number}</span><span>{marked(text, |text| head(text, 600).into())}</span></a>)
    };
    html! {
        <div class="hits">
            <p><a href={all.href()} data-in-full="" title={hits.path.clone()}>{short_path(&hits.path)}</a>{" "}<small>{count(hits.count as usize, "line")}</small></p>
            {for hits.lines.iter().map(line)}
        </div>
    }
}
