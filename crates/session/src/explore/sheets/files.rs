//! The file tree, one folder at a time.

use std::collections::BTreeMap;

use model::text::route::Route;
use report::sheet::{Cell, ControlKind, Sheet};

use crate::explore::explorer::Explorer;

pub(super) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let library = &explorer.library;
    let folder_at = |path: &str| Route::view("files").with("path", path);
    let mut folder = route.get("path").to_owned();
    // A folder that holds only a folder is passed through. A filter looks into all of them.
    let children = loop {
        let mut children: BTreeMap<(bool, &str), (usize, u64)> = BTreeMap::new();
        for (file, rest) in library
            .paths()
            .filter_map(|(file, path)| Some((file, path.strip_prefix(&*folder)?)))
        {
            let name = match rest.find('/') {
                Some(slash) if !route.has("text") => &rest[..=slash],
                _ => rest,
            };
            let (files, bytes) = children.entry((!name.ends_with('/'), name)).or_default();
            (*files, *bytes) = (*files + 1, *bytes + library.size(file).unwrap_or(0));
        }
        match children.first_key_value() {
            Some((&(false, only), _)) if children.len() == 1 => folder.push_str(only),
            _ => break children,
        }
    };
    let row = |((is_file, name), (files, bytes)): ((bool, &str), (usize, u64))| {
        let path = format!("{folder}{name}");
        let size = if is_file && bytes == 0 && name.ends_with(".gz") {
            Cell::from("packed")
        } else {
            Cell::bytes(bytes)
        };
        vec![
            Cell::from(name).to(if is_file {
                Route::file(&path, 0)
            } else {
                folder_at(&path)
            }),
            if is_file {
                String::new()
            } else {
                files.to_string()
            }
            .into(),
            size,
        ]
    };
    let parents = folder
        .match_indices('/')
        .map(|(slash, _)| &folder[..=slash]);
    let sheet = parents.fold(
        Sheet::new("Files").after("All", folder_at("")),
        |sheet, path| {
            sheet.after(
                &model::text::excerpt::clip(
                    path.trim_end_matches('/')
                        .rsplit('/')
                        .next()
                        .unwrap_or_default(),
                    40,
                ),
                folder_at(path),
            )
        },
    );
    sheet
        .control("text", "Filter by path", ControlKind::Text)
        .table(
            route,
            &["Name", "Files", "Size"],
            children.into_iter().map(row).collect(),
        )
}
