//! The layouts of tools other than OpenShift's own.

pub mod cluster_info;
pub(crate) mod hypershift;
mod kind;
pub(crate) mod minikube;
mod sosreport;
pub(crate) mod support_bundle;

use model::Layout;

use super::route::Content;

pub use kind::number_runs;

/// The dump that a path lies in, how many of its parts lead to that dump's root, and what it holds.
pub fn route<'a>(parts: &[&'a str]) -> Option<(Layout, usize, Content<'a>)> {
    let (file, folders) = parts.split_last()?;
    // People put one tool's output into another's folder.
    let is_archive = [".tar", ".tgz", ".tar.gz", ".tar.xz", ".zip"]
        .iter()
        .any(|ending| file.ends_with(ending));
    if is_archive {
        return None;
    }
    let has_gather_below = |index: usize| {
        folders[index + 1..]
            .iter()
            .any(|part| part.starts_with("must-gather"))
    };
    let named = |start: &str| {
        folders
            .iter()
            .rposition(|part| part.starts_with(start))
            .filter(|&index| !has_gather_below(index))
    };
    // A report that was renamed still has this folder.
    let commands = folders.iter().position(|part| *part == "sos_commands");
    if let Some(root) = commands.or_else(|| Some(named("sosreport-")? + 1)) {
        let (folder, below) = (parts[..root].last().copied(), &parts[root..]);
        if sosreport::is_of_inspect(below) {
            return None;
        }
        return Some((
            Layout::Sosreport,
            root,
            sosreport::content(folder.unwrap_or("host"), below),
        ));
    }
    if let Some(index) = folders.iter().position(|part| *part == "cluster-resources") {
        return Some((
            Layout::SupportBundle,
            index,
            support_bundle::content(&parts[index + 1..]),
        ));
    }
    if let Some((index, log)) = named("support-bundle")
        .and_then(|index| Some((index, support_bundle::collected_log(&parts[index + 1..])?)))
    {
        return Some((Layout::SupportBundle, index + 1, log));
    }
    (0..parts.len())
        .find_map(|index| Some((Layout::KindLogs, index, kind::content(&parts[index..])?)))
}
