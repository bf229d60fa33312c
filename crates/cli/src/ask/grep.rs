//! `mustsee grep`: searches every file of a gather.

use std::{borrow::Cow, collections::VecDeque, ops::Range};

use archive::lines;
use clap::Args;
use model::text::{self, excerpt};
use model::{log_header::Header, text::time::Time};
use session::query::log_filter::time_of;
use session::query::{
    matcher::Matcher,
    safe_lines::{self, SafeBlock},
    safe_search::SafeSearch,
};

use super::context::{Ask, Context};

pub(super) const EXAMPLES: &str = "\
Examples:
  export MUSTSEE_FROM=must-gather.tar.gz
  mustsee grep -i 'x509|no route to host'
  mustsee grep -c 'leader changed' openshift-etcd/
  mustsee grep -F -C 3 'panic:' '*previous.log'
  mustsee grep timeout --since-time 13:15 --until-time 13:20    # only lines that have a time

Each result is PATH:LINE:TEXT. Exits 1 if there is none.";

#[derive(Args, Default)]
pub(crate) struct Grep {
    /// A regular expression, as for grep -E
    #[arg(required_unless_present = "regexp")]
    pub pattern: Option<String>,
    /// Only the files that have one of these in their path. * stands for any text
    #[arg(value_name = "PATH")]
    pub paths: Vec<String>,
    /// A pattern, in place of the first word. A line that matches any of several counts
    #[arg(short = 'e', long, value_name = "PATTERN", allow_hyphen_values = true)]
    pub regexp: Vec<String>,
    /// Capitals and small letters are alike
    #[arg(short, long)]
    pub ignore_case: bool,
    /// The pattern is plain text
    #[arg(short = 'F', long)]
    pub fixed_strings: bool,
    /// The lines that do not match
    #[arg(short = 'v', long)]
    pub invert_match: bool,
    /// Match whole words only
    #[arg(short, long)]
    pub word_regexp: bool,
    /// Lines to show after each match
    #[arg(short = 'A', long, value_name = "LINES")]
    pub after_context: Option<u16>,
    /// Lines to show before each match
    #[arg(short = 'B', long, value_name = "LINES")]
    pub before_context: Option<u16>,
    /// Lines to show on both sides
    #[arg(short = 'C', long, value_name = "LINES")]
    pub context: Option<u16>,
    /// Give the number of matching lines in each file that has any
    #[arg(short, long)]
    pub count: bool,
    /// Give only the paths
    #[arg(short = 'l', long, conflicts_with = "count")]
    pub files_with_matches: bool,
    /// Leave a file after this many matches
    #[arg(short, long, value_name = "NUMBER")]
    pub max_count: Option<u64>,
    /// Cut each line to about this many characters around its match
    #[arg(long, value_name = "NUMBER")]
    pub max_columns: Option<usize>,
    #[command(flatten)]
    pub period: super::period::Period,
    /// Accepted and ignored, since they are always in force: -r, -n and -E
    #[arg(short = 'r', short_aliases = ['n', 'E'], action = clap::ArgAction::Count, hide = true)]
    pub ignored_flags: u8,
}

impl Grep {
    /// With -e, the first word is a path too.
    fn patterns_and_paths(&self) -> (Vec<&str>, Vec<&str>) {
        let mut words = self.pattern.iter().chain(&self.paths).map(String::as_str);
        let patterns = if self.regexp.is_empty() {
            words.next().into_iter().collect()
        } else {
            self.regexp.iter().map(String::as_str).collect()
        };
        (patterns, words.collect())
    }

    fn matcher(&self) -> Result<Matcher, String> {
        let (patterns, _) = self.patterns_and_paths();
        let regexes: Vec<String> = patterns.iter().map(|one| self.as_regex(one)).collect();
        Matcher::exact(&regexes.join("|"), self.ignore_case)
            .map_err(|error| format!("{error}. -F takes plain text."))
    }

    fn as_regex(&self, pattern: &str) -> String {
        let pattern = if self.fixed_strings {
            regex::escape(pattern)
        } else {
            pattern.to_owned()
        };
        if self.word_regexp {
            format!(r"\b{{start-half}}(?:{pattern})\b{{end-half}}")
        } else {
            pattern
        }
    }
}

impl Ask for Grep {
    fn check(&self) -> Result<(), String> {
        self.matcher().map(drop)
    }

    fn ask(&self, context: &mut Context) -> Result<(), String> {
        let (patterns, paths) = self.patterns_and_paths();
        let matcher = self.matcher().map_err(|error| format!("error: {error}"))?;
        let real_names = context.out.real_names_in(&patterns.join("|"));
        let by_stand_ins = context.hides_real_names || real_names != Some(Vec::new());
        let mut search = SafeSearch::with_stand_ins(matcher, real_names);
        let library = &context.explorer.library;
        let range = self.period.as_route(library.now)?.range_near(library.now);
        let mut is_wanted = |path: &str| {
            paths.is_empty()
                || paths
                    .iter()
                    .any(|wanted| has_in_order(&context.as_known(path), wanted))
        };
        let files: Vec<usize> = library
            .paths()
            .filter(|(_, path)| is_wanted(path))
            .map(|(file, _)| file)
            .collect();
        if files.is_empty() {
            return Err(format!(
                "error: no file of the input has {} in its path",
                if paths.is_empty() {
                    "anything".to_owned()
                } else if context.hides_real_names {
                    "that".to_owned()
                } else {
                    paths.join(" or ")
                }
            ));
        }
        let mut total = 0;
        for files in files.chunk_by(|&a, &b| library.share_an_entry(a, b)) {
            library.read(files, &mut |file, content| {
                let mut search = FileSearch::new(self, library.path(file), &mut search, total > 0);
                (search.by_stand_ins, search.range) = (by_stand_ins, range);
                let cut_lines = safe_lines::blocks_while(search.path, content, |block| {
                    search.take(block, context)
                });
                library.note_cut_lines(file, cut_lines);
                match (search.count, search.path) {
                    (0, _) => {}
                    (count, path) if self.count => context.out.line(&format!("{path}:{count}")),
                    (_, path) if self.files_with_matches => context.out.line(path),
                    _ => {}
                }
                total += search.count;
            });
            if !context.out.is_open() {
                break;
            }
        }
        // As with grep, the exit code alone says that nothing matches.
        if total == 0 {
            context.out.fail_silently();
        }
        Ok(())
    }
}

fn has_in_order(path: &str, pattern: &str) -> bool {
    pattern
        .split('*')
        .try_fold(path, |rest, piece| Some(rest.split_once(piece)?.1))
        .is_some()
}

struct FileSearch<'f> {
    grep: &'f Grep,
    path: &'f str,
    search: &'f mut SafeSearch,
    /// Whether lines are matched with their stand-ins in them.
    by_stand_ins: bool,
    /// The first and the last time of the lines that count.
    range: (Option<Time>, Option<Time>),
    count: u64,
    /// The last lines of the blocks before, masked, as context for the next.
    carried: VecDeque<String>,
    /// The number of the next block's first line.
    number: u32,
    last_printed: Option<u32>,
    /// The lines up to this one are context of a match.
    print_until: u32,
    follows_a_result: bool,
}

impl<'f> FileSearch<'f> {
    fn new(
        grep: &'f Grep,
        path: &'f str,
        search: &'f mut SafeSearch,
        follows_a_result: bool,
    ) -> Self {
        Self {
            grep,
            path,
            search,
            by_stand_ins: false,
            range: (None, None),
            count: 0,
            carried: VecDeque::new(),
            number: 1,
            last_printed: None,
            print_until: 0,
            follows_a_result,
        }
    }

    /// Searches the next block of lines. Returns whether the file is to be read further.
    fn take(&mut self, block: &SafeBlock, context: &mut Context) -> bool {
        let Grep {
            before_context,
            after_context,
            context: both_sides,
            count,
            files_with_matches,
            ..
        } = *self.grep;
        let [before, after] =
            [before_context, after_context].map(|own| u32::from(own.or(both_sides).unwrap_or(0)));
        let most = if files_with_matches {
            1
        } else {
            self.grep.max_count.unwrap_or(u64::MAX)
        };
        let mut found = self.matches(block, context);
        let (from, to) = self.range;
        if from.or(to).is_some() {
            let time = |line: &Range<usize>| {
                time_of(
                    &Header::parse(&block.raw()[line.clone()]),
                    context.explorer.library.now,
                )
            };
            found.retain(|line| {
                time(line).is_some_and(|time| {
                    from.is_none_or(|from| from <= time) && to.is_none_or(|to| time <= to)
                })
            });
        }
        found.truncate(usize::try_from(most - self.count).unwrap_or(usize::MAX));
        self.count += found.len() as u64;
        if !count && !files_with_matches {
            if !found.is_empty() || self.print_until >= self.number {
                self.print(block, &found, [before, after], context);
            }
            self.carry(block, before as usize, context.shows_secrets);
        }
        self.number = self.number.saturating_add(lines::count(block.raw()));
        context.out.is_open() && (self.count < most || self.print_until >= self.number)
    }

    /// The byte ranges of the selected lines. It is the masked text that is matched, so that no pattern can probe a secret.
    fn matches(&mut self, block: &SafeBlock, context: &mut Context) -> Vec<Range<usize>> {
        let found = if self.by_stand_ins {
            self.search.lines_as_shown(block, |range| {
                let line = masked(block, range, context.shows_secrets);
                context.out.anonymous(&line).into_owned().into()
            })
        } else if context.shows_secrets {
            self.search.matcher.lines(block.raw())
        } else {
            self.search.lines(block)
        };
        if !self.grep.invert_match {
            return found;
        }
        let mut matching = found.into_iter().peekable();
        safe_lines::ranges(block.raw())
            .filter(|range| matching.next_if_eq(range).is_none())
            .collect()
    }

    fn carry(&mut self, block: &SafeBlock, most: usize, shows_secrets: bool) {
        if most == 0 {
            return;
        }
        let all: Vec<_> = safe_lines::ranges(block.raw()).collect();
        for range in &all[all.len().saturating_sub(most)..] {
            self.carried
                .push_back(masked(block, range.clone(), shows_secrets).into_owned());
        }
        self.carried
            .drain(..self.carried.len().saturating_sub(most));
    }

    fn print(
        &mut self,
        block: &SafeBlock,
        found: &[Range<usize>],
        [before, after]: [u32; 2],
        context: &mut Context,
    ) {
        let all: Vec<_> = safe_lines::ranges(block.raw()).collect();
        let mut matching: VecDeque<u32> = found
            .iter()
            .map(|line| self.number + all.partition_point(|own| own.start < line.start) as u32)
            .collect();
        let carried = self.carried.len();
        for (number, index) in (self.number - carried as u32..).zip(0..carried + all.len()) {
            let is_match = matching.front() == Some(&number);
            if is_match {
                matching.pop_front();
                self.print_until = number.saturating_add(after);
            }
            let is_shown = number <= self.print_until
                || matching.front().is_some_and(|next| next - number <= before);
            if !is_shown || self.last_printed >= Some(number) {
                continue;
            }
            let is_apart = self
                .last_printed
                .map_or(self.follows_a_result, |last| last + 1 < number);
            if is_apart && before + after > 0 {
                context.out.line("--");
            }
            self.last_printed = Some(number);
            let line = match index.checked_sub(carried) {
                Some(index) => masked(block, all[index].clone(), context.shows_secrets),
                None => self.carried[index].clone().into(),
            };
            // Stand-ins go in before the line is cut, since half a name would get none.
            let line = self.cut(&context.out.anonymous(&line));
            let (path, mark) = (
                context.out.anonymous(self.path),
                if is_match { ':' } else { '-' },
            );
            context
                .out
                .write_anonymous(&format!("{path}{mark}{number}{mark}{line}\n"));
        }
    }

    fn cut(&mut self, line: &str) -> String {
        if line.contains('\0') {
            return "(binary)".to_owned();
        }
        let Some(most) = self.grep.max_columns.filter(|most| line.len() > *most) else {
            return line.trim_end_matches('\r').to_owned();
        };
        excerpt::around(line, &self.search.matcher.split(line)[1], most)
    }
}

pub(super) fn masked<'b>(
    block: &'b SafeBlock,
    line: Range<usize>,
    shows_secrets: bool,
) -> Cow<'b, str> {
    if shows_secrets {
        text::lossy(&block.raw()[line])
    } else {
        block.line(line)
    }
}
