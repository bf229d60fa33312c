//! What a change changed, as far as its source kept that. Credentials are masked before any two texts are compared.

use std::collections::BTreeSet;

use diagnose::join::evidence::changes::{Change, Record};
use model::{
    ObjectRef,
    store::Stored,
    text::{diff, indent, redact::redact},
};

use super::{machine_config::Part, objects::Objects};

const MOST_LINES: usize = 60;

impl Objects<'_, '_> {
    /// A diff for each part that differs, by the part's name.
    pub fn differences(self, change: &Change) -> Vec<(String, String)> {
        match change.record {
            Record::Nothing => Vec::new(),
            Record::Versions { old, new } => vec![(
                "Version".to_owned(),
                diff::unified(old.unwrap_or_default(), new),
            )],
            Record::Fields(fields) => {
                vec![(
                    "Fields that it set, as they are now".to_owned(),
                    self.owned(&change.object, fields),
                )]
            }
            Record::Copies { old, new } if &*new.id().kind.name == "ReplicaSet" => {
                let template = |set: Option<Stored>| {
                    set.map(|set| self.section(&set.id(), &["spec", "template"]))
                        .unwrap_or_default()
                };
                vec![(
                    "Pod template".to_owned(),
                    diff::unified(&template(old), &template(Some(new))),
                )]
            }
            Record::Copies { old, new } => {
                let [old, new] = [old, Some(new)].map(|config| {
                    config
                        .and_then(|config| self.machine_config(&config.id()))
                        .unwrap_or_default()
                });
                let masked = |part: Option<&Part>| {
                    part.map(|part| Part {
                        attributes: part.attributes.clone(),
                        text: redact(&part.text).into_owned(),
                    })
                    .unwrap_or_default()
                };
                let names: BTreeSet<&String> = old
                    .keys()
                    .chain(new.keys())
                    .filter(|name| old.get(*name) != new.get(*name))
                    .collect();
                names
                    .into_iter()
                    .map(|name| {
                        (
                            name.clone(),
                            masked(old.get(name)).diff(&masked(new.get(name))),
                        )
                    })
                    .collect()
            }
        }
    }

    /// The values before the change are not kept anywhere.
    fn owned(self, id: &ObjectRef, fields: &[String]) -> String {
        let yaml = self.masked_yaml(id);
        let of_field = |field: &String| {
            let value = under(&yaml, &field.split('.').collect::<Vec<_>>());
            let lines: Vec<&str> = value.lines().take(MOST_LINES).collect();
            match lines[..] {
                [] => format!("+{field}\n"),
                [only] => format!("+{}\n", redact(&format!("{field}: {}", only.trim()))),
                _ => {
                    format!("+{field}:\n")
                        + &lines
                            .iter()
                            .map(|line| format!("+{line}\n"))
                            .collect::<String>()
                }
            }
        };
        fields.iter().map(of_field).collect()
    }

    fn section(self, id: &ObjectRef, path: &[&str]) -> String {
        let text = under(&self.masked_yaml(id), path);
        // It differs between any two revisions.
        text.lines()
            .filter(|line| !line.contains("pod-template-hash"))
            .map(|line| format!("{line}\n"))
            .collect()
    }

    fn masked_yaml(self, id: &ObjectRef) -> String {
        let pieces = self
            .yaml(id)
            .into_iter()
            .filter(|piece| piece.folded_key.is_none());
        pieces.map(|piece| piece.masked + "\n").collect()
    }
}

/// The text of block YAML under these keys.
fn under(yaml: &str, path: &[&str]) -> String {
    let Some((key, deeper)) = path.split_first() else {
        return yaml.to_owned();
    };
    let margin = indent(yaml.trim_start_matches("---\n").as_bytes());
    let start = format!("{:margin$}{key}:", "");
    let mut lines = yaml.lines().skip_while(|line| !line.starts_with(&start));
    let inline = lines
        .next()
        .map(|line| line[start.len()..].trim())
        .filter(|value| !value.is_empty());
    let is_inside = |line: &&str| {
        line.is_empty()
            || indent(line.as_bytes()) > margin
            || line
                .get(margin..)
                .is_some_and(|rest| rest.starts_with("- "))
    };
    under(
        &inline
            .into_iter()
            .chain(lines.take_while(is_inside))
            .map(|line| format!("{line}\n"))
            .collect::<String>(),
        deeper,
    )
}
