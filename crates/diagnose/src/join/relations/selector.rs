//! Label selectors, as `oc get -l` takes them and as objects state them.

use std::collections::BTreeMap;

use model::{document::Field, text::words::prose};
use regex::regex;

/// Selects what meets all of its requirements.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Selector(Vec<Requirement>);

#[derive(Debug, PartialEq, Eq)]
struct Requirement {
    key: String,
    /// None for any value.
    values: Option<Vec<String>>,
    is_negated: bool,
}

impl Selector {
    /// `a=b`, `a!=b`, `a`, `!a`, `a in (b,c)` and `a notin (b,c)`, joined by commas. The error is the term that is none.
    pub fn parse(text: &str) -> Result<Self, &str> {
        let mut is_in_set = false;
        let is_separator = |c: char| {
            is_in_set = c == '(' || (is_in_set && c != ')');
            c == ',' && !is_in_set
        };
        let terms = text
            .split(is_separator)
            .map(str::trim)
            .filter(|term| !term.is_empty());
        terms
            .map(|term| Requirement::parse(term).ok_or(term))
            .collect::<Result<_, _>>()
            .map(Self)
    }

    /// What to tell the user about a term that is none.
    pub fn syntax_error(term: &str) -> String {
        let forms = "a=b, a!=b, a, !a, a in (b,c) or a notin (b,c)";
        format!(
            "“{}” is no label selector. Write {forms}, joined by commas.",
            prose(term)
        )
    }

    /// From `matchLabels` and `matchExpressions`, or from a Service's plain map. None if it requires nothing.
    pub fn stated(selector: Field) -> Option<Self> {
        let (labels, expressions) = (
            selector.get("matchLabels"),
            selector.get("matchExpressions"),
        );
        let labels = if expressions.exists() {
            labels
        } else {
            labels.or(selector)
        };
        let of_label = |(key, value): (&str, Field)| {
            Requirement::new(key, Some(vec![value.text().to_owned()]), false)
        };
        let of_expression = |expression: Field| {
            let operator = expression.get("operator").text();
            let values = expression
                .get("values")
                .items()
                .map(|value| value.text().to_owned());
            let values = matches!(operator, "In" | "NotIn").then(|| values.collect());
            Requirement::new(
                expression.get("key").text(),
                values,
                matches!(operator, "NotIn" | "DoesNotExist"),
            )
        };
        let all: Vec<_> = labels
            .entries()
            .map(of_label)
            .chain(expressions.items().map(of_expression))
            .collect();
        (!all.is_empty()).then_some(Self(all))
    }

    /// Each label is `key=value`.
    pub fn selects(&self, labels: &[String]) -> bool {
        self.0.iter().all(
            |Requirement {
                 key,
                 values,
                 is_negated,
             }| {
                let value = labels
                    .iter()
                    .find_map(|label| label.strip_prefix(key.as_str())?.strip_prefix('='));
                let fits = value.is_some_and(|value| {
                    values
                        .as_ref()
                        .is_none_or(|all| all.iter().any(|one| one == value))
                });
                fits != *is_negated
            },
        )
    }
}

/// The labels of many objects, so that a selector need not be tried on each.
#[derive(Default)]
pub struct LabelIndex {
    labels: Vec<Vec<String>>,
    /// The positions of the objects that have each label.
    holders: BTreeMap<String, Vec<usize>>,
}

impl LabelIndex {
    /// Takes each object's labels, as `key=value`.
    pub fn new(labels: Vec<Vec<String>>) -> Self {
        let mut holders: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (at, own) in labels.iter().enumerate() {
            for label in own {
                holders.entry(label.clone()).or_default().push(at);
            }
        }
        Self { labels, holders }
    }

    /// The positions of the selected objects, in order.
    pub fn selected_by(&self, selector: &Selector) -> Vec<usize> {
        let holders = |requirement: &Requirement| match requirement.values.as_deref() {
            Some([value]) if !requirement.is_negated => {
                let holders = self.holders.get(&format!("{}={value}", requirement.key));
                Some(holders.map_or(&[][..], Vec::as_slice))
            }
            _ => None,
        };
        let fewest = selector
            .0
            .iter()
            .filter_map(holders)
            .min_by_key(|holders| holders.len());
        let mut found = fewest.map_or_else(|| (0..self.labels.len()).collect(), <[usize]>::to_vec);
        found.retain(|&at| selector.selects(&self.labels[at]));
        found
    }
}

impl Requirement {
    fn new(key: &str, values: Option<Vec<String>>, is_negated: bool) -> Self {
        Self {
            key: key.to_owned(),
            values,
            is_negated,
        }
    }

    fn parse(term: &str) -> Option<Self> {
        if let Some(found) = regex!(r"^(!?) *([^ !=<>()]+)$").captures(term) {
            return Some(Self::new(&found[2], None, &found[1] == "!"));
        }
        let equality = || regex!(r"^([^ !=<>()]+) *(==?|!=) *([^ !=<>()]*)$").captures(term);
        let found = equality()
            .or_else(|| regex!(r"^([^ !=<>()]+) +(in|notin) *\(([^()]*)\)$").captures(term))?;
        let values = found[3]
            .split(',')
            .map(|value| value.trim().to_owned())
            .collect();
        Some(Self::new(
            &found[1],
            Some(values),
            matches!(&found[2], "!=" | "notin"),
        ))
    }
}
