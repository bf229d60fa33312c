//! A browser `File` as a stream, a few megabytes at a time.

use std::io::{self, Read};

use js_sys::Uint8Array;
use wasm_bindgen::JsValue;
use web_sys::{File, FileReaderSync};

use crate::Input;

/// Each slice costs a round trip to the browser's file process.
const SLICE: u64 = 16 << 20;
/// Opening one line of a file needs little.
const FIRST_SLICE: u64 = 1 << 20;

pub(crate) fn input(name: String, file: File) -> Input<'static> {
    let size = file.size() as u64;
    let open = move |next: u64| {
        Ok(Box::new(Slices { file: file.clone(), size, next, slice: Uint8Array::new_with_length(0), given: 0 })
            as Box<dyn Read>)
    };
    Input { name, size, open: std::rc::Rc::new(open) }
}

struct Slices {
    file: File,
    size: u64,
    next: u64,
    slice: Uint8Array,
    given: u32,
}

impl Slices {
    fn advance(&mut self) -> Result<(), JsValue> {
        let end = self.size.min(self.next + (u64::from(self.slice.length()) * 2).clamp(FIRST_SLICE, SLICE));
        let blob = self.file.slice_with_f64_and_f64(self.next as f64, end as f64)?;
        self.slice = Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&blob)?.into());
        (self.next, self.given) = (end, 0);
        Ok(())
    }
}

impl Read for Slices {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.given == self.slice.length() && self.next < self.size {
            self.advance()
                .map_err(|_| io::Error::other("the browser could not open it. It may have been moved or changed"))?;
        }
        let length = (self.slice.length() - self.given).min(into.len() as u32);
        self.slice.subarray(self.given, self.given + length).copy_to(&mut into[..length as usize]);
        self.given += length;
        Ok(length as usize)
    }
}
