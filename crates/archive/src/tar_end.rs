//! Tells the zeros that end a tar from those of an unfinished download, which has its full size from the start.

const BLOCK: u64 = 512;
/// Two blocks of zeros.
const END_MARK: u64 = 2 * BLOCK;
/// Some writers pad the archive to whole records. These are the sizes in use, in blocks.
const RECORDS: [u64; 15] = [
    1, 2, 4, 8, 10, 16, 20, 32, 64, 126, 128, 256, 512, 1024, 2048,
];
const TEXT_ENDINGS: [&str; 6] = [".yaml", ".json", ".log", ".txt", "/timestamp", "/dmesg"];

/// What has been read of one of the archives in a stream.
#[derive(Default)]
pub(super) struct End {
    /// Bytes in headers and members.
    pub(super) used: u64,
    /// Bytes in the blocks of zeros after them.
    pub(super) zeros: u64,
    is_last_member_blanked: bool,
}

impl End {
    pub(super) fn note_member(&mut self, name: &str, ends_in_zeros: bool) {
        // A rotated log has its time after its ending.
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-' || c == '.');
        self.is_last_member_blanked =
            ends_in_zeros && TEXT_ENDINGS.iter().any(|ending| name.ends_with(ending));
    }

    /// Whether the zeros are those that a writer puts there.
    pub(super) fn is_sound(&self) -> bool {
        let pads_to = |record: u64| {
            (self.used + self.zeros).is_multiple_of(record) && self.zeros < END_MARK + record
        };
        !self.is_last_member_blanked && RECORDS.iter().any(|blocks| pads_to(blocks * BLOCK))
    }
}
