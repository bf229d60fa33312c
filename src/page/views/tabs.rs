//! The views, their entries in the navigation, and what each needs.

use model::text::route::Route;
use report::Area;

use super::{Origin, Shown};

pub(crate) struct Tab {
    pub view: &'static str,
    pub label: &'static str,
    needs_files: bool,
    /// The row of the report's checks that it shows.
    pub area: Option<Area>,
}

const fn of_report(view: &'static str, label: &'static str, area: Option<Area>) -> Tab {
    Tab {
        view,
        label,
        needs_files: false,
        area,
    }
}

const fn of_files(view: &'static str, label: &'static str, area: Option<Area>) -> Tab {
    Tab {
        view,
        label,
        needs_files: true,
        area,
    }
}

/// The entries of the navigation, each with its views.
const ENTRIES: [(&str, &[Tab]); 12] = [
    ("Verdict", &[of_report("verdict", "Verdict", None)]),
    ("Why?", &[of_files("why", "Why?", None)]),
    (
        "Timeline",
        &[
            of_report("timeline", "Timeline", Some(Area::Operators)),
            of_files("changes", "Changes", Some(Area::Changes)),
        ],
    ),
    (
        "Review",
        &[
            of_files("review", "Review", None),
            of_files("update", "Update", None),
        ],
    ),
    ("Logs", &[of_files("logs", "Logs", None)]),
    ("Events", &[of_files("events", "Events", None)]),
    (
        "Search",
        &[
            of_files("search", "Search", None),
            of_files("files", "Files", None),
        ],
    ),
    (
        "Resources",
        &[
            of_files("resources", "Resources", Some(Area::Pods)),
            of_files("workloads", "Workloads", Some(Area::Workloads)),
            of_report("configuration", "Configuration", None),
        ],
    ),
    (
        "Hosts",
        &[
            of_report("hosts", "Hosts", Some(Area::Hosts)),
            of_files("nodes", "Nodes", Some(Area::Kernel)),
            of_files("machineconfigs", "MachineConfigs", None),
        ],
    ),
    (
        "Health",
        &[
            of_files("alerts", "Alerts", Some(Area::Alerts)),
            of_files("etcd", "etcd", Some(Area::Etcd)),
            of_files("api", "API", Some(Area::Api)),
            of_files("network", "Network", Some(Area::Network)),
            of_files("certificates", "Certificates", Some(Area::Certificates)),
        ],
    ),
    ("Notes", &[of_report("notes", "Notes", None)]),
    (
        "Input",
        &[
            of_report("input", "Input", None),
            of_report("packs", "Packs", None),
        ],
    ),
];

/// The entries that have a view for this report, each with those views.
pub(crate) fn entries(shown: &Shown) -> impl Iterator<Item = (&'static str, Vec<&'static Tab>)> {
    let all = ENTRIES.iter().map(|(label, tabs)| {
        (
            *label,
            tabs.iter()
                .filter(|tab| tab.is_offered(shown))
                .collect::<Vec<_>>(),
        )
    });
    all.filter(|(_, tabs)| !tabs.is_empty())
}

impl Tab {
    /// A link and a saved comparison have only their one view.
    pub(crate) fn is_offered(&self, shown: &Shown) -> bool {
        shown.origin.has_files()
            || (shown.origin == Origin::SavedReport
                && shown.report.comparison.is_none()
                && !self.needs_files)
    }
}

pub(crate) fn all() -> impl Iterator<Item = &'static Tab> {
    ENTRIES.iter().flat_map(|(_, tabs)| *tabs)
}

pub(crate) fn offered(shown: &Shown) -> impl Iterator<Item = &'static Tab> {
    all().filter(|tab| tab.is_offered(shown))
}

/// The tab that a route belongs under, which the navigation marks as current.
pub(crate) fn of_route(route: &Route) -> &str {
    match route.get("view") {
        "object" => "resources",
        "file" | "files" if route.get("path").contains(".log") => "logs",
        "file" => "files",
        "node" => "nodes",
        "change" => "changes",
        "moment" => "timeline",
        view => view,
    }
}
