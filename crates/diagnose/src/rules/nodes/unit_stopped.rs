use model::{
    Kind, ObjectRef,
    document::Field,
    store::made_up,
    text::{
        time::duration,
        words::{list, shell},
    },
};
use report::Area;

use crate::{
    Case,
    components::Component,
    rank::{dependency::Target, draft::Draft},
    rules::{Rule, applications::alike},
};

pub(crate) const RULE: Rule = Rule {
    name: "unit-stopped",
    explanation: "`systemctl status` shows that a service of the cluster, such as the kubelet or the container runtime, has run on a \
        host and is now stopped or has failed.",
    reads: &[(made_up::UNIT, &[])],
    check,
};

const RUNTIMES: [&str; 3] = ["crio", "containerd", "docker"];

fn check(case: &Case) -> Vec<Draft> {
    let all = || case.fields_of(made_up::UNIT).map(|(_, unit)| unit);
    let is_active = |unit: Field| unit.get("active").text() == "active";
    let is_runtime = |unit: Field| RUNTIMES.contains(&unit.get("unit").text());
    let is_stopped = |unit: &Field| {
        // A host needs only one runtime, and a unit that gives no time has never run.
        let has_other_runtime = is_runtime(*unit)
            && all().any(|other| {
                is_runtime(other)
                    && is_active(other)
                    && other.get("host").text() == unit.get("host").text()
            });
        ["inactive", "failed"].contains(&unit.get("active").text())
            && unit.get("since").exists()
            && !has_other_runtime
    };
    alike(
        all()
            .filter(is_stopped)
            .map(|unit| (unit.get("unit").text(), unit)),
    )
    .iter()
    .filter_map(|units| draft(case, units))
    .collect()
}

fn draft(case: &Case, units: &[Field]) -> Option<Draft> {
    let (first, name) = (units[0], units[0].get("unit").text());
    let component =
        Component::find(|description| description.units.iter().any(|unit| unit == name))?;
    let hosts: Vec<String> = units
        .iter()
        .filter_map(|unit| unit.get("host").string())
        .map(|host| case.readings.nodes.name(&host))
        .collect();
    let has_failed = first.get("active").text() == "failed";
    let place = if hosts.is_empty() {
        String::new()
    } else {
        format!(" on {}", list(&hosts, 2))
    };
    let age = case.cluster.age(first.get("since").when());
    let since = age
        .map(|age| format!(" for {}", duration(age)))
        .unwrap_or_default();
    let summary = format!(
        "The unit has been {}{since}. Without it, {}.",
        first.get("active").text(),
        component.description().failing
    );
    let draft = Draft::new(&RULE, format!("{name} {}{place}", if has_failed { "has failed" } else { "is stopped" }), summary)
        // A unit that has failed has its reason in its journal.
        .certainty(if has_failed { report::Certainty::Likely } else { report::Certainty::Established })
        .in_area(Area::Hosts)
        .about(hosts.iter().map(|host| ObjectRef::named(Kind::Node, host)))
        .keyed([name])
        .places(units.iter().map(|unit| unit.get("active").place()).collect::<Vec<_>>().iter())
        .step(format!("On the host, see who stopped it or why it ended, and start it: `journalctl -u {0} -n 50` `systemctl start {0}`", shell(name)))
        .affects([Target::Part(component), Target::Whole(component)])
        .affects_if(component == Component::NODES, hosts.iter().map(|host| Target::node(host)).chain([Target::AnyNode]))
        .depends_on_if(has_failed, crate::rank::dependency::Basis::LastResort, [Target::LoneLog])
        .aged(age, 0);
    Some(draft)
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn a_stopped_runtime_explains_its_node() {
        let status = |state: &str| {
            format!(
                "$ kubectl get nodes\nNAME   STATUS     ROLES    AGE   VERSION\nw-1    NotReady   <none>   90d   v1.31.2\n\
             $ ssh w-1 systemctl status containerd\n● containerd.service - containerd container runtime\n     \
             Loaded: loaded (/etc/systemd/system/containerd.service; enabled)\n     Active: {state} since Fri 2026-01-02 13:03:48 UTC; 2min 5s ago\n"
            )
        };
        assert_eq!(
            pasted(&status("inactive (dead)"), &["unit-stopped"])[0].title,
            "containerd is stopped on w-1"
        );
        pasted(&status("active (running)"), &["node-not-ready"]);
    }
}
