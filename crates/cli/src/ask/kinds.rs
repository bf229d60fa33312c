//! `mustsee api-resources`: lists the kinds that were collected.

use clap::Args;
use session::query::resource::Resource;

use super::{
    context::{Ask, Context},
    table::Table,
};

pub(super) const EXAMPLES: &str = "\
Examples:
  mustsee api-resources --from must-gather.tar.gz
  mustsee api-resources --api-group config.openshift.io -o wide --from must-gather.tar.gz";

#[derive(Args, Default)]
pub(crate) struct Kinds {
    /// Only this group. An empty one is the core group
    #[arg(long, value_name = "GROUP")]
    api_group: Option<String>,
    /// Only the kinds that have a namespace, or with =false those that have none
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    namespaced: Option<bool>,
    /// Only the kinds of these categories
    #[arg(long, value_name = "CATEGORY,...", value_delimiter = ',')]
    categories: Vec<String>,
    /// wide adds the number of objects
    #[arg(short, long, value_parser = ["wide", "name"])]
    output: Option<String>,
    /// Otherwise they are in the order of their groups
    #[arg(long, value_parser = ["name", "kind"])]
    sort_by: Option<String>,
    /// Leave out the headings
    #[arg(long)]
    no_headers: bool,
    /// Scripts ask for list. Every kind that was collected can be listed
    #[arg(long, hide = true)]
    verbs: Option<String>,
}

impl Ask for Kinds {
    fn ask(&self, context: &mut Context) -> Result<(), String> {
        let mut all = context.objects().resources();
        if all.is_empty() {
            return Err("error: no whole objects were collected. Add the output of `oc get KIND -o yaml` with --from."
                .to_owned());
        }
        all.retain(|one| {
            self.api_group
                .as_ref()
                .is_none_or(|group| group == one.group())
                && self
                    .namespaced
                    .is_none_or(|wanted| wanted == one.is_namespaced)
                && self
                    .categories
                    .iter()
                    .all(|category| one.categories.contains(category))
        });
        all.sort_by_cached_key(|one| match self.sort_by.as_deref() {
            Some("name") => (String::new(), one.plural.clone()),
            Some(_) => (one.kind.name.to_string(), one.plural.clone()),
            None => (one.group().to_owned(), one.plural.clone()),
        });
        if self.output.as_deref() == Some("name") {
            all.iter()
                .for_each(|one| context.out.line(&one.plural_in_full()));
            return Ok(());
        }
        let (mut table, shown) = (Table::default(), if self.output.is_some() { 7 } else { 5 });
        if !self.no_headers {
            table.headings(
                &[
                    "Name",
                    "Shortnames",
                    "APIVersion",
                    "Namespaced",
                    "Kind",
                    "Objects",
                    "Categories",
                ][..shown],
            );
        }
        for Resource {
            kind,
            plural,
            short_names,
            categories,
            api_version,
            is_namespaced,
        } in all
        {
            let count = context.objects().all(&kind).len().to_string();
            let cells = [
                plural,
                short_names.join(","),
                api_version,
                is_namespaced.to_string(),
                kind.name.to_string(),
                count,
                categories.join(","),
            ];
            table.row(&cells[..shown]);
        }
        table.write(&mut context.out);
        Ok(())
    }
}
