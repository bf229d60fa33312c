//! A browser `File` as a stream, a few megabytes at a time.

use std::{
    collections::HashMap,
    io::{self, Read},
    rc::Rc,
};

use archive::input::Input;
use js_sys::Uint8Array;
use wasm_bindgen::JsValue;
use web_sys::{File, FileReaderSync};

/// Each slice costs a round trip to the browser's file process.
const SLICE: u64 = 16 << 20;
/// Opening one line of a file needs little.
const FIRST_SLICE: u64 = 1 << 20;

pub(crate) fn input(name: String, file: File) -> Input<'static> {
    let size = file.size() as u64;
    let open = move |next: u64| {
        Ok(Box::new(Slices {
            file: file.clone(),
            size,
            next,
            slice: Uint8Array::new_with_length(0),
            given: 0,
        }) as Box<dyn Read>)
    };
    Input {
        name,
        size,
        open: Rc::new(open),
    }
}

/// The files behind the inputs that were read, since only a file can be passed to a helper.
#[derive(Default)]
pub(super) struct Files(HashMap<usize, (Input<'static>, File)>);

impl Files {
    pub(super) fn inputs(&mut self, names: Vec<String>, files: Vec<File>) -> Vec<Input<'static>> {
        let inputs = inputs(names, files.clone());
        // Each input is kept, so that no other gets its address.
        self.0.extend(
            inputs
                .iter()
                .zip(files)
                .map(|(input, file)| (address(input), (input.clone(), file))),
        );
        inputs
    }

    /// None if one of them is no file.
    pub(super) fn behind(&self, inputs: &[Input]) -> Option<Vec<File>> {
        inputs
            .iter()
            .map(|input| Some(self.0.get(&address(input))?.1.clone()))
            .collect()
    }
}

fn address(input: &Input) -> usize {
    Rc::as_ptr(&input.open).addr()
}

pub(super) fn inputs(names: Vec<String>, files: Vec<File>) -> Vec<Input<'static>> {
    names
        .into_iter()
        .zip(files)
        .map(|(name, file)| input(name, file))
        .collect()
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
        let end = self
            .size
            .min(self.next + (u64::from(self.slice.length()) * 2).clamp(FIRST_SLICE, SLICE));
        let blob = self
            .file
            .slice_with_f64_and_f64(self.next as f64, end as f64)?;
        self.slice = Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&blob)?.into());
        (self.next, self.given) = (end, 0);
        Ok(())
    }
}

impl Read for Slices {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.given == self.slice.length() && self.next < self.size {
            self.advance().map_err(|_| {
                io::Error::other("the browser could not open it. It may have been moved or changed")
            })?;
        }
        let length = (self.slice.length() - self.given).min(into.len() as u32);
        self.slice
            .subarray(self.given, self.given + length)
            .copy_to(&mut into[..length as usize]);
        self.given += length;
        Ok(length as usize)
    }
}
