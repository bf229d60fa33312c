//! Answers "why" for an object, a time or a symptom.
//!
//! A question only picks observations. Those of the present come from the verdict's investigation, and `past` adds those
//! that have ended and gives them to the same one.

mod answer;
mod hops;
mod incidents;
mod object;
mod past;
mod routers;
mod symptoms;
mod targets;
mod time;
mod update_time;
mod way;

use std::sync::Arc;

pub use answer::Answer;
pub use incidents::incidents;
use model::{Event, ObjectRef, text::time::Time};

use crate::{Case, rules::Rule, window::Window};
pub use symptoms::Symptom;

/// The names under which answers are reported.
pub(crate) const RULES: &[Rule] = &[
    past::containers::RULE,
    past::operators::RULE,
    past::boots::RULE,
    past::events::RULE,
    past::changes::RULE,
    incidents::RULE,
    routers::RULE,
    targets::RULE,
    update_time::RULE,
    answer::NOTHING,
];

pub enum Question {
    Object(ObjectRef),
    Time(Time, Time),
    Symptom(&'static Symptom),
}

/// Reads again what the first pass has not kept.
pub trait Rereader {
    /// The path and the text of each file whose path ends so.
    fn files(&self, ending: &str) -> Vec<(Arc<str>, String)>;

    /// Also the Normal ones.
    fn events_about(&self, about: &ObjectRef) -> Vec<Event>;
}

pub fn answer(case: &Case, question: &Question, rereader: &dyn Rereader) -> Answer {
    match question {
        Question::Object(object) => object::answer(case, object, rereader),
        Question::Time(from, to) => time::answer(
            case,
            Window {
                from: *from,
                to: *to,
            },
        ),
        Question::Symptom(symptom) => way::answer(case, symptom, rereader),
    }
}
