//! Every form in which a report can be passed on, with a preview of exactly what it holds.

use std::rc::Rc;

use crate::browser::{files, location};
use model::text::{excerpt::head, route::Route};
use report::{
    export::{Format, Options},
    messages::{Export, Question, Reply, StandIns},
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

/// The route's name for each, its label, and the ending of its file.
const FORMATS: [(&str, &str, Format, &str); 6] = [
    ("", "Link", Format::Link, ""),
    ("short-link", "Short link", Format::ShortLink, ""),
    ("markdown", "Markdown", Format::Markdown, "md"),
    ("text", "Plain text", Format::Text, "txt"),
    ("json", "JSON", Format::Json, "json"),
    ("html", "HTML", Format::Html, "html"),
];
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
            compared_with: compare::other(&props.shown, &props.route),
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
    let (route, with) = (&props.route, compare::other(&props.shown, &props.route));
    let notes = use_context::<NotesContext>().unwrap_or_default().notes;
    let (name, _, format, ending) = FORMATS
        .into_iter()
        .find(|(name, ..)| *name == route.get("format"))
        .unwrap_or(FORMATS[0]);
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
            compared_with: with,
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
        FORMATS.map(|(other, label, ..)| (label, route.with("format", other), other == name));
    let findings = props
        .shown
        .report
        .findings
        .iter()
        .map(|finding| &*finding.id);
    html! {
        <section class="panel" id="share" aria-busy={(!is_fresh).to_string()}>
            <h2>{if with.is_some() { "Share the comparison" } else { "Share" }}
                <span>{"Credentials of known forms are removed. Read the preview before you pass it on."}</span></h2>
            <div class="filters">
                {segments("Form", formats)}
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
