//! Copies the built-in signatures for embedding. The page gets them without their examples, which only add to its download.

use std::{env, fs, io, path::PathBuf};

use toml::{Table, Value};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=signatures");
    let is_for_page = env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32");
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    for entry in fs::read_dir("signatures")? {
        let entry = entry?;
        if entry
            .path()
            .extension()
            .is_some_and(|ending| ending == "toml")
        {
            let text = fs::read_to_string(entry.path())?;
            let pack = text.parse::<Table>().map_err(io::Error::other)?;
            fs::write(
                out.join(entry.file_name()),
                if is_for_page {
                    without_examples(pack).to_string()
                } else {
                    text
                },
            )?;
        }
    }
    Ok(())
}

fn without_examples(mut pack: Table) -> Table {
    let signatures = pack
        .iter_mut()
        .filter_map(|(_, entries)| entries.as_array_mut())
        .flatten();
    for signature in signatures.filter_map(Value::as_table_mut) {
        signature.retain(|key, _| key != "examples" && key != "counter_examples");
    }
    pack
}
