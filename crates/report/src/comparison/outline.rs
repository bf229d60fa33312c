//! A comparison as headings, lists and diffs.

use model::text::words::{capitalised, list};

use super::{Difference, Replacement};
use crate::{
    Finding, Report, Severity,
    comparison::{Comparison, FieldChange},
    markup::{self, Markup},
    wording::label,
};

/// The most changed fields that are listed for one object. JSON has them all.
const MOST_FIELDS: usize = 40;

pub const OF_TWO_CLUSTERS: &str = "These are two different clusters, so only their configuration is compared, without what \
    differs by name, id or address.";

impl Comparison {
    /// Each list that has findings, under its heading.
    pub fn finding_lists(&self) -> impl Iterator<Item = (&'static str, &[Finding])> {
        let headings = if self.is_same_cluster {
            [
                "New",
                if self.is_after_partial {
                    "Not seen afterwards, where the input is partial"
                } else {
                    "Gone"
                },
                "Still there",
            ]
        } else {
            ["Only in the second", "Only in the first", "In both"]
        };
        headings
            .into_iter()
            .zip([
                &self.findings.new[..],
                &self.findings.gone,
                &self.findings.same,
            ])
            .filter(|(_, all)| !all.is_empty())
    }

    pub fn sides(&self) -> [(&'static str, String); 2] {
        let [first, second] = if self.is_same_cluster {
            ["Before", "After"]
        } else {
            ["First", "Second"]
        };
        [
            (first, self.before.phrases().join(" · ")),
            (second, self.after.phrases().join(" · ")),
        ]
    }

    /// Hosts that changed alike share a row, since there can be hundreds.
    pub fn overview_rows(&self) -> Vec<[String; 4]> {
        let are_alike = |a: &Difference, b: &Difference| {
            a.topic == "Host" && (&a.topic, &a.before, &a.after) == (&b.topic, &b.before, &b.after)
        };
        let side = |value: &Option<String>| value.clone().unwrap_or("(none)".to_owned());
        let row = |alike: &[Difference]| {
            let (first, names) = (&alike[0], Vec::from_iter(alike.iter().map(|one| &one.name)));
            [
                first.topic.clone(),
                list(&names, 4),
                side(&first.before),
                side(&first.after),
            ]
        };
        self.overview.chunk_by(are_alike).map(row).collect()
    }
}

impl Replacement {
    pub fn sentence(&self) -> String {
        format!("{}: {} replaced", self.subject, self.count)
    }
}

pub fn standing(finding: &Finding) -> &'static str {
    match finding.severity {
        Severity::Info => "Note",
        _ if finding.is_root_cause() => label(finding),
        _ => "Symptom",
    }
}

pub(crate) fn write(report: &Report, comparison: &Comparison, out: &mut dyn Markup) {
    let section = |out: &mut dyn Markup, heading: &str, items: Vec<String>| {
        markup::section(
            out,
            3,
            heading,
            items.iter().map(|item| (0, &**item)).collect(),
        );
    };
    out.heading(2, &report.verdict.headline);
    let sides = comparison.sides();
    sides
        .iter()
        .for_each(|(side, facts)| out.paragraph(&format!("{side}: {facts}")));
    report
        .stand_in_notice()
        .into_iter()
        .chain(comparison.warnings.iter().map(String::as_str))
        .chain((!comparison.is_same_cluster).then_some(OF_TWO_CLUSTERS))
        .for_each(|note| out.paragraph(note));
    crate::notes::write(report, out);
    for (heading, findings) in comparison.finding_lists() {
        section(
            out,
            heading,
            findings
                .iter()
                .map(|one| format!("{}: {}", standing(one), one.title))
                .collect(),
        );
    }
    if !comparison.overview.is_empty() {
        out.heading(3, "Versions, operators, hosts and configuration");
        out.table(
            &["What", "Name", sides[0].0, sides[1].0],
            &comparison
                .overview_rows()
                .into_iter()
                .map(Vec::from)
                .collect::<Vec<_>>(),
        );
    }
    if !comparison.objects.is_empty() {
        out.heading(3, "Objects");
    }
    for object in &comparison.objects {
        out.heading(
            4,
            &format!("{} {}", capitalised(object.change.word()), object.subject),
        );
        if !object.fields.is_empty() {
            let more = object
                .fields
                .get(MOST_FIELDS)
                .map(|_| format!("… and {} more fields\n", object.fields.len() - MOST_FIELDS));
            out.diff(
                &object
                    .fields
                    .iter()
                    .take(MOST_FIELDS)
                    .map(FieldChange::as_diff)
                    .chain(more)
                    .collect::<String>(),
            );
        }
    }
    section(
        out,
        "Replaced by their like",
        comparison
            .replaced
            .iter()
            .map(Replacement::sentence)
            .collect(),
    );
    section(out, "Not compared", comparison.not_compared.clone());
    section(out, "Left out to fit in a link", report.left_out.clone());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hosts_that_changed_alike_share_a_row() {
        let new = |topic: &str, name: &str| Difference {
            topic: topic.into(),
            name: name.into(),
            before: None,
            after: Some("new".into()),
        };
        let overview = ["dns", "etcd"]
            .map(|name| new("Operator", name))
            .into_iter()
            .chain(["a", "b", "c", "d", "e"].map(|name| new("Host", name)))
            .collect();
        let names: Vec<String> = Comparison {
            overview,
            ..Comparison::default()
        }
        .overview_rows()
        .into_iter()
        .map(|[_, name, ..]| name)
        .collect();
        assert_eq!(names, ["dns", "etcd", "a, b, c and 2 more"]);
    }
}
