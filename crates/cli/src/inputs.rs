//! Turns the paths that the user gave into inputs: files, folders, links and standard input.

use std::{
    fs::{File, Metadata},
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    rc::Rc,
};

use archive::input::Input;
use import::layout::origin::unique_name;
use model::text::route::Route;
use report::Failure;
use walkdir::WalkDir;

const STANDARD_INPUT: &str = "stdin";
const PIPE: &str = "pipe";

pub(super) fn is_a_pipe(input: &Input) -> bool {
    input.size == 0 && [STANDARD_INPUT, PIPE].contains(&&*input.name)
}

pub(crate) fn collect(paths: &[PathBuf]) -> Result<Vec<Input<'static>>, Failure> {
    let mut inputs = Vec::new();
    for path in paths {
        if path.as_os_str() == "-" {
            inputs.push(Input {
                name: STANDARD_INPUT.to_owned(),
                size: 0,
                open: Rc::new(|_| Ok(Box::new(io::stdin()))),
            });
            continue;
        }
        if let Some(link) = path
            .to_str()
            .filter(|text| Route::of_link(text).is_some() && !path.exists())
        {
            inputs.push(Input::from_bytes("link", link.to_owned()));
            continue;
        }
        let metadata = metadata(path)?;
        let name = own_name(path);
        if metadata.is_dir() {
            let is_taken = |name: &str| {
                inputs
                    .iter()
                    .any(|input: &Input| input.name.starts_with(&format!("{name}/")))
            };
            inputs.extend(folder(path, &unique_name(&name, is_taken)));
        } else {
            // A pipe such as /dev/fd/63 can be read only once, so its name must not pass for a numbered part.
            inputs.push(file(
                path.clone(),
                if metadata.is_file() {
                    name
                } else {
                    PIPE.to_owned()
                },
                Some(metadata),
            ));
        }
    }
    Ok(inputs)
}

pub(super) fn metadata(path: &Path) -> Result<Metadata, Failure> {
    path.metadata()
        .map_err(|error| Failure::new(format!("{} cannot be opened: {error}.", path.display()), ""))
}

fn own_name(path: &Path) -> String {
    let resolved = path
        .file_name()
        .map(PathBuf::from)
        .or_else(|| Some(path.canonicalize().ok()?.file_name()?.into()));
    resolved.map_or("root".to_owned(), |name| {
        name.to_string_lossy().into_owned()
    })
}

/// It refuses to open once the file is no longer the one that `metadata` describes, since offsets into it are kept.
fn file(path: PathBuf, name: String, metadata: Option<Metadata>) -> Input<'static> {
    let stamp = |file: &Metadata| (file.len(), file.modified().ok(), file.created().ok());
    let size = metadata.as_ref().map_or(0, Metadata::len);
    let first_stamp = metadata.filter(Metadata::is_file).as_ref().map(stamp);
    let open = move |offset: u64| {
        let mut file = File::open(&path)?;
        if let Some(first) = first_stamp
            && first != stamp(&file.metadata()?)
        {
            return Err(io::Error::other("it has changed while it was read"));
        }
        if offset > 0 {
            file.seek(SeekFrom::Start(offset))?;
        }
        Ok(Box::new(file) as Box<dyn Read>)
    };
    Input {
        name,
        size,
        open: Rc::new(open),
    }
}

/// Symbolic links are not followed. A folder that cannot be listed becomes an input that fails, and so a gap.
fn folder(root: &Path, name: &str) -> impl Iterator<Item = Input<'static>> {
    let named = move |path: &Path| {
        let parts = path
            .strip_prefix(root)
            .unwrap_or(path)
            .iter()
            .map(|part| part.to_string_lossy());
        parts.fold(name.to_owned(), |path, part| format!("{path}/{part}"))
    };
    WalkDir::new(root)
        .into_iter()
        .filter_map(move |entry| match entry {
            Ok(entry) if entry.file_type().is_file() => Some(file(
                entry.path().to_owned(),
                named(entry.path()),
                entry.path().metadata().ok(),
            )),
            Ok(_) => None,
            Err(error) => Some(file(error.path()?.to_owned(), named(error.path()?), None)),
        })
}
