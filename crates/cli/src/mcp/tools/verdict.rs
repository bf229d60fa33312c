//! The tools that give a report: `verdict`, `why` and `review`. Each is the hand-over of that report.

use report::{
    Failure, Inquiry, Report,
    export::{Format, Options},
};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::ask::context::{Ask, Context};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Verdict {
    /// The fingerprints of causes that you have found to be wrong, with commas between. It chooses again without them
    not: Option<String>,
}

impl Ask for Verdict {
    fn ask(&self, context: &mut Context) -> Result<(), String> {
        let (Some(not), Some(engine)) = (&self.not, &mut context.engine) else {
            return hand_over(Ok(context.explorer.report().clone()), context);
        };
        engine.focus.ruled_out = not
            .split(',')
            .map(|fingerprint| fingerprint.trim().to_owned())
            .collect();
        let report = engine.report(&report::Selection::Number(
            context.explorer.report().input.reported_number(),
        ));
        engine.focus.ruled_out.clear();
        hand_over(report, context)
    }

    fn investigates(&self) -> bool {
        self.not.is_some()
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Why {
    /// KIND/NAME, or a symptom: login, routes, api, update, nodes, storage, images, dns, monitoring, reboots, restarts, network or pods
    about: Option<String>,
    /// Needed only if several namespaces have that name
    namespace: Option<String>,
    /// In place of `about`, a time such as 2025-03-10T09:41:00Z
    at: Option<String>,
    until: Option<String>,
}

impl Ask for Why {
    fn ask(&self, context: &mut Context) -> Result<(), String> {
        let inquiry = match (&self.about, &self.at) {
            (Some(text), None) => Ok(Inquiry::Words {
                text: text.clone(),
                namespace: self.namespace.clone().unwrap_or_default(),
            }),
            (None, Some(at)) => {
                crate::why::of_time(at, self.until.as_deref(), context.explorer.library.now)
            }
            _ => Err(Failure::new("Give either about or at.", "")),
        };
        hand_over(
            inquiry.and_then(|inquiry| answer(&inquiry, context)),
            context,
        )
    }

    fn investigates(&self) -> bool {
        true
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Review {}

impl Ask for Review {
    fn ask(&self, context: &mut Context) -> Result<(), String> {
        hand_over(answer(&Inquiry::Review, context), context)
    }

    fn investigates(&self) -> bool {
        true
    }
}

fn answer(inquiry: &Inquiry, context: &mut Context) -> Result<Report, Failure> {
    let engine = context
        .engine
        .as_mut()
        .ok_or_else(|| Failure::new("The gather could not be read again.", ""))?;
    engine.answer(inquiry, context.explorer)
}

fn hand_over(report: Result<Report, Failure>, context: &mut Context) -> Result<(), String> {
    let report = report.map_err(|failure| failure.sentences())?;
    context.out.write(&report.export(&Options {
        format: Format::Assistant,
        ..Options::default()
    }));
    Ok(())
}
