//! Machines, Nodes and CSRs joined into hosts, with the approver's and nodelink's decisions replayed.

pub mod approver;
mod blocker;
mod errors;
mod join;
pub mod nodelink;
mod steps;

use model::{
    Cluster, Csr, CsrKind, CsrState, LogLine, Machine, Node,
    text::time::{HOUR, MINUTE, Seconds},
};

use approver::{Approver, Replay, Test};
pub use blocker::Blocker;
pub use errors::MachineError;

/// A kubelet asks again every 15 minutes, so one that has not for this long has what it needs, or is gone.
const GIVEN_UP_AFTER: Seconds = 75 * MINUTE;

#[derive(Default)]
pub struct Host<'c> {
    /// Of its Machine, else its Node, else the one that its CSRs ask for. Empty for CSRs that name none.
    pub name: &'c str,
    pub machine: Option<&'c Machine>,
    pub node: Option<&'c Node>,
    /// Oldest first.
    pub csrs: Vec<&'c Csr>,
    /// The machine-config server's line for its address.
    pub ignition: Option<&'c LogLine>,
    /// What stands in its Machine's way, the most telling first.
    pub errors: Vec<MachineError>,
    /// The CSR that its kubelet waits for, with the approver's checks.
    pub waiting: Option<Waiting<'c>>,
    pub blocker: Option<Blocker>,
}

pub struct Waiting<'c> {
    pub kind: CsrKind,
    /// The newest: the kubelet has thrown away the keys of the others.
    pub csr: &'c Csr,
    /// Counted from the host's first Pending CSR of this kind.
    pub age: Option<Seconds>,
    pub replay: Replay,
}

impl Waiting<'_> {
    /// Whether it asks for something other than a kubelet's certificate. Nobody should approve that.
    pub(crate) fn has_strange_contents(&self) -> bool {
        self.replay.failure(Test::Contents).is_some()
    }
}

/// All hosts, in the order of their names.
pub fn hosts<'c>(
    cluster: &'c Cluster,
    store: &model::store::Store,
    approver: &Approver<'c>,
) -> Vec<Host<'c>> {
    let mut hosts = join::join(cluster);
    errors::attach(cluster, &mut hosts);
    for host in &mut hosts {
        host.waiting = [CsrKind::Client, CsrKind::Serving]
            .into_iter()
            .find_map(|kind| host.waits_for(kind, cluster, approver));
    }
    blocker::classify(cluster, approver, &mut hosts, store.is_complete("Node", ""));
    hosts
}

impl<'c> Host<'c> {
    pub fn is_master(&self) -> bool {
        self.machine.map_or_else(
            || self.node.is_some_and(Node::is_master),
            Machine::is_master,
        )
    }

    pub fn is_ready(&self) -> bool {
        self.node.is_some_and(Node::is_ready)
    }

    pub fn csrs_of(&self, kind: CsrKind) -> impl DoubleEndedIterator<Item = &'c Csr> + Clone {
        self.csrs
            .iter()
            .copied()
            .filter(move |csr| csr.kind() == Some(kind))
    }

    pub fn pending(&self) -> impl Iterator<Item = &'c Csr> {
        self.csrs.iter().copied().filter(|csr| csr.is_pending())
    }

    /// The Node's name, or the one it will have.
    pub fn node_name(&self) -> &'c str {
        let asked = || self.csrs.iter().rev().find_map(|csr| csr.node_name());
        self.node
            .map(|node| node.meta.name.as_str())
            .or_else(asked)
            .unwrap_or(self.name)
    }

    /// Whether its Node was there well before its serving CSRs, and so may hold a certificate that they renew.
    /// No gather has that certificate.
    pub(crate) fn may_be_renewing(&self, cluster: &Cluster, approver: &Approver) -> bool {
        let waited = self
            .waiting
            .as_ref()
            .filter(|waiting| waiting.kind == CsrKind::Serving)
            .and_then(|one| one.age);
        let node_age = self.node.and_then(|node| cluster.age(node.meta.created));
        approver.knows_renewals()
            && node_age
                .zip(waited)
                .is_some_and(|(node_age, waited)| node_age - waited > HOUR)
    }

    fn waits_for(
        &self,
        kind: CsrKind,
        cluster: &Cluster,
        approver: &Approver,
    ) -> Option<Waiting<'c>> {
        let unanswered = self
            .csrs_of(kind)
            .rev()
            .take_while(|csr| csr.state != CsrState::Approved)
            .filter(|csr| csr.is_pending());
        // Anyone may file a CSR under a Node's name.
        let is_genuine = |csr: &&Csr| {
            csr.is_from_a_kubelet() && approver.has_sound_contents(csr, kind) != Some(false)
        };
        let csr = unanswered
            .clone()
            .find(is_genuine)
            .or(unanswered.clone().next())?;
        let first = unanswered.last()?;
        let age = |csr: &Csr| cluster.age(csr.meta.created);
        // A table may show only some of the rows.
        let has_given_up = csr.meta.is_full() && age(csr).is_some_and(|age| age > GIVEN_UP_AFTER);
        let node_age = self.node.and_then(|node| cluster.age(node.meta.created));
        let came_before_node = kind == CsrKind::Client
            && self.node.is_some()
            && age(csr).zip(node_age).is_none_or(|(csr, node)| csr >= node);
        let is_still_missing = self.machine.is_some() && self.node.is_none();
        let is_moot = came_before_node
            || (has_given_up && !is_still_missing && self.machine.is_none_or(Machine::is_linked));
        (!is_moot).then(|| Waiting {
            kind,
            csr,
            age: age(first),
            replay: approver.replay(csr, kind, self.machine),
        })
    }
}
