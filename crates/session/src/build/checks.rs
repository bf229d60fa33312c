//! Says for each area of the cluster whether it is fine, failing, inconclusive or not collected.

use diagnose::{
    Case,
    join::evidence::{
        alerts::{Alert, Urgency},
        certificates::Certificates,
        etcd::Etcd,
        probes::Probe,
        traffic::{COLLECT_AUDIT_LOGS, Traffic},
    },
};
use model::{
    Gap, GapKind, Layout,
    text::{
        excerpt::clip,
        time::{DAY, duration},
        words::{agree, bytes, capitalised, count, grouped, list, percent},
    },
};
use report::{
    Area, Finding, Severity,
    checks::{Check, CheckState, presentation},
};

use super::verdict::{self, Summary};

const MUST_GATHER: &str = "oc adm must-gather";

pub(super) fn build(case: &Case, findings: &[Finding], gaps: &[Gap]) -> Vec<Check> {
    let (cluster, readings) = (case.cluster, &case.readings);
    let summaries = [
        (Area::Operators, verdict::operators(cluster)),
        (Area::Hosts, verdict::nodes(cluster)),
        (Area::Pods, verdict::platform_pods(cluster)),
        (Area::Workloads, workloads(case)),
        (Area::Etcd, etcd(&readings.etcd)),
        (Area::Alerts, readings.alerts.as_deref().map(alerts)),
        (Area::Network, readings.probes.as_deref().map(probes)),
        (Area::Kernel, kernels(case)),
        (
            Area::Api,
            requests(&readings.traffic).map(Summary::conclusive),
        ),
        (
            Area::Certificates,
            certificates(&readings.certificates).map(Summary::conclusive),
        ),
        (Area::Changes, changes(case).map(Summary::conclusive)),
    ];
    let check = |(area, summary): (Area, Option<Summary>)| {
        let mut alarms = findings
            .iter()
            .filter(|finding| finding.severity != Severity::Info && finding.areas.contains(&area));
        let (alarm, is_present) = (alarms.next(), summary.is_some());
        let is_whole = !gaps.iter().any(|gap| concerns(gap, area));
        let (state, text) = match (alarm, summary) {
            (Some(first), summary) => {
                let title = first.title.trim_end_matches('.');
                (
                    CheckState::Alarm,
                    summary.map_or(title.to_owned(), |summary| {
                        format!("{title}. {}", summary.text)
                    }),
                )
            }
            (None, Some(summary)) if !is_whole => (
                CheckState::NotCollected,
                format!("{}, but not all of it could be read", summary.text),
            ),
            (None, Some(summary)) if summary.is_conclusive => (CheckState::Ok, summary.text),
            (None, Some(summary)) => (CheckState::NotCollected, summary.text),
            (None, None) => (
                CheckState::NotCollected,
                format!(
                    "No {} in the input. Collect that with `{}`",
                    presentation(area).source,
                    command(case, area)
                ),
            ),
        };
        let inconclusive = state == CheckState::NotCollected && is_present;
        let command = (alarm.is_none() && !is_present).then(|| command(case, area).to_owned());
        Check {
            area,
            state,
            text: clip(&format!("{text}."), 500),
            command,
            inconclusive,
        }
    };
    let applies = |(area, summary): &(Area, Option<Summary>)| {
        if !case.focus.namespaces.is_empty() {
            return *area == Area::Workloads;
        }
        // Only OpenShift has a way to collect the other areas.
        !case.cluster.is_plain_kubernetes
            || summary.is_some()
            || matches!(area, Area::Hosts | Area::Pods | Area::Workloads)
    };
    summaries.into_iter().filter(applies).map(check).collect()
}

/// Whether a gap is damage that may have cost some of an area's evidence.
fn concerns(gap: &Gap, area: Area) -> bool {
    // A gap starts with the path of its file.
    let path = gap.text.split(' ').next().unwrap_or_default();
    let has = |parts: &[&str]| parts.iter().any(|part| path.contains(part));
    let namespace = path
        .split_once("namespaces/")
        .and_then(|(_, rest)| rest.split('/').next());
    let is_of_applications = namespace.is_some_and(|name| !model::is_platform_namespace(name));
    let holds_its_evidence = match area {
        Area::Operators => has(&["clusteroperator", "clusterversion"]),
        Area::Hosts => has(&[
            "core/nodes",
            "nodes.",
            "/machines",
            "certificatesigningrequests",
            "csr.",
        ]),
        Area::Pods => has(&["pods/", "pods."]) && !is_of_applications,
        Area::Workloads => {
            is_of_applications || (namespace.is_none() && has(&["pods.", "deployments.", "sets."]))
        }
        Area::Etcd => has(&["etcd_info/", "openshift-etcd/pods/"]),
        Area::Alerts => has(&["rules.json", "alerts.json"]),
        Area::Network => has(&["connectivity"]),
        Area::Kernel => has(&["dmesg"]),
        Area::Api => has(&["audit"]),
        Area::Certificates => has(&["secrets", "openshift-config/"]),
        Area::Changes => has(&["audit", "replicasets", "machineconfigs"]),
    };
    gap.kind == GapKind::Unreadable && (holds_its_evidence || report::is_of_an_archive(&gap.text))
}

fn command(case: &Case, area: Area) -> &'static str {
    let is_must_gather = case.cluster.layouts.contains(&Layout::MustGather);
    match area {
        _ if case.cluster.is_plain_kubernetes => "kubectl cluster-info dump -A",
        Area::Workloads => "oc adm inspect ns/NAMESPACE",
        Area::Api => COLLECT_AUDIT_LOGS,
        // An older must-gather lacks these, and so does one whose helper pods could not run.
        Area::Kernel if is_must_gather => "oc debug node/NODE -- chroot /host dmesg",
        Area::Network if is_must_gather => {
            "oc -n openshift-network-diagnostics get podnetworkconnectivitychecks -o yaml"
        }
        _ => MUST_GATHER,
    }
}

/// What the sources beside the objects show, for the verdict's list of what was checked.
pub(super) fn of_evidence(checks: &[Check]) -> impl Iterator<Item = String> {
    let read = checks.iter().filter(|check| {
        check.area >= Area::Workloads && (check.state == CheckState::Ok || check.inconclusive)
    });
    read.map(|check| check.text.trim_end_matches('.').to_owned())
}

fn workloads(case: &Case) -> Option<Summary> {
    let within = case
        .topology
        .workloads()
        .filter(|workload| case.focus.covers(workload.id.namespace()));
    // A Job that has failed wants no more pods.
    verdict::share(
        within,
        |one| one.ready >= one.wanted && one.when("Failed", "True").is_none(),
        "application workload",
        "ready",
    )
}

fn etcd(etcd: &Etcd) -> Option<Summary> {
    let voters = etcd.voters().count();
    if !etcd.has_status || voters == 0 {
        let logs = etcd.members.iter().filter(|member| member.has_log).count();
        return (logs > 0).then(|| Summary {
            text: format!(
                "The logs of {} were read, and etcd's status is not in the input",
                count(logs, "etcd member")
            ),
            is_conclusive: false,
        });
    }
    let healthy = etcd
        .voters()
        .filter(|member| member.failure().is_none())
        .count();
    let size = etcd.fullest().map(|(_, size)| match etcd.quota {
        Some(quota) => format!(
            ", and the database is at {}% of its quota",
            percent(size, quota)
        ),
        None => format!(", and the database takes {}", bytes(size)),
    });
    let text = format!(
        "{healthy} of {} {}{}",
        count(voters, "etcd member"),
        agree(voters, "answers", "answer"),
        size.unwrap_or_default()
    );
    Some(Summary {
        text,
        is_conclusive: healthy == voters,
    })
}

fn alerts(alerts: &[Alert]) -> Summary {
    let names = |urgency: Urgency| {
        let mut names: Vec<&str> = alerts
            .iter()
            .filter(|alert| alert.is_firing() && alert.urgency == urgency)
            .map(|alert| alert.name)
            .collect();
        names.dedup();
        names
    };
    let firing = |names: Vec<&str>, noun: &str| match names.len() {
        0 => format!("no {noun} fires"),
        number => format!(
            "{} {} ({})",
            count(number, noun),
            agree(number, "fires", "fire"),
            list(&names, 4)
        ),
    };
    let text = capitalised(&format!(
        "{}, and {}",
        firing(names(Urgency::Critical), "critical alert"),
        firing(names(Urgency::Warning), "warning")
    ));
    Summary {
        text,
        is_conclusive: names(Urgency::Critical).is_empty(),
    }
}

fn probes(probes: &[Probe]) -> Summary {
    let run: Vec<&Probe> = probes.iter().filter(|probe| probe.has_run).collect();
    let passing = run.iter().filter(|probe| probe.failure.is_none()).count();
    let text = format!(
        "{passing} of {} {}",
        count(run.len(), "connectivity check"),
        agree(run.len(), "passes", "pass")
    );
    Summary {
        text,
        is_conclusive: passing > 0 && passing == run.len(),
    }
}

fn kernels(case: &Case) -> Option<Summary> {
    let heard = case.readings.kernels.heard.len();
    let of_all = case
        .cluster
        .nodes
        .count()
        .filter(|&nodes| nodes > heard)
        .map(|nodes| format!(" of {nodes}"))
        .unwrap_or_default();
    let hosts = if heard == 1 && of_all.is_empty() {
        "log of 1 host was".to_owned()
    } else {
        format!("logs of {heard}{of_all} hosts were")
    };
    (heard > 0).then(|| Summary {
        text: format!("The kernel {hosts} read for disk, memory and link errors"),
        is_conclusive: of_all.is_empty(),
    })
}

fn requests(traffic: &Traffic) -> Option<String> {
    let (first, last) = traffic.span?;
    let throttled: u64 = traffic
        .groups()
        .filter(|group| group.is_throttled())
        .map(|group| u64::from(group.count))
        .sum();
    Some(format!(
        "The audit logs hold {} requests over {}, with {} throttled",
        grouped(traffic.requests()),
        duration(last.since(first)),
        grouped(throttled)
    ))
}

fn certificates(certificates: &Certificates) -> Option<String> {
    let supplied = certificates
        .uses
        .iter()
        .filter(|used| used.is_supplied && certificates.held_by(&used.holder).next().is_some())
        .count();
    let all = certificates.all.len();
    (all > 0).then(|| {
        format!(
            "{} {} read, and the user supplied {supplied} of those in use",
            count(all, "certificate"),
            agree(all, "was", "were")
        )
    })
}

fn changes(case: &Case) -> Option<String> {
    let changes = &case.readings.changes;
    let recent = changes
        .iter()
        .filter(|change| {
            case.cluster
                .age(Some(change.time).into())
                .is_some_and(|age| age < DAY)
        })
        .count();
    let is_recorded = !changes.is_empty()
        || (case.cluster.layouts.contains(&Layout::MustGather) && case.cluster.pods.is_collected());
    is_recorded.then(|| {
        format!(
            "{} {} on record for the last day",
            count(recent, "change"),
            agree(recent, "is", "are")
        )
    })
}
