//! Tells signature packs from other input.

use archive::input::Input;
use diagnose::signatures::LARGEST_PACK;
use import::encoding;

/// The text of `input` if it is meant as a pack, however wrong.
pub fn pack_in(input: &Input) -> Option<String> {
    let is_pack = input.size > 0
        && (input.name.ends_with(".toml")
            || encoding::start_of(input, 4096)
                .lines()
                .any(|line| ["[[signature]]", "[[object]]"].contains(&line.trim())));
    is_pack.then(|| text_of(input))
}

/// The text of a pack, or enough of it to be refused for its size.
pub fn text_of(input: &Input) -> String {
    encoding::start_of(input, LARGEST_PACK + 1)
}
