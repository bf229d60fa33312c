//! Certificate signing requests.

use serde::{Deserialize, Serialize};

use super::{Meta, Place, object::object};

pub const BOOTSTRAPPER: &str =
    "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum CsrState {
    #[default]
    Pending,
    Approved,
    Denied,
    Failed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum CsrKind {
    Client,
    Serving,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Csr {
    pub meta: Meta,
    pub signer: Option<String>,
    pub username: String,
    /// Where its user name stands in the input, or else its name.
    pub user_place: Place,
    pub groups: Option<Vec<String>>,
    pub usages: Option<Vec<String>>,
    pub request: Option<CsrRequest>,
    /// The Node that the approver's log names for it, for when the request is not in the input.
    pub logged_node: Option<String>,
    pub state: CsrState,
    /// Approved, and seen to have no certificate.
    pub is_unsigned: bool,
    /// The reason on its approval: `NodeCSRApprove` is the approver, `KubectlApprove` a person or a script.
    pub approved_by: Option<String>,
    pub answered: Option<crate::text::time::Time>,
}

object!(Csr);

/// The decoded PKCS#10 request.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CsrRequest {
    pub common_name: String,
    pub organizations: Vec<String>,
    pub dns_names: Vec<String>,
    pub ip_addresses: Vec<String>,
}

impl Csr {
    pub fn is_pending(&self) -> bool {
        self.state == CsrState::Pending
    }

    pub fn is_from_a_kubelet(&self) -> bool {
        self.username == BOOTSTRAPPER || self.username.starts_with("system:node:")
    }

    /// Which of a kubelet's two certificates it asks for. Other CSRs have no kind.
    pub fn kind(&self) -> Option<CsrKind> {
        let uses = |usage: &str| self.usages.iter().flatten().any(|one| one == usage);
        match self.signer.as_deref() {
            Some("kubernetes.io/kube-apiserver-client-kubelet") => Some(CsrKind::Client),
            Some("kubernetes.io/kubelet-serving") => Some(CsrKind::Serving),
            Some(signer) if signer != "kubernetes.io/legacy-unknown" => None,
            _ if self.username == BOOTSTRAPPER => Some(CsrKind::Client),
            _ if !self.username.starts_with("system:node:") => None,
            _ if uses("client auth") => Some(CsrKind::Client),
            _ => Some(CsrKind::Serving),
        }
    }

    pub fn node_name(&self) -> Option<&str> {
        let requested = self
            .request
            .as_ref()
            .and_then(|request| request.common_name.strip_prefix("system:node:"));
        requested
            .or(self.username.strip_prefix("system:node:"))
            .or(self.logged_node.as_deref())
    }
}
