use model::{
    Pod,
    text::{excerpt::clip, go_error, time::HOUR, words::count},
};

use super::who;
use crate::{
    Case,
    join::{pods, relations::Relation},
    rank::{
        clue::Clue,
        dependency::{Basis, Target},
        draft::Draft,
        naming,
    },
    rules::{
        Rule,
        applications::{alike, of_application},
    },
    signatures::Source,
};

pub(crate) const RULE: Rule = Rule {
    name: "pods-replaced",
    explanation: "A workload keeps replacing its pods: the kubelet has evicted or rejected five that were made in the last hour.",
    check,
    ..Rule::BASE
};

const LEAST: usize = 5;

fn check(case: &Case) -> Vec<Draft> {
    let is_thrown_out = |pod: &&Pod| {
        pod.phase.text == "Failed"
            && !pod.is_one_off()
            && pod.message.is_some()
            && case
                .cluster
                .age(pod.meta.created)
                .is_some_and(|age| age < HOUR)
    };
    let by_workload = alike(
        case.cluster
            .pods
            .iter()
            .filter(is_thrown_out)
            .map(|pod| ((pod.meta.namespace(), pod.workload()), pod)),
    );
    by_workload
        .iter()
        .filter(|pods| pods.len() >= LEAST)
        .filter_map(|pods| draft(case, pods))
        .collect()
}

fn draft(case: &Case, pods: &[&Pod]) -> Option<Draft> {
    let (message, owner) = (pods[0].message.as_ref()?, pods::owner(case, pods[0]));
    let title = format!(
        "{} keeps losing its pods: {}",
        who(case, pods),
        go_error::innermost(&message.text, 70)
    );
    let summary = format!(
        "{} of the last hour have failed, and were replaced. One says: {}",
        count(pods.len(), "pod"),
        clip(&message.text, 400)
    );
    let draft = if pods::is_of_the_platform(case, pods[0]) {
        Draft::new(&RULE, title, summary).warning()
    } else {
        of_application(&RULE, title, summary)
    };
    let draft = draft
        .symptom()
        .about([owner.clone(), pods[0].id()])
        .keyed([pods[0].workload()])
        .keyed_by_error(&*message.text)
        .quotes([message])
        .clues([Clue::status(message.clone(), Source::Pod)])
        .step(format!(
            "Make it fit what the kubelet objects to: `{}`",
            naming::command("edit", &owner)
        ))
        .affects([
            Target::PodsIn(owner.namespace().to_owned()),
            Target::Object(owner),
        ])
        .depends_on(
            Basis::Related(Relation::RunsOn),
            pods.iter()
                .filter_map(|pod| pod.node.as_deref().map(Target::node)),
        )
        .aged(
            pods.iter()
                .filter_map(|pod| case.cluster.age(pod.meta.created))
                .max(),
            0,
        );
    Some(draft)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn five_evictions_in_an_hour_are_a_fault() {
        on_platforms(Ipi, |mut lab| {
            for number in 0..5 {
                lab.is_quiet();
                let pod = lab.object("v1", "Pod", &format!("cart-5d9c7b6f4-x{number}kzq"), 10 * number + 5)
                    .set("metadata/namespace", "shop")
                    .set("status", json!({"phase": "Failed", "reason": "Evicted", "message": "Usage of EmptyDir volume \"tmp\" exceeds the limit \"1Gi\"."}));
                lab.add(pod);
            }
            lab.has_root("pods-replaced", "exceeds the limit");
        });
    }
}
