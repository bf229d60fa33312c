//! A condition on one object, in CEL.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, LazyLock},
};

use cel::{
    Context, Env, ExecutionError, IdedExpr, Value,
    common::ast::{EntryExpr, Expr, IdedEntryExpr, LiteralValue},
    extractors::This,
    parser::PrattParser,
};
use model::{
    document::Field,
    text::words::{grouped, list},
};
use regex::{Regex, RegexBuilder};

use super::cost;

pub(super) const VARIABLE: &str = "object";
const LONGEST: usize = 4000;
const FUNCTIONS: [&str; 10] = [
    "bool",
    "contains",
    "double",
    "dyn",
    "endsWith",
    "int",
    "matches",
    "size",
    "startsWith",
    "string",
];
/// An expression must afford lists of this length. One step takes about a tenth of a microsecond.
const USUAL_LIST: usize = 20;
const MOST_STEPS: f64 = 2e6;
/// Any step may go through a whole text.
const BYTES_A_STEP: usize = 1000;

pub(crate) struct Expression {
    tree: IdedExpr,
    /// The patterns of its calls of `matches`.
    patterns: Arc<BTreeMap<String, Regex>>,
}

/// Why an expression has no answer for an object.
pub(crate) enum Unanswered {
    /// A field is absent.
    Unknown,
    TooCostly {
        longest: usize,
    },
    Error(String),
}

pub(super) fn children(node: &IdedExpr) -> Vec<&IdedExpr> {
    let of_entries = |entries| -> Vec<&IdedExpr> {
        let entries: &[IdedEntryExpr] = entries;
        let parts = entries.iter().filter_map(|entry| {
            if let EntryExpr::MapEntry(entry) = &entry.expr {
                Some([&entry.key, &entry.value])
            } else {
                None
            }
        });
        parts.flatten().collect()
    };
    match &node.expr {
        Expr::Call(call) => call
            .target
            .as_deref()
            .into_iter()
            .chain(&call.args)
            .collect(),
        Expr::Comprehension(each) => {
            vec![
                &each.iter_range,
                &each.accu_init,
                &each.loop_cond,
                &each.loop_step,
                &each.result,
            ]
        }
        Expr::List(list) => list.elements.iter().collect(),
        Expr::Map(map) => of_entries(&map.entries),
        Expr::Select(select) => vec![&select.operand],
        _ => Vec::new(),
    }
}

pub(super) fn all(root: &IdedExpr) -> impl Iterator<Item = &IdedExpr> {
    let mut open = vec![root];
    std::iter::from_fn(move || open.pop().inspect(|node| open.extend(children(node))))
}

impl Expression {
    /// The error has the line of the error within `source`, from 0.
    pub(super) fn parse(source: &str) -> Result<Self, (usize, String)> {
        if source.len() > LONGEST {
            return Err((0, format!("`when` is longer than {LONGEST} characters")));
        }
        // The crate's other parser would add much to the page's download.
        let tree = PrattParser::new()
            .max_recursion_depth(32)
            .max_expression_node_count(600)
            .parse(source)
            .map_err(|errors| {
                let first = errors.errors.first().map(|error| {
                    (
                        error.pos.0.unsigned_abs().saturating_sub(1),
                        error.msg.clone(),
                    )
                });
                let (line, message) = first.unwrap_or_default();
                (line, format!("`when` is no CEL expression: {message}"))
            })?;
        let patterns = checked_calls(&tree)
            .and_then(|patterns| unknown_name(&tree).map_or(Ok(patterns), Err))
            .map_err(|error| (0, error))?;
        if cost::of(&tree, None, USUAL_LIST) > MOST_STEPS {
            return Err((
                0,
                format!(
                    "`when` nests its loops too deeply: on lists of {USUAL_LIST} it could take over {} steps",
                    grouped(MOST_STEPS as u64)
                ),
            ));
        }
        Ok(Self {
            tree,
            patterns: Arc::new(patterns),
        })
    }

    /// The fields that it reads, as keys joined by dots. The empty path is the whole object.
    pub(super) fn paths(&self) -> Vec<String> {
        let (mut paths, mut open) = (Vec::new(), vec![&self.tree]);
        while let Some(node) = open.pop() {
            match path_of(node) {
                Some(keys) => paths.push(keys.join(".")),
                None => open.extend(children(node)),
            }
        }
        paths
    }

    /// Takes what it costs off `budget`.
    pub(super) fn holds(&self, object: Field, budget: &mut f64) -> Result<bool, Unanswered> {
        static LIBRARY: LazyLock<Arc<Env>> = LazyLock::new(|| Arc::new(Env::stdlib()));
        let longest = longest_list(object);
        let cost = cost::of(&self.tree, Some(object), longest)
            * (1 + longest_text(object) / BYTES_A_STEP) as f64;
        if cost > MOST_STEPS.min(*budget) {
            return Err(Unanswered::TooCostly { longest });
        }
        *budget -= cost;
        let (mut context, patterns) = (Context::with_env(LIBRARY.clone()), self.patterns.clone());
        let matches = move |This(text): This<Arc<String>>, pattern: Arc<String>| {
            patterns
                .get(&*pattern)
                .is_some_and(|known| known.is_match(&text))
        };
        context
            .add_function("matches", matches)
            .map_err(|error| Unanswered::Error(error.to_string()))?;
        context.add_variable_from_value(VARIABLE, value_of(object));
        match context.resolve(&self.tree) {
            Ok(Value::Bool(holds)) => Ok(holds),
            Ok(_) => Err(Unanswered::Error(
                "it gives neither true nor false".to_owned(),
            )),
            Err(ExecutionError::NoSuchKey(_) | ExecutionError::IndexOutOfBounds(_)) => {
                Err(Unanswered::Unknown)
            }
            // Other errors may quote the object's values.
            Err(ExecutionError::NoSuchOverload(error)) => Err(Unanswered::Error(error.to_string())),
            Err(_) => Err(Unanswered::Error(
                "a value has the wrong type for what is done with it".to_owned(),
            )),
        }
    }
}

/// The keys in `object.a.b`.
fn path_of(node: &IdedExpr) -> Option<Vec<&str>> {
    match &node.expr {
        Expr::Ident(name) => (name == VARIABLE).then(Vec::new),
        Expr::Select(select) => {
            path_of(&select.operand).map(|keys| [keys, vec![&select.field]].concat())
        }
        _ => None,
    }
}

fn unknown_name(tree: &IdedExpr) -> Option<String> {
    let loops = all(tree).filter_map(|node| {
        if let Expr::Comprehension(each) = &node.expr {
            Some(each)
        } else {
            None
        }
    });
    let bound: Vec<&str> = loops
        .flat_map(|each| [&*each.iter_var, &each.accu_var])
        .chain([VARIABLE])
        .collect();
    all(tree).find_map(|node| match &node.expr {
        Expr::Ident(name) if !bound.contains(&name.as_str()) => Some(format!(
            "`when` knows nothing called {name}. The object is `{VARIABLE}`"
        )),
        Expr::Struct(_) => Some("`when` cannot build a message".to_owned()),
        _ => None,
    })
}

/// Compiles the patterns on the way.
fn checked_calls(tree: &IdedExpr) -> Result<BTreeMap<String, Regex>, String> {
    let mut patterns = BTreeMap::new();
    for call in all(tree).filter_map(|node| {
        if let Expr::Call(call) = &node.expr {
            Some(call)
        } else {
            None
        }
    }) {
        let name = call.func_name.as_str();
        if name.starts_with(char::is_alphabetic) && !FUNCTIONS.contains(&name) {
            return Err(format!(
                "`when` knows no function {name}. It has {}",
                list(&FUNCTIONS, FUNCTIONS.len())
            ));
        }
        if name == "matches" {
            let Some(Expr::Literal(LiteralValue::String(pattern))) =
                call.args.last().map(|last| &last.expr)
            else {
                return Err("the pattern of `matches` must be written out".to_owned());
            };
            let compiled = RegexBuilder::new(pattern.inner())
                .size_limit(1 << 20)
                .build();
            let compiled = compiled.map_err(|_| {
                format!(
                    "`{}` is no regular expression, or too large a one",
                    pattern.inner()
                )
            })?;
            patterns.insert(pattern.inner().to_owned(), compiled);
        }
    }
    Ok(patterns)
}

/// The items of a list, or the values of a map.
pub(super) fn values_in(field: Field<'_>) -> Vec<Field<'_>> {
    if field.is_list() {
        field.items().collect()
    } else {
        field.entries().map(|(_, value)| value).collect()
    }
}

fn longest_list(field: Field) -> usize {
    let (length, below) = values_in(field)
        .into_iter()
        .fold((0, 0), |(length, below), child| {
            (length + 1, longest_list(child).max(below))
        });
    below.max(length)
}

fn longest_text(field: Field) -> usize {
    values_in(field)
        .into_iter()
        .map(longest_text)
        .max()
        .unwrap_or(field.text().len())
}

/// A field that is null counts as absent, as it does in Kubernetes.
fn value_of(field: Field) -> Value {
    let text = field.text();
    if field.is_list() {
        field.items().map(value_of).collect::<Vec<_>>().into()
    } else if field.is_map() {
        let present = field.entries().filter(|(_, value)| value.exists());
        present
            .map(|(key, value)| (key, value_of(value)))
            .collect::<HashMap<_, _>>()
            .into()
    } else if !field.exists() {
        Value::Null
    } else if !field.is_literal() {
        text.into()
    } else {
        text.parse()
            .map(Value::Int)
            .or_else(|_| text.parse().map(Value::Float))
            .unwrap_or(Value::Bool(text == "true"))
    }
}
