use model::{
    Level, Pod,
    document::Field,
    is_platform_namespace,
    store::Stored,
    text::{excerpt::clip, go_error, time::DAY, words::shell},
};
use report::Certainty;

use super::{alike, called, of_application};
use crate::{
    Case,
    rank::{
        clue::Clue,
        dependency::{Basis, Target},
        draft::Draft,
    },
    rules::Rule,
    signatures::Source,
};

pub(crate) const RULE: Rule = Rule {
    name: "job-failed",
    explanation: "A Job has given up. Of a CronJob only the newest Job counts, and a Job that failed over a day ago is a note. One of \
        the platform's counts only if its operator fails with it.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let by_series = alike(
        case.fields_of("Job.batch")
            .map(|(job, fields)| ((job.namespace(), series(job, fields)), (job, fields))),
    );
    let newest = by_series.into_iter().filter_map(|jobs| {
        jobs.into_iter()
            .min_by_key(|(job, _)| case.cluster.age(job.created()))
    });
    let failed = |(job, fields): (Stored, Field)| {
        let condition = fields
            .get("status")
            .condition("Failed")
            .filter(|condition| condition.get("status").is_true())?;
        Some(draft(case, job, series(job, fields), condition))
    };
    newest.filter_map(failed).collect()
}

/// The name of its CronJob, or its own.
fn series<'c>(job: Stored<'c>, fields: Field<'c>) -> &'c str {
    fields
        .at("metadata.ownerReferences")
        .items()
        .next()
        .map_or(job.name(), |owner| owner.get("name").text())
}

fn draft(case: &Case, job: Stored, series: &str, failed: Field) -> Draft {
    let (id, namespace) = (job.id(), job.namespace());
    let pod: Option<&Pod> = case
        .pods_in(namespace)
        .iter()
        .copied()
        .find(|pod| pod.workload() == job.name());
    let logs = pod.map(|pod| case.logs_of(&pod.id())).unwrap_or_default();
    let last_warning = || {
        logs.iter().find_map(|log| {
            log.lines
                .iter()
                .rfind(|line| line.level != Level::Info)
                .map(|line| &line.message)
                .or(log.last_line.as_ref())
        })
    };
    let exit = pod.and_then(|pod| {
        pod.containers
            .iter()
            .find_map(|one| one.exit.as_ref().filter(|exit| exit.code != Some(0)))
    });
    let error = logs
        .iter()
        .find_map(|log| log.last_error())
        .or_else(last_warning)
        .or(exit.and_then(|exit| exit.message.as_ref()));
    let (reason, age) = (
        failed.get("reason"),
        case.cluster.age(failed.get("lastTransitionTime").when()),
    );
    let why = error
        .map(|error| go_error::innermost(&error.text, 70))
        .or(reason.string())
        .map(|why| format!(": {why}"))
        .unwrap_or_default();
    let title = format!("{} has failed{why}", called(&id));
    let summary = failed
        .get("message")
        .or(reason)
        .string()
        .map_or("It has given up.".to_owned(), |message| {
            format!("{message}.")
        });
    let draft = if is_platform_namespace(namespace) {
        Draft::new(&RULE, title, summary)
            .warning()
            .common_if(true)
            .affects([Target::JobsIn(namespace.to_owned())])
    } else {
        of_application(&RULE, title, summary).mild_unless(age.is_none_or(|age| age < DAY))
    };
    draft
        .and(exit.and_then(|exit| {
            Some(format!(
                "Its pod ended with exit code {} ({}).",
                exit.code?, exit.reason.text
            ))
        }))
        .and(error.map(|error| format!("Its last words are: {}.", clip(&error.text, 300))))
        .certainty(if error.is_some() {
            Certainty::Likely
        } else {
            Certainty::Symptom
        })
        .about([id])
        .keyed([series])
        .quotes(error)
        .places([&reason.or(failed).place()])
        .clues(error.map(|error| Clue {
            pod: pod.map(Pod::id),
            ..Clue::status(error.clone(), Source::Pod)
        }))
        .step(match error {
            Some(error) => format!(
                "Put right what it names, and run the Job again: {}",
                model::text::words::prose(&go_error::innermost(&error.text, 200))
            ),
            None => format!(
                "Read its log: `oc -n {} logs job/{}`",
                shell(namespace),
                shell(job.name())
            ),
        })
        .depends_on_if(
            error.is_none() && is_platform_namespace(namespace),
            Basis::Shared,
            [Target::PodsIn(namespace.to_owned())],
        )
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
