use crate::components::Component;
use crate::{
    Case, Draft,
    rank::{
        clue::Clue,
        dependency::{Basis, Target},
        naming,
    },
    rules::Rule,
    signatures::Source,
};
use model::{
    Kind, Pool,
    text::{
        go_error,
        time::MINUTE,
        words::{capitalised, shell},
    },
};

pub(crate) const RULE: Rule = Rule {
    name: "pool-degraded",
    explanation: "A MachineConfigPool has been degraded for 5 minutes: it cannot render its config, or one of its \
        Nodes cannot apply it.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    case.cluster
        .pools
        .iter()
        .filter(|pool| pool.is_degraded())
        .map(|pool| draft(case, pool))
        .collect()
}

fn draft(case: &Case, pool: &Pool) -> Draft {
    let name = &pool.meta.name;
    let telling = pool
        .failures()
        .find(|failure| !failure.message.is_empty())
        .or(pool.failures().next());
    let progress = pool
        .updated
        .zip(pool.machines)
        .map(|(updated, all)| format!("{updated} of its {all} Nodes have its config. "))
        .unwrap_or_default();
    let message = telling
        .map(|failure| go_error::innermost(&failure.message, 350))
        .filter(|message| !message.is_empty());
    let summary = format!(
        "{progress}{}",
        message.map_or(
            "The input does not say why it is degraded.".to_owned(),
            |message| format!("It says: {message}.")
        )
    );
    Draft::new(
        &RULE,
        capitalised(&format!(
            "{} is degraded",
            naming::with_noun("MachineConfigPool", name)
        )),
        summary,
    )
    .symptom()
    .keyed_by_error(telling.map(|failure| &*failure.message))
    .about_named(Kind::Pool, [name])
    .quotes(&telling.map(|failure| failure.sourced_text()))
    .clues(
        pool.failures()
            .flat_map(|failure| Clue::condition(failure, Source::Pool)),
    )
    .step(format!(
        "Read its NodeDegraded and RenderDegraded conditions: `oc describe machineconfigpool {}`",
        shell(name)
    ))
    .affects([Target::pool(name), Target::Part(Component::POOLS)])
    .depends_on(Basis::Shared, [Target::pool(name)])
    .usually_depends_on([
        Target::Whole(Component::POOLS),
        Target::Whole(Component::IMAGES),
    ])
    .aged(
        telling.and_then(|failure| case.cluster.age(failure.since)),
        5 * MINUTE,
    )
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn explains_machine_config() {
        on_platforms(Ipi, |mut lab| {
            let pool = lab.object(
                "machineconfiguration.openshift.io/v1",
                "MachineConfigPool",
                "worker",
                Lab::AGE,
            );
            lab.add(
                pool.clone()
                    .condition(lab.condition("Updating", "True", 90, "")),
            );
            lab.is_quiet();
            lab.add(pool.condition(lab.condition(
                "RenderDegraded",
                "True",
                90,
                "the tape is upside down",
            )));
            lab.add(lab.degraded("machine-config", 80, "pool worker is not ready, retrying"));
            assert_eq!(lab.chain(), ["pool-degraded", "operator-failing"]);
        });
    }
}
