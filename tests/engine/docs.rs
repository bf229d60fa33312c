use std::collections::{BTreeMap, BTreeSet};

use diagnose::{rules, signatures::Signatures};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md");

fn page() -> String {
    let rules: String = rules::all()
        .map(|rule| format!("| `{}` | {} |\n", rule.name, rule.explanation))
        .collect();
    let signatures = Signatures::built_in();
    let mut titles = BTreeMap::new();
    for entry in signatures.iter().map(|signature| &signature.entry) {
        titles
            .entry(&entry.name)
            .or_insert_with(|| diagnose::signatures::outline(&entry.title).replace('|', "/"));
    }
    let named: String = titles
        .iter()
        .map(|(name, title)| format!("| `{name}` | {title} |\n"))
        .collect();
    format!(
        "# Rules\n\nGenerated from the rules and signatures by `UPDATE_DOCS=1 cargo test docs`. Each name is stable, and appears as `rule` \
        in reports.\n\n## From the cluster's state\n\n| Rule | When it fires |\n|---|---|\n{rules}\n## From known messages\n\n\
        A [signature](signatures.md) names the cause of something that a rule above has found. One that has a rule's name finds the \
        same cause in a message.\n\n| Rule | What it says |\n|---|---|\n{named}"
    )
}

#[test]
fn the_list_of_rules_is_current() {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, page()).unwrap();
    }
    assert!(
        std::fs::read_to_string(PAGE).unwrap() == page(),
        "run UPDATE_DOCS=1 cargo test docs"
    );
}

#[test]
fn each_rule_has_a_name_of_its_own_and_a_file_with_tests() {
    let mut names = BTreeSet::new();
    for rule in rules::all() {
        assert!(names.insert(rule.name), "{}", rule.name);
    }
    let mut open = vec![std::path::PathBuf::from(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/crates/diagnose/src"
    ))];
    while let Some(path) = open.pop() {
        if path.is_dir() {
            open.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let source = std::fs::read_to_string(&path).unwrap();
        if source.contains("#[test]") {
            names.retain(|name| !source.contains(&format!("name: \"{name}\"")));
        }
    }
    assert_eq!(names, BTreeSet::new());
}

#[test]
fn workflows_use_no_action_that_runs_on_node_20() {
    let oldest_majors = [
        ("checkout", 6),
        ("upload-artifact", 7),
        ("download-artifact", 7),
        ("configure-pages", 6),
        ("deploy-pages", 5),
        ("upload-pages-artifact", 5),
    ];
    for workflow in
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.github/workflows")).unwrap()
    {
        let text = std::fs::read_to_string(workflow.unwrap().path()).unwrap();
        for (action, least) in oldest_majors {
            let pin = format!("actions/{action}@v");
            for (_, major) in text.lines().filter_map(|line| line.split_once(&pin)) {
                assert!(major.parse::<u32>().unwrap() >= least, "{pin}{major}");
            }
        }
    }
}

#[test]
fn the_schema_in_the_docs_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/report.schema.json");
    let schema = format!("{:#}\n", schemars::schema_for!(report::Report).as_value());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &schema).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == schema,
        "run UPDATE_DOCS=1 cargo test docs"
    );
}
