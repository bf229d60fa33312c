//! The verdict: cluster facts, root causes with their chains, notes, and what the input lacked.

use super::widgets::Mark;
use crate::browser::location;
use model::{GapKind, text::route::Route};
use report::{
    MISFITS, Report,
    chain::{Link, in_full_and_in_brief},
};
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::{
    Origin, ViewProps, case,
    checks::checks,
    finding::{follower, root_cause},
    navigation::state_mark,
    widgets::{bring_into_sight, sentence},
};

/// The rest are in the Input view.
const GAPS_SHOWN: usize = 8;

#[component]
pub(crate) fn Verdict(props: &ViewProps) -> Html {
    let (report, has_views) = (&props.shown.report, props.shown.origin != Origin::Link);
    // In the preview of a link, the page must stay where it is.
    let is_preview = props.route.get("view") == "share";
    let pointed = props.route.get("finding").to_owned();
    use_effect_with((pointed, is_preview), |(pointed, is_preview)| {
        if !is_preview {
            bring_into_sight(pointed);
        }
    });
    let mark = state_mark(report.verdict.state);
    let flat = |heading: &str, findings: Vec<&report::Finding>| {
        let items = findings.iter().map(|finding| {
            follower(
                &Link {
                    finding,
                    victims: Vec::new(),
                },
                None,
                props,
            )
        });
        html!(if !findings.is_empty() { <div class="aside"><h2>{heading}</h2><ul class="chain flat">{for items}</ul></div> })
    };
    let is_on_demand = report.question.is_some() && props.shown.origin.has_files();
    let (in_full, in_brief) = in_full_and_in_brief(report);
    let gaps = |kind: GapKind| report.gaps_of(kind);
    // An answer's tables stand under its first finding, and the review's under all its items.
    let is_review = in_full.iter().any(|chain| {
        chain
            .finding
            .topic
            .is_some_and(report::Topic::is_of_the_review)
    });
    let tables_after = if is_review { in_full.len() } else { 1 };
    // The first cause fills the screen, so the others are named above it.
    let roots: Vec<&str> = in_full
        .iter()
        .chain(&in_brief)
        .take(5)
        .map(|chain| chain.finding.title.as_str())
        .collect();
    html! {
        <section id={if is_on_demand { "answer" } else { "verdict" }} class="verdict">
            if let Some(question) = &report.question { <p class="question">{question}</p> }
            <h1>{mark.icon()}{&report.verdict.headline}</h1>
            <ul class="facts">{for report.cluster.phrases().into_iter().map(|phrase| html!(<li>{phrase}</li>))}</ul>
            if let Some(run) = &report.run { <p class="banner">{run.sentence()}</p> }
            {checks(&props.shown)}
            {namespace_picker(props)}
            if props.shown.origin.has_files() && !is_preview && !is_on_demand { <case::RuledOut /> }
            if let Some(notice) = report.stand_in_notice() { <p class="stand-ins" role="note">{notice}</p> }
            if roots.len() > 1 && report.question.is_none() {
                <ol class="overview">{for roots.iter().map(|title| html!(<li>{*title}</li>))}</ol>
            }
            if !has_views { {case::passed_on(report)} }
            {misfits(report)}
            {list("unreadable", "Could not be read", gaps(GapKind::Unreadable), has_views)}
            {for in_full.iter().take(tables_after).map(|chain| root_cause(chain, props))}
            {for report.tables.iter().map(table)}
            {for in_full.iter().skip(tables_after).map(|chain| root_cause(chain, props))}
            if !in_brief.is_empty() {
                <div class="aside">
                    <h2>{"More failing applications"}</h2>
                    <ul class="chain flat">{for in_brief.iter().map(|chain| follower(chain, None, props))}</ul>
                </div>
            }
            {flat(report::INCIDENTS, report.incidents().collect())}
            if let Some(line) = report.review_line().filter(|_| props.shown.origin.has_files()) {
                <p class="banner"><a href={Route::view("review").href()}>{line}</a></p>
            }
            <div class="asides">
                {list("checked", "What was checked", report.verdict.checked.iter(), false)}
                {list("lacking", "Not in the input", report.lacking().iter(), has_views)}
                {flat(report::REMARKS, report.remarks().collect())}
            </div>
        </section>
    }
}

fn table(table: &report::Table) -> Html {
    let row = |row: &report::TableRow| {
        let mark = row
            .is_fine
            .map(|is_fine| if is_fine { Mark::Good } else { Mark::Bad }.icon());
        let (first, rest) = row.cells.split_first()?;
        Some(
            html!(<tr><td><span class="state">{mark}{first}</span></td>{for rest.iter().map(|cell| html!(<td class={(cell.len() > 44).then_some("prose")}>{cell}</td>))}</tr>),
        )
    };
    html! {
        <div class="aside figures">
            <h2>{&table.title}</h2>
            <div class="scroller" tabindex="0"><table>
                <thead><tr>{for table.columns.iter().map(|column| html!(<th>{column}</th>))}</tr></thead>
                <tbody>{for table.rows.iter().filter_map(row)}</tbody>
            </table></div>
            if !table.note.is_empty() { <p class="faint">{sentence(&table.note)}</p> }
        </div>
    }
}

fn namespace_picker(props: &ViewProps) -> Option<Html> {
    let (namespaces, chosen) = (&props.shown.sources.namespaces, props.route.get("only"));
    let is_of_use = props.shown.origin.has_files()
        && props.route.get("view") != "share"
        && (namespaces.len() > 1 || !chosen.is_empty());
    let onchange = |event: Event| {
        let picked = event.target_unchecked_into::<HtmlSelectElement>().value();
        location::go(&Route::view("verdict").with("only", &picked));
    };
    let option = |name: &String| html!(<option key={name.clone()} value={name.clone()} selected={name == chosen}>{name}</option>);
    is_of_use.then(|| {
        html! {
            <label class="narrowing">
                {"Namespace "}
                <select key={chosen.to_owned()} {onchange}>
                    <option value="" selected={chosen.is_empty()}>{"All"}</option>
                    {for namespaces.iter().map(option)}
                </select>
            </label>
        }
    })
}

pub(crate) fn misfits(report: &Report) -> Option<Html> {
    list("misfits", MISFITS, report.misfits(), false)
}

fn list<'a>(
    class: &'static str,
    heading: &str,
    texts: impl Iterator<Item = &'a String>,
    has_more_view: bool,
) -> Option<Html> {
    let texts: Vec<&String> = texts.collect();
    let shown = if has_more_view {
        GAPS_SHOWN
    } else {
        texts.len()
    };
    (!texts.is_empty()).then(|| {
        html! {
            <div class={classes!("aside", class)}>
                <h2>{heading}</h2>
                <ul>
                    {for texts.iter().take(shown).map(|text| html!(<li>{sentence(text)}</li>))}
                    if texts.len() > shown {
                        <li><a href={Route::view("input").href()}>{format!("{} more", texts.len() - shown)}</a></li>
                    }
                </ul>
            </div>
        }
    })
}
