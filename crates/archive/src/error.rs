//! The errors of reading an archive, and their wording for the user.

use std::io::{self, ErrorKind};

use super::{limits, parts};

/// Words `error` as the rest of a sentence that starts with `path`. `is_inner` says that the path is a member of an archive.
pub fn problem(path: &str, is_inner: bool, error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::Unsupported => error.to_string(),
        ErrorKind::OutOfMemory => window_too_large().to_string(),
        ErrorKind::UnexpectedEof if is_inner && parts::stem(path).is_some() => {
            "is one part of a split archive. Unpack the archive around it, and give all parts together".to_owned()
        }
        ErrorKind::UnexpectedEof => format!(
            "is truncated: it ends early{}. The download was cut, or a part is missing",
            error.get_ref().and_then(|inner| inner.downcast_ref::<Stopped>()).map_or("", |stop| &stop.place)
        ),
        ErrorKind::InvalidData | ErrorKind::InvalidInput => format!("is corrupt: {error}"),
        _ => format!("could not be read: {error}"),
    }
}

/// An error for input that is sound but not taken. `reason` completes a sentence that starts with the path.
pub fn refusal(reason: impl Into<String>) -> io::Error {
    io::Error::new(ErrorKind::Unsupported, reason.into())
}

pub(crate) fn window_too_large() -> io::Error {
    refusal(format!(
        "was compressed with a window of over {} MiB. Unpack it first",
        limits::DICTIONARY >> 20
    ))
}

pub(crate) fn corrupt(reason: &str) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, reason.to_owned())
}

/// An error, and how far into an archive it came.
#[derive(Debug)]
pub(crate) struct Stopped {
    cause: String,
    place: String,
}

impl Stopped {
    /// Adds to `error` the name of the member at which it came.
    pub(crate) fn at(error: io::Error, member: &str) -> io::Error {
        if member.is_empty() || error.kind() == ErrorKind::Unsupported {
            return error;
        }
        let inner = error
            .get_ref()
            .and_then(|inner| inner.downcast_ref::<Self>());
        let cause = inner.map_or_else(|| error.to_string(), |stop| stop.cause.clone());
        io::Error::new(
            error.kind(),
            Self {
                cause,
                place: format!(", at {member}"),
            },
        )
    }
}

impl std::fmt::Display for Stopped {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.cause, self.place)
    }
}

impl std::error::Error for Stopped {}
