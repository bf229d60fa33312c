//! From a server that fails, to the setting that names it.

use model::{
    ObjectRef,
    document::Field,
    failure::{Address, Mode},
    text,
};
use report::Certainty;

use super::{Found, differences::leaves, lead::Lead};
use crate::{
    Case,
    rank::{
        draft::{Draft, Significance},
        naming,
    },
    rules::Rule,
};

pub(crate) const RULE: Rule = Rule {
    name: "configured-server-failing",
    explanation: "A server outside the cluster does not answer, and a setting of the cluster sends to it, such as a DNS forwarder or a \
        proxy. The finding names the object and the field.",
    reads: &[
        (KINDS[0], &["spec"]),
        (KINDS[1], &["spec"]),
        (KINDS[2], &["spec"]),
        (KINDS[3], &["spec"]),
        (KINDS[4], &["spec"]),
        (KINDS[5], &["spec"]),
        (KINDS[6], &["spec"]),
        (KINDS[7], &["spec"]),
        (KINDS[8], &["spec"]),
        (KINDS[9], &["spec"]),
    ],
    ..Rule::BASE
};

/// Those that can name a server.
const KINDS: [&str; 10] = [
    "DNS.operator.openshift.io",
    "Proxy.config.openshift.io",
    "OAuth.config.openshift.io",
    "Authentication.config.openshift.io",
    "Image.config.openshift.io",
    "ImageDigestMirrorSet.config.openshift.io",
    "ImageContentSourcePolicy.operator.openshift.io",
    "Config.imageregistry.operator.openshift.io",
    "ClusterLogForwarder.observability.openshift.io",
    "ClusterLogForwarder.logging.openshift.io",
];

pub(super) fn follow(case: &Case, lead: &Lead) -> Option<Found> {
    let unanswered = lead
        .failures
        .iter()
        .filter(|(failure, _)| failure.mode.is_lost_call() || failure.mode == Mode::Unresolved);
    let (failure, clue, peer) = unanswered
        .filter_map(|(failure, clue)| Some((failure, clue, failure.peer.as_ref()?)))
        .next()?;
    // A signature that knows this very server says more.
    if lead.draft.finding.rule != crate::rules::logs::error_persists::RULE.name
        && lead.draft.finding.certainty.is_sure()
    {
        return None;
    }
    let (object, path, field) = naming_it(case, peer)?;
    let state = if failure.mode == Mode::Unresolved {
        "is not in DNS"
    } else {
        "does not answer"
    };
    let title = format!(
        "{} {state}, and {} {} sends to it ({})",
        peer.host,
        object.kind.name,
        object.name,
        path.trim_start_matches("spec.")
    );
    let summary = format!(
        "{} {} names {} in {path}. Calls to it fail: {}.",
        object.kind.name,
        object.name,
        peer.host,
        text::go_error::innermost(&clue.message.text, 300)
    );
    let cause = Draft::new(&RULE, title, summary)
        .certainty(Certainty::Established)
        .significance(Significance::Common)
        .keyed([&*object.kind.name, &path])
        .quote(&field.place(), &peer.host)
        .quotes([&clue.message])
        .step(format!(
            "Bring {} back, or correct {path}: `{}`",
            text::words::prose(&peer.host),
            naming::command("edit", &object)
        ))
        .about([object]);
    Some(Found {
        cause,
        way: "this setting names the server that it calls".to_owned(),
    })
}

fn naming_it<'c>(case: &Case<'c>, peer: &Address) -> Option<(ObjectRef, String, Field<'c>)> {
    let mut objects = KINDS.into_iter().flat_map(|kind| case.fields_of(kind));
    objects.find_map(|(stored, fields)| {
        // These two list what is not to be called, or is called only where a mirror fails.
        let sends_there = |path: &str| !path.ends_with("noProxy") && !path.ends_with(".source");
        let (path, field) = leaves("spec", fields.get("spec"))
            .into_iter()
            .find(|(path, field)| sends_there(path) && text::mentions(field.text(), &peer.host))?;
        Some((
            stored.id(),
            super::differences::without_indices(&path),
            field,
        ))
    })
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn a_dead_forwarder_is_found_through_the_dns_servers_log() {
        let mut lab = Lab::new("AWS", Ipi);
        lab.sound_pod_logging(
            "openshift-dns",
            "dns-default",
            0..30,
            "a.corp.example. A: read udp 10.128.0.9:4123->192.0.2.53:53: i/o timeout",
        );
        lab.has_root("error-persists", "DNS server 192.0.2.53");
        let servers = json!([{"name": "corp", "forwardPlugin": {"upstreams": ["192.0.2.53"]}}]);
        lab.add(
            lab.object("operator.openshift.io/v1", "DNS", "default", 900)
                .set("spec/servers", servers),
        );
        lab.has_root(
            "configured-server-failing",
            "spec.servers.forwardPlugin.upstreams",
        );
    }
}
