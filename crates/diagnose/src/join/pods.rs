//! What is wrong with a pod. It is analysed here once, whoever runs it and in whatever form it came.

use model::{
    Container, Crash, Event, Exit, Level, Log, ObjectRef, Order, Pod, Run, SourcedText, Status,
    Waiting,
    document::Field,
    is_platform_namespace,
    store::Reads,
    text::{
        self,
        time::{MINUTE, Seconds},
    },
};

use crate::{Case, components::Component};

pub(crate) const READS: &[Reads] = &[(
    "Pod",
    &[
        "metadata.labels",
        "metadata.annotations.kubernetes.io/limit-ranger",
        "spec.affinity.nodeAffinity",
        "spec.hostNetwork",
        "spec.nodeSelector",
        "spec.tolerations",
        "spec.volumes.persistentVolumeClaim",
        "spec.containers.name",
        "spec.containers.ports",
        "spec.containers.resources",
        "spec.containers.securityContext",
        "spec.containers.livenessProbe",
        "spec.containers.readinessProbe",
        "spec.containers.startupProbe",
        "spec.initContainers.name",
        "spec.initContainers.resources",
    ],
)];

const PULL_REASONS: &[&str] = &[
    "ImagePullBackOff",
    "ErrImagePull",
    "InvalidImageName",
    "ErrImageNeverPull",
];
/// The newest of these says why a pod's containers are not made.
const START_EVENTS: &[&str] = &[
    "FailedMount",
    "FailedAttachVolume",
    "FailedCreatePodSandBox",
    "NetworkNotReady",
    "Failed",
];
/// A container that ended longer ago has recovered.
const RESTART_WINDOW: Seconds = 15 * MINUTE;
const SIGKILL: i64 = 137;

pub(crate) enum Trouble<'c> {
    /// With the scheduler's words, if it has said any.
    Unscheduled(Option<SourcedText>),
    /// The container's status has the image, and an event has the error.
    CannotPull {
        status: &'c SourcedText,
        error: &'c SourcedText,
    },
    CannotStart(Option<&'c SourcedText>),
    Ends(Ending<'c>),
    /// With the event of its readiness probe.
    NotReady(&'c Container, Option<&'c Event>),
}

/// A container that has ended lately, or is held back from starting again.
pub(crate) struct Ending<'c> {
    pub container: &'c Container,
    /// The run that ended comes first.
    pub logs: Vec<&'c Log>,
    pub end: End<'c>,
    /// False for one that ended once or twice, or has come back for good.
    pub is_looping: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum End<'c> {
    OutOfMemory(&'c SourcedText),
    Crash(&'c Crash),
    /// The kubelet kills it, as this event of its probe shows.
    Probe(&'c Event),
    Error(&'c SourcedText),
    /// Something outside killed it, so it has no last words.
    Killed,
    /// With its last line, which is not worded as an error.
    Unknown(Option<&'c SourcedText>),
}

impl<'c> End<'c> {
    pub(crate) fn last_words(self) -> Option<&'c SourcedText> {
        match self {
            Self::Crash(crash) => Some(&crash.message),
            Self::Error(error) => Some(error),
            Self::Unknown(line) => line,
            Self::OutOfMemory(_) | Self::Probe(_) | Self::Killed => None,
        }
    }
}

/// A paste may not give a pod's namespace. People who ask about OpenShift mostly show its own pods.
pub(crate) fn is_of_the_platform(case: &Case, pod: &Pod) -> bool {
    pod.meta
        .namespace
        .as_deref()
        .map_or(!case.cluster.is_plain_kubernetes, is_platform_namespace)
}

/// Empty for a pod that is well or done, or whose status is stale because its Node has stopped reporting.
pub(crate) fn troubles<'c>(case: &Case<'c>, pod: &'c Pod) -> Vec<Trouble<'c>> {
    let down = pod
        .node
        .as_ref()
        .and_then(|name| case.cluster.nodes.get(name)?.not_ready());
    let is_stale = down.is_some_and(|ready| {
        ready.status != Status::False || !Component::NETWORK.runs_in(pod.meta.namespace())
    });
    let is_of_a_tool = pod.is_one_off() && pod.owner.as_ref().is_none_or(|(kind, _)| kind != "Job");
    if is_stale || is_of_a_tool || pod.is_finished() || pod.meta.deleted.is_some() {
        return Vec::new();
    }
    if let Some(unscheduled) = unscheduled(case, pod) {
        return vec![unscheduled];
    }
    let mut troubles: Vec<Trouble> = pod
        .containers
        .iter()
        .filter_map(|container| ending(case, pod, container))
        .map(Trouble::Ends)
        .collect();
    if let Some(waiting) = waiting(pod).find(|waiting| PULL_REASONS.contains(&&*waiting.reason)) {
        let event = event(case, pod, |event| {
            event.message.text.contains("Failed to pull")
        });
        troubles.push(Trouble::CannotPull {
            status: &waiting.message,
            error: event.map_or(&waiting.message, |event| &event.message),
        });
    } else if !troubles
        .iter()
        .any(|trouble| matches!(trouble, Trouble::Ends(ending) if !ending.container.ready && ending.is_looping))
    {
        troubles.extend(not_running(case, pod));
    }
    troubles
}

fn waiting(pod: &Pod) -> impl Iterator<Item = &Waiting> {
    pod.containers
        .iter()
        .filter_map(|container| container.waiting.as_ref())
}

/// Its newest event that fits, however old: a controller that backs off says why only now and then.
fn event<'c>(case: &Case<'c>, pod: &Pod, fits: impl Fn(&Event) -> bool) -> Option<&'c Event> {
    case.all_events_of(&pod.id()).find(|event| fits(event))
}

fn is_within(case: &Case, event: &Event, span: Seconds) -> bool {
    case.cluster.age(event.last).is_none_or(|age| age <= span)
}

fn unscheduled<'c>(case: &Case<'c>, pod: &Pod) -> Option<Trouble<'c>> {
    let condition = pod.conditions.get("PodScheduled");
    let is_waiting = match condition {
        Some(condition) => {
            condition.status == Status::False && condition.reason != "SchedulingGated"
        }
        None => {
            pod.phase.text == "Pending" && waiting(pod).all(|waiting| waiting.reason == "Pending")
        }
    };
    (is_waiting && pod.node.is_none()).then(|| {
        let stated = condition.filter(|condition| !condition.message.is_empty());
        let stated = stated.map(|condition| SourcedText {
            text: condition.message.clone(),
            place: condition.place.clone(),
        });
        Trouble::Unscheduled(stated.or_else(|| {
            Some(
                event(case, pod, |event| event.reason == "FailedScheduling")?
                    .message
                    .clone(),
            )
        }))
    })
}

fn not_running<'c>(case: &Case<'c>, pod: &'c Pod) -> Option<Trouble<'c>> {
    let has_completed = |container: &Container| {
        container.waiting.is_none()
            && container.restarts == 0
            && container
                .exit
                .as_ref()
                .is_some_and(|exit| exit.code.is_none_or(|code| code == 0))
    };
    let container = pod
        .containers
        .iter()
        .find(|container| !container.ready && !has_completed(container))?;
    if container.waiting.is_none() {
        return Some(Trouble::NotReady(
            container,
            event(case, pod, |event| {
                event.message.text.starts_with("Readiness probe")
                    && is_within(case, event, crate::case::RECENT)
            }),
        ));
    }
    let of_status = waiting(pod)
        .map(|waiting| &waiting.message)
        .find(|message| message.text.contains(' '));
    let is_failure = |event: &Event| START_EVENTS.contains(&&*event.reason);
    // The kubelet's summary of all volumes says less than the event of the one that fails.
    let of_event = || {
        event(case, pod, |event| {
            is_failure(event) && !event.message.text.starts_with("Unable to ")
        })
        .or_else(|| event(case, pod, is_failure))
    };
    Some(Trouble::CannotStart(
        of_status.or_else(|| Some(&of_event()?.message)),
    ))
}

fn ending<'c>(case: &Case<'c>, pod: &Pod, container: &'c Container) -> Option<Ending<'c>> {
    let backs_off = container
        .waiting
        .as_ref()
        .is_some_and(|waiting| waiting.reason == "CrashLoopBackOff");
    let exit = container
        .exit
        .as_ref()
        .filter(|exit| exit.code != Some(0) || container.restarts > 0);
    let since_exit = exit.and_then(|exit| case.cluster.age(exit.finished));
    let has_ended_lately =
        exit.is_some() && since_exit.map_or(!container.ready, |age| age < RESTART_WINDOW);
    if !backs_off && !has_ended_lately {
        return None;
    }
    let mut logs = case.logs_of(&pod.id());
    logs.retain(|log| {
        container.name.is_empty()
            || log
                .source
                .container
                .as_ref()
                .is_none_or(|name| *name == container.name)
    });
    logs.order_by_key(|log| {
        (
            log.source.run != Run::Previous,
            log.source.run == Run::Rotated,
        )
    });
    let end = end(case, pod, exit, &logs);
    let is_looping = match end {
        _ if backs_off => true,
        End::Probe(event)
            if event.count >= 3
                && case.cluster.age(event.last).is_some_and(|age| {
                    age < MINUTE || (container.restarts >= 3 && age < 5 * MINUTE)
                }) =>
        {
            true
        }
        End::OutOfMemory(_) => container.restarts >= 3 || !container.ready,
        _ => container.restarts >= 3 && !(container.ready && has_outlived(case, container)),
    };
    Some(Ending {
        container,
        logs,
        end,
        is_looping,
    })
}

/// How a container last ended, however long ago, with the log of that run.
pub(crate) fn last_end<'c>(
    case: &Case<'c>,
    pod: &Pod,
    container: &'c Container,
) -> (End<'c>, Vec<&'c Log>) {
    let run = if container.restarts > 0 {
        Run::Previous
    } else {
        Run::Current
    };
    let mut logs = case.logs_of(&pod.id());
    logs.retain(|log| log.source.is(&container.name) && log.source.run == run);
    (end(case, pod, container.exit.as_ref(), &logs), logs)
}

fn end<'c>(case: &Case<'c>, pod: &Pod, exit: Option<&'c Exit>, logs: &[&'c Log]) -> End<'c> {
    if let Some(exit) = exit.filter(|exit| exit.reason.text == "OOMKilled") {
        return End::OutOfMemory(&exit.reason);
    }
    let runs = || logs.iter().filter(|log| log.source.run != Run::Rotated);
    if let Some(crash) = runs()
        .find_map(|log| log.crash.as_ref())
        .or(exit.and_then(|exit| exit.crash.as_ref()))
    {
        return End::Crash(crash);
    }
    // The kubelet sends SIGTERM, on which programs end in several ways, and then SIGKILL.
    let may_be_killed = exit.is_none_or(|exit| matches!(exit.code, Some(0 | 2 | SIGKILL | 143)));
    let since_exit = exit
        .and_then(|exit| case.cluster.age(exit.finished))
        .unwrap_or(0);
    let is_of_a_probe = |event: &Event| {
        text::holds_any(
            &event.message.text,
            &["Liveness probe failed", "Startup probe failed"],
        ) && is_within(case, event, since_exit + RESTART_WINDOW)
    };
    if may_be_killed && let Some(probe) = event(case, pod, is_of_a_probe) {
        return End::Probe(probe);
    }
    if exit.is_some_and(|exit| exit.code == Some(SIGKILL)) {
        return End::Killed;
    }
    let termination_message = exit.and_then(|exit| exit.message.as_ref());
    let last_line = runs().find_map(|log| log.last_line.as_ref());
    let is_logged_as_error = |line: &&SourcedText| {
        runs()
            .flat_map(|log| &log.lines)
            .any(|kept| kept.level != Level::Info && kept.message.place == line.place)
    };
    let error = runs()
        .find_map(|log| log.last_error())
        .or(last_line.filter(is_logged_as_error))
        .or(termination_message);
    error.map_or(End::Unknown(last_line), End::Error)
}

/// Whether it has now run for longer than its last run did, as one does that only waited for something at its start.
fn has_outlived(case: &Case, container: &Container) -> bool {
    let Some(exit) = &container.exit else {
        return true;
    };
    let last_run = exit
        .finished
        .at
        .zip(exit.started)
        .map_or(5 * MINUTE, |(finished, started)| finished.since(started));
    case.cluster
        .age(exit.finished)
        .is_some_and(|age| age > last_run + back_off(container.restarts))
}

/// The kubelet waits 10 s before the second restart, and doubles that up to five minutes.
fn back_off(restarts: u32) -> Seconds {
    (10 << restarts.saturating_sub(2).min(5)).min(5 * MINUTE)
}

impl Ending<'_> {
    /// How long it has been failing. Its pod's readiness may flip with each run, so the restarts give a second estimate.
    pub(crate) fn age(&self, case: &Case, pod: &Pod) -> Option<Seconds> {
        let unready_for = pod
            .conditions
            .when("Ready", Status::False)
            .and_then(|ready| case.cluster.age(ready.since));
        let of_restarts: Seconds = (1..=self.container.restarts.min(5000)).map(back_off).sum();
        let pod_age = case.cluster.age(pod.meta.created)?;
        Some(unready_for.unwrap_or(0).max(of_restarts).min(pod_age))
    }
}

/// The workload that runs it, or else the pod itself.
pub(crate) fn owner(case: &Case, pod: &Pod) -> ObjectRef {
    let Some(id) = pod.workload_id() else {
        return pod.id();
    };
    case.topology
        .workload(&id)
        .map_or(id, |workload| workload.id.clone())
}

/// Its own, or its template's. Each is `key=value`.
pub(crate) fn labels(case: &Case, pod: &Pod) -> Vec<String> {
    let own = case
        .fields(&pod.id())
        .map(|fields| fields.at("metadata.labels"))
        .filter(|labels| labels.exists());
    own.or_else(|| {
        Some(
            case.fields(&owner(case, pod))?
                .at("spec.template.metadata.labels"),
        )
    })
    .map(super::relations::labels)
    .unwrap_or_default()
}

/// The spec from which its workload makes it.
pub(crate) fn template<'c>(case: &Case<'c>, pod: &Pod) -> Option<Field<'c>> {
    Some(case.fields(&owner(case, pod))?.at("spec.template.spec"))
        .filter(|spec| spec.get("containers").exists())
}

/// Its own spec, or its template where it came only as a row.
pub(crate) fn spec<'c>(case: &Case<'c>, pod: &Pod) -> Option<Field<'c>> {
    let own = case.fields(&pod.id()).map(|fields| fields.get("spec"));
    own.filter(|spec| {
        spec.get("containers")
            .items()
            .any(|container| container.get("name").exists())
    })
    .or_else(|| template(case, pod))
}

/// The container of this name. A row does not name its container, which then must be the only one.
pub(crate) fn container_in<'c>(spec: Field<'c>, name: &str) -> Option<Field<'c>> {
    let mut all = spec
        .get("containers")
        .items()
        .chain(spec.get("initContainers").items());
    if name.is_empty() {
        return all
            .next()
            .filter(|only| only.exists() && spec.get("containers").items().count() == 1);
    }
    all.find(|container| container.get("name").text() == name)
}
