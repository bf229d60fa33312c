//! The description of a pod, and of a workload's template.

use regex::regex;

use super::{Fields, conditions, loose, nodes::taint, outline::OutlineItem, phase, storage};
use crate::paste::tree::{At, Tree, set, set_all};

pub(super) fn pod(root: &OutlineItem) -> Fields {
    let (at, loose) = (root.at(), loose::container(root));
    let statuses = |key: &str| root.under(key).iter().filter_map(status);
    let mut spec = spec(root);
    set(
        &mut spec,
        "nodeName",
        root.read("Node", |at, text| at.text(text.split('/').next()?)),
    );
    let mut fields = vec![
        ("spec", Some(spec)),
        phase(root),
        conditions(root),
        (
            "status.hostIP",
            root.read("Node", |at, text| at.text(text.split_once('/')?.1)),
        ),
        ("status.podIP", root.read("IP", At::text)),
        (
            "status.podIPs",
            at.list(
                root.under("IPs")
                    .iter()
                    .map(|one| one.at().object([("ip", one.at().text(&one.value))])),
            ),
        ),
        ("status.startTime", root.read("Start Time", At::time)),
        ("status.qosClass", root.read("QoS Class", At::text)),
        (
            "status.initContainerStatuses",
            at.list(statuses("Init Containers")),
        ),
        (
            "status.containerStatuses",
            at.list(statuses("Containers").chain(loose.as_ref().and_then(status))),
        ),
    ];
    // Among the lines of a container, a reason is the container's.
    if loose.is_none() {
        fields.push(("status.reason", root.read("Reason", At::text)));
        fields.push(("status.message", root.read("Message", At::text)));
    }
    fields
}

pub(super) fn template(root: &OutlineItem) -> Option<Tree> {
    let template = root.child("Pod Template")?;
    Some(template.at().object([
        ("metadata.labels", template.read_map("Labels", '=')),
        (
            "metadata.annotations",
            template.read_map("Annotations", ':'),
        ),
        ("spec", Some(spec(template))),
    ]))
}

fn spec(pod: &OutlineItem) -> Tree {
    let at = pod.at();
    let volumes = pod.under("Volumes").iter().map(|volume| {
        let mut tree = volume.at().object([("name", name(volume))]);
        if let Some((key, source)) = storage::source(volume) {
            set(&mut tree, &key, Some(source));
        }
        tree
    });
    at.object([
        ("serviceAccountName", pod.read("Service Account", At::text)),
        ("priority", pod.read("Priority", At::scalar)),
        (
            "priorityClassName",
            pod.read("Priority Class Name", At::text),
        ),
        ("runtimeClassName", pod.read("Runtime Class Name", At::text)),
        (
            "initContainers",
            at.list(pod.under("Init Containers").iter().map(container)),
        ),
        (
            "containers",
            at.list(pod.under("Containers").iter().map(container)),
        ),
        ("volumes", at.list(volumes)),
        ("nodeSelector", pod.read_map("Node-Selectors", '=')),
        ("tolerations", pod.read_list("Tolerations", toleration)),
    ])
}

fn name(heading: &OutlineItem) -> Option<Tree> {
    heading.at().text(heading.line().trim_end_matches(':'))
}

fn container(one: &OutlineItem) -> Tree {
    let at = one.at();
    let words = |key: &str| {
        let lines = one.child(key)?.descendants();
        at.list(lines.iter().filter_map(|line| line.at().text(&line.line())))
    };
    at.object([
        ("name", name(one)),
        ("image", one.read("Image", At::text)),
        ("command", words("Command")),
        ("args", words("Args")),
        ("ports", ports(one)),
        ("resources.limits", one.read_map("Limits", ':')),
        ("resources.requests", one.read_map("Requests", ':')),
        ("livenessProbe", one.read("Liveness", probe)),
        ("readinessProbe", one.read("Readiness", probe)),
        ("startupProbe", one.read("Startup", probe)),
        (
            "envFrom",
            one.read_list("Environment Variables from", variables_from),
        ),
        (
            "env",
            at.list(one.under("Environment").iter().filter_map(variable)),
        ),
        ("volumeMounts", one.read_list("Mounts", mount)),
    ])
}

/// Only newer clients print a port's name.
fn ports(container: &OutlineItem) -> Option<Tree> {
    let own = container.child("Port").or(container.child("Ports"))?;
    let of_host = container
        .child("Host Port")
        .or(container.child("Host Ports"));
    let mut of_host = of_host.map_or("", |ports| &ports.value).split(", ");
    let at = own.at();
    let ports = regex!(r"([0-9]+)/([A-Z]*)(?: \(([^)]*)\))?")
        .captures_iter(&own.value)
        .map(|port| {
            let on_host = of_host
                .next()
                .and_then(|port| port.split('/').next())
                .filter(|port| *port != "0");
            at.object([
                ("name", port.get(3).and_then(|name| at.text(name.as_str()))),
                ("containerPort", at.scalar(&port[1])),
                ("hostPort", on_host.and_then(|port| at.scalar(port))),
                ("protocol", at.text(&port[2])),
            ])
        });
    at.list(ports)
}

fn probe(at: At, text: &str) -> Option<Tree> {
    let pattern = regex!(
        r"^([a-z-]+) (.*?) *delay=([0-9]+)s timeout=([0-9]+)s period=([0-9]+)s #?success(?:Threshold)?=([0-9]+) #?failure(?:Threshold)?=([0-9]+)"
    );
    let (_, [action, target, delay, timeout, period, successes, failures]) =
        pattern.captures(text)?.extract();
    let mut probe = at.object([
        ("initialDelaySeconds", at.scalar(delay)),
        ("timeoutSeconds", at.scalar(timeout)),
        ("periodSeconds", at.scalar(period)),
        ("successThreshold", at.scalar(successes)),
        ("failureThreshold", at.scalar(failures)),
    ]);
    let address =
        regex!(r"^(?:([a-z]+)://)?(?:<pod>)?(\[[^\]]*\]|[^:/]*):([^/ ]+) ?(.*)$").captures(target);
    let part = |index: usize| {
        address
            .as_ref()
            .and_then(|parts| parts.get(index))
            .map_or("", |part| part.as_str())
    };
    let (host, port, rest) = (at.text(part(2)), at.scalar(part(3)), at.text(part(4)));
    let fields = match action {
        "http-get" => vec![
            ("httpGet.scheme", at.text(&part(1).to_ascii_uppercase())),
            ("httpGet.host", host),
            ("httpGet.port", port),
            ("httpGet.path", rest),
        ],
        "tcp-socket" => vec![("tcpSocket.host", host), ("tcpSocket.port", port)],
        "grpc" => vec![("grpc.port", port), ("grpc.service", rest)],
        _ => {
            let words = target.strip_prefix('[')?.strip_suffix(']')?.split(' ');
            vec![(
                "exec.command",
                at.list(words.filter_map(|word| at.text(word))),
            )]
        }
    };
    set_all(&mut probe, fields);
    Some(probe)
}

fn variables_from(at: At, text: &str) -> Option<Tree> {
    let found = regex!(
        r"^([^ ]+)\s+(ConfigMap|Secret)(?: with prefix '([^']*)')?\s+Optional: (true|false)"
    )
    .captures(text)?;
    let source = at.object([
        ("name", at.text(&found[1])),
        ("optional", at.scalar(&found[4])),
    ]);
    Some(at.object([
        (
            "prefix",
            found.get(3).and_then(|prefix| at.text(prefix.as_str())),
        ),
        (
            if &found[2] == "Secret" {
                "secretRef"
            } else {
                "configMapRef"
            },
            Some(source),
        ),
    ]))
}

fn variable(item: &OutlineItem) -> Option<Tree> {
    let (at, line) = (item.at(), item.line());
    let (name, value) = line.split_once(':')?;
    let value = value.trim();
    let of_key = regex!(
        r"^<set to the key '(.*)' (?:in|of) (secret|config map) '(.*)'>\s+Optional: (true|false)"
    );
    let (path, source) = if let Some(found) = of_key.captures(value) {
        let (_, [key, kind, holder, optional]) = found.extract();
        let source = at.object([
            ("name", at.text(holder)),
            ("key", at.text(key)),
            ("optional", at.scalar(optional)),
        ]);
        (
            if kind == "secret" {
                "valueFrom.secretKeyRef"
            } else {
                "valueFrom.configMapKeyRef"
            },
            Some(source),
        )
    } else if let Some(found) = regex!(r"\((v1):([^ ]+)\)$").captures(value) {
        let source = at.object([
            ("apiVersion", at.text(&found[1])),
            ("fieldPath", at.text(&found[2])),
        ]);
        ("valueFrom.fieldRef", Some(source))
    } else if let Some(found) = regex!(r" \(((?:limits|requests)\.[a-z-]+)\)$").captures(value) {
        ("valueFrom.resourceFieldRef.resource", at.text(&found[1]))
    } else {
        let more = item.descendants().into_iter().map(OutlineItem::line);
        let lines: Vec<String> = std::iter::once(value.to_owned()).chain(more).collect();
        ("value", at.text(&lines.join("\n")))
    };
    Some(at.object([("name", at.text(name)), (path, source)]))
}

fn mount(at: At, text: &str) -> Option<Tree> {
    let found = regex!(r#"^(.+) from ([^ ]+) \((ro|rw)(?:,path="(.*)")?\)$"#).captures(text)?;
    Some(at.object([
        ("name", at.text(&found[2])),
        ("mountPath", at.text(&found[1])),
        (
            "readOnly",
            at.scalar(if &found[3] == "ro" { "true" } else { "" }),
        ),
        (
            "subPath",
            found.get(4).and_then(|path| at.text(path.as_str())),
        ),
    ]))
}

/// `key=value:Effect op=Exists for 300s`, of which any part may be missing.
fn toleration(at: At, text: &str) -> Option<Tree> {
    let found = regex!(r"^([^ ]*?) ?(op=Exists)?(?: for ([0-9]+)s)?$").captures(text)?;
    let mut toleration = taint(at, &found[1]);
    set_all(
        &mut toleration,
        [
            (
                "operator",
                at.text(if found.get(2).is_some() {
                    "Exists"
                } else {
                    "Equal"
                }),
            ),
            (
                "tolerationSeconds",
                found.get(3).and_then(|seconds| at.scalar(seconds.as_str())),
            ),
        ],
    );
    Some(toleration)
}

/// None for a container that has no status yet.
fn status(one: &OutlineItem) -> Option<Tree> {
    let state = |key: &str| {
        let state = one.child(key)?;
        let details = state.at().object([
            ("reason", state.read("Reason", At::text)),
            ("message", state.read("Message", At::text)),
            ("exitCode", state.read("Exit Code", At::scalar)),
            ("signal", state.read("Signal", At::scalar)),
            ("startedAt", state.read("Started", At::time)),
            ("finishedAt", state.read("Finished", At::time)),
        ]);
        Some(
            state
                .at()
                .object([(&*state.value.to_ascii_lowercase(), Some(details))]),
        )
    };
    ["State", "Last State", "Ready", "Restart Count"]
        .iter()
        .any(|key| one.has(key))
        .then(|| {
            one.at().object([
                ("name", name(one)),
                ("containerID", one.read("Container ID", At::text)),
                ("image", one.read("Image", At::text)),
                ("imageID", one.read("Image ID", At::text)),
                ("ready", one.read("Ready", At::scalar)),
                ("restartCount", one.read("Restart Count", At::scalar)),
                ("state", state("State")),
                ("lastState", state("Last State")),
            ])
        })
}
