//! A root cause with its evidence, advice and chain.

use model::{
    Kind, ObjectRef,
    text::{
        links::Links,
        route::Route,
        time::{MINUTE, Time},
    },
};
use report::{
    Area, Evidence, Finding, Severity,
    chain::Link,
    notes::{Pin, PinKind},
    plain_words,
    wording::{label, short_path},
};
use yew::prelude::*;

use super::{
    Origin, ViewProps,
    axis::{Axis, selecting},
    case::{Judge, PinButton},
    widgets::{Mark, linked, sentence, step},
};

const SUBJECTS_SHOWN: usize = 8;
const QUOTES_SHOWN: usize = 2;

fn mark(finding: &Finding) -> Mark {
    match finding.severity {
        Severity::Error => Mark::Bad,
        Severity::Warning => Mark::Waiting,
        Severity::Info => Mark::Unknown,
    }
}

pub(crate) fn root_cause(chain: &Link, props: &ViewProps) -> Html {
    let root = chain.finding;
    let links = links_of(props);
    let later = chain.later_advice();
    html! {
        <article class={classes!("cause", mark(root).class(), (props.route.get("finding") == root.id).then_some("pointed"))} id={root.id.clone()}>
            <p class="label">{label(root)}{root.period().map(|period| html!(<span>{period}</span>))}
                {root.pack.as_ref().map(|pack| html!(<span>{format!("from the pack “{pack}”")}</span>))}
                </p>
            <h2>{linked(&root.title, links)}</h2>
            <p class="summary">{linked(&plain_words::summary(root), links)}</p>
            {subjects(root, props)}
            {tools(root, props)}
            <div class="panes">
                <div>
                    if !root.evidence.is_empty() { <h3>{"Evidence"}</h3> }
                    {quotes(&root.evidence, props)}
                    {both_sides(root)}
                </div>
                <div class="advice">
                    if !root.next_steps.is_empty() { <h3>{"Next steps"}</h3> }
                    {advice(root)}
                    {for later.iter().map(|follower| html!(<><h3>{"Then"}</h3><p class="summary">{&follower.summary}</p>{advice(follower)}</>))}
                    {alternatives(root, props)}
                </div>
                <div>
                    if !chain.victims.is_empty() {
                        <h3>{"What follows from it"}</h3>
                        <ul class="chain">{for chain.victims.iter().map(|victim| follower(victim, Some(root), props))}</ul>
                    }
                </div>
            </div>
        </article>
    }
}

fn links_of(props: &ViewProps) -> &Links {
    static NONE: Links = Links::new();
    if props.shown.origin.has_files() {
        &props.shown.sources.links
    } else {
        &NONE
    }
}

fn tools(finding: &Finding, props: &ViewProps) -> Html {
    let around = |since: Time| {
        selecting(
            &Route::view("timeline"),
            Axis {
                from: since.plus(-5 * MINUTE),
                to: since.plus(10 * MINUTE),
            },
        )
    };
    let has_changes = props.shown.origin.has_files() && finding.areas.contains(&Area::Changes);
    let is_incident =
        props.shown.origin.has_files() && finding.topic == Some(report::Topic::Incident);
    let incident = if is_incident {
        finding.since.zip(finding.until)
    } else {
        None
    };
    let place = Route::view("verdict").with("finding", &finding.id);
    let pin = Pin {
        kind: PinKind::Finding,
        text: finding.title.clone(),
        place,
        time: finding.since,
        ..Pin::default()
    };
    html! {
        if props.shown.origin != Origin::Link {
            <div class="actions finding-tools">
                if let Some(since) = finding.since { <a href={around(since).href()}>{"Show what happened when this began"}</a> }
                if has_changes { <a href={Route::view("changes").href()}>{"Show what changed"}</a> }
                if let Some((from, to)) = incident {
                    <a href={selecting(&Route::view("why"), Axis { from, to }).href()}>{"Why?"}</a>
                }
                if finding.topic.is_none() {
                    <Judge fingerprint={finding.fingerprint.clone()} title={finding.title.clone()} />
                    <PinButton {pin} label="Pin finding" />
                }
            </div>
        }
    }
}

/// One link of a chain, which opens to show its own evidence.
pub(crate) fn follower(link: &Link, cause: Option<&Finding>, props: &ViewProps) -> Html {
    let finding = link.finding;
    let is_pointed = props.route.get("finding") == finding.id;
    let period = if finding.until.is_some() {
        finding
            .period()
            .map(|period| model::text::words::capitalised(&period))
    } else {
        None
    };
    let reason = cause
        .and_then(|cause| finding.reason(cause))
        .or(period.as_deref());
    html! {
        <li>
            <details id={finding.id.clone()} class={is_pointed.then_some("pointed")} open={is_pointed}>
                <summary>
                    {mark(finding).icon()}
                    <span>{&finding.title}{reason.map(|reason| html!(<small class="reason">{reason}</small>))}</span>
                </summary>
                <div class="opened">
                    <p>{linked(&plain_words::summary(finding), links_of(props))}</p>
                    {subjects(finding, props)}
                    {quotes(&finding.evidence, props)}
                    {both_sides(finding)}
                    {tools(finding, props)}
                    if finding.severity == Severity::Info { {advice(finding)} }
                </div>
            </details>
            if !link.victims.is_empty() {
                <ul>{for link.victims.iter().map(|victim| follower(victim, Some(finding), props))}</ul>
            }
        </li>
    }
}

/// The view that shows a finding's subject, if a report of this origin has that view.
fn route_to(subject: &ObjectRef, origin: Origin) -> Option<Route> {
    if origin == Origin::Link {
        None
    } else if subject.kind.is_of_a_host() {
        Some(Route::view("hosts").with("host", &subject.name))
    } else if subject.kind.is(Kind::Operator) {
        Some(Route::view("timeline").with("operator", &subject.name))
    } else if !origin.has_files() {
        None
    } else if &*subject.kind.name == "MachineConfig" {
        Some(Route::view("machineconfigs").with("name", &subject.name))
    } else {
        Some(subject.route())
    }
}

fn subjects(finding: &Finding, props: &ViewProps) -> Html {
    let subject = |subject: &ObjectRef| {
        let kind = if subject.kind.is(Kind::Csr) {
            "CSR"
        } else {
            &subject.kind.name
        };
        let name = if subject.kind.is_of_a_host() {
            subject.name.to_string()
        } else {
            subject.key()
        };
        let text = html!(<><small>{kind}</small>{" "}{name}</>);
        match route_to(subject, props.shown.origin) {
            Some(route) => html!(<li><a href={route.href()}>{text}</a></li>),
            None => html!(<li><span>{text}</span></li>),
        }
    };
    let all = &finding.objects;
    let (shown, more) = all.split_at(all.len().min(SUBJECTS_SHOWN));
    html! {
        <>
            if !shown.is_empty() { <ul class="subjects">{for shown.iter().map(subject)}</ul> }
            if !more.is_empty() {
                <details class="more">
                    <summary>{format!("{} more", more.len())}</summary>
                    <ul class="subjects">{for more.iter().take(1000).map(subject)}</ul>
                </details>
            }
        </>
    }
}

fn quotes(all: &[Evidence], props: &ViewProps) -> Html {
    let quote = |evidence: &Evidence| {
        let place = format!("{}:{}", short_path(&evidence.path), evidence.line);
        html! {
            <figure class="quote">
                <pre>{linked(&evidence.quote, links_of(props))}</pre>
                <figcaption title={evidence.path.clone()}>
                    if props.shown.origin.has_files() { <a href={Route::file(&evidence.path, evidence.line).href()}>{place}</a> } else { {place} }
                </figcaption>
            </figure>
        }
    };
    let (shown, more) = all.split_at(if all.len() > QUOTES_SHOWN + 1 {
        QUOTES_SHOWN
    } else {
        all.len()
    });
    html! {
        <>
            {for shown.iter().map(quote)}
            if !more.is_empty() {
                <details class="more"><summary>{format!("{} more lines", more.len())}</summary>{for more.iter().map(quote)}</details>
            }
        </>
    }
}

/// The table of a comparison or a replay.
fn both_sides(finding: &Finding) -> Option<Html> {
    let (header, rows) = finding.table.split_first()?;
    let row =
        |cells: &Vec<String>| html!(<tr>{for cells.iter().map(|cell| html!(<td>{cell}</td>))}</tr>);
    Some(html! {
        <table class="both-sides">
            <thead><tr>{for header.iter().map(|cell| html!(<th>{cell}</th>))}</tr></thead>
            <tbody>{for rows.iter().map(row)}</tbody>
        </table>
    })
}

/// Those that lost are folded away, and those that are still open are shown.
fn alternatives(root: &Finding, props: &ViewProps) -> Option<Html> {
    let item = |one: &report::Alternative| {
        html! {
            <li>
                {&one.title}
                if !one.is_open() { <small class="reason">{&one.why_not}</small> }
                {quotes(&one.evidence[..one.evidence.len().min(1)], props)}
                {one.test.as_ref().map(|test| step(&format!("`{test}`")))}
            </li>
        }
    };
    let is_open = root.alternatives.first()?.is_open();
    Some(html! {
        <details class="alternatives" open={is_open}>
            <summary>{format!("{} ({})", root.alternatives_heading(), root.alternatives.len())}</summary>
            <ul>{for root.alternatives.iter().map(item)}</ul>
        </details>
    })
}

/// Cautions stand before the commands that they concern.
fn advice(finding: &Finding) -> Html {
    let caution = |text: &String| html!(<p class="caution">{Mark::Waiting.icon()}<span>{sentence(text)}</span></p>);
    let link = finding
        .link
        .as_ref()
        .filter(|link| link.starts_with("https://"));
    html! {
        <>
            {for finding.cautions.iter().map(caution)}
            <ol class="steps">{for finding.next_steps.iter().map(|text| html!(<li>{step(text)}</li>))}</ol>
            {link.map(|link| html!(<p><a href={link.clone()} target="_blank" rel="noopener noreferrer">{link}</a></p>))}
        </>
    }
}
