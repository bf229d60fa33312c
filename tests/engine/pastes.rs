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
            line.as_bytes().chunks(80).map(String::from_utf8_lossy).collect::<Vec<_>>().join("\n")
        }
    };
    let forms = [
        MIXED.to_owned(),
        format!("Hello, see this:\n```console\n{MIXED}```\nThanks"),
        format!("{{code:none}}\n{MIXED}{{code}}"),
        each_line(MIXED, |line| format!("> {line}")),
        each_line(MIXED, |line| format!("    {line}")),
        each_line(MIXED, |line| line.split_whitespace().collect::<Vec<_>>().join(" ")),
        each_line(MIXED, |line| line.replace("$ ", "[me@bastion ~]$ ")),
        each_line(MIXED, wrapped),
        MIXED.lines().filter(|line| !line.starts_with(['$', 'N'])).collect::<Vec<_>>().join("\r\n"),
    ];
    for text in forms {
        let report = read("paste", &text);
        assert_eq!((report.counts.machines, report.counts.nodes), (Some(2), Some(1)), "{text}");
        let root = &report.findings[0];
        assert!(root.title.ends_with("the rack in the second hall is on strike"), "{text}\n{root:#?}");
        for evidence in &root.evidence {
            assert!(
                text.lines().nth(evidence.line as usize - 1).unwrap().contains(&evidence.quote),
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
    assert_eq!(titles(&report)[1], "Node w-1 is NotReady: the kubelet stopped reporting");
    assert_eq!(report.hosts.iter().flat_map(|host| &host.requests).next().unwrap().names, ["localhost", "192.0.2.7"]);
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
    assert_eq!(titles(&claim("9s (x240 over 60m)"))[0], "The storage provisioner tape does not create the volume");
    assert!(!roots(&claim("9s (x3 over 30s)")).contains(&"volume-provisioner-silent"));
}

#[test]
fn bare_conditions_belong_to_the_object_in_the_command() {
    let yaml = "  - lastTransitionTime: \"2025-03-10T09:00:00Z\"\n    message: the tape is\n      upside down\n    status: \"True\"\n    type: Degraded\n";
    let described = "    Last Transition Time:  2025-03-10T09:00:00Z\n    Message:  the tape is upside down\n    Status:   True\n    Type:     Degraded\n";
    let json = "\"conditions\": [\n  {\n    \"message\": \"the tape is upside down\",\n    \"status\": \"True\",\n    \"type\": \"Degraded\"\n  },\n";
    for fragment in [yaml, described, json] {
        assert_eq!(
            titles(&read("paste", format!("$ oc get co dns -o x\n...\n{fragment}"))),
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
        assert_eq!(titles(&read("paste", &line)), ["dns is degraded: the tape is upside down"], "{line}");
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
    let nodes =
        "m-0 Ready master 9d v1.27.8\nw-0 Ready worker 9d v1.27.8\nw-1 NotReady,SchedulingDisabled worker 9d v1.27.8\n";
    assert_eq!(roots(&read("paste", nodes)), ["node-not-ready"]);
    let report =
        read("paste", format!("{nodes}version 4.14.9 True True 50m Working towards 4.15.2: 700 of 860 done\n"));
    assert!(!report.has_alarm() && titles(&report).contains(&"An upgrade from 4.14.9 to 4.15.2 has been running"));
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
        roots(&read("paste", "$ oc describe pvc/store\nName:  store\nNamespace:  shop\nStatus:  Pending\n")),
        ["resource-failing"]
    );
    assert!(read("paste", "Warning\tEvicted\tThe node was low on resource: ephemeral-storage.\n").has_alarm());
}

#[test]
fn victims_alone_are_called_that_and_get_a_next_command() {
    let report = read("paste", "console 4.14.9 False False True 2h\ningress 4.14.9 False True True 2h\n");
    assert_eq!(report.verdict.headline, "1 failure whose cause is not in the input");
    assert_eq!(report.findings[0].next_steps[0], "Read its conditions in full: `oc describe clusteroperator ingress`");
}
