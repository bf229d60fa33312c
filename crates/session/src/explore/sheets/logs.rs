//! Every container's and journal's logs, to open one or to merge several.

use std::collections::BTreeMap;

use model::{LogSource, Order, Run, text::route::Route};
use report::sheet::{Block, Cell, ControlKind, Sheet};

use crate::{explore::explorer::Explorer, query::library::Library};

/// The runs of one container.
pub(super) struct Container<'l> {
    pub source: LogSource,
    pub newest: &'l str,
    runs: Vec<Run>,
    bytes: u64,
}

impl Container<'_> {
    pub(super) fn link(&self) -> Cell {
        Cell::from(self.source.container.as_deref().unwrap_or("log")).to(Route::file(
            self.newest,
            0,
        )
        .with("runs", "all"))
    }
}

/// The containers whose logs have `name` in their path.
pub(super) fn containers<'l>(
    library: &'l Library,
    name: &str,
) -> impl Iterator<Item = Container<'l>> {
    let mut all: BTreeMap<LogSource, Container> = BTreeMap::new();
    for (file, source) in library.logs(name) {
        let (run, source, path) = (
            source.run,
            LogSource {
                run: Run::Current,
                ..source
            },
            library.path(file),
        );
        let container = all.entry(source.clone()).or_insert(Container {
            source,
            newest: path,
            runs: Vec::new(),
            bytes: 0,
        });
        if container.runs.iter().all(|known| *known < run) {
            container.newest = path;
        }
        container.runs.push(run);
        container.bytes += library.size(file).unwrap_or(0);
    }
    all.into_values()
}

pub(super) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let picked: Vec<&str> = route.get("pick").lines().collect();
    let row = |container: Container| {
        let LogSource {
            namespace,
            pod,
            node,
            ..
        } = &container.source;
        let namespace = namespace.as_deref().unwrap_or_default();
        let others = picked
            .iter()
            .copied()
            .filter(|path| *path != container.newest);
        let is_picked = picked.contains(&container.newest);
        let toggled = route.with(
            "pick",
            others
                .chain((!is_picked).then_some(container.newest))
                .collect::<Vec<_>>()
                .join("\n"),
        );
        let runs = [
            (Run::Current, "current"),
            (Run::Previous, "previous"),
            (Run::Rotated, "rotated"),
        ]
        .into_iter()
        .filter(|(run, _)| container.runs.contains(run));
        vec![
            namespace.into(),
            pod.as_ref().map_or_else(
                || node.as_deref().unwrap_or_default().into(),
                |pod| Cell::from(pod).to(Route::object("Pod", namespace, pod)),
            ),
            container.link(),
            runs.map(|(_, name)| name)
                .collect::<Vec<_>>()
                .join(", ")
                .into(),
            if container.bytes == 0 {
                "packed".into()
            } else {
                Cell::bytes(container.bytes)
            },
            if is_picked {
                Cell::from("Remove").fine_if(true)
            } else {
                Cell::from("Add")
            }
            .to(toggled),
        ]
    };
    let mut rows: Vec<Vec<Cell>> = containers(&explorer.library, "").map(row).collect();
    rows.order_by_key(|row| row[0].text.is_empty());
    let mut sheet = Sheet::new("Logs");
    if rows.is_empty() {
        return sheet.note(
            "No logs are in the input. `oc adm must-gather` collects them with everything else.",
        );
    }
    if !picked.is_empty() {
        let open = Cell::from(format!(
            "Open {} merged by time",
            model::text::words::count(picked.len(), "log")
        ))
        .to(Route::file(route.get("pick"), 0).with("runs", "all"));
        sheet = sheet.block(Block::Facts(vec![(
            "To merge".to_owned(),
            vec![open, Cell::from("Clear").to(route.with("pick", ""))],
        )]));
    }
    let columns = [
        "Namespace",
        "Pod or Node",
        "Container or unit",
        "Runs",
        "Size",
        "Merge",
    ];
    // The last column picks logs to merge, which only the page can do.
    let shown = columns.len() - usize::from(route.get("page") == Sheet::EVERY_PAGE);
    rows.iter_mut().for_each(|row| row.truncate(shown));
    sheet
        .control("text", "Filter", ControlKind::Text)
        .table(route, &columns[..shown], rows)
}
