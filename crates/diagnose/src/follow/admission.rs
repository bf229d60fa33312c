//! From a failing pod, to what admission put into it that its template lacks: a LimitRange's default, or an SCC's settings.

use model::{KindRef, ObjectRef, Pod, document::Field, failure::Mode, text};
use report::Certainty;

use super::{Found, differences, lead::Lead};
use crate::{
    Case,
    join::pods::{self, End, Trouble},
    rank::{
        draft::{Draft, Significance},
        naming,
    },
    rules::{Rule, pods::who},
};

pub(crate) const RULE: Rule = Rule {
    name: "admission-changed-pod",
    explanation: "A pod fails of something that its template does not ask for: a LimitRange gave it the memory limit at which it is \
        killed, or an SCC of high priority admitted it and took away what it needs.",
    reads: &[
        (LIMIT_RANGE, &["spec.limits"]),
        (
            SCC,
            &["priority", "groups", "readOnlyRootFilesystem", "runAsUser"],
        ),
    ],
    ..Rule::BASE
};

const LIMIT_RANGE: &str = "LimitRange.core";
const SCC: &str = "SecurityContextConstraints.security.openshift.io";

pub(super) fn follow(case: &Case, lead: &Lead) -> Option<Found> {
    let pod = *lead.pods.first()?;
    let cause = limit_range(case, pod).or_else(|| scc(case, lead, pod))?;
    Some(Found {
        cause: cause.significance(Significance::Common),
        way: "the cause gave the pod a setting that its template does not have".to_owned(),
    })
}

fn limit_range(case: &Case, pod: &Pod) -> Option<Draft> {
    let killed = pods::troubles(case, pod)
        .into_iter()
        .find_map(|trouble| match trouble {
            Trouble::Ends(ending) if matches!(ending.end, End::OutOfMemory(_)) => {
                Some(ending.container)
            }
            _ => None,
        })?;
    let limit_in = |spec| {
        pods::container_in(spec, &killed.name)
            .map(|container| container.at("resources.limits.memory"))
    };
    let limit = limit_in(pods::spec(case, pod)?)?.sourced_text()?;
    // The LimitRanger says in an annotation which defaults it has set.
    let note = case
        .fields(&pod.id())?
        .at("metadata.annotations")
        .get("kubernetes.io/limit-ranger");
    let is_noted = note.text().split(';').any(|part| {
        part.contains("memory") && part.ends_with(&format!("limit for container {}", killed.name))
    });
    let is_added = pods::template(case, pod)
        .and_then(limit_in)
        .is_some_and(|asked| !asked.exists());
    let default_of = |range: Field<'_>| {
        range
            .at("spec.limits")
            .items()
            .find_map(|one| one.at("default.memory").sourced_text())
    };
    let mut ranges = case
        .fields_of(LIMIT_RANGE)
        .filter(|(range, _)| range.namespace() == pod.meta.namespace());
    let range = ranges.find_map(|(range, fields)| Some((range.id(), default_of(fields)?)));
    let is_its_doing = is_noted || (is_added && range.is_some());
    if !is_its_doing {
        return None;
    }
    let name = range.as_ref().map_or("A LimitRange".to_owned(), |(id, _)| {
        format!("LimitRange {}", id.name)
    });
    let title = format!(
        "{name} gives {} a default memory limit of {}, at which it is killed",
        who(case, &[pod]),
        limit.text
    );
    let summary = format!(
        "Container {} asks for no memory limit. It got this one when its pod was made, as every new pod in {} will.",
        killed.name,
        pod.meta.namespace()
    );
    let draft = Draft::new(&RULE, title, summary)
        .keyed(["limit-range", pod.workload()])
        .quotes(range.as_ref().map(|(_, default)| default))
        .quotes([&limit])
        .quotes(&note.sourced_text())
        .table(vec![
            vec![
                "Memory limit".to_owned(),
                "Pod".to_owned(),
                "Template".to_owned(),
            ],
            vec![
                killed.name.clone(),
                limit.text.clone(),
                "not set".to_owned(),
            ],
        ])
        .step(format!(
            "Remove the LimitRange or raise its default: `oc -n {} edit limitrange`",
            text::words::shell(pod.meta.namespace())
        ))
        .step(format!(
            "A pod keeps its limit, so then have it made anew: `{}`",
            naming::command("delete", &pod.id())
        ))
        .about([range.map_or_else(|| pod.id(), |(id, _)| id)]);
    Some(draft)
}

fn first_context(spec: Field<'_>) -> Option<Field<'_>> {
    Some(
        spec.get("containers")
            .items()
            .next()?
            .get("securityContext"),
    )
}

/// An SCC's priority lets it take any pod whose account may use it. Of the platform's own SCCs only anyuid has one.
fn scc(case: &Case, lead: &Lead, pod: &Pod) -> Option<Draft> {
    let admitted_by = pod.scc.as_ref().filter(|scc| scc.text != "anyuid")?;
    let id = ObjectRef::new(KindRef::parse(SCC), "", &admitted_by.text);
    let fields = case.fields(&id)?;
    let priority = fields
        .get("priority")
        .number::<i64>()
        .filter(|&priority| priority > 0)?;
    let is_kept_from_something =
        |(failure, clue): &(model::failure::Failure, &crate::rank::clue::Clue)| {
            matches!(failure.mode, Mode::ReadOnly | Mode::Forbidden) && failure.actor.is_none()
                || clue.message.text.contains("runAsNonRoot")
        };
    let (_, error) = lead
        .failures
        .iter()
        .find(|one| is_kept_from_something(one))?;

    let added = pods::spec(case, pod)
        .and_then(first_context)
        .zip(pods::template(case, pod).and_then(first_context))
        .map(|(own, asked)| differences::of(own, &[asked]));
    let added = added.unwrap_or_default();
    let title = format!(
        "SCC {} has priority {priority} and admits {}, which cannot run under it",
        id.name,
        who(case, &[pod])
    );
    let summary = format!(
        "The pods got its settings in place of those that they were built for, and fail: {}.",
        text::go_error::innermost(&error.message.text, 250)
    );
    let draft = Draft::new(&RULE, title, summary)
        .certainty(
            if added.is_empty() && !fields.get("readOnlyRootFilesystem").is_true() {
                Certainty::Likely
            } else {
                Certainty::Established
            },
        )
        .keyed(["scc"])
        .quotes([admitted_by])
        .places([&fields.get("priority").place()])
        .table(if added.is_empty() {
            Vec::new()
        } else {
            differences::table(&added, "Pod", "Template")
        })
        .step(format!(
            "Take away its priority, or grant it only to the accounts that need it: `{}`",
            naming::command("edit", &id)
        ))
        .step(format!(
            "A pod keeps its SCC, so then have it made anew: `{}`",
            naming::command("delete", &pod.id())
        ))
        .about([id]);
    Some(draft)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn a_limit_that_a_limit_range_added_is_its_fault() {
        let mut lab = Lab::new("AWS", Ipi);
        let pod = lab
            .crashing_pod("shop", "cart", 9)
            .set(
                "status/containerStatuses/0/lastState/terminated/reason",
                "OOMKilled",
            )
            .set(
                "spec/containers",
                json!([{"name": "cart", "resources": {"limits": {"memory": "64Mi"}}}]),
            );
        lab.add(pod.clone());
        lab.has_root("application-crashing", "memory limit of 64Mi");
        let mut lab = Lab::new("AWS", Ipi);
        lab.add(pod.set("metadata/annotations", json!({"kubernetes.io/limit-ranger": "LimitRanger plugin set: memory limit for container cart"})));
        lab.has_root("admission-changed-pod", "default memory limit of 64Mi");
    }

    #[test]
    fn an_scc_with_a_priority_is_blamed_only_for_what_it_can_cause() {
        for (error, rule) in [
            (
                "cp: cannot create '/etc/pki/a': Read-only file system",
                "admission-changed-pod",
            ),
            ("fatal: SHOP_URL is undefined", "application-crashing"),
        ] {
            let mut lab = Lab::new("AWS", Ipi);
            lab.add(
                lab.object(
                    "security.openshift.io/v1",
                    "SecurityContextConstraints",
                    "vendor",
                    60,
                )
                .set("priority", 10),
            );
            lab.add(
                lab.crashing_pod("shop", "cart", 9)
                    .set(
                        "metadata/annotations",
                        json!({"openshift.io/scc": "vendor"}),
                    )
                    .set(
                        "status/containerStatuses/0/lastState/terminated/message",
                        error,
                    ),
            );
            lab.has_roots(&[rule]);
        }
    }
}
