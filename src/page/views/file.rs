//! A file or merged logs as a virtual list: only the rows in sight exist.

use model::text::{links::Links, route::Route};
use report::{
    answer::{Answer, LineRow, Lines, Query, Structured},
    messages::{Question, Reply},
    wording::short_path,
};
use web_sys::Element;
use yew::prelude::*;

use super::{
    ViewProps,
    case::PinButton,
    histogram::LogOverview,
    line::{self, Look},
    log_filters::{filters, wraps},
    reply::use_reply,
    widgets::{CopyButton, empty, linked, loading, marked, reveal_label},
};

/// The height of a row in pixels. It must match `explore.css`.
const ROW_PX: usize = 19;
/// Browsers cap the height of an element. Past this, the scroll bar stands for the file in proportion.
const TALLEST_PX: usize = 6_000_000;
/// A wheel moves less than this at a time, and a dragged scroll bar of that height more.
const WHEEL_PX: i32 = 2000;
const MOST_IN_SIGHT: usize = 80;
const FETCH_STEP: usize = 40;

#[derive(Clone, Copy, Default, PartialEq)]
struct Position {
    top: usize,
    selected: Option<usize>,
    revealed: Option<usize>,
}

#[component]
pub(crate) fn File(props: &ViewProps) -> Html {
    let route = &props.route;
    let (list, moved) = (use_node_ref(), use_state_eq(|| None::<(Route, Position)>));
    let scrolled_to = use_mut_ref(|| 0);
    let own = moved
        .as_ref()
        .filter(|(of, _)| of == route)
        .map(|(_, position)| *position);
    let first = own.map(|position| (position.top / FETCH_STEP).saturating_sub(1) * FETCH_STEP);
    let query = Query::Lines {
        route: route.clone(),
        first,
        count: MOST_IN_SIGHT + 2 * FETCH_STEP,
        revealed: own.and_then(|position| position.revealed),
    };
    let (reply, is_fresh) = use_reply(&props.shown, Some(Question::Explore(query)));
    let (lines, links) = match reply.as_deref() {
        Some(Reply::Explored(Answer::Lines(lines, links))) => (Some(lines), links),
        _ => (None, &Links::new()),
    };
    let (total, focus) = lines.map_or((0, None), |lines| (lines.total, lines.focus));
    let (is_wrapped, room) = (
        wraps(route),
        list.cast::<Element>()
            .map_or(30, |list| list.client_height() as usize / ROW_PX),
    );
    // A wrapped line may fill the list by itself.
    let in_sight = if is_wrapped {
        1
    } else {
        room.clamp(1, MOST_IN_SIGHT)
    };
    let last_top = total.saturating_sub(in_sight);
    let position = own.unwrap_or(Position {
        // The list may yet shrink, when the histogram has come.
        top: focus.map_or(0, |focus| {
            focus
                .saturating_sub(if is_wrapped { 0 } else { 8 })
                .min(last_top.max(focus.saturating_sub(12)))
        }),
        selected: focus,
        revealed: None,
    });
    let place = {
        let (moved, route) = (moved.clone(), route.clone());
        Callback::from(move |position: Position| moved.set(Some((route.clone(), position))))
    };
    let is_scaled = total > TALLEST_PX / ROW_PX;

    use_effect_with((position.top, total), {
        let (list, scrolled_to) = (list.clone(), scrolled_to.clone());
        move |_| {
            let Some(list) = list.cast::<Element>() else {
                return;
            };
            let room = list.scroll_height() - list.client_height();
            let wanted = (position.top as f64 / last_top.max(1) as f64 * f64::from(room)) as i32;
            let slack = if is_scaled && (1..room).contains(&list.scroll_top()) {
                10 * WHEEL_PX
            } else {
                ROW_PX as i32
            };
            if (list.scroll_top() - wanted).abs() >= slack {
                list.set_scroll_top(wanted);
                scrolled_to.replace(list.scroll_top());
            }
        }
    });
    let onscroll = {
        let place = place.clone();
        move |event: Event| {
            let list: Element = event.target_unchecked_into();
            let (now, room) = (
                list.scroll_top(),
                list.scroll_height() - list.client_height(),
            );
            let step = now - scrolled_to.replace(now);
            let top = match step.abs() {
                0 => return,
                ..WHEEL_PX if is_scaled => position
                    .top
                    .saturating_add_signed((f64::from(step) / ROW_PX as f64).round() as isize),
                _ => (f64::from(now) / f64::from(room.max(1)) * last_top as f64).round() as usize,
            };
            place.emit(Position {
                top: top.min(last_top),
                ..position
            });
        }
    };
    let onkeydown = {
        let place = place.clone();
        move |event: KeyboardEvent| {
            if let Some(selected) = after_key(&event.key(), position, in_sight, total) {
                event.prevent_default();
                place.emit(Position {
                    top: position
                        .top
                        .clamp((selected + 1).saturating_sub(in_sight), selected),
                    selected: Some(selected),
                    revealed: None,
                });
            }
        }
    };

    let row_at = |at: usize| lines.and_then(|lines| lines.rows.get(at.checked_sub(lines.first)?));
    let sources = lines.map(source_cells).unwrap_or_default();
    let rows = (position.top..total.min(position.top + MOST_IN_SIGHT)).map(|at| {
        let (is_selected, found) = (position.selected == Some(at), row_at(at));
        let (level, look) = (found.and_then(line::level), Look { is_raw: route.has("raw"), has_anchors: false });
        html! {
            <div key={at} id={format!("row-{at}")} role="option" aria-selected={is_selected.to_string()} class={classes!("line", level)}
                onclick={place.reform(move |_| Position { selected: Some(at), revealed: None, ..position })}>
                {found.map_or_else(|| html!("…"), |found| line::cells(found, &sources, links, look))}
            </div>
        }
    });
    let selected = position
        .selected
        .and_then(|at| Some((at, row_at(at)?, lines?)));
    let is_in_sight = |at: &usize| (position.top..position.top + MOST_IN_SIGHT).contains(at);
    let is_filtered = ["text", "also", "keep", "hide", "level", "from", "to"]
        .iter()
        .any(|key| route.has(key));
    let reveal = |at: usize| {
        place.reform(move |reveals: bool| Position {
            revealed: reveals.then_some(at),
            ..position
        })
    };
    html! {
        <section class="panel file" id="file" aria-busy={(!is_fresh && own.is_none()).to_string()}>
            {heading(route, lines)}
            {filters(route, lines)}
            if lines.is_some() { <LogOverview ..props.clone() /> }
            {match lines {
                Some(Lines { note: Some(note), .. }) => empty(note),
                Some(lines) if lines.paths.is_empty() => empty("This file is not in the input."),
                Some(lines) if total == 0 && (is_filtered || lines.has_other_runs) => empty("No line to show."),
                Some(_) if total == 0 => empty("This file is empty."),
                _ => Html::default(),
            }}
            <div ref={list} class={classes!("lines", is_wrapped.then_some("wrapped"))} tabindex="0" {onscroll} {onkeydown}
                role={(total > 0).then_some("listbox")} aria-label={(total > 0).then_some("Lines")}
                aria-activedescendant={position.selected.filter(is_in_sight).map(|at| format!("row-{at}"))}>
                <div style={format!("--rows:{}px", total.saturating_mul(ROW_PX).min(TALLEST_PX))}><div class="sight"><div>{for rows}</div></div></div>
            </div>
            <div class="selected-line">
                {match selected {
                    Some((at, row, lines)) => {
                        let (path, is_revealed) = (lines.paths.get(row.source).map_or("", String::as_str), position.revealed.is_some());
                        let structured = row.structured.as_ref();
                        whole_line(Selected { row, path, structured, links, is_revealed }, route, reveal(at))
                    }
                    None if lines.is_none() => loading(),
                    None => empty("Select a line to read it whole."),
                }}
            </div>
        </section>
    }
}

/// The row that a key selects.
fn after_key(key: &str, position: Position, in_sight: usize, total: usize) -> Option<usize> {
    let at = position
        .selected
        .filter(|at| (position.top..position.top + in_sight).contains(at))
        .unwrap_or(position.top);
    let wanted = match key {
        "ArrowDown" | "j" => at + 1,
        "ArrowUp" | "k" => at.saturating_sub(1),
        "PageDown" => at + in_sight,
        "PageUp" => at.saturating_sub(in_sight),
        "Home" => 0,
        "End" => total,
        _ => return None,
    };
    Some(wanted.min(total.checked_sub(1)?))
}

/// A cell for each of several files, all as wide as the longest label.
fn source_cells(lines: &Lines) -> Vec<Html> {
    let labels = &lines.labels;
    let style = format!(
        "width:{}ch",
        labels.iter().map(String::len).max().unwrap_or(0) + 1
    );
    let cell = |(label, path): (&String, &String)| html!(<span class="source" style={style.clone()} title={short_path(path).to_owned()}>{label}</span>);
    labels.iter().zip(&lines.paths).map(cell).collect()
}

fn heading(route: &Route, lines: Option<&Lines>) -> Html {
    let path = route.get("path").lines().next().unwrap_or_default();
    let folder =
        Route::view("files").with("path", path.rfind('/').map_or("", |slash| &path[..=slash]));
    let pod = path
        .split_once("namespaces/")
        .and_then(|(_, rest)| rest.split_once("/pods/"))
        .and_then(|(namespace, rest)| {
            Some(Route::object("Pod", namespace, rest.split_once('/')?.0))
        });
    let merged = route.get("path").lines().count();
    html! {
        <h2>
            {if merged > 1 { format!("{merged} logs, merged by time") } else { short_path(path).to_owned() }}
            <span>{lines.map(|lines| model::text::words::count(lines.total, if route.has("fold") { "pattern" } else { "line" }))}</span>
            if merged == 1 { <span><a href={folder.href()}>{"Its folder"}</a></span>{pod.map(|pod| html!(<span><a href={pod.href()}>{"Its pod"}</a></span>))} }
        </h2>
    }
}

/// The selected line, with its fields and what can be done with it.
struct Selected<'s> {
    row: &'s LineRow,
    path: &'s str,
    structured: Option<&'s Structured>,
    links: &'s Links,
    is_revealed: bool,
}

fn whole_line(
    Selected {
        row,
        path,
        structured,
        links,
        is_revealed,
    }: Selected,
    route: &Route,
    reveal: Callback<bool>,
) -> Html {
    let (text, in_context) = (row.text.concat(), Route::file(path, row.number));
    let field =
        |(key, value): &(String, String)| html!(<><dt>{key}</dt><dd>{linked(value, links)}</dd></>);
    html! {
        <>
            <div class="whole" tabindex="0">
                <pre>{marked(&row.text, |text| linked(text, links))}</pre>
                if let Some(own) = structured { <dl>{for own.fields.iter().map(field)}</dl> }
            </div>
            <div class="actions">
                <small>{format!("{}:{}", path.rsplit('/').next().unwrap_or_default(), row.number)}</small>
                if in_context != *route { <a href={in_context.href()} data-in-full="">{"Open at this line"}</a> }
                if row.is_masked || is_revealed {
                    <button class="small" onclick={reveal.reform(move |_| !is_revealed)}>{reveal_label(is_revealed)}</button>
                }
                <CopyButton label="Copy line" class="small" text={move |()| text.clone()} />
                if !is_revealed { <PinButton pin={line::pin(path, row)} label="Pin line" /> }
            </div>
        </>
    }
}
