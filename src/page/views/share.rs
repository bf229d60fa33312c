//! Every form in which a report can be passed on, with a preview of exactly what it holds.

use std::rc::Rc;

use crate::browser::{files, location};
use model::text::{excerpt::head, route::Route};
use report::{
    Inquiry,
    export::{Format, Options},
    messages::{Export, Question, Reply, StandIns, Subject},
};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{
    Action, NotesContext, Origin, Shown, ViewProps, compare,
    controls::{choice, segments},
    overview::overview,
    reply::use_reply,
    widgets::{CopyButton, loading},
};

/// The route's name for it, its label, its format, and the ending of its file.
type Form = (&'static str, &'static str, Format, &'static str);

/// The first three ways out, each with whom it is for. The fourth has the [`FORMS`].
const WAYS: [(Form, &str); 3] = [
    (
        ("reply", "Reply", Format::Reply, "txt"),
        "To the cluster's owner: what happened, what to do, and what to send next.",
    ),
    (
        ("escalate", "Escalate", Format::Escalate, "md"),
        "As a bug report: the chain, the evidence, and what was ruled out.",
    ),
    (
        ("assistant", "Hand over", Format::Assistant, "md"),
        "To paste to an assistant: the facts, the hypotheses, and the lines behind them.",
    ),
];

const FORMS: [Form; 6] = [
    ("link", "Link", Format::Link, ""),
    ("short-link", "Short link", Format::ShortLink, ""),
    ("markdown", "Markdown", Format::Markdown, "md"),
    ("text", "Plain text", Format::Text, "txt"),
    ("json", "JSON", Format::Json, "json"),
    ("html", "HTML", Format::Html, "html"),
];

/// What is shared from this view, if it is not the verdict.
fn subject(shown: &Shown, route: &Route) -> Option<Subject> {
    let inquiry = if shown.origin.has_files() {
        Inquiry::of(route, shown.report.cluster.gathered)
    } else {
        None
    };
    compare::other(shown, route)
        .map(Subject::Comparison)
        .or(inquiry.map(Subject::Answer))
}

/// The Share view for what `route` shows.
pub(crate) fn route_from(shown: &Shown, route: &Route) -> Route {
    match subject(shown, route) {
        _ if route.get("view") == "share" => route.clone(),
        Some(Subject::Comparison(with)) => Route::view("share")
            .with("with", with.number)
            .with("swap", route.get("swap")),
        Some(Subject::Answer(_)) => route
            .with("view", "share")
            .with("of", route.get("view"))
            .with(super::follow::PANEL, ""),
        None => Route::view("share"),
    }
}

const LONGEST_PREVIEW: usize = 300_000;

#[derive(PartialEq, Properties)]
pub(crate) struct LinkProps {
    pub shown: Shown,
    pub stand_ins: StandIns,
    pub route: Route,
}

/// The link is made ahead, since Safari lets a page copy only during the click.
#[component]
pub(crate) fn CopyLink(props: &LinkProps) -> Html {
    let notes = use_context::<NotesContext>().unwrap_or_default().notes;
    let pointed = props
        .shown
        .report
        .findings
        .iter()
        .find(|finding| finding.id == props.route.get("finding"));
    let finding = pointed.map(|finding| finding.id.clone());
    let options = Options {
        format: Format::Link,
        site: location::site(),
        finding,
    };
    let (reply, is_fresh) = use_reply(
        &props.shown,
        Some(Question::Export(Export {
            options,
            stand_ins: props.stand_ins.clone(),
            notes,
            subject: subject(&props.shown, &props.route),
        })),
    );
    let text = move |()| {
        if let Some(Reply::Exported(link, _)) = reply.as_deref() {
            link.clone()
        } else {
            String::new()
        }
    };
    html!(<CopyButton label="Copy link" class="primary" disabled={!is_fresh} {text} />)
}

#[derive(PartialEq, Properties)]
pub(crate) struct ShareProps {
    pub view: ViewProps,
    pub stand_ins: StandIns,
    pub act: Callback<Action>,
}

#[component]
pub(crate) fn Share(
    ShareProps {
        view: props,
        stand_ins,
        act,
    }: &ShareProps,
) -> Html {
    let (route, with) = (&props.route, subject(&props.shown, &props.route));
    let is_comparison =
        matches!(with, Some(Subject::Comparison(_))) || props.shown.report.comparison.is_some();
    let notes = use_context::<NotesContext>().unwrap_or_default().notes;
    let (name, _, format, ending) = WAYS
        .map(|(form, _)| form)
        .into_iter()
        .chain(FORMS)
        .find(|(name, ..)| *name == route.get("format"))
        .unwrap_or(if is_comparison || route.has("finding") {
            FORMS[0]
        } else {
            WAYS[0].0
        });
    let finding = Some(route.get("finding").to_owned()).filter(|id| !id.is_empty());
    let options = Options {
        format,
        site: location::site(),
        finding,
    };
    let (reply, is_fresh) = use_reply(
        &props.shown,
        Some(Question::Preview(Export {
            options,
            stand_ins: stand_ins.clone(),
            notes: notes.clone(),
            subject: with.clone(),
        })),
    );
    let exported = match reply.as_deref() {
        Some(Reply::Exported(text, opened)) if is_fresh => Some((Rc::<str>::from(&**text), opened)),
        _ => None,
    };
    let preview = exported.map(|(text, opened)| {
        let (copied, saved) = (text.clone(), text.clone());
        let (act, keeps_notes) = (act.clone(), format == Format::Json && with.is_none() && !stand_ins.is_on);
        let notes = notes.clone();
        let download = move |_| {
            if files::save(&format!("mustsee-report.{ending}"), &saved).is_some() && keeps_notes {
                act.emit(Action::NotesSaved(notes.clone()));
            }
        };
        let cut = (text.len() > LONGEST_PREVIEW).then_some(". The preview shows the start; the download has all.");
        let shown = opened.as_ref().map(|report| Shown { report: Rc::new((**report).clone()), origin: Origin::Link, ..props.shown.clone() });
        html! {
            <>
                <div class="filters">
                    <CopyButton label="Copy" class="primary" text={move |()| copied.to_string()} />
                    if !format.is_link() { <button onclick={download}>{"Download"}</button> }
                    <small>{format!("{} characters", text.chars().count())}{cut}</small>
                </div>
                <pre id="exported" class={classes!("exported", format.is_link().then_some("link"))} tabindex="0">{head(&text, LONGEST_PREVIEW)}</pre>
                if let Some(shown) = shown {
                    <h3>{"What the receiver sees"}</h3>
                    <div class="preview">{overview(&ViewProps { shown, route: route.clone() })}</div>
                }
            </>
        }
    });
    let formats =
        FORMS.map(|(other, label, ..)| (label, route.with("format", other), other == name));
    let is_a_form = FORMS.iter().any(|(other, ..)| *other == name);
    let way = |((other, label, ..), purpose): (Form, &str), is_current: bool| html!(<a href={route.with("format", other).href()} aria-current={is_current.then_some("true")}><b>{label}</b><small>{purpose}</small></a>);
    let link_or_save = (
        ("link", "Link or save", Format::Link, ""),
        "A link that opens without the gather, or a file to keep.",
    );
    let heading = match &with {
        Some(Subject::Comparison(_)) => "Share the comparison",
        Some(Subject::Answer(Inquiry::Review)) => "Share the review",
        Some(Subject::Answer(Inquiry::Update)) => "Share the checklist",
        Some(Subject::Answer(_)) => "Share the answer",
        None => "Share",
    };
    let findings = props
        .shown
        .report
        .findings
        .iter()
        .map(|finding| &*finding.id);
    html! {
        <section class="panel" id="share" aria-busy={(!is_fresh).to_string()}>
            <h2>{heading}
                <span>{"Credentials of known forms are removed. Read the preview before you pass it on."}</span></h2>
            if !is_comparison {
                <div class="ways" role="group" aria-label="Way out">
                    {for WAYS.map(|one| way(one, one.0.0 == name))}
                    {way(link_or_save, is_a_form)}
                </div>
            }
            <div class="filters">
                if is_a_form { {segments("Form", formats)} }
                {stand_in_switch(stand_ins, act)}
                if format.is_link() && with.is_none() { {choice(route, "finding", ["Point at", "the whole verdict"], findings)} }
            </div>
            {preview.unwrap_or_else(loading)}
        </section>
    }
}

pub(crate) fn stand_in_switch(stand_ins: &StandIns, act: &Callback<Action>) -> Html {
    html! {
        <>
            <label class="switch">
                <input type="checkbox" checked={stand_ins.is_on} onchange={act.reform(|_| Action::ToggleStandIns)} />
                {"Replace host names, domains, IPs, MACs and cluster ids"}
            </label>
            if stand_ins.is_on { {own_words(&stand_ins.words, act)} }
        </>
    }
}

fn own_words(words: &str, act: &Callback<Action>) -> Html {
    const LABEL: &str = "More words to replace, with commas between";
    let typed = |event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value();
    let oninput = act.reform(move |event| Action::SetOwnWords(typed(event)));
    html! {
        <span class="field text-field">
            <input type="search" value={words.to_owned()} placeholder={LABEL} aria-label={LABEL}
                spellcheck="false" autocomplete="off" {oninput} />
        </span>
    }
}
