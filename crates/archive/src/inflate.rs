//! A gzip decoder that can be copied, and can start again between two blocks. flate2's can do neither.

use std::{ffi::c_int, io};

use libz_rs_sys as zlib;
use serde::{Deserialize, Serialize};

use super::error::corrupt;

/// A window of 32 KiB, with gzip framing.
const GZIP_WINDOW: c_int = 15 + 16;
const BARE_WINDOW: c_int = -15;
const WINDOW_BYTES: usize = 32 << 10;

/// What zlib adds to `data_type`, beside the number of bits that it has not used.
const IN_LAST_BLOCK: c_int = 64;
const BETWEEN_BLOCKS: c_int = 128;

/// Boxed, since zlib may keep the stream's address.
pub(crate) struct Inflater(Box<zlib::z_stream>);

pub(crate) struct Step {
    pub read: usize,
    pub written: usize,
    pub ended: bool,
    pub failed: bool,
}

/// The state needed to resume inflating between two deflate blocks.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Boundary {
    /// The start of the next block, which lay in the last byte that was read.
    bit_count: u8,
    bits: u8,
    /// Packed with LZ4.
    #[serde(with = "serde_bytes")]
    window: Vec<u8>,
}

impl Inflater {
    /// The caller checks the member's checksum.
    pub(crate) fn new() -> io::Result<Self> {
        Self::with_window(GZIP_WINDOW)
    }

    /// Resumes at `boundary`. The stream then ends before the gzip trailer, which the caller must skip.
    pub(crate) fn from_boundary(boundary: &Boundary) -> io::Result<Self> {
        let mut inflater = Self::with_window(BARE_WINDOW)?;
        let window =
            lz4_flex::decompress(&boundary.window, WINDOW_BYTES).map_err(io::Error::other)?;
        // SAFETY: the stream is set up, and the window is valid for its length during the call.
        let statuses = unsafe {
            [
                zlib::inflatePrime(
                    &mut *inflater.0,
                    boundary.bit_count.into(),
                    boundary.bits.into(),
                ),
                zlib::inflateSetDictionary(&mut *inflater.0, window.as_ptr(), window.len() as u32),
            ]
        };
        if statuses == [zlib::Z_OK; 2] {
            Ok(inflater)
        } else {
            Err(corrupt("its gzip data cannot be resumed"))
        }
    }

    fn with_window(window: c_int) -> io::Result<Self> {
        let mut stream = Box::<zlib::z_stream>::default();
        // SAFETY: the stream is in its default state, and is ended only if it was set up.
        let status = unsafe {
            zlib::inflateInit2_(
                &mut *stream,
                window,
                zlib::zlibVersion(),
                size_of::<zlib::z_stream>() as c_int,
            )
        };
        if status != zlib::Z_OK {
            return Err(corrupt("its gzip data cannot be opened"));
        }
        // SAFETY: the stream was just set up.
        unsafe { zlib::inflateValidate(&mut *stream, 0) };
        Ok(Self(stream))
    }

    pub(crate) fn step(
        &mut self,
        packed: &[u8],
        plain: &mut [u8],
        stops_at_boundary: bool,
    ) -> Step {
        let (offered, room) = (
            packed.len().min(1 << 30) as u32,
            plain.len().min(1 << 30) as u32,
        );
        (self.0.next_in, self.0.avail_in) = (packed.as_ptr(), offered);
        (self.0.next_out, self.0.avail_out) = (plain.as_mut_ptr(), room);
        // SAFETY: both buffers are valid for the stated lengths during the call, and are set anew before the next.
        let status = unsafe {
            zlib::inflate(
                &mut *self.0,
                if stops_at_boundary {
                    zlib::Z_BLOCK
                } else {
                    zlib::Z_NO_FLUSH
                },
            )
        };
        Step {
            read: (offered - self.0.avail_in) as usize,
            written: (room - self.0.avail_out) as usize,
            ended: status == zlib::Z_STREAM_END,
            failed: ![zlib::Z_OK, zlib::Z_BUF_ERROR, zlib::Z_STREAM_END].contains(&status),
        }
    }

    pub(crate) fn copy(&self) -> Option<Self> {
        let mut copy = Box::<zlib::z_stream>::default();
        // SAFETY: the source is set up, and the copy gets a state of its own. Neither buffer is touched.
        (unsafe { zlib::inflateCopy(&mut *copy, &*self.0) } == zlib::Z_OK).then(|| Self(copy))
    }

    /// None unless the last step stopped between two blocks.
    pub(crate) fn boundary(&self, last_byte: u8) -> Option<Boundary> {
        let bit_count = self.0.data_type % IN_LAST_BLOCK;
        if self.0.data_type - bit_count != BETWEEN_BLOCKS || bit_count >= 8 {
            return None;
        }
        let (mut window, mut length) = (vec![0; WINDOW_BYTES], 0);
        // SAFETY: the stream is set up, and the buffer has room for a whole window.
        let status =
            unsafe { zlib::inflateGetDictionary(&*self.0, window.as_mut_ptr(), &mut length) };
        (status == zlib::Z_OK).then(|| Boundary {
            bit_count: bit_count as u8,
            bits: (u16::from(last_byte) >> (8 - bit_count)) as u8,
            window: lz4_flex::compress(&window[..length as usize])
                .as_slice()
                .to_vec(),
        })
    }
}

impl Drop for Inflater {
    fn drop(&mut self) {
        // SAFETY: the stream is set up, and is not used again.
        unsafe { zlib::inflateEnd(&mut *self.0) };
    }
}
