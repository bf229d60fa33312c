//! Small parts that several views use.

use crate::browser::clipboard;
use gloo::timers::callback::Timeout;
use model::text::{
    links::{self, Links},
    route::Route,
    time::Time,
};
use report::wording::{Piece, pieces};
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

/// A state, shown by shape as well as colour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    Good,
    Waiting,
    Bad,
    Unknown,
}

impl Mark {
    pub(crate) fn class(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Waiting => "waiting",
            Self::Bad => "bad",
            Self::Unknown => "unknown",
        }
    }

    pub(crate) fn icon(self) -> Html {
        let (shape, sign, label) = match self {
            Self::Good => (
                "M8 1a7 7 0 100 14A7 7 0 008 1z",
                "M4.8 8.2l2.2 2.2 4.2-4.6",
                "fine",
            ),
            Self::Waiting => ("M8 1.2L15.4 14.4H.6z", "M8 6v4M8 12v.4", "warning"),
            Self::Bad => (
                "M5 1h6l4 4v6l-4 4H5l-4-4V5z",
                "M5.5 5.5l5 5M10.5 5.5l-5 5",
                "failed",
            ),
            Self::Unknown => ("M2 2h12v12H2z", "M5 8h6", "unknown"),
        };
        html! {
            <svg class={classes!("mark", self.class())} viewBox="0 0 16 16" role="img" aria-label={label}>
                <path class="shape" d={shape} /><path class="sign" d={sign} />
            </svg>
        }
    }
}

#[derive(PartialEq, Properties)]
pub(crate) struct CopyProps {
    pub label: AttrValue,

    pub text: Callback<(), String>,
    #[prop_or_default]
    pub class: Classes,
    #[prop_or_default]
    pub disabled: bool,
}

#[component]
pub(crate) fn CopyButton(props: &CopyProps) -> Html {
    let outcome = use_state(|| None);
    let onclick = {
        let (outcome, text) = (outcome.clone(), props.text.clone());
        move |_| {
            let (outcome, text) = (outcome.clone(), text.emit(()));
            wasm_bindgen_futures::spawn_local(async move {
                outcome.set(Some(clipboard::copy(&text).await));
                Timeout::new(1800, move || outcome.set(None)).forget();
            });
        }
    };
    html! {
        <span class="copy">
            <button class={props.class.clone()} disabled={props.disabled} {onclick}>{&props.label}</button>
            <span role="status">{outcome.map(|worked| html!(<span class="toast">{if worked { "Copied" } else { "The browser refused" }}</span>))}</span>
        </span>
    }
}

pub(crate) fn command(text: &str) -> Html {
    let copied = text.to_owned();
    html! {
        <div class="command"><code tabindex="0">{text}</code><CopyButton label="Copy" class="small" text={move |()| copied.clone()} /></div>
    }
}

/// A next step, with each command on a line of its own.
pub(crate) fn step(text: &str) -> Html {
    let piece = |piece: Piece| match piece {
        Piece::Prose(prose) => html!(<p>{prose.trim_start_matches(['.', ',', ' '])}</p>),
        Piece::Command(text) => command(text),
    };
    pieces(text).map(piece).collect()
}

/// A sentence with its commands left inside it.
pub(crate) fn sentence(text: &str) -> Html {
    text.split('`')
        .enumerate()
        .map(|(index, part)| {
            if index % 2 == 1 {
                html!(<code>{part}</code>)
            } else {
                html!({ part })
            }
        })
        .collect()
}

/// `2025-03-10 09:41:07`, in UTC like every time on the page.
pub(crate) fn moment(time: Option<Time>) -> String {
    time.map_or("unknown".to_owned(), Time::tabular)
}

pub(crate) fn loading() -> Html {
    html!(<p class="empty loading" role="status">{"Reading…"}</p>)
}

/// A line with its match in the middle. `draw` is given the text on each side.
pub(crate) fn marked([before, hit, after]: &[String; 3], draw: impl Fn(&str) -> Html) -> Html {
    html!(<>{draw(before)}if !hit.is_empty() { <mark>{draw(hit)}</mark> }{draw(after)}</>)
}

/// With a link on each name of an object.
pub(crate) fn linked(text: &str, links: &Links) -> Html {
    let piece = |(text, link): (&str, Option<&Route>)| match link {
        Some(link) => html!(<a class="named" href={link.href()}>{text}</a>),
        None => html!({ text }),
    };
    links::pieces(text, links).into_iter().map(piece).collect()
}

pub(crate) fn bring_into_sight(id: &str) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    if let Some(element) = gloo::utils::document().get_element_by_id(id) {
        element.scroll_into_view_with_scroll_into_view_options(&options);
    }
}

/// Within the box that scrolls it, and without moving the page.
pub(crate) fn bring_to_the_middle(id: &str) {
    let element = gloo::utils::document().get_element_by_id(id);
    if let Some((element, frame)) = element.and_then(|element| {
        Some((
            element.get_bounding_client_rect(),
            element.closest("aside").ok()??,
        ))
    }) {
        let offset = element.top() - frame.get_bounding_client_rect().top();
        frame.set_scroll_top(frame.scroll_top() + offset as i32 - frame.client_height() / 3);
    }
}

pub(crate) fn empty(text: &str) -> Html {
    html!(<p class="empty">{sentence(text)}</p>)
}

pub(crate) fn table<const N: usize>(
    columns: [&str; N],
    rows: impl Iterator<Item = [Html; N]>,
) -> Html {
    html! {
        <div class="scroller" tabindex="0">
            <table>
                <thead><tr>{for columns.iter().map(|column| html!(<th>{*column}</th>))}</tr></thead>
                <tbody>{for rows.map(|row| html!(<tr>{for row.into_iter().map(|cell| html!(<td>{cell}</td>))}</tr>))}</tbody>
            </table>
        </div>
    }
}

pub(crate) fn reveal_label(is_revealed: bool) -> &'static str {
    if is_revealed {
        "Mask credentials"
    } else {
        "Reveal credentials"
    }
}

pub(crate) fn diff_lines(diff: &str) -> Html {
    let line = |text: &str| {
        let class = [('+', "added"), ('-', "removed"), ('@', "faint")]
            .into_iter()
            .find(|(start, _)| text.starts_with(*start));
        html!(<span class={class.map(|(_, class)| class)}>{text}</span>)
    };
    diff.split_inclusive('\n').map(line).collect()
}
