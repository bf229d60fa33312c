//! What differs between two gathers: first the findings, then the outline, then each object.

use std::collections::BTreeSet;

use model::text::{
    route::Route,
    words::{count, list},
};
use report::{
    Finding, Severity,
    comparison::{Change, Comparison, FieldChange, ObjectChange, ObjectFilter, outline},
    messages::{Against, Question, Reply},
};
use yew::prelude::*;

use super::{
    Origin, Shown, ViewProps, case,
    controls::{Field, choice, paged},
    reply::use_reply,
    timeline::Timeline,
    widgets::{Mark, diff_lines, empty, loading, table},
};

const OBJECTS_A_PAGE: usize = 50;
const MOST_FIELDS: usize = 200;
/// An object with more changed fields than this is folded.
const FIELDS_IN_SIGHT: usize = 12;

/// The gather that the route compares the open one with.
pub(crate) fn other(shown: &Shown, route: &Route) -> Option<Against> {
    let others = || {
        shown
            .report
            .input
            .clusters
            .iter()
            .filter(|choice| !choice.reported && shown.origin.has_files())
    };
    let asked = others().find(|choice| choice.number.to_string() == route.get("with"));
    match route.get("view") {
        "compare" => asked.or(others().next()),
        "share" => asked,
        _ => None,
    }
    .map(|choice| Against {
        number: choice.number,
        is_swapped: route.has("swap"),
    })
}

#[component]
pub(crate) fn Compare(props: &ViewProps) -> Html {
    let with = other(&props.shown, &props.route);
    let (reply, is_fresh) = use_reply(
        &props.shown,
        with.map(|with| Question::Report(report::messages::Subject::Comparison(with))),
    );
    let others: Vec<_> = props
        .shown
        .report
        .input
        .clusters
        .iter()
        .filter(|choice| !choice.reported)
        .collect();
    let link = |choice: &&report::Choice| {
        let href = Route::view("compare").with("with", choice.number).href();
        html!(<a {href} aria-current={with.is_some_and(|with| with.number == choice.number).then_some("true")}>{&choice.source}</a>)
    };
    html! {
        <>
            if others.len() > 1 { <p class="banner compared-with">{"Compare with"}{for others.iter().map(link)}</p> }
            {match reply.as_deref() {
                Some(Reply::Report(Ok((report, _)))) if is_fresh => {
                    drawn(&ViewProps { shown: Shown { report: report.clone(), ..props.shown.clone() }, route: props.route.clone() })
                }
                Some(Reply::Report(Err(problem))) if is_fresh => html!(<section class="panel" id="compare">{empty(problem)}</section>),
                _ => html!(<section class="panel" id="compare" aria-busy="true">{loading()}</section>),
            }}
        </>
    }
}

/// A comparison from a link or a file.
pub(crate) fn passed_on(props: &ViewProps) -> Html {
    let left_out = &props.shown.report.left_out;
    html! {
        <div id="verdict">
            <p class="banner">
                {"This comparison was passed on, and was not checked against its gathers here."}
                if !left_out.is_empty() { <small>{format!("Left out to fit in a link: {}.", list(left_out, 30))}</small> }
            </p>
            {case::passed_on(&props.shown.report)}
            {drawn(props)}
        </div>
    }
}

fn drawn(props: &ViewProps) -> Html {
    let report = &props.shown.report;
    let Some(comparison) = &report.comparison else {
        return Html::default();
    };
    let sides = comparison.sides();
    let findings = |(heading, all): (&str, &[Finding])| {
        let is_gone = std::ptr::eq(all, &comparison.findings.gone[..])
            && comparison.is_same_cluster
            && !comparison.is_after_partial;
        html!(<><h3>{heading}</h3><ul class="compared-findings">{for all.iter().map(|one| finding(one, is_gone))}</ul></>)
    };
    let lines = |heading: &str, all: Vec<String>| {
        (!all.is_empty()).then(
            || html!(<><h3>{heading}</h3><ul class="gaps">{for all.iter().map(|line| html!(<li>{line}</li>))}</ul></>),
        )
    };
    let swapped = props
        .route
        .with("swap", if props.route.has("swap") { "" } else { "1" });
    let timeline = ViewProps {
        shown: Shown {
            origin: Origin::Link,
            ..props.shown.clone()
        },
        route: props.route.clone(),
    };
    html! {
        <>
            <section class="panel" id="compare" aria-busy="false">
                <h1>{&report.verdict.headline}</h1>
                <dl class="related">{for sides.iter().map(|(side, facts)| html!(<><dt>{*side}</dt><dd>{facts}</dd></>))}</dl>
                {for comparison.warnings.iter().map(|warning| html!(<p class="stand-ins" role="note">{warning}</p>))}
                if comparison.is_order_unknown() && props.shown.origin.has_files() {
                    <p><a class="button" href={swapped.href()}>{"Swap before and after"}</a></p>
                }
                if !comparison.is_same_cluster { {empty(outline::OF_TWO_CLUSTERS)} }
                if let Some(notice) = report.stand_in_notice() { <p class="stand-ins" role="note">{notice}</p> }
                {for comparison.finding_lists().map(findings)}
                if !comparison.overview.is_empty() {
                    <h3>{"Versions, operators, hosts and configuration"}</h3>
                    {table(["What", "Name", sides[0].0, sides[1].0], comparison.overview_rows().into_iter().map(|row| row.map(Html::from)))}
                }
                if !comparison.objects.is_empty() { {objects(comparison, &props.route)} }
                {lines("Replaced by their like", comparison.replaced.iter().map(|one| one.sentence()).collect())}
                {lines("Not compared", comparison.not_compared.clone())}
            </section>
            if !report.timeline.lanes.is_empty() && report.timeline.from.is_some() { <Timeline ..timeline /> }
        </>
    }
}

fn finding(finding: &Finding, is_gone: bool) -> Html {
    let mark = match finding.severity {
        _ if is_gone => Mark::Good,
        Severity::Info => Mark::Unknown,
        Severity::Warning => Mark::Waiting,
        Severity::Error => Mark::Bad,
    };
    html! {
        <li>
            {mark.icon()}
            <div>
                <small>{outline::standing(finding)}</small>
                if finding.is_root_cause() { <b>{&finding.title}</b><p>{&finding.summary}</p> } else { {&finding.title} }
            </div>
        </li>
    }
}

fn objects(comparison: &Comparison, route: &Route) -> Html {
    let ids: Vec<_> = comparison.objects.iter().map(ObjectChange::id).collect();
    let kinds: BTreeSet<&str> = ids.iter().map(|id| &*id.kind.name).collect();
    let namespaces: BTreeSet<&str> = ids
        .iter()
        .map(|id| id.namespace())
        .filter(|name| !name.is_empty())
        .collect();
    let filter = ObjectFilter {
        kinds: route.get("of").split_terminator(',').collect(),
        namespace: route.get("namespace"),
        change: route.get("change"),
        text: route.get("text"),
    };
    let passing: Vec<&ObjectChange> = comparison
        .objects
        .iter()
        .filter(|object| object.passes(&filter, |kind, word| *kind.name == *word))
        .collect();
    let (shown, pager) = paged(route, &passing, OBJECTS_A_PAGE);
    html! {
        <>
            <h3>{"Objects"}</h3>
            <div class="filters">
                <Field route={route.clone()} name="text" label="Filter by name, field or value" />
                {choice(route, "of", ["Kind", "All"], kinds)}
                if !namespaces.is_empty() { {choice(route, "namespace", ["Namespace", "All"], namespaces)} }
                {choice(route, "change", ["Change", "All"], [Change::Added, Change::Removed, Change::Changed].map(Change::word))}
            </div>
            if passing.is_empty() { {empty("Nothing matches.")} }
            <ul class="changed-objects">{for shown.iter().map(|one| object(one))}</ul>
            {pager}
        </>
    }
}

fn object(object: &ObjectChange) -> Html {
    let name = html!(<><span class={classes!("change", object.change.word())}>{object.change.word()}</span><b>{&object.subject}</b></>);
    let more = object
        .fields
        .get(MOST_FIELDS)
        .map(|_| "… The JSON has the rest.".to_owned());
    let diff: String = object
        .fields
        .iter()
        .take(MOST_FIELDS)
        .map(FieldChange::as_diff)
        .chain(more)
        .collect();
    html! {
        <li key={format!("{} {}", object.change.word(), object.object)}>
            if object.fields.is_empty() { <p>{name}</p> } else {
                <details open={object.fields.len() <= FIELDS_IN_SIGHT}>
                    <summary>{name}<small>{count(object.fields.len(), "field")}</small></summary>
                    <div class="code"><pre tabindex="0">{diff_lines(&diff)}</pre></div>
                </details>
            }
        </li>
    }
}
