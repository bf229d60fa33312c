//! The verdict, with whatever else the input can draw.

use model::text::{
    route::Route,
    words::{count, list},
};
use yew::prelude::*;

use super::{
    Origin, ViewProps, compare, configuration::Configuration, hosts::Hosts, timeline::Timeline,
    verdict::Verdict,
};

pub(crate) fn overview(props: &ViewProps) -> Html {
    let report = &props.shown.report;
    let (has_hosts, has_lanes) = (
        !report.hosts.is_empty(),
        !report.timeline.lanes.is_empty() && report.timeline.from.is_some(),
    );
    if report.comparison.is_some() {
        return compare::passed_on(props);
    }
    let is_of_a_host = report
        .hosts
        .iter()
        .any(|host| host.health != report::Health::Fine)
        || report.findings.iter().any(|one| {
            one.severity != report::Severity::Info
                && one.objects.iter().any(|object| object.kind.is_of_a_host())
        });
    let what = if props.shown.origin == Origin::Link {
        "shared summary"
    } else {
        "saved report"
    };
    html! {
        <>
            if !props.shown.origin.has_files() {
                <p class="banner">
                    {format!(
                        "This is a {what}. It was not checked against a gather here, so read its commands before you \
                         run them. Drop the gather to open the evidence."
                    )}
                    if !report.left_out.is_empty() { <small>{format!("Left out to fit in a link: {}.", list(&report.left_out, 30))}</small> }
                </p>
            }
            <Verdict ..props.clone() />
            if has_hosts && (is_of_a_host || props.shown.origin == Origin::Link) {
                <Hosts ..props.clone() />
            } else if has_hosts {
                <p class="banner">
                    {"No host is involved. "}
                    <a href={Route::view("hosts").href()}>{format!("See the graph of {}", count(report.hosts.len(), "host"))}</a>
                </p>
            }
            if has_lanes { <Timeline ..props.clone() /> }
            if !has_hosts && !has_lanes && !report.configuration.facts.is_empty() { <Configuration ..props.clone() /> }
        </>
    }
}
