//! A signature from a pinned line, and the lines that it would match.

use crate::browser::files;
use model::text::route::Route;
use report::signature_draft;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{
    Shown,
    search::Results,
    widgets::{CopyButton, bring_into_sight, empty},
};

/// The shortest fragment that a signature pack accepts.
const SHORTEST_FRAGMENT: usize = 4;

#[derive(PartialEq, Properties)]
pub(crate) struct DraftProps {
    pub shown: Shown,
    pub line: String,
}

#[component]
pub(crate) fn SignatureDraft(props: &DraftProps) -> Html {
    let fragment = use_state(|| signature_draft::fragment(&props.line));
    use_effect_with((), |()| bring_into_sight("draft"));
    let (pack, is_usable) = (
        signature_draft::pack(&fragment, &props.line),
        fragment.len() >= SHORTEST_FRAGMENT,
    );
    let is_in_line = model::text::holds(&props.line, &fragment);
    // A signature ignores case, as a search in small letters does.
    let search = Route::view("search").with("text", fragment.to_ascii_lowercase());
    let (copied, saved, value) = (pack.clone(), pack.clone(), fragment.to_string());
    let onchange =
        move |event: Event| fragment.set(event.target_unchecked_into::<HtmlInputElement>().value());
    html! {
        <section class="panel" id="draft">
            <h2>{"A signature for your team"}<span>{"Fill in its summary and steps, and drop the file on this page."}</span></h2>
            <div class="filters">
                <label class="choice text-field">{"Lines that have"}<input type="text" {value} spellcheck="false" {onchange} /></label>
                <CopyButton label="Copy" text={move |()| copied.clone()} />
                <button onclick={move |_| { files::save("our-team.toml", &saved); }}>{"Download"}</button>
            </div>
            if !is_usable || !is_in_line { <p class="input-error" role="alert">{"Write a few words of the pinned line."}</p> }
            <pre class="exported" tabindex="0">{pack}</pre>
            <h3>{"What it matches"}</h3>
            if props.shown.origin.has_files() && is_usable {
                {empty("Of these lines, it names those that bear on something that is failing.")}
                <Results shown={props.shown.clone()} route={search} />
            } else if is_usable { {empty("Drop the gather to see that.")} }
        </section>
    }
}
