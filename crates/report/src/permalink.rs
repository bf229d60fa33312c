//! The summary of a report as text for a URL's fragment: `<version>.<base64url of zlib of JSON>`.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use flate2::{Compress, Compression, Decompress, FlushCompress, FlushDecompress, Status};
use serde_json::Value;

use super::{
    Report,
    saved::{self, Fault},
    summary,
};

const VERSION: u32 = 1;
/// zlib's preset dictionary. It is part of version 1 and must never change.
const DICTIONARY: &[u8] = include_bytes!("permalink-1.dictionary");
/// The limits on opening, far above any real link. A link is untrusted input.
const LONGEST_LINK: usize = 100_000;
const LARGEST_SUMMARY: usize = 1 << 20;
const MOST_OBJECTS: usize = 30_000;

/// Encodes the report, leaving things out until it fits in `most` characters or nothing more can
/// go. The finding with the id `focus` is the last to be cut.
pub(crate) fn encode(report: &Report, most: usize, focus: Option<&str>) -> String {
    let mut summary = summary::of(report);
    let mut cuts = summary::cuts(&summary, focus);
    loop {
        match pack(&summary) {
            Some(link) if link.len() <= most => return link,
            too_long => {
                if !cuts.any(|cut| cut.apply(&mut summary, focus)) {
                    return too_long.unwrap_or_default();
                }
            }
        }
    }
}

/// None if the summary is more than a link may hold.
fn pack(summary: &Report) -> Option<String> {
    let mut value = serde_json::to_value(summary).unwrap_or_default();
    prune(&mut value);
    let json = value.to_string();
    let (mut packer, mut packed) = (
        Compress::new(Compression::best(), true),
        Vec::with_capacity(json.len() + 1000),
    );
    let is_packed = json.len() < LARGEST_SUMMARY
        && packer.set_dictionary(DICTIONARY).is_ok()
        && packer
            .compress_vec(json.as_bytes(), &mut packed, FlushCompress::Finish)
            .is_ok();
    is_packed.then(|| format!("{VERSION}.{}", URL_SAFE_NO_PAD.encode(packed)))
}

/// Drops the fields that have their default.
fn prune(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(prune),
        Value::Object(fields) => fields.retain(|name, field| {
            // In a comparison, a field that became 0 is not one that was removed.
            if ["before", "after"].contains(&&**name) && !field.is_object() {
                return !field.is_null();
            }
            prune(field);
            !(field.is_null()
                || *field == ""
                || *field == 0
                || field.as_array().is_some_and(Vec::is_empty))
        }),
        _ => {}
    }
}

/// The summary in a link, or a sentence on what is wrong with the link.
pub fn decode(link: &str) -> Result<Report, &'static str> {
    const DAMAGED: &str = "This link is damaged. It was probably cut short on its way, as chat and mail programs do with long links.";
    const OVERSIZED: &str = "This link holds far more than any summary that mustsee makes.";
    let (version, data) = link.split_once('.').ok_or(DAMAGED)?;
    match version.parse::<u32>() {
        _ if data.len() > LONGEST_LINK => return Err(OVERSIZED),
        Ok(VERSION) => {}
        Ok(2..) => return Err("This link was made by a newer mustsee than this one."),
        _ => return Err(DAMAGED),
    }
    let packed = URL_SAFE_NO_PAD.decode(padded(data)).map_err(|_| DAMAGED)?;
    let (mut unpacker, mut json) = (Decompress::new(true), Vec::with_capacity(LARGEST_SUMMARY));
    // The first call stops at the header, to ask for the dictionary.
    let _ = unpacker.decompress_vec(&packed, &mut json, FlushDecompress::None);
    unpacker.set_dictionary(DICTIONARY).map_err(|_| DAMAGED)?;
    let rest = packed
        .get(unpacker.total_in() as usize..)
        .unwrap_or_default();
    match unpacker.decompress_vec(rest, &mut json, FlushDecompress::Finish) {
        Ok(Status::StreamEnd) => {}
        _ => {
            return Err(if json.len() >= LARGEST_SUMMARY {
                OVERSIZED
            } else {
                DAMAGED
            });
        }
    }
    let report = saved::parse(&json, MOST_OBJECTS).map_err(|fault| match fault {
        Fault::Damaged { .. } => DAMAGED,
        Fault::Oversized => OVERSIZED,
    })?;
    saved::accepted(&summary::of(&report)).ok_or(OVERSIZED)
}

/// The data up to the first mark of the text around the link, without the breaks that mail puts in.
///
/// It is filled up to whole bytes, so that a word that sticks to it does no harm: zlib knows where it ends.
fn padded(data: &str) -> String {
    let is_data = |c: &char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    let mut data: String = data
        .chars()
        .filter(|c| !c.is_whitespace())
        .take_while(is_data)
        .collect();
    data.extend(std::iter::repeat_n(
        'A',
        data.len().next_multiple_of(4) - data.len(),
    ));
    data
}
