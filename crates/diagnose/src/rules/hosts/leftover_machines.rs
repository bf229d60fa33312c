use crate::{Case, Draft, join::hosts::Blocker, rules::Rule, signatures::Mark};
use model::{
    Cluster, Install, Kind, MachineSet,
    text::{go_error, words::shell_all},
};
use report::Certainty;

use super::{Hosts, by_machine_age, error_clues, machines, quoting_phases, wording::*};

pub(crate) const RULE: Rule = Rule {
    name: "leftover-machines",
    explanation: "On a user-provisioned (UPI) cluster, the installer's Machine and MachineSet manifests were not \
        removed. They describe VMs that the controller cannot make, so they never run. The cluster works, but \
        deleting them can destroy the real VMs.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    by_machine_age(case, case.blocked(Blocker::Leftover), |hosts| {
        draft(case, hosts)
    })
}

/// The MachineSets that came with leftover Machines.
pub(crate) fn machine_sets(cluster: &Cluster) -> impl Iterator<Item = &MachineSet> {
    let works = |set: &MachineSet| {
        cluster.machines.iter().any(|machine| {
            machine.is_linked() && machine.machine_set.as_ref() == Some(&set.meta.name)
        })
    };
    cluster.machine_sets.iter().filter(move |set| !works(set))
}

fn draft(case: &Case, hosts: Hosts) -> Draft {
    let marker = case
        .cluster
        .install_marker()
        .filter(|(install, _)| *install == Install::Upi);
    let (machines_phrase, are) = (some(hosts, "Machine"), verb(hosts, "is", "are"));
    let phase = machines(hosts)
        .next()
        .map_or("", |machine| machine.phase.label());
    let state = format!(
        "{} {} been {phase}{}.",
        named(hosts),
        verb(hosts, "has", "have"),
        for_how_long(case, hosts)
    );
    let draft = match marker {
        Some(_) => Draft::new(
            &RULE,
            format!(
                "{machines_phrase} {are} left over from the installer's \
                manifests on a user-provisioned (UPI) cluster"
            ),
            format!(
                "{state} The hosts were made by hand, so these Machines stand \
                for nothing. They raise alerts and do no other harm."
            ),
        ),
        None => Draft::new(
            &RULE,
            format!(
                "{machines_phrase} {are} probably left over from the \
                manifests of a user-provisioned (UPI) install"
            ),
            format!(
                "{state} There are no worker Machines, as when UPI users leave the \
                installer's manifests in. The input does not prove the install method."
            ),
        )
        .certainty(Certainty::Likely)
        .step(
            "Check the install method. ConfigMap openshift-install exists only if the installer \
            made the hosts: `oc -n openshift-config get configmap openshift-install`"
                .to_owned(),
        ),
    };
    let clues: Vec<_> = hosts.iter().flat_map(|host| error_clues(host)).collect();
    let error = hosts
        .iter()
        .flat_map(|host| &host.errors)
        .find(|error| !error.is_faint)
        .map(|error| &error.message);
    let is_unreachable = crate::rank::hypothesis::weigh(case, &clues, None)
        .best()
        .is_some_and(|best| best.signature.has(Mark::ProviderAccess));
    let api = if case.is_on("VSphere") || error.is_some_and(|error| error.text.contains("vSphere"))
    {
        "vCenter"
    } else {
        "the provider"
    };
    let complaint = error.map(|error| match go_error::innermost(&error.text, 140) {
        cause if is_unreachable => format!("Their controller cannot use {api} either: {cause}."),
        cause => format!("Their controller says: {cause}."),
    });
    let sets: Vec<&str> = machine_sets(case.cluster)
        .map(|set| &*set.meta.name)
        .collect();
    let draft = quoting_phases(draft.warning().and(complaint).quotes(error), hosts)
        .places(marker.map(|(_, marker)| &marker.meta.place))
        .caution(
            "Do not simply delete these Machines: a running controller looks each {VM} \
            up by name and destroys it, so you risk the running masters.",
        )
        .caution(is_unreachable.then_some(
            "Do not repair the controller's access first: it would then act on these Machines.",
        ))
        .step(
            "Leaving them is safe. If the alerts must go, involve Red Hat \
            support: the way out stops the Machine controller."
                .to_owned(),
        );
    let draft = if marker.is_some() {
        way_out(
            draft,
            hosts,
            &sets,
            case.cluster
                .version()
                .map_or(0, |version| version.overrides),
        )
    } else {
        draft
    };
    super::about(draft, hosts).about_named(Kind::MachineSet, sets)
}

/// Offered only where the input proves UPI: on any other cluster it is catastrophic.
fn way_out(draft: Draft, hosts: Hosts, sets: &[&str], overrides: usize) -> Draft {
    let oc = "oc -n openshift-machine-api";
    let names = shell_all(
        &machines(hosts)
            .map(|machine| &machine.meta.name)
            .collect::<Vec<_>>(),
    );
    let machines = format!("machines.machine.openshift.io {names}");
    let unfinalize = r#"--type merge -p '{"metadata":{"finalizers":null}}'"#;
    let unmanaged = concat!(
        r#"{"kind":"Deployment","group":"apps","namespace":"openshift-machine-api","#,
        r#""name":"machine-api-operator","unmanaged":true}"#
    );
    // The overrides that the cluster already has must stay.
    let (path, value) = if overrides == 0 {
        (String::new(), format!("[{unmanaged}]"))
    } else {
        (format!("/{overrides}"), unmanaged.to_owned())
    };
    let patch = |operation: &str| {
        format!(
            r#"oc patch clusterversion version --type json -p '[{{"path":"/spec/overrides{path}","op":{operation}}}]'"#
        )
    };
    draft
        .step(format!(
            "With support's consent, mark machine-api-operator unmanaged: `{}`",
            patch(&format!(r#""add","value":{value}"#))
        ))
        .step(format!(
            "Stop both controllers, and wait until their pods are gone: `{oc} scale \
            deploy/machine-api-operator deploy/machine-api-controllers --replicas=0`"
        ))
        .step((!sets.is_empty()).then(|| {
            format!("Delete the MachineSets: `{oc} delete machinesets.machine.openshift.io {}`", shell_all(sets))
        }))
        .step(format!(
            "Remove the finalizers, then the Machines: `{oc} patch {machines} {unfinalize}` `{oc} delete {machines}`"
        ))
        .step(format!(
            "When no Machine is left, remove that override, which starts the controllers again: `{}`",
            patch(r#""remove""#)
        ))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn idle_masters_on_upi_get_the_way_out_after_the_caution() {
        on_platforms(Upi, |mut lab| {
            lab.add(lab.machine("master-x", Lab::AGE));
            lab.add(lab.machine_set(3, 0));
            let root = lab.has_root("leftover-machines", "user-provisioned");
            assert!(
                root.cautions[0].contains("destroys")
                    && root
                        .next_steps
                        .iter()
                        .any(|step| step.contains("--replicas=0"))
            );
        });
    }

    #[test]
    fn they_are_no_leftovers_on_ipi() {
        on_platforms(Ipi, |mut lab| {
            lab.add(lab.machine("master-x", Lab::AGE));
            lab.has_roots(&["machine-not-created"]);
        });
    }

    #[test]
    fn the_way_out_needs_proof_of_upi() {
        with_snapshot(|| {
            let found = pasted(
                "NAME PHASE TYPE REGION ZONE AGE\nc-master-0 Provisioning 9d\nc-master-1 Provisioning 9d\n",
                &["leftover-machines"],
            );
            assert!(
                found[0]
                    .next_steps
                    .iter()
                    .all(|step| !step.contains("delete"))
            );
        });
    }

    #[test]
    fn a_later_machine_set_is_a_real_scale_up() {
        on_platforms(Upi, |mut lab| {
            lab.add(
                lab.machine_set(1, 1)
                    .set("metadata/creationTimestamp", lab.ago(Lab::AGE - 30)),
            );
            lab.add(lab.machine("worker-c", Lab::AGE - 30));
            lab.has_roots(&["machine-not-created"]);
        });
    }

    #[test]
    fn other_overrides_are_kept() {
        on_platforms(Upi, |mut lab| {
            lab.add(lab.machine("master-x", Lab::AGE));
            lab.add(
                lab.version("4.14.9")
                    .set("spec/overrides", json!([{"name": "a"}, {"name": "b"}])),
            );
            assert_eq!(
                lab.has_root("leftover-machines", "")
                    .next_steps
                    .concat()
                    .matches("/spec/overrides/2")
                    .count(),
                2
            );
        });
    }
}
