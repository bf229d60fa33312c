//! Builds trees in the API's layout from what `oc` printed, with each value at its line.

use model::{
    document::{Data, Field, Kept, Source, Span, Value},
    text::time::Time,
};
use regex::regex;

pub(super) type Tree = Value<'static>;

/// Makes the values that stand at one place. What is blank there gives none.
#[derive(Clone, Copy)]
pub(super) struct At(pub Span);

impl At {
    fn value(self, data: Data<'static>) -> Tree {
        Value { data, span: self.0 }
    }

    pub(super) fn text(self, text: &str) -> Option<Tree> {
        let is_blank = matches!(text, "" | "<none>" | "<nil>" | "<unset>" | "<unknown>");
        (!is_blank).then(|| self.value(Data::Text(text.to_owned().into())))
    }

    /// A number or a truth value, or else a text.
    pub(super) fn scalar(self, text: &str) -> Option<Tree> {
        let lower = text.to_ascii_lowercase();
        if lower == "true" || lower == "false" || text.parse::<i64>().is_ok() {
            Some(self.value(Data::Literal(lower.into())))
        } else {
            self.text(text)
        }
    }

    /// A time as a description prints it.
    pub(super) fn time(self, text: &str) -> Option<Tree> {
        let time = Time::parse_described(text).filter(|time| time.0 > 0)?;
        self.text(&time.to_string())
    }

    pub(super) fn list(self, items: impl IntoIterator<Item = Tree>) -> Option<Tree> {
        let items: Vec<Tree> = items.into_iter().collect();
        (!items.is_empty()).then(|| self.value(Data::List(items)))
    }

    /// `a,b`, or `[a b]` as Go prints it.
    pub(super) fn words(self, text: &str) -> Option<Tree> {
        self.list(
            text.split([',', ' ', '[', ']'])
                .filter_map(|word| self.text(word)),
        )
    }

    /// Its keys are taken as they are, and a value may be empty, as that of a label.
    pub(super) fn map<'t>(
        self,
        entries: impl IntoIterator<Item = (&'t str, &'t str, At)>,
    ) -> Option<Tree> {
        let entry = |(key, value, at): (&str, &str, At)| {
            (
                key.to_owned().into(),
                at.value(Data::Text(value.to_owned().into())),
            )
        };
        let entries: Vec<_> = entries.into_iter().map(entry).collect();
        (!entries.is_empty()).then(|| self.value(Data::Map(entries)))
    }

    /// Each path is keys joined by dots.
    pub(super) fn object<'p>(
        self,
        fields: impl IntoIterator<Item = (&'p str, Option<Tree>)>,
    ) -> Tree {
        let mut object = self.value(Data::Map(Vec::new()));
        set_all(&mut object, fields);
        object
    }

    /// `a=b,c=d`.
    pub(super) fn pairs(self, text: &str) -> Option<Tree> {
        let pairs = text.split(',').filter_map(|pair| pair.split_once('='));
        self.map(pairs.map(|(key, value)| (key.trim(), value, self)))
    }

    /// `a=b,c in (d,e),!f`, as a LabelSelector. `<none>` gives the empty one, which selects everything.
    pub(super) fn selector(self, text: &str) -> Option<Tree> {
        if text.is_empty() || text == "<unset>" {
            return None;
        }
        let terms = regex!(r"(!?)([^ ,=!()]+)(?:=([^,]*)| (in|notin) \(([^)]*)\))?");
        let (mut labels, mut expressions) = (Vec::new(), Vec::new());
        for term in terms.captures_iter(if text.starts_with("<none>") { "" } else { text }) {
            let part = |index: usize| term.get(index).map(|part| part.as_str());
            let key = part(2).unwrap_or_default();
            let operator = match (part(3), part(4)) {
                (Some(value), _) => {
                    labels.push((key, value, self));
                    continue;
                }
                (_, Some("in")) => "In",
                (_, Some(_)) => "NotIn",
                _ if part(1) == Some("!") => "DoesNotExist",
                _ => "Exists",
            };
            expressions.push(self.object([
                ("key", self.text(key)),
                ("operator", self.text(operator)),
                ("values", part(5).and_then(|values| self.words(values))),
            ]));
        }
        Some(self.object([
            ("matchLabels", self.map(labels)),
            ("matchExpressions", self.list(expressions)),
        ]))
    }

    /// `RWO,RWX`.
    pub(super) fn access_modes(self, text: &str) -> Option<Tree> {
        self.list(text.split(',').filter_map(|short| {
            self.text(match short.trim() {
                "RWO" => "ReadWriteOnce",
                "ROX" => "ReadOnlyMany",
                "RWX" => "ReadWriteMany",
                "RWOP" => "ReadWriteOncePod",
                _ => "",
            })
        }))
    }

    /// Two names joined by a slash, such as `Deployment/cart`, under these keys.
    pub(super) fn reference(self, keys: [&str; 2], text: &str) -> Option<Tree> {
        let (first, second) = text.split_once('/')?;
        Some(self.object([(keys[0], self.text(first)), (keys[1], self.text(second))]))
    }

    /// The `subsets` of an Endpoints, from `10.0.0.1:80,10.0.0.2:80 + 3 more...`.
    pub(super) fn subsets(self, text: &str) -> Option<Tree> {
        let listed = text.split(' ').next()?.split(',');
        self.list(listed.filter_map(|endpoint| {
            let (ip, port) = endpoint.rsplit_once(':').unwrap_or((endpoint, ""));
            let address = self.object([("ip", Some(self.text(ip.trim_matches(['[', ']']))?))]);
            let port = self
                .scalar(port)
                .map(|port| self.object([("port", Some(port))]));
            Some(self.object([
                ("addresses", self.list([address])),
                ("ports", self.list(port)),
            ]))
        }))
    }
}

/// Makes the maps on the way to `path`, which is keys joined by dots.
pub(super) fn set(object: &mut Tree, path: &str, value: Option<Tree>) {
    let (Data::Map(entries), Some(value)) = (&mut object.data, value) else {
        return;
    };
    let (key, rest) = path.split_once('.').unwrap_or((path, ""));
    let index = entries
        .iter()
        .position(|(own, _)| own == key)
        .unwrap_or_else(|| {
            entries.reserve_exact(1);
            entries.push((key.to_owned().into(), At(value.span).object([])));
            entries.len() - 1
        });
    if rest.is_empty() {
        entries[index].1 = value;
    } else {
        set(&mut entries[index].1, rest, Some(value));
    }
}

pub(super) fn set_all<'p>(
    object: &mut Tree,
    fields: impl IntoIterator<Item = (&'p str, Option<Tree>)>,
) {
    for (path, value) in fields {
        set(object, path, value);
    }
}

/// A copy of `object` that has these texts where it had nothing. They get the place of the object itself.
pub(crate) fn completed(object: Field, fields: &[(&str, &str)]) -> Kept {
    let (place, at) = (object.place(), At(Span::Lines(0, 0)));
    let (line, raw) = place.line_showing("");
    let more = at.object(fields.iter().map(|&(path, text)| (path, at.text(text))));
    Kept::merged(object, Source::new(&place.path, raw, line).field(&more))
}
