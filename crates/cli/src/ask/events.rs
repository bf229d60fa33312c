//! `mustsee events`, and the events of one object.

use crate::ask::{Session, table::Table};
use clap::Args;
use import::objects::event::EventFields;
use model::{
    KindRef,
    document::Field,
    store::Stored,
    text::{redact::redact, time::Time},
};
use session::query::columns::pods;

use super::{
    Ask,
    forms::{Form, Options},
    select::{self, Group, Within},
    source_of,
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

/// An event in `oc`'s words, without credentials.
pub(super) struct Told<'s> {
    stored: Stored<'s>,
    time: Option<Time>,
    /// `5m (x3 over 9m)`.
    pub seen: String,
    pub kind: String,
    pub reason: String,
    object: String,
    pub reporter: String,
    pub message: String,
}

/// Those of `events` that `is_wanted` picks, the oldest first. It is given each event and what that is about.
pub(super) fn told<'s>(
    session: &Session,
    events: &[Stored<'s>],
    is_wanted: impl Fn(Field, Field) -> bool,
) -> Vec<Told<'s>> {
    let (clock, mut all) = (session.clock(), Vec::new());
    session.objects().read(events, &mut |index, event, _| {
        let EventFields {
            involved,
            message,
            first,
            count,
            ..
        } = EventFields::of(event);
        if !is_wanted(event, involved) {
            return;
        }
        let (last, message) = (pods::last_seen(event), message.text().trim());
        let repeats = count
            .number::<u64>()
            .filter(|&count| count > 1)
            .map(|count| format!(" (x{count} over {})", clock.age(first)));
        let told = Told {
            stored: events[index],
            time: last.time(),
            seen: clock.age(last) + &repeats.unwrap_or_default(),
            kind: event.get("type").text().to_owned(),
            reason: event.get("reason").text().to_owned(),
            object: format!(
                "{}/{}",
                involved.get("kind").text(),
                involved.get("name").text()
            ),
            reporter: pods::reporter(event),
            message: if session.shows_secrets {
                message.to_owned()
            } else {
                redact(message).into_owned()
            },
        };
        all.push((index, told));
    });
    all.sort_by_key(|(index, told)| (told.time, *index));
    all.into_iter().map(|(_, told)| told).collect()
}

impl Ask for Events {
    fn ask(&self, session: &mut Session) -> Result<(), String> {
        let (objects, form) = (
            session.objects(),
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
        let all = told(
            session,
            &self.within.objects(objects, &resource)?,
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
                objects: all.iter().map(|told| told.stored).collect(),
            };
            return form.write(
                session,
                &[group],
                &Options {
                    is_single: false,
                    has_headings: !self.no_headers,
                    has_managed_fields: false,
                },
            );
        }
        if all.is_empty() {
            session.out.note(&self.within.none_found("events", true));
            return Ok(());
        }
        let shown = usize::from(!self.within.all_namespaces)..6 + usize::from(session.shows_source);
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
        for Told {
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
        table.write(&mut session.out);
        Ok(())
    }
}
