//! Some fields of an object, kept with their lines after its text is gone.

use std::{borrow::Cow, sync::OnceLock};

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
        let mut keeper = Keeper::default();
        let root = keeper.keep(object, Some(paths).filter(|paths| !paths.contains(&"")));
        keeper.finish(object, root)
    }

    /// Keeps all of `object`, and gives it some fields of its surroundings too.
    pub fn whole<'a>(
        object: Field<'a>,
        more: impl IntoIterator<Item = (&'a str, Field<'a>)>,
    ) -> Self {
        let mut keeper = Keeper::default();
        let entries = object
            .entries()
            .chain(more)
            .map(|(key, field)| (key.to_owned().into(), keeper.keep(field, None)));
        let root = Value {
            data: Data::Map(entries.collect()),
            span: keeper.span_of(object),
        };
        keeper.finish(object, root)
    }

    pub fn root(&self) -> Field<'_> {
        self.source.field(&self.root)
    }
}

#[derive(Default)]
struct Keeper {
    lines: String,
}

impl Keeper {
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
        let start = self.lines.len() as u32;
        self.lines.push_str(raw);
        Span::Kept {
            line,
            start,
            end: self.lines.len() as u32,
        }
    }

    fn finish(self, object: Field, root: Value<'static>) -> Kept {
        let path = Cow::Owned(object.source.path.clone().into_owned());
        Kept {
            source: Source {
                path,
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
