//! The side panel: an object, or a line among its neighbours, beside whatever the user was looking at.

use crate::browser::location;
use gloo::{
    events::EventListener,
    utils::{document, window},
};
use model::text::route::Route;
use report::{
    answer::{Answer, Query},
    messages::{Question, Reply},
    wording::short_path,
};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::{
    ViewProps,
    case::PinButton,
    controls::is_typing,
    follow::PANEL,
    line,
    reply::use_reply,
    sheet::Sheet,
    widgets::{bring_to_the_middle, empty, loading},
};

const LINES_AROUND: usize = 40;

fn close() {
    location::go(&location::current().with(PANEL, ""));
}

/// Its route is the panel's own.
#[component]
pub(crate) fn Panel(props: &ViewProps) -> Html {
    let (route, frame) = (&props.route, use_node_ref());
    use_effect_with((), |()| {
        let opener = document()
            .active_element()
            .and_then(|element| element.dyn_into::<HtmlElement>().ok());
        let on_key = |event: &Event| {
            let has_dialog = document()
                .query_selector("dialog[open]")
                .is_ok_and(|dialog| dialog.is_some());
            if event
                .dyn_ref::<KeyboardEvent>()
                .is_some_and(|key| key.key() == "Escape")
                && !has_dialog
                && !is_typing(event)
            {
                close();
            }
        };
        let listener = EventListener::new(&window(), "keydown", on_key);
        move || drop((listener, opener.map(|opener| opener.focus())))
    });
    use_effect_with(route.clone(), {
        let frame = frame.clone();
        move |_| drop(frame.cast::<HtmlElement>().map(|frame| frame.focus()))
    });
    html! {
        <aside ref={frame} id="panel" aria-label="Details" tabindex="-1">
            <p class="actions">
                <a href={route.href()} data-in-full="">{"Open in full"}</a>
                <button class="small" aria-label="Close the panel" onclick={|_| close()}>{"Close"}</button>
            </p>
            if route.get("view") == "file" { <Neighbours key={route.href()} ..props.clone() /> }
            else { <Sheet key={route.href()} shown={props.shown.clone()} route={route.with("view", "object")} /> }
        </aside>
    }
}

#[component]
fn Neighbours(ViewProps { shown, route }: &ViewProps) -> Html {
    let query = Query::Lines {
        route: Route::file(route.get("path"), route.get("line").parse().unwrap_or(0)),
        first: None,
        count: LINES_AROUND,
        revealed: None,
    };
    let (reply, is_fresh) = use_reply(shown, Some(Question::Explore(query)));
    use_effect_with(is_fresh, |_| bring_to_the_middle("quoted"));
    let Some(Reply::Explored(Answer::Lines(lines, links))) = reply.as_deref() else {
        return html!(<div aria-busy="true">{loading()}</div>);
    };
    let row = |(at, row)| {
        let is_quoted = Some(lines.first + at) == lines.focus;
        html! {
            <div id={is_quoted.then_some("quoted")} class={classes!("line", line::level(row), is_quoted.then_some("quoted"))}>
                {line::cells(row, &[], links, line::Look { is_raw: false, has_anchors: is_quoted })}
                if is_quoted { <PinButton pin={line::pin(route.get("path"), row)} label="Pin line" /> }
            </div>
        }
    };
    html! {
        <section class="neighbours">
            <h2 title={route.get("path").to_owned()}>{short_path(route.get("path"))}</h2>
            if let Some(note) = &lines.note { {empty(note)} } else if lines.focus.is_none() { {empty("This line is not in the input.")} }
            <div class="wrapped">if lines.focus.is_some() { {for lines.rows.iter().enumerate().map(row)} }</div>
        </section>
    }
}
