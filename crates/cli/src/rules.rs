//! Loads signature packs, and lists and explains rules.

use std::{collections::BTreeMap, path::PathBuf};

use clap::Args;
use diagnose::{
    rules,
    signatures::{Signature, Signatures, for_platform, outline},
};
use model::text::excerpt::clip;
use report::Failure;

use super::inputs;

#[derive(Args, Clone, Default)]
pub(crate) struct Packs {
    /// Add a signature pack. May be given several times
    #[arg(long, value_name = "FILE")]
    pub signatures: Vec<PathBuf>,
    /// Go by the cluster's state and your own packs alone
    #[arg(long)]
    pub no_built_in_signatures: bool,
}

impl Packs {
    pub(crate) fn signatures(&self) -> Result<Signatures, Failure> {
        let mut signatures = if self.no_built_in_signatures {
            Signatures::default()
        } else {
            Signatures::built_in()
        };
        for input in inputs::collect(&self.signatures)? {
            signatures
                .add_pack(&session::packs::text_of(&input))
                .map_err(|error| {
                    Failure::new(
                        format!("{} is no valid signature pack: {error}.", input.name),
                        "",
                    )
                })?;
        }
        Ok(signatures)
    }
}

fn worded(template: &str) -> String {
    clip(&outline(template), 1000)
}

pub(crate) fn list(signatures: &Signatures) -> String {
    let mut lines: BTreeMap<&str, String> = rules::all()
        .map(|rule| {
            (
                rule.name,
                clip(rule.explanation.split(". ").next().unwrap_or_default(), 110),
            )
        })
        .collect();
    for Signature { entry, pack, .. } in signatures.iter() {
        let from = pack
            .as_ref()
            .map(|pack| format!(" (pack {})", clip(pack, 60)))
            .unwrap_or_default();
        lines
            .entry(&entry.name)
            .or_insert_with(|| worded(&entry.title) + &from);
    }
    for rule in signatures.object_rules() {
        let from = rule
            .pack
            .as_ref()
            .map(|pack| format!(" (pack {})", clip(pack, 60)))
            .unwrap_or_default();
        lines
            .entry(&rule.definition.name)
            .or_insert_with(|| clip(&rule.definition.title, 200) + &from);
    }
    lines
        .iter()
        .map(|(name, line)| format!("{name:36} {line}\n"))
        .collect()
}

pub(crate) fn explain(signatures: &Signatures, name: &str) -> Result<String, Failure> {
    let of_rule = rules::all()
        .filter(|rule| rule.name == name)
        .map(|rule| format!("{}\n", textwrap::fill(rule.explanation, 100)));
    let of_signature = |Signature { entry, .. }: &Signature| {
        let quoted =
            |texts: &[String]| texts.iter().map(|text| clip(text, 300)).collect::<Vec<_>>();
        let advice = |texts: &[String]| {
            texts
                .iter()
                .filter_map(|text| Some(worded(&for_platform(text, None)?)))
                .collect()
        };
        let labelled = [
            ("Looks for", quoted(&entry.contains)),
            ("Example", quoted(&entry.examples)),
            ("Caution", advice(&entry.cautions)),
            ("Next step", advice(&entry.next_steps)),
        ];
        let lines = labelled.iter().flat_map(|(label, texts)| {
            texts.iter().map(move |text| format!("  {label}: {text}\n"))
        });
        format!(
            "{}\n{}\n{}",
            worded(&entry.title),
            textwrap::fill(&worded(&entry.summary), 100),
            lines.collect::<String>()
        )
    };
    let of_objects = signatures
        .object_rules()
        .iter()
        .map(|rule| &rule.definition)
        .filter(|rule| rule.name == name);
    let of_objects = of_objects.map(|rule| {
        format!(
            "{}\n  Kind: {}\n  When: {}\n",
            clip(&rule.title, 200),
            clip(&rule.kind, 200),
            clip(rule.when.get_ref(), 4000)
        )
    });
    let all: Vec<String> = of_rule
        .chain(of_objects)
        .chain(
            signatures
                .iter()
                .filter(|one| one.entry.name == name)
                .map(of_signature),
        )
        .collect();
    if all.is_empty() {
        Err(Failure::new(
            format!("There is no rule {name}."),
            "List them with --list-rules.",
        ))
    } else {
        Ok(all.join("\n"))
    }
}
