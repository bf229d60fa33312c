//! What `etcdctl` and Prometheus reported, as objects of made-up kinds.

use std::hash::Hasher;

use fnv::FnvHasher;
use model::{
    KindRef, Order,
    document::{Field, Kept, Source, Syntax, json},
    store::{Found, Intake, made_up},
};

use super::destination::Destination;

/// The objects in a report, each with the rule that it belongs to if it is an alert.
type Objects<'a> = Vec<(Field<'a>, Option<Field<'a>>)>;

#[derive(Clone, Copy)]
pub struct ToolReport {
    path_ending: &'static str,
    kind: &'static str,
    objects: fn(Field) -> Objects,
}

const REPORTS: &[ToolReport] = &[
    ToolReport {
        path_ending: "rules.json",
        kind: made_up::ALERT,
        objects: alerts,
    },
    ToolReport {
        path_ending: "alerts.json",
        kind: made_up::ALERT,
        objects: alerts,
    },
    ToolReport {
        path_ending: "alarm_list.json",
        kind: made_up::ETCD_ALARM,
        objects: |root| each(root.get("alarms")),
    },
    ToolReport {
        path_ending: "endpoint_health.json",
        kind: made_up::ETCD_HEALTH,
        objects: each,
    },
    ToolReport {
        path_ending: "endpoint_status.json",
        kind: made_up::ETCD_STATUS,
        objects: each,
    },
    ToolReport {
        path_ending: "member_list.json",
        kind: made_up::ETCD_MEMBER,
        objects: |root| each(root.get("members")),
    },
    ToolReport {
        path_ending: "object_count.json",
        kind: made_up::ETCD_OBJECTS,
        objects: |root| vec![(root, None)],
    },
];

fn each(list: Field<'_>) -> Objects<'_> {
    list.items().map(|item| (item, None)).collect()
}

/// Prometheus gives rules with their alerts, or alerts alone. Insights has Alertmanager's list.
fn alerts(root: Field<'_>) -> Objects<'_> {
    let rules = root
        .at("data.groups")
        .items()
        .flat_map(|group| group.get("rules").items());
    let of_rules = rules.flat_map(|rule| {
        rule.get("alerts")
            .items()
            .map(move |alert| (alert, Some(rule)))
    });
    let alone = root
        .at("data.alerts")
        .or(root)
        .items()
        .filter(|alert| alert.get("labels").exists());
    of_rules.chain(alone.map(|alert| (alert, None))).collect()
}

/// Its labels are an alert's identity, so two reports of it give one object. They may be long or private.
fn alert_name(alert: Field) -> String {
    let mut labels: Vec<[&str; 2]> = alert
        .get("labels")
        .entries()
        .map(|(key, value)| [key, value.text()])
        .collect();
    labels.order();
    let mut hasher = FnvHasher::default();
    hasher.write(labels.as_flattened().join("\n").as_bytes());
    format!(
        "{}-{:016x}",
        alert.at("labels.alertname").text(),
        hasher.finish()
    )
}

impl ToolReport {
    /// The report at `path`, if `intake` wants its kind.
    pub fn at(path: &str, intake: &Intake) -> Option<Self> {
        // Insights keeps Alertmanager's silences under a like name.
        let report = REPORTS.iter().find(|one| {
            path.ends_with(one.path_ending) && !path.ends_with("silenced_alerts.json")
        })?;
        intake
            .takes(&KindRef::parse(report.kind))
            .then_some(*report)
    }

    /// Returns whether `text` is such a report. A tool that failed wrote its error or nothing, and then its kind was
    /// not collected.
    pub fn index(self, text: &str, destination: &mut Destination) -> bool {
        let Ok(value) = json::parse_without(text, &[]) else {
            return false;
        };
        let (kind, source) = (
            KindRef::parse(self.kind),
            Source::new(destination.path, text, 1),
        );
        let root = source.field(&value);
        // Other tools have files of these names too.
        let has_alerts =
            root.at("data.groups").exists() || root.at("data.alerts").exists() || root.is_list();
        let is_foreign =
            root.get("apiVersion").exists() || (self.kind == made_up::ALERT && !has_alerts);
        if is_foreign || !root.exists() || root.get("status").text() == "error" {
            return false;
        }
        let mut writer = destination.writer(Syntax::Json);
        writer.mark_collected(&kind);
        for (number, (object, rule)) in (self.objects)(source.field(&value)).into_iter().enumerate()
        {
            let of_rule = rule.into_iter().flat_map(|rule| {
                [
                    ("query", rule.get("query")),
                    ("duration", rule.get("duration")),
                ]
            });
            let facts = Some(Kept::whole(object, of_rule));
            // etcd's have no names, and their order is the tool's.
            let name = if self.kind == made_up::ALERT {
                alert_name(object)
            } else {
                format!("{number:06}")
            };
            writer.add(
                &kind,
                Found {
                    namespace: "",
                    name: &name,
                    revision: 0,
                    line: object.line(),
                    document: None,
                    facts,
                },
            );
        }
        true
    }
}
