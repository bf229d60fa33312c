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
        draft::AlarmPolicy,
        naming,
    },
    rules::Rule,
    signatures::{Part, Source},
};
use model::{Kind, ObjectRef, Pod, SourcedText, text::excerpt::clip};
use report::Area;

pub(crate) const RULE: Rule = Rule {
    name: "alert-firing",
    explanation: "A critical alert fires. If a finding is about the same thing, the alert joins it and makes it an alarm. \
        Otherwise it stands alone, with its subject and runbook. A warning joins a finding too, and stands alone \
        only where it explains one.",
    // It works on what the other rules have found.
    ..Rule::BASE
};

/// Alerts whose names start like this measure a cause on a host or a volume. All others tell of a symptom.
const OF_CAUSES: &[&str] = &[
    "ExtremelyHighIndividualControlPlane",
    "HighOverallControlPlane",
    "KubePersistentVolumeFillingUp",
    "KubePersistentVolumeInodesFillingUp",
    "NodeFileDescriptorLimit",
    "NodeFilesystem",
    "NodeHighNumberConntrackEntriesUsed",
    "NodeRAID",
];

fn is_of_a_cause(alert: &Alert) -> bool {
    OF_CAUSES.iter().any(|start| alert.name.starts_with(start))
}

pub(crate) fn add(case: &Case, drafts: &mut Vec<Draft>) {
    let mut alone: BTreeMap<&str, Vec<&Alert>> = BTreeMap::new();
    let by_subject = by_subject(case, drafts);
    for alert in case
        .readings
        .alerts
        .iter()
        .flatten()
        .filter(|alert| alert.is_firing() && alert.urgency <= Urgency::Warning)
    {
        match finding_about(alert, drafts, &by_subject) {
            Some(index) => join(alert, &mut drafts[index]),
            None if alert.urgency == Urgency::Critical || is_of_a_cause(alert) => {
                alone.entry(alert.name).or_default().push(alert)
            }
            None => {}
        }
    }
    drafts.extend(crowd::thinned(
        alone.values().map(|alerts| draft(case, alerts)).collect(),
    ));
}

/// For each object, the first draft about its state. A pod stands for its workload too.
fn by_subject(case: &Case, drafts: &[Draft]) -> BTreeMap<ObjectRef, usize> {
    let mut found = BTreeMap::new();
    for (index, draft) in drafts.iter().enumerate().filter(|(_, draft)| {
        draft.alarm_policy != AlarmPolicy::Note && draft.also_called.is_empty()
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
        (draft.alarm_policy, draft.is_never_excused) = (AlarmPolicy::Alarm, true);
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
        .map(|gist| format!(": {}", gist.trim_end_matches('.')))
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
            "It has no runbook. Start from the metrics in its rule."
        }
        .to_owned(),
    ))
    .step(subjects.first().map(describe))
    .warning_if(first.urgency != Urgency::Critical)
    .supporting_if(first.urgency != Urgency::Critical)
    .never_excused_if(true)
    .aged(
        case.age_of(alerts.iter().filter_map(|alert| alert.since).min()),
        0,
    );
    draft.finding.link = first.runbook().map(str::to_owned);
    if is_of_a_cause(first) {
        let is_of_masters = first.name.contains("ControlPlane");
        draft
            .affects(subjects.into_iter().map(Target::Object))
            .affects(is_of_masters.then_some(Target::ApiCapacity))
            .usually_depends_on(is_of_masters.then_some(Target::ApiCapacity))
    } else {
        draft
            .symptom()
            .clues(alerts.iter().take(10).map(clue).map(Clue::indirect))
            .depends_on(Basis::Shared, subjects.into_iter().map(Target::Object))
            .usually_depends_on(usual_causes(first))
    }
}

fn usual_causes(alert: &Alert) -> Vec<Target> {
    let parts: &[Part] = match alert.name {
        name if name.starts_with("etcd") => &[Part::Etcd, Part::Masters],
        name if name.starts_with("KubeAPI") => &[Part::Etcd, Part::Api, Part::Masters],
        name if name.starts_with("HAProxy") || name.starts_with("Ingress") => &[Part::Ingress],
        name if name.starts_with("MCD") || name.starts_with("MCC") => &[Part::Pools],
        name if name.starts_with("CoreDNS") => &[Part::Dns],
        _ => &[],
    };
    // Every exporter's alerts carry the monitoring's own namespace.
    let is_own = |namespace: &&str| {
        *namespace != "openshift-monitoring"
            || ["Prometheus", "Alertmanager", "Thanos"]
                .iter()
                .any(|start| alert.name.starts_with(start))
    };
    let pods = Some(alert.namespace())
        .filter(is_own)
        .map(|namespace| Target::PodsIn(namespace.to_owned()));
    parts
        .iter()
        .map(|&part| Target::Part(part))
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
        lab.add(lab.silent_node("master-1", 1));
        lab.alerts([lab
            .alert("KubeAPIErrorBudgetBurn", "critical", &[])
            .set("activeAt", lab.ago(5))]);
        lab.has_roots(&["alert-firing"]);
    }
}
