//! The views, and what each needs.

use super::{Origin, Shown};

pub(crate) struct Tab {
    pub view: &'static str,
    pub label: &'static str,
    needs_files: bool,
}

const fn tab(view: &'static str, label: &'static str, needs_files: bool) -> Tab {
    Tab { view, label, needs_files }
}

const TABS: [Tab; 21] = [
    tab("verdict", "Verdict", false),
    tab("hosts", "Hosts", false),
    tab("nodes", "Nodes", true),
    tab("workloads", "Workloads", true),
    tab("timeline", "Timeline", false),
    tab("changes", "Changes", true),
    tab("logs", "Logs", true),
    tab("search", "Search", true),
    tab("resources", "Resources", true),
    tab("events", "Events", true),
    tab("alerts", "Alerts", true),
    tab("etcd", "etcd", true),
    tab("api", "API", true),
    tab("network", "Network", true),
    tab("update", "Update", true),
    tab("machineconfigs", "MachineConfigs", true),
    tab("certificates", "Certificates", true),
    tab("configuration", "Configuration", false),
    tab("files", "Files", true),
    tab("input", "Input", false),
    tab("packs", "Packs", false),
];

/// A link and a saved comparison have only their one view.
pub(crate) fn offered(shown: &Shown) -> impl Iterator<Item = &'static Tab> + use<> {
    let (origin, is_a_verdict) = (shown.origin, shown.report.comparison.is_none());
    TABS.iter()
        .filter(move |tab| origin.has_files() || (origin == Origin::SavedReport && is_a_verdict && !tab.needs_files))
}

/// The tab under which a view lies.
pub(crate) fn of_view(view: &str) -> &str {
    match view {
        "object" => "resources",
        "file" => "files",
        "node" => "nodes",
        "change" => "changes",
        view => view,
    }
}
