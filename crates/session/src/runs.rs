//! Tells whether some files are many CI runs, and which belong to each.

use std::collections::BTreeSet;

use archive::input::Input;
use import::{encoding::start_of, layout::prow};
use report::{runs::Run, saved};

/// The folders of the Prow runs that these paths show, each with its last slash. None unless there are several. A run
/// within another run's folder is a part of that run.
pub fn prow_runs<'p>(paths: impl Iterator<Item = &'p str>) -> Option<Vec<String>> {
    let folders: BTreeSet<&str> = paths
        .filter_map(prow::folder_of)
        .filter(|folder| !folder.is_empty())
        .collect();
    let mut runs: Vec<String> = Vec::new();
    for folder in folders {
        if runs.last().is_none_or(|outer| !folder.starts_with(outer)) {
            runs.push(folder.to_owned());
        }
    }
    (runs.len() > 1).then_some(runs)
}

/// The names of the runs among files that were dropped on the page: Prow runs, or saved reports if most files are such.
/// None if the files are to be read as one cluster, or are saved cases for a gather that comes with them or is open.
pub fn runs(inputs: &[Input], is_gather_open: bool) -> Option<Vec<String>> {
    if let Some(runs) = prow_runs(inputs.iter().map(|input| &*input.name)) {
        return Some(runs);
    }
    let is_hidden = |name: &str| {
        name.rsplit('/')
            .next()
            .is_some_and(|name| name.starts_with('.'))
    };
    let files: Vec<&Input> = inputs
        .iter()
        .filter(|input| !is_hidden(&input.name))
        .collect();
    let is_most = |count: usize| count > 1 && count * 2 > files.len();
    // Names first, since a gather has thousands of files to look into.
    let named: Vec<&&Input> = files
        .iter()
        .filter(|input| input.name.ends_with(".json"))
        .collect();
    let is_saved = |input: &&&&Input| starts_as_one(input);
    let are_saved = is_most(named.len())
        && named.iter().take(20).filter(is_saved).count() * 2 > named.len().min(20);
    let has_notes = |input: &&&Input| {
        saved::open(&input.name, &start_of(input, saved::LARGEST))
            .is_ok_and(|report| !report.notes.is_empty())
    };
    let are_cases = || (is_gather_open || named.len() < files.len()) && named.iter().all(has_notes);
    (are_saved && !are_cases()).then(|| {
        files
            .iter()
            .map(|input| input.name.clone())
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    })
}

/// The files and folders that lie side by side, for a user who says that each is a run.
pub fn entries(names: &[String]) -> Vec<String> {
    let shared = report::runs::names::shared_folder(names);
    let entry = |name: &String| {
        name[..name[shared..]
            .find('/')
            .map_or(name.len(), |slash| shared + slash + 1)]
            .to_owned()
    };
    names
        .iter()
        .filter(|name| !name[shared..].starts_with('.'))
        .map(entry)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

fn starts_as_one(input: &Input) -> bool {
    saved::is_start_of_one(&start_of(input, saved::HEAD as u64))
}

/// The one input, if it starts as a saved report does.
pub fn saved_report<'i, 'a>(inputs: &'i [Input<'a>]) -> Option<&'i Input<'a>> {
    let [
        input @ Input {
            size: 1..=saved::LARGEST,
            ..
        },
    ] = inputs
    else {
        return None;
    };
    starts_as_one(input).then_some(input)
}

/// The run in a saved report, which needs no engine. None for any other input.
pub fn saved_run(name: &str, inputs: &[Input]) -> Option<Run> {
    Run::of_saved(name, &start_of(saved_report(inputs)?, saved::LARGEST))
}

#[cfg(test)]
mod tests {
    use super::*;
    use report::runs::is_of;

    #[test]
    fn only_several_prow_runs_or_saved_reports_are_runs() {
        let report = r#"{"version": 1, "verdict": {}}"#;
        let split = |names: &[&str], text: &'static str| {
            runs(
                &names
                    .iter()
                    .map(|name| Input::from_bytes(name, text))
                    .collect::<Vec<_>>(),
                false,
            )
        };
        let prow = [
            "all/1/finished.json",
            "all/1/artifacts/e2e/install/finished.json",
            "all/12/prowjob.json",
        ];
        assert_eq!(split(&prow, "{}").unwrap(), ["all/1/", "all/12/"]);
        assert!(!is_of("all/1/", prow[2]));
        assert_eq!(split(&prow[..2], "{}"), None);
        assert_eq!(split(&[prow[0], prow[2], "all/finished.json"], "{}"), None);
        assert_eq!(
            entries(&["a/b/c".to_owned(), "a/b/d".to_owned(), "a/e.tar".to_owned()]),
            ["a/b/", "a/e.tar"]
        );
        assert_eq!(
            split(&["b.json", "a.json", ".DS_Store"], report).unwrap(),
            ["a.json", "b.json"]
        );
        assert_eq!(
            split(&["nodes.json", "pods.json"], r#"{"items": []}"#),
            None
        );
    }
}
