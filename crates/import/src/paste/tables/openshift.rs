//! The rows of OpenShift's own kinds.

use model::Status;
use regex::regex;

use super::rows::{Fields, Row};

/// SINCE is the age of Available, and the message is that of the worst condition.
pub(super) fn operator(row: &Row) -> Option<Fields> {
    Status::parse(row.cell("PROGRESSING")).or(Status::parse(row.cell("AVAILABLE")))?;
    let at = row.at;
    let status = |kind: &str| match row.cell(&kind.to_ascii_uppercase()) {
        "" => "Unknown",
        status => status,
    };
    let worst = [("Available", "False"), ("Degraded", "True")]
        .into_iter()
        .find(|(kind, bad)| status(kind) == *bad)
        .map_or("Progressing", |(kind, _)| kind);
    let conditions = ["Available", "Progressing", "Degraded"].map(|kind| {
        let mut more = Fields::new();
        if kind == "Available" {
            more.push(("lastTransitionTime", row.text("SINCE")));
        }
        if kind == worst {
            more.push(("message", row.text("MESSAGE")));
        }
        row.condition(kind, status(kind), more)
    });
    let version = row
        .text("VERSION")
        .map(|version| at.object([("name", at.text("operator")), ("version", Some(version))]));
    Some(vec![
        ("status.conditions", at.list(conditions)),
        ("status.versions", at.list(version)),
    ])
}

pub(super) fn version(row: &Row) -> Option<Fields> {
    Status::parse(row.cell("PROGRESSING"))?;
    let (at, message, version) = (row.at, row.cell("STATUS"), row.cell("VERSION"));
    let progress = vec![
        ("lastTransitionTime", row.text("SINCE")),
        ("message", at.text(message)),
    ];
    let mut conditions = vec![
        row.condition("Available", row.cell("AVAILABLE"), Vec::new()),
        row.condition("Progressing", row.cell("PROGRESSING"), progress),
    ];
    if message.starts_with("Unable to apply") || message.starts_with("Error while reconciling") {
        conditions.push(row.condition("Failing", "True", vec![("message", at.text(message))]));
    }
    // The VERSION column keeps the old release until the new one is rolled out.
    let target = regex!(r"^(?:Unable to apply|Working towards) ([0-9][^ :]*)").captures(message);
    let target = target.as_ref().map_or(version, |found| &found[1]);
    let history = [(target, "Partial"), (version, "Completed")]
        .into_iter()
        .filter(|(own, _)| target != version && !own.is_empty())
        .map(|(version, state)| {
            at.object([("version", at.text(version)), ("state", at.text(state))])
        });
    Some(vec![
        ("status.conditions", at.list(conditions)),
        ("status.desired.version", at.text(target)),
        ("status.history", at.list(history)),
    ])
}

pub(super) fn machine(row: &Row) -> Fields {
    let (at, mut node, mut state) = (row.at, row.cell("NODE"), row.cell("STATE"));
    // Once spaces are collapsed, a state without a Node and an instance stands where the Node would.
    if row.cell("PHASE") != "Running" && row.cell("PROVIDERID").is_empty() && state.is_empty() {
        (node, state) = ("", node);
    }
    let annotation =
        (!state.is_empty()).then_some(("machine.openshift.io/instance-state", state, at));
    vec![
        ("metadata.annotations", at.map(annotation)),
        ("status.phase", row.text("PHASE")),
        ("status.nodeRef.name", at.text(node)),
    ]
}

/// A Route that no router admits has the reason in place of its host.
pub(super) fn route(row: &Row) -> Fields {
    let (at, host) = (row.at, row.cell("HOST/PORT"));
    let service = row
        .cell("SERVICES")
        .split(['(', ','])
        .next()
        .unwrap_or_default();
    let mut fields = vec![
        ("spec.to.kind", at.text("Service")),
        ("spec.to.name", at.text(service)),
        ("spec.path", row.text("PATH")),
        (
            "spec.port.targetPort",
            at.scalar(row.cell("PORT").trim_start_matches("<all>")),
        ),
    ];
    if host.starts_with(char::is_uppercase) {
        let refusal = row.condition("Admitted", "False", vec![("reason", at.text(host))]);
        fields.push((
            "status.ingress",
            at.list([at.object([("conditions", at.list([refusal]))])]),
        ));
    } else {
        fields.push((
            "spec.host",
            at.text(host.split(' ').next().unwrap_or_default()),
        ));
    }
    fields
}
