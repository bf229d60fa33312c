//! Rejoins the long lines that the container runtime breaks up, marking each piece but the last with `P`.

use archive::limits;

#[derive(Default)]
pub(crate) struct Pieces {
    joined: Vec<u8>,
    /// The number and text of the first piece, which is the one to quote.
    first: Option<(u32, String)>,
    is_complete: bool,
}

impl Pieces {
    /// Returns whether `line` is a piece of a longer line.
    pub(super) fn add(&mut self, number: u32, line: &[u8]) -> bool {
        let stamp = memchr::memchr(b' ', line).unwrap_or(0);
        let [
            b' ',
            b's',
            b't',
            b'd',
            _,
            _,
            _,
            b' ',
            mark,
            b' ',
            ref text @ ..,
        ] = line[stamp..]
        else {
            return false;
        };
        if self.first.is_none() && mark != b'P' {
            return false;
        }
        let piece = if self.first.is_none() { line } else { text };
        self.first.get_or_insert_with(|| {
            (
                number,
                String::from_utf8_lossy(line.trim_ascii_end()).into_owned(),
            )
        });
        if self.joined.len() < limits::LINE {
            self.joined
                .extend_from_slice(piece.strip_suffix(b"\n").unwrap_or(piece));
        }
        self.is_complete = mark != b'P';
        true
    }

    /// Gives the whole line once its last piece has come.
    pub(super) fn finish(&mut self, give: impl FnOnce(u32, &[u8], &str)) {
        if let Some((number, raw)) = self.first.take_if(|_| self.is_complete) {
            give(number, &self.joined, &raw);
            self.joined.clear();
        }
    }
}
