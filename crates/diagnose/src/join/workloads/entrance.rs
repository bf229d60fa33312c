//! What leads requests from outside to Services.

use model::{
    KindRef, ObjectRef,
    document::Field,
    store::{Reads, Store, Stored},
};

use super::of_applications;

pub(crate) const ROUTE: &str = "Route.route.openshift.io";
const INGRESS: &str = "Ingress.networking.k8s.io";
const HTTP_ROUTE: &str = "HTTPRoute.gateway.networking.k8s.io";

pub(super) const READS: &[Reads] = &[
    (
        ROUTE,
        &[
            "spec.host",
            "spec.to",
            "spec.alternateBackends",
            "spec.port",
        ],
    ),
    (INGRESS, &["spec.rules", "spec.defaultBackend"]),
    (HTTP_ROUTE, &["spec.hostnames", "spec.rules.backendRefs"]),
];

pub struct Entrance<'s> {
    pub stored: Stored<'s>,
    pub id: ObjectRef,

    pub host: &'s str,
    pub backends: Vec<Backend<'s>>,
}

pub struct Backend<'s> {
    pub service: ObjectRef,
    /// Where the Service is named.
    pub name: Field<'s>,
    /// A name or a number. It may be absent.
    pub port: Field<'s>,
}

pub(super) fn all(store: &Store) -> impl Iterator<Item = Entrance<'_>> {
    let of_kind = |kind: &'static str| {
        of_applications(store, kind)
            .map(move |(stored, fields)| Entrance::new(kind, stored, fields))
    };
    [ROUTE, INGRESS, HTTP_ROUTE].into_iter().flat_map(of_kind)
}

impl<'s> Entrance<'s> {
    fn new(kind: &str, stored: Stored<'s>, fields: Field<'s>) -> Self {
        let (spec, rules) = (fields.get("spec"), || fields.at("spec.rules").items());
        let backend = |reference: Field<'s>, port: Field<'s>| {
            let (name, namespace) = (reference.get("name"), reference.get("namespace").string());
            let service = ObjectRef::new(
                KindRef::parse("Service"),
                namespace.as_deref().unwrap_or(stored.namespace()),
                &name.string()?,
            );
            ["", "Service"]
                .contains(&reference.get("kind").text())
                .then_some(Backend {
                    service,
                    name,
                    port,
                })
        };
        let (host, backends): (Field, Vec<Option<Backend>>) = match kind {
            ROUTE => {
                let references = spec
                    .get("to")
                    .items()
                    .chain(spec.get("alternateBackends").items());
                let used = references.filter(|reference| reference.get("weight").text() != "0");
                (
                    spec.get("host"),
                    used.map(|reference| backend(reference, spec.at("port.targetPort")))
                        .collect(),
                )
            }
            INGRESS => {
                let of_paths = rules()
                    .flat_map(|rule| rule.at("http.paths").items())
                    .map(|path| path.at("backend.service"));
                let references = of_paths.chain([spec.at("defaultBackend.service")]);
                let backends = references.map(|reference| {
                    backend(
                        reference,
                        reference.at("port.number").or(reference.at("port.name")),
                    )
                });
                (
                    rules().next().unwrap_or(spec).get("host"),
                    backends.collect(),
                )
            }
            _ => {
                let references = rules().flat_map(|rule| rule.get("backendRefs").items());
                (
                    spec.get("hostnames").items().next().unwrap_or(spec),
                    references
                        .map(|reference| backend(reference, reference.get("port")))
                        .collect(),
                )
            }
        };
        Self {
            stored,
            id: stored.id(),
            host: host.text(),
            backends: backends.into_iter().flatten().collect(),
        }
    }
}
