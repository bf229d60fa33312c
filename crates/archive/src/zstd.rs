//! zstd over several frames, as parallel compressors write it. `ruzstd`'s reader stops after one.

use std::io::{self, BufRead, ErrorKind, Read};

use ruzstd::decoding::{
    BlockDecodingStrategy, FrameDecoder,
    errors::{FrameDecoderError, ReadFrameHeaderError},
};

use super::{error::corrupt, stream::drain, window::Window};

pub(crate) struct Zstd<R> {
    packed: R,
    frame: FrameDecoder,
    in_frame: bool,
}

impl<R: BufRead> Zstd<R> {
    pub(crate) fn new(packed: R) -> Self {
        Self {
            packed,
            frame: FrameDecoder::new(),
            in_frame: false,
        }
    }

    fn failure(&mut self, error: &FrameDecoderError) -> io::Error {
        if matches!(error, FrameDecoderError::WindowSizeTooBig { .. }) {
            return super::error::window_too_large();
        }
        match self.packed.fill_buf() {
            Ok([]) => ErrorKind::UnexpectedEof.into(),
            Ok(_) => corrupt(&error.to_string()),
            Err(error) => error,
        }
    }
}

impl<R: BufRead> Read for Zstd<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        loop {
            if !self.in_frame {
                if self.packed.fill_buf()?.is_empty() {
                    return Ok(0);
                }
                match self.frame.reset(&mut self.packed) {
                    Ok(()) => self.in_frame = true,
                    Err(FrameDecoderError::ReadFrameHeaderError(
                        ReadFrameHeaderError::SkipFrame { length, .. },
                    )) => {
                        drain(&mut Window::new(&mut self.packed, length.into()))?;
                    }
                    Err(error) => return Err(self.failure(&error)),
                }
            } else if self.frame.can_collect() > 0 {
                return self.frame.read(into);
            } else if self.frame.is_finished() {
                self.in_frame = false;
                let stated = self.frame.get_checksum_from_data();
                if stated.is_some() && stated != self.frame.get_calculated_checksum() {
                    return Err(corrupt("its checksum is wrong"));
                }
            } else if let Err(error) = self
                .frame
                .decode_blocks(&mut self.packed, BlockDecodingStrategy::UptoBlocks(1))
            {
                return Err(self.failure(&error));
            }
        }
    }
}
