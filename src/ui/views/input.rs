//! What was opened, what could not be read and what was never collected.

use yew::prelude::*;

use super::{
    ViewProps,
    widgets::{empty, sentence, table},
};
use crate::{model::GapKind, report::Opened, text::words::bytes};

#[component]
pub(crate) fn Input(props: &ViewProps) -> Html {
    let report = &props.shown.report;
    let opened =
        |one: &Opened| [one.name.clone(), one.kind.clone(), one.files.to_string(), bytes(one.bytes)].map(Html::from);
    let gaps = |kind: GapKind, otherwise: &str| {
        let items: Vec<Html> = report
            .gaps
            .iter()
            .filter(|gap| gap.kind == kind)
            .map(|gap| html!(<li>{sentence(&gap.text)}</li>))
            .collect();
        if items.is_empty() { empty(otherwise) } else { html!(<ul class="gaps">{items}</ul>) }
    };
    html! {
        <section id="input" class="panel">
            <h2>{"Input"}</h2>
            <h3>{"Opened"}</h3>
            {table(["Where", "What", "Files read", "Their size"], report.input.opened.iter().take(500).map(opened))}
            <h3>{"Could not be read"}</h3>
            {gaps(GapKind::Unreadable, "Everything that the rules use could be read.")}
            <h3>{"Never collected"}</h3>
            {gaps(GapKind::NotCollected, "The input has every kind of object and log that the rules use.")}
        </section>
    }
}
