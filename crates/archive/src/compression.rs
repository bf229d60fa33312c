//! Picks the decoder for a layer of compression.

use std::io::{BufRead, Read};

use super::{gzip, limits, sniff::Format, stream::buffered, zstd};

/// Undoes one layer of compression.
pub(crate) fn decompressed<'a>(format: Format, packed: impl BufRead + 'a) -> Box<dyn BufRead + 'a> {
    match format {
        Format::Gzip => Box::new(gzip::Gzip::new(packed, None)),
        Format::Xz => Box::new(buffered(xz(packed))),
        Format::Zstd => Box::new(buffered(zstd::Zstd::new(packed))),
        Format::Bzip2 => Box::new(buffered(bzip2::bufread::MultiBzDecoder::new(packed))),
        Format::Tar | Format::Zip => Box::new(packed),
    }
}

pub(crate) fn xz<R: Read>(packed: R) -> impl Read {
    lzma_rust2::XzReader::new_mem_limit(packed, true, (limits::DICTIONARY >> 10) as u32 + 1024)
}
