use model::{
    digest::Certificate,
    is_platform_namespace,
    text::time::{DAY, Seconds, duration},
};
use report::Topic;

use super::{Urgency, item};
use crate::{Case, Draft, rules::Rule};

pub(super) const RULE: Rule = Rule {
    name: "certificate-ends-soon",
    explanation: "In the review: a certificate that the user supplied, or one of an application, ends within 30 days. Of those that \
        the platform renews, only one that is far past its time for that counts.",
    ..Rule::BASE
};

const SOON: Seconds = 30 * DAY;

pub(super) fn check(case: &Case) -> Vec<Draft> {
    let certificates = &case.readings.certificates;
    let draft = |one: &Certificate| {
        let (left, life) = (
            one.until.since(case.cluster.now()?),
            one.until.since(one.from),
        );
        let role = certificates
            .use_of(&one.holder)
            .filter(|used| used.is_supplied)
            .map(|used| &used.role);
        // The platform and cert-manager renew with at least a fifth of a certificate's life left.
        let is_overdue = left < life / 10
            && (one.holder.name.ends_with("-signer")
                || !is_platform_namespace(one.holder.namespace()));
        let is_successor = |other: &Certificate| {
            (&other.holder, &other.subject) == (&one.holder, &one.subject)
                && other.until > one.until
        };
        if !(0..SOON).contains(&left)
            || (role.is_none() && !is_overdue)
            || certificates.all.iter().any(is_successor)
        {
            return None;
        }
        let title = format!(
            "The certificate in {} {} ends in {}",
            one.holder.kind.name,
            one.holder.key(),
            duration(left)
        );
        let draft = Draft::new(
            &RULE,
            title,
            format!(
                "It is for {}, and clients refuse it from {} on.",
                one.subject,
                one.until.spoken()
            ),
        )
        .and(role.map(|role| format!("It is {role}, which nothing renews by itself.")))
        .about([one.holder.clone()])
        .keyed([&*one.holder.name])
        .places([&one.place])
        .step("Replace it before then, or find out why whatever renews it has not.".to_owned());
        Some(item(
            draft,
            Topic::Resilience,
            if role.is_some() {
                Urgency::High
            } else {
                Urgency::Medium
            },
            "",
        ))
    };
    certificates.all.iter().filter_map(draft).collect()
}

#[cfg(test)]
mod tests {
    use model::text::time::Time;

    use crate::rules::check::*;

    #[test]
    fn a_supplied_certificate_counts_in_its_last_30_days() {
        let on = |day: &str| {
            let mut lab = Lab::named("lab", Time::parse(day).unwrap(), "AWS", Ipi);
            lab.list(
                "openshift-config",
                "configmaps",
                [lab.config_map("openshift-config", "ca")
                    .set("data/ca-bundle.crt", synthetic::CERTIFICATE_UNTIL_2035)],
            );
            lab.add(
                lab.object("config.openshift.io/v1", "Proxy", "cluster", 500)
                    .set("spec/trustedCA/name", "ca"),
            );
            let until = lab.with_case(|case| case.readings.certificates.all[0].until);
            (lab.reviewed("certificate-ends-soon").len(), until)
        };
        let (items, until) = on("2030-01-01T00:00:00Z");
        assert_eq!(
            (items, on(&until.plus(-super::SOON / 2).to_string()).0),
            (0, 1)
        );
    }
}
