//! Some fields of an object, kept with their lines after its text is gone.

use std::{
    borrow::Cow,
    sync::{Arc, OnceLock},
};

use serde::{Deserialize, Serialize};

use super::{Data, Field, Source, Span, Value};

#[derive(Serialize, Deserialize)]
pub struct Kept {
    source: Source<'static>,
    root: Value<'static>,
}

impl Kept {
    /// Keeps all that lies under `paths`, which are keys joined by dots. A path passes through lists, and the empty one is all.
    pub fn of(object: Field, paths: &[&str]) -> Self {
        let mut keeper = Keeper::of(object);
        let root = keeper.keep(object, Some(paths).filter(|paths| !paths.contains(&"")));
        keeper.finish(root)
    }

    /// Keeps all of `object`, and gives it some fields of its surroundings too.
    pub fn whole<'a>(
        object: Field<'a>,
        more: impl IntoIterator<Item = (&'a str, Field<'a>)>,
    ) -> Self {
        let mut keeper = Keeper::of(object);
        let entries = object
            .entries()
            .chain(more)
            .map(|(key, field)| (key.to_owned().into(), keeper.keep(field, None)));
        let root = Value {
            data: Data::Map(entries.collect()),
            span: keeper.span_of(object),
        };
        keeper.finish(root)
    }

    /// All of `fuller`, and what only `lesser` shows of the same object. The two may be of different files.
    pub fn merged(fuller: Field, lesser: Field) -> Self {
        let mut keeper = Keeper::of(fuller);
        let root = keeper.merge("", fuller, lesser);
        keeper.finish(root)
    }

    pub fn root(&self) -> Field<'_> {
        self.source.field(&self.root)
    }

    /// About how much memory it takes with 64-bit pointers. The answer is the same on every platform.
    pub(crate) fn bytes(&self) -> usize {
        // What an allocator adds to a block, and the sizes of a `Value` and of a key.
        const BLOCK: usize = 16;
        const VALUE: usize = 48;
        const KEY: usize = 24;
        fn of(value: &Value) -> usize {
            let content = match &value.data {
                Data::Null => return VALUE,
                Data::Text(text) | Data::Literal(text) => text.len(),
                Data::List(items) => items.iter().map(of).sum(),
                Data::Map(entries) => entries
                    .iter()
                    .map(|(key, value)| KEY + BLOCK + key.len() + of(value))
                    .sum(),
            };
            VALUE + BLOCK + content
        }
        // Its record in the store and its source take this much.
        300 + self.source.text.len() + of(&self.root)
    }
}

struct Keeper {
    lines: String,
    /// Where the last text starts in `lines`. The values of one line share it.
    last_start: usize,
    path: Arc<str>,
    further_paths: Vec<Arc<str>>,
}

impl Keeper {
    fn of(object: Field) -> Self {
        Self {
            lines: String::new(),
            last_start: 0,
            path: object.source.path_at(object.span).clone(),
            further_paths: Vec::new(),
        }
    }

    fn merge(&mut self, key: &str, fuller: Field, lesser: Field) -> Value<'static> {
        // A mixture of two of these is a state that the object never had.
        const INDIVISIBLE: [&str; 3] = ["labels", "selector", "state"];
        let has_one_item = |list: Field| list.items().count() == 1;
        let data = if !fuller.exists() && lesser.exists() {
            return self.keep(lesser, None);
        } else if fuller.is_map() && lesser.is_map() && !INDIVISIBLE.contains(&key) {
            let only_in_lesser = lesser
                .entries()
                .filter(|(key, _)| fuller.entries().all(|(own, _)| own != *key));
            let entries = fuller.entries().chain(only_in_lesser).map(|(key, _)| {
                let value = self.merge(key, fuller.get(key), lesser.get(key));
                (key.to_owned().into(), value)
            });
            Data::Map(entries.collect())
        } else if key == "conditions" && lesser.exists() {
            let is_new = |one: &Field| {
                let kind = one.get("type").text();
                fuller.items().all(|own| own.get("type").text() != kind)
            };
            let all = fuller.items().chain(lesser.items().filter(is_new));
            Data::List(all.map(|one| self.keep(one, None)).collect())
        } else if key == "containerStatuses" && has_one_item(fuller) && has_one_item(lesser) {
            let pairs = fuller.items().zip(lesser.items());
            Data::List(pairs.map(|(own, its)| self.merge("", own, its)).collect())
        } else {
            return self.keep(fuller, None);
        };
        Value {
            data,
            span: self.span_of(fuller),
        }
    }

    /// Without `paths`, everything.
    fn keep(&mut self, field: Field, paths: Option<&[&str]>) -> Value<'static> {
        let data = match field.data() {
            Data::Null => Data::Null,
            Data::Text(text) => Data::Text(text.to_string().into()),
            Data::Literal(text) => Data::Literal(text.to_string().into()),
            Data::List(_) => Data::List(field.items().map(|item| self.keep(item, paths)).collect()),
            Data::Map(_) => Data::Map(
                field
                    .entries()
                    .filter_map(|(key, child)| self.entry(key, child, paths))
                    .collect(),
            ),
        };
        Value {
            data,
            span: self.span_of(field),
        }
    }

    fn entry(
        &mut self,
        key: &str,
        child: Field,
        paths: Option<&[&str]>,
    ) -> Option<(Cow<'static, str>, Value<'static>)> {
        let below: Option<Vec<&str>> = paths.filter(|paths| !paths.contains(&key)).map(|paths| {
            paths
                .iter()
                .filter_map(|path| path.strip_prefix(key)?.strip_prefix('.'))
                .collect()
        });
        let is_wanted = below.as_ref().is_none_or(|below| !below.is_empty());
        is_wanted.then(|| (key.to_owned().into(), self.keep(child, below.as_deref())))
    }

    fn span_of(&mut self, field: Field) -> Span {
        let (line, raw) = field.source.lines_at(field.span);
        // In minified JSON a line runs on far past its value.
        let raw = crate::text::excerpt::head(raw, 2 * field.text().len() + 200);
        if self.lines[self.last_start..] != *raw {
            self.last_start = self.lines.len();
            self.lines.push_str(raw);
        }
        Span::Kept {
            line,
            start: self.last_start as u32,
            end: self.lines.len() as u32,
            file: self.number_of(field.source.path_at(field.span)),
        }
    }

    fn number_of(&mut self, path: &Arc<str>) -> u8 {
        if Arc::ptr_eq(path, &self.path) || *path == self.path {
            return 0;
        }
        let known = self.further_paths.iter().position(|known| known == path);
        let index = known.unwrap_or_else(|| {
            self.further_paths.push(path.clone());
            self.further_paths.len() - 1
        });
        u8::try_from(index + 1).unwrap_or(0)
    }

    fn finish(self, root: Value<'static>) -> Kept {
        Kept {
            source: Source {
                path: Cow::Owned(self.path),
                further_paths: self.further_paths,
                text: self.lines.into(),
                first_line: 0,
                line_starts: OnceLock::new(),
            },
            root,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::yaml;

    #[test]
    fn only_the_declared_fields_stay_and_they_know_their_lines() {
        let text = "spec:\n  host: a\n  hostname: b\n  ports:\n  - name: web\n    port: 80\nstatus:\n  why: it is full\n";
        let kept = {
            let (path, (value, _)) = ("f.yaml".into(), yaml::parse(text));
            Kept::of(
                Source::new(&path, text, 11).field(&value),
                &["spec.host", "spec.ports.port", "status"],
            )
        };
        let (root, port) = (
            kept.root(),
            kept.root().at("spec.ports").items().next().unwrap(),
        );
        assert_eq!(
            [
                root.at("spec.host"),
                root.at("spec.hostname"),
                port.get("port"),
                port.get("name")
            ]
            .map(Field::text),
            ["a", "", "80", ""]
        );
        assert_eq!(
            root.at("status.why").place().line_showing(""),
            (18, "  why: it is full")
        );
    }
}
