//! Collects the chains that answer a question, from several investigations.

use model::{ObjectRef, Place, text::words::count};
use report::{Certainty, Finding, Severity, Table, Topic};

use super::{
    past::{self, Pick},
    time::SLACK,
};
use crate::{
    Case, Draft,
    rank::{draft::Significance, finish, link::ancestors, policy},
    rules::Rule,
    window::Window,
};

pub(super) const NOTHING: Rule = Rule {
    name: "nothing-on-record",
    explanation: "The answer to a question for which nothing abnormal was found. It says what was looked at.",
    ..Rule::BASE
};

/// So many separate times are investigated.
pub(super) const MOST_TIMES: usize = 3;
const MOST_CHAINS: usize = 6;
const MOST_VICTIMS: usize = 12;

/// The first finding is the answer.
pub struct Answer {
    pub findings: Vec<Finding>,
    pub tables: Vec<Table>,
}

/// The drafts of an answer, in the order in which they are given.
#[derive(Default)]
pub(super) struct Chains(Vec<Draft>);

impl Chains {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds `root` and what follows from it. Of that, only the way to each of `wanted` is given, unless it is empty.
    pub(super) fn add(&mut self, drafts: &[Draft], root: usize, wanted: &[usize]) {
        let is_known = |known: &Draft| {
            let own = &drafts[root];
            (&known.finding.rule, &known.key) == (&own.finding.rule, &own.key)
                && (known.age == own.age || known.finding.until.is_none())
        };
        if self.0.iter().any(is_known)
            || self.0.iter().filter(|one| one.links.is_empty()).count() >= MOST_CHAINS
        {
            return;
        }
        let whole = policy::chain_from(root, &policy::victims(drafts));
        let is_on_the_way = |index: &usize| {
            wanted.is_empty()
                || wanted
                    .iter()
                    .any(|one| one == index || ancestors(drafts, *one).contains(index))
        };
        let kept: Vec<usize> = whole
            .iter()
            .copied()
            .filter(is_on_the_way)
            .take(1 + MOST_VICTIMS)
            .collect();
        let first = self.0.len();
        for &index in &kept {
            let mut draft = drafts[index].clone();
            if draft.is_young() && draft.finding.severity == Severity::Info {
                draft.finding.certainty = Certainty::Symptom;
            }
            draft.links.retain_mut(|link| {
                kept.iter()
                    .position(|&one| one == link.cause)
                    .map(|at| link.cause = first + at)
                    .is_some()
            });
            self.0.push(draft);
        }
        if whole.len() > kept.len() {
            self.0[first].remarks.push(format!(
                "It also explains {}, which this answer leaves out.",
                count(whole.len() - kept.len(), "other finding")
            ));
        }
    }

    pub(super) fn add_alone(&mut self, draft: Draft) {
        self.add(
            &[Draft {
                links: Vec::new(),
                ..draft
            }],
            0,
            &[],
        );
    }

    /// Adds the chains in which `is_wanted` picks something, in the order of `roots`.
    pub(super) fn add_leading_to(
        &mut self,
        drafts: &[Draft],
        roots: &[usize],
        is_wanted: impl Fn(&Draft) -> bool,
    ) {
        let victims = policy::victims(drafts);
        for &root in roots {
            let mut wanted = policy::chain_from(root, &victims);
            wanted.retain(|&index| is_wanted(&drafts[index]));
            if !wanted.is_empty() {
                self.add(drafts, root, &wanted);
            }
        }
    }

    /// Investigates the time of something that is over, and adds the chain that leads to it.
    ///
    /// `asked` are the objects of the question, `present` is the verdict's investigation, and `more` was observed besides.
    pub(super) fn add_happening(
        &mut self,
        case: &Case,
        happening: &Draft,
        asked: &[ObjectRef],
        present: &[Draft],
        more: &[Draft],
    ) {
        let Some(own) = Window::of(case, happening) else {
            return;
        };
        let subjects = [asked, &happening.subjects].concat();
        let pick = Pick {
            window: Window::at(own.from).widened(SLACK, SLACK),
            asked: &subjects,
            takes_others: true,
        };
        let drafts = past::investigate(case, pick, present, more.to_vec());
        let is_it = |draft: &Draft| {
            (&draft.finding.rule, &draft.key) == (&happening.finding.rule, &happening.key)
                && draft.age == happening.age
                && pick.concerns(draft)
        };
        self.add_leading_to(&drafts, &past::ranked(case, &drafts, pick.window), is_it);
    }

    /// Gives this answer if there is no other.
    pub(super) fn or_nothing<'p>(
        mut self,
        title: String,
        summary: &str,
        places: impl IntoIterator<Item = &'p Place>,
    ) -> Self {
        if self.is_empty() {
            self.add_alone(note(
                Draft::new(&NOTHING, title, summary)
                    .symptom()
                    .places(places),
            ));
        }
        self
    }

    pub(super) fn finish(mut self, case: &Case, tables: Vec<Table>) -> Answer {
        for draft in &mut self.0 {
            draft.finding.topic = Some(Topic::Answer);
        }
        Answer {
            findings: finish::findings(case, &self.0, &Vec::from_iter(0..self.0.len())),
            tables,
        }
    }
}

/// Makes it no alarm.
pub(super) fn note(mut draft: Draft) -> Draft {
    draft.finding.severity = Severity::Info;
    draft.significance(Significance::Note)
}

/// The roots of the verdict in their order, and apart from them all else that was observed of the present.
pub(super) fn alarms_and_others(drafts: &[Draft]) -> (Vec<usize>, Vec<usize>) {
    let mut roots = policy::order(drafts);
    roots.retain(|&index| drafts[index].links.is_empty());
    roots
        .into_iter()
        .partition(|&index| drafts[index].finding.severity != Severity::Info)
}

#[cfg(test)]
mod tests {
    use crate::{rules::check::*, why::Question};

    #[test]
    fn a_quiet_time_is_said_to_be_quiet() {
        let lab = Lab::new("AWS", Ipi);
        let answer = lab.why(Question::Time(lab.ago(100), lab.ago(100))).findings;
        assert_eq!(
            answer.iter().map(|one| &*one.rule).collect::<Vec<_>>(),
            ["nothing-on-record"]
        );
        assert!(answer[0].says_nothing());
    }
}
