use std::io::Read;

use fastrand::Rng;
use model::{
    Install,
    text::time::{DAY, Time},
};
use mustsee::{Engine, Input, Selection};
use report::Report;
use synthetic::Lab;

use crate::support::*;

/// Four unrelated faults beside a host that is merely young.
fn many_faults(prefix: &str, now: Time) -> Lab {
    let mut lab = Lab::named(prefix, now, "Azure", Install::Ipi);
    lab.working_host("worker-fine", true);
    lab.add(lab.provisioned("worker-young", 3));
    lab.add(lab.provisioned("worker-late", 200));
    lab.add(lab.client_csr(&lab.host("worker-late"), 7));
    lab.add(lab.machine("worker-refused", 50));
    lab.controller_error("worker-refused", 4, "the rack is on strike");
    lab.add(lab.silent_node("master-2", 30));
    lab.add(lab.degraded("etcd", 27, "2 of 3 members are available"));
    lab.add(lab.crashing_pod("openshift-dns-operator", "dns-operator", 8));
    lab
}

/// All that a diagnosis is, apart from names, times and places.
fn diagnosis(report: &Report, prefix: &str) -> Vec<String> {
    let line = |one: &report::Finding| {
        let hosts: Vec<&String> = one
            .subjects
            .iter()
            .filter(|subject| !subject.starts_with("CertificateSigningRequest/"))
            .collect();
        format!(
            "{} {:?} {:?} {hosts:?}",
            one.id, one.severity, one.caused_by
        )
        .replace(prefix, "#")
    };
    report.findings.iter().map(line).collect()
}

#[test]
fn renaming_shifting_and_reordering_change_no_diagnosis() {
    let mut random = Rng::with_seed(1);
    assert_eq!(roots(&many_faults("q0", NOW).report()).len(), 4);
    for scenario in [synthetic::example, many_faults] {
        let expected = diagnosis(&scenario("q0", NOW).report(), "q0");
        for _ in 0..12 {
            let prefix: String = "q0"
                .chars()
                .chain((0..random.usize(1..50)).map(|_| random.lowercase()))
                .collect();
            let mut files = moved(
                &scenario(&prefix, NOW.plus(random.i64(-2000 * DAY..2000 * DAY))),
                "x",
            );
            random.shuffle(&mut files);
            assert_eq!(
                diagnosis(&read("g", tar_of(&files)), &prefix),
                expected,
                "{prefix}"
            );
        }
    }
}

#[test]
fn the_order_of_members_changes_no_byte() {
    let mut files = moved(&example(), Lab::ROOT);
    Rng::with_seed(2).shuffle(&mut files);
    assert_eq!(read("must-gather.tar", tar_of(&files)), example().report());
}

struct Trickle<'a>(&'a [u8], Rng);

impl Read for Trickle<'_> {
    fn read(&mut self, into: &mut [u8]) -> std::io::Result<usize> {
        let length = into.len().min(self.1.usize(1..8));
        self.0.read(&mut into[..length])
    }
}

#[test]
fn tiny_chunks_give_the_same_report() {
    for (form, bytes) in packings() {
        let mut engine = Engine::default();
        let open =
            std::rc::Rc::new(|_| Ok(Box::new(Trickle(&bytes, Rng::with_seed(3))) as Box<dyn Read>));
        engine.read(
            &[Input {
                name: "g".into(),
                size: bytes.len() as u64,
                open,
            }],
            &|_| {},
        );
        assert_eq!(
            engine.report(&Selection::Newest).unwrap(),
            read("g", &bytes),
            "{form}"
        );
    }
}

#[test]
fn a_cut_is_always_reported_and_a_flipped_byte_never_panics() {
    let (mut random, mut engine) = (Rng::with_seed(4), Engine::default());
    let mut outcome = |bytes: &[u8]| {
        engine.clear();
        engine.read(&[Input::from_bytes("g", bytes)], &|_| {});
        engine.report(&Selection::Newest).map_or_else(
            |failure| failure.problems.concat(),
            |report| unreadable(&report),
        )
    };
    for (form, bytes) in packings() {
        for _ in 0..12 {
            // The last bytes are padding or a directory, which hold nothing.
            let cut = random.usize(..bytes.len() - 1100);
            assert_ne!(outcome(&bytes[..cut]), "", "{form} cut at {cut}");
            let mut flipped = bytes.clone();
            flipped[random.usize(..bytes.len())] ^= 1 << random.u8(..8);
            outcome(&flipped);
        }
    }
    let small = synthetic::gzip(&tar_of(&moved(&example(), "x")[..2]));
    (0..small.len()).for_each(|cut| assert_ne!(outcome(&small[..cut]), "", "cut at {cut}"));
}

const TABLES: &str = "\
$ oc -n openshift-machine-api get machines
NAME                 PHASE          TYPE   REGION   ZONE   AGE
lab-x7-master-0      Running                               3d
lab-x7-worker-abcde  Provisioning                          45m

$ oc get nodes
NAME              STATUS     ROLES    AGE   VERSION
lab-x7-master-0   NotReady   master   3d    v1.27.8
";

const LIST: &str = "\
apiVersion: v1
items:
- apiVersion: config.openshift.io/v1
  kind: ClusterOperator
  metadata:
    name: dns
  status:
    conditions:
    - message: the tape is upside down
      status: \"True\"
      type: Degraded
kind: List
";

const DESCRIPTION: &str = "\
Name:         agent-x7k2p
Containers:
  agent:
    Last State:     Terminated
      Reason:       OOMKilled
    Ready:          False
    Restart Count:  14
";

/// Logs whose telling words stand late in their lines, where a wrap may cut them.
fn logs() -> Vec<String> {
    let chain =
        "failed to start the controller: while waiting for the tape to be wound, as it is every morning: ".repeat(2);
    let klog = |level: char, message: &str| {
        format!("{level}0310 09:58:00.123456       1 controller.go:279] {message}\n")
    };
    let stamped = |line: String| format!("2025-03-10T09:58:00.123456789Z {line}");
    let mtu = "interface MTU (1500) is too small for specified overlay MTU (1558)";
    let refusal = "CSR csr-abcde not authorized: failed to find machine for node lab-x7-worker-in-the-second-hall-abcde";
    let condition = "Cluster operator dns Degraded is True with Odd";
    let function = "github.com/openshift/cluster-dns-operator/pkg/operator/controller/zones.(*Syncer).firstZone(0xc000206d80, 0x0)";
    vec![
        klog('I', "Stopping") + &klog('F', &chain) + &format!("{chain}{mtu}\n"),
        klog('E', &format!("{}{mtu}", &chain[..60])),
        stamped(klog('I', &format!("{chain} at 2025-03-10T09:00:00Z or so")))
            + &stamped(klog('I', refusal)),
        format!("level=error msg=\"{condition}: {chain}no reel\"\nlevel=info msg=\"{chain}\"\n"),
        format!(
            "panic: no tape\n\ngoroutine 7 [running]:\n{function}\n\t/go/src/{}zone.go:41 +0x1\n",
            "deep/".repeat(20)
        ),
    ]
}

/// The rules and subjects of the findings. Every quote must be text of its line.
fn verdict(text: &str) -> Vec<(String, Vec<String>)> {
    let findings = read("paste", text).findings;
    for evidence in findings.iter().flat_map(|finding| &finding.evidence) {
        let line = text.lines().nth(evidence.line as usize - 1).unwrap();
        assert!(
            evidence.quote.split('…').all(|part| line.contains(part)),
            "{evidence:?} in\n{text}"
        );
    }
    findings
        .into_iter()
        .map(|finding| (finding.rule, finding.subjects))
        .collect()
}

fn prefixed(text: &str, random: &mut Rng) -> String {
    let (style, depth, first) = (random.u8(..8), random.usize(1..9), random.usize(1..2000));
    let prefix = |index: usize| match style {
        0 => " ".repeat(depth),
        1 => "\t".to_owned(),
        2 => "> ".to_owned(),
        3 => format!("2024-03-04T09:44:{index:02}.3105521Z "),
        4 => format!("[2024-03-04T09:44:{index:02}.310Z] "),
        5 => format!("09:44:{index:02}  "),
        6 => format!("{:6}\t", first + index),
        _ => format!("{:7} ", first + index),
    };
    text.lines()
        .enumerate()
        .map(|(index, line)| format!("{}{line}\n", prefix(index)))
        .collect()
}

/// As `fold -w` does, for which a tab takes up to eight columns.
fn folded(text: &str, width: usize) -> String {
    let (mut folded, mut column) = (String::new(), 0);
    for letter in text.chars() {
        if column == width && letter != '\n' {
            folded.push('\n');
            column = 0;
        }
        folded.push(letter);
        column = match letter {
            '\n' => 0,
            '\t' => column + 8 - column % 8,
            _ => column + 1,
        };
    }
    folded
}

#[test]
fn prefixing_or_indenting_a_paste_changes_no_rule_or_subject() {
    let mut random = Rng::with_seed(5);
    for text in logs()
        .into_iter()
        .chain([TABLES, LIST, DESCRIPTION].map(str::to_owned))
    {
        let expected = verdict(&text);
        assert!(!expected.is_empty(), "{text}");
        for _ in 0..12 {
            let changed =
                (0..random.usize(1..3)).fold(text.clone(), |text, _| prefixed(&text, &mut random));
            assert_eq!(verdict(&changed), expected, "{changed}");
        }
    }
}

#[test]
fn wrapping_a_log_changes_no_rule_or_subject() {
    let mut random = Rng::with_seed(6);
    for text in logs() {
        let expected = verdict(&text);
        for _ in 0..20 {
            let wrapped = folded(&text, random.usize(80..200));
            assert_eq!(verdict(&wrapped), expected, "{wrapped}");
        }
    }
}
