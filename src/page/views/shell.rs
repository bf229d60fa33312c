//! The frame around every view.

use std::rc::Rc;

use crate::browser::files::Batch;
use model::text::{route::Route, words::bytes};
use report::{Failure, messages::StandIns};
use web_sys::{HtmlElement, HtmlInputElement};
use yew::prelude::*;

use super::{
    Action, Notice, Origin, Pack, Progress, Runs, Shown, ViewProps,
    answer::Answer,
    compare::Compare,
    configuration::Configuration,
    dialogs::Dialogs,
    file::File,
    follow::{self, PANEL},
    hosts::Hosts,
    input::{Input, notice},
    manual::Manual,
    navigation::sibling_views,
    navigation::{Navigation, open_cluster},
    notebook::Notebook,
    overview::overview,
    packs::packs,
    panel::Panel,
    range::range_bar,
    search::Search,
    share::{CopyLink, Share},
    sheet::Sheet,
    status::{cluster_picker, mismatch, problem, reading},
    tabs::{self, offered},
    timeline::Timeline,
    welcome::welcome,
};

#[derive(PartialEq, Properties)]
pub(crate) struct ShellProps {
    pub shown: Option<Shown>,
    pub runs: Option<Runs>,
    pub stand_ins: StandIns,
    pub packs: Rc<Vec<Pack>>,
    pub progress: Option<Progress>,
    pub reread: Option<u64>,
    pub problem: Option<Rc<Failure>>,
    pub notice: Option<Notice>,
    pub route: Route,
    pub is_dragging: bool,
    pub act: Callback<Action>,
}

#[component]
pub(crate) fn Shell(props: &ShellProps) -> Html {
    let picker = use_node_ref();
    let pick_files = Callback::from({
        let picker = picker.clone();
        move |_| {
            if let Some(picker) = picker.cast::<HtmlInputElement>() {
                picker.click();
            }
        }
    });
    let onchange = props.act.reform(|event: Event| {
        let picker: HtmlInputElement = event.target_unchecked_into();
        let batch = Batch::of_list(picker.files());
        // Otherwise picking the same file again would be no change.
        picker.set_value("");
        Action::Read(batch)
    });
    // An `Option` among children shifts its siblings, and Yew then makes them anew. An `if` keeps their state.
    // While more is read, the old verdict would be taken for the new one.
    let shown = if props.progress.is_some() {
        None
    } else {
        props.shown.as_ref()
    };
    let is_home = props.route == Route::default();
    // A view is not drawn anew when something opens beside it.
    let (route, beside) = (
        props.route.with(PANEL, ""),
        Route::from(props.route.get(PANEL).to_owned()),
    );
    let is_at_runs = props.runs.is_some() && route.get("view") == "runs";
    let open = if is_at_runs { None } else { shown };
    let start = use_node_ref();
    let skip = Callback::from({
        let start = start.clone();
        move |()| drop(start.cast::<HtmlElement>().map(|start| start.focus()))
    });
    let had_a_view = use_mut_ref(|| false);
    use_effect_with(
        ["view", "kind", "name", "path"].map(|key| route.get(key).to_owned()),
        {
            let skip = skip.clone();
            move |[view, ..]: &[String; 4]| {
                // The link that led here went with its view, and took the focus along.
                let active = gloo::utils::document().active_element();
                if had_a_view.replace(!view.is_empty())
                    && active.is_none_or(|active| active.tag_name() == "BODY")
                {
                    skip.emit(());
                }
            }
        },
    );
    let first_screen = || welcome(&pick_files, &props.act, props.packs.len());
    let would_add = shown.is_some_and(|shown| shown.origin == Origin::Files);
    html! {
        <div class="frame" onclick={follow::clicked}>
            <header>
                if open.is_some() { <button class="skip" onclick={skip.reform(|_| ())}>{"Skip to the content"}</button> }
                <span class="brand">{"must"}<b>{"see"}</b></span>
                if let Some(shown) = open { {toolbar(shown, props, &pick_files)} }
                <a class="manual" href={Route::view("manual").href()}>{"Manual"}</a>
                <input ref={picker} class="offscreen" type="file" multiple=true tabindex="-1" aria-label="Files to read" {onchange} />
            </header>
            if let Some(shown) = open.filter(|shown| offered(shown).next().is_some()) { <Navigation shown={shown.clone()} route={route.clone()} /> }
            <main>
                <span ref={start} id="start" class="offscreen" tabindex="-1">{"Content"}</span>
                if let Some(failure) = &props.problem { {problem(failure, &props.act)} }
                if let Some(one) = props.notice.as_ref().filter(|_| props.progress.is_none()) { {notice(one, &props.act)} }
                {match (shown, &props.progress) {
                    (_, Some(progress)) => reading(progress, &props.act),
                    _ if props.route.get("view") == "manual" => html! {
                        <>{shown.is_none().then(way_to_the_start)}<Manual route={route.clone()} /></>
                    },
                    (shown, _) if props.runs.is_some() && (is_at_runs || (shown.is_none() && !is_home)) => {
                        props.runs.iter().map(|runs| runs.view(&props.route, &props.stand_ins, &props.act)).collect()
                    }
                    _ if props.route.get("view") == "packs" => html! {
                        <>{shown.and_then(|shown| sibling_views(shown, &route))}{packs(&props.packs, &props.act)}{shown.is_none().then(first_screen)}</>
                    },
                    (Some(shown), _) if !is_home => view(shown, &route, props),
                    (shown, _) => html! {
                        <>
                            if shown.is_some() { {still_open()} }
                            if let Some(runs) = &props.runs { {runs.way_back()} }
                            {first_screen()}
                        </>
                    },
                }}
            </main>
            if let Some(shown) = open.filter(|shown| shown.origin.has_files() && beside.has("view")) { <Panel shown={shown.clone()} route={beside} /> }
            if let Some(done) = props.reread { <p class="rereading" role="status">{format!("Reading again: {}", bytes(done))}</p> }
            if props.is_dragging {
                <div class="drop-veil">{if would_add { "Drop to add to this cluster" } else { "Drop to read" }}</div>
            }
        </div>
    }
}

fn way_to_the_start() -> Html {
    html!(<p class="banner"><a href="#">{"Back to the start"}</a></p>)
}

fn still_open() -> Html {
    html! {
        <p class="banner">
            {"A cluster is still open, and files that you add will join it. "}
            <a href={Route::view("verdict").href()}>{"Back to its verdict"}</a>
        </p>
    }
}

fn toolbar(shown: &Shown, props: &ShellProps, pick_files: &Callback<MouseEvent>) -> Html {
    html! {
        <>
            {open_cluster(shown)}
            <div class="actions">
                if shown.origin != Origin::Link { <Dialogs shown={shown.clone()} /> }
                <button onclick={pick_files}>{if shown.origin == Origin::Files { "Add files" } else { "Open files" }}</button>
                if shown.origin != Origin::Link { <a class="button" href={super::share::route_from(shown, &props.route).href()}>{"Share…"}</a> }
                <CopyLink shown={shown.clone()} stand_ins={props.stand_ins.clone()} route={props.route.clone()} />
                <button onclick={props.act.reform(|_| Action::Close)}>{"Close"}</button>
            </div>
        </>
    }
}

fn view(shown: &Shown, route: &Route, props: &ShellProps) -> Html {
    let name = route.get("view");
    let view_props = ViewProps {
        shown: shown.clone(),
        route: route.clone(),
    };
    let can_compare =
        name == "compare" && shown.origin.has_files() && shown.report.input.clusters.len() > 1;
    let is_offered = name == "share"
        || can_compare
        || offered(shown).any(|tab| tab.view == tabs::of_route(route));
    let range = if is_offered {
        range_bar(&view_props)
    } else {
        None
    };
    let warning = if name == "verdict" || !is_offered {
        mismatch(shown)
    } else {
        None
    };
    let view = match if is_offered { name } else { "verdict" } {
        "verdict" => overview(&view_props),
        "why" | "review" => html!(<Answer key={name} ..view_props />),
        "compare" => html!(<Compare ..view_props />),
        "hosts" => html!(<Hosts ..view_props />),
        "timeline" => html!(<Timeline ..view_props />),
        "configuration" => html!(<Configuration ..view_props />),
        "input" => html!(<Input shown={shown.clone()} act={&props.act} />),
        "notes" => {
            html!(<Notebook ..view_props />)
        }
        "search" => html!(<Search ..view_props />),
        "share" => {
            html!(<Share view={view_props} stand_ins={props.stand_ins.clone()} act={&props.act} />)
        }
        "file" => html!(<File key={route.get("path")} ..view_props />),
        // A key of its own keeps one object from showing under the address of another.
        _ => {
            let object = if name == "object" || name == "node" {
                route.get("name")
            } else {
                ""
            };
            let key = format!("{name} {} {object}", route.get("kind"));
            html!(<Sheet {key} shown={shown.clone()} route={route.clone()} />)
        }
    };
    let banner = (name == "verdict" && shown.origin == Origin::Example)
        .then_some("This is a made-up cluster. Open the path under a quote, ask “Why?” about logins, and read the reply under Share.");
    html! {
        <>
            {banner.map(|text| html!(<p class="banner">{text}</p>))}
            if let Some(warning) = warning { {warning} }
            if let Some(runs) = &props.runs { {runs.way_back()} }
            if name != "compare" { {cluster_picker(shown, &props.act)} }
            if let Some(siblings) = is_offered.then(|| sibling_views(shown, route)).flatten() { {siblings} }
            if let Some(range) = range { {range} }
            {view}
        </>
    }
}
