//! Opens paths for questions: from their index, or by reading them.

use std::{io::Read, path::PathBuf, rc::Rc};

use archive::input::Input;
use clap::Args;
use report::{Failure, Selection};
use session::{Engine, explore::Explorer};

use super::{
    index::{Slot, snapshot::Opened},
    inputs,
    rules::Packs,
    terminal,
    threads::Threads,
};

/// Standard input can be read only once, so it is held in memory.
const LARGEST_PIPE: u64 = 1 << 30;

#[derive(Args, Clone, Default)]
pub(super) struct Reading {
    /// Ask this cluster if the input holds several. 1 is the newest
    #[arg(long, value_name = "NUMBER")]
    pub cluster: Option<usize>,
    /// Neither read nor keep an index of the input
    #[arg(long, env = "MUSTSEE_NO_INDEX", value_parser = clap::builder::FalseyValueParser::new())]
    no_index: bool,
    #[command(flatten)]
    pub packs: Packs,
    #[command(flatten)]
    pub threads: Threads,
}

impl Reading {
    pub(super) fn open(&self, paths: &[PathBuf]) -> Result<Explorer<'static>, Failure> {
        Ok(self.opened(paths, true)?.explorer)
    }

    /// Reads the input itself, since an index holds too little to investigate anew.
    pub(super) fn with_engine(
        &self,
        paths: &[PathBuf],
    ) -> Result<(Engine, Explorer<'static>), Failure> {
        self.read(&readable(paths)?, true)
    }

    pub(super) fn opened(
        &self,
        paths: &[PathBuf],
        shows_progress: bool,
    ) -> Result<Opened, Failure> {
        let inputs = readable(paths)?;
        let slot = (!self.no_index)
            .then(|| Slot::of(paths, &inputs, self.cluster, &self.packs))
            .flatten();
        if let Some(opened) = slot.as_ref().and_then(|slot| slot.load(&inputs)) {
            return Ok(opened);
        }
        let (engine, explorer) = self.read(&inputs, shows_progress)?;
        let opened = Opened {
            explorer,
            scope: engine.scope().clone(),
            inputs,
        };
        if let Some(Err(error)) = slot.map(|slot| slot.save(&opened)) {
            terminal::tell(&format!(
                "mustsee: no index was kept, so the next command reads it all again: {error}."
            ));
        }
        Ok(opened)
    }

    fn read(
        &self,
        inputs: &[Input<'static>],
        shows_progress: bool,
    ) -> Result<(Engine, Explorer<'static>), Failure> {
        let bar = if shows_progress {
            terminal::progress_bar(inputs.iter().map(|input| input.size).sum())
        } else {
            indicatif::ProgressBar::hidden()
        };
        let mut signatures = self.packs.signatures()?;
        session::packs::load(inputs, &mut signatures);
        let (mut engine, mut explorer) = (Engine::new(signatures), Explorer::default());
        self.threads
            .read(&mut engine, inputs, Some(&mut explorer.library), &|bytes| {
                bar.inc(bytes)
            });
        bar.finish_and_clear();
        let report = engine.report(&self.cluster.map_or(Selection::Newest, Selection::Number))?;
        explorer.open(report, engine.scope());
        Ok((engine, explorer))
    }
}

fn readable(paths: &[PathBuf]) -> Result<Vec<Input<'static>>, Failure> {
    inputs::collect(paths)?
        .into_iter()
        .map(readable_again)
        .collect()
}

fn readable_again(input: Input<'static>) -> Result<Input<'static>, Failure> {
    if !inputs::is_a_pipe(&input) {
        return Ok(input);
    }
    let mut bytes = Vec::new();
    match (input.open)(0).and_then(|pipe| pipe.take(LARGEST_PIPE + 1).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 <= LARGEST_PIPE => {
            Ok(Input::from_bytes(&input.name, Rc::<[u8]>::from(bytes)))
        }
        Ok(_) => Err(Failure::new(
            "The pipe gives more than 1 GiB.",
            "Save it as a file, and name that.",
        )),
        Err(error) => Err(Failure::new(
            format!("The pipe cannot be read: {error}."),
            "",
        )),
    }
}
