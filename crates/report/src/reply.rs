//! A case as a letter to the cluster's owner, who knows nothing of this tool.

use model::text::{
    holds_any,
    words::{count, list},
};
use model::{Kind, ObjectRef};
use std::collections::BTreeSet;

use crate::{
    Certainty, Finding, Report, Severity, State, Topic,
    chain::{Link, chains},
    markup::Markup,
    notes::Judged,
    plain, plain_words, update,
};

const MOST_CAUSES: usize = 4;

/// A sentence with one of these speaks of how the cause was found, or to whoever uses this tool.
const OF_THE_TOOL: &[&str] = &[
    "mustsee",
    "CI's ",
    "the input",
    "this paste",
    "in the gather",
    "open that here",
    "open it here",
    "open its",
];

pub(crate) fn render(report: &Report) -> String {
    let mut all = chains(&report.findings);
    let is_review = report.question.as_deref() == Some(update::QUESTION)
        || all.iter().any(|chain| is_of_the_review(chain.finding));
    let nothing = all
        .first()
        .map(|chain| chain.finding)
        .filter(|first| first.says_nothing());
    // Beside the answer itself, only what fails is worth the owner's time.
    if report.question.is_some() && !is_review {
        let first = all
            .first()
            .map(|chain| chain.finding)
            .filter(|first| !first.says_nothing())
            .map(|first| &first.id);
        all.retain(|chain| chain.finding.is_root_cause() || Some(&chain.finding.id) == first);
    }
    let more = if is_review {
        Vec::new()
    } else {
        all.split_off(all.len().min(MOST_CAUSES))
    };
    plain::written(|out| {
        out.heading(3, "What we found");
        if let Some(notice) = report.stand_in_notice() {
            out.paragraph(notice);
        }
        report
            .notes
            .own_cause
            .lines()
            .for_each(|line| out.paragraph(line));
        out.paragraph(&opening(report, all.len() + more.len(), is_review));
        if let Some(nothing) = nothing {
            out.paragraph(&format!("{}.", nothing.title));
        }
        if all.is_empty() {
            let incidents: Vec<String> = report.incidents().map(Finding::with_period).collect();
            crate::markup::section(
                out,
                3,
                "What went wrong earlier, and is over",
                incidents.iter().map(|one| (0, &**one)).collect(),
            );
        }
        let mut told = BTreeSet::new();
        for (number, chain) in (1..).zip(&all) {
            let number = if all.len() > 1 {
                format!("{number}. ")
            } else {
                String::new()
            };
            out.heading(
                3,
                &format!(
                    "{number}{}: {}",
                    standing(report, chain.finding),
                    chain.finding.title
                ),
            );
            cause(chain, &mut told, out);
        }
        crate::markup::section(
            out,
            3,
            "Also failing",
            more.iter()
                .take(10)
                .map(|chain| (0, &*chain.finding.title))
                .collect(),
        );
        report.tables.iter().for_each(|table| table.write(out));
        if !is_review {
            out.heading(3, "What to send next");
            out.list(
                &to_send(report, &all)
                    .iter()
                    .map(|line| (0, &**line))
                    .collect::<Vec<_>>(),
            );
        }
    })
}

fn is_of_the_review(finding: &Finding) -> bool {
    finding.topic.is_some_and(Topic::is_of_the_review)
}

fn opening(report: &Report, causes: usize, is_review: bool) -> String {
    let of_cluster = report
        .cluster
        .name
        .as_ref()
        .map(|name| format!(" of cluster {name}"))
        .unwrap_or_default();
    let of_time = report
        .cluster
        .gathered
        .map(|time| format!(" from {}", time.spoken()))
        .unwrap_or_default();
    let result = match causes {
        _ if report.question.as_deref() == Some(update::QUESTION) => {
            format!("{}.", report.verdict.headline)
        }
        _ if is_review => format!(
            "We advise you to look at {}, the most pressing first.",
            count(causes, "point")
        ),
        0 if report.notes.ruled_out().next().is_some() || report.verdict.state == State::Faulty => {
            "We have not found the cause in it yet.".to_owned()
        }
        0 if report.verdict.state == State::Partial => {
            "It shows no fault, but it covers only a part of the cluster.".to_owned()
        }
        0 => "It shows no fault at that time.".to_owned(),
        1 => String::new(),
        several => format!("It shows {several} separate things."),
    };
    format!("We have looked at the data{of_cluster}{of_time}. {result}")
}

fn standing(report: &Report, root: &Finding) -> &'static str {
    match root.certainty {
        _ if is_of_the_review(root) => report.label(root),
        Certainty::Symptom if root.severity == Severity::Info => "What happened",
        Certainty::Symptom => "What fails",
        _ if report.judged(root) == Some(Judged::Confirmed) => "The cause",
        Certainty::Established => "The cause",
        Certainty::Likely => "The likely cause",
        Certainty::Suspected => "A possible cause",
    }
}

/// `told` has the symptoms that an earlier cause has listed.
fn cause(chain: &Link, told: &mut BTreeSet<String>, out: &mut dyn Markup) {
    let root = chain.finding;
    let period = match (root.period(), root.until) {
        (Some(period), Some(_)) => format!(" This was {period}."),
        (Some(period), None) => format!(" It has been so {period}."),
        (None, _) => String::new(),
    };
    out.paragraph(format!("{}{period}", for_the_owner(&plain_words::summary(root))).trim());
    if !root.objects.is_empty() {
        out.paragraph(&format!("It concerns {}.", by_kind(&root.objects)));
    }
    crate::markup::section(
        out,
        4,
        "What the cluster reports",
        error(root).into_iter().map(|error| (1, error)).collect(),
    );
    if let [header, rows @ ..] = &root.table[..] {
        out.table(&header.iter().map(String::as_str).collect::<Vec<_>>(), rows);
    }
    let followers = chain.followers();
    crate::markup::section(
        out,
        4,
        "What follows from it",
        followers
            .iter()
            .take(4)
            .filter(|one| told.insert(one.id.clone()))
            .map(|one| (1, &*one.title))
            .collect(),
    );
    let later = chain.later_advice();
    let advised = || [root].into_iter().chain(&later);
    let steps: Vec<String> = advised()
        .flat_map(|one| &one.next_steps)
        .filter(|step| !holds_any(step, OF_THE_TOOL))
        .cloned()
        .collect();
    if !steps.is_empty() {
        out.heading(4, "What to do");
        let mut seen = BTreeSet::new();
        advised()
            .flat_map(|one| &one.cautions)
            .filter(|caution| seen.insert(*caution))
            .for_each(|caution| out.caution(caution));
        out.steps(&steps);
    }
    if let Some(link) = &root.link {
        out.paragraph("More on this:");
        out.link(link);
    }
}

/// A line of YAML or JSON tells nothing by itself, but one of a log does.
fn error(root: &Finding) -> Option<&str> {
    let of_a_log = || {
        root.evidence
            .iter()
            .find(|one| one.path.ends_with(".log"))
            .map(|one| &*one.quote)
    };
    root.error.as_deref().or_else(of_a_log)
}

/// Such as "the Machine objects a and b in openshift-machine-api, and the Node a".
fn by_kind(objects: &[ObjectRef]) -> String {
    let alike = objects.chunk_by(|a, b| (&a.kind, &a.namespace) == (&b.kind, &b.namespace));
    let worded = |alike: &[ObjectRef]| {
        let names: Vec<&str> = alike.iter().map(|one| &*one.name).collect();
        let namespace = match &alike[0].namespace {
            Some(namespace) if !alike[0].kind.is(Kind::Node) => format!(" in {namespace}"),
            _ => String::new(),
        };
        let plural = if names.len() > 1 { " objects" } else { "" };
        format!(
            "the {}{plural} {}{namespace}",
            alike[0].kind.name,
            list(&names, 3)
        )
    };
    alike.take(3).map(worded).collect::<Vec<_>>().join(", and ")
}

fn for_the_owner(text: &str) -> String {
    text.split_inclusive(". ")
        .filter(|sentence| !holds_any(sentence, OF_THE_TOOL))
        .collect::<String>()
        .trim()
        .to_owned()
}

fn to_send(report: &Report, chains: &[Link]) -> Vec<String> {
    let roots = || chains.iter().map(|chain| chain.finding);
    let open = roots()
        .flat_map(|root| &root.alternatives)
        .filter(|one| one.is_open());
    let mut lines: Vec<String> = open
        .filter_map(|one| {
            Some(format!(
                "The output of `{}`, to check this possibility: {}.",
                one.test.as_ref()?,
                one.title
            ))
        })
        .take(4)
        .collect();
    let is_before_cluster = !report.has_cluster()
        && roots()
            .flat_map(|root| &root.next_steps)
            .any(|step| step.contains("openshift-install"));
    let collection = if is_before_cluster {
        "the installer's log, and the bundle from `openshift-install gather bootstrap`"
    } else if report.cluster.is_plain_kubernetes() {
        "what `kubectl cluster-info dump -A --output-directory dump` collects"
    } else {
        "what `oc adm must-gather` collects"
    };
    let is_open = roots().any(|root| !root.certainty.is_sure() && report.judged(root).is_none());
    lines.push(if roots().all(|root| root.next_steps.is_empty()) {
        format!("If something still goes wrong: what and when, and {collection} while it does.")
    } else if is_open {
        format!("The output of the commands above, and {collection}.")
    } else {
        format!("If the trouble goes on after these steps, their output, and {collection}.")
    });
    lines
}
