use crate::components::Component;
use std::collections::{BTreeMap, BTreeSet};

use crate::{
    Case, Draft,
    join::evidence::{
        alerts::{Alert, Urgency},
        nodes::short,
    },
    rank::{
        clue::Clue,
        crowd,
        dependency::{Basis, Target},
        draft::Significance,
        naming,
    },
    rules::Rule,
    signatures::Source,
};
use model::{Kind, ObjectRef, Order, Pod, SourcedText, text::excerpt::clip};
use report::Area;

pub(crate) const RULE: Rule = Rule {
    name: "alert-firing",
    explanation: "A critical alert fires. If a finding is about the same thing, the alert joins it and makes it an alarm. \
        Otherwise it stands alone, with its subject and runbook. A warning joins a finding too, and stands alone \
        only where it explains one.",
    // It works on what the other rules have found.
    ..Rule::BASE
};

/// From this many, alerts that a target is absent say more of monitoring than of their targets.
const MANY_ABSENT: usize = 3;

fn starts_like(alert: &Alert, starts: &[String]) -> bool {
    starts.iter().any(|start| alert.name.starts_with(start))
}

/// The component on which it measures a cause. Most alerts tell only of a symptom.
fn measured(alert: &Alert) -> Option<Component> {
    Component::find(|description| starts_like(alert, &description.cause_alerts))
}

fn is_of_a_cause(alert: &Alert) -> bool {
    measured(alert).is_some()
}

fn is_of_an_absence(alert: &Alert) -> bool {
    alert.fields.get("query").text().starts_with("absent(")
        || alert
            .message
            .text
            .contains("has disappeared from Prometheus")
}

pub(crate) fn add(case: &Case, drafts: &mut Vec<Draft>) {
    let mut alone: BTreeMap<&str, Vec<&Alert>> = BTreeMap::new();
    let by_subject = by_subject(case, drafts);
    let firing = case
        .readings
        .alerts
        .iter()
        .flatten()
        .filter(|alert| alert.is_firing() && alert.urgency <= Urgency::Warning);
    let (absences, mut others): (Vec<&Alert>, Vec<&Alert>) =
        firing.partition(|alert| is_of_an_absence(alert));
    if absences.len() >= MANY_ABSENT {
        drafts.push(of_absences(case, &absences));
    } else {
        others.extend(absences);
    }
    for alert in others {
        match finding_about(alert, drafts, &by_subject) {
            Some(index) => join(alert, &mut drafts[index]),
            None if alert.urgency == Urgency::Critical || is_of_a_cause(alert) => {
                alone.entry(alert.name).or_default().push(alert)
            }
            None => {}
        }
    }
    let mut of_alerts: Vec<Draft> = alone.values().map(|alerts| draft(case, alerts)).collect();
    // Of alerts that explain each other, the later is linked first, and so becomes the effect.
    of_alerts.order_by_key(|draft| draft.age);
    drafts.extend(crowd::thinned(of_alerts));
}

fn of_absences(case: &Case, alerts: &[&Alert]) -> Draft {
    let names: Vec<&str> = alerts.iter().map(|alert| alert.name).collect();
    let summary = format!(
        "{} say that their targets are absent. So many do not go down at once: Prometheus has stopped taking in samples.",
        model::text::words::list(&names, 4)
    );
    Draft::new(&RULE, format!("Prometheus has lost sight of its targets: {} alerts call them absent", alerts.len()), summary)
        .symptom()
        .in_area(Area::Alerts)
        .significance(Significance::Critical)
        .keyed(["absent"])
        .effect("These alerts fire")
        .quotes(alerts.iter().map(|alert| &alert.message).take(3))
        .step("Read Prometheus' own log: `oc -n openshift-monitoring logs prometheus-k8s-0 -c prometheus --tail=50`".to_owned())
        .usually_depends_on([Target::Part(Component::MONITORING), Target::PodsIn("openshift-monitoring".to_owned())])
        .aged(case.age_of(alerts.iter().filter_map(|alert| alert.since).min()), 0)
}

/// For each object, the first draft about its state. A pod stands for its workload too.
fn by_subject(case: &Case, drafts: &[Draft]) -> BTreeMap<ObjectRef, usize> {
    let mut found = BTreeMap::new();
    for (index, draft) in drafts.iter().enumerate().filter(|(_, draft)| {
        draft.significance != Significance::Note && draft.also_called.is_empty()
    }) {
        let workloads = draft
            .subjects
            .iter()
            .filter_map(|subject| case.cluster.pod(subject))
            .filter_map(Pod::workload_id);
        for subject in draft.subjects.iter().cloned().chain(workloads) {
            found.entry(subject).or_insert(index);
        }
    }
    found
}

fn finding_about(
    alert: &Alert,
    drafts: &[Draft],
    by_subject: &BTreeMap<ObjectRef, usize>,
) -> Option<usize> {
    let is_on_its_node = |draft: &Draft| {
        let mut nodes = draft
            .subjects
            .iter()
            .filter(|subject| subject.kind.is(Kind::Node))
            .peekable();
        nodes.peek().is_none()
            || alert
                .node()
                .is_none_or(|own| nodes.any(|node| *node.name == *own))
    };
    let by_name = drafts
        .iter()
        .position(|draft| draft.also_called.contains(&alert.name) && is_on_its_node(draft));
    if by_name.is_some() || is_of_a_cause(alert) {
        return by_name;
    }
    by_subject.get(alert.subjects.first()?).copied()
}

fn join(alert: &Alert, draft: &mut Draft) {
    let is_critical = alert.urgency == Urgency::Critical;

    let sentence = format!(
        "The {} {} fires.",
        if is_critical {
            "critical alert"
        } else {
            "alert"
        },
        alert.name
    );
    draft.remark(
        Area::Alerts,
        sentence,
        &alert.message.place,
        &alert.message.text,
    );
    draft.finding.link = draft
        .finding
        .link
        .take()
        .or(alert.runbook().map(str::to_owned));
    if is_critical {
        draft.significance = Significance::Critical;
    }
}

/// `alerts` have one name, and the most urgent first.
fn draft(case: &Case, alerts: &[&Alert]) -> Draft {
    let (first, subjects) = (
        alerts[0],
        alerts
            .iter()
            .flat_map(|alert| alert.subjects.clone())
            .collect::<BTreeSet<_>>(),
    );
    let place = match (subjects.first(), subjects.len()) {
        (None, _) => String::new(),
        (Some(only), 1) => format!(
            " for {}",
            naming::with_noun(naming::noun(only), short(&only.name))
        ),
        (Some(_), number) => format!(" for {number} objects"),
    };
    let gist = first
        .fields
        .at("annotations.summary")
        .string()
        .map(|summary| {
            let (first_sentence, _) = summary.split_once(". ").unwrap_or((&summary, ""));
            format!(": {}", first_sentence.trim_end_matches('.'))
        })
        .unwrap_or_default();
    let clue = |alert: &&Alert| {
        Clue::status(
            SourcedText {
                text: format!("{}: {}", alert.name, alert.message.text),
                ..alert.message.clone()
            },
            Source::Resource,
        )
    };
    let mut draft = Draft::new(
        &RULE,
        format!("{} fires{place}{gist}", first.name),
        format!(
            "The {} alert says: {}",
            first.label("severity"),
            clip(&first.message.text, 420)
        ),
    )
    .in_area(Area::Alerts)
    .and((alerts.len() > 1).then(|| format!("It fires {} times.", alerts.len())))
    .about(subjects.iter().cloned())
    .keyed([first.name])
    .effect("The alert fires")
    .quotes(alerts.iter().map(|alert| &alert.message).take(3))
    .step(Some(
        if first.runbook().is_some() {
            "Follow the alert's runbook."
        } else {
            "Do what the alert says. The console shows its metrics under Observe, Alerting."
        }
        .to_owned(),
    ))
    .step(subjects.first().map(describe))
    .warning_if(first.urgency != Urgency::Critical)
    .significance(if first.urgency == Urgency::Critical {
        Significance::Critical
    } else {
        Significance::Common
    })
    .aged(
        case.age_of(alerts.iter().filter_map(|alert| alert.since).min()),
        0,
    );
    draft.finding.link = first.runbook().map(str::to_owned);
    if let Some(component) = measured(first) {
        let is_of_masters = component == Component::MASTERS;
        // A product's alert is about all of it, where the platform's is about one host or volume.
        let product = component
            .description()
            .gather
            .is_some()
            .then_some(component);
        let broken = product
            .into_iter()
            .chain(component.provides())
            .flat_map(|component| [Target::Part(component), Target::Whole(component)]);
        // Its later alerts are the same trouble, grown worse.
        draft
            .usually_depends_on(product.map(Target::Whole))
            .affects(broken)
            .step(
                product
                    .and_then(|product| product.description().gather.as_ref())
                    .map(|command| {
                        format!("Collect the product's own state, and open it here: `{command}`")
                    }),
            )
            .affects(subjects.into_iter().map(Target::Object))
            .affects(is_of_masters.then_some(Target::ApiCapacity))
            .usually_depends_on(is_of_masters.then_some(Target::ApiCapacity))
    } else {
        draft
            .symptom()
            .clues(alerts.iter().take(10).map(clue).map(Clue::nearby))
            .depends_on(Basis::Shared, subjects.into_iter().map(Target::Object))
            .usually_depends_on(usual_causes(first))
    }
}

fn usual_causes(alert: &Alert) -> Vec<Target> {
    let own = Component::find(|description| starts_like(alert, &description.alerts));
    let below: &[Component] = match own {
        Some(Component::ETCD) => &[Component::MASTERS],
        Some(Component::API) => &[Component::ETCD, Component::MASTERS],
        _ => &[],
    };
    // Every exporter's alerts carry the monitoring's own namespace.
    let is_own = |namespace: &&str| {
        *namespace != "openshift-monitoring" || own == Some(Component::MONITORING)
    };
    let pods = Some(alert.namespace())
        .filter(is_own)
        .map(|namespace| Target::PodsIn(namespace.to_owned()));
    own.into_iter()
        .chain(below.iter().copied())
        .map(Target::Part)
        .chain(pods)
        .collect()
}

fn describe(subject: &ObjectRef) -> String {
    format!(
        "Read the state of what it is about: `{}`",
        naming::command("describe", subject)
    )
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn stands_alone_only_if_it_is_critical_and_fires() {
        on_platforms(Upi, |mut lab| {
            let full = lab.alert(
                "NodeFilesystemAlmostOutOfSpace",
                "critical",
                &[("instance", "lab-master-0")],
            );
            lab.alerts([
                full.clone().set("state", "pending"),
                lab.alert("Watchdog", "none", &[]),
                lab.alert("TargetDown", "warning", &[]),
            ]);
            assert!(lab.findings().is_empty());
            lab.alerts([full
                .set("labels/pod", "node-exporter-x")
                .set("annotations/runbook_url", "https://example.com/full.md")]);
            let root = lab.has_root(
                "alert-firing",
                "NodeFilesystemAlmostOutOfSpace fires for Node lab-master-0",
            );
            assert_eq!(
                (root.subjects, root.link),
                (
                    vec!["Node/lab-master-0".to_owned()],
                    Some("https://example.com/full.md".to_owned())
                )
            );
        });
    }

    #[test]
    fn joins_the_finding_about_its_subject_however_young() {
        let mut lab = Lab::new("AWS", Ipi);
        lab.add(lab.unavailable("dns", 3, "no DNS pod is ready"));
        lab.is_quiet();
        lab.alerts([lab.alert("ClusterOperatorDown", "critical", &[("name", "dns")])]);
        lab.has_root(
            "operator-failing",
            "The critical alert ClusterOperatorDown fires.",
        );
    }

    #[test]
    fn reads_the_list_of_alertmanager_alone() {
        let list =
            json!([{"labels": {"alertname": "KubeAPIDown", "severity": "critical"}, "status": {"state": "active"}}])
                .to_string();
        given(
            &synthetic::tar([("alerts.json", list.as_bytes())]),
            &["alert-firing"],
        );
    }

    #[test]
    fn is_not_excused_by_a_master_that_has_just_gone() {
        let mut lab = Lab::new("AWS", Ipi);
        lab.add(
            lab.silent_node("master-1", 1)
                .set("spec/unschedulable", true),
        );
        lab.alerts([lab
            .alert("KubeAPIErrorBudgetBurn", "critical", &[])
            .set("activeAt", lab.ago(5))]);
        lab.has_roots(&["alert-firing"]);
    }
}
