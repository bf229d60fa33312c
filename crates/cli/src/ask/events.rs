//! `mustsee events`: lists events as `oc events` does.

use clap::Args;
use model::KindRef;
use session::query::{events::EventLine, objects::source_of};

use super::{
    context::{Ask, Context},
    forms::{Form, Options},
    select::{self, Group, Within},
    table::Table,
};

pub(super) const EXAMPLES: &str = "\
Examples:
  mustsee events -A --types Warning --from must-gather.tar.gz
  mustsee events -n shop --for deployment/cart --from must-gather.tar.gz";

#[derive(Args)]
pub(crate) struct Events {
    #[command(flatten)]
    pub within: Within,
    /// Only those about this object
    #[arg(long = "for", value_name = "KIND/NAME")]
    pub about: Option<String>,
    /// Normal, Warning or both
    #[arg(long, value_name = "TYPE,...", value_delimiter = ',')]
    pub types: Vec<String>,
    /// name, json, yaml or jsonpath=TEMPLATE
    #[arg(short, long, value_name = "FORM")]
    pub output: Option<String>,
    /// Leave out the headings
    #[arg(long)]
    pub no_headers: bool,
}

impl Ask for Events {
    fn ask(&self, context: &mut Context) -> Result<(), String> {
        let (objects, form) = (
            context.objects(),
            Form::parse(self.output.as_deref().unwrap_or_default())?,
        );
        if self
            .types
            .iter()
            .any(|kind| !["normal", "warning"].contains(&&*kind.to_ascii_lowercase()))
        {
            return Err("error: valid --types are Normal or Warning".to_owned());
        }
        let about = self.about.as_ref().map(|about| {
            let (word, name) = about
                .split_once('/')
                .ok_or("error: --for must be in resource/name form")?;
            select::resource(objects, word).map(|resource| (resource.kind, name))
        });
        let (about, resource) = (about.transpose()?, select::resource(objects, "events")?);
        let all = objects.event_lines(
            &self.within.objects(objects, &resource)?,
            context.shows_secrets,
            |event, involved| {
                let is_about = |(kind, name): &(KindRef, &str)| {
                    involved.get("kind").text() == &*kind.name
                        && involved.get("name").text() == *name
                };
                let is_of_type =
                    |kind: &String| kind.eq_ignore_ascii_case(event.get("type").text());
                about.as_ref().is_none_or(is_about)
                    && (self.types.is_empty() || self.types.iter().any(is_of_type))
            },
        );
        if !matches!(form, Form::Table { .. }) {
            let group = Group {
                resource,
                objects: all.iter().map(|line| line.stored).collect(),
            };
            return form.write(
                context,
                &[group],
                &Options {
                    is_single: false,
                    has_headings: !self.no_headers,
                    has_managed_fields: false,
                },
            );
        }
        if all.is_empty() {
            context.out.note(&self.within.none_found("events", true));
            return Ok(());
        }
        let shown = usize::from(!self.within.all_namespaces)..6 + usize::from(context.shows_source);
        let mut table = Table::default();
        if !self.no_headers {
            table.headings(
                &[
                    "Namespace",
                    "Last seen",
                    "Type",
                    "Reason",
                    "Object",
                    "Message",
                    "Source",
                ][shown.clone()],
            );
        }
        for EventLine {
            stored,
            seen,
            kind,
            reason,
            object,
            message,
            ..
        } in all
        {
            let cells = [
                stored.namespace().to_owned(),
                seen,
                kind,
                reason,
                object,
                message.replace('\n', " "),
                source_of(stored),
            ];
            table.row(&cells[shown.clone()]);
        }
        table.write(&mut context.out);
        Ok(())
    }
}
