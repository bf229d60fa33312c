//! The log that `oc adm must-gather` keeps of its own run. Nothing else shows that a gather was cut short.

use std::io::{self, BufRead};

use archive::lines;
use model::{Gap, GapKind, text};
use regex::regex;

const CUT_SHORT: &str = "The gather was cut short";
const DISK_FULL: &str = "`oc` stopped collecting at its limit of disk usage. Collect again with a higher \
    --volume-percentage, or with --since";
const FAILED: &str = "the log of `oc adm must-gather` says that collecting or downloading failed. Collect again, \
    with a longer --timeout if it ran out of time";

pub(crate) fn is_named(file: &str) -> bool {
    ["gather.logs", "must-gather.logs"].contains(&file)
}

/// Errors about single resources, such as a kind that the cluster lacks, are in every such log and do not count.
pub(crate) fn read(content: &mut dyn BufRead) -> io::Result<Option<Gap>> {
    let disk_full = regex!(r"Disk usage exceeds the volume percentage of [0-9]");
    let failed = regex!(
        r"gather (?:did not start|never finished|output not downloaded)|Error running must-gather collection"
    );
    let (mut is_disk_full, mut has_failed) = (false, false);
    lines::blocks(content, |block| {
        let block = text::lossy(block);
        is_disk_full |= disk_full.is_match(&block);
        has_failed |= failed.is_match(&block);
    })?;
    let why = is_disk_full
        .then_some(DISK_FULL)
        .or(has_failed.then_some(FAILED));
    Ok(why.map(|why| Gap {
        kind: GapKind::NotCollected,
        text: format!("{CUT_SHORT}: {why}."),
    }))
}

/// Whether [`read`] gave this gap.
pub(crate) fn is_cut_short(gap: &Gap) -> bool {
    gap.text.starts_with(CUT_SHORT)
}
