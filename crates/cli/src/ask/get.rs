//! `mustsee get`: lists objects as `oc get` does.

use clap::Args;
use model::{Kind, document::jsonpath::Path, store::Stored, text::quantity};
use session::query::{
    columns::{
        self, NONE, Shown,
        phrases::{self, or},
    },
    custom_columns,
    objects::source_of,
};

use super::{
    context::{Ask, Context},
    forms::{self, Form},
    select::{Group, IfAbsent, Selection},
    table::Table,
};

pub(super) const EXAMPLES: &str = "\
Examples:
  export MUSTSEE_FROM=must-gather.tar.gz
  mustsee get nodes -o wide
  mustsee get pods -A --field-selector status.phase!=Running
  mustsee get deploy,svc -n shop -l 'tier in (web,data)'
  mustsee get co etcd -o yaml
  mustsee get csr -o jsonpath='{range .items[*]}{.metadata.name} {.spec.username}{\"\\n\"}{end}'

Ages count from the time of the gather.";

#[derive(Args)]
pub(crate) struct Get {
    #[command(flatten)]
    pub selection: Selection,
    /// wide, name, json, yaml, jsonpath=TEMPLATE, jsonpath-as-json=PATH or custom-columns=NAME:PATH,...
    #[arg(short, long, value_name = "FORM")]
    pub output: Option<String>,
    /// A path to sort by, such as .metadata.creationTimestamp
    #[arg(long, value_name = "PATH")]
    pub sort_by: Option<String>,
    #[command(flatten)]
    pub extras: Extras,
}

#[derive(Args, Default)]
pub(crate) struct Extras {
    /// Labels to show as columns
    #[arg(short = 'L', long, value_name = "LABEL,...", value_delimiter = ',')]
    label_columns: Vec<String>,
    /// Columns to add to the table
    #[arg(long, value_name = "NAME:PATH,...")]
    columns: Option<String>,
    /// Show all labels in the last column
    #[arg(long)]
    show_labels: bool,
    /// Put the kind before each name
    #[arg(long)]
    show_kind: bool,
    /// Leave out the headings
    #[arg(long)]
    no_headers: bool,
    /// Say nothing about a name that is not there
    #[arg(long)]
    ignore_not_found: bool,
    /// Keep managedFields in JSON and YAML
    #[arg(long)]
    show_managed_fields: bool,
}

impl Ask for Get {
    fn ask(&self, context: &mut Context) -> Result<(), String> {
        let form = Form::parse(self.output.as_deref().unwrap_or_default())?;
        let if_absent = if self.extras.ignore_not_found {
            IfAbsent::Ignore
        } else {
            IfAbsent::Fail
        };
        let mut groups = self.selection.groups(context, if_absent)?;
        for Group { resource, objects } in &mut groups {
            let is_in_precedence =
                &*resource.kind.name == "FlowSchema" && matches!(form, Form::Table { .. });
            if let Some(path) = self
                .sort_by
                .as_deref()
                .or(is_in_precedence.then_some(".spec.matchingPrecedence"))
            {
                sort(context, objects, path)?;
            }
        }
        if groups.iter().all(|group| group.objects.is_empty()) {
            if context.out.has_failed() || self.extras.ignore_not_found {
                return Ok(());
            }
            if matches!(form, Form::Table { .. }) {
                let is_namespaced = groups.iter().any(|group| group.resource.is_namespaced);
                context
                    .out
                    .note(&self.selection.within.none_found("resources", is_namespaced));
            }
        }
        let Form::Table { is_wide } = form else {
            let options = forms::Options {
                is_single: self.selection.is_single(),
                has_headings: !self.extras.no_headers,
                has_managed_fields: self.extras.show_managed_fields,
            };
            return form.write(context, &groups, &options);
        };
        let added = custom_columns::parse(self.extras.columns.as_deref().unwrap_or_default())
            .map_err(|error| format!("error: {error}"))?;
        let shows_kind = self.extras.show_kind || groups.len() > 1;
        let filled = groups.iter().filter(|group| !group.objects.is_empty());
        let mut has_namespace = false;
        for (number, group) in filled.enumerate() {
            // Once `oc` has printed this column, it keeps it for the kinds that follow.
            has_namespace |= group.resource.is_namespaced && self.selection.within.all_namespaces;
            if number > 0 && !self.extras.no_headers {
                context.out.line("");
            }
            self.table(
                context,
                group,
                Shape {
                    is_wide,
                    shows_kind,
                    has_namespace,
                },
                &added,
            )
            .write(&mut context.out);
        }
        Ok(())
    }
}

struct Shape {
    is_wide: bool,
    shows_kind: bool,
    has_namespace: bool,
}

impl Get {
    fn table(
        &self,
        context: &Context,
        Group { resource, objects }: &Group,
        shape: Shape,
        added: &[(String, Path)],
    ) -> Table {
        let Shape {
            is_wide,
            shows_kind,
            has_namespace,
        } = shape;
        let mut columns = context.objects().columns(&resource.kind);
        columns.retain(|column| is_wide || column.shown == Shown::Always);

        let has_name = !resource.kind.is(Kind::Event);
        let kind = if shows_kind {
            resource.singular_in_full() + "/"
        } else {
            String::new()
        };
        let mut added_cells = vec![Vec::new(); objects.len()];
        if !added.is_empty() {
            context.objects().read_as_shown(
                objects,
                context.shows_secrets,
                &mut |index, object| {
                    let tree = object.to_json();
                    added_cells[index] = added
                        .iter()
                        .map(|(_, path)| custom_columns::cell(path, &tree))
                        .collect();
                },
            );
        }
        let mut rows = vec![None; objects.len()];
        context.objects().read_without(
            columns::unread_fields(&resource.kind),
            objects,
            &mut |index, object, _| {
                let (stored, labels) = (objects[index], object.at("metadata.labels"));
                let is_default =
                    &*resource.kind.name == "StorageClass" && phrases::is_default_class(object);
                let mut row: Vec<String> = has_namespace
                    .then(|| stored.namespace().to_owned())
                    .into_iter()
                    .collect();
                row.extend(has_name.then(|| {
                    format!(
                        "{kind}{}{}",
                        stored.name(),
                        if is_default { " (default)" } else { "" }
                    )
                }));
                row.extend(columns.iter().map(|column| {
                    or(
                        column.datum(object, context.objects().clock()).text,
                        column.blank,
                    )
                }));
                row.append(&mut added_cells[index]);
                row.extend(
                    self.extras
                        .label_columns
                        .iter()
                        .map(|key| context.masked(key, labels.get(key).text())),
                );
                row.extend(
                    self.extras
                        .show_labels
                        .then(|| or(context.masked("", &phrases::pairs(labels)), NONE)),
                );
                row.extend(context.shows_source.then(|| source_of(stored)));
                rows[index] = Some(row);
            },
        );
        let mut headings: Vec<&str> = has_namespace
            .then_some("Namespace")
            .into_iter()
            .chain(has_name.then_some("Name"))
            .collect();
        headings.extend(columns.iter().map(|column| &*column.name));
        headings.extend(added.iter().map(|(name, _)| &**name));
        headings.extend(
            self.extras
                .label_columns
                .iter()
                .filter_map(|key| key.rsplit('/').next()),
        );
        headings.extend(
            self.extras
                .show_labels
                .then_some("Labels")
                .into_iter()
                .chain(context.shows_source.then_some("Source")),
        );
        let mut table = Table::default();
        if !self.extras.no_headers {
            table.headings(headings);
        }
        rows.into_iter().flatten().for_each(|row| table.row(row));
        table
    }
}

/// Numbers and quantities go by their amount. What lacks the field comes first.
fn sort(context: &mut Context, objects: &mut Vec<Stored>, path: &str) -> Result<(), String> {
    let parsed = Path::parse(path)
        .map_err(|error| format!("error: error parsing jsonpath {path}, {error}"))?;
    let mut keys: Vec<Option<(Option<f64>, String)>> = vec![None; objects.len()];
    context
        .objects()
        .read_as_shown(objects, context.shows_secrets, &mut |index, object| {
            keys[index] = parsed
                .first(object)
                .map(|field| (quantity::parse(field.text()), field.text().to_owned()));
        });
    if !keys.is_empty() && keys.iter().all(Option::is_none) {
        return Err(format!(
            "error: couldn't find any field with path \"{{{}}}\" in the list of objects",
            path.trim_matches(['{', '}'])
        ));
    }
    for (_, text) in keys.iter_mut().flatten() {
        *text = context.as_known(text).into_owned();
    }
    let mut keyed: Vec<_> = keys.into_iter().zip(objects.drain(..)).collect();
    keyed.sort_by(|(a, _), (b, _)| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
    objects.extend(keyed.into_iter().map(|(_, object)| object));
    Ok(())
}
