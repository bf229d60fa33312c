//! Where a host stands on the six steps of the join.

use model::{CsrKind, CsrState, Phase};
use report::Step;

use super::{Blocker, Host};

impl Host<'_> {
    pub fn steps(&self) -> [Step; 6] {
        let waits_for = |kind: CsrKind| {
            self.waiting
                .as_ref()
                .is_some_and(|waiting| waiting.kind == kind)
        };
        let has_instance = self.machine.is_some_and(|machine| {
            machine.provider_id.is_some()
                || !machine.addresses.is_empty()
                || matches!(machine.phase, Phase::Provisioned | Phase::Running)
        });
        let is_linked = self.machine.is_some_and(|machine| machine.is_linked())
            && self.blocker != Some(Blocker::NodeGone);
        let is_served = !waits_for(CsrKind::Serving)
            && self
                .csrs_of(CsrKind::Serving)
                .any(|csr| csr.state == CsrState::Approved);
        let has_node =
            (self.node.is_some() || is_linked || self.csrs_of(CsrKind::Serving).next().is_some())
                && !waits_for(CsrKind::Client);
        // Each step up to the Node proves those before it.
        let has_asked = has_node || !self.csrs.is_empty();
        let has_booted = has_asked || self.ignition.is_some();
        let happened = [
            has_booted || has_instance,
            has_booted,
            has_asked,
            has_node,
            is_linked,
            is_served,
        ];
        // Approved CSRs are deleted after an hour, so a host that joined long ago has none to show.
        let joined_earlier = is_linked && self.waiting.is_none() && self.csrs.is_empty();
        let mut has_stopped = false;
        std::array::from_fn(|index| match happened[index] {
            _ if self.machine.is_none() && (index == 0 || index == 4) => Step::Skipped,
            true => Step::Done,
            false if self.blocker.is_none() || joined_earlier => Step::Unknown,
            false if std::mem::replace(&mut has_stopped, true) => Step::NotReached,
            false => Step::Stopped,
        })
    }
}
