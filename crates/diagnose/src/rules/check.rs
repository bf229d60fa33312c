//! What the rules' tests share.

use std::{cell::RefCell, sync::LazyLock};

use archive::waiting::at_once;
use import::{
    Gather, Importer, Watchlist,
    pipeline::{dispatch::Pipeline, pool::NoWorkers},
};
use model::{Release, text::yaml};
use report::{Finding, Focus, Severity};

use crate::why;
use crate::{Case, diagnose, signatures::Signatures};

pub(crate) use serde_json::json;

pub(crate) use model::Install::{self, Ipi, Upi};
pub(crate) use synthetic::Lab;

thread_local! {
    /// The findings of each check that the running test has made, as YAML.
    static CHECKED: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// Runs `test`, and compares the whole findings of all its checks with the test's file in `snapshots/`.
pub(crate) fn with_snapshot(test: impl FnOnce()) {
    test();
    let test_name = std::thread::current()
        .name()
        .unwrap()
        .replace("::tests", "");
    let [name, rule, ..] = test_name.rsplit("::").collect::<Vec<_>>()[..] else {
        panic!("{test_name} is no test")
    };
    let mut checked = CHECKED.take();
    checked.dedup();
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(format!("{rule}.{name}"), checked.join("---\n"));
    });
}

/// Runs `test` on a healthy cluster with two working workers, on two platforms. The first has a snapshot.
pub(crate) fn on_platforms(install: Install, test: impl Fn(Lab)) {
    let [first, second] = if install == Ipi {
        ["AWS", "OpenStack"]
    } else {
        ["None", "VSphere"]
    };
    let run = |platform: &str| {
        let mut lab = Lab::new(platform, install);
        ["worker-a", "worker-b"]
            .iter()
            .for_each(|name| lab.working_host(name, install == Ipi));
        test(lab);
    };
    with_snapshot(|| run(first));
    run(second);
}

static SIGNATURES: LazyLock<Signatures> = LazyLock::new(Signatures::built_in);

/// The first gather in the file `name`, read as the engine reads it.
fn imported(name: &str, mut input: &[u8], signatures: &Signatures) -> Gather {
    let mut importer = Importer::new(
        Watchlist::new(signatures.telling_fragments()),
        crate::intake(signatures),
    );
    importer.start(name, name);
    let (parser, mut pool) = (importer.parser(), NoWorkers);
    let mut pipeline = Pipeline::new(&mut importer, &parser, &mut pool, &|_| {});
    at_once(archive::walk(
        name,
        name.contains('/'),
        &mut input,
        &mut pipeline,
        None,
    ));
    at_once(pipeline.settle());
    drop(pipeline);
    importer.with_gathers(|_, gathers| gathers[0].clone())
}

pub(crate) fn diagnosed(name: &str, input: &[u8], focus: Focus) -> Vec<Finding> {
    let gather = imported(name, input, &SIGNATURES);
    let mut case = Case::new(&gather.cluster, &gather.store, &SIGNATURES);
    case.focus = focus;
    diagnose(&case)
}

fn findings_in(input: &[u8]) -> Vec<Finding> {
    // Snapshots hold what a reader sees of a finding.
    const FOR_PROGRAMS: [&str; 7] = [
        "fingerprint",
        "links",
        "objects",
        "advice_outlasts_cause",
        "areas",
        "blocks_update",
        "obstacle",
    ];
    let findings = diagnosed("input", input, Focus::default());
    let mut shown = json!(findings);
    for finding in shown.as_array_mut().unwrap() {
        finding
            .as_object_mut()
            .unwrap()
            .retain(|field, _| !FOR_PROGRAMS.contains(&field.as_str()));
    }
    CHECKED.with_borrow_mut(|checked| checked.push(yaml::write(&shown)));
    findings
}

impl why::Rereader for Lab {
    fn files(&self, ending: &str) -> Vec<(std::sync::Arc<str>, String)> {
        self.files
            .iter()
            .filter(|(path, _)| path.ends_with(ending))
            .map(|(path, text)| (path.as_str().into(), text.clone()))
            .collect()
    }

    /// The tests of the command line read Normal events again.
    fn events_about(&self, _: &model::ObjectRef) -> Vec<model::Event> {
        Vec::new()
    }
}

impl Check for Lab {
    fn lab(&self) -> &Lab {
        self
    }
}

/// Assertions on the diagnosis of a made-up cluster.
pub(crate) trait Check {
    fn lab(&self) -> &Lab;

    fn findings(&self) -> Vec<Finding> {
        findings_in(&self.lab().tar())
    }

    /// Asserts that the root causes are exactly these rules, and returns all findings.
    #[track_caller]
    fn has_roots(&self, expected: &[&str]) -> Vec<Finding> {
        has_roots(self.findings(), expected)
    }

    /// Asserts that there is one root cause, of this rule, that says `words`.
    #[track_caller]
    fn has_root(&self, rule: &str, words: &str) -> Finding {
        let root = self.has_roots(&[rule]).remove(0);
        assert!(
            format!("{} {}", root.title, root.summary).contains(words),
            "{root:#?}"
        );
        root
    }

    #[track_caller]
    fn is_quiet(&self) {
        self.has_roots(&[]);
    }

    /// The rules of all notes.
    fn notes(&self) -> Vec<String> {
        self.findings()
            .into_iter()
            .filter(|one| one.severity == Severity::Info)
            .map(|one| one.rule)
            .collect()
    }

    fn with_case<T>(&self, work: impl FnOnce(&Case) -> T) -> T {
        let gather = imported("input", &self.lab().tar(), &SIGNATURES);
        work(&Case::new(&gather.cluster, &gather.store, &SIGNATURES))
    }

    fn why(&self, question: why::Question) -> why::Answer {
        self.with_case(|case| why::answer(case, &question, self.lab()))
    }

    /// The titles of the review's items of one rule.
    fn reviewed(&self, rule: &str) -> Vec<String> {
        let items = self.with_case(crate::review::review).findings;
        assert!(
            items.iter().all(|one| one.severity == Severity::Info
                && !one.evidence.is_empty()
                && !one.next_steps.is_empty()),
            "{items:#?}"
        );
        items
            .into_iter()
            .filter(|one| one.rule == rule)
            .map(|one| one.title)
            .collect()
    }

    /// The names in the host graph.
    fn hosts(&self) -> Vec<String> {
        self.with_case(|case| case.hosts.iter().map(|host| host.name.to_owned()).collect())
    }

    fn release(&self) -> Release {
        imported("input", &self.lab().tar(), &Signatures::default())
            .cluster
            .release()
            .unwrap()
    }

    /// The rules of all alarms, each root before its victims.
    fn chain(&self) -> Vec<String> {
        self.findings()
            .into_iter()
            .filter(|one| one.severity != Severity::Info)
            .map(|one| one.rule)
            .collect()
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
    let roots: Vec<&str> = findings
        .iter()
        .filter(|one| one.is_root_cause())
        .map(|one| &*one.rule)
        .collect();
    assert_eq!(roots, expected, "{findings:#?}");
    assert!(
        findings
            .iter()
            .all(|one| one.severity == Severity::Info || !one.evidence.is_empty()),
        "{findings:#?}"
    );
    findings
}
