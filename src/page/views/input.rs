//! What was opened, what could not be read and what was never collected.

use model::{GapKind, text::words::bytes};
use report::{Opened, messages::Given};
use yew::prelude::*;

use super::{
    Action, Notice, Origin, Shown,
    verdict::misfits,
    widgets::{empty, sentence, table},
};

const MOST_ROWS: usize = 500;

#[derive(PartialEq, Properties)]
pub(crate) struct InputProps {
    pub shown: Shown,
    pub act: Callback<Action>,
}

#[component]
pub(crate) fn Input(InputProps { shown, act }: &InputProps) -> Html {
    let report = &shown.report;
    let given = |input: &Given| {
        let name = &input.name;
        let (remove, join) = (Action::Remove(input.clone()), Action::Join(name.clone()));
        let (remove, join) = (
            act.reform(move |_| remove.clone()),
            act.reform(move |_| join.clone()),
        );
        [
            html!(<>{name}if !input.copies.is_empty() { <small>{" (given more than once)"}</small> }</>),
            html! {
                <span class="actions">
                    <button class="small" aria-label={format!("Remove {name}")} onclick={remove}>{"Remove"}</button>
                    if input.is_kept_apart { <button class="small" onclick={join}>{"Join its cluster anyway"}</button> }
                </span>
            },
        ]
    };
    let opened = |one: &Opened| {
        [
            one.name.clone(),
            one.kind.clone(),
            one.files.to_string(),
            bytes(one.bytes),
        ]
        .map(Html::from)
    };
    let gaps = |texts: Vec<String>, otherwise: &str| {
        let items: Vec<Html> = texts
            .iter()
            .map(|text| html!(<li>{sentence(text)}</li>))
            .collect();
        if items.is_empty() {
            empty(otherwise)
        } else {
            html!(<ul class="gaps">{items}</ul>)
        }
    };
    html! {
        <section id="input" class="panel">
            <h2>{"Input"}</h2>
            {misfits(report)}
            if shown.origin == Origin::Files {
                <h3>{"Given"}</h3>
                {table(["File, folder or paste", "Use"], shown.sources.inputs.iter().take(MOST_ROWS).map(given))}
            }
            <h3>{"Opened"}</h3>
            {table(["Where", "What", "Files read", "Their size"], report.input.opened.iter().take(MOST_ROWS).map(opened))}
            <h3>{"Could not be read"}</h3>
            {gaps(report.gaps_of(GapKind::Unreadable).cloned().collect(), "Everything that the rules use could be read.")}
            <h3>{"Never collected"}</h3>
            {gaps(report.lacking(), "The input has every kind of object and log that the rules use.")}
        </section>
    }
}

pub(crate) fn notice(notice: &Notice, act: &Callback<Action>) -> Html {
    html! {
        <p class="banner notice" role="status">
            <span>{&notice.text}{" "}</span>
            if let Some(label) = notice.undo { <button class="small" onclick={act.reform(|_| Action::Undo)}>{label}</button> }
            <button class="small" onclick={act.reform(|_| Action::DismissNotice)}>{"Dismiss"}</button>
        </p>
    }
}
