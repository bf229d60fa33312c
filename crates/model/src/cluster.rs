//! One cluster at one time.

use std::collections::{BTreeMap, BTreeSet};

use crate::text::time::{Seconds, Time};
use serde::{Deserialize, Serialize};

use super::*;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cluster {
    pub nodes: Objects<Node>,
    pub machines: Objects<Machine>,
    pub machine_sets: Objects<MachineSet>,
    pub csrs: Objects<Csr>,
    pub operators: Objects<Operator>,
    pub versions: Objects<ClusterVersion>,
    pub infrastructures: Objects<Infrastructure>,
    pub pools: Objects<Pool>,
    pub pods: Objects<Pod>,
    /// Whether there were more failing pods than are kept.
    pub has_lost_troubled_pods: bool,
    pub resources: Objects<Resource>,
    pub config_maps: Objects<ConfigMap>,
    /// By name only.
    pub secrets: Objects<ConfigMap>,
    pub leases: Objects<Lease>,
    pub bundles: Objects<Bundle>,
    pub install_config: Option<InstallConfig>,
    pub events: Vec<Event>,
    pub logs: Vec<Log>,
    pub transitions: Vec<Transition>,
    pub layouts: BTreeSet<Layout>,
    /// Whether it is Kubernetes without OpenShift. Known only once the gather is assembled.
    pub is_plain_kubernetes: bool,
    /// Whether anything in the input is OpenShift's own. A few pasted lines may show neither this nor the opposite.
    pub is_openshift: bool,
    pub id: Option<String>,
    /// When the collector says it ran.
    pub stamped: Option<Time>,
    /// The newest time of anything that ticks by itself: heartbeats, leases, events and logs.
    pub last_tick: Option<Time>,
}

impl Cluster {
    /// Adds the facts of another part of the same gather, which was given in `round`.
    pub fn merge(&mut self, other: Self, round: Round) {
        fn append<T>(all: &mut Vec<T>, more: Vec<T>) {
            if all.is_empty() {
                *all = more
            } else {
                all.extend(more)
            }
        }
        macro_rules! merge {
            ($($kind:ident),*) => { $(self.$kind.merge(other.$kind, round);)* };
        }
        merge!(
            nodes,
            machines,
            machine_sets,
            csrs,
            operators,
            versions,
            infrastructures,
            pools
        );
        self.adding_pods(|cluster| cluster.pods.merge(other.pods, round));
        self.has_lost_troubled_pods |= other.has_lost_troubled_pods;
        merge!(resources, config_maps, secrets, leases, bundles);
        self.install_config = self.install_config.take().or(other.install_config);
        append(&mut self.events, other.events);
        append(&mut self.logs, other.logs);
        append(&mut self.transitions, other.transitions);
        self.layouts.extend(other.layouts);
        self.id = self.id.take().or(other.id);
        self.stamped = self.stamped.max(other.stamped);
        self.last_tick = self.last_tick.max(other.last_tick);
    }

    /// Drops the objects of any kind that pass the test.
    pub fn forget(&mut self, is_forgotten: impl Fn(&Meta) -> bool) {
        macro_rules! forget {
            ($($kind:ident),*) => { $(self.$kind.forget(|one| is_forgotten(one.meta()));)* };
        }
        forget!(
            nodes,
            machines,
            machine_sets,
            csrs,
            operators,
            versions,
            infrastructures
        );
        forget!(
            pools,
            pods,
            resources,
            config_maps,
            secrets,
            leases,
            bundles
        );
    }

    pub fn add_pod(&mut self, pod: Pod) {
        self.adding_pods(|cluster| cluster.pods.insert(pod));
    }

    /// A copy with only what is [central](is_central).
    pub fn central_part(&self) -> Self {
        fn central<T: Object + Clone>(all: &Objects<T>) -> Objects<T> {
            all.copy_of(|one| is_central(one.meta().namespace()))
        }
        let logs = self
            .logs
            .iter()
            .filter(|log| log.source.namespace.as_deref().is_none_or(is_central));
        Self {
            nodes: self.nodes.clone(),
            machines: self.machines.clone(),
            machine_sets: self.machine_sets.clone(),
            csrs: self.csrs.clone(),
            operators: self.operators.clone(),
            versions: self.versions.clone(),
            infrastructures: self.infrastructures.clone(),
            pools: self.pools.clone(),
            pods: central(&self.pods),
            resources: central(&self.resources),
            config_maps: central(&self.config_maps),
            secrets: central(&self.secrets),
            leases: central(&self.leases),
            bundles: central(&self.bundles),
            install_config: self.install_config.clone(),
            events: self
                .events
                .iter()
                .filter(|event| is_central(&event.namespace))
                .cloned()
                .collect(),
            logs: logs.cloned().collect(),
            transitions: Vec::new(),
            layouts: self.layouts.clone(),
            id: self.id.clone(),
            ..*self
        }
    }

    /// A file of objects of this kind was damaged. It matters for the kinds whose absence is a fault.
    pub fn note_loss(&mut self, kind: Kind) {
        match kind {
            Kind::Node => self.nodes.note_loss(),
            Kind::Machine => self.machines.note_loss(),
            _ => {}
        }
    }

    pub fn tick(&mut self, time: Option<Time>) {
        self.last_tick = self.last_tick.max(time);
    }

    /// The gather's time, from which all ages count.
    pub fn now(&self) -> Option<Time> {
        self.stamped.or(self.last_tick)
    }

    pub fn age(&self, when: When) -> Option<Seconds> {
        when.ago
            .or_else(|| Some(self.now()?.since(when.at?).max(0)))
    }

    pub fn time(&self, when: When) -> Option<Time> {
        when.at.or_else(|| Some(self.now()?.plus(-when.ago?)))
    }

    pub fn line_age(&self, line: &LogLine) -> Option<Seconds> {
        self.age(line.time?.resolve(self.now()).into())
    }

    /// Whether a collector gathered it, rather than a person picking out what looked wrong.
    pub fn has_collector(&self) -> bool {
        self.layouts.iter().any(|layout| *layout != Layout::Loose)
    }

    /// Whether any of it is from a [dump](Layout::is_dump).
    pub fn has_dump(&self) -> bool {
        self.layouts.iter().any(|layout| layout.is_dump())
    }

    /// Whether the operators are a whole list, rather than those that someone picked out. Every cluster has these.
    pub fn shows_all_operators(&self) -> bool {
        let is_listed = |name: &&str| {
            self.operators
                .get(name)
                .is_some_and(|one| one.meta.fidelity > Fidelity::Mentioned)
        };
        ["dns", "kube-apiserver", "monitoring", "network"]
            .iter()
            .all(is_listed)
    }

    /// How many running platform pods have no log, and how many there are, if that is most of them.
    pub fn pods_lacking_logs(&self) -> Option<(usize, usize)> {
        let logged: BTreeSet<&str> = self
            .logs
            .iter()
            .filter_map(|log| log.source.pod.as_deref())
            .collect();
        let running = self.pods.iter().filter(|pod| {
            pod.phase.text == "Running" && is_platform_namespace(pod.meta.namespace())
        });
        let (lacking, all) = (
            running
                .clone()
                .filter(|pod| !logged.contains(&*pod.meta.name))
                .count(),
            running.count(),
        );
        (lacking * 2 > all).then_some((lacking, all))
    }

    pub fn pod(&self, id: &ObjectRef) -> Option<&Pod> {
        self.pods
            .get(&format!("{}/{}", id.namespace(), id.name))
            .filter(|_| id.kind.is(Kind::Pod))
    }

    pub fn version(&self) -> Option<&ClusterVersion> {
        self.versions.iter().next()
    }

    pub fn infrastructure(&self) -> Option<&Infrastructure> {
        self.infrastructures.iter().next()
    }

    /// The installer's marker ConfigMap, with the install method that it proves.
    pub fn install_marker(&self) -> Option<(Install, &ConfigMap)> {
        let marker = |name: &str| self.config_maps.get(&format!("openshift-config/{name}"));
        let ipi = marker("openshift-install").map(|marker| (Install::Ipi, marker));
        ipi.or_else(|| marker("openshift-install-manifests").map(|marker| (Install::Upi, marker)))
    }

    pub fn install(&self) -> Option<Install> {
        self.install_marker().map(|(install, _)| install)
    }

    pub fn platform(&self) -> Option<Platform> {
        let stated = self
            .infrastructure()
            .and_then(|infrastructure| infrastructure.platform.clone());
        stated
            .or_else(|| self.install_config.as_ref()?.platform.clone())
            .or_else(|| {
                self.machines
                    .iter()
                    .find_map(|machine| Platform::recognise(machine.provider_kind.as_ref()?))
            })
    }

    pub fn is_on(&self, platform: &str) -> bool {
        self.platform().is_some_and(|known| known.is(platform))
    }

    /// The version that the cluster runs or is heading for. Failing all else, the installer's.
    pub fn version_name(&self) -> Option<&str> {
        let of_operators = || {
            let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
            self.operators
                .iter()
                .filter_map(|one| one.version.as_deref())
                .for_each(|name| *votes.entry(name).or_default() += 1);
            votes
                .into_iter()
                .max_by_key(|(_, votes)| *votes)
                .map(|(name, _)| name)
        };
        let of_installer = || {
            Some(
                self.install_marker()?
                    .1
                    .data
                    .get("version")?
                    .text
                    .trim_start_matches('v'),
            )
        };
        let stated = self
            .version()
            .and_then(|version| version.desired.as_deref());
        let of_config_maps = || {
            self.os_image_version()
                .into_iter()
                .chain(of_installer())
                .find(|name| Release::parse(name).is_some())
        };
        stated.or_else(of_operators).or_else(of_config_maps)
    }

    pub fn os_image_version(&self) -> Option<&str> {
        Some(
            &self
                .config_maps
                .get(ConfigMap::OS_IMAGE)?
                .data
                .get("releaseVersion")?
                .text,
        )
    }

    /// The release of OpenShift. A kubelet's version tells it only if something else shows that it is OpenShift.
    pub fn release(&self) -> Option<Release> {
        if !self.is_openshift {
            return self.version_name().and_then(Release::parse);
        }
        let of_kubelets = || {
            self.nodes
                .iter()
                .filter_map(|node| Release::of_kubelet(node.kubelet_version.as_ref()?))
                .max()
        };
        self.version_name()
            .and_then(Release::parse)
            .or_else(of_kubelets)
    }
}
