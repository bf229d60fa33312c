use crate::components::Component;
use crate::{
    Case, Draft,
    join::evidence::changes::Action,
    rank::{dependency::Target, draft::Significance, naming},
    rules::Rule,
};
use model::{
    ObjectRef, Operator,
    document::Field,
    is_platform_namespace,
    store::Stored,
    text::{mentions, time::DAY},
};
use report::Area;

pub(crate) const RULE: Rule = Rule {
    name: "switched-off",
    explanation: "A part of the platform was switched off: its Deployment is scaled to zero or paused, or its operator is \
        Unmanaged. Without the cluster-version operator nothing is kept in order, so that is an alarm. The others \
        are notes unless they explain a failure.",
    reads: &[
        ("Deployment", &["spec.replicas", "spec.paused"]),
        ("ClusterVersion", &["spec.desiredUpdate"]),
        (OPERATOR_CONFIGS, &["spec.managementState"]),
        (REGISTRY_CONFIG, &["spec.managementState"]),
    ],
    check,
};

const VERSION_OPERATOR: &str = "cluster-version-operator";
const OPERATOR_CONFIGS: &str = "*.operator.openshift.io";
const REGISTRY_CONFIG: &str = "Config.imageregistry.operator.openshift.io";

fn check(case: &Case) -> Vec<Draft> {
    let deployments = case
        .fields_of("Deployment")
        .filter(|(deployment, _)| is_platform_namespace(deployment.namespace()));
    let configs = case
        .fields_of(OPERATOR_CONFIGS)
        .chain(case.fields_of(REGISTRY_CONFIG));
    let stopped = deployments
        .filter_map(|(deployment, fields)| of_deployment(case, deployment, fields.get("spec")));
    stopped
        .chain(configs.filter_map(|(config, fields)| {
            of_config(case, config, fields.at("spec.managementState"))
        }))
        .collect()
}

fn of_deployment(case: &Case, deployment: Stored, spec: Field) -> Option<Draft> {
    let (id, name) = (deployment.id(), deployment.name());
    let (field, state, remedy) = match (spec.get("replicas"), spec.get("paused")) {
        (replicas, _) if replicas.text() == "0" => (
            replicas,
            "scaled to zero",
            naming::command("scale", &id) + " --replicas=1",
        ),
        (_, paused) if paused.is_true() => {
            (paused, "paused", naming::command("rollout resume", &id))
        }
        _ => return None,
    };
    let draft = switched_off(
        case,
        &id,
        field,
        format!("{name} is {state}"),
        format!("Deployment {} is {state}.", id.key()),
    )
    .keyed([name, state])
    .step(format!("If nobody needs it so, undo that: `{remedy}`"))
    .affects([Target::PodsIn(deployment.namespace().to_owned())]);
    Some(match name {
        VERSION_OPERATOR if field.text() == "0" => without_version_operator(case, draft),
        "machine-approver" => draft.affects([Target::Part(Component::APPROVER)]),
        "machine-api-controllers" => draft.affects([Target::Part(Component::MACHINE_CONTROLLER)]),
        _ if name.ends_with("-operator")
            || draft.age.is_some_and(|age| age < DAY)
            || is_missed(case, name) =>
        {
            draft
        }
        // Operators keep some Deployments at zero until they are needed, and people leave old ones so.
        _ => return None,
    })
}

fn is_missed(case: &Case, deployment: &str) -> bool {
    let mut failures = case.cluster.operators.iter().flat_map(Operator::failures);
    failures.any(|failure| mentions(&failure.message, deployment))
}

fn without_version_operator(case: &Case, draft: Draft) -> Draft {
    let wanted = case
        .fields_of("ClusterVersion")
        .find_map(|(_, fields)| fields.at("spec.desiredUpdate.version").sourced_text());
    let waiting = wanted.filter(|wanted| case.cluster.version_name() != Some(&wanted.text));
    draft
        .and(Some(
            "Without it no update can start or go on, and nothing restores the platform's own objects.".to_owned(),
        ))
        .and(waiting.as_ref().map(|wanted| format!("The update to {} was asked for and has not begun.", wanted.text)))
        .quotes(&waiting)
        .in_area(Area::Operators)
        .also_called(&["ClusterVersionOperatorDown"])
        .caution("Once it runs, it undoes every change that was made by hand to the objects that it manages.")
        .warning_if(waiting.is_none())
        .significance(Significance::Fault)
        .affects([Target::Whole(Component::UPGRADE)])
}

fn of_config(case: &Case, config: Stored, state: Field) -> Option<Draft> {
    if state.text() != "Unmanaged" {
        return None;
    }
    let id = config.id();
    let stem = if id.kind.group.starts_with("imageregistry") {
        "imageregistry"
    } else {
        &id.kind.name
    };
    let operator = case
        .cluster
        .operators
        .iter()
        .map(|operator| &*operator.meta.name)
        .find(|name| name.replace('-', "").eq_ignore_ascii_case(stem));
    let name = operator.unwrap_or(&id.kind.name);
    let summary = format!(
        "The managementState of {} {} is Unmanaged, so its operator neither repairs nor updates it.",
        id.kind.name, id.name
    );
    let patch = format!(
        r#"{} --type merge -p '{{"spec":{{"managementState":"Managed"}}}}'"#,
        naming::command("patch", &id)
    );
    let draft = switched_off(
        case,
        &id,
        state,
        format!("The {name} operator is set to Unmanaged"),
        summary,
    )
    .keyed([name, "unmanaged"])
    .caution("The operator then undoes every change that was made by hand to what it manages.")
    .step(format!("If nobody needs it so, undo that: `{patch}`"))
    .affects(
        case.namespaces
            .of(name)
            .iter()
            .cloned()
            .map(Target::ObjectsIn),
    );
    Some(draft)
}

fn switched_off(
    case: &Case,
    id: &ObjectRef,
    field: Field,
    title: String,
    summary: String,
) -> Draft {
    let change = case.readings.changes.iter().find(|change| {
        change.object == *id && change.is_deliberate() && change.action != Action::Created
    });
    Draft::new(&RULE, title, summary)
        .in_area(Area::Changes)
        .and(change.map(|change| {
            format!(
                "It was last {} at {}{}.",
                change.verb(),
                change.time.spoken(),
                change.author()
            )
        }))
        .about([id.clone()])
        .places(
            [&field.place()]
                .into_iter()
                .chain(change.map(|change| &change.place)),
        )
        .mild_unless(false)
        .aged(case.age_of(change.map(|change| change.time)), 0)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn is_an_alarm_only_for_the_version_operator_or_above_a_failure() {
        on_platforms(Upi, |mut lab| {
            let stopped = |namespace: &str, name: &str| {
                lab.object("apps/v1", "Deployment", name, 500)
                    .set("metadata/namespace", namespace)
                    .set("spec/replicas", 0)
            };
            let [own, console, version] = [
                stopped("shop", "cart"),
                stopped("openshift-console-operator", "console-operator"),
                stopped("openshift-cluster-version", "cluster-version-operator"),
            ];
            lab.add(own);
            assert!(lab.findings().is_empty());
            lab.add(console);
            assert_eq!(
                lab.has_roots(&[])[0].title,
                "console-operator is scaled to zero"
            );
            lab.add(lab.edited(version, 40, "kubectl-edit", "replicas"));
            lab.has_root(
                "switched-off",
                "last scaled at 2025-03-10 09:20 UTC with kubectl-edit",
            );
        });
    }

    #[test]
    fn explains_an_unmanaged_operator() {
        let mut lab = Lab::new("AWS", Ipi);
        let config = lab.object("operator.openshift.io/v1", "KubeAPIServer", "cluster", 500);
        lab.add(lab.degraded("kube-apiserver", 30, "revision 7 is missing"));
        lab.add(config.clone().set("spec/managementState", "Managed"));
        lab.has_roots(&["operator-failing"]);
        lab.add(config.set("spec/managementState", "Unmanaged"));
        lab.has_root(
            "switched-off",
            "The kube-apiserver operator is set to Unmanaged",
        );
    }
}
