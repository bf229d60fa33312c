//! Reading the input again: inner archives, and files that are gone or damaged.

use std::io;

use super::*;

const STORE: &str = "must-gather/network_logs/store.tar.gz";

fn gather_with(path: &str, bytes: Vec<u8>) -> Vec<(String, Vec<u8>)> {
    [vec![(path.to_owned(), bytes)], moved(&example(), Lab::ROOT)].concat()
}

/// The same files in a tar, in a zip and as a folder.
fn forms(files: &[(String, Vec<u8>)]) -> [Vec<Input<'static>>; 3] {
    [
        vec![Input::from_bytes("g.tar.gz", gzip(&tar_of(files)))],
        vec![Input::from_bytes("g.zip", Zip::default().of(files))],
        files
            .iter()
            .map(|(path, bytes)| Input::from_bytes(path, bytes.clone()))
            .collect(),
    ]
}

#[test]
fn an_inner_archive_that_no_rule_reads_is_a_folder() {
    let store = gzip(&tar_of(&[
        ("db/north", "up\n"),
        ("db/south", "down\nOVN_Southbound\n"),
    ]));
    for inputs in forms(&gather_with(STORE, store)) {
        let mut explorer = explorer_of(&inputs);
        let folder = sheet(
            &mut explorer,
            "view=files&path=must-gather/network_logs/",
            None,
        );
        assert!(
            folder.contains("\nnorth|") && folder.contains("\nsouth|"),
            "{folder}"
        );
        let hits = search(&mut explorer, "OVN_Southbound");
        assert_eq!(
            (&hits.files[0].path, hits.error),
            (&format!("{STORE}!/db/south"), None)
        );
        assert_eq!(
            focused(&mut explorer, &Route::file(&hits.files[0].path, 2)),
            "OVN_Southbound"
        );
    }
}

#[test]
fn a_damaged_file_that_no_rule_reads_says_so_when_it_is_opened() {
    let packed = gzip(&tar_of(&[("db/north", "up\n")]));
    for path in [STORE, "must-gather/static-pods/api/termination.log.gz"] {
        for inputs in forms(&gather_with(path, packed[..12].to_vec())) {
            let mut explorer = explorer_of(&inputs);
            assert_eq!(unreadable(explorer.report()), "");
            for _ in 0..2 {
                assert!(
                    lines(&mut explorer, &Route::file(path, 0))
                        .note
                        .unwrap()
                        .contains("damaged"),
                    "{path}"
                );
            }
            let hits = search(&mut explorer, "connected to vcenter");
            assert!(
                hits.files.len() == 1 && hits.error.unwrap().contains(path),
                "{path}"
            );
        }
    }
}

#[test]
fn an_archive_that_was_cut_from_the_start_is_not_taken_for_moved() {
    for (form, bytes) in packings() {
        let cut = [Input::from_bytes("g", &bytes[..bytes.len() * 4 / 5])];
        let (mut engine, mut explorer) = (Engine::default(), Explorer::default());
        super::read_indexed(&mut engine, &mut explorer, &cut);
        let Ok(report) = engine.report(&Selection::Newest) else {
            continue;
        };
        explorer.open(report, engine.scope());
        assert!(
            !search(&mut explorer, "e")
                .error
                .unwrap_or_default()
                .contains("no longer"),
            "{form}"
        );
    }
}

#[test]
fn every_view_says_that_a_file_is_gone_until_it_is_back() {
    const VIEWS: [&str; 3] = [
        "view=certificates",
        "view=object&kind=ConfigMap&namespace=openshift-config&name=openshift-install",
        "view=moment&from=2025-03-10 09:00&to=2025-03-10 10:00",
    ];
    let files = moved(&example(), Lab::ROOT);
    let log = Route::file(
        &files
            .iter()
            .find(|(path, _)| path.ends_with("current.log"))
            .unwrap()
            .0,
        0,
    );
    let moved_away = || Err(io::ErrorKind::NotFound.into());
    let emptied = || Ok(Box::new(io::empty()) as Box<dyn io::Read>);
    for (inputs, when_gone) in forms(&files)
        .into_iter()
        .zip([moved_away, emptied, moved_away])
    {
        let is_gone = Rc::new(Cell::new(false));
        let movable = |input: Input<'static>| {
            let (is_gone, open) = (is_gone.clone(), input.open);
            Input {
                open: Rc::new(move |offset| {
                    if is_gone.get() {
                        when_gone()
                    } else {
                        open(offset)
                    }
                }),
                ..input
            }
        };
        let mut explorer = explorer_of(&inputs.into_iter().map(movable).collect::<Vec<_>>());
        for expected in [true, true, false] {
            is_gone.set(expected);
            let mut said = VIEWS.map(|view| sheet(&mut explorer, view, None)).to_vec();
            said.push(search(&mut explorer, "started").error.unwrap_or_default());
            said.push(lines(&mut explorer, &log).note.unwrap_or_default());
            said.push(
                lines(&mut explorer, &log.with("level", "error"))
                    .note
                    .unwrap_or_default(),
            );
            for text in said {
                assert_eq!(text.contains("can no longer be read"), expected, "{text}");
                assert!(
                    !expected || !(text.contains("not in the input") || text.contains("has no")),
                    "{text}"
                );
            }
        }
    }
}
