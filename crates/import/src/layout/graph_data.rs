//! Reads the update service's graph data, which the user gives beside a gather.

use std::{collections::BTreeMap, sync::Arc};

use model::{
    Order,
    document::{Field, Source, yaml},
    text::excerpt::clip,
    update_graph::{Block, Matching, UpdateGraph},
};

/// Its largest file is under 100 kB.
pub const LARGEST: u64 = 1 << 20;
const MOST_BLOCKS: usize = 50_000;
/// The newest schema that is known. A reader of one minor version may read the earlier ones.
const SCHEMA: (u32, u32) = (1, 2);

/// By the origin and the folder of each copy.
#[derive(Default)]
pub struct GraphData(BTreeMap<(String, String), Archive>);

#[derive(Default)]
struct Archive {
    schema: Option<String>,
    graph: UpdateGraph,
    /// How many copies were begun before it.
    order: usize,
}

/// The folder of the graph data that `path` would be in, with its last slash, and the path from there on.
fn split(path: &str) -> Option<(&str, &str)> {
    let start = regex::regex!(
        r"(?:^|/)(channels/[a-z]+-[0-9.]+\.yaml|blocked-edges/[0-9][^/]*\.yaml|version)$"
    )
    .captures(path)?
    .get(1)?
    .start();
    Some(path.split_at(start))
}

/// Whether the file may be one that tells of channels, risks or their schema.
pub fn concerns(path: &str) -> bool {
    (path.ends_with("version") || path.contains("channels/") || path.contains("blocked-edges/"))
        && split(path).is_some()
}

impl GraphData {
    /// Whether the file is another part of graph data, which is neither a cluster's object nor a log.
    pub fn holds(&self, origin: &str, path: &str) -> bool {
        let is_in = |((own, folder), copy): (&(String, String), &Archive)| {
            own == origin && path.starts_with(folder) && !copy.is_empty()
        };
        // These may come before any file that shows what the archive is.
        let is_known = ["raw/OWNERS", "raw/metadata.json"]
            .iter()
            .any(|name| path.ends_with(name))
            || path.rsplit('/').next() == Some("LICENSE");
        is_known
            || (self.0.iter().any(is_in)
                && super::route::route(path).content == super::route::Content::Unknown)
    }

    /// Returns whether the file is of graph data. A must-gather has a file called `version` too.
    pub fn take(&mut self, origin: &str, path: &Arc<str>, text: &str) -> bool {
        let Some((folder, rest)) = split(path) else {
            return false;
        };
        if rest == "version" && !regex::regex!(r"^[0-9]+\.[0-9]+\.[0-9]+$").is_match(text.trim()) {
            return false;
        }
        let order = self.0.len();
        let copy = self
            .0
            .entry((origin.to_owned(), folder.to_owned()))
            .or_insert_with(|| Archive {
                order,
                ..Archive::default()
            });
        let ((value, _), source) = (yaml::parse(text), Source::new(path, text, 1));
        let file = source.field(&value);
        if rest == "version" {
            copy.schema = Some(clip(text, 20));
        } else if rest.starts_with("channels/") {
            copy.graph.channels.insert(
                file.get("name").text().to_owned(),
                file.get("versions").strings().unwrap_or_default(),
            );
        } else if copy.graph.blocks.len() < MOST_BLOCKS {
            copy.graph.blocks.extend(block(file));
        }
        true
    }

    /// The copy that was given last, of those that can be read. Its risks stand in the order of their files.
    pub fn graph(&mut self) -> Option<&UpdateGraph> {
        let copy = self
            .0
            .values_mut()
            .filter(|copy| !copy.is_empty() && copy.refusal().is_none())
            .max_by_key(|copy| copy.order)?;
        copy.graph.blocks.order_by(|a, b| a.place.cmp(&b.place));
        Some(&copy.graph)
    }

    /// A sentence for each copy that cannot be read.
    pub fn problems(&self) -> Vec<String> {
        let copies = self.0.iter().filter(|(_, copy)| !copy.is_empty());
        copies
            .filter_map(|((origin, _), copy)| {
                Some(format!(
                    "{origin} is the update service's graph data, but {}, so it is not used.",
                    copy.refusal()?
                ))
            })
            .collect()
    }
}

impl Archive {
    fn is_empty(&self) -> bool {
        self.graph.channels.is_empty() && self.graph.blocks.is_empty()
    }

    fn refusal(&self) -> Option<String> {
        let Some(schema) = &self.schema else {
            return Some("it lacks the file `version`, which names its schema".to_owned());
        };
        let is_known = model::Release::parse(schema)
            .is_some_and(|stated| stated.0 == SCHEMA.0 && stated.1 <= SCHEMA.1);
        (!is_known).then(|| {
            format!(
                "of schema {schema}, and mustsee reads 1.0 to {}.{}",
                SCHEMA.0, SCHEMA.1
            )
        })
    }
}

fn block(file: Field) -> Option<Block> {
    let rule = |rule: Field| match rule.get("type").text() {
        "Always" => Matching::Always,
        "PromQL" => Matching::PromQl(rule.at("promql.promql").text().to_owned()),
        _ => Matching::Unknown,
    };
    Some(Block {
        to: file.get("to").string()?,
        from: file.get("from").string()?,
        name: file.get("name").text().to_owned(),
        message: file.get("message").text().to_owned(),
        url: file.get("url").text().to_owned(),
        fixed_in: file.get("fixedIn").string(),
        rules: file.get("matchingRules").items().map(rule).collect(),
        place: file.get("name").or(file.get("to")).place(),
    })
}
