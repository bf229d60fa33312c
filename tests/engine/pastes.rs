use model::{Cluster, Level};

use crate::support::*;

const MIXED: &str = "\
$ oc get machines -n openshift-machine-api
NAME                 PHASE          TYPE   REGION   ZONE   AGE
lab-x7-master-0      Running                               3d
lab-x7-worker-abcde  Provisioning                          45m
$ oc get nodes
NAME              STATUS   ROLES    AGE   VERSION
lab-x7-master-0   Ready    master   3d    v1.27.8
$ oc -n openshift-machine-api logs machine-api-controllers-1 -c machine-controller
E0310 09:58:00.123456       1 controller.go:279] lab-x7-worker-abcde: failed to create the instance: the rack in the second hall is on strike
I0310 09:58:01.123456       1 controller.go:164] lab-x7-worker-abcde: reconciling the Machine once more, as it does every now and then
";

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

#[test]
fn trackers_and_terminals_change_nothing() {
    let wrapped = |line: &str| {
        if line.starts_with('$') {
            line.to_owned()
        } else {
            line.as_bytes()
                .chunks(80)
                .map(String::from_utf8_lossy)
                .collect::<Vec<_>>()
                .join("\n")
        }
    };
    let forms = [
        MIXED.to_owned(),
        format!("Hello, see this:\n```console\n{MIXED}```\nThanks"),
        format!("{{code:none}}\n{MIXED}{{code}}"),
        each_line(MIXED, |line| format!("> {line}")),
        each_line(MIXED, |line| format!("    {line}")),
        each_line(MIXED, |line| {
            line.split_whitespace().collect::<Vec<_>>().join(" ")
        }),
        each_line(MIXED, |line| line.replace("$ ", "[me@bastion ~]$ ")),
        each_line(MIXED, wrapped),
        MIXED
            .lines()
            .filter(|line| !line.starts_with(['$', 'N']))
            .collect::<Vec<_>>()
            .join("\r\n"),
    ];
    for text in forms {
        let report = read("paste", &text);
        assert_eq!(
            (report.counts.machines, report.counts.nodes),
            (Some(2), Some(1)),
            "{text}"
        );
        let root = &report.findings[0];
        assert!(
            root.title
                .ends_with("the rack in the second hall is on strike"),
            "{text}\n{root:#?}"
        );
        for evidence in &root.evidence {
            assert!(
                text.lines()
                    .nth(evidence.line as usize - 1)
                    .unwrap()
                    .contains(&evidence.quote),
                "{text}\n{evidence:?}"
            );
        }
    }
}

#[test]
fn a_described_node_and_csr_are_the_same_objects_as_in_a_gather() {
    let report = read("paste", "\
Name:               w-1
Roles:              worker
Labels:             node-role.kubernetes.io/worker=
CreationTimestamp:  Mon, 03 Mar 2025 09:00:00 +0000
Conditions:
  Type    Status    LastHeartbeatTime                 LastTransitionTime                Reason              Message
  ----    ------    -----------------                 ------------------                ------              -------
  Ready   Unknown   Mon, 10 Mar 2025 09:00:00 +0000   Mon, 10 Mar 2025 09:01:00 +0000   NodeStatusUnknown   Kubelet stopped posting node status.
Name:               csr-abcde
Requesting User:    system:node:localhost
Signer:             kubernetes.io/kubelet-serving
Status:             Pending
Subject:
  Common Name:    system:node:localhost
  Organization:   system:nodes
Subject Alternative Names:
         DNS Names:     localhost
         IP Addresses:  192.0.2.7
");
    assert_eq!(roots(&report), ["host-identity"]);
    assert_eq!(
        titles(&report)[1],
        "Node w-1 is NotReady: the kubelet stopped reporting"
    );
    assert_eq!(
        report
            .hosts
            .iter()
            .flat_map(|host| &host.requests)
            .next()
            .unwrap()
            .names,
        ["localhost", "192.0.2.7"]
    );
}

#[test]
fn a_described_pod_gives_its_last_exit() {
    let report = read(
        "paste",
        "\
Name:         agent-x7k2p
Namespace:    openshift-logging
Status:       Running
Containers:
  agent:
    State:          Waiting
      Reason:       CrashLoopBackOff
    Last State:     Terminated
      Reason:       OOMKilled
      Exit Code:    137
    Ready:          False
    Restart Count:  14
",
    );
    assert_eq!(roots(&report), ["container-out-of-memory"]);
}

#[test]
fn a_claim_blames_its_provisioner_only_after_a_long_wait() {
    let claim = |age: &str| {
        let event = format!(
            "Normal  ExternalProvisioning  {age}  persistentvolume-controller  waiting for a volume to be created"
        );
        read(
            "paste",
            format!(
                "$ oc describe pvc data\nName:  data\nStatus:  Pending\nEvents:\n  {event}, either by external provisioner \"tape\"\n"
            ),
        )
    };
    assert_eq!(
        titles(&claim("9s (x240 over 60m)"))[0],
        "Claim data: not bound, as the provisioner tape does not create the volume"
    );
    assert!(!roots(&claim("9s (x3 over 30s)")).contains(&"claim-unbound"));
}

#[test]
fn bare_conditions_belong_to_the_object_in_the_command() {
    let yaml = "  - lastTransitionTime: \"2025-03-10T09:00:00Z\"\n    message: the tape is\n      upside down\n    status: \"True\"\n    type: Degraded\n";
    let described = "    Last Transition Time:  2025-03-10T09:00:00Z\n    Message:  the tape is upside down\n    Status:   True\n    Type:     Degraded\n";
    let json = "\"conditions\": [\n  {\n    \"message\": \"the tape is upside down\",\n    \"status\": \"True\",\n    \"type\": \"Degraded\"\n  },\n";
    for fragment in [yaml, described, json] {
        assert_eq!(
            titles(&read(
                "paste",
                format!("$ oc get co dns -o x\n...\n{fragment}")
            )),
            ["dns is degraded: the tape is upside down"],
            "{fragment}"
        );
    }
}

#[test]
fn installer_output_in_each_style_gives_operators() {
    let message = "Cluster operator dns Degraded is True with Odd: the tape is upside down";
    for line in [
        format!("ERROR {message}"),
        format!("level=error msg={message}"),
        format!("time=\"2025-03-10T09:00:00Z\" level=error msg=\"{message}\""),
    ] {
        assert_eq!(
            titles(&read("paste", &line)),
            ["dns is degraded: the tape is upside down"],
            "{line}"
        );
    }
}

#[test]
fn what_a_paste_shows_to_have_passed_is_no_fault() {
    let refusal = "E0310 09:58:00.1 1 drain_controller.go:1] error when evicting pods/\"a\" -n \"b\" \
        (will retry after 5s): Cannot evict pod as it would violate the pod's disruption budget.\n";
    let blocked = refusal.repeat(20);
    assert_eq!(roots(&read("paste", &blocked)).len(), 1);
    assert!(!read("paste", blocked + "I0310 09:59:00.1 1 drain_controller.go:1] node w: operation successful; applying completion annotation\n").has_alarm());
}

#[test]
fn a_node_that_reboots_in_an_upgrade_is_no_fault() {
    let nodes = "m-0 Ready master 9d v1.27.8\nw-0 Ready worker 9d v1.27.8\nw-1 NotReady,SchedulingDisabled worker 9d v1.27.8\n";
    assert_eq!(roots(&read("paste", nodes)), ["node-not-ready"]);
    let report = read(
        "paste",
        format!("{nodes}version 4.14.9 True True 50m Working towards 4.15.2: 700 of 860 done\n"),
    );
    assert!(
        !report.has_alarm()
            && titles(&report).contains(&"An upgrade from 4.14.9 to 4.15.2 has been running")
    );
}

#[test]
fn a_container_is_read_without_its_pod() {
    assert_eq!(
        roots(&read(
            "paste",
            "    State:  Waiting\n      Reason:  CrashLoopBackOff\n    Last State:  Terminated\n      Reason:  OOMKilled\n"
        )),
        ["container-out-of-memory"]
    );
}

#[test]
fn a_described_claim_and_an_event_without_an_age_are_read() {
    assert_eq!(
        roots(&read(
            "paste",
            "$ oc describe pvc/store\nName:  store\nNamespace:  shop\nStatus:  Pending\n"
        )),
        ["resource-failing"]
    );
    assert!(
        read(
            "paste",
            "Warning\tEvicted\tThe node was low on resource: ephemeral-storage.\n"
        )
        .has_alarm()
    );
}

#[test]
fn victims_alone_are_called_that_and_get_a_next_command() {
    let report = read(
        "paste",
        "console 4.14.9 False False True 2h\ningress 4.14.9 False True True 2h\n",
    );
    assert_eq!(
        report.verdict.headline,
        "1 failure whose cause is not in the input"
    );
    assert_eq!(
        report.findings[0].next_steps[0],
        "Read its conditions in full: `oc describe clusteroperator ingress`"
    );
}

/// The cluster that `text` gives, picked by the user or lying in a folder.
fn imported(text: &str, picked: &str) -> Option<Cluster> {
    crate::support::cluster_in(picked, "paste", text.as_bytes())
}

fn errors(text: &str) -> Vec<String> {
    let logs = imported(text, "paste")
        .map(|cluster| cluster.logs)
        .unwrap_or_default();
    let lines = logs
        .into_iter()
        .filter(|log| log.source.pasted)
        .flat_map(|log| log.lines);
    lines
        .filter(|line| line.level == Level::Error)
        .map(|line| line.message.text)
        .collect()
}

#[test]
fn a_lone_failure_is_an_error_line_however_it_is_marked_up() {
    for line in [
        "Error from server (Forbidden): tapes is forbidden: User \"kim\" cannot list resource \"tapes\"",
        "error: the tape is upside down",
        "Failed to pull image \"registry.example.com/tape:1\": no reel",
        "dial tcp 192.0.2.1:6443: i/o timeout",
        "The connection to the server localhost:8080 was refused - did you specify the right host or port?",
        "[FAILED] Failed to start Tape Winder.",
        "winding the tape: permission denied",
        "connection refused",
        r#"{"kind":"Status","status":"Failure","message":"no tape for you","code":403}"#,
    ] {
        for text in [
            line.to_owned(),
            format!("    {line}\n"),
            format!("> {line}\n"),
            format!("`{line}`"),
            format!("It says:\n```\n{line}\n```\n"),
            format!("$ oc get tapes\n{line}\n"),
            format!("2025-03-10T09:00:00.1234567Z {line}\n"),
        ] {
            assert_eq!(errors(&text), [line], "{text}");
        }
    }
}

#[test]
fn console_lines_keep_the_name_of_their_unit() {
    for start in ["", "[   12.503112] ", "w-0 ", "Mar 10 09:00:00 w-0 "] {
        assert_eq!(
            errors(&format!("{start}ignition[812]: GET error: no tape")),
            ["ignition[812]: GET error: no tape"]
        );
    }
    assert_eq!(
        errors("w-0 kubenswrapper[7]: E0310 09:58:00.1 7 kubelet.go:9] no tape"),
        ["no tape"]
    );
}

#[test]
fn prose_and_manuals_are_no_errors() {
    for text in [
        "Hello, here is the list.\nThanks",
        "It finished with no errors",
        "Why does my install fail?",
    ] {
        assert!(
            complaints("paste", text).contains("is text, but no `oc` output"),
            "{text}"
        );
    }
    assert!(imported("If it says\nerror: no tape\nthen put one in.", "folder").is_none());
    assert_eq!(
        errors("The install failed yesterday\nm-0 Ready master 9d v1.27.8\n"),
        [""; 0]
    );
    assert_eq!(
        errors("I0310 09:58:00.1 1 a.go:1] the old state was:\nsync: failed\n"),
        [""; 0]
    );
    assert_eq!(
        errors(&"Mar 10 09:00:00 w-0 sh[7]: chown: cannot access the tape\n".repeat(41)),
        [""; 0]
    );
}

#[test]
fn a_message_wrapped_between_words_is_one_line() {
    let pieces = [
        "E0310 09:58:00.1 1 reflector.go:424] pkg/tape/reflector.go:169: unable to list:",
        "tapes is forbidden: User \"system:serviceaccount:shop:winder\" cannot list the",
        "resource \"tapes\"",
    ];
    for line_end in ["\n", " \n"] {
        assert_eq!(
            errors(&pieces.join(line_end)),
            [pieces.join(" ").split_once("] ").unwrap().1]
        );
    }
}

#[test]
fn a_running_pod_shows_its_restarts() {
    for (restarts, ago) in [("118 (2m ago)", Some(120)), ("118", None)] {
        for row in [
            format!("winder-x9bwc 1/1 Running {restarts} 41d"),
            format!("shop winder 1/1 Running {restarts}"),
        ] {
            let cluster = imported(&row, "paste").unwrap();
            let container = &cluster.pods.iter().next().unwrap().containers[0];
            assert_eq!(
                (
                    container.restarts,
                    container.exit.as_ref().unwrap().finished.ago
                ),
                (118, ago),
                "{row}"
            );
        }
    }
}

#[test]
fn a_row_and_a_part_of_its_description_are_one_pod() {
    let text = "\
shop  till-b5n2k    1/1   Running            0             33m
shop  winder-t7wqd  3/5   CrashLoopBackOff   11 (40s ago)  33m

      Reason:    CrashLoopBackOff
    Last State:  Terminated
      Reason:    Error
      Message:   the tape is upside down
    State:       Waiting
      Reason:    CrashLoopBackOff
    Last State:  Terminated
      Reason:    Completed
";
    for text in [
        text.to_owned(),
        each_line(text, |line| {
            line.split_whitespace().collect::<Vec<_>>().join(" ")
        }),
    ] {
        let cluster = imported(&text, "paste").unwrap();
        let [container] = &cluster.pods.get("shop/winder-t7wqd").unwrap().containers[..] else {
            panic!("{text}")
        };
        let exit = container.exit.as_ref().unwrap();
        assert_eq!(
            (cluster.pods.count(), container.restarts, exit.finished.ago),
            (Some(2), 11, Some(40))
        );
        assert_eq!(
            exit.message.as_ref().unwrap().text,
            "the tape is upside down"
        );
    }
}

#[test]
fn a_header_is_never_a_log_line() {
    for header in [
        "READY   STATUS   RESTARTS   AGE",
        "CONTAINER  IMAGE  CREATED  STATE  NAME",
        "Events:\n  Type  Reason  Age  From  Message\n  ----  ------  ---  ----  -------",
        "| ENDPOINT | HEALTH | TOOK | ERROR |\n+---+---+",
    ] {
        let cluster = imported(
            &format!("E0310 09:58:00.1 1 a.go:1] no tape\n{header}\n"),
            "paste",
        )
        .unwrap();
        let log = &cluster.logs[0];
        assert_eq!(
            log.lines
                .iter()
                .map(|line| &line.message.text)
                .collect::<Vec<_>>(),
            ["no tape"],
            "{header}"
        );
        assert!(
            ["no tape", "Events:"].contains(&&*log.last_line.as_ref().unwrap().text),
            "{header}"
        );
    }
}

#[test]
fn warnings_are_read_without_their_header() {
    let pod = "shop winder-t7wqd 0/1 ContainerCreating 0 33m\n";
    for text in [
        format!("{pod}Warning FailedMount 3m (x12 over 20m) kubelet no tape"),
        format!("{pod}  Warning\tFailedMount\t3m (x12 over 20m)\tkubelet, w-0\tno tape"),
        "shop 3m (x12 over 20m) Warning FailedMount Pod/winder-t7wqd no tape".to_owned(),
    ] {
        let event = imported(&text, "paste").unwrap().events.remove(0);
        assert_eq!(
            [event.kind, event.namespace, event.name],
            ["Pod", "shop", "winder-t7wqd"],
            "{text}"
        );
        assert_eq!(
            (&*event.message.text, event.count, event.last.ago),
            ("no tape", 12, Some(180)),
            "{text}"
        );
    }
}

#[test]
fn conditions_survive_a_careless_selection_and_lost_indentation() {
    for fragment in [
        "message: 'the tape is\n      upside down'\n    status: \"True\"\n    type: Degraded\n  - type: Other\n",
        "- message: the tape is upside down\n    status: \"True\"\n    type: Degraded\n  extension: null\n",
        "status:\nconditions:\n- message: the tape is\nupside down\nstatus: \"True\"\ntype: Degraded\nextension: null\n",
        "Status:\nConditions:\nMessage: the tape is upside down\nStatus: True\nType: Degraded\n",
    ] {
        let text = format!("$ oc get co dns -o x\n{fragment}");
        assert_eq!(
            titles(&read("paste", &text)),
            ["dns is degraded: the tape is upside down"],
            "{text}"
        );
        assert!(
            imported(&text, "paste").unwrap().logs.is_empty(),
            "read twice: {text}"
        );
    }
    let list =
        "apiVersion: v1\nitems:\n- apiVersion: v1\nkind: Node\nmetadata:\nname: w-0\nkind: List\n";
    assert!(complaints("paste", list).contains("lost its indentation"));
}

fn padded_nodes(count: usize, padding: usize) -> String {
    let node = |index| {
        format!(
            r#"    {{"kind": "Node", "metadata": {{"name": "w-{index}"}}, "x": "{}"}}"#,
            "x".repeat(padding)
        )
    };
    format!(
        "{{\n  \"items\": [\n{}\n  ],\n  \"kind\": \"List\"\n}}\n",
        (0..count).map(node).collect::<Vec<_>>().join(",\n")
    )
}

#[test]
fn long_output_is_read_as_when_it_is_short() {
    let nodes = padded_nodes(30, 100_000);
    for text in [
        format!("[me@bastion ~]$ oc get nodes -o json\n{nodes}{MIXED}"),
        format!("{nodes}{MIXED}"),
    ] {
        let report = read("paste", text);
        assert_eq!(
            (
                report.counts.nodes,
                report.counts.machines,
                &*unreadable(&report)
            ),
            (Some(31), Some(2), "")
        );
    }
    let event = format!("5m  Warning  Failed  pod/winder  {}\n", "x".repeat(800));
    let events = format!(
        "LAST SEEN  TYPE  REASON  OBJECT  MESSAGE\n{}",
        event.repeat(3000)
    );
    assert_eq!(imported(&events, "paste").unwrap().events.len(), 3000);
}

#[test]
fn past_the_limit_objects_are_read_and_tables_are_named_as_lost() {
    let nodes = format!("$ oc get nodes -o json\n{}", padded_nodes(17, 1 << 20));
    for (after, is_lost) in [("", false), ("NAME  STATUS\nm-0  Ready\n", true)] {
        let report = read("paste", format!("{nodes}{after}"));
        assert_eq!(
            (
                report.counts.nodes,
                unreadable(&report).contains("without its tables")
            ),
            (Some(17), is_lost)
        );
    }
    assert!(complaints("paste", "a\n".repeat(1_000_001)).contains("1000000 lines"));
}

#[test]
fn a_recovery_ends_only_the_complaints_of_its_own_object() {
    let events = |last: &str| {
        let table = format!(
            "LAST SEEN   TYPE      REASON             OBJECT    MESSAGE\n\
            2m          Warning   FailedScheduling   pod/a-1   0/3 nodes are available: 3 Insufficient cpu.\n\
            1m          Normal    Scheduled          pod/{last}   Successfully assigned x/{last} to w-0\n"
        );
        roots(&read("paste", table)).len()
    };
    assert_eq!((events("a-1"), events("b-1")), (0, 1));
}

#[test]
fn two_tables_of_nodes_are_of_one_cluster() {
    let table =
        |row: &str| format!("NAME   STATUS   ROLES   AGE   VERSION\n{row}   5d   v1.27.0\n");
    let (masters, workers) = (table("m1   Ready   master"), table("w1   Ready   worker"));
    let report = try_read(&[
        ("masters.txt", masters.as_bytes()),
        ("workers.txt", workers.as_bytes()),
    ])
    .unwrap();
    assert_eq!(report.counts.nodes, Some(2));
    assert!(
        report
            .gaps
            .iter()
            .all(|gap| !gap.text.contains("another cluster"))
    );
}

#[test]
fn a_link_opens_from_within_a_sentence_and_is_anonymised_whole() {
    let report = read(
        "acme-db01.log",
        "E0310 09:58:00.1 1 a.go:1] no tape at payroll.apps.c1.acme.com: it is upside down\n",
    );
    let link = crate::support::shared(&report);
    let received = read(
        "mail",
        format!("Case #12: https://example.com/#share={link} can you look?"),
    );
    assert_eq!(titles(&received), titles(&report));
    let anonymous = serde_json::to_string(&received.anonymous(&[])).unwrap();
    assert!(
        !anonymous.contains("acme") && !anonymous.contains("payroll"),
        "{anonymous}"
    );
}

#[test]
fn the_words_of_a_refused_login_stay() {
    let report = read(
        "paste",
        "Failed to pull image \"quay.io/a/b:1\": invalid username/password: unauthorized\n",
    );
    assert!(
        report.findings[0]
            .summary
            .contains("password: unauthorized")
    );
}

#[test]
fn a_pod_whose_containers_were_broken_by_hand_is_still_read() {
    let text = "apiVersion: v1\nkind: Pod\nmetadata:\n    name: web\n    namespace: shop\nspec:\n    containers:\n    - image: \"<redacted\n      name: [\nstatus:\n    phase: Pending # still\n";
    let cluster = imported(text, "paste").unwrap();
    assert_eq!(cluster.pods.get("shop/web").unwrap().phase.text, "Pending");
}
