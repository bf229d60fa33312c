//! Files from a drop, a picker or the clipboard.

use gloo::{events::EventListener, utils::document};
use js_sys::{Array, Function, Promise};
use report::Failure;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    DataTransfer, File, FileList, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry,
    HtmlInputElement,
};
use yew::Callback;

/// Files with their names. A name within a folder starts with the folder's.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Batch {
    pub names: Vec<String>,
    pub files: Vec<File>,
}

impl Batch {
    fn push(&mut self, name: String, file: File) {
        self.names.push(name);
        self.files.push(file);
    }

    /// The files whose names pass the test.
    pub(crate) fn those(&self, test: impl Fn(&str) -> bool) -> Self {
        let (names, files) = self
            .names
            .iter()
            .cloned()
            .zip(self.files.iter().cloned())
            .filter(|(name, _)| test(name))
            .unzip();
        Self { names, files }
    }

    pub(crate) fn size(&self) -> u64 {
        self.files.iter().map(|file| file.size() as u64).sum()
    }

    pub(crate) fn of_list(list: Option<FileList>) -> Self {
        let mut batch = Self::default();
        for file in list
            .iter()
            .flat_map(|list| (0..list.length()).filter_map(|index| list.get(index)))
        {
            let in_folder = js_sys::Reflect::get(&file, &"webkitRelativePath".into())
                .ok()
                .and_then(|path| path.as_string());
            batch.push(
                in_folder
                    .filter(|path| !path.is_empty())
                    .unwrap_or_else(|| file.name()),
                file,
            );
        }
        batch
    }

    /// The files in a paste or a drop, or else its text.
    pub(crate) fn of_transfer(transfer: &DataTransfer) -> Self {
        let mut batch = Self::of_list(transfer.files());
        let text = transfer
            .get_data("text/plain")
            .ok()
            .filter(|text| batch.files.is_empty() && !text.trim().is_empty());
        if let Some(file) = text.and_then(|text| {
            File::new_with_str_sequence(&Array::of1(&text.into()), "pasted text").ok()
        }) {
            batch.push(file.name(), file);
        }
        batch
    }
}

/// What was dropped. Folders are listed later, but must be taken now: a transfer is void once its event has ended.
pub(crate) fn dropped(
    transfer: &DataTransfer,
) -> impl Future<Output = Result<Batch, Failure>> + use<> {
    let items = transfer.items();
    let mut open: Vec<FileSystemEntry> = (0..items.length())
        .filter_map(|index| items.get(index)?.webkit_get_as_entry().ok()?)
        .collect();
    let plain =
        (!open.iter().any(FileSystemEntry::is_directory)).then(|| Batch::of_transfer(transfer));
    async move {
        if let Some(plain) = plain {
            return Ok(plain);
        }
        let mut opening = Vec::new();
        while let Some(entry) = open.pop() {
            if entry.is_directory() {
                open.extend(
                    children(entry.unchecked_ref())
                        .await
                        .map_err(|_| unlisted(&entry))?,
                );
            } else {
                let file = called_back(|done, failed| {
                    entry
                        .unchecked_ref::<FileSystemFileEntry>()
                        .file_with_callback_and_callback(done, failed)
                });
                opening.push((entry.full_path().trim_start_matches('/').to_owned(), file));
            }
        }
        let mut batch = Batch::default();
        for (name, file) in opening {
            // A file that cannot be opened goes on as an empty one, and so becomes a gap.
            if let Ok(file) = file
                .await
                .map(JsCast::unchecked_into)
                .or_else(|_| File::new_with_str_sequence(&Array::new(), &name))
            {
                batch.push(name, file);
            }
        }
        Ok(batch)
    }
}

/// Chromium lists no dropped folder for a page that was opened from disk.
fn unlisted(folder: &FileSystemEntry) -> Failure {
    Failure::new(
        format!(
            "The browser does not let this page list the dropped folder {}.",
            folder.full_path().trim_start_matches('/')
        ),
        "Use “Choose a folder” on the first screen, or drop an archive of the folder.",
    )
}

async fn children(folder: &FileSystemDirectoryEntry) -> Result<Vec<FileSystemEntry>, JsValue> {
    let (reader, mut all) = (folder.create_reader(), Vec::new());
    // Each call gives a hundred or so.
    loop {
        let more = called_back(|done, failed| {
            drop(reader.read_entries_with_callback_and_callback(done, failed))
        })
        .await;
        let more: Array = more?.unchecked_into();
        if more.length() == 0 {
            return Ok(all);
        }
        all.extend(more.iter().map(JsCast::unchecked_into));
    }
}

fn called_back(mut call: impl FnMut(&Function, &Function)) -> JsFuture {
    Promise::new(&mut |done, failed| call(&done, &failed)).into()
}

/// Opens the folder picker. The listener must be kept until it has fired.
pub(crate) fn pick_folder(on_picked: Callback<Batch>) -> Option<EventListener> {
    let input: HtmlInputElement = document().create_element("input").ok()?.unchecked_into();
    input.set_type("file");
    input.set_webkitdirectory(true);
    let picker = input.clone();
    let listener = EventListener::once(&input, "change", move |_| {
        on_picked.emit(Batch::of_list(picker.files()))
    });
    input.click();
    Some(listener)
}

/// Offers `text` as a download.
pub(crate) fn save(name: &str, text: &str) -> Option<()> {
    let url = web_sys::Url::create_object_url_with_blob(
        &web_sys::Blob::new_with_str_sequence(&Array::of1(&text.into())).ok()?,
    )
    .ok()?;
    let anchor: web_sys::HtmlAnchorElement = document().create_element("a").ok()?.unchecked_into();
    anchor.set_href(&url);
    anchor.set_download(name);
    anchor.click();
    gloo::timers::callback::Timeout::new(60_000, move || {
        drop(web_sys::Url::revoke_object_url(&url))
    })
    .forget();
    Some(())
}
