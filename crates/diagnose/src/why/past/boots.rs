use model::{
    Kind, Log, LogLine, ObjectRef, Order,
    text::time::{MINUTE, Seconds, Time},
};
use report::Certainty;

use super::Pick;
use crate::{
    Case, Draft,
    components::Component,
    join::evidence::kernel::HostBoot,
    join::evidence::nodes::short,
    rank::{
        dependency::{Basis, Target},
        link::SETTLING,
        naming::VM,
    },
    rules::Rule,
    window::Window,
};

pub(crate) const RULE: Rule = Rule {
    name: "node-booted",
    explanation: "In an answer: a Node has booted. The reason is the one that the machine config daemon logged before, if it did.",
    ..Rule::BASE
};

/// A server may take this long from the order to reboot to its next boot.
const LONGEST_REBOOT: Seconds = 20 * MINUTE;

/// A reboot that the machine config daemon has ordered.
pub(crate) struct Ordered<'c> {
    pub node: String,
    pub time: Time,
    pub line: &'c LogLine,
}

/// By Node, and then in order.
pub(crate) fn ordered<'c>(case: &Case<'c>) -> Vec<Ordered<'c>> {
    let of_line = |(log, line): (&Log, &'c LogLine)| {
        let of_pod = || case.cluster.pod(&log.source.pod_id()?)?.node.as_ref();
        let host = log
            .source
            .node
            .as_ref()
            .or(line.host.as_ref())
            .or_else(of_pod)?;
        Some(Ordered {
            node: case.readings.nodes.name(host),
            time: line.time?.resolve(case.cluster.now())?,
            line,
        })
    };
    let lines = case
        .cluster
        .logs
        .iter()
        .flat_map(|log| log.reboots.iter().map(move |line| (log, line)));
    let mut all: Vec<Ordered> = lines.filter_map(of_line).collect();
    all.order_by(|a, b| (&a.node, a.time).cmp(&(&b.node, b.time)));
    all.dedup_by(|later, kept| later.node == kept.node && later.time.since(kept.time) < MINUTE);
    all
}

pub(crate) fn observe(case: &Case, pick: Pick) -> Vec<Draft> {
    let (orders, boots) = (ordered(case), &case.readings.kernels.boots);
    let is_its = |order: &Ordered, boot: &HostBoot| {
        boot.node == order.node && (0..LONGEST_REBOOT).contains(&boot.time.since(order.time))
    };
    let with_reason = orders.iter().map(|order| {
        let is_still_down = case
            .cluster
            .nodes
            .get(&order.node)
            .is_some_and(|node| !node.is_ready())
            && case
                .age_of(order.time)
                .is_some_and(|age| age < LONGEST_REBOOT);
        let booted = boots
            .iter()
            .find(|boot| is_its(order, boot))
            .map(|boot| boot.time);
        let so_far = if is_still_down {
            case.cluster.now()
        } else {
            None
        };
        let booted = booted.or(so_far).unwrap_or(order.time);
        (
            &order.node,
            Window {
                from: order.time,
                to: booted,
            },
            of_order(order),
        )
    });
    let others = boots
        .iter()
        .filter(|boot| !boot.node.is_empty() && !orders.iter().any(|order| is_its(order, boot)));
    let without_reason =
        others.map(|boot| (&boot.node, Window::at(boot.time), of_boot(case, boot)));
    let draft = |(node, window, draft): (&String, Window, Draft)| {
        let id = ObjectRef::named(Kind::Node, node);
        let is_master = case
            .cluster
            .nodes
            .get(node)
            .is_some_and(model::Node::is_master);
        let role = if is_master {
            Target::Part(Component::MASTERS)
        } else {
            Target::AnyNode
        };
        pick.takes(&id, window.widened(0, SETTLING)).then(|| {
            draft
                .about([id])
                .effect("This Node rebooted")
                .affects([Target::node(node), role])
                .during(case, window)
        })
    };
    with_reason
        .chain(without_reason)
        .filter_map(draft)
        .collect()
}

fn of_order(order: &Ordered) -> Draft {
    let reason = &order.line.message.text;
    let purpose = if reason.contains("firstboot") {
        "to finish its first boot"
    } else {
        "to take a new config"
    };
    let config = model::text::names(reason)
        .find_map(|word| word.strip_prefix("rendered-")?.rsplit_once('-'));
    let title = format!(
        "The machine config daemon rebooted Node {} {purpose}",
        short(&order.node)
    );
    Draft::new(
        &RULE,
        title,
        format!(
            "The reboot was planned, and ordered at {}. The daemon's reason: {reason}.",
            order.time.spoken()
        ),
    )
    .keyed([purpose])
    .quotes([&order.line.message])
    .depends_on_if(
        !reason.contains("firstboot"),
        Basis::Named,
        config.map(|(pool, _)| Target::Changed(ObjectRef::named(Kind::Pool, pool))),
    )
}

fn of_boot(case: &Case, boot: &HostBoot) -> Draft {
    let name = short(&boot.node);
    let joined = case
        .cluster
        .nodes
        .get(&boot.node)
        .and_then(|node| node.meta.created.at);
    let (title, summary, certainty) = if joined.is_some_and(|joined| boot.time <= joined) {
        (
            format!("Node {name} booted to join the cluster"),
            "This boot came before the Node was registered.".to_owned(),
            Certainty::Established,
        )
    } else if boot.is_unplanned {
        let summary = format!(
            "No shutdown came before this boot, so the power was lost, the kernel crashed, or something reset the {VM}."
        );
        (
            format!("Node {name} rebooted without shutting down"),
            summary,
            Certainty::Likely,
        )
    } else {
        let summary = "No log of the machine config daemon orders this reboot. A person or the provider may have done so.".to_owned();
        (
            format!("Node {name} rebooted, and no log gives a reason"),
            summary,
            Certainty::Symptom,
        )
    };
    let step = format!(
        "Read how the boot before it ends: `oc debug node/{} -- chroot /host journalctl -b -1 -n 100`",
        model::text::words::shell(&boot.node)
    );
    Draft::new(&RULE, title, summary)
        .certainty(certainty)
        .places([&boot.place])
        .step((certainty != Certainty::Established).then_some(step))
}

#[cfg(test)]
mod tests {
    use crate::{rules::check::*, why::Question};

    #[test]
    fn a_reboot_leads_back_to_the_config_that_someone_added() {
        let mut lab = Lab::new("AWS", Ipi);
        let config = |name: &str, age: i64| {
            lab.object(
                "machineconfiguration.openshift.io/v1",
                "MachineConfig",
                name,
                age,
            )
        };
        let configs = [
            config("rendered-master-aa", 590),
            config("99-chrony", 200),
            config("rendered-master-bb", 199),
        ];
        configs.into_iter().for_each(|config| lab.add(config));
        let pod = [
            "openshift-machine-config-operator",
            "machine-config-daemon",
            "machine-config-daemon",
        ];
        lab.add(lab.pod(pod[0], pod[1]));
        lab.log(
            pod,
            150,
            'I',
            "\"initiating reboot: Node will reboot into config rendered-master-bb\"",
        );
        let answer = lab
            .why(Question::Object("Node/lab-master-0".to_owned().into()))
            .findings;
        assert_eq!(
            answer.iter().map(|one| &*one.title).collect::<Vec<_>>(),
            [
                "MachineConfig 99-chrony was created",
                "MachineConfigPool master got the new config rendered-master-bb",
                "The machine config daemon rebooted Node lab-master-0 to take a new config"
            ]
        );
    }
}
