//! How the parts of a finding are worded, alike on the page and in every export.

use crate::{Certainty, Finding};
use crate::{Severity, Topic};

/// A piece of a next step.
pub enum Piece<'a> {
    Prose(&'a str),
    Command(&'a str),
}

/// Splits a next step at its backticks.
pub fn pieces(step: &str) -> impl Iterator<Item = Piece<'_>> {
    let piece = |(index, text)| {
        if index % 2 == 1 {
            Piece::Command(text)
        } else {
            Piece::Prose(text)
        }
    };
    step.split('`')
        .enumerate()
        .filter(|(_, text)| !text.trim_matches([' ', '.', ':', ',']).is_empty())
        .map(piece)
}

/// What the head of a chain is called: an item of the review by its topic, and a cause by how sure it is.
pub fn label(root: &Finding) -> &'static str {
    match (root.topic, root.certainty) {
        (Some(Topic::Support), _) => "Support",
        (Some(Topic::Resilience), _) => "Resilience",
        (Some(Topic::Capacity), _) => "Capacity",
        (Some(Topic::Access), _) => "Access",
        (Some(Topic::Update), _) => "Before the update",
        (Some(Topic::Insights), _) => "Insights",
        (_, Certainty::Symptom) if root.severity == Severity::Info => "On record",
        (_, Certainty::Established) if root.severity == Severity::Info => "Cause",
        (_, Certainty::Likely) if root.severity == Severity::Info => "Likely cause",
        (_, Certainty::Established) => "Root cause",
        (_, Certainty::Likely) => "Likely root cause",
        (_, Certainty::Suspected) => "Suspected cause",
        (_, Certainty::Symptom) => "Cause not in the input",
    }
}

/// The end of a long path, which is the part that tells files apart.
pub fn short_path(path: &str) -> &str {
    [
        "namespaces/",
        "cluster-scoped-resources/",
        "host_service_logs/",
    ]
    .iter()
    .find_map(|start| path.find(start))
    .map_or(path, |at| &path[at..])
}
