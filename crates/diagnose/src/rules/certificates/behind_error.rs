//! Finds the Secret or ConfigMap behind an x509 error, and puts it into the finding that the error led to.

use crate::{
    Case, Draft,
    join::evidence::{
        certificates::{Purpose, Use, covers},
        nodes::host_in,
    },
    rank::{dependency::Via, naming},
};
use model::{
    Kind, ObjectRef,
    digest::Certificate,
    text::{
        self,
        time::{HOUR, Time},
        words::{list, shell},
    },
};
use regex::regex;
use report::{Area, Certainty};

pub(super) struct Culprit<'c> {
    pub holder: &'c ObjectRef,
    certificate: Option<&'c Certificate>,
    /// Ends a title that starts with the certificate.
    title: String,
    summary: String,
    step: String,
}

/// The culprit of the first x509 error that `drafts[index]` has or explains.
pub(super) fn of<'c>(case: &'c Case, drafts: &[Draft], index: usize) -> Option<Culprit<'c>> {
    let is_explained = |victim: &&Draft| {
        victim
            .links
            .iter()
            .any(|link| link.cause == index && matches!(link.via, Via::Message(_)))
    };
    let is_about_x509 = drafts[index]
        .finding
        .evidence
        .iter()
        .any(|line| text::holds_any(&line.quote, &["x509", "certificate"]));
    let clues = std::iter::once(&drafts[index])
        .chain(drafts.iter().filter(is_explained))
        .flat_map(|draft| &draft.clues);
    let mut errors = clues
        .filter(|clue| is_about_x509 && !clue.is_nearby() && clue.message.text.contains("x509: "));
    errors.find_map(|clue| of_error(case, &text::unescape(&clue.message.text)))
}

fn of_error<'c>(case: &'c Case, error: &str) -> Option<Culprit<'c>> {
    let certificates = &case.readings.certificates;
    let (before, said) = error.split_once("x509: ")?;
    let host = regex!(r#"(?:https|ldaps)://[^ "/]+"#)
        .find_iter(before)
        .last()
        .map(|url| host_in(url.as_str()))
        .unwrap_or_default();
    let served = certificates
        .use_for(Purpose::Serves, host)
        .and_then(|used| certificates.held_by(&used.holder).next());
    // Copies of a certificate lie in several namespaces. The one that the configuration names is the source.
    let best = |fits: &dyn Fn(&Certificate) -> bool| {
        let fitting = certificates.all.iter().filter(|one| fits(one));
        fitting.min_by_key(|one| {
            (
                served.is_none_or(|served| served.holder != one.holder),
                certificates.use_of(&one.holder).is_none(),
            )
        })
    };
    if said.starts_with("certificate has expired") {
        let until = regex!(r"is after ([0-9T:Z-]+)")
            .captures(said)
            .and_then(|found| Time::parse(&found[1]));
        let has_expired =
            |one: &&Certificate| case.cluster.now().is_some_and(|now| one.until < now);
        let certificate = if until.is_some() {
            best(&|one| Some(one.until) == until)
        } else {
            served.filter(has_expired)
        };
        certificate.map(|certificate| expired(case, certificate))
    } else if let Some(found) =
        regex!(r"^certificate is valid for (.+?), not ([A-Za-z0-9.*-]+)").captures(said)
    {
        // A name that merely leads to this server is no fault of its certificate.
        let is_meant_for_it = |one: &Certificate| {
            let for_service = found[2].ends_with(".svc")
                && found[2].contains(&format!(".{}.", one.holder.namespace()));
            for_service
                || certificates
                    .use_for(Purpose::Serves, &found[2])
                    .is_some_and(|used| used.holder == one.holder)
        };
        Some(wrong_name(
            case,
            best(&|one| one.names.join(", ") == found[1] && is_meant_for_it(one))?,
            &found[2],
        ))
    } else if said.starts_with("certificate signed by unknown authority") {
        certificates
            .use_for(Purpose::Trusts, host)
            .map(|used| wrong_bundle(used, host))
            .or_else(|| untrusted(case, served?))
    } else {
        None
    }
}

/// What is wrong with a served certificate, apart from its expiry.
pub(super) fn unfit<'c>(case: &'c Case, used: &'c Use) -> Option<Culprit<'c>> {
    let holder = &used.holder;
    let Some(certificate) = case.readings.certificates.held_by(holder).next() else {
        let is_listed = case
            .store
            .is_complete(Kind::Secret.name(), holder.namespace());
        let step = format!(
            "Create it: `oc -n {} create secret tls {} --cert=tls.crt --key=tls.key`",
            shell(holder.namespace()),
            shell(&holder.name)
        );
        let summary = format!("It should be {}, and no Secret has that name.", used.role);
        let missing = Culprit {
            holder,
            certificate: None,
            title: "is missing".to_owned(),
            summary,
            step,
        };
        return (is_listed && case.cluster.secrets.get(&holder.key()).is_none()).then_some(missing);
    };
    if case
        .cluster
        .now()
        .is_some_and(|now| certificate.from.since(now) > HOUR)
    {
        return Some(Culprit {
            title: format!("is not valid before {}", certificate.from.spoken()),
            ..expired(case, certificate)
        });
    }
    // A cleaned gather has its domains replaced everywhere but inside certificates.
    let is_masked =
        |host: &str| text::holds_any(host, &["XXXX", "obfuscated", "domain00", "HIDDEN"]);
    let is_served = |host: &str| {
        certificate
            .names
            .iter()
            .any(|name| covers(name, host) || covers(host, name))
    };
    let host = used
        .hosts
        .iter()
        .find(|host| !is_masked(host) && !is_served(host))?;
    Some(wrong_name(case, certificate, host))
}

fn role(case: &Case, certificate: &Certificate) -> String {
    case.readings
        .certificates
        .use_of(&certificate.holder)
        .map(|used| format!(" It is {}.", used.role))
        .unwrap_or_default()
}

fn replacement(case: &Case, certificate: &Certificate) -> String {
    let holder = &certificate.holder;
    let (namespace, name) = (shell(holder.namespace()), shell(&holder.name));
    match case
        .readings
        .certificates
        .use_of(holder)
        .filter(|used| used.is_supplied)
    {
        Some(_) if holder.kind.is(Kind::Secret) => {
            format!(
                "Put a new certificate, with its chain, and its key into the Secret: `oc -n \
                    {namespace} set data secret/{name} --from-file=tls.crt --from-file=tls.key`"
            )
        }
        Some(_) => format!(
            "Put the current CA into the bundle: `{}`",
            naming::command("edit", holder)
        ),
        None => format!(
            "Its annotations and owners say what should have renewed it: `{}`",
            naming::command("describe", holder)
        ),
    }
}

pub(super) fn expired<'c>(case: &Case, certificate: &'c Certificate) -> Culprit<'c> {
    let state = if case
        .cluster
        .now()
        .is_some_and(|now| certificate.until > now)
    {
        "expires"
    } else {
        "expired"
    };
    Culprit {
        holder: &certificate.holder,
        certificate: Some(certificate),
        title: format!("{state} on {}", certificate.until.spoken()),
        summary: format!(
            "It is for {}, and {} issued it.{}",
            described(certificate),
            issuer(certificate),
            role(case, certificate)
        ),
        step: replacement(case, certificate),
    }
}

fn wrong_name<'c>(case: &Case, certificate: &'c Certificate, wanted: &str) -> Culprit<'c> {
    Culprit {
        holder: &certificate.holder,
        certificate: Some(certificate),
        title: "is for another name".to_owned(),
        summary: format!(
            "It is for {}, and clients ask for {wanted}.{}",
            described(certificate),
            role(case, certificate)
        ),
        step: replacement(case, certificate),
    }
}

/// The platform trusts what it made itself, so then something else answers in its place.
fn untrusted<'c>(case: &Case, certificate: &'c Certificate) -> Option<Culprit<'c>> {
    let certificates = &case.readings.certificates;
    certificates
        .use_of(&certificate.holder)
        .filter(|used| used.is_supplied)?;
    let bundle = certificates
        .uses
        .iter()
        .find(|used| used.purpose == Purpose::TrustsEverywhere)
        .map(|used| &used.holder);
    let has_issuer = |bundle: &ObjectRef| {
        certificates
            .held_by(bundle)
            .any(|trusted| certificate.issuers.contains(&trusted.subject))
    };
    let (state, step) = match bundle {
        Some(bundle) if has_issuer(bundle) => return None,
        Some(bundle) => (
            format!(
                "ConfigMap {}, which the platform trusts, does not show that issuer.",
                bundle.key()
            ),
            format!(
                "Add the issuer's CA to the bundle, and any intermediate to the Secret's chain: `{}`",
                naming::command("edit", bundle)
            ),
        ),
        None => (
            "The Proxy object names no trusted CA bundle.".to_owned(),
            "Put the issuer's CA into a ConfigMap in openshift-config, under \
                ca-bundle.crt, and name that in spec.trustedCA: `oc edit proxy cluster`"
                .to_owned(),
        ),
    };
    let summary = format!(
        "{} issued it.{} {state}",
        issuer(certificate),
        role(case, certificate)
    );
    Some(Culprit {
        holder: &certificate.holder,
        certificate: Some(certificate),
        title: "has an untrusted issuer".to_owned(),
        summary,
        step,
    })
}

fn wrong_bundle<'c>(used: &'c Use, host: &str) -> Culprit<'c> {
    Culprit {
        holder: &used.holder,
        certificate: None,
        title: format!("is not the issuer of {host}"),
        summary: format!(
            "It is {}, and the server's certificate does not lead to it.",
            used.role
        ),
        step: format!(
            "Put the CA that signed the server's certificate into it: `{}`",
            naming::command("edit", &used.holder)
        ),
    }
}

fn described(certificate: &Certificate) -> String {
    if certificate.names.is_empty() {
        certificate.subject.clone()
    } else {
        list(&certificate.names, 3)
    }
}

fn issuer(certificate: &Certificate) -> &str {
    certificate
        .issuers
        .first()
        .filter(|issuer| !issuer.is_empty())
        .map_or("A nameless CA", String::as_str)
}

impl Culprit<'_> {
    /// The draft keeps its rule and its fingerprint, which are those of the error.
    pub(super) fn put_into(self, case: &Case, mut draft: Draft) -> Draft {
        let finding = &mut draft.finding;
        finding.title = format!(
            "The certificate in {} {} {}",
            self.holder.kind.name,
            self.holder.key(),
            self.title
        );
        finding.summary = format!("{} {}", self.summary, finding.summary);
        finding.certainty = Certainty::Established;
        finding.next_steps = vec![self.step];
        finding.evidence.truncate(3);
        draft.subjects.insert(0, self.holder.clone());
        draft
            .in_area(Area::Certificates)
            .places(self.certificate.map(|certificate| &certificate.place))
            .places(
                case.readings
                    .certificates
                    .use_of(self.holder)
                    .map(|used| &used.place),
            )
    }
}
