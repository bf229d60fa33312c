//! Whether an object's own status says that it fails, for an object of any kind.

use serde::{Deserialize, Serialize};

use crate::{
    SourcedText, Status,
    document::{Field, explained},
    text::time::Time,
};

/// One thing that an object's status says is wrong.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    /// Such as `Ready=False`, `Failed` or `HEALTH_WARN`.
    pub state: String,
    pub message: SourcedText,
    /// None if the status does not say.
    pub since: Option<Time>,
    /// The object only waits, as a Pending one does. Some kinds may rightly do so for ever.
    pub is_wait: bool,
}

/// Endings of the types of conditions that should be False.
const BAD_IF_TRUE: &[&str] = &[
    "Degraded",
    "Denied",
    "Error",
    "Failed",
    "Failing",
    "Failure",
    "Invalid",
    "NotReady",
    "Pressure",
    "Stalled",
    "Unavailable",
    "Unhealthy",
];
/// Endings of the types of conditions that should be True, and for which Unknown is bad too.
const BAD_UNLESS_TRUE: &[&str] = &[
    "Accepted",
    "Admitted",
    "Available",
    "Established",
    "Ready",
    "Scheduled",
    "Succeeding",
];
/// Starts or endings of the types of conditions that should be True, and are Unknown where they do not apply.
const BAD_IF_FALSE: &[&str] = &[
    "Exists",
    "Healthy",
    "Installed",
    "Programmed",
    "Reconciled",
    "ResolvedRefs",
    "Synced",
    "Valid",
];
/// Parts of reasons which show a failure, whatever the condition's type.
const FAILURES: &[&str] = &["DeadlineExceeded", "Error", "Fail", "Invalid"];
/// Parts of reasons which show that a bad-looking condition is intended.
const INTENDED: &[&str] = &[
    "Complete",
    "Disabled",
    "Hibernat",
    "Inactive",
    "NoTraffic",
    "NotExist",
    "Paused",
    "ScaledToZero",
    "Stopped",
    "Suspend",
];
const FAILED_PHASES: &[&str] = &["Error", "Failed", "FailedValidation", "Lost", "Unavailable"];
const WAITING_PHASES: &[&str] = &[
    "Deleting",
    "InstallReady",
    "Installing",
    "Pending",
    "Provisioning",
    "Terminating",
];

/// What is wrong with an object of this kind, in the order of its status. Empty if it is healthy.
pub fn faults(kind: &str, object: Field) -> Vec<Fault> {
    let status = object.get("status");
    if status.get("phase").text() == "Succeeded" {
        return Vec::new();
    }
    let mut faults = of_conditions(kind, status);
    faults.extend(of_ceph(status.get("ceph")));
    faults.extend(of_error(status));
    if faults.is_empty() {
        faults.extend(
            of_phase(kind, status)
                .or_else(|| of_health(status))
                .or_else(|| of_replicas(kind, object))
                .or_else(|| of_undecided_request(kind, object)),
        );
    }
    faults
}

/// Whether one entry of `conditions` says that something is wrong.
pub fn is_bad(condition: Field) -> bool {
    let (kind, reason) = (condition.get("type").text(), condition.get("reason").text());
    let status = Status::parse(condition.get("status").text()).unwrap_or_default();
    let has_failed = names_a_failure(reason);
    if kind.is_empty() || (!has_failed && INTENDED.iter().any(|word| reason.contains(word))) {
        return false;
    }
    if BAD_IF_TRUE.iter().any(|ending| kind.ends_with(ending)) {
        return status == Status::True && !is_negated(kind);
    }
    // OLM v1 has Progressing True when all is well too.
    if kind == "Progressing" && ["Retrying", "Blocked"].contains(&reason) {
        return true;
    }
    // Having no update to offer is no fault, and neither is having no way to ask for one.
    let is_about_updates =
        kind.starts_with("Up") || kind.ends_with("Updates") || kind.ends_with("Upgradeable");
    let is_needed = BAD_UNLESS_TRUE.iter().any(|ending| kind.ends_with(ending));
    match status {
        Status::True => false,
        _ if is_about_updates => false,
        Status::Unknown => is_needed || has_failed,
        Status::False => {
            let is_expected = |word: &&str| kind.starts_with(word) || kind.ends_with(word);
            is_needed || has_failed || BAD_IF_FALSE.iter().any(is_expected)
        }
    }
}

/// `NoErrors`, but not `NodeDegraded`.
fn is_negated(name: &str) -> bool {
    name.strip_prefix("No")
        .is_some_and(|rest| rest.starts_with(char::is_uppercase))
}

fn names_a_failure(reason: &str) -> bool {
    !is_negated(reason) && FAILURES.iter().any(|word| reason.contains(word))
}

fn of_conditions(kind: &str, status: Field) -> Vec<Fault> {
    let works = ["Ready", "Available"]
        .iter()
        .find_map(|summary| status.condition(summary))
        .is_some_and(|summary| summary.get("status").is_true());
    // While the whole works, a part that is merely off is no fault.
    let is_only_off = |condition: &Field| {
        works
            && !condition.get("status").is_true()
            && !names_a_failure(condition.get("reason").text())
    };
    // OLM gives the reason why it has not installed in a plan's phase, or in an extension's Progressing.
    let says_why_elsewhere = kind == "InstallPlan"
        || (kind == "ClusterExtension" && status.condition("Progressing").is_some_and(is_bad));
    let all = status.get("conditions").items();
    all.chain(status.at("providerStatus.conditions").items())
        .filter(|condition| is_bad(*condition) && !is_only_off(condition))
        .filter(|condition| !(says_why_elsewhere && condition.get("type").text() == "Installed"))
        .filter_map(|condition| {
            let [kind, status] = ["type", "status"].map(|key| condition.get(key));
            Some(Fault {
                state: format!("{}={}", kind.text(), status.text()),
                message: explained(condition.get("reason"), condition.get("message"))
                    .or_else(|| kind.sourced_text())?,
                since: condition.get("lastTransitionTime").time(),
                is_wait: false,
            })
        })
        .collect()
}

/// Rook keeps a CephCluster's phase Ready whatever Ceph says. Of Ceph's checks, the gravest count.
fn of_ceph(ceph: Field) -> Vec<Fault> {
    let health = ceph.get("health");
    if !["HEALTH_WARN", "HEALTH_ERR"].contains(&health.text()) {
        return Vec::new();
    }
    let mut messages: Vec<SourcedText> = ceph
        .get("details")
        .entries()
        .filter(|(_, check)| check.get("severity").text() == health.text())
        .filter_map(|(name, check)| {
            let message = check.get("message").sourced_text()?;
            Some(SourcedText {
                text: format!("{name}: {}", message.text),
                ..message
            })
        })
        .collect();
    if messages.is_empty() {
        messages.extend(health.sourced_text());
    }
    let fault = |message| Fault {
        since: ceph.get("lastChanged").time(),
        ..Fault::new(health.text(), message)
    };
    messages.into_iter().map(fault).collect()
}

/// The error that a BareMetalHost, a Machine or a VolumeSnapshot holds in a field of its own.
fn of_error(status: Field) -> Option<Fault> {
    let message = status.get("errorMessage").or(status.at("error.message"));
    let text = explained(status.get("errorType"), message)?;
    Some(Fault::new("Error", text))
}

fn of_phase(kind: &str, status: Field) -> Option<Fault> {
    let phase = status.get("phase").or(status.get("state")).sourced_text()?;
    let mut fault = Fault::of_phase(kind, phase)?;
    let (reason, message) = (status.get("reason"), status.get("message"));
    // Other kinds repeat the reason in the message.
    let why = if kind == "ClusterServiceVersion" {
        explained(reason, message)
    } else {
        let why = status.get("failureReason").or(message).or(reason);
        why.sourced_text()
    };
    if let Some(why) = why {
        fault.message = why;
    }
    Some(fault)
}

/// Argo CD's and Elasticsearch's word for the health of what they run.
fn of_health(status: Field) -> Option<Fault> {
    let health = status.get("health");
    let state = health.get("status").or(health);
    if !["Degraded", "red"].contains(&state.text()) {
        return None;
    }
    let message = health.get("message").or(state).sourced_text()?;
    Some(Fault {
        since: health.get("lastTransitionTime").time(),
        ..Fault::new(state.text(), message)
    })
}

fn of_replicas(kind: &str, object: Field) -> Option<Fault> {
    let (wanted, ready) = match kind {
        "Deployment" | "StatefulSet" | "ReplicaSet" | "MachineSet" => {
            ("spec.replicas", "status.readyReplicas")
        }
        "DaemonSet" => ("status.desiredNumberScheduled", "status.numberReady"),
        _ => return None,
    };
    let place = object.at(wanted).place();
    let [wanted, ready] = [wanted, ready].map(|path| object.at(path).number::<u64>().unwrap_or(0));
    let text = format!("{ready} of {wanted} are ready");
    (ready < wanted).then(|| Fault::wait("NotReady", SourcedText { text, place }))
}

fn of_undecided_request(kind: &str, object: Field) -> Option<Fault> {
    if kind != "CertificateSigningRequest" || object.get("status").condition("Approved").is_some() {
        return None;
    }
    let message = SourcedText {
        text: "Pending".to_owned(),
        place: object.at("metadata.name").place(),
    };
    Some(Fault::wait("Pending", message))
}

impl Fault {
    fn new(state: &str, message: SourcedText) -> Self {
        Self {
            state: state.to_owned(),
            message,
            since: None,
            is_wait: false,
        }
    }

    fn wait(state: &str, message: SourcedText) -> Self {
        Self {
            is_wait: true,
            ..Self::new(state, message)
        }
    }

    /// None if the phase is a healthy one.
    fn of_phase(kind: &str, phase: SourcedText) -> Option<Self> {
        let name = phase.text.clone();
        let is_in = |phases: &[&str]| phases.iter().any(|one| one.eq_ignore_ascii_case(&name));
        if is_in(FAILED_PHASES) {
            Some(Self::new(&name, phase))
        } else if is_in(WAITING_PHASES) || (kind == "Machine" && name == "Provisioned") {
            Some(Self::wait(&name, phase))
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::document::{Source, yaml};

    fn states(kind: &str, status: &str) -> Vec<String> {
        let (path, text) = ("f.yaml".into(), format!("status: {status}\n"));
        let (value, _) = yaml::parse(&text);
        let source = Source::new(&path, &text, 1);
        let faults = super::faults(kind, source.field(&value));
        faults.into_iter().map(|fault| fault.state).collect()
    }

    /// Each condition is written as `type status reason`.
    fn bad_among(conditions: &[&str]) -> Vec<String> {
        let entry = |condition: &&str| {
            let words: Vec<&str> = condition.split(' ').collect();
            let (kind, status, reason) = (words[0], words[1], words[2]);
            format!("{{type: {kind}, status: '{status}', reason: {reason}}}")
        };
        let entries: Vec<String> = conditions.iter().map(entry).collect();
        states(
            "Thing",
            &format!("{{conditions: [{}]}}", entries.join(", ")),
        )
    }

    #[test]
    fn a_condition_is_judged_by_its_type_and_its_reason() {
        for bad in [
            "NodeDegraded True Any",
            "Ready Unknown Any",
            "ValidReleaseImage False Any",
            "Progressing False InvalidConfiguration",
            "Progressing True Retrying",
            "MachineCreation False MachineCreationFailed",
        ] {
            assert_eq!(bad_among(&[bad]).len(), 1, "{bad}");
        }
        for fine in [
            "Degraded False NoErrors",
            "NoError True Any",
            "Ready False Paused",
            "ValidAWSKMSConfig Unknown StatusUnknown",
            "Drainable False HookPresent",
            "Progressing True Succeeded",
            "UpdateAvailable False Any",
            "ClusterVersionRetrievedUpdates False RemoteFailed",
        ] {
            assert!(bad_among(&[fine]).is_empty(), "{fine}");
        }
    }

    #[test]
    fn a_part_of_a_ready_object_counts_only_if_it_has_failed() {
        let conditions = [
            "Ready True Any",
            "MetricsReady False Off",
            "Synced False ReconcileError",
        ];
        assert_eq!(bad_among(&conditions), ["Synced=False"]);
    }

    #[test]
    fn a_status_without_bad_conditions_may_fail_too() {
        for (kind, status, expected) in [
            ("Backup", "{phase: Failed}", &["Failed"][..]),
            ("Cluster", "{phase: Provisioned}", &[]),
            ("Machine", "{phase: Provisioned}", &["Provisioned"]),
            ("BareMetalHost", "{errorMessage: no power}", &["Error"]),
            ("BareMetalHost", "{errorMessage: ''}", &[]),
            ("Application", "{health: {status: Degraded}}", &["Degraded"]),
            ("DaemonSet", "{desiredNumberScheduled: 2}", &["NotReady"]),
            ("CephCluster", "{ceph: {health: HEALTH_OK}}", &[]),
            (
                "CephCluster",
                "{ceph: {health: HEALTH_ERR}}",
                &["HEALTH_ERR"],
            ),
        ] {
            assert_eq!(states(kind, status), expected, "{kind} {status}");
        }
    }
}
