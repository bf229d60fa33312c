//! Fields, switches and choices that each keep one key of the route, so that Back undoes them.

use crate::browser::location;
use gloo::timers::callback::Timeout;
use model::text::route::Route;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

/// The pause in typing after which a filter applies.
const SETTLE_MS: u32 = 250;

fn is_aimed_at(event: &Event, selector: &str) -> bool {
    let target = event
        .target()
        .and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|target| target.matches(selector).unwrap_or(false))
}

/// Whether a paste is meant for a field.
pub(crate) fn takes_text(event: &Event) -> bool {
    is_aimed_at(event, "input[type=text], input[type=search], textarea")
}

/// Whether a key is meant for a field, or for a choice, which goes to the option that starts with it.
pub(crate) fn is_typing(event: &Event) -> bool {
    takes_text(event) || is_aimed_at(event, "select")
}

/// Sets a key of the route, and resets the page and the place in a file, which a new filter
/// outdates.
fn set(key: &str, value: &str) {
    let route = location::current();
    let mut changed = route.with("page", "").with("at", "").with(key, value);
    // A file that was opened at a line ignores a range which lacks that line.
    if key == "from" || key == "to" {
        changed = changed.with("line", "");
    }
    if route.has(key) && !value.is_empty() {
        location::replace(&changed)
    } else {
        location::go(&changed)
    }
}

#[derive(PartialEq, Properties)]
pub(crate) struct FieldProps {
    pub route: Route,
    pub name: AttrValue,
    pub label: AttrValue,
    #[prop_or_default]
    pub error: Option<String>,
    /// Whether it applies only on Enter: for a time, which is invalid while it is typed, and for a
    /// search, which is slow.
    #[prop_or_default]
    pub waits_for_enter: bool,
    #[prop_or_default]
    pub takes_focus: bool,
}

#[component]
pub(crate) fn Field(props: &FieldProps) -> Html {
    let (input, timer) = (use_node_ref(), use_mut_ref(|| None::<Timeout>));
    let last_set = use_mut_ref(String::new);
    use_effect_with(
        (props.route.get(&props.name).to_owned(), props.takes_focus),
        {
            let (input, last_set) = (input.clone(), last_set.clone());
            move |(value, takes_focus): &(String, bool)| {
                let Some(input) = input.cast::<HtmlInputElement>() else {
                    return;
                };
                // What the user has typed since must stay.
                if last_set.replace(value.clone()) != *value {
                    input.set_value(value);
                }
                if *takes_focus && value.is_empty() {
                    let _ = input.focus();
                }
            }
        },
    );
    let apply = {
        let (name, input) = (props.name.clone(), input.clone());
        Callback::from(move |()| {
            let value = input.cast::<HtmlInputElement>().map(|input| input.value());
            if let Some(value) = value
                && last_set.replace(value.clone()) != value
            {
                set(&name, &value);
            }
        })
    };
    let (later, waits) = (apply.clone(), props.waits_for_enter);
    let oninput = move |_| {
        let apply = later.clone();
        timer.replace((!waits).then(|| Timeout::new(SETTLE_MS, move || apply.emit(()))));
    };
    html! {
        <span class={classes!("field", props.name.to_string() + "-field")}>
            <input ref={input} type="search" placeholder={&props.label} aria-label={&props.label} aria-invalid={props.error.is_some().to_string()}
                spellcheck="false" autocomplete="off" {oninput} onchange={apply.reform(|_| ())} />
            if let Some(error) = &props.error { <small class="input-error" role="alert">{error}</small> }
        </span>
    }
}

pub(crate) fn switch(route: &Route, key: &str, label: &str) -> Html {
    let (key, is_on) = (key.to_owned(), route.has(key));
    html!(<label class="switch"><input type="checkbox" checked={is_on} onchange={move |_| set(&key, if is_on { "" } else { "1" })} />{label}</label>)
}

/// `none` names the choice of none of the options.
pub(crate) fn choice<'a>(
    route: &Route,
    key: &str,
    [label, none]: [&str; 2],
    options: impl IntoIterator<Item = &'a str>,
) -> Html {
    let (chosen, key) = (route.get(key), key.to_owned());
    let onchange = move |event: Event| {
        set(
            &key,
            &event.target_unchecked_into::<HtmlSelectElement>().value(),
        )
    };
    // A select that the user has touched ignores `selected`, so each choice makes its options anew.
    let option = |value: &str, text: &str| {
        let selected = value == chosen;
        html!(<option key={format!("{value} {selected}")} value={value.to_owned()} {selected}>{text}</option>)
    };
    let values: Vec<&str> = options.into_iter().collect();
    // An address may name what this cluster lacks. A filter must never work unseen.
    let absent = Some(chosen).filter(|chosen| !chosen.is_empty() && !values.contains(chosen));
    let named = values
        .iter()
        .copied()
        .chain(absent)
        .map(|value| option(value, value));
    let options: Html = std::iter::once(option("", none)).chain(named).collect();
    html!(<label class="choice">{label}<select {onchange}>{options}</select></label>)
}

/// Links of which one is current.
pub(crate) fn segments(
    label: &'static str,
    links: impl IntoIterator<Item = (&'static str, Route, bool)>,
) -> Html {
    let link = |(text, route, is_current): (&str, Route, bool)| html!(<a href={route.href()} aria-current={is_current.then_some("true")}>{text}</a>);
    html!(<span class="segments" role="group" aria-label={label}>{for links.into_iter().map(link)}</span>)
}

/// The page of `all` that the route asks for, and the links to turn it.
pub(crate) fn paged<'a, T>(route: &Route, all: &'a [T], size: usize) -> (&'a [T], Option<Html>) {
    let pages = all.len().div_ceil(size).max(1);
    let page = route.get("page").parse().unwrap_or(1).clamp(1, pages);
    let shown = (page - 1) * size..all.len().min(page * size);
    let turn = |label: &str, to: usize| {
        (1..=pages)
            .contains(&to)
            .then(|| html!(<a href={route.with("page", to).href()}>{label}</a>))
    };
    let range = format!("{} to {} of {}", shown.start + 1, shown.end, all.len());
    (
        &all[shown],
        (pages > 1).then(|| html!(<p class="pager">{range}{turn("Previous", page - 1)}{turn("Next", page + 1)}</p>)),
    )
}
