//! What the ConfigMaps tell.

use model::text::time::{Time, duration};
use report::{BundleRow, LeaseRow};
use yew::prelude::*;

use super::{
    ViewProps,
    widgets::{Mark, empty, moment, table},
};

const BUNDLE_COLUMNS: [&str; 6] = [
    "ConfigMap and key",
    "Copies",
    "Certificates",
    "First expires (UTC)",
    "Last expires (UTC)",
    "At gather time",
];

#[component]
pub(crate) fn Configuration(props: &ViewProps) -> Html {
    let (configuration, now) = (
        &props.shown.report.configuration,
        props.shown.report.cluster.gathered,
    );
    html! {
        <section id="configuration" class="panel">
            <h2>{"Configuration"}</h2>
            if configuration.facts.is_empty() {
                {empty("The installer's ConfigMaps are not in the input. Add the output of `oc get configmaps -A -o json`.")}
            }
            <dl>{for configuration.facts.iter().map(|fact| html!(<><dt>{&fact.name}</dt><dd>{&fact.value}</dd></>))}</dl>
            if let Some(text) = &configuration.cloud_config {
                <h3>{"Cloud config"}</h3>
                <figure class="quote"><pre>{text}</pre></figure>
            }
            if !configuration.leases.is_empty() {
                <h3>{"Leader leases"}</h3>
                {table(["Lease", "Holder", "Renewed (UTC)"], configuration.leases.iter().map(lease))}
            }
            if !configuration.bundles.is_empty() {
                <h3>{"Certificate bundles"}</h3>
                {table(BUNDLE_COLUMNS, configuration.bundles.iter().map(|one| bundle(one, now)))}
            }
        </section>
    }
}

fn lease(lease: &LeaseRow) -> [Html; 3] {
    [
        lease.name.clone(),
        lease.holder.clone(),
        moment(lease.renewed),
    ]
    .map(Html::from)
}

fn bundle(bundle: &BundleRow, now: Option<Time>) -> [Html; 6] {
    let state = bundle.last_expiry.zip(now).map(|(expiry, now)| match expiry.since(now) {
        left @ 0.. => html!(<span class="state">{Mark::Good.icon()}{format!("{} left", duration(left))}</span>),
        over => html!(<span class="state">{Mark::Bad.icon()}{format!("expired {} before", duration(-over))}</span>),
    });
    let [name, copies, certificates, first, last] = [
        bundle.name.clone(),
        bundle.copies.to_string(),
        bundle.certificates.to_string(),
        moment(bundle.first_expiry),
        moment(bundle.last_expiry),
    ]
    .map(Html::from);
    [
        name,
        copies,
        certificates,
        first,
        last,
        state.unwrap_or_default(),
    ]
}
