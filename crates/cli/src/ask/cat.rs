//! `mustsee cat`: prints one file of a gather.

use std::ops::RangeInclusive;

use clap::Args;
use session::query::safe_lines;

use super::context::{Ask, Context};

pub(super) const EXAMPLES: &str = "\
Examples:
  export MUSTSEE_FROM=must-gather.tar.gz
  mustsee cat etcd_info/member_list.json
  mustsee cat master-0/dmesg --lines 400-440";

#[derive(Args)]
pub(crate) struct Cat {
    /// As a finding or grep cites it, or its end
    #[arg(value_name = "FILE")]
    pub path: String,
    /// Only these lines, such as 400-440
    #[arg(long, value_name = "FIRST-LAST", value_parser = line_range)]
    pub lines: Option<RangeInclusive<u64>>,
}

fn line_range(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range = first
        .parse()
        .ok()
        .zip(last.parse().ok())
        .map(|(first, last)| first..=last);
    range
        .filter(|range| *range.start() > 0 && !range.is_empty())
        .ok_or("lines are written like 400-440, and count from 1")
}

impl Ask for Cat {
    fn ask(&self, context: &mut Context) -> Result<(), String> {
        let (library, file) = (&context.explorer.library, self.file(context)?);
        let (wanted, path) = (
            self.lines.clone().unwrap_or(1..=u64::MAX),
            library.path(file),
        );
        library.read_near(
            file,
            safe_lines::line_to_read_from(library, file, wanted.start() - 1),
            &mut |mut number, content| {
                let cut_lines = safe_lines::blocks_while(path, content, |block| {
                    for range in safe_lines::ranges(block.raw()) {
                        number += 1;
                        if wanted.contains(&number) {
                            let source = if context.shows_source {
                                format!("{path}:{number}:")
                            } else {
                                String::new()
                            };
                            context.out.line(&format!(
                                "{source}{}",
                                super::grep::masked(block, range, context.shows_secrets)
                                    .trim_end_matches('\r')
                            ));
                        }
                    }
                    number < *wanted.end() && context.out.is_open()
                });
                library.note_cut_lines(file, cut_lines);
            },
        );
        Ok(())
    }
}

impl Cat {
    fn file(&self, context: &mut Context) -> Result<usize, String> {
        let (library, end) = (&context.explorer.library, self.path.trim_start_matches('…'));
        let mut fitting = Vec::new();
        for (file, path) in library.paths().rev() {
            let path = context.as_known(path);
            if path == end {
                return Ok(file);
            }
            if path.ends_with(end) {
                fitting.push(file);
            }
        }
        match fitting[..] {
            [file] => Ok(file),
            [] => Err(
                "error: the gather has no such file. Only its own files can be read.".to_owned(),
            ),
            [first, ..] => Err(format!(
                "error: {} paths end with that, such as {}. Give more of the path.",
                fitting.len(),
                library.path(first)
            )),
        }
    }
}
