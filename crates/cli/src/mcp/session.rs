//! The thread that holds the gather and answers one call after the other, so that the protocol never waits for it.

use std::{path::PathBuf, sync::mpsc};

use model::text::excerpt::clip;
use report::{
    Failure,
    anonymous::{self, StandIns},
};
use rmcp::model::JsonObject;
use serde_json::Value;
use session::explore::Explorer;
use tokio::sync::oneshot;

use super::{arguments::Guesses, pager::Pager, tools};
use crate::{
    arguments::Anonymity,
    ask::{context::Context, out::Out},
    source::Reading,
};

/// The text of an answer or of an error. The assistant gets either.
type Answer = Result<String, String>;

struct Call {
    tool: String,
    arguments: JsonObject,
    reply: oneshot::Sender<Answer>,
}

pub(super) struct Session(mpsc::Sender<Call>);

impl Session {
    /// Nothing is read before the first call: a client may start the server only to ask what it speaks.
    pub(super) fn start(paths: Vec<PathBuf>, reading: Reading, anonymity: Anonymity) -> Self {
        let (sender, calls) = mpsc::channel::<Call>();
        std::thread::spawn(move || {
            let mut gather = None;
            for Call {
                tool,
                arguments,
                reply,
            } in calls.iter().filter(|call| !call.reply.is_closed())
            {
                let answer = match gather
                    .get_or_insert_with(|| Gather::read(&paths, &reading, &anonymity))
                {
                    Ok(gather) => gather.answer(&tool, arguments),
                    Err(failure) => Err(failure.sentences()),
                };
                // The call may have been cancelled.
                let _ = reply.send(answer);
            }
        });
        Self(sender)
    }

    pub(super) async fn answer(&self, tool: String, arguments: JsonObject) -> Answer {
        let (reply, answer) = oneshot::channel();
        let stopped = "The reader has stopped. Start the server again.";
        self.0
            .send(Call {
                tool,
                arguments,
                reply,
            })
            .map_err(|_| stopped)?;
        answer.await.map_err(|_| stopped)?
    }
}

struct Gather {
    paths: Vec<PathBuf>,
    reading: Reading,
    explorer: Explorer<'static>,
    /// Made for the first question that investigates anew.
    engine: Option<::session::Engine>,
    stand_ins: Option<StandIns>,
}

impl Gather {
    fn read(paths: &[PathBuf], reading: &Reading, anonymity: &Anonymity) -> Result<Self, Failure> {
        let explorer = reading.open(paths)?;
        Ok(Self {
            stand_ins: anonymity
                .words()
                .map(|words| StandIns::of(explorer.report(), words)),
            explorer,
            engine: None,
            paths: paths.to_vec(),
            reading: reading.clone(),
        })
    }

    fn answer(&mut self, tool: &str, mut arguments: JsonObject) -> Answer {
        let offset = match arguments.remove("offset") {
            None | Some(Value::Null) => 0,
            Some(offset) => offset
                .as_u64()
                .ok_or("offset must be a number from 0 up.")? as usize,
        };
        let hides_real_names = self.stand_ins.is_some();
        let guesses = match &mut self.stand_ins {
            Some(stand_ins) => Guesses::taken_from(&mut arguments, stand_ins),
            None => Guesses::default(),
        };
        let question = tools::question(tool, arguments);
        if question.investigates() && self.engine.is_none() {
            let (engine, explorer) = self
                .reading
                .with_engine(&self.paths)
                .map_err(|failure| failure.problems.join(" "))?;
            (self.engine, self.explorer) = (Some(engine), explorer);
        }
        let mut pager = Pager::starting_at(offset);
        let out = Out::new(&mut pager, self.stand_ins.as_mut());
        let mut context = Context {
            explorer: &self.explorer,
            engine: self.engine.as_mut(),
            out,
            shows_secrets: false,
            shows_source: true,
            hides_real_names,
        };
        context.answer(&*question);
        let outcome = context.out.finish();
        let is_error = outcome.has_failed && pager.is_empty() && !outcome.notes.is_empty();
        let notes = outcome.notes.iter().take(10).map(|note| clip(note, 1000));
        let notice =
            (self.stand_ins.is_some() && tool == "verdict").then(|| anonymous::NOTICE.to_owned());
        let parts: Vec<String> = [pager.page()]
            .into_iter()
            .chain(notes)
            .chain(notice)
            .filter(|part| !part.is_empty())
            .collect();
        match guesses.put_back(parts.join("\n")) {
            text if is_error => Err(text),
            text if text.is_empty() => Ok("Nothing matches.".to_owned()),
            text => Ok(text),
        }
    }
}
