//! Several inputs: each keeps its name, its order and its damage, and one that does not fit is named.

use model::{Install, text::route::Route};
use mustsee::{Engine, Input, Selection};
use report::{
    Report, State,
    answer::{Answer, Query},
};
use session::explore::Explorer;
use synthetic::{Lab, gzip};

use crate::{layouts::list, support::*};

fn add(engine: &mut Engine, name: &str, bytes: impl AsRef<[u8]>) -> Report {
    engine.read(&[Input::from_bytes(name, bytes.as_ref())], &|_| {});
    engine.report(&Selection::LastRead).unwrap()
}

fn node_table(status: &str) -> String {
    format!("NAME STATUS ROLES AGE VERSION\nw1 {status} worker 5d v1.27.0\n")
}

#[test]
fn of_two_pastes_the_later_counts_whatever_their_names() {
    for names in [["pasted text"; 2], ["z", "a"]] {
        let mut engine = Engine::default();
        for (round, status) in ["Ready", "NotReady"].iter().cycle().take(12).enumerate() {
            let report = add(&mut engine, names[round.min(1)], node_table(status));
            assert_eq!(
                report.has_alarm(),
                *status == "NotReady",
                "{names:?} {round}"
            );
        }
    }
}

#[test]
fn a_quote_opens_its_own_file_among_several_of_one_name() {
    for name in ["pasted text", "out.txt", "folder/out.txt"] {
        let (mut engine, mut explorer) = (Engine::default(), Explorer::default());
        for operator in ["dns", "etcd"] {
            let row = format!(
                "{operator} 4.14.9 True False True 9d the {operator} tape is upside down\n"
            );
            crate::explore::read_indexed(
                &mut engine,
                &mut explorer,
                &[Input::from_bytes(name, row)],
            );
        }
        let report = engine.report(&Selection::LastRead).unwrap();
        explorer.open(report.clone(), engine.scope());
        assert_eq!(report.findings.len(), 2);
        for quoted in report.findings.iter().map(|finding| &finding.evidence[0]) {
            let route = Route::file(&quoted.path, quoted.line);
            let query = Query::Lines {
                route,
                first: None,
                count: 1,
                revealed: None,
            };
            let Answer::Lines(lines, _) = explorer.answer(&query) else {
                panic!()
            };
            assert_eq!(lines.rows[0].text.concat(), quoted.quote, "{name}");
        }
    }
}

#[test]
fn a_numbered_name_still_says_what_the_file_holds() {
    let mut engine = engine_with(&[("csr.json", node_table("Ready").as_bytes())]);
    assert_eq!(
        add(&mut engine, "csr.json", r#"{"items": [], "kind": "List"}"#)
            .counts
            .csrs,
        Some(0)
    );
}

#[test]
fn config_maps_alone_give_the_release_rather_than_the_installer() {
    let lab = Lab::new("None", Install::Upi);
    let installer = lab
        .config_map("openshift-config", "openshift-install")
        .set("data/version", "v4.8.0");
    let image = lab.config_map(
        "openshift-machine-config-operator",
        "machine-config-osimageurl",
    );
    let report = read(
        "configmaps.json",
        list(&[installer, image.set("data/releaseVersion", "4.8.11")]),
    );
    assert_eq!(report.cluster.version.as_deref(), Some("4.8.11"));
}

#[test]
fn damage_is_charged_to_the_cluster_that_has_it() {
    let mut damaged = example();
    damaged.file("zz-last.txt", &"the end\n".repeat(500));
    let (whole, tar) = (Lab::new("AWS", Install::Ipi).tar(), damaged.tar());
    for folder in ["", "case/"] {
        let names = [format!("{folder}whole.tar"), format!("{folder}cut.tar")];
        let mut engine = engine_with(&[(&names[0], &whole), (&names[1], &tar[..tar.len() - 3000])]);
        for report in [1, 2].map(|number| engine.report(&Selection::Number(number)).unwrap()) {
            let is_cut = report.cluster.name.as_deref() == Some("demo");
            assert_eq!(
                unreadable(&report).contains("cut.tar is truncated"),
                is_cut,
                "{folder}"
            );
            assert_eq!(
                report.verdict.state,
                if is_cut {
                    State::Faulty
                } else {
                    State::Healthy
                }
            );
        }
    }
}

#[test]
fn an_archive_that_gives_nothing_is_charged_to_the_open_cluster() {
    let mut engine = engine_with(&[
        ("a.tar", &Lab::new("AWS", Install::Ipi).tar()),
        ("b.tar", &example().tar()),
    ]);
    engine.report(&Selection::Number(2)).unwrap();
    engine.read(
        &[Input::from_bytes("cut.gz", &gzip(&example().tar())[..12])],
        &|_| {},
    );
    let is_charged =
        |number| unreadable(&engine.report(&Selection::Number(number)).unwrap()).contains("cut.gz");
    assert_eq!([1, 2].map(is_charged), [false, true]);
}

#[test]
fn a_file_of_another_cluster_is_kept_apart_and_one_of_the_same_is_not() {
    let own = Lab::new("AWS", Install::Ipi);
    let older = Lab::named("other", NOW.plus(-86_400), "GCP", Install::Ipi);
    let machine = |name: &str| {
        format!("$ oc get machines\nNAME PHASE TYPE REGION ZONE AGE\n{name} Running m5 r z 15h\n")
    };
    let operator = |version: &str| format!("dns {version} True False False 9d\n");
    let config = |name: &str| {
        let text = format!("metadata:\n  name: {name}\nplatform:\n  aws: {{}}\n");
        list(&[own
            .config_map("kube-system", "cluster-config-v1")
            .set("data/install-config", text)])
    };
    for (fitting, foreign, note) in [
        (
            machine("lab-worker-new"),
            machine("other-master-0"),
            "not those of lab (other-master-0)",
        ),
        (
            operator("4.14.9"),
            operator("4.8.11"),
            "is of OpenShift 4.8.11, not 4.14.9",
        ),
        (
            config("lab"),
            config("other"),
            "names a cluster other than lab",
        ),
        (
            list(&[own.operator("dns")]),
            list(&[older.operator("dns")]),
            "has operators that were installed on",
        ),
    ] {
        let with = |text: &str| add(&mut engine_with(&[("g.tar", &own.tar())]), "added", text);
        assert!(
            !plain(&with(&fitting)).contains("another cluster"),
            "{fitting}"
        );
        let report = with(&foreign);
        assert!(
            report
                .gaps
                .iter()
                .any(|gap| gap.text.starts_with("added ") && gap.text.contains(note)),
            "{note}"
        );
        assert_eq!(report.input.clusters.len(), 2, "{note}");
        assert!(plain(&report).contains("May be of another cluster"));
    }
}

#[test]
fn two_gathers_of_one_time_stay_apart() {
    let with_worker = |name: &str| {
        let mut lab = Lab::new("AWS", Install::Ipi);
        lab.working_host(name, true);
        lab
    };
    let clusters = |[a, b]: [&str; 2], worker: &str| {
        let files = [
            moved(&with_worker("worker-a"), a),
            moved(&with_worker(worker), b),
        ]
        .concat();
        let report = read("both.tar", tar_of(&files));
        (report.input.clusters.len(), report.counts.machines)
    };
    let images = ["mg/quay-io-a-sha256-1", "mg/quay-io-b-sha256-2"];
    assert_eq!(
        clusters(["both/must-gather-a", "both/must-gather-b"], "worker-a"),
        (2, Some(4))
    );
    assert_eq!(clusters(images, "worker-b"), (2, Some(4)));
    assert_eq!(clusters(images, "worker-a"), (1, Some(4)));
}
