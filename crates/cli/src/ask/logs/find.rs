//! Which files hold the logs that are asked for.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use diagnose::join::relations::Selector;
use model::{Kind, Layout, LogSource, ObjectRef, Run, text::words::shell};
use session::query::{library::Library, resource::Resource};

use super::arguments::Logs;
use crate::ask::{
    context::Context,
    select::{self, IfAbsent, Selectors, Within},
};

/// One container's or unit's log.
pub(super) struct Log {
    /// `pod/cart-1/web`.
    pub name: String,
    /// The oldest first.
    pub files: Vec<usize>,
    /// Set for a journal that has the lines of other hosts too.
    pub host: Option<String>,
    /// Set if its file holds other things too.
    pub section: Option<Section>,
    pub needs_prefix: bool,
}

pub(super) enum Section {
    /// In a `kubectl cluster-info dump`, the line with which the log starts.
    Below(String),
    /// In a transcript, counted from 0.
    Lines(Range<u64>),
}

pub(super) fn logs(asked: &Logs, context: &mut Context) -> Result<Vec<Log>, String> {
    let target = &context
        .out
        .real(asked.target.as_deref().unwrap_or_default());
    let (word, name) = target.split_once('/').unwrap_or(("pod", target));
    let resource = select::resource(context.objects(), word)?;
    let container = asked.container.as_deref().or(asked.second_word.as_deref());
    if resource.kind.is(Kind::Node) {
        let is_asked = |source: &LogSource| {
            source.node.as_deref() == Some(name)
                && container.is_none_or(|unit| source.is(unit.trim_end_matches(".service")))
        };
        let pasted = pasted(&context.explorer.library, is_asked);
        if !pasted.is_empty() {
            return Ok(pasted);
        }
        return journals(&context.explorer.library, name, container);
    }
    let mut logs = Vec::new();
    for pod in pods(asked, context, &resource, name)? {
        let files = files_of(&context.explorer.library, &asked.namespace, &pod);
        let is_asked = |source: &LogSource| {
            is_of_pod(source, &asked.namespace, &pod)
                && (source.run == Run::Previous) == asked.previous
                && container.is_none_or(|name| source.container.is_none() || source.is(name))
        };
        let mut pasted = pasted(&context.explorer.library, is_asked);
        if files.is_empty() && !pasted.is_empty() {
            if !asked.all_containers {
                pasted.truncate(1);
            }
            logs.append(&mut pasted);
            continue;
        }
        let containers = match containers(asked, container, context, &pod, &files) {
            Ok(containers) => containers,
            Err(error) => {
                context.out.fail(&error);
                continue;
            }
        };
        if containers.is_empty() {
            context
                .out
                .fail(&format!("error: the log of pod {pod} was not collected"));
        }
        for container in containers {
            if !asked.previous
                && let Some(file) = dump_file(context, &asked.namespace, &pod, &files)
            {
                let section = Some(Section::Below(format!(
                    "==== START logs for container {container} of pod {}/{pod} ====",
                    asked.namespace
                )));
                logs.push(Log {
                    name: format!("pod/{pod}/{container}"),
                    files: vec![file],
                    host: None,
                    section,
                    needs_prefix: false,
                });
                continue;
            }
            match runs(asked, &context.explorer.library, &files, [&pod, &container]) {
                Ok(files) => logs.push(Log {
                    name: format!("pod/{pod}/{container}"),
                    files,
                    host: None,
                    section: None,
                    needs_prefix: false,
                }),
                Err(error) if asked.all_containers => context.out.note(&error),
                Err(error) => context.out.fail(&error),
            }
        }
    }
    if logs.is_empty() && asked.all_containers {
        context.out.fail_silently();
    }
    Ok(logs)
}

/// A transcript may not say which namespace a pod is in.
fn is_of_pod(source: &LogSource, namespace: &str, pod: &str) -> bool {
    source.pod.as_deref() == Some(pod)
        && source
            .namespace
            .as_deref()
            .is_none_or(|own| own == namespace)
}

/// The logs in transcripts that `is_asked` picks. Of one that was printed twice, the later copy.
fn pasted(library: &Library, is_asked: impl Fn(&LogSource) -> bool) -> Vec<Log> {
    let mut logs = BTreeMap::new();
    for section in library
        .store
        .log_sections
        .iter()
        .filter(|one| is_asked(&one.source))
    {
        let (source, lines) = (&section.source, &section.lines);
        let is_its_file = |file: &usize| {
            library.path(*file) == &*section.file.path
                && library.origin(*file) == &*section.file.origin
        };
        let (kind, owner) = match &source.pod {
            Some(pod) => ("pod", Some(pod.as_str())),
            None => ("node", source.node.as_deref()),
        };
        let parts: Vec<&str> = [Some(kind), owner, source.container.as_deref()]
            .into_iter()
            .flatten()
            .collect();
        let log = Log {
            name: parts.join("/"),
            files: (0..library.count()).filter(is_its_file).collect(),
            host: None,
            section: Some(Section::Lines(
                u64::from(lines.start) - 1..u64::from(lines.end) - 1,
            )),
            needs_prefix: false,
        };
        logs.insert(&source.container, log);
    }
    logs.into_values().collect()
}

/// In a `cluster-info dump`: the pod's `logs.txt`, or else the one file that holds the whole dump.
fn dump_file(
    context: &Context,
    namespace: &str,
    pod: &str,
    files: &[(usize, LogSource)],
) -> Option<usize> {
    let library = &context.explorer.library;
    if !library.layouts.contains(&Layout::ClusterInfo) {
        return None;
    }
    let own = files
        .iter()
        .map(|(file, _)| *file)
        .find(|&file| library.path(file).ends_with("/logs.txt"));
    if own.is_some() || library.count() != 1 {
        return own;
    }
    let pod = context
        .objects()
        .find(&ObjectRef::new(Kind::Pod, namespace, pod))?;
    library.find(&pod.file().path)
}

fn within(asked: &Logs) -> Within {
    Within {
        namespace: asked.namespace.clone(),
        all_namespaces: false,
    }
}

fn pods(
    asked: &Logs,
    context: &mut Context,
    resource: &Resource,
    name: &str,
) -> Result<Vec<String>, String> {
    let (objects, library) = (context.objects(), &context.explorer.library);
    let all_pods = || within(asked).objects(objects, &select::resource(objects, "pods")?);
    let selected = |selectors: Selectors, context: &Context| {
        Ok::<_, String>(
            selectors
                .select(context, all_pods()?)
                .iter()
                .map(|pod| pod.name().to_owned())
                .collect::<Vec<_>>(),
        )
    };
    if let Some(labels) = &asked.selector {
        let pods = selected(Selectors::of(Some(labels), None)?, context)?;
        if pods.is_empty() {
            context
                .out
                .note(&within(asked).none_found("resources", true));
        }
        return Ok(pods);
    }
    // A log may have been collected without its pod.
    let mut sections = library.store.log_sections.iter();
    let has_log = !files_of(library, &asked.namespace, name).is_empty()
        || sections.any(|section| is_of_pod(&section.source, &asked.namespace, name));
    if resource.kind.is(Kind::Pod) && has_log {
        return Ok(vec![name.to_owned()]);
    }
    let found = select::named(
        &within(asked).objects(objects, resource)?,
        resource,
        name,
        IfAbsent::Fail,
    )?;
    if resource.kind.is(Kind::Pod) {
        return Ok(vec![name.to_owned()]);
    }
    let mut selector = None;
    objects.read(&found, &mut |_, workload, _| {
        selector = Selector::stated(workload.at("spec.selector"))
    });
    let selector = selector.ok_or_else(|| {
        format!(
            "error: {}/{name} selects no pods, so it has no log",
            resource.singular_in_full()
        )
    })?;
    let mut pods = selected(Selectors::of_labels(selector), context)?;
    let with_a_log = pods
        .iter()
        .position(|pod| !files_of(library, &asked.namespace, pod).is_empty());
    match pods.len() {
        0 => Err(format!(
            "error: {}/{name} has no pods",
            resource.singular_in_full()
        )),
        several @ 2.. if !asked.all_pods => {
            let pod = pods.swap_remove(with_a_log.unwrap_or(0));
            context
                .out
                .note(&format!("Found {several} pods, using pod/{pod}"));
            Ok(vec![pod])
        }
        _ => Ok(pods),
    }
}

fn files_of(library: &Library, namespace: &str, pod: &str) -> Vec<(usize, LogSource)> {
    let is_its = |source: &LogSource| {
        source.pod.as_deref() == Some(pod) && source.namespace.as_deref() == Some(namespace)
    };
    library
        .logs_even_empty(pod)
        .filter(|(_, source)| is_its(source))
        .collect()
}

fn containers(
    asked: &Logs,
    named: Option<&str>,
    context: &mut Context,
    pod: &str,
    files: &[(usize, LogSource)],
) -> Result<Vec<String>, String> {
    let stored = context
        .objects()
        .find(&ObjectRef::new(Kind::Pod, &asked.namespace, pod));
    let (mut all, mut default) = (Vec::new(), None);
    context.objects().read(stored.as_slice(), &mut |_, pod, _| {
        let names = |key: &str| {
            pod.get("spec")
                .get(key)
                .items()
                .filter_map(|container| container.get("name").string())
                .collect::<Vec<_>>()
        };
        all = [
            names("initContainers"),
            names("containers"),
            names("ephemeralContainers"),
        ]
        .concat();
        let annotated = pod
            .at("metadata.annotations")
            .get("kubectl.kubernetes.io/default-container")
            .string();
        default = annotated.or(names("containers").into_iter().next());
    });
    let collected: BTreeSet<&String> = files
        .iter()
        .filter_map(|(_, source)| source.container.as_ref())
        .collect();
    if all.is_empty() {
        all = collected.into_iter().cloned().collect();
        default = None;
    }
    match (named, default.or(all.first().cloned())) {
        (Some(name), _) if all.iter().any(|own| own == name) => Ok(vec![name.to_owned()]),
        (Some(name), _) => Err(format!(
            "error: container {name} is not valid for pod {pod}. It has: {}",
            all.join(", ")
        )),
        (None, Some(default)) if all.len() > 1 && !asked.all_containers => {
            context.out.note(&format!(
                "Defaulted container \"{default}\" out of: {}",
                all.join(", ")
            ));
            Ok(vec![default])
        }
        _ => Ok(all),
    }
}

fn runs(
    asked: &Logs,
    library: &Library,
    files: &[(usize, LogSource)],
    [pod, container]: [&str; 2],
) -> Result<Vec<usize>, String> {
    let of_run = |run: Run| {
        files
            .iter()
            .filter(move |(_, source)| source.is(container) && source.run == run)
            .map(|(file, _)| *file)
    };
    let is_empty = |file: usize| library.size(file) == Some(0);
    // A gather asks for a log twice if the kubelet's certificate is in doubt.
    let best = |run: Run| {
        of_run(run).min_by_key(|&file| {
            (
                is_empty(file),
                library.path(file).contains("insecure") != asked.insecure,
            )
        })
    };
    let mut chosen: Vec<usize> = if asked.rotated {
        of_run(Run::Rotated).collect()
    } else {
        Vec::new()
    };
    chosen.sort_by_key(|&file| rotation_order(library.path(file)));
    chosen.extend(if asked.previous {
        best(Run::Previous).filter(|&file| !is_empty(file))
    } else {
        best(Run::Current)
    });
    match (chosen.is_empty(), asked.previous) {
        (false, _) => Ok(chosen),
        (true, true) => Err(format!(
            "Error from server (BadRequest): previous terminated container \"{container}\" in pod \"{pod}\" not found\n\
            It has not restarted, or that log was not collected."
        )),
        (true, false) => Err(format!(
            "error: the log of container {container} in pod {pod} was not collected"
        )),
    }
}

/// The kubelet names them `RESTART.log.TIME`.
fn rotation_order(path: &str) -> (Option<u64>, &str) {
    let name = path.rsplit('/').next().unwrap_or(path);
    (
        name.split('.')
            .next()
            .and_then(|restart| restart.parse().ok()),
        name,
    )
}

/// A unit's own file for this Node, or else the files that have the lines of all masters or all workers.
fn journals(library: &Library, node: &str, unit: Option<&str>) -> Result<Vec<Log>, String> {
    let mut units: BTreeMap<String, [Vec<usize>; 2]> = BTreeMap::new();
    let is_known = library
        .store
        .get(&ObjectRef::named(Kind::Node, node))
        .is_some();
    let shared = library
        .logs("host_service_logs/")
        .filter(|(_, source)| is_known && source.node.is_none());
    let own = library
        .logs(node)
        .filter(|(_, source)| source.node.as_deref() == Some(node));

    for (file, source) in own.chain(shared) {
        units
            .entry(source.container.unwrap_or_default())
            .or_default()[usize::from(source.node.is_none())]
        .push(file);
    }
    let (known, unit) = (
        units.keys().cloned().collect::<Vec<_>>().join(", "),
        unit.map(|unit| unit.trim_end_matches(".service")),
    );
    units.retain(|name, _| unit.is_none_or(|unit| name == unit));
    let needs_prefix = units.len() > 1;
    let log = |(unit, [own, shared]): (String, [Vec<usize>; 2])| Log {
        name: format!("node/{node}/{unit}"),
        host: own.is_empty().then(|| node.to_owned()),
        files: if own.is_empty() { shared } else { own },
        section: None,
        needs_prefix,
    };
    match (units.is_empty(), unit) {
        (false, _) => Ok(units.into_iter().map(log).collect()),
        (_, Some(unit)) if !known.is_empty() => Err(format!(
            "error: the journal of {unit} was not collected. The input has: {known}"
        )),
        _ if is_known => Err(format!(
            "error: no journal of {node} was collected. `oc adm node-logs {}` prints it.",
            shell(node)
        )),
        _ => Err(format!(
            "Error from server (NotFound): nodes \"{node}\" not found"
        )),
    }
}
