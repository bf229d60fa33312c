//! Damage that leaves the input well-formed.

use fastrand::Rng;
use model::{Install, text::yaml};
use mustsee::{Engine, Input, Selection};
use report::{Failure, Report};
use serde_json::json;
use synthetic::Lab;

use crate::support::*;

/// A healthy cluster whose files open with `---`, as those of `oc adm must-gather` do.
fn healthy() -> Lab {
    let mut lab = Lab::new("AWS", Install::Ipi);
    lab.add(Lab::approved(lab.serving_csr(
        "lab-master-0",
        Lab::address("master-0"),
        40,
    )));
    lab.list(
        "openshift-dns",
        "pods",
        ["a", "b", "c"].map(|name| lab.pod("openshift-dns", name)),
    );
    // OLM's conditions have no type.
    let status = json!({"conditions": [{"phase": "Succeeded"}], "phase": "Succeeded"});
    let version = lab
        .object(
            "operators.coreos.com/v1alpha1",
            "ClusterServiceVersion",
            "a",
            90,
        )
        .set("status", status);
    lab.file(
        "namespaces/a/operators.coreos.com/clusterserviceversions/a.yaml",
        &yaml::write(&version.0),
    );
    for (_, text) in lab
        .files
        .iter_mut()
        .filter(|(path, _)| path.ends_with(".yaml"))
    {
        text.insert_str(0, "---\n");
    }
    lab
}

fn path_in(lab: &Lab, fragment: &str) -> String {
    lab.files
        .keys()
        .find(|path| path.contains(fragment))
        .unwrap()
        .clone()
}

fn with_file(engine: &mut Engine, lab: &Lab, path: &str, text: String) -> Report {
    let mut lab = lab.clone();
    lab.files.insert(path.to_owned(), text);
    outcome(engine, &lab.tar()).unwrap()
}

/// One engine serves a whole test, since making one takes longer than reading.
fn outcome(engine: &mut Engine, bytes: &[u8]) -> Result<Report, Failure> {
    engine.clear();
    engine.read(&[Input::from_bytes("g", bytes)], &|_| {});
    engine.report(&Selection::Newest)
}

#[track_caller]
fn assert_same_or_gap(damaged: Result<Report, Failure>, whole: &Report, what: &str) {
    match damaged {
        Ok(report) if unreadable(&report).is_empty() => {
            assert_eq!(
                (&report.findings, &report.counts),
                (&whole.findings, &whole.counts),
                "{what}"
            );
        }
        Ok(_) => {}
        Err(failure) => assert!(!failure.problems.is_empty(), "{what}"),
    }
}

fn zeroed_from(bytes: &[u8], cut: usize) -> Vec<u8> {
    [&bytes[..cut], &vec![0; bytes.len() - cut]].concat()
}

#[test]
fn whatever_is_cut_is_read_the_same_or_has_a_gap() {
    let lab = Lab::new("AWS", Install::Ipi);
    let nodes = [
        lab.node("master-0"),
        lab.node("master-1"),
        lab.silent_node("master-2", 30),
    ]
    .map(|node| node.0);
    let list = json!({"apiVersion": "v1", "items": nodes, "kind": "List", "metadata": {}});
    let mut forms = packings();
    forms.push((
        "JSON List".into(),
        serde_json::to_vec_pretty(&list).unwrap(),
    ));
    forms.push(("JSON object".into(), serde_json::to_vec(&nodes[2]).unwrap()));
    forms.push(("YAML List".into(), yaml::write(&list).into()));
    forms.push((
        "gzip of a YAML List".into(),
        synthetic::gzip(yaml::write(&list).as_bytes()),
    ));
    let (mut random, mut engine) = (Rng::with_seed(5), Engine::default());
    for (form, bytes) in forms {
        let whole = outcome(&mut engine, &bytes).unwrap();
        assert_eq!(unreadable(&whole), "", "{form}");
        for _ in 0..match &*form {
            "YAML List" => 100,
            "tar" => 20,
            _ => 3,
        } {
            let cut = random.usize(..bytes.len());
            assert_same_or_gap(
                outcome(&mut engine, &bytes[..cut]),
                &whole,
                &format!("{form} cut at {cut}"),
            );
            assert_same_or_gap(
                outcome(&mut engine, &zeroed_from(&bytes, cut)),
                &whole,
                &format!("{form} zeroed from {cut}"),
            );
        }
    }
}

#[test]
fn zeros_in_a_tar_are_a_gap_unless_they_pad_it() {
    let files = moved(&healthy(), "x");
    let tar = tar_of(&files);
    let padded = |record: usize| {
        [
            tar.clone(),
            vec![0; tar.len().next_multiple_of(record) - tar.len()],
        ]
        .concat()
    };
    for sound in [
        padded(10240),
        padded(1 << 20),
        [padded(10240), tar.clone()].concat(),
        [&tar[..], &[7; 900]].concat(),
    ] {
        assert_eq!(complaints("g.tar", sound), "");
    }
    let between_members = tar_of(&files[..5]).len() - 1024;
    let within_last_member = tar.iter().rposition(|&byte| byte != 0).unwrap() - 10;
    for cut in [between_members, within_last_member] {
        assert!(
            complaints("g.tar", zeroed_from(&tar, cut)).contains("zeros in place of data"),
            "{cut}"
        );
    }
    for length in [512, 1536, 4096, 5000] {
        let mut holed = tar.clone();
        holed[between_members..between_members + length].fill(0);
        assert!(
            complaints("g.tar", holed).contains("is corrupt"),
            "{length}"
        );
    }
}

/// The members, and then a directory of them.
fn zip_with_directory(zip: Zip, files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut bytes = zip.of(files);
    let end = bytes.split_off(bytes.len() - 22);
    for (name, plain) in files {
        let mut checksum = flate2::Crc::new();
        checksum.update(plain);
        let mut entry = [0; 46];
        entry[..4].copy_from_slice(b"PK\x01\x02");
        entry[16..20].copy_from_slice(&checksum.sum().to_le_bytes());
        entry[28..30].copy_from_slice(&(name.len() as u16).to_le_bytes());
        bytes.extend(entry.iter().chain(name.as_bytes()));
    }
    [bytes, end].concat()
}

#[test]
fn a_zip_member_that_differs_from_the_directory_is_a_gap_and_no_fault() {
    let files = moved(&healthy(), "x");
    let changed = |zip: Zip, word: &[u8]| {
        let mut bytes = zip_with_directory(zip, &files);
        assert_eq!(complaints("g.zip", &bytes), "");
        let at = bytes
            .windows(word.len())
            .position(|found| found == word)
            .unwrap();
        bytes[at + word.len() - 2] = b'u';
        read("g.zip", bytes)
    };
    let renamed = changed(Zip::default(), b"core/nodes");
    assert!(
        unreadable(&renamed)
            .contains("core/nodes/lab-master-0.yaml is corrupt: the zip's directory lists it")
    );
    assert_eq!(roots(&renamed), [""; 0]);
    let streamed = changed(
        Zip {
            stored: true,
            descriptor: true,
            ..Zip::default()
        },
        b"] started",
    );
    assert!(unreadable(&streamed).contains("current.log is corrupt"));
}

#[test]
fn a_list_in_a_gather_that_is_cut_or_ends_in_zeros_is_a_gap() {
    let (lab, mut engine) = (healthy(), Engine::default());
    let path = path_in(&lab, "openshift-dns/core/pods.yaml");
    let text = &lab.files[&path];
    for (line_end, _) in text.trim_end().match_indices('\n').step_by(3) {
        let start = &text[..=line_end];
        for damaged in [start.to_owned(), format!("{start}\0\0\0\0")] {
            let report = with_file(&mut engine, &lab, &path, damaged);
            assert!(
                unreadable(&report).contains("core/pods.yaml") && roots(&report).is_empty(),
                "{start}"
            );
        }
    }
}

#[test]
fn a_list_of_another_tool_needs_no_closing_kind() {
    let items = yaml::write(
        &json!({"items": [Lab::new("AWS", Install::Ipi).silent_node("master-2", 30).0]}),
    );
    for start in [
        "kind: List\napiVersion: v1\n",
        "---\napiVersion: v1\nkind: NodeList\n",
        "",
    ] {
        let report = read("nodes.yaml", format!("{start}{}", items.trim_end()));
        assert_eq!(
            (unreadable(&report), report.counts.nodes),
            (String::new(), Some(1)),
            "{start}"
        );
    }
}

#[test]
fn a_cut_object_gives_no_root_cause() {
    let (lab, mut random, mut engine) = (healthy(), Rng::with_seed(6), Engine::default());
    assert_eq!(
        (roots(&lab.report()).len(), unreadable(&lab.report())),
        (0, String::new())
    );
    for fragment in [
        "certificatesigningrequests/",
        "core/nodes/",
        "clusteroperators/",
    ] {
        let path = path_in(&lab, fragment);
        let text = &lab.files[&path];
        let line_ends = text.match_indices('\n').map(|(at, _)| at + 1);
        for cut in line_ends.chain((0..10).map(|_| random.usize(..text.len()))) {
            let start = &text[..cut];
            let report = with_file(&mut engine, &lab, &path, start.to_owned());
            assert_eq!(roots(&report), [""; 0], "{start}");
            assert!(
                start.ends_with('\n') || unreadable(&report).contains(fragment),
                "{start}"
            );
        }
    }
}

#[test]
fn a_gather_is_found_below_a_folder_named_namespaces() {
    let whole = example().report();
    for root in [
        "namespaces",
        "namespaces/mg",
        "namespaces/mg/image",
        "a/namespaces/b/c/d",
    ] {
        let report = read("g.tar", tar_of(&moved(&example(), root)));
        assert_eq!(
            (titles(&report), &report.counts, &report.cluster),
            (titles(&whole), &whole.counts, &whole.cluster)
        );
    }
    let nested = tar_of(&[("namespaces/mg.tar.gz", synthetic::gzip(&example().tar()))]);
    assert_eq!(titles(&read("g.tar", nested)), titles(&whole));
}
