//! Rows of `oc get` tables.
//!
//! Cells are told by their shape, not their column: headers get cut off, spaces get collapsed and cells may be blank.

use model::{
    Cluster, ClusterVersion, Condition, Conditions, Container, Csr, CsrState, Exit, Fidelity, Kind,
    Machine, MachineSet, Meta, Node, Operator, Phase, Place, Pod, Pool, Resource, SourcedText,
    Status, Update, Waiting, When,
    text::time::{Seconds, parse_age},
};
use regex::regex;

use super::header::Table;

struct Row<'a> {
    line: &'a str,
    meta: Meta,
    /// After the name.
    cells: &'a [&'a str],
    table: Table,
}

/// Whether `line` is an object's row that needs no header.
pub(super) fn is_row(line: &str) -> bool {
    add(
        &mut Cluster::default(),
        line,
        &Place::default(),
        Table::default(),
        None,
    )
}

/// Whether `line` is a row whose last cell is free text, which a terminal may have wrapped.
pub(crate) fn ends_in_message(line: &str) -> bool {
    regex!(r"^[a-z-]+ +([0-9][^ ]* +)?((True|False|Unknown) +){2,3}[0-9][^ ]* +[^ ]+ |(^| )Warning +[A-Z]")
        .is_match(line)
}

/// Adds the object in `line`. Returns false if it is no row.
pub(super) fn add(
    cluster: &mut Cluster,
    line: &str,
    place: &Place,
    table: Table,
    namespace: Option<&str>,
) -> bool {
    // Markdown and Jira draw tables with bars.
    let cells: Vec<&str> = line
        .split_whitespace()
        .filter(|cell| *cell != "|")
        .collect();
    let mut try_from = |name_at: usize| {
        let name = cells.get(name_at)?.rsplit('/').next()?;
        if !name.bytes().all(|byte| {
            byte.is_ascii_lowercase() || byte.is_ascii_digit() || b".-:".contains(&byte)
        }) {
            return None;
        }
        let namespace = if name_at == 1 {
            Some(cells[0])
        } else {
            namespace
        }
        .map(str::to_owned);
        let meta = Meta {
            name: name.to_owned(),
            namespace,
            fidelity: Fidelity::Row,
            place: place.clone(),
            ..Meta::default()
        };
        let row = Row {
            line,
            meta,
            cells: &cells[name_at + 1..],
            table,
        };
        let readers = [
            Row::node,
            Row::csr,
            Row::pool,
            Row::operator,
            Row::pod,
            Row::machine,
            Row::machine_set,
            Row::resource,
        ];
        readers.iter().find_map(|read| read(&row, cluster))
    };
    if table.has_namespace {
        return try_from(1).is_some();
    }
    let may_be_namespace = cells.first().is_some_and(|first| first.contains('-'))
        || cells
            .get(2)
            .is_some_and(|readiness| ready_of_all(readiness).is_some());
    try_from(0)
        .or_else(|| may_be_namespace.then(|| try_from(1))?)
        .is_some()
}

/// A pod's READY cell, such as `3/5`.
fn ready_of_all(cell: &str) -> Option<(u32, u32)> {
    let (ready, all) = cell.split_once('/')?;
    Some((ready.parse().ok()?, all.parse().ok()?))
}

fn ago(age: Option<Seconds>) -> When {
    When { at: None, ago: age }
}

impl Row<'_> {
    fn aged(&self, age: Option<Seconds>) -> Meta {
        Meta {
            created: ago(age),
            ..self.meta.clone()
        }
    }

    fn sourced(&self, text: &str) -> SourcedText {
        SourcedText {
            text: text.to_owned(),
            place: self.meta.place.clone(),
        }
    }

    fn condition(&self, kind: &str, status: Status) -> Condition {
        Condition {
            kind: kind.to_owned(),
            status,
            place: self.meta.place.clone(),
            ..Condition::default()
        }
    }

    /// The conditions in a run of True and False cells that may follow one other cell, and the cells after them.
    fn statuses(&self, kinds: &[&str]) -> Option<(Conditions, &[&str])> {
        let start = usize::from(Status::parse(self.cells.first()?).is_none());
        let (cells, rest) = self.cells[start..].split_at_checked(kinds.len())?;
        let conditions = kinds
            .iter()
            .zip(cells)
            .map(|(kind, cell)| Some(self.condition(kind, Status::parse(cell)?)));
        Some((Conditions(conditions.collect::<Option<_>>()?), rest))
    }

    /// The text from `cell` to the end of the line.
    fn rest_from(&self, cell: Option<&&str>) -> &str {
        cell.map_or("", |cell| {
            &self.line[cell.as_ptr() as usize - self.line.as_ptr() as usize..]
        })
    }

    fn node(&self, cluster: &mut Cluster) -> Option<()> {
        let [status, roles, age, version, ref wide @ ..] = *self.cells else {
            return None;
        };
        let ready = match status.split(',').next()? {
            "Ready" => Status::True,
            "NotReady" => Status::False,
            "Unknown" => Status::Unknown,
            _ => return None,
        };
        let address = wide
            .first()
            .filter(|cell| !cell.starts_with('<'))
            .map(|cell| (*cell).to_owned());
        cluster.nodes.insert(Node {
            meta: self.aged(Some(parse_age(age)?)),
            roles: roles
                .split(',')
                .filter(|role| *role != "<none>")
                .map(str::to_owned)
                .collect(),
            conditions: Conditions(vec![self.condition("Ready", ready)]),
            cordoned: status.contains("SchedulingDisabled"),
            kubelet_version: Some(version.to_owned()),
            addresses: address
                .map(|address| model::Address {
                    kind: "InternalIP".into(),
                    address,
                    place: self.meta.place.clone(),
                })
                .into_iter()
                .collect(),
            ..Node::default()
        });
        Some(())
    }

    fn csr(&self, cluster: &mut Cluster) -> Option<()> {
        let [age, ref middle @ .., condition] = *self.cells else {
            return None;
        };
        let states = [
            ("Denied", CsrState::Denied),
            ("Failed", CsrState::Failed),
            ("Approved", CsrState::Approved),
            ("Pending", CsrState::Pending),
        ];
        let (_, state) = states
            .into_iter()
            .find(|(word, _)| condition.contains(word))?;
        cluster.csrs.insert(Csr {
            meta: self.aged(Some(parse_age(age)?)),
            signer: middle
                .iter()
                .find(|cell| cell.contains(".io/"))
                .map(|cell| (*cell).to_owned()),
            username: (*middle.iter().find(|cell| cell.starts_with("system:"))?).to_owned(),
            user_place: self.meta.place.clone(),
            state,
            is_unsigned: condition == "Approved",
            ..Csr::default()
        });
        Some(())
    }

    fn pool(&self, cluster: &mut Cluster) -> Option<()> {
        let (conditions, rest) = self.statuses(&["Updated", "Updating", "Degraded"])?;
        let count = |index: usize| rest.get(index)?.parse().ok();
        if count(0).is_none() && !self.cells[0].starts_with("rendered-") {
            return None;
        }
        let meta = self.aged(rest.last().and_then(|age| parse_age(age)));
        cluster.pools.insert(Pool {
            meta,
            conditions,
            paused: None,
            machines: count(0),
            updated: count(2),
        });
        Some(())
    }

    fn operator(&self, cluster: &mut Cluster) -> Option<()> {
        let is_version = self.meta.name == "version";
        let kinds = ["Available", "Progressing", "Degraded"];
        let (mut conditions, rest) = self
            .statuses(&kinds[..if is_version { 2 } else { 3 }])
            .or_else(|| self.blank_available(&kinds))?;
        let since = rest.first().and_then(|age| parse_age(age));
        let message = self.rest_from(rest.get(usize::from(since.is_some())));
        let version = Some(self.cells[0])
            .filter(|cell| Status::parse(cell).is_none())
            .map(str::to_owned);
        // SINCE is the age of Available, or for ClusterVersion of Progressing. The message is that of the worst condition.
        conditions.0[usize::from(is_version)].since = ago(since);
        let worst = [
            ("Available", Status::False),
            ("Degraded", Status::True),
            ("Progressing", Status::True),
        ];
        let speaker = worst
            .iter()
            .find(|(kind, status)| !is_version && conditions.when(kind, *status).is_some());
        let speaker = speaker.map_or("Progressing", |(kind, _)| kind);
        conditions
            .0
            .iter_mut()
            .filter(|one| one.kind == speaker)
            .for_each(|one| one.message = message.to_owned());
        if !is_version {
            cluster.operators.insert(Operator {
                meta: self.meta.clone(),
                conditions,
                version,
                ..Operator::default()
            });
            return Some(());
        }
        if ["Unable to apply", "Error while reconciling"]
            .iter()
            .any(|start| message.starts_with(start))
        {
            conditions.set(Condition {
                message: message.to_owned(),
                ..self.condition("Failing", Status::True)
            });
        }
        // The VERSION column keeps the old release until the new one is rolled out.
        let target = regex!(r"^(?:Unable to apply|Working towards) ([0-9][^ :]*)")
            .captures(message)
            .map(|found| found[1].to_owned());
        let update = |version: &String, completed: bool| Update {
            version: version.clone(),
            completed,
            ..Update::default()
        };
        let before = version
            .iter()
            .filter(|version| target.as_ref().is_some_and(|target| target != *version));
        let history = target
            .iter()
            .filter(|target| version.as_ref() != Some(*target))
            .map(|target| update(target, false))
            .chain(before.map(|version| update(version, true)))
            .collect();
        cluster.versions.insert(ClusterVersion {
            meta: self.meta.clone(),
            history,
            desired: target.or(version),
            conditions,
            ..ClusterVersion::default()
        });
        Some(())
    }

    /// An operator that never came up may have set only Progressing and Degraded.
    fn blank_available(&self, kinds: &[&str]) -> Option<(Conditions, &[&str])> {
        let (mut conditions, rest) = self
            .statuses(&kinds[1..])
            .filter(|(_, rest)| rest.first().is_none_or(|cell| parse_age(cell).is_none()))?;
        conditions
            .0
            .insert(0, self.condition("Available", Status::Unknown));
        (self.table.kind == Some(Kind::Operator)).then_some((conditions, rest))
    }

    fn pod(&self, cluster: &mut Cluster) -> Option<()> {
        let [readiness, status, restarts, ref rest @ ..] = *self.cells else {
            return None;
        };
        let (ready, all) = ready_of_all(readiness)?;
        status
            .starts_with(|c: char| c.is_ascii_uppercase())
            .then_some(())?;
        let (restarted, rest) = match rest {
            [age, "ago)", rest @ ..] => (parse_age(age.trim_start_matches('(')), rest),
            _ => (None, rest),
        };
        let reason = status.trim_start_matches("Init:");
        let is_waiting = !matches!(
            reason,
            "Running" | "Completed" | "Pending" | "Terminating" | "Error" | "OOMKilled" | "Evicted"
        );
        let restarts: u32 = restarts.parse().ok()?;
        // Older clients print no time beside the restarts.
        let has_ended = restarts > 0 || matches!(reason, "Error" | "OOMKilled");
        let container = Container {
            name: String::new(),
            ready: ready == all,
            restarts,
            restarts_place: self.meta.place.clone(),
            waiting: is_waiting.then(|| Waiting {
                reason: reason.to_owned(),
                message: self.sourced(reason),
            }),
            exit: has_ended.then(|| Exit {
                reason: self.sourced(reason),
                finished: ago(restarted),
                ..Exit::default()
            }),
        };
        let phase = match status {
            "Completed" => "Succeeded",
            "Evicted" | "ContainerStatusUnknown" => "Failed",
            "Error" if container.restarts == 0 => "Failed",
            "Pending" => "Pending",
            _ => "Running",
        };
        cluster.pods.insert(Pod {
            meta: self.aged(rest.first().and_then(|age| parse_age(age))),
            node: rest
                .get(2)
                .filter(|cell| !cell.starts_with('<'))
                .map(|cell| (*cell).to_owned()),
            phase: self.sourced(phase),
            message: (status == "Evicted").then(|| self.sourced(status)),
            conditions: Conditions(
                (status == "Pending")
                    .then(|| self.condition("PodScheduled", Status::False))
                    .into_iter()
                    .collect(),
            ),
            containers: vec![container],
            ..Pod::default()
        });
        Some(())
    }

    fn machine(&self, cluster: &mut Cluster) -> Option<()> {
        let age_at = self
            .cells
            .iter()
            .position(|cell| parse_age(cell).is_some())?;
        let phase = Some(Phase::parse(self.cells[0])).filter(|phase| *phase != Phase::Unknown);
        let in_own_table = self.table.kind == Some(Kind::Machine);
        if age_at > 4
            || !(in_own_table
                || (phase.is_some() && self.table.kind.is_none() && self.meta.name.contains('-')))
        {
            return None;
        }
        let wide = &self.cells[age_at + 1..];
        let has_node =
            phase == Some(Phase::Running) || wide.get(1).is_some_and(|cell| cell.contains("://"));
        let node_ref = wide
            .first()
            .filter(|cell| has_node && !cell.contains("://"));
        let state = wide
            .last()
            .filter(|cell| !cell.contains("://") && Some(*cell) != node_ref);
        cluster.machines.insert(Machine {
            meta: self.aged(parse_age(self.cells[age_at])),
            phase: phase.unwrap_or(Phase::Absent),
            phase_place: self.meta.place.clone(),
            node_ref: node_ref.map(|cell| (*cell).to_owned()),
            provider_id: wide
                .iter()
                .find(|cell| cell.contains("://"))
                .map(|cell| (*cell).to_owned()),
            instance_state: state.map(|cell| self.sourced(cell)),
            ..Machine::default()
        });
        Some(())
    }

    fn machine_set(&self, cluster: &mut Cluster) -> Option<()> {
        let [desired, ref counts @ .., age] = *self.cells else {
            return None;
        };
        (self.table.kind == Some(Kind::MachineSet)).then_some(())?;
        cluster.machine_sets.insert(MachineSet {
            meta: self.aged(Some(parse_age(age)?)),
            desired: Some(desired.parse().ok()?),
            desired_place: self.meta.place.clone(),
            current: Some(
                counts
                    .first()
                    .and_then(|cell| cell.parse().ok())
                    .unwrap_or(0),
            ),
            error: None,
        });
        Some(())
    }

    fn resource(&self, cluster: &mut Cluster) -> Option<()> {
        let Some(Kind::Resource(kind)) = self.table.kind else {
            return None;
        };
        let phases = [
            "Pending",
            "Failed",
            "Installing",
            "InstallReady",
            "Replacing",
            "Succeeded",
            "Bound",
            "Lost",
        ];
        let phase = self.cells.iter().find(|cell| phases.contains(cell))?;
        let meta = self.aged(self.cells.last().and_then(|age| parse_age(age)));
        let fault = model::health::Fault::of_phase(kind, self.sourced(phase));
        let failing = fault.map(|fault| model::digest::Failing {
            object: model::ObjectRef::new(Kind::Resource(kind), meta.namespace(), &meta.name),
            owner: None,
            created: meta.created,
            faults: vec![fault],
        });
        cluster.resources.insert(Resource {
            meta,
            kind: kind.to_owned(),
            failing,
        });
        Some(())
    }
}
