//! Turns the stand-ins in an assistant's arguments back into names, and keeps it from confirming a real one.

use regex::{Captures, regex};
use report::anonymous::StandIns;
use rmcp::model::JsonObject;
use serde_json::Value;

/// The tools compare these with text that has its stand-ins.
const COMPARED_AS_SHOWN: [&str; 3] = ["pattern", "path", "filter"];
/// These hold paths of fields, which may look like domains. Only the values in them can be names.
const WITH_PATHS: [&str; 3] = ["fields", "output", "sort_by"];

/// The words of a question that an answer would not show. Each is replaced by a word that no gather has, so that a right
/// guess is answered as a wrong one is.
#[derive(Default)]
pub(super) struct Guesses(Vec<String>);

impl Guesses {
    pub(super) fn taken_from(arguments: &mut JsonObject, stand_ins: &mut StandIns) -> Self {
        let mut guesses = Self::default();
        for (name, value) in arguments {
            let Value::String(text) = value else { continue };
            if name == "kind"
                && let Some((kind, object)) = text.split_once('/')
            {
                *text = format!(
                    "{}/{}",
                    stand_ins.taken_out(kind),
                    guesses.translated(object, false, stand_ins)
                );
            } else if name == "kind" {
                *text = stand_ins.taken_out(text);
            } else if !COMPARED_AS_SHOWN.contains(&name.as_str()) {
                *text = guesses.translated(text, WITH_PATHS.contains(&name.as_str()), stand_ins);
            }
        }
        guesses
    }

    fn translated(&mut self, text: &str, has_paths: bool, stand_ins: &mut StandIns) -> String {
        let word = |found: &Captures| {
            let (lead, word) = (&found[1], &found[2]);
            let real = stand_ins.taken_out(word);
            if (has_paths && lead.is_empty()) || stand_ins.put_in(&real) == word {
                return format!("{lead}{real}");
            }
            self.0.push(word.to_owned());
            format!("{lead}{}", placeholder(self.0.len() - 1))
        };
        regex!(r#"([="'] *|)([A-Za-z0-9][\w.:@%-]*)"#)
            .replace_all(text, word)
            .into_owned()
    }

    /// `answer` with the words as they were typed, where it repeats the question.
    pub(super) fn put_back(&self, answer: String) -> String {
        let words = self.0.iter().enumerate();
        words.fold(answer, |answer, (number, word)| {
            answer.replace(&placeholder(number), word)
        })
    }
}

fn placeholder(number: usize) -> String {
    format!("absent{number}word")
}
