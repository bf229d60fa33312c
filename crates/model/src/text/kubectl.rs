//! Rewrites advice from `oc` to `kubectl` for plain Kubernetes, and drops what has no equivalent.

use crate::text::holds_any;
use regex::regex;

/// What only OpenShift has.
const OF_OPENSHIFT: &[&str] = &[
    "openshift",
    "ovn",
    "must-gather",
    "clusteroperator",
    "clusterversion",
    "machineconfig",
    "oc adm upgrade",
    "oc adm node-logs",
    "oc adm policy",
];

pub fn needs_openshift(advice: &str) -> bool {
    holds_any(advice, OF_OPENSHIFT)
}

pub fn commands(text: &str) -> String {
    let debugging = regex!(r"\boc debug (node/[^ ]+) -- ")
        .replace_all(text, "kubectl debug $1 -it --image=busybox -- ");
    let all = debugging.replace("oc adm must-gather", "kubectl cluster-info dump -A");
    regex!(r"(`|\| )oc (?:adm )?")
        .replace_all(&all, "${1}kubectl ")
        .into_owned()
}

#[cfg(test)]
mod tests {
    use super::{commands, needs_openshift};

    #[test]
    fn translates_or_drops() {
        assert_eq!(
            commands("Look: `oc adm top nodes` `oc -n a get pods`"),
            "Look: `kubectl top nodes` `kubectl -n a get pods`"
        );
        assert_eq!(
            commands("`oc debug node/a -- chroot /host df`"),
            "`kubectl debug node/a -it --image=busybox -- chroot /host df`"
        );
        assert!(needs_openshift("Read `oc -n openshift-dns logs ds/dns`"));
    }
}
