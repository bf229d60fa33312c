//! The columns of workloads and autoscalers.

use diagnose::join::relations;
use model::{document::Field, text::time};

use super::{
    column::{
        Clock, Column, NONE, UNKNOWN, UNSET, age, computed, counted, number, path, since, timed,
    },
    phrases,
};

pub(super) fn columns(kind: &str, group: &str) -> Option<Vec<Column>> {
    let ready = || {
        computed("Ready", |it| {
            format!(
                "{}/{}",
                number(it, "status.readyReplicas"),
                number(it, "spec.replicas")
            )
        })
    };
    let containers = || path("Containers", ".spec.template.spec.containers[*].name").wide();
    let images = || path("Images", ".spec.template.spec.containers[*].image").wide();
    let selector = || {
        computed("Selector", |it| phrases::selector(it.at("spec.selector")))
            .or(NONE)
            .wide()
    };
    Some(match (kind, group) {
        ("Deployment", "apps") => vec![
            ready(),
            counted("Up-to-date", "status.updatedReplicas"),
            counted("Available", "status.availableReplicas"),
            age(),
            containers(),
            images(),
            selector(),
        ],
        ("StatefulSet", "apps") => vec![ready(), age(), containers(), images()],
        ("ReplicaSet", "apps") | ("ReplicationController", "core") => vec![
            counted("Desired", "spec.replicas"),
            counted("Current", "status.replicas"),
            counted("Ready", "status.readyReplicas"),
            age(),
            containers(),
            images(),
            selector(),
        ],
        ("DaemonSet", "apps") => vec![
            counted("Desired", "status.desiredNumberScheduled"),
            counted("Current", "status.currentNumberScheduled"),
            counted("Ready", "status.numberReady"),
            counted("Up-to-date", "status.updatedNumberScheduled"),
            counted("Available", "status.numberAvailable"),
            computed("Node Selector", |it| {
                phrases::pairs(it.at("spec.template.spec.nodeSelector"))
            })
            .or(NONE),
            age(),
            containers(),
            images(),
            selector(),
        ],
        ("ControllerRevision", "apps") => {
            vec![
                computed("Controller", controller).or(NONE),
                counted("Revision", "revision"),
                age(),
            ]
        }
        ("Job", "batch") => vec![
            computed("Status", job_status),
            computed("Completions", completions),
            timed("Duration", job_duration),
            age(),
            containers(),
            images(),
            selector(),
        ],
        ("CronJob", "batch") => vec![
            path("Schedule", ".spec.schedule"),
            path("Timezone", ".spec.timeZone").or(NONE),
            computed("Suspend", |it| phrases::truth(it.at("spec.suspend"))),
            computed("Active", |it| {
                it.at("status.active").items().count().to_string()
            }),
            since("Last Schedule", ".status.lastScheduleTime").or(NONE),
            age(),
            path(
                "Containers",
                ".spec.jobTemplate.spec.template.spec.containers[*].name",
            )
            .wide(),
            path(
                "Images",
                ".spec.jobTemplate.spec.template.spec.containers[*].image",
            )
            .wide(),
            computed("Selector", |it| {
                phrases::selector(it.at("spec.jobTemplate.spec.selector"))
            })
            .or(NONE)
            .wide(),
        ],
        ("HorizontalPodAutoscaler", "autoscaling") => vec![
            computed("Reference", scale_target),
            computed("Targets", targets).or(NONE),
            path("MinPods", ".spec.minReplicas").or(UNSET),
            counted("MaxPods", "spec.maxReplicas"),
            counted("Replicas", "status.currentReplicas"),
            age(),
        ],
        ("PodDisruptionBudget", "policy") => vec![
            path("Min Available", ".spec.minAvailable").or("N/A"),
            path("Max Unavailable", ".spec.maxUnavailable").or("N/A"),
            counted("Allowed Disruptions", "status.disruptionsAllowed"),
            age(),
        ],
        _ => return None,
    })
}

fn controller(revision: Field) -> String {
    let owner = revision
        .at("metadata.ownerReferences")
        .items()
        .find(|owner| owner.get("controller").is_true());
    let id = owner.and_then(|owner| relations::reference(owner, ""));
    id.map(|id| {
        format!(
            "{}.{}/{}",
            id.kind.name.to_ascii_lowercase(),
            id.kind.group,
            id.name
        )
    })
    .unwrap_or_default()
}

fn job_status(job: Field) -> String {
    let holds = |state: &&str| match *state {
        "Terminating" => job.at("metadata.deletionTimestamp").exists(),
        condition => job
            .get("status")
            .condition(condition)
            .is_some_and(|condition| condition.get("status").is_true()),
    };
    let states = [
        "Complete",
        "Failed",
        "Terminating",
        "Suspended",
        "FailureTarget",
        "SuccessCriteriaMet",
    ];
    states
        .into_iter()
        .find(holds)
        .unwrap_or("Running")
        .to_owned()
}

fn completions(job: Field) -> String {
    let succeeded = number(job, "status.succeeded");
    match (
        job.at("spec.completions").string(),
        number(job, "spec.parallelism"),
    ) {
        (Some(wanted), _) => format!("{succeeded}/{wanted}"),
        (None, parallel @ 2..) => format!("{succeeded}/1 of {parallel}"),
        _ => format!("{succeeded}/1"),
    }
}

pub fn job_duration(job: Field, clock: Clock) -> String {
    let span = job
        .at("status.completionTime")
        .time()
        .or(clock.0)
        .zip(job.at("status.startTime").time());
    span.map(|(end, start)| time::exact_age(end.since(start)))
        .unwrap_or_default()
}

pub fn scale_target(autoscaler: Field) -> String {
    let target = autoscaler.at("spec.scaleTargetRef");
    format!(
        "{}/{}",
        target.get("kind").text(),
        target.get("name").text()
    )
}

/// One metric of a HorizontalPodAutoscaler.
pub struct Metric<'a> {
    /// Such as `Resource`.
    pub kind: &'a str,
    pub source: Field<'a>,
    /// The field of `current` and `target` that counts.
    pub measure: &'static str,
    pub current: Field<'a>,
}

impl<'a> Metric<'a> {
    pub fn all(autoscaler: Field<'a>) -> impl Iterator<Item = Self> {
        autoscaler
            .at("spec.metrics")
            .items()
            .enumerate()
            .filter_map(move |(index, metric)| {
                let (key, source) = metric.entries().find(|(key, _)| *key != "type")?;
                let measure = ["averageUtilization", "averageValue", "value"]
                    .into_iter()
                    .find(|key| source.get("target").get(key).exists())?;
                let status = autoscaler
                    .at("status.currentMetrics")
                    .items()
                    .nth(index)
                    .unwrap_or(autoscaler.get("status"));
                Some(Self {
                    kind: metric.get("type").text(),
                    source,
                    measure,
                    current: status.get(key).get("current"),
                })
            })
    }

    /// The current amount and the target.
    pub fn amounts(&self) -> [String; 2] {
        let unit = if self.measure == "averageUtilization" {
            "%"
        } else {
            ""
        };
        let worded = |amounts: Field| {
            amounts
                .get(self.measure)
                .string()
                .map_or(UNKNOWN.to_owned(), |amount| amount + unit)
        };
        [self.current, self.source.get("target")].map(worded)
    }
}

fn targets(autoscaler: Field) -> String {
    if let Some(target) = autoscaler
        .at("spec.targetCPUUtilizationPercentage")
        .string()
    {
        let current = autoscaler
            .at("status.currentCPUUtilizationPercentage")
            .string();
        return format!(
            "cpu: {}/{target}%",
            current.map_or(UNKNOWN.to_owned(), |current| current + "%")
        );
    }
    let worded = |metric: Metric| {
        let name = metric
            .source
            .get("name")
            .string()
            .map(|name| name + ": ")
            .unwrap_or_default();
        let is_average =
            metric.measure == "averageValue" && matches!(metric.kind, "External" | "Object");
        format!(
            "{name}{}{}",
            metric.amounts().join("/"),
            if is_average { " (avg)" } else { "" }
        )
    };
    phrases::some_of(&Metric::all(autoscaler).map(worded).collect::<Vec<_>>(), 2).replace(',', ", ")
}
