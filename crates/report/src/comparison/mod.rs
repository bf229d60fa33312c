//! What differs between two gathers. It is carried in a [`Report`], so that it is shared and
//! exported like a verdict.

pub mod outline;
mod overview;
mod timeline;

use std::collections::BTreeSet;

use model::{
    GapKind, KindRef, ObjectRef,
    text::{
        holds,
        words::{agree, count, list},
    },
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Facts, Finding, State, Timeline, Verdict};
use crate::{Report, Severity, notes::Notes};

/// The version of the saved format. It is the value of the first field, `comparison`.
const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Comparison {
    pub before: Facts,
    pub after: Facts,
    /// Of two different clusters, only the configuration is compared.
    pub is_same_cluster: bool,
    pub findings: Findings,
    /// Versions, operators, hosts and configuration.
    pub overview: Vec<Difference>,
    pub objects: Vec<ObjectChange>,
    pub replaced: Vec<Replacement>,
    /// What only one side has collected.
    pub not_compared: Vec<String>,
    /// Why what one side lacks may still be in its cluster.
    pub warnings: Vec<String>,
    /// Whether the later input is partial. A finding that it lacks may then still be there.
    pub is_after_partial: bool,
    /// How many objects that differ a filter has left out.
    pub filtered_out: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Findings {
    pub new: Vec<Finding>,
    pub gone: Vec<Finding>,
    /// The findings that both sides have, as the later one words them.
    pub same: Vec<Finding>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Difference {
    pub topic: String,
    pub name: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Added,
    Removed,
    #[default]
    Changed,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ObjectChange {
    pub subject: String,
    /// In full, as a finding's `objects` are.
    pub object: String,
    pub change: Change,
    pub fields: Vec<FieldChange>,
}

/// Of a text of several lines, or a long list, only the lines or items that differ are given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct FieldChange {
    pub path: String,
    pub before: Value,
    pub after: Value,
}

/// Pods or Jobs that took the place of their like.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Replacement {
    /// Such as `Pod/shop/cart-*`.
    pub subject: String,
    pub count: usize,
}

/// What `mustsee diff --json` prints.
#[derive(Serialize, Deserialize)]
struct Saved {
    comparison: u32,
    #[serde(flatten)]
    own: Comparison,
    timeline: Timeline,
    /// For stand-ins that are asked for after it was saved.
    #[serde(default)]
    private_names: Vec<String>,
    stand_ins: Option<String>,
    #[serde(default, rename = "case", skip_serializing_if = "Notes::is_empty")]
    notes: Notes,
}

/// Which objects to show. What is empty does not narrow.
#[derive(Default)]
pub struct ObjectFilter<'f> {
    pub kinds: Vec<&'f str>,
    pub namespace: &'f str,
    pub change: &'f str,
    /// In the name, a path or a value.
    pub text: &'f str,
}

impl Change {
    pub fn word(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Changed => "changed",
        }
    }
}

impl ObjectChange {
    pub fn id(&self) -> ObjectRef {
        ObjectRef::parse(if self.object.is_empty() {
            &self.subject
        } else {
            &self.object
        })
    }

    /// `is_called` says whether a word names a kind.
    pub fn passes(&self, filter: &ObjectFilter, is_called: fn(&KindRef, &str) -> bool) -> bool {
        let id = self.id();
        let holds_text = |field: &FieldChange| holds(&field.as_diff(), filter.text);
        (filter.kinds.is_empty() || filter.kinds.iter().any(|word| is_called(&id.kind, word)))
            && ["", id.namespace()].contains(&filter.namespace)
            && ["", self.change.word()].contains(&filter.change)
            && (filter.text.is_empty()
                || holds(&self.subject, filter.text)
                || self.fields.iter().any(holds_text))
    }
}

impl FieldChange {
    /// A line that starts with `-` for each that it had, and one with `+` for each that it has.
    pub fn as_diff(&self) -> String {
        let side = |mark: char, value: &Value| match value {
            Value::Null => String::new(),
            Value::String(text) if text.contains('\n') => {
                format!("{mark} {}:\n", self.path)
                    + &text
                        .lines()
                        .map(|line| format!("{mark}   {line}\n"))
                        .collect::<String>()
            }
            Value::String(text) if !text.is_empty() => format!("{mark} {}: {text}\n", self.path),
            other => format!("{mark} {}: {other}\n", self.path),
        };
        side('-', &self.before) + &side('+', &self.after)
    }
}

impl Comparison {
    /// Compares everything but the objects, which reports do not hold.
    pub fn of_reports(before: &Report, after: &Report) -> Self {
        let (mut gone, mut findings) = (before.findings.clone(), Findings::default());
        for finding in after.findings.iter().cloned() {
            match gone.iter().position(|old| is_same_cause(old, &finding)) {
                Some(at) => {
                    gone.remove(at);
                    findings.same.push(finding);
                }
                None => findings.new.push(finding),
            }
        }
        let is_same_cluster = is_same_cluster(before, after);
        Self {
            before: before.cluster.clone(),
            after: after.cluster.clone(),
            is_same_cluster,
            findings: Findings { gone, ..findings },
            warnings: [("first", before), ("second", after)]
                .into_iter()
                .filter_map(|(side, report)| {
                    Some(format!(
                        "Only a part of the {side} was read: {}",
                        damage(report)?
                    ))
                })
                .collect(),
            is_after_partial: after.verdict.state == State::Partial
                || damage(after).is_some()
                || (after.hosts.is_empty() && !before.hosts.is_empty()),
            overview: overview::differences(before, after, is_same_cluster),
            ..Self::default()
        }
    }

    /// Whether the times of the two gathers do not say which came first.
    pub fn is_order_unknown(&self) -> bool {
        let times = self.before.gathered.zip(self.after.gathered);
        self.is_same_cluster && times.is_none_or(|(before, after)| before == after)
    }

    /// For sides that were put in order by their times: warns if that was a guess, and names their files.
    pub fn warn_of_order(&mut self, before: &Report, after: &Report) {
        if let (Some(before), Some(after)) =
            (before.input.opened.first(), after.input.opened.first())
            && self.is_order_unknown()
        {
            self.warnings.push(format!(
                "Their times do not say which gather is older, so the order is a guess: {} is taken as before, and {} as after.",
                before.name, after.name
            ));
        }
    }

    pub fn has_differences(&self) -> bool {
        let Findings { new, gone, .. } = &self.findings;
        !(new.is_empty()
            && gone.is_empty()
            && self.overview.is_empty()
            && self.objects.is_empty()
            && self.replaced.is_empty())
    }

    fn headline(&self) -> String {
        let alarms = |all: &[Finding]| all.iter().filter(|one| one.is_root_cause()).count();
        let (new, gone, objects) = (
            alarms(&self.findings.new),
            alarms(&self.findings.gone),
            self.objects.len(),
        );
        let fate = if self.is_after_partial {
            "not seen in a partial input"
        } else {
            "gone"
        };
        let parts = [
            (new > 0).then(|| count(new, "new root cause")),
            (gone > 0).then(|| format!("{} {fate}", count(gone, "root cause"))),
            (objects > 0).then(|| {
                format!(
                    "{} that {}",
                    count(objects, "object"),
                    agree(objects, "differs", "differ")
                )
            }),
        ];
        match parts.into_iter().flatten().collect::<Vec<_>>() {
            parts if !parts.is_empty() => list(&parts, 3),
            _ if self.has_differences() => "The same root causes, and some differences".to_owned(),
            _ if self.filtered_out > 0 => "Nothing that passes the filter differs".to_owned(),
            _ if self.not_compared.is_empty() => "Nothing differs".to_owned(),
            _ => "Nothing differs in what both have collected".to_owned(),
        }
    }

    /// Wraps the comparison in a report, with the joined timeline and with the private names of
    /// both sides, which anonymising needs.
    pub fn into_report(self, before: &Report, after: &Report) -> Report {
        let mut report = Report {
            timeline: if self.is_same_cluster {
                timeline::joined(before, after)
            } else {
                Timeline::default()
            },
            hosts: [&before.hosts[..], &after.hosts].concat(),
            private_names: [&before.private_names[..], &after.private_names].concat(),
            ..Report::default()
        };
        report.input.clusters = [&before.input.clusters[..], &after.input.clusters].concat();
        report.input.opened = [&before.input.opened[..], &after.input.opened].concat();
        self.within(report)
    }

    fn within(self, report: Report) -> Report {
        let verdict = Verdict {
            headline: self.headline(),
            ..Verdict::default()
        };
        let report = Report {
            version: super::VERSION,
            verdict,
            cluster: self.after.clone(),
            ..report
        };
        Report {
            comparison: Some(self.into()),
            ..report
        }
    }

    /// Turns maps and lists into text. Anonymising changes only texts, and would miss a private
    /// name that is the key of a map.
    pub(super) fn with_values_as_text(&mut self) {
        let values = self
            .objects
            .iter_mut()
            .flat_map(|object| &mut object.fields)
            .flat_map(|field| [&mut field.before, &mut field.after]);
        values
            .filter(|value| value.is_object() || value.is_array())
            .for_each(|value| *value = value.to_string().into());
    }

    pub(super) fn all_findings(&mut self) -> impl Iterator<Item = &mut Finding> {
        let Findings { new, gone, same } = &mut self.findings;
        new.iter_mut().chain(gone).chain(same)
    }

    pub(super) fn json(&self, within: &Report) -> String {
        let stand_ins = within.stand_in_notice().map(str::to_owned);
        let mut private_names: BTreeSet<String> = within.private_names.iter().cloned().collect();
        if stand_ins.is_none() {
            private_names.extend(within.hosts.iter().map(|host| host.name.clone()));
        }
        let saved = Saved {
            comparison: VERSION,
            own: self.clone(),
            timeline: within.timeline.clone(),
            private_names: private_names.into_iter().collect(),
            stand_ins,
            notes: within.notes.clone(),
        };
        serde_json::to_string_pretty(&saved).unwrap_or_default() + "\n"
    }

    /// None if it is damaged, or of a later version.
    pub(super) fn open(json: &[u8]) -> Option<Report> {
        let Saved {
            own,
            timeline,
            private_names,
            stand_ins,
            notes,
            ..
        } = serde_json::from_slice(json)
            .ok()
            .filter(|saved: &Saved| saved.comparison <= VERSION)?;
        Some(own.within(Report {
            timeline,
            private_names,
            stand_ins,
            notes,
            ..Report::default()
        }))
    }
}

/// The gap that says an archive is truncated or corrupt, if there is one.
pub fn damage(report: &Report) -> Option<&String> {
    report
        .gaps_of(GapKind::Unreadable)
        .find(|gap| crate::is_of_an_archive(gap))
}

fn is_same_cause(a: &Finding, b: &Finding) -> bool {
    let by_title = |old: &Finding, new: &Finding| old.fingerprint == new.title_fingerprint();
    let is_note = |one: &Finding| one.severity == Severity::Info;
    // A note that has become an alarm is news.
    is_note(a) == is_note(b) && (a.fingerprint == b.fingerprint || by_title(a, b) || by_title(b, a))
}

/// Goes by id, then by name, then by a shared host. Without any of these, they count as one
/// cluster.
fn is_same_cluster(a: &Report, b: &Report) -> bool {
    let stated = |fact: fn(&Facts) -> Option<&String>| {
        fact(&a.cluster).zip(fact(&b.cluster)).map(|(a, b)| a == b)
    };
    let share_a_host = || {
        a.hosts.is_empty()
            || b.hosts.is_empty()
            || a.hosts
                .iter()
                .any(|own| b.hosts.iter().any(|its| own.name == its.name))
    };
    stated(|facts| facts.id.as_ref())
        .or_else(|| stated(|facts| facts.name.as_ref()))
        .unwrap_or_else(share_a_host)
}
