//! `mustsee logs`: prints the logs of pods, workloads and Nodes.

mod arguments;
mod find;

use std::{collections::VecDeque, ops::Range};

use archive::lines;
use model::{log_header::Header, text};
use session::query::{
    library::Library,
    log_filter::{LogFilter, Passed},
    safe_lines::{self, SafeBlock},
};

use super::context::{Ask, Context};

pub(crate) use arguments::Logs;

pub(super) const EXAMPLES: &str = "\
Examples:
  export MUSTSEE_FROM=must-gather.tar.gz
  mustsee logs -n openshift-etcd etcd-master-0 -c etcd --since 10m --level warning
  mustsee logs -n shop deployment/cart --previous
  mustsee logs -n shop -l app=cart --all-containers --prefix
  mustsee logs node/master-0 -u kubelet --tail 100

--since counts back from the time of the gather.";

/// With -l and without --tail, `oc` prints this many lines of each log.
const TAIL_OF_A_SELECTOR: usize = 10;

impl Ask for Logs {
    fn ask(&self, context: &mut Context) -> Result<(), String> {
        let route = self
            .period
            .as_route(context.explorer.library.now)?
            .with("level", self.level.as_deref().unwrap_or_default());
        let tail = self.tail.map_or(
            self.selector.as_ref().map(|_| TAIL_OF_A_SELECTOR),
            |lines| usize::try_from(lines).ok(),
        );
        for log in find::logs(self, context)? {
            let mut filter = LogFilter::of(&route, context.explorer.library.now, false);
            let prefix = if self.prefix || self.all_pods || log.needs_prefix {
                format!("[{}] ", log.name)
            } else {
                String::new()
            };
            Printer {
                log: &log,
                prefix,
                tail,
                kept: VecDeque::new(),
                context,
            }
            .print(&mut filter);
        }
        Ok(())
    }
}

/// The lines between `start` and the mark that ends a dump's log, counted from 0.
fn section_lines(library: &Library, file: usize, start: &str) -> Range<u64> {
    let (mut number, mut first, mut end) = (0, None, None);
    library.read(&[file], &mut |_, content| {
        // A failed read is recorded by the library, and reported with the answer.
        let _ = lines::blocks_while(content, |block| {
            for line in lines::of(block) {
                end = end.or(first.and(line.starts_with(b"==== END logs").then_some(number)));
                number += 1;
                first = first.or(line.starts_with(start.as_bytes()).then_some(number));
            }
            end.is_none()
        });
    });
    first.unwrap_or(number)..end.unwrap_or(number)
}

struct Printer<'p, 's> {
    log: &'p find::Log,
    prefix: String,
    tail: Option<usize>,
    /// The lines that may turn out to be the last.
    kept: VecDeque<String>,
    context: &'p mut Context<'s>,
}

impl Printer<'_, '_> {
    fn print(mut self, filter: &mut LogFilter) {
        let library = &self.context.explorer.library;
        let takes_all =
            filter.changes_nothing() && self.log.host.is_none() && self.log.section.is_none();
        let is_verbatim = takes_all
            && self.tail.is_none()
            && self.prefix.is_empty()
            && !self.context.shows_source;
        for &file in &self.log.files {
            let first_wanted = match (library.line_ends(file), self.tail) {
                (Some(lines), Some(tail)) if takes_all => lines.saturating_sub(tail as u64),
                _ => 0,
            };
            let path = library.path(file);
            let section = self.log.section.as_ref().map(|section| match section {
                find::Section::Below(start) => section_lines(library, file, start),
                find::Section::Lines(lines) => lines.clone(),
            });
            library.read_near(file, first_wanted, &mut |first, content| {
                if is_verbatim {
                    // A failed read is recorded by the library, and reported with the answer.
                    let _ =
                        safe_lines::blocks_while(path, content, |block| self.verbatim(path, block));
                    return;
                }
                filter.scan(
                    0,
                    path,
                    content,
                    |Passed {
                         row, block, range, ..
                     }| {
                        let line = first + u64::from(row.line);
                        if line >= first_wanted
                            && section.as_ref().is_none_or(|lines| lines.contains(&line))
                            && self.context.out.is_open()
                            && self.is_of_its_host(&block.raw()[range.clone()])
                        {
                            self.line(path, line + 1, block, range);
                        }
                    },
                );
            });
        }
        self.kept
            .iter()
            .for_each(|line| self.context.out.line(line));
    }

    fn is_of_its_host(&self, line: &[u8]) -> bool {
        let short = |name: &'_ [u8]| name.split(|&byte| byte == b'.').next().map(<[u8]>::to_vec);
        self.log
            .host
            .as_ref()
            .is_none_or(|host| Header::parse(line).host.and_then(short) == short(host.as_bytes()))
    }

    fn verbatim(&mut self, path: &str, block: &SafeBlock) -> bool {
        if self.context.shows_secrets || block.is_harmless() {
            self.context.out.write(&text::lossy(block.raw()));
        } else {
            safe_lines::ranges(block.raw()).for_each(|range| self.line(path, 0, block, range));
        }
        self.context.out.is_open()
    }

    fn line(&mut self, path: &str, number: u64, block: &SafeBlock, range: Range<usize>) {
        let range = range.start..range.end - usize::from(block.raw()[range].ends_with(b"\n"));
        let text = super::grep::masked(block, range, self.context.shows_secrets);
        let source = if self.context.shows_source {
            format!("{path}:{number}:")
        } else {
            String::new()
        };
        let line = format!("{source}{}{}", self.prefix, text.trim_end_matches('\r'));
        let Some(tail) = self.tail else {
            return self.context.out.line(&line);
        };
        self.kept.push_back(line);
        if self.kept.len() > tail {
            self.kept.pop_front();
        }
    }
}
