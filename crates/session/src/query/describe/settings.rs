//! The descriptions of Namespaces, ConfigMaps, quotas, budgets, autoscalers and priority classes.

use std::collections::BTreeSet;

use model::document::{Field, Kept};

use super::{access, any, context::Context, writer::Writer};
use crate::query::columns::{
    NONE, UNSET, number,
    phrases::{self, or},
    workloads::{Metric, scale_target},
};

pub(super) fn autoscaler(writer: &mut Writer, autoscaler: Field, _: &Context) {
    let (spec, status) = (autoscaler.get("spec"), autoscaler.get("status"));
    writer.heading(autoscaler);
    writer.dated(
        "CreationTimestamp",
        autoscaler.at("metadata.creationTimestamp"),
    );
    writer.field("Reference", scale_target(autoscaler));
    writer.field("Metrics", "( current / target )");
    writer.indented(|writer| Metric::all(autoscaler).for_each(|own| metric(writer, &own)));
    writer.stated(
        "Target CPU utilization",
        spec.get("targetCPUUtilizationPercentage"),
    );
    writer.stated("Min replicas", spec.get("minReplicas"));
    writer.stated("Max replicas", spec.get("maxReplicas"));
    if spec.get("behavior").exists() {
        writer.under("Behavior", |writer| {
            any::entries(writer, spec.get("behavior"))
        });
    }
    let replicas = format!(
        "{} current / {} desired",
        number(status, "currentReplicas"),
        number(status, "desiredReplicas")
    );
    writer.field(
        &format!("{} pods", spec.at("scaleTargetRef.kind").text()),
        replicas,
    );
    writer.conditions(autoscaler, &["Type", "Status", "Reason", "Message"]);
}

fn metric(writer: &mut Writer, metric: &Metric) {
    let ([mut current, target], is_share) =
        (metric.amounts(), metric.measure == "averageUtilization");
    if is_share && let Some(amount) = metric.current.get("averageValue").string() {
        current += &format!(" ({amount})");
    }
    let label = match (
        metric.source.get("name").string(),
        metric.source.at("metric.name").text(),
    ) {
        (Some(resource), _) => {
            format!(
                "resource {resource} on pods{}",
                if is_share {
                    "  (as a percentage of request)"
                } else {
                    ""
                }
            )
        }
        (None, name) if metric.kind == "Pods" => format!("\"{name}\" on pods"),
        (None, name) => format!(
            "\"{name}\" (target {})",
            any::in_words(metric.measure).to_ascii_lowercase()
        ),
    };
    writer.field(&label, format!("{current} / {target}"));
}

pub(super) fn budget(writer: &mut Writer, budget: Field, _: &Context) {
    writer.name(budget);
    writer.stated("Min available", budget.at("spec.minAvailable"));
    writer.stated("Max unavailable", budget.at("spec.maxUnavailable"));
    writer.field(
        "Selector",
        or(phrases::selector(budget.at("spec.selector")), UNSET),
    );
    let counts = [
        ("Allowed disruptions", "disruptionsAllowed"),
        ("Current", "currentHealthy"),
        ("Desired", "desiredHealthy"),
        ("Total", "expectedPods"),
    ];
    writer.each("Status", counts, |writer, (label, key)| {
        writer.field(label, number(budget.get("status"), key))
    });
}

pub(super) fn namespace(writer: &mut Writer, namespace: Field, context: &Context) {
    writer.heading(namespace);
    writer.stated("Status", namespace.at("status.phase"));
    writer.conditions(
        namespace,
        &["Type", "Status", "LastTransitionTime", "Reason", "Message"],
    );
    type Describer = fn(&mut Writer, Field);
    let parts: [(&str, &str, &str, Describer); 2] = [
        (
            "ResourceQuota",
            "Resource Quotas",
            "No resource quota.",
            usage,
        ),
        (
            "LimitRange",
            "Resource Limits",
            "No LimitRange resource.",
            limits,
        ),
    ];
    let (objects, name) = (context.objects, context.stored.name());
    for (kind, heading, none, write) in parts {
        let all = context.within(kind, name, "");
        let is_collected = objects
            .resources_called(kind)
            .iter()
            .any(|resource| objects.covers(resource, Some(name)));
        writer.line("");
        match (all.is_empty(), is_collected) {
            (true, true) => writer.line(none),
            (true, false) => writer.line(&format!("No {kind} was collected.")),
            (false, _) => writer.line(heading),
        }
        for one in all.iter().map(Kept::root) {
            writer.indented(|writer| {
                writer.stated("Name", one.at("metadata.name"));
                write(writer, one);
            });
        }
    }
}

pub(super) fn quota(writer: &mut Writer, quota: Field, _: &Context) {
    writer.name(quota);
    usage(writer, quota);
}

fn usage(writer: &mut Writer, quota: Field) {
    if let Some(scopes) = quota.at("spec.scopes").strings() {
        writer.field("Scopes", scopes.join(", "));
    }
    let row = |(name, most): (&str, Field)| {
        vec![
            name.to_owned(),
            or(quota.at("status.used").get(name).text().to_owned(), "0"),
            most.text().to_owned(),
        ]
    };
    writer.table(
        &["Resource", "Used", "Hard"],
        quota.at("status.hard").entries().map(row),
    );
}

pub(super) fn limit_range(writer: &mut Writer, range: Field, _: &Context) {
    writer.name(range);
    limits(writer, range);
}

fn limits(writer: &mut Writer, range: Field) {
    const BOUNDS: [&str; 5] = [
        "min",
        "max",
        "defaultRequest",
        "default",
        "maxLimitRequestRatio",
    ];
    let mut rows = Vec::new();
    for limit in range.at("spec.limits").items() {
        let resources: BTreeSet<&str> = BOUNDS
            .iter()
            .flat_map(|bound| limit.get(bound).entries())
            .map(|(name, _)| name)
            .collect();
        for resource in resources {
            let bounds = BOUNDS
                .iter()
                .map(|bound| or(limit.get(bound).get(resource).text().to_owned(), "-"));
            rows.push(
                [limit.get("type").text(), resource]
                    .map(str::to_owned)
                    .into_iter()
                    .chain(bounds)
                    .collect(),
            );
        }
    }
    writer.table(
        &[
            "Type",
            "Resource",
            "Min",
            "Max",
            "Default Request",
            "Default Limit",
            "Max Limit/Request Ratio",
        ],
        rows,
    );
}

pub(super) fn config_map(writer: &mut Writer, map: Field, _: &Context) {
    writer.heading(map);
    writer.line("\nData\n====");
    map.get("data")
        .entries()
        .for_each(|(key, value)| writer.line(&format!("{key}:\n----\n{}\n", value.text())));
    writer.line("\nBinaryData\n====");
    map.get("binaryData").entries().for_each(|(key, value)| {
        writer.line(&format!(
            "{key}: {} bytes",
            access::decoded_size(value.text())
        ))
    });
    writer.line("");
}

pub(super) fn priority_class(writer: &mut Writer, class: Field, _: &Context) {
    writer.name(class);
    writer.stated("Value", class.get("value"));
    writer.field("GlobalDefault", class.get("globalDefault").is_true());
    writer.stated("PreemptionPolicy", class.get("preemptionPolicy"));
    writer.field("Description", class.get("description").text());
    writer.field(
        "Annotations",
        or(phrases::pairs(class.at("metadata.annotations")), NONE),
    );
}
