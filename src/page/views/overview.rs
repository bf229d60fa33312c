//! The verdict, with whatever else the input can draw.

use model::text::words::list;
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
            if has_hosts { <Hosts ..props.clone() /> }
            if has_lanes { <Timeline ..props.clone() /> }
            if !has_hosts && !has_lanes && !report.configuration.facts.is_empty() { <Configuration ..props.clone() /> }
        </>
    }
}
