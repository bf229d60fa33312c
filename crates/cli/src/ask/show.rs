//! `mustsee show`: the page's views as text and JSON.

use clap::{Args, ValueEnum};
use model::text::route::Route;
use report::sheet::{Block, Cell, Code, Sheet};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use session::explore::Explorer;

use super::{
    context::{Ask, Context},
    out::Out,
    table::Table,
};

pub(super) const EXAMPLES: &str = "\
Examples:
  export MUSTSEE_FROM=must-gather.tar.gz
  mustsee show hosts
  mustsee show timeline ingress
  mustsee show certificates --filter kube-apiserver --json
  mustsee show machineconfigs rendered-worker-1a2b rendered-worker-3c4d    # what differs
  mustsee show moment 2025-03-10T09:40:00Z 2025-03-10T09:45:00Z";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub(crate) enum View {
    /// Each Machine with its Node and CSRs. With a name, that host's story
    Hosts,
    /// When each operator failed, and what else happened. With a name, only that operator
    Timeline,
    /// Members, database, disk and network
    Etcd,
    /// Those that fire or are pending. With a name, that alert
    Alerts,
    /// Every certificate, with when it ends
    Certificates,
    /// Who calls the API, from the audit logs
    #[value(alias = "api")]
    Audit,
    /// What was changed, and by whom. With an object, how it differs
    Changes,
    /// Pools and MachineConfigs. With a name, that one decoded. With two, what differs
    Machineconfigs,
    /// Load and kernel trouble. With a name, that Node
    Nodes,
    /// The checks of connectivity
    Network,
    /// Applications. With a name, those of that namespace
    Workloads,
    /// All that happened between two times
    Moment,
    /// Every log that was collected
    Logs,
    /// The files of the input. With a path, those in that folder
    Files,
}

#[derive(Args)]
pub(crate) struct Show {
    pub view: View,
    /// What the view is to be about
    #[arg(value_name = "NAME", num_args = 0..=2)]
    pub names: Vec<String>,
    /// Only the rows of the main table that have all these words
    #[arg(long, value_name = "WORDS")]
    pub filter: Option<String>,
    /// The same as -o json
    #[arg(long, conflicts_with = "output")]
    pub json: bool,
    /// The form of the answer
    #[arg(short, long, value_parser = ["text", "json"])]
    pub output: Option<String>,
}

impl Ask for Show {
    fn ask(&self, context: &mut Context) -> Result<(), String> {
        // Who is only given stand-ins must filter by them, or the filter would confirm a real name.
        let filter = self.filter.as_deref().unwrap_or_default();
        let (by_real_names, by_stand_ins) = if context.hides_real_names {
            ("", filter)
        } else {
            (filter, "")
        };
        let mut sheets: Vec<Sheet> = self
            .routes(context.explorer, by_real_names)?
            .iter()
            .map(|route| context.explorer.whole_sheet(route))
            .collect();
        for block in sheets.iter_mut().flat_map(|sheet| &mut sheet.blocks) {
            if let Block::Table(table) = block
                && table.is_main
                && !by_stand_ins.is_empty()
            {
                table.rows.retain(|row| {
                    let cells: Vec<_> = row
                        .iter()
                        .map(|cell| context.as_known(&cell.text))
                        .collect();
                    by_stand_ins
                        .split_whitespace()
                        .all(|word| cells.iter().any(|cell| model::text::holds(cell, word)))
                });
                table.total = table.rows.len();
            }
        }
        let blocks = sheets.iter().flat_map(|sheet| &sheet.blocks);
        // A view of a name that the input lacks starts with a note that names it.
        if let (Some(Block::Note(note)), [name]) = (blocks.clone().next(), &self.names[..])
            && note.contains(name.as_str())
        {
            return Err(format!("error: {note}"));
        }
        if self.json || self.output.as_deref() == Some("json") {
            context
                .out
                .json(&json!({"title": sheets[0].title, "sections": as_json(blocks)}));
        } else {
            let mut needs_space = false;
            for block in blocks {
                if needs_space {
                    context.out.line("");
                }
                write(block, context.shows_source, &mut context.out);
                needs_space = !matches!(block, Block::Heading(_));
            }
        }
        Ok(())
    }
}

impl Show {
    /// The routes of the page's views that answer this command. There is at least one.
    fn routes(&self, explorer: &Explorer, filter: &str) -> Result<Vec<Route>, String> {
        let [first, second] = [0, 1].map(|at| self.names.get(at).map_or("", String::as_str));
        let (view, keys): (&str, &[&str]) = match self.view {
            View::Hosts => ("hosts", &["host"]),
            View::Timeline => ("timeline", &["operator"]),
            View::Etcd => ("etcd", &[]),
            View::Alerts => ("alerts", &[]),
            View::Certificates => ("certificates", &[]),
            View::Audit => ("api", &[]),
            View::Changes => ("changes", &[]),
            View::Machineconfigs => ("machineconfigs", &["name", "with"]),
            View::Nodes => (if first.is_empty() { "nodes" } else { "node" }, &["name"]),
            View::Network => ("network", &[]),
            View::Workloads => ("workloads", &["namespace"]),
            View::Moment if second.is_empty() => {
                return Err("error: give two times, such as 2025-03-10T09:40:00Z".to_owned());
            }
            View::Moment => ("moment", &["from", "to"]),
            View::Logs => ("logs", &[]),
            View::Files => ("files", &["path"]),
        };
        let route = Route::view(view).with("pending", 1).with("text", filter);
        if keys.is_empty() && !first.is_empty() {
            return details(&explorer.whole_sheet(&route.with("text", first))).ok_or_else(|| {
                format!("error: this view has no details of {first}. --filter picks rows.")
            });
        }
        Ok(vec![
            keys.iter()
                .zip([first, second])
                .fold(route, |route, (key, name)| route.with(key, name)),
        ])
    }
}

/// The views of single alerts or changes that the rows of `sheet` lead to.
fn details(sheet: &Sheet) -> Option<Vec<Route>> {
    let tables = sheet.blocks.iter().filter_map(|block| {
        if let Block::Table(table) = block {
            Some(table)
        } else {
            None
        }
    });
    let links = tables
        .filter(|table| table.is_main)
        .flat_map(|table| table.rows.iter().flatten())
        .filter_map(|cell| cell.link.clone());
    Some(
        links
            .filter(|link| ["alerts", "change"].contains(&link.get("view")))
            .collect::<Vec<_>>(),
    )
    .filter(|links| !links.is_empty())
}

fn source<'c>(cells: impl IntoIterator<Item = &'c Cell>) -> Option<String> {
    let link = cells
        .into_iter()
        .filter_map(|cell| cell.link.as_ref())
        .find(|link| link.has("path") && link.has("line"))?;
    Some(format!("{}:{}", link.get("path"), link.get("line")))
}

fn write(block: &Block, shows_source: bool, out: &mut Out) {
    let mut table = Table::default();
    let shown_source = |cells: &[Cell]| if shows_source { source(cells) } else { None };
    match block {
        Block::Heading(heading) => return out.line(&format!("{heading}:")),
        Block::Note(note) => return out.line(note),
        Block::Code(Code { title, text, .. }) => {
            if let Some(title) = title {
                out.line(&format!("{title}:"));
            }
            return out.line(text.trim_end());
        }
        Block::Facts(facts) => {
            for (name, cells) in facts {
                for (index, cell) in cells.iter().enumerate() {
                    let label = if index == 0 {
                        format!("{name}:")
                    } else {
                        String::new()
                    };
                    table.row(
                        [label, cell.text.clone()]
                            .into_iter()
                            .chain(shown_source(std::slice::from_ref(cell))),
                    );
                }
            }
        }
        Block::Table(own) => {
            // A column of charts has no text.
            let filled = |at: &usize| {
                own.rows
                    .iter()
                    .any(|row| row.get(*at).is_some_and(|cell| !cell.text.is_empty()))
            };
            let shown: Vec<usize> = (0..own.columns.len()).filter(filled).collect();
            table.headings(
                shown
                    .iter()
                    .map(|&at| &*own.columns[at])
                    .chain(shows_source.then_some("Source")),
            );
            for row in &own.rows {
                let cells = shown.iter().map(|&at| {
                    row.get(at)
                        .map(|cell| cell.text.clone())
                        .unwrap_or_default()
                });
                table.row(cells.chain(shown_source(row)));
            }
        }
    }
    table.write(out);
}

fn as_json<'b>(blocks: impl Iterator<Item = &'b Block>) -> Vec<Value> {
    let (mut sections, mut heading) = (Vec::new(), None);
    for block in blocks {
        let mut section = match block {
            Block::Heading(text) => {
                heading = Some(text);
                continue;
            }
            Block::Note(note) => json!({"note": note}),
            Block::Code(Code {
                title,
                text,
                is_diff,
                ..
            }) => json!({"title": title, "text": text, "is_diff": is_diff}),
            Block::Facts(facts) => {
                let fact = |(name, cells): &(String, Vec<Cell>)| {
                    (
                        name.clone(),
                        cells.iter().map(|cell| &*cell.text).collect::<Value>(),
                    )
                };
                json!({"facts": facts.iter().map(fact).collect::<Value>()})
            }
            Block::Table(table) => {
                let row = |row: &Vec<Cell>| {
                    let cells = table
                        .columns
                        .iter()
                        .cloned()
                        .zip(row.iter().map(|cell| Value::from(&*cell.text)));
                    let is_bad = row.iter().any(|cell| cell.is_fine == Some(false));
                    cells
                        .chain([
                            ("source".to_owned(), source(row).into()),
                            ("is_bad".to_owned(), is_bad.into()),
                        ])
                        .collect::<Value>()
                };
                json!({"columns": table.columns, "rows": table.rows.iter().map(row).collect::<Value>()})
            }
        };
        section["heading"] = json!(heading);
        sections.push(section);
    }
    sections
}
