//! Why a file could not be read again, so that a failed read never looks like an empty one.

use std::fmt;

use model::text::words::prose;

pub enum ReadError {
    /// A file that the user gave, by name, no longer holds what it held. It may come back.
    Gone(String),
    /// A member, by path, was never whole.
    Damaged(String),
    /// A member, by path, has a line that is too long to hold.
    LongLine(String),
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gone(name) => write!(
                f,
                "{} can no longer be read: it was moved, changed or deleted. Put it back, or close and open it again.",
                prose(name)
            ),
            Self::LongLine(path) => write!(
                f,
                "{} has a line over {} MiB, whose end was not searched.",
                prose(path),
                archive::limits::SEARCHED_LINE >> 20
            ),
            Self::Damaged(path) => write!(
                f,
                "Not all of {} could be read. It is damaged, cut short, or an archive to unpack first.",
                prose(path)
            ),
        }
    }
}
