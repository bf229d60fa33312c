use crate::{
    Case, Draft,
    join::workloads::{Namespace, Workload},
    rules::Rule,
};
use model::{
    Level, Pod,
    document::Field,
    text::{excerpt::clip, go_error, time::DAY, words::shell},
};
use report::Certainty;

use super::{alike, called, namespaces, of_application};

pub(crate) const RULE: Rule = Rule {
    name: "job-failed",
    explanation: "An application's Job has given up. Of a CronJob only the newest Job counts, and a Job that failed over a \
        day ago is a note.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let of_namespace = |namespace| {
        newest_jobs(namespace).filter_map(|job| Some(draft(case, job, job.when("Failed", "True")?)))
    };
    namespaces(case).flat_map(of_namespace).collect()
}

fn newest_jobs<'a, 'c>(namespace: &'a Namespace<'c>) -> impl Iterator<Item = &'a Workload<'c>> {
    let jobs = namespace
        .workloads
        .iter()
        .filter(|workload| workload.is_job());
    let series = alike(jobs.map(|job| (series(job), job)));
    series.into_iter().filter_map(|jobs| {
        jobs.into_iter().max_by_key(|job| {
            let created = job.stored.created();
            (created.ago.map(std::cmp::Reverse), created.at)
        })
    })
}

/// The name of its CronJob, or its own.
fn series<'c>(job: &Workload<'c>) -> &'c str {
    job.fields
        .at("metadata.ownerReferences")
        .items()
        .next()
        .map_or(job.stored.name(), |owner| owner.get("name").text())
}

fn draft(case: &Case, job: &Workload, failed: Field) -> Draft {
    let is_its =
        |pod: &&Pod| pod.meta.namespace() == job.id.namespace() && pod.workload() == &*job.id.name;
    let pod = case.cluster.pods.iter().find(is_its);
    let logs = pod.map(|pod| case.logs_of(&pod.id())).unwrap_or_default();
    let of_log = logs.iter().find_map(|log| {
        log.lines
            .iter()
            .rfind(|line| line.level != Level::Info)
            .map(|line| &line.message)
            .or(log.last_line.as_ref())
    });
    let exit = pod.and_then(|pod| {
        pod.containers
            .iter()
            .find_map(|one| one.exit.as_ref().filter(|exit| exit.code != Some(0)))
    });
    let error = of_log.or(exit.and_then(|exit| exit.message.as_ref()));
    let (reason, age) = (
        failed.get("reason"),
        case.age_of(failed.get("lastTransitionTime").time()),
    );
    let why = error.map_or(reason.text().to_owned(), |error| {
        go_error::innermost(&error.text, 80)
    });
    of_application(
        &RULE,
        format!("{} has failed: {why}", called(&job.id)),
        format!("{}.", failed.get("message").or(reason).text()),
    )
    .and(exit.and_then(|exit| {
        Some(format!(
            "Its pod ended with exit code {} ({}).",
            exit.code?, exit.reason.text
        ))
    }))
    .and(error.map(|error| format!("Its last words are: {}.", clip(&error.text, 300))))
    .certainty(Certainty::Likely)
    .about([job.id.clone()])
    .keyed([series(job)])
    .quotes(error)
    .places([&reason.or(failed).place()])
    .step(format!(
        "Read its log: `oc -n {} logs job/{}`",
        shell(job.id.namespace()),
        shell(&job.id.name)
    ))
    .alarm_if(age.is_none_or(|age| age < DAY))
    .aged(age, 0)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn a_later_run_clears_it() {
        on_platforms(Ipi, |mut lab| {
            let job = |name: &str, age: i64, state: &str| {
                let ended = json!([{"type": state, "status": "True", "reason": "BackoffLimitExceeded", "lastTransitionTime": lab.ago(age)}]);
                let job = lab
                    .object("batch/v1", "Job", name, age)
                    .set("metadata/namespace", "shop")
                    .set("status/conditions", ended);
                job.set(
                    "metadata/ownerReferences",
                    json!([{"kind": "CronJob", "name": "sync"}]),
                )
            };
            let (alone, both) = (
                [job("sync-1", 120, "Failed")],
                [job("sync-1", 120, "Failed"), job("sync-2", 60, "Complete")],
            );
            lab.list("shop", "jobs", alone);
            lab.has_root("job-failed", "BackoffLimitExceeded");
            lab.list("shop", "jobs", both);
            lab.is_quiet();
        });
    }
}
