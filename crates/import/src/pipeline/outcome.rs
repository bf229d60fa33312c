//! What became of one file.

use model::Gap;

use super::facts::{Facts, unreadable};

pub enum Outcome {
    Read,
    /// With something wrong, to complete a sentence that starts with the path.
    Partly(String),
    Unreadable(String),
    /// It gives no facts, but may say what was not collected.
    Lacking(Option<Gap>),
    /// It holds no cluster data.
    Stray(String),
}

impl Outcome {
    pub(crate) fn has_facts(&self) -> bool {
        matches!(self, Self::Read | Self::Partly(_))
    }

    pub(crate) fn note_in(self, facts: &mut Facts, path: &str, is_picked: bool) {
        match self {
            Self::Read => {}
            Self::Lacking(gap) => facts.gaps.extend(gap),
            Self::Stray(problem) if !is_picked => facts.strays.push(unreadable(path, &problem)),
            Self::Partly(problem) | Self::Unreadable(problem) | Self::Stray(problem) => {
                facts.gaps.push(unreadable(path, &problem))
            }
        }
    }
}
