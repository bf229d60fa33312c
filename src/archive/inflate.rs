//! A gzip decoder whose state can be copied, which flate2's cannot.

use std::{ffi::c_int, io};

use libz_rs_sys as zlib;

use super::corrupt;

/// A window of 32 KiB, with gzip framing.
const GZIP_WINDOW: c_int = 15 + 16;

/// Boxed, since zlib may keep the stream's address.
pub(crate) struct Inflater(Box<zlib::z_stream>);

pub(crate) struct Step {
    pub read: usize,
    pub written: usize,
    pub ended: bool,
    pub failed: bool,
}

impl Inflater {
    /// The caller checks the member's checksum.
    pub(crate) fn new() -> io::Result<Self> {
        let mut stream = Box::<zlib::z_stream>::default();
        // SAFETY: the stream is in its default state, and is ended only if it was set up.
        let status = unsafe {
            zlib::inflateInit2_(&mut *stream, GZIP_WINDOW, zlib::zlibVersion(), size_of::<zlib::z_stream>() as c_int)
        };
        if status != zlib::Z_OK {
            return Err(corrupt("its gzip data cannot be opened"));
        }
        // SAFETY: the stream was just set up.
        unsafe { zlib::inflateValidate(&mut *stream, 0) };
        Ok(Self(stream))
    }

    pub(crate) fn step(&mut self, packed: &[u8], plain: &mut [u8]) -> Step {
        let (offered, room) = (packed.len().min(1 << 30) as u32, plain.len().min(1 << 30) as u32);
        (self.0.next_in, self.0.avail_in) = (packed.as_ptr(), offered);
        (self.0.next_out, self.0.avail_out) = (plain.as_mut_ptr(), room);
        // SAFETY: both buffers are valid for the stated lengths during the call, and are set anew before the next.
        let status = unsafe { zlib::inflate(&mut *self.0, zlib::Z_NO_FLUSH) };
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
}

impl Drop for Inflater {
    fn drop(&mut self) {
        // SAFETY: the stream is set up, and is not used again.
        unsafe { zlib::inflateEnd(&mut *self.0) };
    }
}
