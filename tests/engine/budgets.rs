//! No limit on memory decides the verdict.

use archive::waiting::at_once;
use diagnose::{Case, signatures::Signatures};
use import::{
    Importer, Watchlist,
    pipeline::{budget::Limits, dispatch::Pipeline, pool::NoWorkers},
};
use model::{Cluster, Fidelity, Install, Meta, Pod, PodLimits, SourcedText};
use serde_json::json;
use synthetic::Lab;

use crate::support::*;

/// Healthy namespaces, and four that each have one fault.
fn crowded() -> Lab {
    let mut lab = Lab::new("AWS", Install::Ipi);
    let healthy = (0..8).map(|number| format!("team-{number}"));
    for namespace in healthy.chain(["typo".to_owned()]) {
        let ports: Vec<_> = (0..3).map(|port| json!({"containerPort": port})).collect();
        let deployment = lab
            .deployment(&namespace, "cart")
            .set("spec/template/spec/containers/0/ports", ports)
            .set("status", json!({"replicas": 1, "readyReplicas": 1}));
        let app = if namespace == "typo" { "kart" } else { "cart" };
        let service = lab
            .object("v1", "Service", "cart", 3600)
            .set("metadata/namespace", &namespace)
            .set("spec/selector/app", app);
        lab.list(&namespace, "deployments", [deployment]);
        let old_sets = (0..12).map(|number| {
            lab.object("apps/v1", "ReplicaSet", &format!("cart-{number}"), 3600)
                .set("metadata/namespace", &namespace)
                .set("spec/replicas", 0)
        });
        lab.list(&namespace, "replicasets", old_sets.collect::<Vec<_>>());
        lab.list(&namespace, "services", [service]);
        lab.list(&namespace, "pods", [lab.pod(&namespace, "cart")]);
        lab.log(
            [&namespace, "cart", "cart"],
            1,
            'I',
            &"all is well ".repeat(300),
        );
    }
    for number in 0..12 {
        let pod = lab.waiting_pod("crowd", "web", "ImagePullBackOff", "Back-off pulling image");
        lab.add(pod.set("metadata/name", format!("web-6d9c8b7f54-q8m{number:02}")));
    }
    lab.add(lab.crashing_pod("zoo", "lone", 9));
    lab.raw_log(
        ["zoo", "lone", "lone"],
        "previous",
        "Error: no database at db:5432\n",
    );
    let database = lab.object("db.example.com/v1", "Database", "main", 600);
    let failed = lab.condition("Ready", "False", 60, "no bucket");
    lab.add(database.set("metadata/namespace", "data").condition(failed));
    lab
}

/// The titles of the root causes, and what is said of the lack of memory.
fn verdict(
    files: &[(&String, &String)],
    limits: Limits,
    signatures: &Signatures,
) -> (Vec<String>, Option<String>) {
    let watchlist = Watchlist::new(signatures.telling_fragments());
    let mut importer = Importer::new(watchlist, diagnose::intake(signatures)).with_limits(limits);
    importer.start("a.tar", "a.tar");
    let (parser, mut pool) = (importer.parser(), NoWorkers);
    let mut pipeline = Pipeline::new(&mut importer, &parser, &mut pool, &|_| {});
    at_once(archive::walk(
        "a.tar",
        false,
        &mut tar_of(files).as_slice(),
        &mut pipeline,
        None,
    ));
    at_once(pipeline.settle());
    drop(pipeline);
    importer.with_gathers(|_, gathers| {
        let gather = &gathers[0];
        let findings = diagnose::diagnose(&Case::new(&gather.cluster, &gather.store, signatures));
        let roots = findings.into_iter().filter(|one| one.is_root_cause());
        let gap = gather
            .gaps
            .iter()
            .find(|gap| gap.text.contains("keep in memory"));
        (
            roots.map(|root| root.title).collect(),
            gap.map(|gap| gap.text.clone()),
        )
    })
}

#[test]
fn a_gather_past_every_budget_has_the_same_root_causes_in_any_order() {
    let (lab, signatures) = (crowded(), Signatures::built_in());
    let mut files: Vec<_> = lab.files.iter().collect();
    let mut random = fastrand::Rng::with_seed(26);
    let mut cuts = Vec::new();
    for kilobytes in [1000, 250, 170, 115, 80, 55, 35, 20, 0] {
        let limits = Limits {
            bytes_of_facts: kilobytes << 10,
            pods: PodLimits {
                quiet: 3,
                troubled: 4,
            },
        };
        let (roots, gap) = verdict(&files, limits, &signatures);
        for _ in 0..3 {
            random.shuffle(&mut files);
            assert_eq!(
                verdict(&files, limits, &signatures),
                (roots.clone(), gap.clone()),
                "{kilobytes} kB"
            );
        }
        let has_healthy_objects = gap
            .as_ref()
            .is_none_or(|gap| !gap.contains("only what is") && !gap.contains("only the status"));
        let names = |words: &str| roots.iter().any(|title| title.contains(words));
        assert!(
            ["crowd/", "zoo/lone", "data/main"].into_iter().all(names),
            "{roots:?}"
        );
        assert_eq!(names("typo/cart"), has_healthy_objects, "{roots:?}");
        assert_eq!(
            roots.len(),
            3 + usize::from(has_healthy_objects),
            "{roots:?}"
        );
        cuts.push(gap.unwrap_or_default());
    }
    for cut in [
        "only the labels",
        "no logs but",
        "only what is unhealthy",
        "only the status",
    ] {
        assert!(cuts.iter().any(|gap| gap.contains(cut)), "{cut}: {cuts:#?}");
    }
}

fn pod(workload: &str, number: usize, phase: &str) -> Pod {
    Pod {
        meta: Meta {
            name: format!("{workload}-{number}"),
            namespace: Some("shop".into()),
            fidelity: Fidelity::Full,
            ..Meta::default()
        },
        owner: Some(("StatefulSet".into(), workload.into())),
        phase: SourcedText {
            text: phase.into(),
            ..SourcedText::default()
        },
        ..Pod::default()
    }
}

#[test]
fn the_same_pods_stay_in_any_order_and_all_are_counted_once() {
    let limits = PodLimits {
        quiet: 2,
        troubled: 3,
    };
    let mut pods = vec![pod("lone", 0, "Pending")];
    for number in 0..9 {
        pods.extend([
            pod("crowd", number, "Pending"),
            pod("done", number, "Succeeded"),
        ]);
    }
    pods.extend(pods.clone());
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..50 {
        random.shuffle(&mut pods);
        let mut cluster = Cluster::default();
        for pod in &pods {
            cluster.add_pod(pod.clone());
            if random.bool() {
                cluster.trim_pods(limits);
            }
        }
        cluster.trim_pods(limits);
        let kept: Vec<&str> = cluster.pods.iter().map(|pod| &*pod.meta.name).collect();
        assert_eq!(kept, ["crowd-0", "crowd-1", "done-0", "done-1", "lone-0"]);
        assert_eq!(cluster.pods.count(), Some(19));
    }
}
