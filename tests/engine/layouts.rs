use model::{Install, Status, TransitionSource};
use mustsee::{Input, Selection};
use report::State;
use serde_json::json;
use synthetic::{Lab, gzip};

use crate::support::*;

pub fn list(items: &[synthetic::Object]) -> String {
    serde_json::to_string_pretty(
        &json!({"items": items.iter().map(|item| &item.0).collect::<Vec<_>>(), "kind": "List"}),
    )
    .unwrap()
}

#[test]
fn image_directories_are_one_gather() {
    let (machines, rest): (Vec<_>, Vec<_>) = moved(&example(), "mg/a")
        .into_iter()
        .partition(|(path, _)| path.contains("machine-api"));
    let machines = machines
        .into_iter()
        .map(|(path, bytes)| (path.replace("mg/a/", "mg/b/"), bytes));
    let litter = (
        "mg/must-gather.logs".to_owned(),
        b"E0310 09:58:00.1 1 a.go:1] slow fdatasync\ndns 4.14.9 False False True 9d\n".to_vec(),
    );
    let report = read(
        "g",
        tar_of(
            &[litter]
                .into_iter()
                .chain(machines)
                .chain(rest)
                .chain([(
                    "mg/timestamp".into(),
                    b"2031-01-01 10:00:00 +0100 CET".to_vec(),
                )])
                .collect::<Vec<_>>(),
        ),
    );
    assert_eq!(
        (titles(&report), report.cluster.gathered),
        (titles(&example().report()), Some(NOW))
    );
    assert_eq!(report.input.clusters.len(), 1);
}

#[test]
fn two_gathers_of_one_cluster_stay_apart_and_the_newer_is_the_default() {
    let repaired = Lab::named("demo", NOW.plus(86_400), "VSphere", Install::Ipi);
    let mut engine = engine_with(&[("g.tar", &example().tar()), ("g.tar", &repaired.tar())]);
    assert_eq!(
        engine.report(&Selection::Newest).unwrap().verdict.state,
        State::Healthy
    );
    assert_eq!(
        roots(&engine.report(&Selection::Number(2)).unwrap()),
        ["vm-name-unresolved"]
    );
    assert!(engine.report(&Selection::Number(3)).is_err());
    let stranger = Lab::named("other", NOW, "VSphere", Install::Ipi).node("stranger");
    engine.read(
        &[Input::from_bytes("late.json", list(&[stranger]).as_bytes())],
        &|_| {},
    );
    let open = engine.report(&Selection::LastRead).unwrap();
    assert_eq!((open.input.clusters.len(), open.counts.nodes), (3, Some(1)));
    assert!(open.gaps.iter().any(|gap| {
        gap.text
            .starts_with("late.json has no cluster id and shares no Node")
    }));
}

#[test]
fn a_hosted_cluster_is_not_merged_with_its_management_cluster() {
    let management = moved(&Lab::new("AWS", Install::Ipi), "dump");
    let as_folder = [
        management.clone(),
        moved(&example(), "dump/hostedcluster-demo"),
    ]
    .concat();
    let as_archive = [
        management,
        vec![("dump/hostedcluster.tar.gz".into(), gzip(&example().tar()))],
    ]
    .concat();
    for files in [as_folder, as_archive] {
        let mut engine = engine_with(&[("dump.tar", &tar_of(&files))]);
        assert_eq!(
            engine.report(&Selection::Number(1)).unwrap().verdict.state,
            State::Healthy
        );
        assert_eq!(
            roots(&engine.report(&Selection::Number(2)).unwrap()),
            ["vm-name-unresolved"]
        );
    }
}

#[test]
fn later_files_join_the_open_cluster_unless_their_id_differs() {
    let lab = Lab::new("None", Install::Upi);
    let mut engine = engine_with(&[("g.tar", &lab.tar())]);
    engine.read(
        &[Input::from_bytes(
            "csr.json",
            list(&[lab.client_csr("new", 9)]).as_bytes(),
        )],
        &|_| {},
    );
    assert_eq!(
        roots(&engine.report(&Selection::LastRead).unwrap()),
        ["csr-needs-approval"]
    );
    engine.read(
        &[Input::from_bytes(
            "cv.json",
            list(&[example().version("4.9.1")]).as_bytes(),
        )],
        &|_| {},
    );
    let other = engine.report(&Selection::LastRead).unwrap();
    assert_eq!(
        (other.cluster.version.as_deref(), other.counts.nodes),
        (Some("4.9.1"), None)
    );
}

#[test]
fn ci_artifacts_have_flat_logs_without_years_and_intervals() {
    let lab = Lab::new("AWS", Install::Ipi);
    let span = |locator, message| json!({"source": "OperatorState", "locator": locator, "message": message, "from": lab.ago(50), "to": lab.ago(40)});
    let intervals = json!({"items": [
        span(json!({"keys": {"clusteroperator": "dns"}}), json!({"humanMessage": "why", "annotations": {"condition": "Degraded", "status": "True"}})),
        span(json!("clusteroperator/etcd"), json!("condition/Available status/False reason/Why no quorum")),
    ]});
    let log = "E0310 09:57:00.1 1 a.go:1] lab-worker-c: failed to launch: the rack is on strike\n";
    let report = read(
        "a.tar",
        tar_of(&[
            (
                "artifacts/machines.json.gz",
                gzip(list(&[lab.machine("worker-c", 90)]).as_bytes()),
            ),
            (
                "artifacts/events.json",
                list(&[lab.event(["Pod", "a", "b"], 0, "Why", "so")]).into(),
            ),
            ("artifacts/csr.json", Vec::new()),
            (
                "artifacts/pods/openshift-machine-api_machine-api-controllers-1_machine-controller.log.gz",
                gzip(log.as_bytes()),
            ),
            (
                "artifacts/junit/e2e-timelines_spyglass_20250310-100000.json",
                intervals.to_string().into(),
            ),
        ]),
    );
    assert!(
        report.findings[0].title.ends_with("the rack is on strike")
            && unreadable(&report).contains("csr.json is empty")
    );
    let flips: Vec<_> = report
        .transitions
        .iter()
        .map(|one| (&*one.operator, one.status, NOW.since(one.time) / 60))
        .collect();
    assert_eq!(
        flips,
        [
            ("dns", Status::True, 50),
            ("etcd", Status::False, 50),
            ("dns", Status::False, 40),
            ("etcd", Status::True, 40)
        ]
    );
}

#[test]
fn insights_objects_take_their_kind_from_the_path_and_never_override_a_gather() {
    let lab = Lab::new("AWS", Install::Ipi);
    let bare =
        |object: synthetic::Object| object.set("kind", ()).set("apiVersion", ()).0.to_string();
    let csr = json!({"ObjectMeta": {"name": "csr-1"}, "Spec": {"Username": "system:node:a", "Request": {"Subject": {"CommonName": "xxxx"}}}});
    let insights = gzip(&tar_of(&[
        (
            "config/clusteroperator/dns.json",
            bare(lab.degraded("dns", 595, "the tape is upside down")),
        ),
        ("config/node/a.json", bare(lab.node("master-0"))),
        (
            "config/certificatesigningrequests/csr-1.json",
            csr.to_string(),
        ),
        (
            "config/configmaps/openshift-config/openshift-install/invoker",
            "user".to_owned(),
        ),
    ]));
    let alone = read("insights.tar.gz", &insights);
    assert_eq!(
        (alone.counts.nodes, alone.counts.csrs, alone.cluster.install),
        (Some(1), Some(1), Some(Install::Ipi))
    );
    assert!(titles(&alone).contains(&"dns is degraded: the tape is upside down"));
    let inside = read(
        "g",
        tar_of(
            &[
                moved(&lab, "mg"),
                vec![("mg/insights-data/insights-1.tar.gz".into(), insights)],
            ]
            .concat(),
        ),
    );
    assert_eq!(
        (inside.verdict.state, inside.counts.csrs),
        (State::Healthy, None)
    );
    assert!(
        inside
            .transitions
            .iter()
            .any(|one| one.source == TransitionSource::Insights && one.status == Status::True)
    );
}

#[test]
fn an_installer_bundle_is_judged_by_its_journals() {
    let line = "Mar 10 09:50:00 boot release-image-download.sh[9]: Error: initializing source \
        docker://mirror.example.com/release: pinging container registry mirror.example.com: \
        x509: certificate signed by unknown authority\n";
    let report = read(
        "log-bundle.tar",
        tar_of(&[
            (
                "log-bundle-1/bootstrap/journals/release-image.log",
                line.repeat(5),
            ),
            ("log-bundle-1/gather.log", "ssh: done".into()),
        ]),
    );
    assert_eq!(roots(&report), ["image-pull-untrusted"]);
    assert_eq!(report.input.opened[0].kind, "installer log bundle");
}

#[test]
fn rotated_logs_are_read() {
    let mut lab = Lab::new("AWS", Install::Ipi);
    lab.add(lab.machine("worker-c", 90));
    let path = "namespaces/openshift-machine-api/pods/p/machine-controller/machine-controller/logs/rotated/0.log.20250310-090000";
    lab.file(
        path,
        "2025-03-10T08:55:00.1+00:00 stderr P E0310 08:55:00.1 1 a.go:1] lab-worker-c: the rack is \n2025-03-10T08:55:00.1+00:00 stderr F on strike\n");
    assert!(
        lab.report().findings[0]
            .title
            .ends_with("the rack is on strike")
    );
    assert!(lab.report().findings[0].evidence[0].path.ends_with(path));
}

#[test]
fn a_cleaned_gather_has_opaque_addresses_and_kinds_that_were_not_collected() {
    let mut lab = Lab::new("VSphere", Install::Ipi);
    lab.files.retain(|path, _| !path.contains("configmaps"));
    lab.file("watermark.txt", "2025-03-10 10:00:00\n");
    lab.add(
        lab.provisioned("worker-c", 90)
            .set("status/addresses/0/address", "x-ipv4-0000000007-x"),
    );
    lab.add(
        lab.node("worker-c")
            .set("metadata/name", "host.domain0000000001")
            .set("status/addresses/0/address", "x-ipv4-0000000007-x"),
    );
    let report = lab.report();
    assert_eq!((report.counts.csrs, report.cluster.install), (None, None));
    assert_eq!(
        (
            report.hosts[0].machine.as_deref(),
            report.hosts[0].node.as_deref()
        ),
        (Some("lab-worker-c"), Some("host.domain0000000001"))
    );
}

#[test]
fn config_maps_alone_tell_all_that_they_can() {
    let lab = Lab::new("None", Install::Upi);
    let with = |namespace, name, key: &str, value: &str| {
        lab.config_map(namespace, name)
            .set(&format!("data/{key}"), value)
    };
    let leader = json!({"holderIdentity": "pod-1", "renewTime": NOW}).to_string();
    let report = read(
        "configmaps.json",
        list(&[
            with(
                "kube-system",
                "cluster-config-v1",
                "install-config",
                "baseDomain: example.com\nmetadata:\n  name: lab\nplatform:\n  openstack: {}\n",
            ),
            with("kube-system", "bootstrap", "status", "progressing"),
            with(
                "openshift-config",
                "openshift-install-manifests",
                "version",
                "v4.12.3",
            ),
            with(
                "openshift-config",
                "cloud-provider-config",
                "config",
                "[Global]\npassword = hunter2\n",
            ),
            lab.config_map("openshift-config-managed", "lock").set(
                "metadata/annotations/control-plane.alpha.kubernetes.io~leader",
                leader,
            ),
            with("default", "ca", "ca.crt", synthetic::CERTIFICATE_UNTIL_2035),
        ]),
    );
    let text = plain(&report);
    for expected in [
        "OpenShift 4.12.3 · OpenStack · user-provisioned",
        "Not completed",
        "kube-cloud-config, is missing",
        "held by pod-1",
        "valid until 2035-",
        "nodes.json",
    ] {
        assert!(text.contains(expected), "{expected} in {text}");
    }
    assert_eq!(
        report.configuration.cloud_config.unwrap(),
        "[Global]\npassword = [redacted]\n"
    );
    assert_eq!(report.verdict.state, State::Partial);
}

#[test]
fn text_gives_the_same_result_however_it_was_saved() {
    let lab = Lab::new("AWS", Install::Ipi);
    let operators = [
        lab.degraded("dns", 60, "thé tape 🙃 is upside down"),
        lab.degraded("etcd", 60, "the rack is on strike"),
    ];
    let documents: Vec<String> = operators
        .iter()
        .map(|one| {
            format!(
                "apiVersion: config.openshift.io/v1\nkind: ClusterOperator\nmetadata: {}\nstatus: {}\n",
                one.0["metadata"], one.0["status"]
            )
        })
        .collect();
    for clean in [
        list(&operators),
        documents.join("---\n"),
        documents.concat(),
    ] {
        let utf16 = |unit: fn(u16) -> [u8; 2]| {
            format!("\u{feff}{clean}")
                .encode_utf16()
                .flat_map(unit)
                .collect::<Vec<u8>>()
        };
        let saved = [
            format!("\u{feff}{clean}").into_bytes(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
            clean.replace('\n', "\r\n").into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            clean.replace("kind", "\x1b[1;34mkind\x1b[0m").into_bytes(),
            format!("W0310 09:58:00.1 1 warnings.go:70] v1 [Thing] is deprecated\n{clean}")
                .into_bytes(),
            format!("Warning: your client is old\n{clean}").into_bytes(),
        ];
        for (index, bytes) in saved.iter().enumerate() {
            assert_eq!(
                titles(&read("f", bytes)),
                [
                    "dns is degraded: thé tape 🙃 is upside down",
                    "etcd is degraded: the rack is on strike"
                ],
                "{index}: {clean}"
            );
        }
    }
}

#[test]
fn a_gather_that_oc_cut_short_is_not_healthy() {
    let with_log = |path: &str, line: &str| {
        let mut files = moved(&Lab::new("AWS", Install::Ipi), "mg/image");
        files.push((
            path.to_owned(),
            format!("[must-gather] OUT {line}\n").into_bytes(),
        ));
        let report = read("mg.tar", tar_of(&files));
        (
            report.verdict.state,
            report
                .gaps
                .iter()
                .filter(|gap| gap.text.contains("cut short"))
                .count(),
        )
    };
    for path in ["mg/must-gather.logs", "mg/image/gather.logs"] {
        assert_eq!(
            with_log(path, "error: inspection completed with the errors"),
            (State::Healthy, 0)
        );
        assert_eq!(
            with_log(path, "gather never finished: timed out"),
            (State::Partial, 1)
        );
        assert_eq!(
            with_log(path, "Disk usage exceeds the volume percentage of 30"),
            (State::Partial, 1)
        );
    }
}

#[test]
fn a_file_for_a_kind_that_the_cluster_lacks_is_no_damage() {
    let nodes = list(&[Lab::new("None", Install::Upi).node("worker-a")]);
    let beside_nodes =
        |name: &str, text: &str| read("ci.tar", tar_of(&[("nodes.json", &*nodes), (name, text)]));
    for name in [
        "machines.cluster.x-k8s.io.json",
        "machines.json",
        "baremetalhosts.metal3.io.json",
    ] {
        assert_eq!(unreadable(&beside_nodes(name, "")), "", "{name}");
    }
    assert!(unreadable(&beside_nodes("pods.json", "")).contains("pods.json is empty"));
    assert_eq!(
        beside_nodes("machines.machine.openshift.io.json", &list(&[]))
            .counts
            .machines,
        Some(0)
    );
    assert_eq!(
        beside_nodes("machines.cluster.x-k8s.io.json", &list(&[]))
            .counts
            .machines,
        None
    );
}

const DISK_FULL: &str = "E0310 09:58:00.000000       1 run.go:74] \"command failed\" err=\"open /etc/tls.crt: no space left on device\"\n";

#[test]
fn a_hosted_control_plane_is_platform_and_its_flat_logs_find_their_pods() {
    let mut lab = Lab::new("AWS", Install::Ipi);
    let pod = lab.crashing_pod("clusters-demo", "audit-logs", 9);
    lab.add(pod.set("metadata/name", "kube-apiserver-one"));
    for (file, text) in [
        ("kube-apiserver-one-audit-logs-previous.log", DISK_FULL),
        ("etcd-0-ensure-dns.log", "started\n"),
        ("router-6d9c8b7f54-q8m2v-private-router.log", "started\n"),
    ] {
        lab.file(
            &format!("namespaces/clusters-demo/core/pods/logs/{file}"),
            text,
        );
    }
    let cluster = cluster_in("a.tar", "a.tar", &lab.tar()).unwrap();
    let hosted = cluster
        .logs
        .iter()
        .filter(|log| log.path.contains("clusters-demo"));
    let pods: Vec<_> = hosted.filter_map(|log| log.source.pod.as_deref()).collect();
    assert_eq!(
        pods,
        ["etcd-0", "kube-apiserver-one", "router-6d9c8b7f54-q8m2v"]
    );
    let report = lab.report();
    assert!(plain(&report).contains("no space left"));
    assert!(!report.findings[0].areas.contains(&report::Area::Workloads));
}

#[test]
fn microshifts_inspect_is_read_inside_a_sosreport_and_needs_no_operators() {
    let mut lab = Lab::new("None", Install::Upi);
    lab.files
        .retain(|path, _| !path.contains("config.openshift.io"));
    lab.list(
        "kube-public",
        "configmaps",
        [lab.config_map("kube-public", "microshift-version")],
    );
    let report = |lab: &Lab| {
        read(
            "a.tar",
            tar_of(&moved(lab, "sosreport-edge/sos_commands/microshift")),
        )
    };
    assert_eq!(report(&lab).verdict.state, State::Healthy);
    lab.add(lab.crashing_pod("openshift-ingress", "router", 9));
    lab.raw_log(
        ["openshift-ingress", "router", "router"],
        "previous",
        DISK_FULL,
    );
    assert!(plain(&report(&lab)).contains("no space left"));
}

#[test]
fn a_renamed_sosreport_is_found_among_more_files_than_may_be_loose() {
    let settings =
        (0..=archive::limits::LOOSE_FILES).map(|number| (format!("case/sys/{number}"), ""));
    let dmesg = (
        "case/sos_commands/kernel/dmesg".to_owned(),
        "[    0.000000] Linux version 5.14.0\n",
    );
    let files: Vec<_> = settings.chain([dmesg]).collect();
    let report = read("a.tar", tar_of(&files));
    assert_eq!(report.input.opened[0].kind, "sosreport");
    assert_eq!(unreadable(&report), "");
}

#[test]
fn a_products_own_gather_is_whole_without_operators() {
    let mut lab = Lab::new("AWS", Install::Upi);
    lab.files
        .retain(|path, _| !path.contains("clusteroperators"));
    assert_eq!(lab.report().verdict.state, State::Partial);
    lab.add(lab.pod("openshift-storage", "rook"));
    lab.log(["openshift-storage", "rook", "rook"], 5, 'I', "started");
    assert_eq!(lab.report().verdict.state, State::Healthy);
    lab.add(lab.pod("openshift-cluster-version", "cvo"));
    assert_eq!(lab.report().verdict.state, State::Partial);
}

#[test]
fn an_audit_log_may_start_with_a_prompt_or_within_a_line() {
    let lab = Lab::new("AWS", Install::Upi);
    let request = |age| {
        lab.request(
            age,
            "system:serviceaccount:flags:sync",
            "patch configmaps",
            200,
        )
    };
    let log: String = (0..4)
        .rev()
        .map(|age| format!("{}\n", request(age).0).repeat(2000))
        .collect();
    for text in [log[150..].to_owned(), format!("$ cat audit.log\n{log}")] {
        let report = read("out.txt", text);
        assert_eq!(
            (roots(&report), &*unreadable(&report)),
            (vec!["api-flood"], "")
        );
    }
}
