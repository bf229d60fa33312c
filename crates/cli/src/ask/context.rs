//! What every question is answered with: the open gather, the output, and the flags that all commands share.

use model::{GapKind, text::redact::tree::TreeMasker};
use session::{
    explore::Explorer,
    query::{objects::Objects, read_error::ReadError},
};

use super::out::Out;

pub(crate) trait Ask {
    /// The error is a line for the user, and makes the exit code 1.
    fn ask(&self, context: &mut Context) -> Result<(), String>;

    /// Refuses a question before the input is read, with the exit code 2.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }

    /// Whether it needs the context's engine.
    fn investigates(&self) -> bool {
        false
    }
}

/// What a question is put to, and where its answer goes.
pub(crate) struct Context<'s> {
    pub explorer: &'s Explorer<'static>,
    /// The one that has read the gather, if a question investigates anew.
    pub engine: Option<&'s mut session::Engine>,
    pub out: Out<'s>,
    pub shows_secrets: bool,
    pub shows_source: bool,
    /// Whether the one who asks is only given stand-ins, and so no question may confirm a real name.
    pub hides_real_names: bool,
}

impl<'s> Context<'s> {
    /// Answers `question`, and adds a warning for each way in which the input may be incomplete.
    pub(crate) fn answer(&mut self, question: &dyn Ask) {
        if let Err(error) = question.ask(self) {
            self.out.fail(&error);
        }
        let report = self.explorer.report();
        let damage: Vec<&String> = report.gaps_of(GapKind::Unreadable).collect();
        if let Some(first) = damage.first() {
            let more = if damage.len() > 1 {
                format!(" The verdict names {} more.", damage.len() - 1)
            } else {
                String::new()
            };
            self.out.note(&format!(
                "warning: this answer may lack something. {first}{more}"
            ));
        }
        if session::build::is_only_insights(report) {
            self.out.note(
                "warning: an Insights archive has only some pods, events \
                and ConfigMaps. The others were not collected.",
            );
        }
        match self.explorer.library.take_read_error() {
            Some(gone @ ReadError::Gone(_)) => self.out.fail(&format!("error: {gone}")),
            Some(damaged) => self.out.note(&format!("warning: {damaged}")),
            None => {}
        }
    }

    pub(super) fn objects(&self) -> Objects<'s, 'static> {
        self.explorer.objects()
    }

    /// `text` without its credentials, unless the user wants them. `name` is its key, which may show that it is one.
    pub(super) fn masked(&self, name: &str, text: &str) -> String {
        if self.shows_secrets {
            text.to_owned()
        } else {
            TreeMasker::default().under_key(name, text)
        }
    }

    /// `text` as a question is to be compared with it.
    pub(crate) fn as_known<'t>(&mut self, text: &'t str) -> std::borrow::Cow<'t, str> {
        if self.hides_real_names {
            self.out.anonymous(text)
        } else {
            text.into()
        }
    }
}
