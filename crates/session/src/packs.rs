//! Tells signature packs from other input.

use archive::input::Input;
use diagnose::signatures::{LARGEST_PACK, Signatures};
use import::encoding;
use report::saved;

/// Whether a file that starts with `head` is meant as a pack, however wrong. A folder may have TOML files of any
/// other use, so the ending is enough only for a file that was given by itself.
pub(crate) fn is_pack(path: &str, head: &str) -> bool {
    (path.ends_with(".toml") && !path.contains('/'))
        || head.lines().any(|line| {
            ["[[signature]]", "[[object]]"].contains(&line.trim())
                || line.starts_with("switch_off = [")
        })
}

/// The text of `input` if it is meant as a pack, however wrong.
pub fn pack_in(input: &Input) -> Option<String> {
    // An unpacked gather has thousands of files, which are not opened for this.
    let may_be_one = input.size > 0 && (input.name.ends_with(".toml") || !input.name.contains('/'));
    (may_be_one && is_pack(&input.name, &encoding::start_of(input, saved::HEAD as u64)))
        .then(|| text_of(input))
}

/// Adds the valid packs among `inputs`. The others are named in the report when the inputs are read.
pub fn load(inputs: &[Input], signatures: &mut Signatures) {
    for text in inputs.iter().filter_map(pack_in) {
        if Signatures::default()
            .add_pack(&text)
            .is_ok_and(|name| !signatures.has_pack(&name))
        {
            let _ = signatures.add_pack(&text);
        }
    }
}

/// Why a pack that was found in the input is not in use, to complete a sentence that starts with its path.
pub(crate) fn problem(text: &str, in_use: &Signatures) -> Option<String> {
    match Signatures::default().add_pack(text) {
        Ok(name) if in_use.has_pack(&name) => None,
        Ok(_) => {
            Some("is a signature pack, which is loaded only if it is given by itself".to_owned())
        }
        Err(error) => Some(format!("is no valid signature pack: {error}")),
    }
}

/// The text of a pack, or enough of it to be refused for its size.
pub fn text_of(input: &Input) -> String {
    encoding::start_of(input, LARGEST_PACK + 1)
}
