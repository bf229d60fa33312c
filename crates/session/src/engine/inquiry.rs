//! Answers "why", and makes the review and the checklist, each as a report of its own.

use diagnose::{Case, review, why};
use model::text::time::{DAY, HOUR, MINUTE, Time};
use report::{Failure, Inquiry, Report, update};

use super::Engine;
use crate::{build, explore::Explorer, query::question};

impl Engine {
    /// `explorer` has the gather that was last reported.
    pub fn answer(&mut self, inquiry: &Inquiry, explorer: &Explorer) -> Result<Report, Failure> {
        let question = match inquiry {
            Inquiry::Words { text, namespace } => {
                question::in_words(explorer.objects(), text, namespace)?
            }
            Inquiry::Time(from, to) => why::Question::Time(*from, *to),
            Inquiry::Review => return self.review(explorer.report()),
            Inquiry::Update => {
                let checklist = update::checklist(explorer.report(), self.focus.update_to);
                return Ok(checklist.possible()?.as_report(explorer.report()));
            }
        };
        if let why::Question::Time(from, to) = question {
            check_range(from, to, explorer.report())?;
        }
        let answer = self.with_case(|case| why::answer(case, &question, &explorer.objects()))?;
        Ok(build::answer::report(
            explorer.report(),
            Some(&question),
            answer,
        ))
    }

    /// `verdict` is the last report.
    pub fn review(&mut self, verdict: &Report) -> Result<Report, Failure> {
        Ok(build::answer::report(
            verdict,
            None,
            self.with_case(review::review)?,
        ))
    }

    fn with_case(
        &mut self,
        work: impl FnOnce(&Case) -> why::Answer,
    ) -> Result<why::Answer, Failure> {
        let Self {
            importer,
            signatures,
            focus,
            reported,
            graph_data,
            ..
        } = self;
        let answer = importer.with_gathers(|_, gathers| {
            let gather = gathers.iter().find(|gather| gather.name == *reported)?;
            let mut case = Case::new(&gather.cluster, &gather.store, signatures)
                .with_graph(graph_data.graph());
            case.focus.ruled_out.clone_from(&focus.ruled_out);
            Some(work(&case))
        });
        answer.ok_or_else(|| {
            Failure::new(
                "That needs the gather itself, and not a report or a link.",
                "",
            )
        })
    }
}

fn check_range(from: Time, to: Time, verdict: &Report) -> Result<(), Failure> {
    let (gathered, installed) = (verdict.cluster.gathered, verdict.timeline.from);
    let problem = if gathered.is_some_and(|now| from.since(now) > MINUTE) {
        format!("{} is after the gather was taken.", from.spoken())
    } else if from > to
        || gathered.is_some_and(|now| to.since(now) > 12 * HOUR && to.since(from) < DAY)
    {
        "The range of time ends before it starts.".to_owned()
    } else if installed.is_some_and(|start| start.since(to) > HOUR) {
        format!(
            "{} is before anything that the input has on record.",
            to.spoken()
        )
    } else {
        return Ok(());
    };
    Err(Failure::new(
        problem,
        "Times are in UTC. One without a date is the last such time before the gather.",
    ))
}
