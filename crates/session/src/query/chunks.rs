//! Lines by number, from runs of lines that are kept for a while.

use std::collections::VecDeque;

use archive::lines;

use super::library::Library;

/// Bytes kept on each side of a wanted line, where seeking is cheap and where it means reading again.
const AROUND: usize = 256 << 10;
const AROUND_IF_DEAR: usize = 12 << 20;
const BUDGET: usize = 64 << 20;

#[derive(Default)]
struct Chunk {
    file: usize,
    first: u64,
    text: Vec<u8>,
    ends: Vec<usize>,
    is_last: bool,
}

/// A cache of runs of lines, with the most recently used at its end.
#[derive(Default)]
pub(crate) struct Chunks(VecDeque<Chunk>);

impl Chunks {
    /// Counts from 0. None past the end of the file, or if it can no longer be read.
    pub(crate) fn line(&mut self, library: &Library, file: usize, line: u64) -> Option<&[u8]> {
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
                    .map(|chunk| chunk.text.len() + 4096)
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
        Some(
            chunk.text[at.checked_sub(1).map_or(0, |before| chunk.ends[before] + 1)..end]
                .trim_ascii_end(),
        )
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
    library.read_near(file, line.saturating_sub(100), &mut |first, content| {
        let (mut next, mut after) = (first, 0);
        chunk.first = first;
        let _ = lines::read(content, |block| {
            if next + 100 < line && chunk.text.len() > around {
                (chunk.first, chunk.text) = (next, Vec::new());
            }
            chunk.text.extend_from_slice(block);
            next += u64::from(lines::count(block));
            after += if next > line { block.len() } else { 0 };
            chunk.is_last = after < around;
            chunk.is_last
        });
    });
    chunk.ends = memchr::memchr_iter(b'\n', &chunk.text).collect();
    chunk
}
