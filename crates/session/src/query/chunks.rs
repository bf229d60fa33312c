//! Lines by number, from runs of lines that are kept for a while.

use std::{collections::VecDeque, ops::Range};

use archive::{limits, lines};

use super::{
    library::Library,
    safe_lines::{self, SafeBlock},
};

/// Bytes kept on each side of a wanted line, where seeking is cheap and where it means reading again.
const AROUND: usize = 256 << 10;
const AROUND_IF_DEAR: usize = 12 << 20;
const BUDGET: usize = 64 << 20;

#[derive(Default)]
struct Chunk {
    file: usize,
    first: u64,
    block: SafeBlock<'static>,
    ends: Vec<usize>,
    is_last: bool,
}

/// A cache of runs of lines, with the most recently used at its end.
#[derive(Default)]
pub(crate) struct Chunks(VecDeque<Chunk>);

impl Chunks {
    /// Counts from 0. None past the end of the file, or if it can no longer be read.
    pub(crate) fn line(&mut self, library: &Library, file: usize, line: u64) -> Option<&[u8]> {
        let (block, range) = self.locate(library, file, line)?;
        Some(&block.raw()[range])
    }

    /// The same, as the lines around it and its range in them.
    pub(crate) fn locate(
        &mut self,
        library: &Library,
        file: usize,
        line: u64,
    ) -> Option<(&SafeBlock<'static>, Range<usize>)> {
        let holds = |chunk: &Chunk| {
            chunk.file == file
                && line >= chunk.first
                && (chunk.is_last || line < chunk.first + chunk.ends.len() as u64)
        };
        let chunk = self
            .0
            .iter()
            .rposition(holds)
            .and_then(|at| self.0.remove(at))
            .unwrap_or_else(|| {
                while self
                    .0
                    .iter()
                    .map(|chunk| chunk.block.raw().len() + 4096)
                    .sum::<usize>()
                    > BUDGET
                {
                    self.0.pop_front();
                }
                load(library, file, line)
            });
        self.0.push_back(chunk);
        let chunk = self.0.back()?;
        let at = line.checked_sub(chunk.first)? as usize;
        let end = *chunk.ends.get(at)?;
        let start = at.checked_sub(1).map_or(0, |before| chunk.ends[before] + 1);
        let length = chunk.block.raw()[start..end].trim_ascii_end().len();
        Some((&chunk.block, start..start + length))
    }
}

fn load(library: &Library, file: usize, line: u64) -> Chunk {
    let around = if library.line_ends(file).is_some() {
        AROUND
    } else {
        AROUND_IF_DEAR
    };
    let mut chunk = Chunk {
        file,
        is_last: true,
        ..Chunk::default()
    };
    let (path, mut text) = (library.path(file), Vec::new());
    let from = safe_lines::line_to_read_from(library, file, line);
    library.read_near(file, from, &mut |first, content| {
        let (mut next, mut after) = (first, 0);
        chunk.first = first;
        let _ = safe_lines::blocks_while(path, content, |block| {
            let block = block.raw();
            if next + 100 < line && text.len() > around {
                (chunk.first, text) = (next, Vec::new());
            }
            // The page shows only the start of a line.
            for line in safe_lines::ranges(block) {
                text.extend_from_slice(&block[line.start..line.end.min(line.start + limits::LINE)]);
                text.push(b'\n');
            }
            next += u64::from(lines::count(block));
            after += if next > line { block.len() } else { 0 };
            chunk.is_last = after < around;
            chunk.is_last
        });
    });
    chunk.ends = memchr::memchr_iter(b'\n', &text).collect();
    chunk.block = SafeBlock::new(path, text);
    chunk
}
