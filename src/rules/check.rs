//! What the rules' tests share.

use std::cell::RefCell;

pub(crate) use serde_json::json;

use super::{Finding, Severity};
use crate::{Engine, Input, Selection, model::Release, synthetic::Object, text::yaml};
pub(crate) use crate::{
    model::Install::{self, Ipi, Upi},
    synthetic::Lab,
};

thread_local! {
    /// The findings of each check that the running test has made, as YAML.
    static CHECKED: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// Runs `test`, and compares the whole findings of all its checks with the test's file in `snapshots/`.
pub(crate) fn with_snapshot(test: impl FnOnce()) {
    test();
    let test_name = std::thread::current().name().unwrap().replace("::tests", "");
    let [name, rule, ..] = test_name.rsplit("::").collect::<Vec<_>>()[..] else { panic!("{test_name} is no test") };
    let mut checked = CHECKED.take();
    checked.dedup();
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(format!("{rule}.{name}"), checked.join("---\n"));
    });
}

/// Runs `test` on a healthy cluster with two working workers, on two platforms. The first has a snapshot.
pub(crate) fn on_platforms(install: Install, test: impl Fn(Lab)) {
    let [first, second] = if install == Ipi { ["AWS", "OpenStack"] } else { ["None", "VSphere"] };
    let run = |platform: &str| {
        let mut lab = Lab::new(platform, install);
        ["worker-a", "worker-b"].iter().for_each(|name| lab.working_host(name, install == Ipi));
        test(lab);
    };
    with_snapshot(|| run(first));
    run(second);
}

fn findings_in(input: &[u8]) -> Vec<Finding> {
    let mut engine = Engine::default();
    engine.read(&[Input::from_bytes("input", input)], &|_| {});
    let report = engine.report(&Selection::Newest).unwrap();
    CHECKED.with_borrow_mut(|checked| checked.push(yaml::write(&json!(report)["findings"])));
    report.findings
}

impl Lab {
    pub fn findings(&self) -> Vec<Finding> {
        findings_in(&self.tar())
    }

    /// Asserts that the root causes are exactly these rules, and returns all findings.
    #[track_caller]
    pub fn has_roots(&self, expected: &[&str]) -> Vec<Finding> {
        has_roots(self.findings(), expected)
    }

    /// Asserts that there is one root cause, of this rule, that says `words`.
    #[track_caller]
    pub fn has_root(&self, rule: &str, words: &str) -> Finding {
        let root = self.has_roots(&[rule]).remove(0);
        assert!(format!("{} {}", root.title, root.summary).contains(words), "{root:#?}");
        root
    }

    #[track_caller]
    pub fn is_quiet(&self) {
        self.has_roots(&[]);
    }

    /// Its pods have the label `app` and a port named `http`.
    pub fn deployment(&self, namespace: &str, name: &str) -> Object {
        let containers = json!([{"ports": [{"name": "http", "containerPort": 80}]}]);
        let template = json!({"metadata": {"labels": {"app": name}}, "spec": {"containers": containers}});
        self.object("apps/v1", "Deployment", name, 3600)
            .set("metadata/namespace", namespace)
            .set("spec/template", template)
    }

    /// The rules of all notes.
    pub fn notes(&self) -> Vec<String> {
        self.findings().into_iter().filter(|one| one.severity == Severity::Info).map(|one| one.rule).collect()
    }

    pub fn release(&self) -> Release {
        let mut engine = Engine::default();
        engine.read(&[Input::from_bytes("input", &self.tar())], &|_| {});
        Release::parse(&engine.report(&Selection::Newest).unwrap().cluster.version.unwrap()).unwrap()
    }

    /// The rules of all alarms, each root before its victims.
    pub fn chain(&self) -> Vec<String> {
        self.findings().into_iter().filter(|one| one.severity != Severity::Info).map(|one| one.rule).collect()
    }
}

#[track_caller]
pub(crate) fn pasted(text: &str, expected_roots: &[&str]) -> Vec<Finding> {
    given(text.as_bytes(), expected_roots)
}

#[track_caller]
pub(crate) fn given(input: &[u8], expected_roots: &[&str]) -> Vec<Finding> {
    has_roots(findings_in(input), expected_roots)
}

#[track_caller]
fn has_roots(findings: Vec<Finding>, expected: &[&str]) -> Vec<Finding> {
    let roots: Vec<&str> = findings.iter().filter(|one| one.is_root_cause()).map(|one| &*one.rule).collect();
    assert_eq!(roots, expected, "{findings:#?}");
    assert!(findings.iter().all(|one| one.severity == Severity::Info || !one.evidence.is_empty()), "{findings:#?}");
    findings
}

impl Object {
    /// Makes this pod one of a Deployment.
    pub(crate) fn of_deployment(self, name: &str) -> Self {
        let owner = json!({"kind": "ReplicaSet", "name": format!("{name}-6d9c8b7f54"), "controller": true});
        self.set("metadata/ownerReferences", json!([owner]))
    }
}
