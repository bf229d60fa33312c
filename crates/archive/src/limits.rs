//! Bounds on hostile input, far above real use. `docs/inputs.md` lists them for users.

/// Layers of compression and archives, each counted: a `.tar.gz` is two.
pub const NESTING: usize = 12;

/// Members of one input, those of inner archives included.
pub const MEMBERS: u64 = 2_000_000;
/// Each file that belongs to no gather is kept apart, and compared with the others.
pub const LOOSE_FILES: usize = 10_000;

/// Bytes in a member's name, or in the header that extends it.
pub const NAME: u64 = 1 << 20;

/// Bytes of history that an xz or zstd stream may ask for.
pub const DICTIONARY: u64 = 128 << 20;

/// Unpacked bytes for each byte of input. Real gathers reach about 20, and a single log about 200.
pub(crate) const EXPANSION: u64 = 500;

/// Unpacked bytes that any stream may have before [`EXPANSION`] applies.
pub(crate) const FREE_EXPANSION: u64 = 256 << 20;

/// Bytes of a line that the diagnosis reads. The rest of a longer line is passed over.
pub const LINE: usize = 4 << 20;

/// Bytes of a line that a search or a command reads. Prometheus writes all its targets as one line.
pub const SEARCHED_LINE: usize = 256 << 20;

/// Bytes of one parsed document. Each item of a List is a document of its own.
pub const DOCUMENT: usize = 32 << 20;

/// Bytes of text that may mix tables, descriptions and logs. A longer text is read as one log.
pub const PASTE: usize = 16 << 20;

/// Lines of such a text, blank ones aside.
pub const PASTE_LINES: usize = 1_000_000;
