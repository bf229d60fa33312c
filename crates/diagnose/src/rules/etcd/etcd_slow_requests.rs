use crate::components::Component;
use crate::{
    Case, Draft,
    join::evidence::traffic::COLLECT_AUDIT_LOGS,
    rank::dependency::{Basis, Target},
    rules::Rule,
};
use model::{
    Kind,
    digest::EtcdSign,
    text::{time::millis, words::grouped},
};

use super::{Spell, breaking_etcd, names, on_members, with_spells};

pub(crate) const RULE: Rule = Rule {
    name: "etcd-slow-requests",
    explanation: "An etcd member has taken over a second for some request in ten different minutes of the last hour, with \
        200 slow requests in all. It follows from a slow disk or network, or from a client that floods the API.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let is_slow = |spell: &Spell| {
        spell.is_lasting(200, 10)
            && spell
                .minutes
                .iter()
                .filter(|(_, worst)| *worst >= 1000)
                .count()
                >= 10
    };
    let spells: Vec<Spell> = Spell::all(case, EtcdSign::SlowApply)
        .into_iter()
        .filter(is_slow)
        .collect();
    let Some(worst) = spells.iter().map(Spell::worst).max() else {
        return Vec::new();
    };
    let (names, lines) = (
        names(&spells),
        spells.iter().map(|spell| spell.lines).sum::<u32>(),
    );
    let summary = format!(
        "In the last hour {} requests took too long, the worst {}. Every user of the API feels that. Large lists, a short \
        CPU and a slow disk all cause it.",
        grouped(lines),
        millis(worst)
    );
    let draft = Draft::new(
        &RULE,
        format!("etcd answers slowly on {}", on_members(case, &names)),
        summary,
    )
    .symptom()
    .warning()
    .about_named(Kind::Node, &names)
    .also_called(&[
        "etcdGRPCRequestsSlow",
        "etcdGRPCReadRequestsSlow",
        "etcdGRPCWriteRequestsSlow",
        "etcd-timeouts",
    ])
    .effect("etcd answers slowly")
    .step("See whether the masters are short of CPU or memory: `oc adm top nodes`".to_owned())
    .step(case.readings.traffic.logs.is_empty().then(|| {
        format!("Collect the audit logs, to see who asks for so much: `{COLLECT_AUDIT_LOGS}`")
    }))
    .depends_on(Basis::Shared, [Target::Whole(Component::ETCD)])
    .usually_depends_on(
        names
            .iter()
            .map(|name| Target::node(name))
            .chain([Target::ApiCapacity]),
    );
    vec![breaking_etcd(with_spells(case, draft, &spells))]
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn needs_requests_of_over_a_second_in_either_wording() {
        let logging = |wording: &str| {
            let mut lab = Lab::new("AWS", Ipi);
            (0..240)
                .rev()
                .for_each(|line| lab.etcd_log("master-2", line / 12, wording));
            lab
        };
        logging(r#""msg":"apply request took too long","took":"340ms""#).is_quiet();
        logging(r#""msg":"apply request took too long","took":"1.9s""#)
            .has_root("etcd-slow-requests", "240 requests");
        logging("W | etcdserver: read-only range request took too long (4.2s) to execute")
            .has_root("etcd-slow-requests", "4.2 s");
    }
}
