use model::{
    Crash, Log,
    text::{self, excerpt::clip, words::count},
};

use super::{
    container_crash_loop::{endings, read_log, with_only_its_job},
    crashes_without_pods,
    failing::{Failing, Side},
    who,
};
use crate::{
    Case,
    join::pods::{End, Ending},
    rank::{
        clue::Clue,
        dependency::{Basis, Target},
        draft::Draft,
        hypothesis::weigh,
        policy::Depth,
    },
    rules::Rule,
    signatures::{Mark, Source, Values, fill},
};

pub(crate) const RULE: Rule = Rule {
    name: "container-panic",
    explanation: "A platform container keeps ending in a Go panic. The finding gives the message and the first \
        function of the component's own code. A crashed operator writes nothing more, so its conditions go stale.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let endings = endings(case, Side::Platform);
    let with_pods = endings.iter().filter_map(|failing| match failing.sign.end {
        End::Crash(crash) if crash.is_panic => Some(of_pods(case, failing, crash)),
        _ => None,
    });
    with_pods
        .chain(
            crashes_without_pods(case)
                .filter(|(_, crash)| crash.is_panic)
                .map(|(log, crash)| of_log(case, log, crash)),
        )
        .collect()
}

fn draft(case: &Case, who: &str, crash: &Crash) -> Draft {
    let function = crash
        .frame
        .as_ref()
        .map(|frame| format!(" in {}", frame.text))
        .unwrap_or_default();
    let location = crash
        .location
        .as_ref()
        .map(|location| format!(" ({location})"))
        .unwrap_or_default();
    let summary = format!(
        "It ends with \"{}\"{function}{location}. A panic is a bug: the code met a state that it does not expect.",
        clip(&crash.message.text, 200)
    );
    let search = crash
        .frame
        .as_ref()
        .map_or("the panic's message".to_owned(), |frame| {
            text::words::prose(&frame.text)
        });
    let draft = Draft::new(
        &RULE,
        format!("{who} panics{function}: {}", crash.message.text),
        summary,
    )
    .quote(&crash.message.place, &crash.message.text);
    let draft = crash.frame.iter().fold(draft, |draft, frame| {
        draft.quote(
            &frame.place,
            frame.text.rsplit('.').next().unwrap_or_default(),
        )
    });
    let clues: Vec<Clue> = [&crash.message]
        .into_iter()
        .chain(&crash.frame)
        .map(|said| Clue::status(said.clone(), Source::Pod))
        .collect();

    // Some programs panic on purpose, as etcd does over damaged data. Then the signature names the cause.
    if weigh(case, &clues, None).best().is_some_and(|best| {
        Depth::of(best.signature) <= Depth::Reason && best.signature.pack.is_none()
    }) {
        return draft.symptom().clues(clues);
    }
    let known = clues
        .iter()
        .flat_map(|clue| case.signatures_of(clue))
        .find(|one| one.has(Mark::AdvisesOnPanic));
    let advice = known
        .iter()
        .flat_map(|known| &known.entry.next_steps)
        .map(|step| fill(step, &Values::new()));
    advice
        .fold(draft, Draft::step)
        .step(format!(
            "Search the OpenShift bug tracker for {search}. If no fixed \
            release is known, file a bug with the whole trace."
        ))
        .clues(clues)
}

/// The trace says where a panic is, whether or not the input shows the pod that it happens in.
fn keyed_by_trace(mut draft: Draft, crash: &Crash) -> Draft {
    if crash.component.is_some() {
        draft.key.clear();
    }
    draft
        .keyed(&crash.component)
        .keyed(crash.frame.iter().map(|frame| &frame.text))
        .keyed_by_error(&*crash.message.text)
}

fn of_pods(case: &Case, failing: &Failing<Ending>, crash: &Crash) -> Draft {
    let Ending {
        container,
        logs,
        is_looping,
        ..
    } = &failing.sign;
    let last_line = logs
        .iter()
        .find(|log| log.source.run == model::Run::Current)
        .and_then(|log| log.last_line.as_ref());
    let waits_for_lease =
        last_line.is_some_and(|line| text::holds(&line.text, "to acquire leader lease"));
    let workload = who(case, &failing.pods);
    let is_its_name = container.name.is_empty() || container.name == workload;
    let who = if is_its_name {
        workload
    } else {
        format!("{workload}'s container {}", container.name)
    };
    let of_pods = failing.draft(case, &RULE, "panics", "");
    let draft = draft(case, &who, crash)
        .and(format!("It has restarted {}.", count(container.restarts as usize, "time")))
        .and(waits_for_lease.then(|| "Its current log ends waiting for the leader lease, which is normal after a crash and is not the fault.".to_owned()))
        .places([&container.restarts_place])
        .step(format!("Save the trace: `{}`", read_log(failing.pods[0], &container.name)))
        .common_if(!is_looping)
        .about(of_pods.subjects)
        .affects(of_pods.affects);
    keyed_by_trace(
        with_only_its_job(
            Draft {
                key: of_pods.key,
                ..draft
            },
            &container.name,
        ),
        crash,
    )
}

/// The operator built from a repository such as `cluster-dns-operator`.
fn operator_named_like<'c>(case: &Case<'c>, repository: &str) -> Option<&'c str> {
    let stem = repository
        .trim_start_matches("cluster-")
        .trim_end_matches("-operator");
    let operators = &case.cluster.operators;
    operators
        .get(stem)
        .or(operators.get(repository))
        .map(|one| &*one.meta.name)
}

fn of_log(case: &Case, log: &Log, crash: &Crash) -> Draft {
    let component = crash
        .component
        .as_deref()
        .or(log.source.container.as_deref());
    let operator = component.and_then(|component| operator_named_like(case, component));
    keyed_by_trace(
        draft(case, component.unwrap_or("A program"), crash).keyed(component),
        crash,
    )
    .affects(log.source.namespace.clone().map(Target::PodsIn))
    .affects(
        operator
            .into_iter()
            .flat_map(|operator| case.namespaces.of(operator).iter().cloned())
            .map(Target::PodsIn),
    )
    .effect("The program panics")
    .depends_on(Basis::Shared, [Target::line(&crash.message.place)])
    .common_if(!log.source.pasted && case.cluster.operators.is_collected())
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn names_the_frame_only_while_the_container_restarts() {
        on_platforms(Ipi, |mut lab| {
            let trace = "panic: assignment to entry in nil map\n\ngoroutine 1 \
                [running]:\ngithub.com/openshift/cluster-dns-operator/pkg/zone.merge(0x1)\n\t/src/pkg/zone/merge.go:12 \
                +0x1\n";
            lab.raw_log(
                ["openshift-dns-operator", "dns-operator", "dns-operator"],
                "previous",
                trace,
            );
            lab.is_quiet();
            lab.add(lab.crashing_pod("openshift-dns-operator", "dns-operator", 5));
            let root = lab.has_root(
                "container-panic",
                "dns-operator panics in merge: assignment to entry in nil map",
            );
            assert!(root.evidence[0].path.ends_with("previous.log"));
        });
    }
}
