//! From an object that should exist and does not, to the ResourceQuota that would refuse it.

use model::{ObjectRef, document::Field, text::quantity};
use report::Certainty;

use super::{Found, lead::Lead};
use crate::{
    Case,
    rank::{
        dependency::Target,
        draft::{Draft, Significance},
        naming,
    },
    rules::Rule,
};

pub(crate) const RULE: Rule = Rule {
    name: "quota-refuses-object",
    explanation: "A Service or a claim that something needs does not exist, and its namespace's ResourceQuota has no room for it. \
        Only the one who applied it saw the refusal.",
    reads: &[(KIND, &["status.hard", "status.used"])],
    ..Rule::BASE
};

const KIND: &str = "ResourceQuota.core";

pub(super) fn follow(case: &Case, lead: &Lead) -> Option<Found> {
    let needed = lead
        .symptoms
        .iter()
        .flat_map(|symptom| &symptom.dependencies)
        .flat_map(|dependency| &dependency.on);
    let mut absent = needed.filter_map(|target| {
        if let Target::Absent(object) = target {
            Some(object)
        } else {
            None
        }
    });
    let cause = absent.find_map(|object| replay(case, object))?;
    Some(Found {
        cause,
        way: "this quota has no room for what it lacks".to_owned(),
    })
}

fn replay(case: &Case, absent: &ObjectRef) -> Option<Draft> {
    let plural = absent.kind.plural().to_ascii_lowercase();
    let is_claim = plural == "persistentvolumeclaims";
    // A free volume shows how much the claim that was meant for it would take.
    let free = case
        .fields_of(super::binder::VOLUME)
        .filter(|(_, volume)| is_claim && volume.at("status.phase").text() == "Available");
    let size = free
        .filter_map(|(_, volume)| quantity::parse(volume.at("spec.capacity.storage").text()))
        .reduce(f64::min);
    let is_in_the_way = |resource: &str, hard: Field, used: Field| {
        let room = quantity::parse(hard.text())
            .zip(quantity::parse(used.text()))
            .map(|(hard, used)| hard - used);
        if is_claim && resource == "requests.storage" {
            room.is_some_and(|room| room <= 0.0 || size.is_some_and(|size| size > room))
        } else {
            resource.trim_start_matches("count/") == plural && room.is_some_and(|room| room < 1.0)
        }
    };
    let mut quotas = case
        .fields_of(KIND)
        .filter(|(quota, _)| quota.namespace() == absent.namespace());
    quotas.find_map(|(quota, fields)| {
        let used = |resource: &str| fields.at("status.used").get(resource);
        let (resource, hard) = fields.at("status.hard").entries().find(|(resource, hard)| is_in_the_way(resource, *hard, used(resource)))?;
        let title = format!("ResourceQuota {} has no room for {} {}, which is missing", quota.id().key(), absent.kind.name, absent.name);
        let summary = format!("It allows {} of {resource}, and {} are in use. The API refuses such an object when it is applied, and leaves no event.", hard.text(), used(resource).text());
        let draft = Draft::new(&RULE, title, summary)
            .certainty(Certainty::Likely)
            .significance(Significance::Common)
            .about([quota.id()])
            .keyed([resource])
            .places([&hard.place(), &used(resource).place()])
            .table(vec![["Resource", "Used", "Allowed"].map(str::to_owned).to_vec(), [resource, used(resource).text(), hard.text()].map(str::to_owned).to_vec()])
            .step(format!("Raise the quota, and apply the object again: `{}`", naming::command("edit", &quota.id())));
        Some(draft)
    })
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn a_missing_service_beside_a_full_quota_was_refused() {
        for (used, rule) in [("1", "address-unserved"), ("2", "quota-refuses-object")] {
            let mut lab = Lab::new("AWS", Ipi);
            lab.application("shop", "db");
            lab.add(
                lab.deployment("shop", "cache")
                    .set("status/readyReplicas", 1),
            );
            lab.add(lab.deployment("shop", "web").set(
                "spec/template/spec/containers/0/env",
                json!([{"name": "CACHE_ADDR", "value": "cache:8080"}]),
            ));
            let status = json!({"hard": {"services": "2"}, "used": {"services": used}});
            lab.add(
                lab.object("v1", "ResourceQuota", "small", 900)
                    .set("metadata/namespace", "shop")
                    .set("status", status),
            );
            lab.has_root(rule, "cache");
        }
    }
}
