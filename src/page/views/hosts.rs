//! The graph: one lane a host, from its MachineSet through its CSRs to its Node.

use std::collections::{BTreeMap, BTreeSet};

use model::{
    CsrKind, CsrState, Order, Phase,
    text::{route::Route, time::duration, words::count},
};
use report::{Health, HostCount, HostRow, Step};
use yew::prelude::*;

use super::{
    ViewProps,
    controls::choice,
    host_detail::detail,
    widgets::{Mark, bring_into_sight, empty},
};

/// Of hosts in the same state and group, this many are drawn and the rest folded.
const ALIKE_SHOWN: usize = 4;
/// In the order of [`Health`].
const STATES: [&str; 3] = ["stuck", "waiting", "fine"];
const COLUMNS: [&str; 5] = [
    "MachineSet",
    "Machine",
    "Client CSRs",
    "Node",
    "Serving CSRs",
];

/// Where a host's next step would be, in the order of [`report::STEPS`].
const CLIENT_CSR: usize = 2;
const NODE: usize = 3;
const LINK: usize = 4;
const SERVING_CSR: usize = 5;

#[component]
pub(crate) fn Hosts(props: &ViewProps) -> Html {
    let unfolded = use_state(BTreeSet::<String>::new);
    let hosts = &props.shown.report.hosts;
    let mut groups: BTreeMap<_, Vec<&HostRow>> = BTreeMap::new();
    let route = &props.route;
    use_effect_with(route.get("host").to_owned(), |_| {
        bring_into_sight("selected-host")
    });
    // Nearly every host that has only asked to join is a worker.
    let passes = |host: &&HostRow| {
        [
            ("role", host.role.as_deref().or(Some("worker"))),
            ("set", host.machine_set.as_deref()),
            ("state", Some(STATES[host.health as usize])),
        ]
        .iter()
        .all(|(key, value)| !route.has(key) || *value == Some(route.get(key)))
    };
    let sets: BTreeSet<&str> = hosts
        .iter()
        .filter_map(|host| host.machine_set.as_deref())
        .collect();
    hosts
        .iter()
        .filter(passes)
        .for_each(|host| groups.entry(group_of(host)).or_default().push(host));
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.order_by_key(|(_, hosts)| (hosts[0].health, hosts[0].role.as_deref() != Some("master")));
    let lanes = Lanes {
        props,
        prefix: shared_prefix(hosts),
        unfolded: &unfolded,
    };
    let HostCount { all, stuck } = props.shown.report.host_count();
    let listed = (hosts.len() < all).then(|| format!("{} of ", hosts.len()));
    let without_role = hosts.iter().filter(|host| host.role.is_none()).count();
    let is_filtered = ["role", "set", "state"].iter().any(|key| route.has(key));
    let in_trouble = (stuck > 0).then(|| format!(", {stuck} in trouble"));
    html! {
        <section id="hosts" class="panel">
            <h2>{"Hosts"}<span>{listed}{count(all, "host")}{in_trouble}{". Select one to see how far it got."}</span></h2>
            if hosts.is_empty() {
                {empty("No Machines, Nodes or CSRs are in the input. Add the output of `oc get nodes,csr -o json`.")}
            } else {
                if hosts.len() > 12 || is_filtered || route.get("view") == "hosts" {
                    <div class="filters">
                        {choice(route, "role", ["Role", "any"], ["master", "worker"])}
                        {choice(route, "set", ["MachineSet", "any"], sets)}
                        {choice(route, "state", ["State", "any"], STATES)}
                        if route.has("role") && without_role > 0 {
                            <small>{format!("The role of {} is unknown. Such hosts count as workers here.", count(without_role, "host"))}</small>
                        }
                    </div>
                }
                if groups.is_empty() { {empty("No host matches.")} }
                <div class="scroller"><div class="graph">
                    <div class="heads">{for COLUMNS.map(|name| html!(<span>{name}</span>))}</div>
                    {for groups.iter().map(|((is_set, name), hosts)| lanes.group(*is_set, name, hosts))}
                </div></div>
            }
        </section>
    }
}

/// Whether the host has a MachineSet, and that set's name or what it has instead.
fn group_of(host: &HostRow) -> (bool, &str) {
    match (&host.machine_set, &host.machine_state, &host.node_state) {
        (Some(set), ..) => (true, set),
        (None, None, None) => (false, "Unknown hosts"),
        _ if host.role.as_deref() == Some("master") => (false, "Control plane"),
        _ => (false, "No MachineSet"),
    }
}

/// The cluster's id at the start of every name, which tells no two apart.
fn shared_prefix(hosts: &[HostRow]) -> &str {
    let name = hosts
        .iter()
        .map(|host| host.name.as_str())
        .find(|name| name.len() > 24 && (name.contains("master-") || name.contains("worker-")));
    name.and_then(|name| Some(&name[..name.find("master-").or(name.find("worker-"))?]))
        .unwrap_or_default()
}

struct Lanes<'a> {
    props: &'a ViewProps,
    prefix: &'a str,
    unfolded: &'a UseStateHandle<BTreeSet<String>>,
}

impl Lanes<'_> {
    fn is_selected(&self, host: &HostRow) -> bool {
        let selected = self.props.route.get("host");
        !selected.is_empty()
            && (host.name == selected
                || host.node.as_deref() == Some(selected)
                || host.csrs.iter().any(|csr| csr == selected))
    }

    fn short(&self, name: &str) -> String {
        match name.strip_prefix(self.prefix) {
            Some(rest) if !self.prefix.is_empty() => format!("…{rest}"),
            _ => name.to_owned(),
        }
    }

    fn group(&self, is_set: bool, name: &str, hosts: &[&HostRow]) -> Html {
        let mut alike: BTreeMap<String, Vec<&HostRow>> = BTreeMap::new();
        hosts.iter().for_each(|host| {
            alike
                .entry(format!("{} {name} {:?}", host.health as u8, host.steps))
                .or_default()
                .push(host)
        });
        html! {
            <div class={classes!("group", is_set.then_some("owned"))}>
                <div class={if is_set { "box set" } else { "no-set" }} title={name.to_owned()}>
                    <span><b>{self.short(name)}</b><small>{count(hosts.len(), "host")}</small></span>
                </div>
                <div class="lanes">{for alike.into_iter().map(|(key, hosts)| self.alike(key, &hosts))}</div>
            </div>
        }
    }

    fn alike(&self, key: String, hosts: &[&HostRow]) -> Html {
        let is_folded = hosts.len() > ALIKE_SHOWN + 1 && !self.unfolded.contains(&key);
        let shown: Vec<_> = hosts
            .iter()
            .enumerate()
            .filter(|(index, host)| !is_folded || *index < ALIKE_SHOWN || self.is_selected(host))
            .collect();
        let unfolded = self.unfolded.clone();
        let onclick =
            move |_| unfolded.set(unfolded.iter().cloned().chain([key.clone()]).collect());
        html! {
            <>
                {for shown.iter().map(|(_, host)| self.lane(host))}
                if is_folded {
                    <div class="host"><button class="small fold" {onclick}>{format!("{} more like these", hosts.len() - shown.len())}</button></div>
                }
            </>
        }
    }

    fn lane(&self, host: &HostRow) -> Html {
        let is_selected = self.is_selected(host);
        let key = if host.name.is_empty() {
            host.csrs.first().map_or("", String::as_str)
        } else {
            &host.name
        };
        let route: Route = self
            .props
            .route
            .with("host", if is_selected { "" } else { key });
        let step = |index: usize| host.steps.get(index).copied().unwrap_or(Step::Unknown);
        // The edge into a box is broken if the host stopped at any step since the box before.
        let edge = |steps: &[usize]| {
            let all: Vec<Step> = steps.iter().map(|&index| step(index)).collect();
            let class = match all.last() {
                _ if all.contains(&Step::Stopped) => "broken",
                Some(Step::Done) => "made",
                Some(Step::Unknown) => "unseen",
                _ => "absent",
            };
            html!(<span class={classes!("edge", class)}>{(class == "broken").then(|| trouble(host).icon())}</span>)
        };
        let link = host
            .machine_state
            .as_ref()
            .zip(host.node_state.as_ref())
            .map(|_| step(LINK) == Step::Done);
        let awaits_serving = host
            .requests
            .iter()
            .any(|csr| csr.kind == CsrKind::Serving && csr.state == CsrState::Pending);
        html! {
            <div class={classes!("host", is_selected.then_some("selected"))} id={is_selected.then_some("selected-host")}>
                <a class="lane" href={route.href()} aria-expanded={is_selected.to_string()}>
                    {self.machine(host)}
                    {if host.machine_state.is_some() { edge(&[1, CLIENT_CSR]) } else { html!(<span />) }}
                    {csrs(host, CsrKind::Client, step(CLIENT_CSR))}
                    {edge(&[NODE])}
                    {self.node(host)}
                    {edge(if awaits_serving { &[NODE] } else { &[SERVING_CSR] })}
                    {csrs(host, CsrKind::Serving, step(SERVING_CSR))}
                    {link.map(node_ref)}
                </a>
                {is_selected.then(|| detail(host, self.props))}
            </div>
        }
    }

    fn machine(&self, host: &HostRow) -> Html {
        let Some(machine) = &host.machine_state else {
            return absent(
                if self.props.shown.report.counts.machines.is_some()
                    || self.props.shown.report.cluster.install.is_some()
                {
                    "no Machine"
                } else {
                    "not in the input"
                },
                false,
            );
        };
        let age = self
            .props
            .shown
            .report
            .cluster
            .gathered
            .zip(machine.created)
            .map(|(now, created)| now.since(created));
        let how_long = match age {
            Some(seconds) if !machine.linked => format!(" · {}", duration(seconds)),
            _ => String::new(),
        };
        let mark = if machine.linked && Phase::parse(&machine.phase) == Phase::Running {
            Mark::Good
        } else {
            trouble(host)
        };
        named(
            mark,
            &self.short(&host.name),
            &host.name,
            &format!("{}{how_long}", machine.phase),
        )
    }

    fn node(&self, host: &HostRow) -> Html {
        let (Some(name), Some(node)) = (&host.node, &host.node_state) else {
            let asked = (host.machine_state.is_none() && !host.name.is_empty())
                .then(|| format!("no Node {}", self.short(&host.name)));
            let is_missing =
                host.health != Health::Fine && host.steps.get(NODE) != Some(&Step::Done);
            return absent(
                &asked.unwrap_or_else(|| {
                    if is_missing {
                        "no Node"
                    } else {
                        "not in the input"
                    }
                    .to_owned()
                }),
                is_missing,
            );
        };
        let state = format!(
            "{}{}",
            if node.ready { "Ready" } else { "NotReady" },
            if node.cordoned { ", cordoned" } else { "" }
        );
        let is_own_trouble =
            !node.ready || (host.health != Health::Fine && !host.steps.contains(&Step::Stopped));
        named(
            if is_own_trouble {
                trouble(host)
            } else {
                Mark::Good
            },
            &self.short(name),
            name,
            &state,
        )
    }
}

fn node_ref(is_linked: bool) -> Html {
    let label = if is_linked { "nodeRef" } else { "not linked" };
    html!(<span class={classes!("node-ref", (!is_linked).then_some("broken"))}><small>{label}</small></span>)
}

fn trouble(host: &HostRow) -> Mark {
    if host.health == Health::Stuck {
        Mark::Bad
    } else {
        Mark::Waiting
    }
}

fn named(mark: Mark, label: &str, whole: &str, state: &str) -> Html {
    html!(<span class={classes!("box", mark.class())} title={whole.to_owned()}>{mark.icon()}<span><b>{label}</b><small>{state}</small></span></span>)
}

fn absent(text: &str, is_missing: bool) -> Html {
    html!(<span class={classes!("box", "hollow", is_missing.then_some("missing"))} title={text.to_owned()}><span><small>{text}</small></span></span>)
}

fn csrs(host: &HostRow, kind: CsrKind, step: Step) -> Html {
    let all: Vec<_> = host
        .requests
        .iter()
        .filter(|csr| csr.kind == kind)
        .collect();
    let Some(newest) = all.last() else {
        return absent(
            if matches!(step, Step::Done | Step::Unknown) {
                "none kept"
            } else {
                "no CSR"
            },
            kind == CsrKind::Client && step != Step::Done && step != Step::Unknown,
        );
    };
    let pending = host.pending[usize::from(kind == CsrKind::Serving)];
    let (mark, state) = match newest.state {
        CsrState::Approved => (Mark::Good, "Approved".to_owned()),
        CsrState::Pending => (
            if host.checks.is_empty() {
                Mark::Unknown
            } else {
                trouble(host)
            },
            format!("{pending} Pending"),
        ),
        state => (Mark::Bad, format!("{state:?}")),
    };
    named(mark, &newest.name, &newest.name, &state)
}
