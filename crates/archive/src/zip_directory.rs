//! Checks the directory at a zip's end against the members that were read. Their own headers have no checksum.

use std::{
    hash::BuildHasher,
    io::{self, BufRead, ErrorKind},
};

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{
    Spot, Walker,
    error::corrupt,
    stream::drain,
    window::Window,
    zip_fields::{little_endian, member_name, take},
};

pub(super) const ENTRY: [u8; 4] = *b"PK\x01\x02";
/// At most this many missing members are reported by name.
const MOST_NAMED: usize = 20;

/// The hash of each member's name, with the checksum of its content unless its damage has been reported.
#[derive(Default)]
pub(super) struct Seen(FxHashSet<(u64, Option<u32>)>);

impl Seen {
    pub(super) fn add(&mut self, name: &str, checksum: Option<u32>) {
        self.0.insert((FxBuildHasher.hash_one(name), checksum));
    }

    fn has(&self, name: &str, checksum: u32) -> bool {
        [Some(checksum), None]
            .iter()
            .any(|&checksum| self.0.contains(&(FxBuildHasher.hash_one(name), checksum)))
    }

    /// Reports each file of the directory that was not seen. `archive` stands after the first entry's mark.
    pub(super) fn check(
        &self,
        walker: &mut Walker,
        spot: Spot,
        archive: &mut dyn BufRead,
    ) -> io::Result<()> {
        let mut lost = 0;
        loop {
            let (name, checksum, next_mark) = match entry(archive) {
                // Every member has been read, so nothing is lost with the directory's end.
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(()),
                entry => entry?,
            };
            if !name.ends_with('/') && !self.has(&name, checksum) {
                lost += 1;
                if lost > MOST_NAMED {
                    return Err(corrupt("more of its members differ from its directory"));
                }
                let problem = corrupt(
                    "the zip's directory lists it, but no member has that name and checksum",
                );
                walker.report(&spot.member_path(&name), &problem);
            }
            if next_mark != ENTRY {
                return drain(archive);
            }
        }
    }
}

/// An entry's name and checksum, and the mark of what follows it.
fn entry(archive: &mut dyn BufRead) -> io::Result<(String, u32, [u8; 4])> {
    let header = take::<42>(archive)?;
    let field = |at: usize, length: usize| little_endian(&header[at..at + length]);
    let mut name = vec![0; field(24, 2) as usize];
    archive.read_exact(&mut name)?;
    let extra_and_comment = field(26, 2) + field(28, 2);
    drain(&mut Window::new(archive, extra_and_comment))?;
    Ok((member_name(&name), field(12, 4) as u32, take(archive)?))
}
