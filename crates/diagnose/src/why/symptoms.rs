//! What users complain of, as `symptoms.toml` describes it.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::components::Component;

/// The keys are explained at the top of `symptoms.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Symptom {
    pub name: String,
    pub question: String,
    pub(crate) request: String,
    words: Vec<String>,
    pub(crate) way: Vec<Component>,
    #[serde(default)]
    pub(crate) rules: Vec<String>,
    pub(crate) reads: Option<Reading>,
    pub(crate) recalls: Option<Recall>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Recall {
    Boots,
    Ends,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Reading {
    Routers,
    Targets,
    UpdateTimes,
}

impl Symptom {
    pub fn all() -> &'static [Self] {
        #[derive(Deserialize)]
        struct File {
            symptom: Vec<Symptom>,
        }
        static FILE: LazyLock<File> = LazyLock::new(|| {
            toml::from_str(include_str!("../../symptoms.toml")).expect("a test parses it")
        });
        &FILE.symptom
    }

    /// The first whose name, or one of whose words, starts a word of `text`.
    pub fn in_words(text: &str) -> Option<&'static Self> {
        let spaced = format!(
            " {} ",
            text.to_lowercase()
                .replace(|c: char| !c.is_alphanumeric(), " ")
        );
        Self::all().iter().find(|symptom| {
            symptom
                .words
                .iter()
                .chain([&symptom.name])
                .any(|word| spaced.contains(&format!(" {word}")))
        })
    }
}
