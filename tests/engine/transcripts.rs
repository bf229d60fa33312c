//! Tables, descriptions and logs below their commands, as objects of the store.

use model::{
    Fidelity, GapKind, ObjectRef,
    document::jsonpath,
    store::{Store, made_up},
    text::time::HOUR,
};
use mustsee::{Engine, Input, Selection};

use crate::support::*;

const TRANSCRIPT: &str = include_str!("transcript.txt");
const CART: &str = "Pod/shop/cart-7d9f8-x2k4q";

/// A file for each command, whose name says the namespace only if the kind's scope is not known.
fn files() -> Vec<(String, String)> {
    let outputs = TRANSCRIPT.split("$ ").skip(1).map(|part| {
        let (command, output) = part.split_once('\n').unwrap();
        let mut name = command.replace("kubectl ", "");
        if !name.contains("tapes") {
            name = name.replace(" -n shop", "");
        }
        (name.replace(' ', "_") + ".txt", output.to_owned())
    });
    outputs.collect()
}

fn store_of(name: &str, bytes: &[u8]) -> Store {
    let mut engine = engine_with(&[(name, bytes)]);
    let report = engine.report(&Selection::Newest).unwrap();
    assert_eq!(unreadable(&report), "");
    Store::clone(&engine.scope().store)
}

fn field(store: &Store, id: &str, path: &str) -> String {
    let id = ObjectRef::parse(id);
    let stored = store.get(&id).unwrap_or_else(|| panic!("{id} is missing"));
    jsonpath::text(stored.fields().unwrap(), path)
}

#[test]
fn rows_and_descriptions_have_the_fields_of_the_api() {
    #[rustfmt::skip]
    let expected = [
        (CART, ".metadata.labels.tier", "web"),
        (CART, ".metadata.annotations.script", "wind the tape"),
        (CART, ".metadata.ownerReferences[0].name", "cart-7d9f8"),
        (CART, ".spec.containers[0].ports[*].containerPort", "8080,9090"),
        (CART, ".spec.containers[0].ports[*].hostPort", "90"),
        (CART, ".spec.containers[0].command[*]", "sh,-c"),
        (CART, ".spec.containers[0].resources.limits.memory", "64Mi"),
        (CART, ".spec.containers[0].livenessProbe.httpGet['scheme','port','path']", "HTTPS,web,/healthz"),
        (CART, ".spec.containers[0].readinessProbe.grpc.port", "9090"),
        (CART, ".spec.containers[0].startupProbe.exec.command[*]", "cat,/ready"),
        (CART, ".spec.containers[0].env[0].value", "till:80"),
        (CART, ".spec.containers[0].env[1].valueFrom.secretKeyRef.name", "keys"),
        (CART, ".spec.containers[0].volumeMounts[0].mountPath", "/data"),
        (CART, ".spec.volumes[0].persistentVolumeClaim.claimName", "data"),
        (CART, ".spec.nodeSelector.disk", "ssd"),
        (CART, ".spec.tolerations[*].operator", "Equal,Exists"),
        (CART, ".status.containerStatuses[0].lastState.terminated.finishedAt", "2025-03-10T09:59:20Z"),
        ("Pod/shop/till-5c6b7-m8n9p", ".metadata.namespace", "shop"),
        ("Service/shop/cart", ".spec.ports[0]['name','port','targetPort']", "http,80,8080"),
        ("Endpoints/shop/cart", ".subsets[0].addresses[0].ip", "10.1.0.7"),
        ("Deployment/shop/cart", ".spec.replicas", "1"),
        ("Deployment/shop/cart", ".metadata.namespace", "shop"),
        ("DaemonSet/shop/winder", ".status.numberAvailable", "3"),
        ("DaemonSet/shop/winder", ".spec.selector.matchExpressions[0].values[*]", "a,b"),
        ("DaemonSet/shop/winder", ".spec.template.spec.containers[0].name", "winder"),
        ("ResourceQuota.core/shop/compute", ".status.hard['requests.cpu']", "4"),
        ("LimitRange.core/shop/sizes", ".spec.limits[0].default.memory", "128Mi"),
        ("NetworkPolicy.networking.k8s.io/shop/fence", ".spec.ingress[0].from[0].podSelector.matchLabels.app", "till"),
        ("NetworkPolicy.networking.k8s.io/shop/fence", ".spec.egress", ""),
        ("ConfigMap/shop/settings", ".data['app.yaml']", "status: fine\nerror: none so far"),
        ("PersistentVolume/data-1", ".spec.claimRef.name", "data"),
        ("PersistentVolume/data-1", ".spec.storageClassName", ""),
        ("Tape.example.com/shop/one", ".status.conditions[0]['type','status','reason']", "Ready,False,Torn"),
        ("Node/w-1", ".spec.taints[0]['key','value','effect']", "tape,old,NoSchedule"),
        ("Node/w-1", ".status.requested.cpu", "3900m"),
    ];
    for store in [
        store_of("paste", TRANSCRIPT.as_bytes()),
        store_of("a.tar", &tar_of(&files())),
    ] {
        for (id, path, value) in expected {
            assert_eq!(field(&store, id, path), value, "{id} {path}");
        }
        let cart = store.get(&ObjectRef::parse(CART)).unwrap();
        assert_eq!(
            (store.of("Pod").count(), cart.fidelity(), cart.created().ago),
            (2, Fidelity::Partial, Some(600))
        );
        let is_complete = |kind: &str| store.is_complete(kind, "shop");
        assert_eq!(
            ["Pod", "Job.batch", "Deployment", "Service"].map(is_complete),
            [true, true, true, false]
        );
        assert!(store.is_complete("PersistentVolume", "") && !store.is_complete("Pod", "blog"));
        let (unit, fields) = store.fields_of(made_up::UNIT).next().unwrap();
        assert_eq!(
            (
                unit.name(),
                fields.get("active").text(),
                fields.get("result").text(),
                fields.get("since").when().ago
            ),
            ("w-1/kubelet", "failed", "exit-code", Some(HOUR + 300))
        );
    }
}

#[test]
fn a_value_of_a_merged_object_keeps_its_own_file_and_line() {
    let store = store_of("a.tar", &tar_of(&files()));
    let cart = store
        .get(&ObjectRef::parse(CART))
        .unwrap()
        .fields()
        .unwrap();
    let places =
        ["metadata.creationTimestamp", "spec.serviceAccountName"].map(|path| cart.at(path).place());
    assert_eq!(
        places.each_ref().map(|place| (&*place.path, place.line)),
        [
            ("get_pods_-o_wide.txt", 2),
            ("describe_pod_cart-7d9f8-x2k4q.txt", 3)
        ]
    );
    assert_eq!(places[1].line_showing("").1, "Service Account:  cart");
}

#[test]
fn a_transcript_has_a_clock_its_events_and_its_pods_logs() {
    let cluster = cluster_in("paste", "paste", TRANSCRIPT.as_bytes()).unwrap();
    assert_eq!(
        (cluster.now(), cluster.is_plain_kubernetes),
        (Some(NOW), true)
    );
    let [event] = &cluster.events[..] else {
        panic!("{:?}", cluster.events)
    };
    assert_eq!(
        (
            event.about().to_string(),
            event.count,
            event.first.ago,
            event.last.ago
        ),
        (CART.to_owned(), 9, Some(540), Some(30))
    );
    let logs: Vec<_> = cluster
        .logs
        .iter()
        .filter(|log| log.source.pod.is_some())
        .collect();
    let [log] = logs[..] else { panic!("{logs:?}") };
    assert!(!log.source.pasted && log.source.is("web"));
    assert_eq!(log.lines[0].message.text, "error: the tape is upside down");
}

#[test]
fn pieces_that_come_later_join_those_that_were_reported_on() {
    let (files, mut engine) = (files(), Engine::default());
    for (name, text) in &files {
        engine.read(&[Input::from_bytes(name, text.as_bytes())], &|_| {});
        engine.report(&Selection::Newest).unwrap();
    }
    let (late, whole) = (
        engine.report(&Selection::Newest).unwrap(),
        read("paste", TRANSCRIPT),
    );
    assert_eq!((late.counts.pods, titles(&late)), (Some(2), titles(&whole)));
}

#[test]
fn only_a_table_that_left_nothing_out_is_complete() {
    let table = "NAME   READY   STATUS    RESTARTS   AGE\ncart   1/1     Running   0          9m\n";
    for (text, is_complete) in [
        (format!("$ oc get pods -n shop\n{table}"), true),
        (format!("$ oc get pods -n shop\n{table}...\n"), false),
        (format!("$ oc get pods -n shop | head -2\n{table}"), false),
        (format!("$ oc get pods -n shop -l app=cart\n{table}"), false),
        (table.to_owned(), false),
    ] {
        let store = store_of("paste", text.as_bytes());
        assert_eq!(store.is_complete("Pod", "shop"), is_complete, "{text}");
    }
    let gather = store_of("g.tar", &example().tar());
    assert!(gather.is_complete("Node", "") && !gather.is_complete("Pod", "nowhere"));
}

#[test]
fn a_header_decides_the_kind_of_its_rows() {
    let text = "NAME       STATUS   COMPLETIONS   DURATION   AGE\nwind-all   Failed   0/5           23h        23h\n";
    for text in [
        text.to_owned(),
        regex::regex!(" +").replace_all(text, " ").into_owned(),
    ] {
        let store = store_of("paste", text.as_bytes());
        assert_eq!(
            field(&store, "Job.batch/wind-all", ".status.conditions[0].type"),
            "Failed"
        );
        assert!(!store.has("Machine"));
    }
}

#[test]
fn entities_and_borders_are_taken_off() {
    let lines = [
        "$ oc get pods -n shop -o wide",
        "NAME READY STATUS RESTARTS AGE IP NODE",
        "cart 0/1 Pending 0 9m <none> <none>",
    ];
    for text in [
        lines.map(|line| line.replace('<', "&lt;").replace('>', "&gt;")),
        lines.map(|line| format!("│{line:50}│")),
        lines.map(|line| format!("{line:50}│")),
    ] {
        let store = store_of("paste", text.join("\n").as_bytes());
        let fields =
            [".status.phase", ".spec.nodeName"].map(|path| field(&store, "Pod/shop/cart", path));
        assert_eq!(fields, ["Pending", ""], "{text:?}");
    }
}

#[test]
fn output_that_was_not_understood_is_a_gap() {
    let report = read(
        "paste",
        "m-0 Ready master 9d v1.27.8\n\nNAME   REELS   SPEED\none    2       fast\ntwo    4       slow\n",
    );
    let gap = report
        .gaps
        .iter()
        .find(|gap| gap.kind == GapKind::Unreadable)
        .unwrap();
    assert_eq!(
        gap.text,
        "paste has 2 lines of output that mustsee did not understand, from line 4 on."
    );
}

#[test]
fn the_longest_line_is_not_joined_to_a_whole_one() {
    let lookup = "[    6.100702] ignition[741]: GET error: dial tcp: lookup api-int.example.com: no such host";
    let text = format!(
        "{lookup}\n[    6.901357] ignition[741]: GET https://api-int.example.com:22623/config\n"
    );
    let cluster = cluster_in("paste", "paste", text.as_bytes()).unwrap();
    assert!(
        cluster.logs[0].lines[0]
            .message
            .text
            .ends_with("no such host")
    );

    let panic = "E0310 09:58:00.1 1 runtime.go:78] Observed a panic: the tape ran off the reel at full speed";
    let text = format!("{panic}\ngoroutine 223 [running]:\nmain.wind()\n");
    let crash = cluster_in("paste", "paste", text.as_bytes())
        .unwrap()
        .logs
        .remove(0)
        .crash;
    assert!(crash.unwrap().message.text.ends_with("full speed"));
}

#[test]
fn a_kubelets_version_alone_does_not_make_it_openshift() {
    for (text, version) in [
        (
            "$ kubectl get nodes\nw-1 Ready worker 9d v1.31.2\n",
            Some("v1.31.2"),
        ),
        ("w-1 Ready <none> 9d v1.31.2\n", Some("v1.31.2")),
        ("w-1 Ready worker 9d v1.31.2\n", None),
        (
            "$ oc get nodes\nw-1 Ready worker 9d v1.31.2\n",
            Some("4.18"),
        ),
        (
            "$ kubectl get nodes\nw-1 Ready worker 9d v1.27.8+4fab27b\n",
            Some("4.14"),
        ),
    ] {
        assert_eq!(
            read("paste", text).cluster.version.as_deref(),
            version,
            "{text}"
        );
    }
}
