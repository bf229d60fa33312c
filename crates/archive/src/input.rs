//! The files that the user gives.

use std::{
    io::{self, Read},
    rc::Rc,
};

/// Opens a file at an offset. A pipe is only ever opened at 0.
pub(crate) type Opener<'a> = Rc<dyn Fn(u64) -> io::Result<Box<dyn Read + 'a>> + 'a>;

/// One file. It is opened when its turn comes, and read from front to back.
#[derive(Clone)]
pub struct Input<'a> {
    /// Its name, or for a file in a folder its path from the folder's own name down.
    pub name: String,
    pub size: u64,
    pub open: Opener<'a>,
}

impl<'a> Input<'a> {
    pub fn from_bytes(name: &str, bytes: impl AsRef<[u8]> + Clone + 'a) -> Self {
        let size = bytes.as_ref().len() as u64;
        let open = move |offset: u64| {
            let mut cursor = io::Cursor::new(bytes.clone());
            cursor.set_position(offset);
            Ok(Box::new(cursor) as Box<dyn Read>)
        };
        Self {
            name: name.to_owned(),
            size,
            open: Rc::new(open),
        }
    }
}

/// Told each time that more bytes of the input are done.
pub type Progress<'a> = Rc<dyn Fn(u64) + 'a>;

/// The parts of one file, in order.
pub struct Joined<'a, P> {
    left: std::vec::IntoIter<Input<'a>>,
    current: Option<Box<dyn Read + 'a>>,
    /// Bytes to leave out before the first that is read.
    skip: u64,
    pub done: u64,
    progress: P,
}

impl<'a, P: Fn(u64)> Joined<'a, P> {
    pub fn new(parts: &[Input<'a>], offset: u64, progress: P) -> Self {
        Self {
            left: Vec::from(parts).into_iter(),
            current: None,
            skip: offset,
            done: 0,
            progress,
        }
    }
}

impl<P: Fn(u64)> Read for Joined<'_, P> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self
                .current
                .as_mut()
                .map_or(Ok(0), |current| current.read(into))?;
            match (length == 0 && !into.is_empty())
                .then(|| self.left.next())
                .flatten()
            {
                Some(next) if self.skip > 0 && self.skip >= next.size => self.skip -= next.size,
                Some(next) => self.current = Some((next.open)(std::mem::take(&mut self.skip))?),
                None => {
                    self.done += length as u64;
                    (self.progress)(length as u64);
                    return Ok(length);
                }
            }
        }
    }
}
