//! The columns of OpenShift's own kinds.

use std::collections::BTreeSet;

use model::{
    KindRef,
    document::{Field, jsonpath},
    text::words::percent,
};

use super::column::{Column, age, computed, counted, joined, number, path, since, status, timed};

/// The columns that OpenShift's API servers have built in.
pub(super) fn columns(kind: &str, group: &str) -> Option<Vec<Column>> {
    Some(match (kind, group) {
        ("ClusterOperator", "config.openshift.io") => vec![
            path("Version", ".status.versions[?(@.name=='operator')].version"),
            status("Available"),
            status("Progressing"),
            status("Degraded"),
            since(
                "Since",
                ".status.conditions[?(@.type=='Available')].lastTransitionTime",
            ),
            computed("Message", operator_message),
        ],
        ("Route", "route.openshift.io") => vec![
            computed("Host/Port", route_host),
            path("Path", ".spec.path"),
            computed("Services", route_services),
            path("Port", ".spec.port.targetPort").or("<all>"),
            computed("Termination", |it| {
                jsonpath::text(
                    it,
                    ".spec.tls['termination','insecureEdgeTerminationPolicy']",
                )
                .replace(',', "/")
            }),
            path("Wildcard", ".spec.wildcardPolicy"),
        ],
        ("DeploymentConfig", "apps.openshift.io") => vec![
            counted("Revision", "status.latestVersion"),
            counted("Desired", "spec.replicas"),
            counted("Current", "status.updatedReplicas"),
            computed("Triggered By", triggers),
        ],
        ("ImageStream", "image.openshift.io") => vec![
            computed("Image Repository", |it| {
                it.at("status.publicDockerImageRepository")
                    .or(it.at("status.dockerImageRepository"))
                    .text()
                    .to_owned()
            }),
            path("Tags", ".status.tags[*].tag"),
            timed("Updated", |it, clock| {
                let newest = jsonpath::select(it, ".status.tags[*].items[*].created")
                    .into_iter()
                    .max_by_key(|time| time.time());
                newest
                    .map(|time| clock.age(time) + " ago")
                    .unwrap_or_default()
            }),
        ],
        ("BuildConfig", "build.openshift.io") => {
            vec![
                path("Type", ".spec.strategy.type"),
                path("From", ".spec.source.type"),
                counted("Latest", "status.lastVersion"),
            ]
        }
        ("Build", "build.openshift.io") => vec![
            path("Type", ".spec.strategy.type"),
            path("From", ".spec.source.type"),
            path("Status", ".status.phase"),
            since("Started", ".status.startTimestamp"),
        ],
        ("Project", "project.openshift.io") => {
            vec![
                path(
                    "Display Name",
                    ".metadata.annotations['openshift.io/display-name']",
                ),
                path("Status", ".status.phase"),
            ]
        }
        _ => return None,
    })
}

/// The columns of the most used CRDs, for when the CRD was not gathered. Any other kind has only an age.
pub fn without_definition(kind: &KindRef) -> Vec<Column> {
    match (&*kind.name, &*kind.group) {
        ("ClusterVersion", "config.openshift.io") => vec![
            computed("Version", |it| {
                let completed = it
                    .at("status.history")
                    .items()
                    .find(|one| one.get("state").text() == "Completed");
                completed
                    .map_or("", |one| one.get("version").text())
                    .to_owned()
            }),
            status("Available"),
            status("Progressing"),
            since(
                "Since",
                ".status.conditions[?(@.type=='Progressing')].lastTransitionTime",
            ),
            path(
                "Status",
                ".status.conditions[?(@.type=='Progressing')].message",
            ),
        ],
        ("Machine", "machine.openshift.io") => vec![
            path("Phase", ".status.phase"),
            path(
                "Type",
                ".metadata.labels['machine.openshift.io/instance-type']",
            ),
            path("Region", ".metadata.labels['machine.openshift.io/region']"),
            path("Zone", ".metadata.labels['machine.openshift.io/zone']"),
            age(),
            path("Node", ".status.nodeRef.name").on_the_page(),
            path("ProviderID", ".spec.providerID").wide(),
            path(
                "State",
                ".metadata.annotations['machine.openshift.io/instance-state']",
            )
            .wide(),
        ],
        ("MachineSet", "machine.openshift.io") => vec![
            path("Desired", ".spec.replicas"),
            path("Current", ".status.replicas"),
            path("Ready", ".status.readyReplicas"),
            path("Available", ".status.availableReplicas"),
            age(),
        ],
        ("MachineConfigPool", "machineconfiguration.openshift.io") => vec![
            path("Config", ".status.configuration.name"),
            status("Updated"),
            status("Updating"),
            status("Degraded"),
            path("MachineCount", ".status.machineCount"),
            path("ReadyMachineCount", ".status.readyMachineCount"),
            path("UpdatedMachineCount", ".status.updatedMachineCount"),
            path("DegradedMachineCount", ".status.degradedMachineCount"),
            age(),
        ],
        _ => vec![age()],
    }
}

/// The message of the operator's worst condition.
fn operator_message(operator: Field) -> String {
    let bad = [
        ("Available", "False"),
        ("Degraded", "True"),
        ("Progressing", "True"),
    ];
    let first = bad.into_iter().find_map(|(kind, status)| {
        operator
            .get("status")
            .condition(kind)
            .filter(|one| one.get("status").text() == status)
    });
    first
        .map_or("", |condition| condition.get("message").text())
        .to_owned()
}

/// The Route's host, or why no router admits it.
fn route_host(route: Field) -> String {
    let answers: Vec<Field> = route
        .at("status.ingress")
        .items()
        .filter_map(|router| router.condition("Admitted"))
        .collect();
    let is_refused = answers
        .iter()
        .all(|answer| answer.get("status").text() == "False");
    let refusal = if is_refused { answers.first() } else { None };
    refusal
        .map_or(route.at("spec.host"), |refusal| refusal.get("reason"))
        .text()
        .to_owned()
}

fn route_services(route: Field) -> String {
    let backends: Vec<Field> = route
        .at("spec.to")
        .items()
        .chain(route.at("spec.alternateBackends").items())
        .collect();
    let total = backends
        .iter()
        .map(|backend| number(*backend, "weight"))
        .fold(0, u64::saturating_add);
    joined(
        backends
            .iter()
            .map(|&backend| match backend.get("name").text() {
                name if backends.len() == 1 => name.to_owned(),
                name => format!("{name}({}%)", percent(number(backend, "weight"), total)),
            }),
    )
}

fn triggers(config: Field) -> String {
    let worded = |trigger: Field| match trigger.at("imageChangeParams.from.name").string() {
        Some(image) => format!("image({image})"),
        None => "config".to_owned(),
    };
    joined(
        config
            .at("spec.triggers")
            .items()
            .map(worded)
            .collect::<BTreeSet<_>>()
            .into_iter(),
    )
}
