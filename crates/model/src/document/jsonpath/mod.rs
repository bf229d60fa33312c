//! Kubernetes' JSONPath, which is not that of RFC 9535: `.a.b`, `.a\.b`, `['a.b']`, `[0]`, `[1:]`, `[*]`, `..a` and
//! `[?(@.type=="Ready")]`.

mod parse;
pub mod template;

use std::{borrow::Cow, cmp::Ordering};

use serde_json::Value;

use super::Field;

pub use parse::find_bare;

/// What a path can be followed through.
pub trait Tree<'a>: Copy {
    fn child(self, key: &str) -> Option<Self>;
    /// The items of a list or the values of a map.
    fn children(self) -> Vec<Self>;
    /// None for what has no items.
    fn listed(self) -> Option<Vec<Self>>;
    fn scalar(self) -> Cow<'a, str>;
}

pub struct Path(Vec<Step>);

enum Step {
    Key(String),
    /// A key, or else keys joined by dots.
    Quoted(String),
    Children,
    Descendants,
    /// Negative ones count from the end.
    Index(isize),
    Slice {
        from: isize,
        to: Option<isize>,
        step: usize,
    },
    Union(Vec<Step>),
    /// Without a comparison, the path must only lead somewhere.
    Filter(Path, Option<(&'static [Ordering], Operand)>),
}

enum Operand {
    Literal(String),
    Path(Path),
}

impl Path {
    /// The error is for an index past the end of a list.
    pub fn follow<'a, T: Tree<'a>>(&self, start: T) -> Result<Vec<T>, String> {
        let mut found = vec![start];
        for step in &self.0 {
            let nodes = std::mem::take(&mut found);
            let alternatives = if let Step::Union(steps) = step {
                steps
            } else {
                std::slice::from_ref(step)
            };
            for step in alternatives {
                nodes
                    .iter()
                    .try_for_each(|node| step.take(*node, &mut found))?;
            }
        }
        Ok(found)
    }

    pub fn first<'a, T: Tree<'a>>(&self, start: T) -> Option<T> {
        self.follow(start).ok()?.into_iter().next()
    }
}

impl Step {
    fn take<'a, T: Tree<'a>>(&self, node: T, found: &mut Vec<T>) -> Result<(), String> {
        let items = || node.listed().unwrap_or_default();
        let place = |index: isize, items: &[T]| {
            if index < 0 {
                index.saturating_add_unsigned(items.len())
            } else {
                index
            }
        };
        match self {
            Self::Key(key) => found.extend(node.child(key)),
            Self::Quoted(key) => found.extend(
                node.child(key)
                    .or_else(|| key.split('.').try_fold(node, T::child)),
            ),
            Self::Children => found.extend(node.children()),
            Self::Descendants => {
                found.push(node);
                node.children()
                    .into_iter()
                    .try_for_each(|child| self.take(child, found))?;
            }
            &Self::Index(index) => {
                let Some(items) = node.listed() else {
                    return Ok(());
                };
                let item = usize::try_from(place(index, &items))
                    .ok()
                    .and_then(|at| items.get(at));
                found.push(*item.ok_or_else(|| {
                    format!(
                        "array index out of bounds: index {index}, length {}",
                        items.len()
                    )
                })?);
            }
            &Self::Slice { from, to, step } => {
                let items = items();
                let [from, to] = [from, to.unwrap_or(isize::MAX)]
                    .map(|index| place(index, &items).max(0) as usize);
                found.extend(items.into_iter().take(to).skip(from).step_by(step));
            }
            Self::Union(steps) => steps.iter().try_for_each(|step| step.take(node, found))?,
            Self::Filter(path, comparison) => {
                let passes = |item: &T| {
                    let (Some(left), Some((orders, operand))) = (path.first(*item), comparison)
                    else {
                        return comparison.is_none() && path.first(*item).is_some();
                    };
                    let right = match operand {
                        Operand::Literal(text) => Some(Cow::from(text)),
                        Operand::Path(path) => path.first(*item).map(T::scalar),
                    };
                    right.is_some_and(|right| orders.contains(&compare(&left.scalar(), &right)))
                };
                found.extend(items().into_iter().filter(passes));
            }
        }
        Ok(())
    }
}

fn compare(left: &str, right: &str) -> Ordering {
    let numbers = left.parse::<f64>().ok().zip(right.parse::<f64>().ok());
    numbers
        .and_then(|(left, right)| left.partial_cmp(&right))
        .unwrap_or_else(|| left.cmp(right))
}

impl<'a> Tree<'a> for Field<'a> {
    fn child(self, key: &str) -> Option<Self> {
        Some(self.get(key)).filter(|field| field.exists())
    }

    fn children(self) -> Vec<Self> {
        if self.is_list() {
            self.items().collect()
        } else {
            self.entries().map(|(_, field)| field).collect()
        }
    }

    fn listed(self) -> Option<Vec<Self>> {
        self.exists().then(|| self.items().collect())
    }

    fn scalar(self) -> Cow<'a, str> {
        self.text().into()
    }
}

impl<'a> Tree<'a> for &'a Value {
    fn child(self, key: &str) -> Option<Self> {
        self.get(key)
    }

    fn children(self) -> Vec<Self> {
        self.listed().unwrap_or_else(|| {
            self.as_object()
                .into_iter()
                .flat_map(|map| map.values())
                .collect()
        })
    }

    fn listed(self) -> Option<Vec<Self>> {
        self.as_array().map(|items| items.iter().collect())
    }

    /// A map or a list as compact JSON.
    fn scalar(self) -> Cow<'a, str> {
        let as_go_writes = || {
            self.to_string()
                .replace('<', "\\u003c")
                .replace('>', "\\u003e")
                .replace('&', "\\u0026")
        };
        self.as_str()
            .map_or_else(|| as_go_writes().into(), Cow::from)
    }
}

/// Nothing if `path` is none, or leads nowhere.
pub fn select<'a>(object: Field<'a>, path: &str) -> Vec<Field<'a>> {
    Path::parse(path)
        .and_then(|path| path.follow(object))
        .unwrap_or_default()
}

/// All texts at `path`, joined by commas.
pub fn text(object: Field, path: &str) -> String {
    select(object, path)
        .into_iter()
        .flat_map(Field::items)
        .map(Field::text)
        .collect::<Vec<_>>()
        .join(",")
}

#[cfg(test)]
mod tests {
    use crate::document::{Source, json};

    #[test]
    fn reads_the_forms_that_printer_columns_use() {
        let text =
            r#"{"l": {"a.b/c": "x"}, "c": [{"type": "A", "s": "1"}, {"type": "B", "s": "2"}]}"#;
        let (path, value) = ("".into(), json::parse(text).unwrap());
        let source = Source::new(&path, text, 1);
        for (path, expected) in [
            (r".l.a\.b/c", "x"),
            (".l['a.b/c']", "x"),
            (r#".c[?(@.type=="B")].s"#, "2"),
            (".c[*].s", "1,2"),
            (".c[0].s", "1"),
            (".c[-1].s", "2"),
            (".c[1:].s", "2"),
            (".c[1,0].s", "2,1"),
            ("..s", "1,2"),
            (".c[?(@.s>1)].type", "B"),
            (".c[?(@.type!='B')].s", "1"),
            (".c[?(@.no)].s", ""),
            (".c[2].s", ""),
            (".c[", ""),
            (".no.such", ""),
        ] {
            assert_eq!(super::text(source.field(&value), path), expected, "{path}");
        }
    }
}
