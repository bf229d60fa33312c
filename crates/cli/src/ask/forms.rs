//! Parses `-o`, and prints objects in the form that it names.

use model::{
    document::jsonpath::{Path, template::Template},
    text::yaml,
};
use serde_json::{Value, json};
use session::query::{custom_columns, objects::source_of};

use super::{context::Context, select::Group, table::Table};

pub(super) enum Form {
    Table { is_wide: bool },
    Name,
    Json,
    Yaml,
    Template(Template),
    PathAsJson(Path),
    Columns(Vec<(String, Path)>),
}

pub(super) struct Options {
    pub is_single: bool,
    pub has_headings: bool,
    pub has_managed_fields: bool,
}

impl Form {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let (name, argument) = text.split_once('=').unwrap_or((text, ""));
        let unparsed = |error: String| format!("error: error parsing jsonpath {argument}, {error}");
        Ok(match (name, argument) {
            ("" | "wide", "") => Self::Table {
                is_wide: name == "wide",
            },
            ("name", "") => Self::Name,
            ("json", "") => Self::Json,
            ("yaml", "") => Self::Yaml,
            ("jsonpath" | "jsonpath-as-json" | "custom-columns", "") => {
                return Err(format!(
                    "error: {name} format specified but no template given"
                ));
            }
            ("jsonpath", _) => Self::Template(Template::parse(argument).map_err(unparsed)?),
            ("jsonpath-as-json", _) => Self::PathAsJson(Path::parse(argument).map_err(unparsed)?),
            ("custom-columns", _) => Self::Columns(
                custom_columns::parse(argument).map_err(|error| format!("error: {error}"))?,
            ),
            _ => {
                return Err(format!(
                    "error: unable to match a printer suitable for the output format \"{name}\", allowed formats are: \
                    custom-columns,json,jsonpath,jsonpath-as-json,name,wide,yaml"
                ));
            }
        })
    }

    /// Prints the objects in this form. A plain table is printed by its command, and not here.
    pub(super) fn write(
        &self,
        context: &mut Context,
        groups: &[Group],
        options: &Options,
    ) -> Result<(), String> {
        let unfilled = |error: String| format!("error: error executing jsonpath: {error}");
        match self {
            Self::Table { .. } => {}
            Self::Name => {
                for Group { resource, objects } in groups {
                    objects.iter().for_each(|object| {
                        context.out.line(&format!(
                            "{}/{}",
                            resource.singular_in_full(),
                            object.name()
                        ))
                    });
                }
            }
            Self::Json => {
                let whole = whole(context, groups, options);
                context.out.json(&whole);
            }
            Self::Yaml => {
                let whole = whole(context, groups, options);
                if context.shows_source {
                    let objects = groups.iter().flat_map(|group| &group.objects);
                    objects
                        .take(20)
                        .for_each(|object| context.out.line(&format!("# {}", source_of(*object))));
                }
                context.out.write(&yaml::write(&whole));
            }
            Self::Template(template) => {
                let mut text = String::new();
                template
                    .fill(&whole(context, groups, options), &mut text)
                    .map_err(unfilled)?;
                context.out.write(&text);
            }
            Self::PathAsJson(path) => {
                let whole = whole(context, groups, options);
                context.out.json(&path.follow(&whole).map_err(unfilled)?);
            }
            Self::Columns(columns) => {
                let mut table = Table::default();
                if options.has_headings {
                    table.row(columns.iter().map(|(name, _)| name));
                }
                for item in items(context, groups, options) {
                    table.row(
                        columns
                            .iter()
                            .map(|(_, path)| custom_columns::cell(path, &item)),
                    );
                }
                table.write(&mut context.out);
            }
        }
        Ok(())
    }
}

fn whole(context: &Context, groups: &[Group], options: &Options) -> Value {
    let mut items = items(context, groups, options);
    if options.is_single && items.len() == 1 {
        return items.swap_remove(0);
    }
    let mut list = json!({"apiVersion": "v1", "kind": "List", "metadata": {"resourceVersion": ""}});
    list["items"] = Value::Array(items);
    list
}

fn items(context: &Context, groups: &[Group], options: &Options) -> Vec<Value> {
    let skipped: &[&str] = if options.has_managed_fields {
        &[]
    } else {
        &["managedFields"]
    };
    let mut items = Vec::new();
    for Group { resource, objects } in groups {
        for (_, mut item) in context
            .objects()
            .values(objects, skipped, context.shows_secrets)
        {
            // The API's own lists state these only once.
            if let Some(fields) = item.as_object_mut() {
                fields
                    .entry("kind")
                    .or_insert_with(|| resource.kind.name.as_ref().into());
                fields
                    .entry("apiVersion")
                    .or_insert_with(|| resource.api_version.as_str().into());
            }
            items.push(item);
        }
    }
    items
}
