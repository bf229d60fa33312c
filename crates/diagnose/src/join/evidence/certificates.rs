//! The certificates in the input, and what the cluster's configuration uses them for.

use model::{
    Kind, ObjectRef, Place,
    digest::Certificate,
    document::Field,
    store::{Reads, Store},
};

use super::nodes::host_in;

const INGRESS_CONTROLLER: &str = "IngressController";
const API_SERVER: &str = "APIServer.config.openshift.io";
const INGRESS: &str = "Ingress.config.openshift.io";
const OAUTH: &str = "OAuth.config.openshift.io";
const PROXY: &str = "Proxy.config.openshift.io";
const IMAGE: &str = "Image.config.openshift.io";
const CONFIG: &str = "openshift-config";

pub(super) const READS: &[Reads] = &[
    (
        INGRESS_CONTROLLER,
        &["spec.defaultCertificate", "status.domain"],
    ),
    (API_SERVER, &["spec.servingCerts", "spec.clientCA"]),
    (INGRESS, &["spec.componentRoutes"]),
    (OAUTH, &["spec.identityProviders"]),
    (PROXY, &["spec.trustedCA"]),
    (IMAGE, &["spec.additionalTrustedCA"]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The platform shows it to its clients.
    Serves,
    /// The platform checks others against it.
    Trusts,
    /// The same, for every connection that it makes.
    TrustsEverywhere,
    /// The platform logs in with it.
    Identifies,
}

pub struct Use {
    pub holder: ObjectRef,
    pub user: ObjectRef,
    pub purpose: Purpose,
    /// Such as `the default certificate of router default`.
    pub role: String,
    /// The hosts that it serves or is trusted for. One may start with `*.`.
    pub hosts: Vec<String>,
    /// False where the platform made it, and renews it.
    pub is_supplied: bool,
    pub place: Place,
}

pub struct Certificates<'s> {
    pub all: &'s [Certificate],
    pub uses: Vec<Use>,
}

impl<'s> Certificates<'s> {
    pub(super) fn new(store: &'s Store) -> Self {
        let mut uses = Vec::new();
        for kind in [INGRESS_CONTROLLER, API_SERVER, INGRESS, OAUTH, PROXY, IMAGE] {
            store
                .fields_of(kind)
                .for_each(|(user, fields)| uses.extend(uses_in(kind, user.id(), fields)));
        }
        Self {
            all: &store.digests.certificates,
            uses,
        }
    }

    pub fn held_by(&self, holder: &ObjectRef) -> impl Iterator<Item = &'s Certificate> {
        self.all
            .iter()
            .filter(move |certificate| certificate.holder == *holder)
    }

    pub fn use_of(&self, holder: &ObjectRef) -> Option<&Use> {
        self.uses.iter().find(|one| one.holder == *holder)
    }

    /// An exact name goes before a wildcard.
    pub(crate) fn use_for(&self, purpose: Purpose, host: &str) -> Option<&Use> {
        let fitting = self.uses.iter().filter(|one| {
            one.purpose == purpose && one.hosts.iter().any(|name| covers(name, host))
        });
        fitting.min_by_key(|one| one.hosts.iter().all(|name| name != host))
    }
}

/// Whether a certificate for `name` is good for `host`.
pub fn covers(name: &str, host: &str) -> bool {
    let domain = host.split_once('.').map(|(_, domain)| domain);
    name.eq_ignore_ascii_case(host)
        || name
            .strip_prefix("*.")
            .zip(domain)
            .is_some_and(|(own, its)| own.eq_ignore_ascii_case(its))
}

fn uses_in(kind: &str, user: ObjectRef, fields: Field) -> Vec<Use> {
    let spec = fields.get("spec");
    let used = |reference: Field, purpose: Purpose, role: String, hosts: Vec<String>| {
        let name = reference.get("name").sourced_text()?;
        let kind = if matches!(purpose, Purpose::Serves | Purpose::Identifies) {
            Kind::Secret
        } else {
            Kind::ConfigMap
        };
        let holder = ObjectRef::new(kind, CONFIG, &name.text);
        Some(Use {
            holder,
            user: user.clone(),
            purpose,
            role,
            hosts,
            is_supplied: true,
            place: name.place,
        })
    };
    let trusted = |reference: Field, purpose: Purpose, role: &str| {
        used(reference, purpose, role.to_owned(), Vec::new())
    };
    let found: Vec<Option<Use>> = match kind {
        INGRESS_CONTROLLER => vec![Some(of_router(user.clone(), fields))],
        API_SERVER => {
            let named = |one: Field| {
                let hosts = one.get("names").strings().unwrap_or_default();
                used(
                    one.get("servingCertificate"),
                    Purpose::Serves,
                    "a named certificate of the API server".to_owned(),
                    hosts,
                )
            };
            let clients = trusted(
                spec.get("clientCA"),
                Purpose::Trusts,
                "the CA of the API server's clients",
            );
            spec.at("servingCerts.namedCertificates")
                .items()
                .map(named)
                .chain([clients])
                .collect()
        }
        INGRESS => {
            let of_route = |route: Field| {
                let role = format!("the certificate of the {} route", route.get("name").text());
                used(
                    route.get("servingCertKeyPairSecret"),
                    Purpose::Serves,
                    role,
                    route.get("hostname").string().into_iter().collect(),
                )
            };
            spec.get("componentRoutes").items().map(of_route).collect()
        }
        OAUTH => {
            let of_provider = |provider: Field| {
                let settings = provider
                    .entries()
                    .map(|(_, value)| value)
                    .find(|value| value.entries().next().is_some())
                    .unwrap_or(provider);
                let addresses = ["url", "issuer", "hostname"]
                    .into_iter()
                    .filter_map(|key| settings.get(key).string());
                let hosts: Vec<String> = addresses
                    .map(|address| host_in(&address).to_owned())
                    .collect();
                [
                    ("ca", Purpose::Trusts, "CA"),
                    ("tlsClientCert", Purpose::Identifies, "client certificate"),
                ]
                .map(|(key, purpose, what)| {
                    used(
                        settings.get(key),
                        purpose,
                        format!(
                            "the {what} of identity provider {}",
                            provider.get("name").text()
                        ),
                        hosts.clone(),
                    )
                })
            };
            spec.get("identityProviders")
                .items()
                .flat_map(of_provider)
                .collect()
        }
        PROXY => vec![trusted(
            spec.get("trustedCA"),
            Purpose::TrustsEverywhere,
            "the CA bundle that the whole platform trusts",
        )],
        _ => vec![trusted(
            spec.get("additionalTrustedCA"),
            Purpose::Trusts,
            "the CA bundle for image registries",
        )],
    };
    found.into_iter().flatten().collect()
}

fn of_router(user: ObjectRef, fields: Field) -> Use {
    let named = fields.at("spec.defaultCertificate.name");
    let secret = named
        .string()
        .unwrap_or_else(|| format!("router-certs-{}", user.name));
    Use {
        holder: ObjectRef::new(Kind::Secret, "openshift-ingress", &secret),
        purpose: Purpose::Serves,
        role: format!("the certificate of router {}", user.name),
        hosts: fields
            .at("status.domain")
            .string()
            .map(|domain| format!("*.{domain}"))
            .into_iter()
            .collect(),
        is_supplied: named.exists(),
        place: named.or(fields.at("metadata.name")).place(),
        user,
    }
}
