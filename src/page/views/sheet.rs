//! Draws any view that the worker gives as a sheet.

use model::{
    KindRef, ObjectRef,
    text::{links::Links, route::Route},
};
use report::{
    answer::{Answer, Query},
    figure::Figure,
    messages::{Question, Reply},
    notes::{Pin, PinKind},
    sheet::{Block, Cell, Code, Control, ControlKind, ROWS_A_PAGE, Table},
};
use yew::prelude::*;

use super::{
    Shown,
    case::PinButton,
    controls::{Field, choice, switch},
    figure::figure,
    reply::use_reply,
    table_tools::tools,
    widgets::{Mark, diff_lines, empty, linked, loading, reveal_label},
};

#[derive(PartialEq, Properties)]
pub(crate) struct SheetProps {
    pub shown: Shown,
    pub route: Route,
    /// What to ask for, if this is part of another view.
    #[prop_or_default]
    pub asked: Option<Route>,
}

#[component]
pub(crate) fn Sheet(props: &SheetProps) -> Html {
    let (route, asked) = (&props.route, props.asked.as_ref().unwrap_or(&props.route));
    let revealing = use_state(|| None::<(Route, usize)>);
    let revealed = revealing
        .as_ref()
        .filter(|(of, _)| of == asked)
        .map(|(_, block)| *block);
    let (reply, is_fresh) = use_reply(
        &props.shown,
        Some(Question::Explore(Query::Sheet {
            route: asked.clone(),
            revealed,
        })),
    );
    let Some(Reply::Explored(Answer::Sheet(sheet, links))) = reply.as_deref() else {
        return html!(<section class="panel" id={asked.get("view").to_owned()} aria-busy="true">{loading()}</section>);
    };
    let block = |(index, block): (usize, &Block)| match block {
        Block::Heading(text) => html!(<h3>{text}</h3>),
        Block::Note(text) => empty(text),
        Block::Facts(facts) => {
            html!(<dl class="related">{for facts.iter().map(|(name, cells)| fact(name, cells, links))}</dl>)
        }
        Block::Table(one) => table(one, route, links),
        Block::Code(one) => {
            let (revealing, asked) = (revealing.clone(), asked.clone());
            let is_revealed = revealed == Some(index);
            let onclick = move |_| revealing.set((!is_revealed).then(|| (asked.clone(), index)));
            let button = || html!(<button class="small reveal" {onclick}>{reveal_label(is_revealed)}</button>);
            code(one, (one.is_masked || is_revealed).then(button))
        }
    };
    let has_rows = sheet
        .blocks
        .iter()
        .any(|block| matches!(block, Block::Table(table) if table.is_main));
    html! {
        <section class="panel sheet" id={asked.get("view").to_owned()} aria-busy={(!is_fresh).to_string()}>
            if !sheet.trail.is_empty() { <p class="trail">{for sheet.trail.iter().map(|one| html!(<span>{cell(one, links)}</span>))}</p> }
            <h2>{&sheet.title}</h2>
            <div class="filters">
                {for sheet.controls.iter().map(|one| control(one, route))}
                if has_rows { {tools(&props.shown, asked)} }
                if let Some(object) = object_of(asked) {
                    <a class="button small" href={Route::why(&object.to_string()).href()}>{"Why?"}</a>
                    <PinButton pin={pin_of_object(&object)} label="Pin object" /> }
            </div>
            <div class="blocks">{for sheet.blocks.iter().enumerate().map(block)}</div>
        </section>
    }
}

/// The one object that the view is about.
fn object_of(route: &Route) -> Option<ObjectRef> {
    let [kind, namespace, name] = ["kind", "namespace", "name"].map(|key| route.get(key));
    match route.get("view") {
        "object" => Some(ObjectRef::new(KindRef::parse(kind), namespace, name)),
        "node" => Some(ObjectRef::named(model::Kind::Node, name)),
        _ => None,
    }
}

fn pin_of_object(id: &ObjectRef) -> Pin {
    Pin {
        kind: PinKind::Object,
        text: format!("{} {}", id.kind.name, id.key()),
        place: id.route(),
        ..Pin::default()
    }
}

fn control(control: &Control, route: &Route) -> Html {
    match &control.kind {
        ControlKind::Text => {
            html!(<Field route={route.clone()} name={control.key.clone()} label={control.label.clone()} />)
        }
        ControlKind::Switch => switch(route, &control.key, &control.label),
        ControlKind::Choice(options) => choice(
            route,
            &control.key,
            [&control.label, "–"],
            options.iter().map(String::as_str),
        ),
    }
}

fn cell(cell: &Cell, links: &Links) -> Html {
    let mark = cell
        .is_fine
        .map(|is_fine| if is_fine { Mark::Good } else { Mark::Bad }.icon());
    let figure = cell.figure.as_ref().map(figure);
    match &cell.link {
        // Its text says the same, for the filter and for exports.
        _ if matches!(cell.figure, Some(Figure::Chain(_))) => html!(<>{figure}</>),
        _ if cell.is_web_link => {
            html!(<a href={cell.text.clone()} target="_blank" rel="noopener noreferrer">{&cell.text}</a>)
        }
        Some(link) if !cell.text.is_empty() => {
            html!(<>{figure}{mark}<a href={link.href()}>{&cell.text}</a></>)
        }
        _ => html!(<>{figure}{mark}{linked(&cell.text, links)}</>),
    }
}

fn fact(name: &str, cells: &[Cell], links: &Links) -> Html {
    html!(<><dt>{name}</dt><dd>{for cells.iter().map(|one| html!(<span>{cell(one, links)}</span>))}</dd></>)
}

fn width_class(text: &str) -> Option<&'static str> {
    let is_prose = text.len() > 44 && text.matches(' ').count() > 2;
    (text.len() > 20).then_some(if is_prose { "prose" } else { "long" })
}

fn table(table: &Table, route: &Route, links: &Links) -> Html {
    let sort = route.get("sort");
    let head = |column: &String| {
        let order = (table.is_main && sort.trim_start_matches('-') == column).then_some(
            if sort == column {
                "ascending"
            } else {
                "descending"
            },
        );
        let next = route.with("page", "").with(
            "sort",
            if sort == column {
                format!("-{column}")
            } else {
                column.clone()
            },
        );
        html!(<th aria-sort={order}>if table.is_main { <a href={next.href()}>{column}</a> } else { {column} }</th>)
    };
    let data = |one: &Cell| {
        let class = match one.figure {
            Some(Figure::Bars { .. }) => Some("chart"),
            Some(Figure::Chain(_)) => None,
            _ => width_class(&one.text),
        };
        html!(<td {class}>{cell(one, links)}</td>)
    };
    let ends_in_a_message = table.columns.last().is_some_and(|last| last == "Message");
    let pages = table.total.div_ceil(ROWS_A_PAGE).max(1);
    let page = if table.is_main {
        route.get("page").parse().unwrap_or(1).clamp(1, pages)
    } else {
        1
    };
    let first = (page - 1) * ROWS_A_PAGE;
    let turn = |label: &str, to: usize| {
        (table.is_main && (1..=pages).contains(&to))
            .then(|| html!(<a href={route.with("page", to).href()}>{label}</a>))
    };
    let pager = || {
        let range = format!(
            "{} to {} of {}",
            first + 1,
            first + table.rows.len(),
            table.total
        );
        html!(<p class="pager">{range}{turn("Previous", page - 1)}{turn("Next", page + 1)}</p>)
    };
    html! {
        <>
            {(pages > 1).then(pager)}
            <div class="scroller" tabindex="0"><table class={ends_in_a_message.then_some("messages")}>
                <thead><tr>{for table.columns.iter().map(head)}</tr></thead>
                <tbody>{for table.rows.iter().map(|row| html!(<tr>{for row.iter().map(data)}</tr>))}</tbody>
            </table></div>
            {(pages > 1).then(pager)}
        </>
    }
}

fn code(code: &Code, reveal: Option<Html>) -> Html {
    let text = html!(<div class="code">{reveal}<pre>if code.is_diff { {diff_lines(&code.text)} } else { {&code.text} }</pre></div>);
    match &code.title {
        Some(title) => {
            html!(<details class="folded" open={code.is_diff}><summary>{title}</summary>{text}</details>)
        }
        None => text,
    }
}
