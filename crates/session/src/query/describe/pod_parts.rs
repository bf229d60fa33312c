//! The containers of a pod or a template.

use model::{
    Order,
    document::{Field, jsonpath},
    text::{quantity, words::capitalised},
};

use super::writer::{Writer, go_list};
use crate::query::columns::{
    NONE, number,
    phrases::{self, or},
};

pub(super) fn containers(writer: &mut Writer, pod: Field) {
    let lists = [
        ("Init Containers", "initContainers", "initContainerStatuses"),
        ("Containers", "containers", "containerStatuses"),
        (
            "Ephemeral Containers",
            "ephemeralContainers",
            "ephemeralContainerStatuses",
        ),
    ];
    for (label, key, statuses) in lists
        .into_iter()
        .filter(|(_, key, _)| pod.get("spec").get(key).exists())
    {
        writer.each(label, pod.get("spec").get(key).items(), |writer, own| {
            let name = own.get("name").text();
            let status = pod
                .get("status")
                .get(statuses)
                .items()
                .find(|status| status.get("name").text() == name);
            writer.under(name, |writer| container(writer, pod, own, status));
        });
    }
}

fn container(writer: &mut Writer, pod: Field, container: Field, status: Option<Field>) {
    if let Some(status) = status {
        writer.field("Container ID", status.get("containerID").text());
    }
    writer.field("Image", container.get("image").text());
    if let Some(status) = status {
        writer.field("Image ID", status.get("imageID").text());
    }
    for (label, key) in [("Port", "containerPort"), ("Host Port", "hostPort")] {
        let port = |port: Field| format!("{}/{}", number(port, key), port.get("protocol").text());
        let ports: Vec<String> = container.get("ports").items().map(port).collect();
        writer.field(
            &format!("{label}{}", if ports.len() > 1 { "s" } else { "" }),
            or(ports.join(", "), NONE),
        );
    }
    writer.stated(
        "SeccompProfile",
        container.at("securityContext.seccompProfile.type"),
    );
    for (label, key) in [("Command", "command"), ("Args", "args")]
        .into_iter()
        .filter(|(_, key)| container.get(key).exists())
    {
        writer.each(
            label,
            container
                .get(key)
                .items()
                .flat_map(|word| word.text().split('\n')),
            Writer::line,
        );
    }
    if let Some(status) = status {
        state(writer, "State", status.get("state"));
        if status.at("lastState.terminated").exists() {
            state(writer, "Last State", status.get("lastState"));
        }
        writer.field("Ready", phrases::truth(status.get("ready")));
        writer.field("Restart Count", number(status, "restartCount"));
    }
    writer.entries("Limits", container.at("resources.limits"));
    writer.entries("Requests", container.at("resources.requests"));
    for (label, key) in [
        ("Liveness", "livenessProbe"),
        ("Readiness", "readinessProbe"),
        ("Startup", "startupProbe"),
    ] {
        if container.get(key).exists() {
            writer.field(label, probe(container.get(key)));
        }
    }
    if container.get("envFrom").exists() {
        writer.each(
            "Environment Variables from",
            container.get("envFrom").items(),
            variables_from,
        );
    }
    writer.each(
        "Environment",
        container.get("env").items(),
        |writer, own| variable(writer, pod, container, own),
    );
    let mut mounts: Vec<Field> = container.get("volumeMounts").items().collect();
    mounts.order_by_key(|mount| mount.get("mountPath").text());
    writer.each("Mounts", mounts, |writer, mount| {
        let access = if mount.get("readOnly").is_true() {
            "ro"
        } else {
            "rw"
        };
        let part = mount
            .get("subPath")
            .string()
            .map(|path| format!(",path=\"{path}\""))
            .unwrap_or_default();
        writer.line(&format!(
            "{} from {} ({access}{part})",
            mount.get("mountPath").text(),
            mount.get("name").text()
        ));
    });
}

fn state(writer: &mut Writer, label: &str, state: Field) {
    let (name, own) = state.entries().next().unwrap_or(("waiting", state));
    writer.field(label, capitalised(name));
    writer.indented(|writer| {
        // `oc` leaves out why a container waits, which is what its reader most often wants to know.
        [
            ("Reason", "reason"),
            ("Message", "message"),
            ("Exit Code", "exitCode"),
            ("Signal", "signal"),
        ]
        .into_iter()
        .for_each(|(label, key)| writer.stated(label, own.get(key)));
        writer.dated("Started", own.get("startedAt"));
        writer.dated("Finished", own.get("finishedAt"));
    });
}

fn probe(probe: Field) -> String {
    let (http, tcp, grpc) = (
        probe.get("httpGet"),
        probe.get("tcpSocket"),
        probe.get("grpc"),
    );
    let address = |target: Field| {
        format!(
            "{}:{}",
            target.get("host").text(),
            target.get("port").text()
        )
    };
    let action = if http.exists() {
        format!(
            "http-get {}://{}{}",
            http.get("scheme").text().to_ascii_lowercase(),
            address(http),
            http.get("path").text()
        )
    } else if tcp.exists() {
        format!("tcp-socket {}", address(tcp))
    } else if grpc.exists() {
        format!("grpc <pod>{} {}", address(grpc), grpc.get("service").text())
    } else {
        format!("exec {}", go_list(probe.at("exec.command")))
    };
    let [delay, timeout, period, successes, failures] = [
        "initialDelaySeconds",
        "timeoutSeconds",
        "periodSeconds",
        "successThreshold",
        "failureThreshold",
    ]
    .map(|key| number(probe, key));
    format!(
        "{action} delay={delay}s timeout={timeout}s period={period}s #success={successes} #failure={failures}"
    )
}

fn variables_from(writer: &mut Writer, source: Field) {
    let (kind, reference) = if source.get("secretRef").exists() {
        ("Secret", source.get("secretRef"))
    } else {
        ("ConfigMap", source.get("configMapRef"))
    };
    let prefix = source
        .get("prefix")
        .string()
        .map(|prefix| format!(" with prefix '{prefix}'"))
        .unwrap_or_default();
    writer.line(&format!(
        "{}\t{kind}{prefix}\tOptional: {}",
        reference.get("name").text(),
        reference.get("optional").is_true()
    ));
}

fn variable(writer: &mut Writer, pod: Field, container: Field, variable: Field) {
    let name = variable.get("name").text();
    let Some((kind, source)) = variable.get("valueFrom").entries().next() else {
        return writer.list(
            name,
            variable.get("value").text().split('\n').map(str::to_owned),
        );
    };
    let [key, holder, path, resource] =
        ["key", "name", "fieldPath", "resource"].map(|key| source.get(key).text());
    let optional = source.get("optional").is_true();
    let value = match kind {
        "secretKeyRef" => {
            format!("<set to the key '{key}' in secret '{holder}'>\tOptional: {optional}")
        }
        "configMapKeyRef" => {
            format!("<set to the key '{key}' of config map '{holder}'>\tOptional: {optional}")
        }
        "fieldRef" => {
            let known = if path.starts_with("metadata.") {
                jsonpath::text(pod, path)
            } else {
                String::new()
            };
            format!("{known} ({}:{path})", source.get("apiVersion").text())
        }
        _ => {
            let amount =
                |field: Field| quantity::parse(field.text()).filter(|amount| *amount > 0.0);
            let share = amount(container.get("resources").at(resource))
                .map(|own| (own / amount(source.get("divisor")).unwrap_or(1.0)).ceil());
            let without = if resource.starts_with("limits.") {
                "node allocatable"
            } else {
                "0"
            };
            format!(
                "{} ({resource})",
                share.map_or(without.to_owned(), |share| share.to_string())
            )
        }
    };
    writer.field(name, value);
}
