//! The certificates in ConfigMaps and Secrets.

use std::collections::{BTreeMap, BTreeSet};

use import::objects::x509;
use model::{Kind, ObjectRef, Order, store::Stored, text::time::Time};
use serde::{Deserialize, Serialize};

use super::objects::Objects;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Certificate {
    pub until: Time,
    pub from: Time,
    pub subject: String,
    pub issuer: String,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct FoundCertificates {
    pub holders: BTreeMap<Certificate, BTreeSet<ObjectRef>>,
    /// Static pods get their certificates as files, and the platform notes whose they are.
    pub owners: BTreeMap<ObjectRef, String>,
}

impl<'o> Objects<'o, '_> {
    /// All Secrets and ConfigMaps, namespace by namespace, since that is their order in the input.
    pub(crate) fn possible_holders(self) -> Vec<Stored<'o>> {
        let kinds = ["Secret", "ConfigMap"]
            .into_iter()
            .filter_map(|kind| self.kind(kind));
        let mut all: Vec<Stored> = kinds.flat_map(|kind| self.all(kind)).collect();
        all.order_by_key(|stored| stored.namespace());
        all
    }

    pub(crate) fn certificates(self) -> FoundCertificates {
        let (objects, mut found) = (self.possible_holders(), FoundCertificates::default());
        self.read(&objects, &mut |index, object, _| {
            let id = objects[index].id();
            let owner = object
                .at("metadata.annotations")
                .get("openshift.io/owning-component")
                .string();
            found.owners.extend(owner.map(|owner| (id.clone(), owner)));
            for (_, value) in object.get("data").entries() {
                let decoded = id
                    .kind
                    .is(Kind::Secret)
                    .then(|| String::from_utf8(x509::base64(value.text())?).ok())
                    .flatten();
                let pem = Some(decoded.as_deref().unwrap_or(value.text()))
                    .filter(|pem| x509::is_own_bundle(pem));
                for x509::Validity {
                    until,
                    from,
                    subject,
                    issuer,
                    ..
                } in x509::certificates(pem.unwrap_or_default())
                {
                    found
                        .holders
                        .entry(Certificate {
                            until,
                            from,
                            subject,
                            issuer,
                        })
                        .or_default()
                        .insert(id.clone());
                }
            }
        });
        found
    }
}
