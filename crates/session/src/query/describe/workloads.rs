//! The descriptions of Deployments, Jobs and the other workloads.

use model::{
    Order,
    document::{Field, Kept, jsonpath},
};

use super::{
    context::Context,
    pod,
    writer::{Writer, date, go_list},
};
use crate::query::columns::{
    NONE, UNSET, number,
    phrases::{self, or},
    workloads::job_duration,
};

const CONDITIONS: [&str; 3] = ["Type", "Status", "Reason"];

fn selector(writer: &mut Writer, object: Field) {
    writer.field(
        "Selector",
        or(phrases::selector(object.at("spec.selector")), NONE),
    );
}

fn pod_counts(writer: &mut Writer, context: &Context) {
    let pods = context.owned("Pod");
    let [running, waiting, succeeded, failed] =
        ["Running", "Pending", "Succeeded", "Failed"].map(|phase| {
            pods.iter()
                .filter(|pod| pod.root().at("status.phase").text() == phase)
                .count()
        });
    writer.field(
        "Pods Status",
        format!("{running} Running / {waiting} Waiting / {succeeded} Succeeded / {failed} Failed"),
    );
}

pub(super) fn deployment(writer: &mut Writer, deployment: Field, context: &Context) {
    let (spec, status) = (deployment.get("spec"), deployment.get("status"));
    writer.heading(deployment);
    writer.dated(
        "CreationTimestamp",
        deployment.at("metadata.creationTimestamp"),
    );
    selector(writer, deployment);
    let [updated, total, available, unavailable] = [
        "updatedReplicas",
        "replicas",
        "availableReplicas",
        "unavailableReplicas",
    ]
    .map(|key| number(status, key));
    let desired = number(spec, "replicas");
    writer.field(
        "Replicas",
        format!(
            "{desired} desired | {updated} updated | {total} total | {available} available | {unavailable} unavailable"
        ),
    );
    writer.stated("StrategyType", spec.at("strategy.type"));
    writer.field("MinReadySeconds", number(spec, "minReadySeconds"));
    if let rolling = spec.at("strategy.rollingUpdate")
        && rolling.exists()
    {
        let [unavailable, surge] =
            ["maxUnavailable", "maxSurge"].map(|key| rolling.get(key).text());
        writer.field(
            "RollingUpdateStrategy",
            format!("{unavailable} max unavailable, {surge} max surge"),
        );
    }
    pod::template(writer, spec);
    writer.conditions(deployment, &CONDITIONS);
    let revision = |object: Field| {
        object
            .at("metadata.annotations")
            .get("deployment.kubernetes.io/revision")
            .string()
    };
    let mut sets = context.owned("ReplicaSet");
    sets.order_by_key(|set| set.root().at("metadata.creationTimestamp").time());
    for (label, is_new) in [("OldReplicaSets", false), ("NewReplicaSet", true)] {
        let those = sets
            .iter()
            .map(Kept::root)
            .filter(|set| (revision(*set) == revision(deployment)) == is_new);
        let worded = |set: Field| {
            format!(
                "{} ({}/{} replicas created)",
                set.at("metadata.name").text(),
                number(set, "status.replicas"),
                number(set, "spec.replicas")
            )
        };
        writer.field(
            label,
            or(those.map(worded).collect::<Vec<_>>().join(", "), NONE),
        );
    }
}

pub(super) fn replica_set(writer: &mut Writer, set: Field, context: &Context) {
    writer.heading(set);
    selector(writer, set);
    writer.controlled_by(set);
    writer.field(
        "Replicas",
        format!(
            "{} current / {} desired",
            number(set, "status.replicas"),
            number(set, "spec.replicas")
        ),
    );
    pod_counts(writer, context);
    pod::template(writer, set.get("spec"));
    writer.conditions(set, &CONDITIONS);
}

pub(super) fn stateful_set(writer: &mut Writer, set: Field, context: &Context) {
    let spec = set.get("spec");
    writer.heading(set);
    writer.dated("CreationTimestamp", set.at("metadata.creationTimestamp"));
    selector(writer, set);
    writer.field(
        "Replicas",
        format!(
            "{} desired | {} total",
            number(spec, "replicas"),
            number(set, "status.replicas")
        ),
    );
    writer.stated("Update Strategy", spec.at("updateStrategy.type"));
    writer.indented(|writer| {
        writer.stated(
            "Partition",
            spec.at("updateStrategy.rollingUpdate.partition"),
        )
    });
    pod_counts(writer, context);
    pod::template(writer, spec);
    writer.each(
        "Volume Claims",
        spec.get("volumeClaimTemplates").items(),
        |writer, claim| {
            writer.heading(claim);
            writer.field("StorageClass", phrases::storage_class(claim));
            writer.field(
                "Capacity",
                claim.at("spec.resources.requests.storage").text(),
            );
            writer.field("Access Modes", go_list(claim.at("spec.accessModes")));
        },
    );
}

pub(super) fn daemon_set(writer: &mut Writer, set: Field, context: &Context) {
    writer.heading(set);
    selector(writer, set);
    writer.field(
        "Node-Selector",
        or(
            phrases::pairs(set.at("spec.template.spec.nodeSelector")),
            NONE,
        ),
    );
    let counts = [
        (
            "Desired Number of Nodes Scheduled",
            "desiredNumberScheduled",
        ),
        (
            "Current Number of Nodes Scheduled",
            "currentNumberScheduled",
        ),
        (
            "Number of Nodes Scheduled with Up-to-date Pods",
            "updatedNumberScheduled",
        ),
        (
            "Number of Nodes Scheduled with Available Pods",
            "numberAvailable",
        ),
        ("Number of Nodes Misscheduled", "numberMisscheduled"),
    ];
    counts.iter().for_each(|(label, key)| {
        writer.line(&format!("{label}: {}", number(set.get("status"), key)))
    });
    pod_counts(writer, context);
    pod::template(writer, set.get("spec"));
}

fn job_size(writer: &mut Writer, spec: Field) {
    writer.field(
        "Parallelism",
        or(spec.get("parallelism").text().to_owned(), UNSET),
    );
    writer.field(
        "Completions",
        or(spec.get("completions").text().to_owned(), UNSET),
    );
    if let Some(seconds) = spec.get("activeDeadlineSeconds").string() {
        writer.field("Active Deadline Seconds", seconds + "s");
    }
}

pub(super) fn job(writer: &mut Writer, job: Field, context: &Context) {
    let (spec, status) = (job.get("spec"), job.get("status"));
    writer.heading(job);
    selector(writer, job);
    writer.controlled_by(job);
    job_size(writer, spec);
    writer.stated("Completion Mode", spec.get("completionMode"));
    writer.stated("Suspend", spec.get("suspend"));
    writer.stated("Backoff Limit", spec.get("backoffLimit"));
    writer.stated(
        "TTL Seconds After Finished",
        spec.get("ttlSecondsAfterFinished"),
    );
    writer.dated("Start Time", status.get("startTime"));
    writer.dated("Completed At", status.get("completionTime"));
    if status.get("completionTime").exists() {
        writer.field("Duration", job_duration(job, context.objects.clock()));
    }
    let ready = status
        .get("ready")
        .string()
        .map(|ready| format!(" ({ready} Ready)"))
        .unwrap_or_default();
    let [active, succeeded, failed] =
        ["active", "succeeded", "failed"].map(|key| number(status, key));
    writer.field(
        "Pods Statuses",
        format!("{active} Active{ready} / {succeeded} Succeeded / {failed} Failed"),
    );
    writer.stated("Completed Indexes", status.get("completedIndexes"));
    pod::template(writer, spec);
}

pub(super) fn cron_job(writer: &mut Writer, cron: Field, _: &Context) {
    let (spec, job) = (cron.get("spec"), cron.at("spec.jobTemplate.spec"));
    writer.heading(cron);
    writer.stated("Schedule", spec.get("schedule"));
    writer.stated("Concurrency Policy", spec.get("concurrencyPolicy"));
    writer.field("Suspend", phrases::truth(spec.get("suspend")));
    writer.stated(
        "Successful Job History Limit",
        spec.get("successfulJobsHistoryLimit"),
    );
    writer.stated(
        "Failed Job History Limit",
        spec.get("failedJobsHistoryLimit"),
    );
    writer.field(
        "Starting Deadline Seconds",
        spec.get("startingDeadlineSeconds")
            .string()
            .map_or(UNSET.to_owned(), |seconds| seconds + "s"),
    );
    writer.field(
        "Selector",
        or(phrases::selector(job.get("selector")), UNSET),
    );
    job_size(writer, job);
    pod::template(writer, job);
    let last = cron.at("status.lastScheduleTime");
    writer.field(
        "Last Schedule Time",
        if last.exists() {
            date(last)
        } else {
            UNSET.to_owned()
        },
    );
    writer.field(
        "Active Jobs",
        or(
            jsonpath::text(cron, ".status.active[*].name").replace(',', ", "),
            NONE,
        ),
    );
}
