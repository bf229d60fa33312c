//! What a member's path says about it: which collection it belongs to, and what it holds.

use model::{CLUSTER_API, Kind, Layout, LogSource, Run};

use super::{collector_log, dumps, origin::given_name};

#[derive(Debug, PartialEq, Eq)]
pub struct Route<'a> {
    pub layout: Layout,
    /// The start of the path that all files of the collection share.
    pub root: &'a str,
    pub content: Content<'a>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Content<'a> {
    Objects {
        kind: Kind,
        namespace: Option<&'a str>,
        /// Whether the file lists every object of its kind there.
        is_list: bool,
    },
    Log(LogSource),
    /// One key of a ConfigMap, as Insights stores it.
    ConfigMapKey {
        namespace: &'a str,
        name: &'a str,
        key: &'a str,
    },
    /// What a support bundle's collector could not list.
    CollectorErrors,
    KubernetesVersion,
    /// Any file of a `kubectl cluster-info dump`.
    ClusterInfo,
    MinikubeLogs,
    Audit,
    /// An API server's table of priority levels.
    Priorities {
        server: &'a str,
    },
    /// The output of a command in this host's sosreport.
    HostStatus {
        node: &'a str,
    },
    Timestamp,
    /// What `oc adm must-gather` logged of its own run.
    CollectorLog,
    ClusterId,
    Intervals,
    /// The path does not say. The content will.
    Unknown,
    /// Of no use to any rule.
    Skip,
}

pub fn route(path: &str) -> Route<'_> {
    // Only the path within the innermost archive follows a layout.
    let inner = memchr::memrchr_iter(b'!', path.as_bytes())
        .find(|&at| path[at..].starts_with("!/"))
        .map_or(0, |at| at + 2);
    let mut parts: Vec<&str> = Vec::with_capacity(16);
    parts.extend(path[inner..].split('/'));
    parts[0] = given_name(parts[0]);
    let at = |layout: Layout, index: usize, content| {
        let length: usize = path[inner..]
            .split('/')
            .take(index)
            .map(|part| part.len() + 1)
            .sum();
        Route {
            layout,
            root: &path[..inner + length],
            content,
        }
    };
    let last = parts.len() - 1;
    if parts[last].starts_with("._") || parts[last] == ".DS_Store" || parts.contains(&"__MACOSX") {
        return at(Layout::Loose, last, Content::Skip);
    }
    if let Some((layout, index, content)) = dumps::route(&parts) {
        return at(layout, index, content);
    }
    type Reader = for<'a> fn(&[&'a str]) -> Option<Content<'a>>;
    let layouts: [(Layout, Reader); 4] = [
        (Layout::MustGather, must_gather),
        (Layout::Insights, insights),
        (Layout::InstallerBundle, installer_bundle),
        (Layout::CiArtifacts, ci_artifacts),
    ];
    let mut readings = (0..=last).filter_map(|index| {
        layouts
            .iter()
            .find_map(|(layout, read)| Some((index, at(*layout, index, read(&parts[index..])?))))
    });
    let as_loose = || at(Layout::Loose, last, loose(&parts));
    match readings.next() {
        // A folder named `namespaces` may be the user's own, with a gather or other files below it.
        Some((index, skipped))
            if parts[index] == "namespaces" && skipped.content == Content::Skip =>
        {
            let below = readings
                .map(|(_, route)| route)
                .find(|route| route.content != Content::Skip);
            below.unwrap_or_else(|| {
                if is_foreign_to_namespaces(&parts[index..]) {
                    as_loose()
                } else {
                    skipped
                }
            })
        }
        Some((_, route)) => route,
        None => as_loose(),
    }
}

/// Whether it is an archive or CI's JSON. A gather's `namespaces` has only YAML, and its pods' files.
fn is_foreign_to_namespaces(parts: &[&str]) -> bool {
    let endings = [
        ".tar", ".tgz", ".gz", ".xz", ".zst", ".bz2", ".zip", ".json",
    ];
    !parts.contains(&"pods")
        && endings
            .iter()
            .any(|ending| parts[parts.len() - 1].ends_with(ending))
}

/// Whether a member may hold Kubernetes objects of some kind.
pub(crate) fn may_hold_objects(path: &str) -> bool {
    let is_other_data =
        |part: &str| matches!(part, "monitoring" | "etcd_info") || part.contains("e2e-");
    let name = path.trim_end_matches(".gz");
    let is_data = [".yaml", ".yml", ".json"]
        .iter()
        .any(|ending| name.ends_with(ending))
        && !path.contains("/._");
    is_data
        && (path.contains("namespaces/")
            || path.contains("cluster-resources/")
            || !path.split('/').any(is_other_data))
}

fn objects<'a>(
    word: &str,
    group: Option<&str>,
    namespace: Option<&'a str>,
    is_list: bool,
) -> Content<'a> {
    Kind::of_word(word, group).map_or(Content::Skip, |kind| Content::Objects {
        kind,
        namespace,
        is_list,
    })
}

fn one(kind: Kind, namespace: Option<&str>) -> Content<'_> {
    Content::Objects {
        kind,
        namespace,
        is_list: false,
    }
}

pub(crate) fn pod_log<'a>(namespace: &str, pod: &str, container: &str, run: Run) -> Content<'a> {
    let [namespace, pod, container] = [namespace, pod, container].map(|name| Some(name.to_owned()));
    Content::Log(LogSource {
        namespace,
        pod,
        container,
        run,
        ..LogSource::default()
    })
}

pub fn journal<'a>(unit: &str, node: Option<&str>) -> Content<'a> {
    Content::Log(LogSource {
        container: Some(unit.to_owned()),
        node: node.map(str::to_owned),
        ..LogSource::default()
    })
}

fn stem(file: &str) -> &str {
    [".gz", ".yaml", ".json", ".log"]
        .iter()
        .fold(file, |file, ending| {
            file.strip_suffix(ending).unwrap_or(file)
        })
}

fn run_of(file: &str) -> Run {
    if file.contains("previous") {
        Run::Previous
    } else {
        Run::Current
    }
}

fn must_gather<'a>(parts: &[&'a str]) -> Option<Content<'a>> {
    Some(match *parts {
        ["cluster-scoped-resources", group, file] => objects(stem(file), Some(group), None, true),
        ["cluster-scoped-resources", group, plural, _] => objects(plural, Some(group), None, false),
        [
            "namespaces",
            namespace,
            "pods",
            pod,
            container,
            _,
            "logs",
            file,
        ] => pod_log(namespace, pod, container, run_of(file)),
        [
            "namespaces",
            namespace,
            "pods",
            pod,
            container,
            _,
            "logs",
            "rotated",
            _,
        ] => pod_log(namespace, pod, container, Run::Rotated),
        [
            "namespaces",
            _,
            "pods",
            server,
            ..,
            "api_priority_and_fairness",
            "priority_levels",
        ] => Content::Priorities { server },
        [
            "namespaces",
            CLUSTER_API,
            "cluster.x-k8s.io",
            plural,
            ref file @ ..,
        ] if file.len() < 2 && plural.starts_with("machine") => {
            objects(stem(plural), None, Some(CLUSTER_API), file.is_empty())
        }
        ["namespaces", namespace, "core", "pods", "logs", file] => {
            dumps::hypershift::content(namespace, file).unwrap_or(Content::Skip)
        }
        ["namespaces", namespace, "pods", _, _] => one(Kind::Pod, Some(namespace)),
        ["namespaces", namespace, group, file] => {
            objects(stem(file), Some(group), Some(namespace), true)
        }
        ["namespaces", namespace, group, plural, _] => {
            objects(plural, Some(group), Some(namespace), false)
        }
        ["host_service_logs", _, file] => journal(stem(file).trim_end_matches("_service"), None),
        ["nodes", node, file] if file.contains("_logs_") => {
            journal(stem(file).rsplit('_').next()?, Some(node))
        }
        ["nodes", node, "dmesg" | "dmesg.gz"] => journal("kernel", Some(node)),
        ["audit_logs", _, file] if file.contains("audit") && file.contains(".log") => {
            Content::Audit
        }
        ["timestamp"] => Content::Timestamp,
        [file] if collector_log::is_named(file) => Content::CollectorLog,
        [
            "cluster-scoped-resources" | "namespaces" | "host_service_logs",
            _,
            ..,
        ]
        | [
            "audit_logs"
            | "etcd_info"
            | "network_logs"
            | "machine_config_ondisk"
            | "static-pods"
            | "pod_network_connectivity_check",
            _,
            ..,
        ]
        | ["monitoring", "prometheus" | "alertmanager", _, ..] => Content::Skip,
        _ => return None,
    })
}

fn insights<'a>(parts: &[&'a str]) -> Option<Content<'a>> {
    let is_json = parts.last()?.ends_with(".json");
    Some(match *parts {
        ["config", "id"] => Content::ClusterId,
        ["config", "version.json"] => one(Kind::Version, None),
        ["config", "infrastructure.json"] => one(Kind::Infrastructure, None),
        ["config", "node", "logs", file] => journal("kubelet", Some(stem(file))),
        ["config", "configmaps", namespace, name, key] => Content::ConfigMapKey {
            namespace,
            name,
            key,
        },
        ["config", "pod", namespace, "logs", pod, file] => pod_log(
            namespace,
            pod,
            stem(file)
                .trim_end_matches("_current")
                .trim_end_matches("_previous"),
            run_of(file),
        ),
        [
            "config",
            word @ ("clusteroperator"
            | "node"
            | "machineconfigpools"
            | "certificatesigningrequests"),
            _,
        ] if is_json => objects(word, None, None, false),
        ["config", word @ ("machines" | "pod"), namespace, _]
        | [word @ "machinesets", namespace, _]
            if is_json =>
        {
            objects(word, None, Some(namespace), false)
        }
        ["events", file] if is_json => one(Kind::Event, Some(stem(file))),
        [
            "config",
            "clusteroperator" | "machineconfigs" | "crd" | "pdbs",
            _,
            ..,
        ]
        | ["insights-operator", "gathers.json"] => Content::Skip,
        _ => return None,
    })
}

fn installer_bundle<'a>(parts: &[&'a str]) -> Option<Content<'a>> {
    let container = |file: &'a str| {
        stem(file)
            .rsplit_once('-')
            .map_or(stem(file), |(name, _)| name)
    };
    Some(match *parts {
        ["bootstrap", "journals", file] => journal(stem(file), Some("bootstrap")),
        ["control-plane", host, "journals", file] => journal(stem(file), Some(host)),
        ["bootstrap", "containers" | "pods", file] if file.ends_with(".log") => {
            journal(container(file), Some("bootstrap"))
        }
        ["control-plane", host, "containers", file] if file.ends_with(".log") => {
            journal(container(file), Some(host))
        }
        ["serial", file] if file.ends_with(".log") => {
            journal("console", Some(stem(file).trim_end_matches("-serial")))
        }
        ["resources", file]
            if file.ends_with(".json") && Kind::of_word(stem(file), None).is_some() =>
        {
            objects(stem(file), None, None, true)
        }
        ["bootstrap", "containers" | "pods" | "services", ..]
        | ["control-plane", _, "containers" | "unit-status", ..] => Content::Skip,
        ["rendered-assets" | "unit-status", _, ..] => Content::Skip,
        _ => return None,
    })
}

fn ci_artifacts<'a>(parts: &[&'a str]) -> Option<Content<'a>> {
    match *parts {
        ["pods", file] => flat_pod_log(file),
        ["nodes", node, file] if file.starts_with("journal") => {
            Some(journal("journal", Some(node)))
        }
        ["nodes", _, "heap" | "audit" | "audit.gz"]
        | ["metrics", "prometheus.tar.gz" | "prometheus.tar"] => Some(Content::Skip),
        _ => None,
    }
}

/// `<namespace>_<pod>_<container>[_previous].log[.gz]`
fn flat_pod_log<'a>(file: &str) -> Option<Content<'a>> {
    let name = file.trim_end_matches(".gz").strip_suffix(".log")?;
    match name.split('_').collect::<Vec<_>>()[..] {
        [namespace, pod, container] => Some(pod_log(namespace, pod, container, Run::Current)),
        [namespace, pod, container, "previous"] => {
            Some(pod_log(namespace, pod, container, Run::Previous))
        }
        _ => None,
    }
}

fn loose<'a>(parts: &[&'a str]) -> Content<'a> {
    let file = parts[parts.len() - 1];
    if ["e2e-timelines", "e2e-intervals", "e2e-events"]
        .iter()
        .any(|start| file.starts_with(start))
    {
        return if file.contains(".json") {
            Content::Intervals
        } else {
            Content::Skip
        };
    }
    match flat_pod_log(file) {
        Some(Content::Log(source)) if file.starts_with("openshift-") => Content::Log(LogSource {
            pasted: true,
            ..source
        }),
        _ => Content::Unknown,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_root_is_found_at_any_depth() {
        let found = route("case.zip!/mg/image/namespaces/ns/machine.openshift.io/machines/a.yaml");
        assert_eq!(
            (found.layout, found.root),
            (Layout::MustGather, "case.zip!/mg/image/")
        );
        assert_eq!(found.content, one(Kind::Machine, Some("ns")));
        assert_eq!(route("cluster-scoped-resources/core/nodes/a.yaml").root, "");
    }

    #[test]
    fn a_kind_of_another_group_is_skipped() {
        assert_eq!(
            route("cluster-scoped-resources/config.openshift.io/nodes/cluster.yaml").content,
            Content::Skip
        );
        assert_eq!(
            route("namespaces/ns/cluster.x-k8s.io/machines/a.yaml").content,
            Content::Skip
        );
    }
}
