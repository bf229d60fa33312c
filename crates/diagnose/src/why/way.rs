//! Walks the way of the request that a symptom is about.

use model::{Order, text::holds_any};
use report::{Certainty, Table};

use super::{
    Answer, Rereader, Symptom,
    answer::{Chains, MOST_TIMES, alarms_and_others, note},
    hops, incidents,
    past::{Pick, boots, containers, operators},
    routers,
    symptoms::{Reading, Recall},
    targets, update_time,
};
use crate::{
    Case, Draft,
    components::Component,
    join::repeats,
    rank::{self, policy},
    rules::logs::error_persists,
    window::Window,
};

pub(super) fn answer(case: &Case, symptom: &Symptom, rereader: &dyn Rereader) -> Answer {
    let mut present = rank::decided(case);
    let (alarms, others) = alarms_and_others(&present);
    let own = symptom.way[0];
    let is_own = |draft: &Draft| {
        hops::is_about(case, draft, own) || holds_any(&draft.finding.rule, &symptom.rules)
    };

    let mut way = Table::new(
        format!("The way of {}", symptom.request),
        &["Hop", "State", "What was checked and found"],
    );
    for &hop in &symptom.way {
        hops::check(case, hop, &present, &mut way);
    }
    let mut tables = Vec::new();
    let of_reading = match symptom.reads {
        Some(Reading::Routers) => routers::check(case, rereader, &mut way),
        Some(Reading::Targets) => targets::check(rereader, &mut way),
        Some(Reading::UpdateTimes) => update_time::check(case, &mut tables),
        None => Vec::new(),
    };
    tables.insert(0, way);

    let mut chains = Chains::default();
    chains.add_leading_to(&present, &alarms, is_own);
    of_reading
        .into_iter()
        .for_each(|draft| chains.add_alone(draft));
    // A fault further down the way can cause the symptom, though nothing shows that it does.
    let is_on_the_way = |draft: &Draft| {
        symptom.way[1..]
            .iter()
            .any(|&hop| hops::is_about(case, draft, hop))
    };
    let victims = policy::victims(&present);
    for &root in &alarms {
        if !policy::chain_from(root, &victims)
            .into_iter()
            .any(|index| is_own(&present[index]))
        {
            present[root].finding.certainty = present[root]
                .finding
                .certainty
                .at_most(Certainty::Suspected);
            present[root].remarks.push(format!(
                "It lies on the way of {}, though nothing shows that it breaks that.",
                symptom.request
            ));
        }
    }
    chains.add_leading_to(&present, &alarms, is_on_the_way);
    if chains.is_empty() {
        for happening in latest(case, symptom) {
            chains.add_happening(case, &happening, &[], &present, &[]);
        }
    }
    if chains.is_empty() {
        errors(case, own)
            .into_iter()
            .for_each(|draft| chains.add_alone(draft));
    }
    let is_slight_fault =
        |draft: &Draft| draft.significance < rank::draft::Significance::Note && !draft.is_young();
    chains.add_leading_to(&present, &others, |draft| {
        is_slight_fault(draft) && (is_own(draft) || is_on_the_way(draft))
    });

    let operator = own.description().operator.as_ref().and_then(|name| {
        case.cluster
            .operators
            .get(name)?
            .conditions
            .get("Available")
    });
    let title = format!("Nothing fails now on the way of {}", symptom.request);
    let summary = "The table says what was checked at each hop. If the trouble comes and goes, ask about a time at which it was seen.";
    let place = operator.map(|available| &available.place).or(case
        .cluster
        .nodes
        .iter()
        .next()
        .map(|node| &node.meta.place));
    let mut chains = chains.or_nothing(title, summary, place);
    chains.add_leading_to(&present, &others, |draft| draft.is_young() && is_own(draft));
    // Everything comes and goes while a cluster is installed.
    let installed = operators::installed(case);
    let is_telling = |incident: &Draft| {
        (is_own(incident) || is_on_the_way(incident)) && incident.finding.until > installed
    };
    for incident in incidents::all(case).into_iter().rev().filter(is_telling) {
        chains.add_alone(incident);
    }
    chains.finish(case, tables)
}

/// The last few times that what the symptom recalls has happened.
fn latest(case: &Case, symptom: &Symptom) -> Vec<Draft> {
    let pick = Pick::all_in(Window::ALWAYS);
    let mut all = match symptom.recalls {
        Some(Recall::Boots) => boots::observe(case, pick),
        Some(Recall::Ends) => containers::observe(case, pick),
        None => Vec::new(),
    };
    // A Node that boots to join the cluster has not rebooted.
    let precedes_its_node = |one: &Draft| {
        let node = case.cluster.nodes.get(&one.subjects[0].name);
        node.is_some_and(|node| case.age_of(node.meta.created.at) <= one.age)
    };
    all.order_by_key(|one| (precedes_its_node(one), one.age));
    all.truncate(MOST_TIMES);
    all
}

/// The errors of a component's own pods that are too slight for an alarm. Beside a symptom they are worth a look.
fn errors(case: &Case, component: Component) -> Vec<Draft> {
    let mut all = repeats::in_logs(case, hops::logs(case, component));
    all.retain(|repeating| repeating.has_onset || repeating.is_grave());
    all.order_by_key(|repeating| {
        std::cmp::Reverse((repeating.failure.mode.is_reason(), repeating.count))
    });
    all.iter()
        .take(3)
        .map(|repeating| {
            note(error_persists::draft(case, repeating).certainty(Certainty::Suspected))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{rules::check::*, why::Question};

    fn asked(lab: &Lab, words: &str) -> Answer {
        lab.why(Question::Symptom(Symptom::in_words(words).unwrap()))
    }

    #[test]
    fn everyday_words_name_a_symptom() {
        let names = [
            "Users can't log in",
            "login is slow",
            "we get 503",
            "everything is slow",
            "DNS is slow",
            "upgrade hangs",
        ];
        assert_eq!(
            names.map(|words| &*Symptom::in_words(words).unwrap().name),
            ["login", "login", "routes", "api", "dns", "update"]
        );
        assert!(Symptom::in_words("rapid catalog index").is_none());
    }

    #[test]
    fn a_question_about_restarts_is_answered_with_the_last_ones_and_their_cause() {
        let answer = asked(
            &containers::tests::after_lost_leases(),
            "pods keep restarting",
        );
        let first = &answer.findings[0];
        assert!(
            first.title.contains("lease") && first.until.is_some(),
            "{first:#?}"
        );
    }

    #[test]
    fn only_faults_on_the_way_answer_and_every_hop_says_what_it_found() {
        let mut lab = Lab::new("AWS", Ipi);
        lab.add(lab.degraded(
            "insights",
            25,
            "write /var/lib/insights: no space left on device",
        ));
        let answer = asked(&lab, "login");
        assert_eq!(
            answer.findings[0].title,
            "Nothing fails now on the way of a login"
        );
        assert_eq!(answer.tables[0].rows[0].is_fine, Some(true));
        assert!(
            answer.tables[0].rows[0].cells[2].starts_with("Operator authentication is available")
        );

        lab.add(lab.unavailable(
            "authentication",
            25,
            "x509: certificate has expired or is not yet valid",
        ));
        let answer = asked(&lab, "login");
        assert!(
            answer.findings[0].is_root_cause() && answer.findings[0].title.contains("expired"),
            "{:#?}",
            answer.findings
        );
        assert_eq!(answer.tables[0].rows[0].is_fine, Some(false));
    }
}
