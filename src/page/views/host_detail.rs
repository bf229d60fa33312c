//! One host: its steps, the approver's checks and its CSRs.

use model::text::{route::Route, time::duration};
use report::{CheckRow, CsrRow, Health, HostRow, Moment, Outcome, STEPS, Step};
use yew::prelude::*;

use super::{
    Origin, ViewProps,
    widgets::{Mark, moment, table},
};

const CSRS_SHOWN: usize = 12;

pub(crate) fn detail(host: &HostRow, props: &ViewProps) -> Html {
    let (report, has_files) = (&props.shown.report, props.shown.origin.has_files());
    let object = |kind: &str, name: &Option<String>| match name {
        Some(name) if has_files => {
            Some(html!(<a href={Route::object(kind, "", name).href()}>{kind}</a>))
        }
        _ => None,
    };
    let node = match &host.node {
        Some(name) if has_files => {
            Some(html!(<a href={Route::view("node").with("name", name).href()}>{"Node"}</a>))
        }
        _ => None,
    };
    let finding_at = |id: &str| {
        if props.shown.origin == Origin::Link {
            props.route.clone()
        } else {
            Route::view("verdict")
        }
        .with("finding", id)
    };
    let findings = report
        .findings
        .iter()
        .filter(|finding| host.findings.contains(&finding.id));
    let machine = host.machine_state.as_ref();
    let facts = [
        (
            "Instance",
            machine.and_then(|machine| machine.instance_state.clone()),
        ),
        (
            "Machine's addresses",
            machine.map(|machine| {
                if machine.addresses.is_empty() {
                    "none".to_owned()
                } else {
                    machine.addresses.join(", ")
                }
            }),
        ),
        (
            "Node's addresses",
            host.node_state
                .as_ref()
                .map(|node| node.addresses.join(", "))
                .filter(|all| !all.is_empty()),
        ),
        (
            "Controller's error",
            machine.and_then(|machine| machine.error.clone()),
        ),
    ];
    html! {
        <div class="host-detail">
            <h3>{if host.name.is_empty() { "CSRs that name no host" } else { &host.name }}{object("Machine", &host.machine)}{node}</h3>
            {for findings.map(|finding| html!(<p><a href={finding_at(&finding.id).href()}>{&finding.title}</a></p>))}
            <div class="panes">
                <div>
                    <h4>{"The join"}</h4>
                    <ol class="checks">{for STEPS.iter().zip(&host.steps).map(|(name, step)| join_step(host, name, *step))}</ol>
                    <dl>{for facts.into_iter().filter_map(|(name, value)| Some(html!(<><dt>{name}</dt><dd>{value?}</dd></>)))}</dl>
                </div>
                if !host.checks.is_empty() {
                    <div>
                        <h4>{"The approver's checks on its newest CSR"}</h4>
                        <ol class="checks">{for host.checks.iter().map(check)}</ol>
                    </div>
                }
            </div>
            if !host.story.is_empty() {
                <h4>{"Its story (UTC)"}</h4>
                <ol class="story">{for host.story.iter().map(|one| happening(one, has_files))}</ol>
            }
            if !host.requests.is_empty() {
                {table(["CSR", "Kind", "Filed (UTC)", "State", "Subject", "Names"], host.requests.iter().rev().take(CSRS_SHOWN).map(|one| csr(one, has_files)))}
            }
            if host.requests.len() > CSRS_SHOWN {
                <p class="faint">{format!("and {} older CSRs", host.requests.len() - CSRS_SHOWN)}</p>
            }
        </div>
    }
}

fn join_step(host: &HostRow, name: &str, step: Step) -> Html {
    let (mark, note) = match step {
        Step::Done => (Mark::Good, String::new()),
        Step::Stopped => {
            let how_long = host
                .stopped_for
                .map(|seconds| format!(" for {}", duration(seconds)))
                .unwrap_or_default();
            (
                if host.health == Health::Stuck {
                    Mark::Bad
                } else {
                    Mark::Waiting
                },
                format!("has waited here{how_long}"),
            )
        }
        Step::NotReached => (Mark::Unknown, "not reached".to_owned()),
        Step::Skipped => (Mark::Unknown, "does not apply without a Machine".to_owned()),
        Step::Unknown => (Mark::Unknown, "not shown by the input".to_owned()),
    };
    html!(<li>{mark.icon()}<span>{name}<small>{note}</small></span></li>)
}

fn check(check: &CheckRow) -> Html {
    let mark = match check.outcome {
        Outcome::Passed => Mark::Good,
        Outcome::Failed => Mark::Bad,
        Outcome::Unknown => Mark::Unknown,
    };
    html!(<li>{mark.icon()}<span>{&check.check}<small>{&check.detail}</small></span></li>)
}

fn happening(one: &Moment, has_files: bool) -> Html {
    let time = moment(Some(one.time));
    html! {
        <li>
            if has_files { <a href={Route::file(&one.path, one.line).href()}>{time}</a> } else { <span>{time}</span> }
            {if one.is_bad { Mark::Bad } else { Mark::Good }.icon()}<span>{&one.text}</span>
        </li>
    }
}

fn csr(csr: &CsrRow, has_files: bool) -> [Html; 6] {
    let by = match csr.approved_by.as_deref() {
        Some("NodeCSRApprove") => " by the approver",
        Some("KubectlApprove") => " by hand or by a script",
        _ => "",
    };
    let cells = [
        csr.name.clone(),
        format!("{:?}", csr.kind),
        moment(csr.created),
        format!("{:?}{by}", csr.state),
        csr.subject.clone().unwrap_or_default(),
        csr.names.join(", "),
    ];
    let mut cells = cells.map(Html::from);
    if has_files {
        cells[0] = html!(<a href={Route::object("CertificateSigningRequest", "", &csr.name).href()}>{&csr.name}</a>);
    }
    cells
}
