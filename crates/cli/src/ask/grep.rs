//! `mustsee grep`: searches every file of a gather.

use std::{borrow::Cow, collections::VecDeque};

use archive::lines;
use clap::Args;
use model::text::{self, excerpt, redact::MARK, words::count};
use regex::regex;
use session::query::{matcher::Matcher, safe_lines};

use super::context::{Ask, Context};

pub(super) const EXAMPLES: &str = "\
Examples:
  export MUSTSEE_FROM=must-gather.tar.gz
  mustsee grep -i 'x509|no route to host'
  mustsee grep -c 'leader changed' openshift-etcd/
  mustsee grep -F -C 3 'panic:' '*previous.log'

Each result is PATH:LINE:TEXT. Exits 1 if there is none.";

#[derive(Args, Default)]
pub(crate) struct Grep {
    /// A regular expression, as for grep -E
    pub pattern: String,
    /// Only the files that have one of these in their path. * stands for any text
    #[arg(value_name = "PATH")]
    pub paths: Vec<String>,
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
    /// These are what it does anyway
    #[arg(short = 'r', short_aliases = ['n', 'E', 'e'], action = clap::ArgAction::Count, hide = true)]
    pub habits: u8,
}

impl Ask for Grep {
    fn ask(&self, context: &mut Context) -> Result<(), String> {
        let pattern = if self.fixed_strings {
            regex::escape(&self.pattern)
        } else {
            self.pattern.clone()
        };
        let pattern = if self.word_regexp {
            format!(r"\b(?:{pattern})\b")
        } else {
            pattern
        };
        let mut matcher = Matcher::exact(&pattern, self.ignore_case)
            .map_err(|error| format!("error: {error}. -F takes plain text."))?;
        let library = &context.explorer.library;
        let is_wanted = |path: &str| {
            self.paths.is_empty() || self.paths.iter().any(|wanted| has_in_order(path, wanted))
        };
        let files: Vec<usize> = library
            .paths()
            .filter(|(_, path)| is_wanted(path))
            .map(|(file, _)| file)
            .collect();
        if files.is_empty() {
            return Err(format!(
                "error: no file of the input has {} in its path",
                if self.paths.is_empty() {
                    "anything".to_owned()
                } else {
                    self.paths.join(" or ")
                }
            ));
        }
        let (mut total, mut hidden) = (0, 0);
        for files in files.chunk_by(|&a, &b| library.share_an_entry(a, b)) {
            library.read(files, &mut |file, content| {
                let mut search = FileSearch::new(self, library.path(file), &mut matcher, total > 0);
                let cut_lines = lines::blocks_while(content, |block| search.take(block, context));
                library.note_cut_lines(file, cut_lines);
                match (search.count, search.path) {
                    (0, _) => {}
                    (count, path) if self.count => context.out.line(&format!("{path}:{count}")),
                    (_, path) if self.files_with_matches => context.out.line(path),
                    _ => {}
                }
                (total, hidden) = (total + search.count, hidden + search.hidden);
            });
            if !context.out.is_open() {
                break;
            }
        }
        if hidden > 0 && context.may_show_secrets {
            context.out.note(&format!(
                "Left out: {} with the match in masked text. --show-secrets gives them.",
                count(hidden as usize, "line")
            ));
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
    matcher: &'f mut Matcher,
    count: u64,
    /// How many matches lay inside credentials, and so were left out.
    hidden: u64,
    /// The last lines of the block before, as context for the next.
    carried: Vec<u8>,
    /// The number of the first line that is carried or not yet seen.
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
        matcher: &'f mut Matcher,
        follows_a_result: bool,
    ) -> Self {
        Self {
            grep,
            path,
            matcher,
            count: 0,
            hidden: 0,
            carried: Vec::new(),
            number: 1,
            last_printed: None,
            print_until: 0,
            follows_a_result,
        }
    }

    /// Searches the next block of lines. Returns whether the file is to be read further.
    fn take(&mut self, block: &[u8], context: &mut Context) -> bool {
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
        let text: Cow<[u8]> = if self.carried.is_empty() {
            block.into()
        } else {
            [&self.carried, block].concat().into()
        };
        let starts = self.matches(&text, most, context.shows_secrets);
        if !count && !files_with_matches && (!starts.is_empty() || self.print_until >= self.number)
        {
            self.print(&text, &starts, [before, after], context);
        }
        let carried = memchr::memrchr_iter(b'\n', &text)
            .nth(before as usize)
            .map_or(0, |end| end + 1);
        self.number = self.number.saturating_add(lines::count(&text[..carried]));
        self.carried = text[carried..].to_vec();
        context.out.is_open() && (self.count < most || self.print_until >= self.number)
    }

    /// Where the matching lines start. A match inside a credential is none, or the credential could be guessed.
    fn matches(&mut self, text: &[u8], most: u64, shows_secrets: bool) -> Vec<usize> {
        let (mut found, seen) = (Vec::new(), self.carried.len());
        self.matcher.each_line(&text[seen..], |start, line, _| {
            found.push(seen + start..seen + start + line.len())
        });
        if self.grep.invert_match {
            let mut matching = found.into_iter().peekable();
            found = safe_lines::ranges(text)
                .filter(|range| range.start >= seen && matching.next_if_eq(range).is_none())
                .collect();
        }
        let mut starts = Vec::new();
        for range in found {
            if self.count >= most {
                break;
            }
            let mut counts = true;
            if !shows_secrets
                && !self.grep.invert_match
                && let safe = safe_lines::masked(self.path, text, range.clone())
                && safe.contains(MARK)
            {
                counts = false;
                self.matcher
                    .each_line(safe.as_bytes(), |_, _, _| counts = true);
            }
            self.count += u64::from(counts);
            self.hidden += u64::from(!counts);
            starts.extend(counts.then_some(range.start));
        }
        starts
    }

    fn print(
        &mut self,
        text: &[u8],
        starts: &[usize],
        [before, after]: [u32; 2],
        context: &mut Context,
    ) {
        let line_starts: Vec<usize> = [0]
            .into_iter()
            .chain(memchr::memchr_iter(b'\n', text).map(|end| end + 1))
            .collect();
        let mut matching = starts
            .iter()
            .map(|start| self.number + line_starts.partition_point(|own| own < start) as u32)
            .collect::<VecDeque<_>>();
        for (number, ends) in (self.number..).zip(line_starts.windows(2)) {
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
            let range = ends[0]..ends[1] - 1;
            let line = if context.shows_secrets {
                text::lossy(&text[range])
            } else {
                safe_lines::masked(self.path, text, range)
            };
            let mark = if is_match { ':' } else { '-' };
            let line = self.cut(&line);
            context
                .out
                .line(&format!("{}{mark}{number}{mark}{line}", self.path));
        }
    }

    fn cut(&mut self, line: &str) -> String {
        if line.contains('\0') {
            return "(binary)".to_owned();
        }
        let Some(most) = self.grep.max_columns.filter(|most| line.len() > *most) else {
            return line.trim_end_matches('\r').to_owned();
        };
        // A word that was cut is dropped, since half an address would not be recognised and get no stand-in.
        let cut = excerpt::around(line, &self.matcher.split(line)[1], most);
        regex!(r"^…[\w.:-]{1,60}|[\w.:-]{1,60}…$")
            .replace_all(&cut, "…")
            .into_owned()
    }
}
