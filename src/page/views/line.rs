//! One line of a file.

use model::text::{
    excerpt::head,
    links::{self, Links},
    route::Route,
};
use report::{answer::LineRow, notes::Pin};
use yew::prelude::*;

use super::widgets::{linked, marked};

const WIDEST: usize = 2000;

#[derive(Clone, Copy)]
pub(crate) struct Look {
    pub is_raw: bool,
    /// An option of a list may hold nothing that takes the focus. Its names can be clicked all the same.
    pub has_anchors: bool,
}

pub(crate) fn level(row: &LineRow) -> Option<&'static str> {
    row.is_error
        .then_some("error")
        .or(row.is_warning.then_some("warning"))
}

pub(crate) fn pin(path: &str, row: &LineRow) -> Pin {
    Pin {
        text: head(&row.text.concat(), WIDEST).to_owned(),
        place: Route::file(path, row.number),
        time: row.time,
        ..Pin::default()
    }
}

fn clickable(text: &str, links: &Links) -> Html {
    let piece = |(text, link): (&str, Option<&Route>)| match link {
        Some(link) => html!(<span class="named" data-href={link.href()}>{text}</span>),
        None => html!({ text }),
    };
    links::pieces(text, links).into_iter().map(piece).collect()
}

pub(crate) fn cells(row: &LineRow, sources: &[Html], links: &Links, look: Look) -> Html {
    let named =
        |text: &str| if look.has_anchors { linked } else { clickable }(head(text, WIDEST), links);
    let mut text = row.text.clone();
    let structured = if look.is_raw || !text[1].is_empty() {
        None
    } else {
        row.structured.as_ref()
    };
    // The time gets a cell of its own, which replaces the line's header.
    let time = match row.time {
        Some(time) if !look.is_raw && text[0].is_char_boundary(row.header) => {
            text[0].drain(..row.header);
            Some(time)
        }
        _ => None,
    };
    let letter = level(row).map_or("", |level| if level == "error" { " E" } else { " W" });
    let field = |(key, value): &(String, String)| html!(<span class="pair">{" "}<i>{key}{"="}</i>{named(value)}</span>);
    html! {
        <>
            <span class="number">{row.count.map_or(row.number.to_string(), |count| format!("{count} ×"))}</span>
            {sources.get(row.source).cloned()}
            {time.map(|time| html!(<span class="time">{time.tabular().get(5..).unwrap_or_default()}{letter}</span>))}
            <span class="text">
                {match structured {
                    Some(own) => html!(<>{named(&own.message)}{for own.fields.iter().take(30).map(field)}</>),
                    None => marked(&text, named),
                }}
            </span>
        </>
    }
}
