//! Summaries of objects that are too many or too bulky to keep whole.

use crate::{ObjectRef, Place, Release, SourcedText, When, health::Fault, text::time::Time};
use serde::{Deserialize, Serialize};

/// An entry of `managedFields` that a person's tool wrote.
#[derive(Clone, Serialize, Deserialize)]
pub struct Edit {
    pub object: ObjectRef,
    pub time: Time,
    pub manager: String,
    pub is_creation: bool,
    /// The first few fields that the manager owns, such as `spec.replicas`.
    pub fields: Vec<String>,
    pub place: Place,
}

/// The first certificate of a Secret, or one of a bundle that the user supplied.
#[derive(Clone, Serialize, Deserialize)]
pub struct Certificate {
    pub holder: ObjectRef,
    pub subject: String,
    /// The certificate's issuer, and then the issuers of the chain that it comes with.
    pub issuers: Vec<String>,
    pub names: Vec<String>,
    pub from: Time,
    pub until: Time,
    /// Where the name of the object that holds it stands in the input.
    pub place: Place,
}

/// An APIRequestCount.
#[derive(Clone, Serialize, Deserialize)]
pub struct ApiUse {
    /// Such as `ingresses.v1beta1.extensions`.
    pub api: String,
    /// The Kubernetes release that no longer serves it.
    pub removed_in: Option<String>,
    pub in_a_day: u64,
    pub this_hour: u64,
    /// The busiest first.
    pub users: Vec<ApiUser>,
    pub place: Place,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ApiUser {
    pub name: String,
    pub agent: String,
    pub in_a_day: u64,
    pub this_hour: u64,
    pub place: Place,
}

/// An object whose own status says that it fails.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failing {
    pub object: ObjectRef,
    /// The name of its first owner.
    pub owner: Option<String>,
    pub created: When,
    /// Never empty.
    pub faults: Vec<Fault>,
}

/// An object that was deleted, and waits for its finalizers.
#[derive(Clone, Serialize, Deserialize)]
pub struct Held {
    pub object: ObjectRef,
    pub deleted: Time,
    /// Joined by commas.
    pub finalizers: SourcedText,
}

/// The labels that some of a namespace's running or waiting pods have.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PodShape {
    pub namespace: String,
    pub labels: Vec<String>,
}

/// The newest OpenShift release that an add-on operator allows.
#[derive(Clone, Serialize, Deserialize)]
pub struct VersionCap {
    pub operator: ObjectRef,
    pub release: Release,
    pub place: Place,
}
