//! The keys that work anywhere, and the two dialogs that they open: "Go to" and the list of keys.

use crate::browser::location;
use gloo::{
    events::{EventListener, EventListenerOptions},
    utils::{document, window},
};
use model::text::{holds, route::Route};
use report::{
    answer::{Answer, Query},
    messages::{Question, Reply},
    sheet::{Block, NAMED_KINDS, Sheet},
};
use wasm_bindgen::JsCast;
use web_sys::{HtmlDialogElement, HtmlElement, HtmlInputElement};
use yew::prelude::*;

use super::{Shown, controls::is_typing, follow, reply::use_reply, tabs::offered};

const KEYS: [(&str, &str); 11] = [
    ("Ctrl K", "Go to any object, file or view, or ask why"),
    ("1 to 9", "The first nine entries of the navigation"),
    ("/", "This view's filter, or else Search"),
    ("↑ ↓ or j k", "The line above or below, in a file"),
    ("PgUp PgDn Home End", "Further through a file"),
    (
        "+ − 0",
        "Zoom the timeline in, out, or to all of it. So do a pinch, and the wheel over its axis",
    ),
    ("← →", "Pan the timeline. So does a drag with Shift"),
    ("Esc", "Close the side panel"),
    (
        "Ctrl V",
        "Add pasted terminal output, or open a pasted link",
    ),
    ("Alt ←", "Back"),
    ("?", "This list"),
];

#[derive(PartialEq, Properties)]
pub(crate) struct DialogProps {
    pub shown: Shown,
}

#[component]
pub(crate) fn Dialogs(props: &DialogProps) -> Html {
    let (go_to, keys) = (use_node_ref(), use_node_ref());
    let opener = |dialog: &NodeRef| {
        let dialog = dialog.clone();
        Callback::from(move |()| {
            drop(
                dialog
                    .cast::<HtmlDialogElement>()
                    .map(|dialog| dialog.show_modal()),
            )
        })
    };
    let (open_go_to, open_keys) = (opener(&go_to), opener(&keys));
    use_effect_with(props.shown.clone(), {
        let (open_go_to, open_keys) = (open_go_to.clone(), open_keys.clone());
        move |shown: &Shown| {
            let shown = shown.clone();
            let listener = EventListener::new_with_options(
                &window(),
                "keydown",
                EventListenerOptions::enable_prevent_default(),
                move |event| {
                    let Some(key) = event.dyn_ref::<KeyboardEvent>() else {
                        return;
                    };
                    let is_command = key.ctrl_key() || key.meta_key();
                    match &*key.key() {
                        "k" if is_command => open_go_to.emit(()),
                        _ if is_command || key.alt_key() || is_typing(event) => return,
                        "?" => open_keys.emit(()),
                        "/" => match document()
                            .query_selector("main input[type=search]:not(#range *)")
                            .ok()
                            .flatten()
                        {
                            Some(field) => drop(field.unchecked_into::<HtmlElement>().focus()),
                            None => location::go(&Route::view("search")),
                        },
                        other => match other.parse::<usize>().ok().and_then(|number| {
                            super::tabs::entries(&shown).nth(number.checked_sub(1)?)
                        }) {
                            Some((_, tabs)) => follow::go(&Route::view(tabs[0].view)),
                            None => return,
                        },
                    }
                    event.prevent_default();
                },
            );
            move || drop(listener)
        }
    });
    html! {
        <>
            <button class="go-to" onclick={open_go_to.reform(|_| ())}>{"Go to… "}<kbd>{"Ctrl K"}</kbd></button>
            <button class="keys" aria-label="Keys" onclick={open_keys.reform(|_| ())}>{"?"}</button>
            <dialog ref={go_to.clone()} aria-label="Go to" onclick={close_on_backdrop}><GoTo shown={props.shown.clone()} dialog={go_to} /></dialog>
            <dialog ref={keys} aria-label="Keys" onclick={close_on_backdrop}>
                <form method="dialog">
                    <h2>{"Keys"}</h2>
                    <dl>{for KEYS.iter().map(|(key, what)| html!(<><dt><kbd>{*key}</kbd></dt><dd>{*what}</dd></>))}</dl>
                    <button>{"Close"}</button>
                </form>
            </dialog>
        </>
    }
}

fn close_on_backdrop(event: MouseEvent) {
    if let Some(dialog) = event.target_dyn_into::<HtmlDialogElement>() {
        dialog.close();
    }
}

#[derive(PartialEq, Properties)]
struct GoToProps {
    shown: Shown,
    dialog: NodeRef,
}

/// A name, what it is, and where it leads.
type Match<'m> = (&'m str, &'m str, Route);

fn is_named_view((name, what, _): &Match, typed: &str) -> bool {
    *what == "view" && name.eq_ignore_ascii_case(typed)
}

/// The view or the kind of that very name, then views that have it as a part, and then all else that was found.
fn ranked<'m>(typed: &str, shown: &Shown, sheet: Option<&'m Sheet>) -> Vec<Match<'m>> {
    let views = offered(shown)
        .map(|tab| (tab.label, tab.view))
        .chain([("Share", "share"), ("Manual", "manual")]);
    let views = views.filter(|(label, _)| typed.is_empty() || holds(label, typed));
    let (mut first, mut rest): (Vec<Match>, Vec<Match>) = views
        .map(|(label, view)| (label, "view", Route::view(view)))
        .partition(|one| is_named_view(one, typed));
    for section in sheet.iter().flat_map(|sheet| sheet.blocks.chunks(2)) {
        let [Block::Heading(heading), Block::Table(table)] = section else {
            continue;
        };
        let rows = table.rows.iter();
        let matches = rows.filter_map(|row| {
            Some((
                &*row.first()?.text,
                &*row.get(1)?.text,
                row[0].link.clone()?,
            ))
        });
        if heading == NAMED_KINDS {
            first.extend(matches)
        } else {
            rest.extend(matches)
        }
    }
    [first, rest].concat()
}

#[component]
fn GoTo(props: &GoToProps) -> Html {
    let (typed, selected) = (use_state(String::new), use_state(|| 0_usize));
    let is_entered = use_state_eq(|| false);
    let asks = !typed.trim().is_empty() && props.shown.origin.has_files();
    let question = asks.then(|| {
        Question::Explore(Query::Sheet {
            route: Route::view("find").with("text", &*typed),
            revealed: None,
        })
    });
    let (reply, is_fresh) = use_reply(&props.shown, question);
    let sheet = match reply.as_deref() {
        Some(Reply::Explored(Answer::Sheet(sheet, _))) if asks => Some(sheet),
        _ => None,
    };
    let found = ranked(typed.trim(), &props.shown, sheet);
    let at = (*selected).min(found.len().saturating_sub(1));
    let go = {
        let (dialog, typed, selected) = (props.dialog.clone(), typed.clone(), selected.clone());
        Callback::from(move |route: Route| {
            if let Some(dialog) = dialog.cast::<HtmlDialogElement>() {
                dialog.close();
            }
            typed.set(String::new());
            selected.set(0);
            follow::go(&route);
        })
    };
    // Enter may come before the answer to what was typed.
    let is_settled = is_fresh
        || !asks
        || found
            .get(at)
            .is_some_and(|one| is_named_view(one, typed.trim()));
    use_effect_with((*is_entered && is_settled, at), {
        let (go, is_entered, target) = (
            go.clone(),
            is_entered.clone(),
            found.get(at).map(|(.., route)| route.clone()),
        );
        move |&(goes, at): &(bool, usize)| {
            super::widgets::bring_into_sight(&format!("found-{at}"));
            if goes {
                is_entered.set(false);
                if let Some(route) = target {
                    go.emit(route);
                }
            }
        }
    });
    let onkeydown = {
        let selected = selected.clone();
        move |event: KeyboardEvent| {
            match &*event.key() {
                "ArrowDown" => selected.set(at + 1),
                "ArrowUp" => selected.set(at.saturating_sub(1)),
                "Enter" => is_entered.set(true),
                _ => return,
            }
            event.prevent_default();
        }
    };
    let oninput = {
        let typed = typed.clone();
        move |event: InputEvent| {
            typed.set(event.target_unchecked_into::<HtmlInputElement>().value());
            selected.set(0);
        }
    };
    let option = |(index, (name, what, route)): (usize, &Match)| {
        let route = route.clone();
        let onclick = go.reform(move |_| route.clone());
        html! {
            <li id={format!("found-{index}")} role="option" aria-selected={(index == at).to_string()} {onclick}>
                <span>{*name}</span><small>{*what}</small>
            </li>
        }
    };
    let prompt = "An object, a file, a view, or what goes wrong";
    let active = (!found.is_empty()).then(|| format!("found-{at}"));
    html! {
        <div class="finder">
            <input type="text" role="combobox" aria-label={prompt} placeholder={prompt}
                aria-expanded="true" aria-controls="found" aria-activedescendant={active}
                spellcheck="false" autocomplete="off" value={(*typed).clone()} {oninput} {onkeydown}
                onfocus={|event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select()} />
            <ul id="found" role="listbox" aria-label="Matches">{for found.iter().enumerate().map(option)}</ul>
            if found.is_empty() { <p class="empty">{if is_settled { "Nothing has that name." } else { "Looking…" }}</p> }
        </div>
    }
}
