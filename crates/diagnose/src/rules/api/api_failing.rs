use crate::components::Component;
use std::collections::BTreeSet;

use crate::{
    Case, Draft,
    rank::{clue::Clue, dependency::Target},
    rules::Rule,
    signatures::Source,
};
use model::{
    SourcedText,
    text::{
        go_error,
        words::{grouped, percent},
    },
};

use super::{asked_for, is_going_on, with_requests};

pub(crate) const RULE: Rule = Rule {
    name: "api-failing",
    explanation: "The API servers have answered a fifth of the last ten minutes' requests with a server error, for three or \
        more resources, and still do.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let traffic = &case.readings.traffic;
    let (failed, all) = (
        traffic.lately(|group| group.code >= 500),
        traffic.lately(|_| true).requests,
    );
    let resources: BTreeSet<&str> = failed
        .groups
        .iter()
        .map(|(group, _)| &*group.resource)
        .collect();
    if failed.requests < 100
        || 5 * failed.requests < all
        || resources.len() < 3
        || !is_going_on(case, &failed)
    {
        return Vec::new();
    }
    let errors = failed
        .samples()
        .filter(|sample| !sample.message.is_empty())
        .take(5);
    let errors: Vec<SourcedText> = errors
        .map(|sample| SourcedText {
            text: sample.message.clone(),
            place: sample.place.clone(),
        })
        .collect();
    let title = format!(
        "The API servers fail {}% of all requests",
        percent(failed.requests, all)
    );
    let draft = Draft::new(
        &RULE,
        title,
        format!(
            "{} requests ended in a server error, most of them to {}.",
            grouped(failed.requests),
            asked_for(&failed)
        ),
    )
    .symptom()
    .and(
        errors
            .first()
            .map(|error| format!("One says: {}.", go_error::innermost(&error.text, 250))),
    )
    .clues(
        errors
            .into_iter()
            .map(|error| Clue::status(error, Source::Resource)),
    )
    .effect("Requests fail")
    .step("See which of the server's own checks fail: `oc get --raw '/readyz?verbose'`".to_owned())
    .affects([Target::Part(Component::API)])
    .usually_depends_on([
        Target::Part(Component::ETCD),
        Target::ApiCapacity,
        Target::Part(Component::MASTERS),
    ]);
    vec![with_requests(case, draft, &failed, |_| "responseStatus")]
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn needs_errors_for_several_resources() {
        on_platforms(Upi, |mut lab| {
            lab.audit(200, lab.request(1, "system:a", "list podmetrics", 503));
            lab.is_quiet();
            lab.audit(9, lab.request(1, "system:a", "get pods", 504));
            lab.audit(9, lab.request(0, "system:a", "get nodes", 500));
            lab.has_root("api-failing", "100% of all requests");
        });
    }
}
