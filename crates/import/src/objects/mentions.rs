//! Objects that only a log line names. They let the same rules run on a paste of logs alone.

use model::{BOOTSTRAPPER, Cluster, Csr, Fidelity, Level, LogLine, Machine, Meta, composed_regex};

pub fn add(cluster: &mut Cluster) {
    // What was added for earlier input may be refuted by what came since.
    cluster.csrs.forget_mentioned();
    cluster.machines.forget_mentioned();
    let is_approver =
        |log: &&model::Log| log.source.pasted || log.source.is("machine-approver-controller");
    let lines: Vec<LogLine> = cluster
        .logs
        .iter()
        .filter(is_approver)
        .flat_map(|log| log.lines.iter().cloned())
        .collect();
    let stands_alone = !cluster.has_collector();
    for line in &lines {
        refused_csr(cluster, line, &lines, stands_alone);
        if stands_alone && !cluster.machines.is_collected() && line.level >= Level::Warning {
            failing_machine(cluster, line);
        }
    }
}

fn mentioned(name: &str, line: &LogLine) -> Meta {
    Meta {
        name: name.to_owned(),
        fidelity: Fidelity::Mentioned,
        place: line.message.place.clone(),
        ..Meta::default()
    }
}

fn refused_csr(cluster: &mut Cluster, line: &LogLine, all: &[LogLine], stands_alone: bool) {
    let pattern = || {
        composed_regex!(concat!(
            r"(csr-[a-z0-9]+).*(?:machine (?:for node|with InternalDNS matching) ([A-Za-z0-9.-]*[A-Za-z0-9])|",
            r"node ([A-Za-z0-9.-]+) already exists)"
        ))
    };
    let Some(found) = line
        .message
        .text
        .contains("csr-")
        .then(|| pattern().captures(&line.message.text))
        .flatten()
    else {
        return;
    };
    let (name, node) = (
        &found[1],
        found
            .get(2)
            .or(found.get(3))
            .map(|node| node.as_str().to_owned()),
    );
    if let Some(csr) = cluster.csrs.get_mut(name) {
        csr.logged_node = node;
        return;
    }
    let approval = format!("CSR {name} approved");
    let is_open = || {
        all.iter()
            .all(|other| !other.message.text.contains(&approval))
    };
    let is_client = !line.message.text.contains("Serving Cert")
        && !line.message.text.contains("No target machine");
    if stands_alone && is_client && !cluster.csrs.is_collected() && is_open() {
        let (meta, user_place) = (mentioned(name, line), line.message.place.clone());
        cluster.csrs.insert(Csr {
            meta,
            username: BOOTSTRAPPER.to_owned(),
            user_place,
            logged_node: node,
            ..Csr::default()
        });
    }
}

fn failing_machine(cluster: &mut Cluster, line: &LogLine) {
    let pattern = composed_regex!(concat!(
        r"^([a-z0-9][a-z0-9.-]+)(?: error)?: (?:[a-z0-9.-]+: )?(?:(?:error|failed to) [a-z ]*[mM]achine|reconciler failed)|",
        r#"(?:(?:Failed to|Error) [a-z ]+ machine|Machine error) "?(?:openshift-machine-api/)?([a-z0-9]+-[a-z0-9.-]+)"?:|"#,
        r#""controller"[=:]"machine[_-]controller".*"(?:name|request)"[=:]"(?:openshift-machine-api/)?([a-z0-9.-]+)""#
    ));
    if let Some(name) = pattern
        .captures(&line.message.text)
        .and_then(|found| found.iter().flatten().last())
    {
        let meta = mentioned(name.as_str(), line);
        cluster.machines.insert(Machine {
            phase_place: meta.place.clone(),
            meta,
            ..Machine::default()
        });
    }
}
