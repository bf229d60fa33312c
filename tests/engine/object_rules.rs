use diagnose::signatures::Signatures;
use mustsee::{Engine, Input, Selection};
use report::Finding;
use serde_json::{Value, json};

fn findings(pack: &str, object: impl ToString) -> Vec<Finding> {
    let mut signatures = Signatures::built_in();
    signatures.add_pack(pack).unwrap();
    let mut engine = Engine::new(signatures);
    engine.read(
        &[Input::from_bytes(
            "object.json",
            object.to_string().as_bytes(),
        )],
        &|_| {},
    );
    engine.report(&Selection::Newest).unwrap().findings
}

fn route(spec: Value) -> Value {
    let metadata = json!({"namespace": "shop", "name": "cart"});
    json!({"apiVersion": "route.openshift.io/v1", "kind": "Route", "metadata": metadata, "spec": spec})
}

fn pack(when: &str) -> String {
    let head = "version = 2\nname = 'p'\n[[object]]\nname = 'r'\nkind = 'Route.route.openshift.io'\ntitle = 't'";
    format!("{head}\nwhen = '{when}'\n")
}

#[test]
fn a_frozen_pack_of_version_2_finds_its_object() {
    let pack = include_str!("../frozen/pack-2.toml");
    let found = findings(pack, route(json!({"host": "cart.example.com"})));
    assert_eq!(
        found[0].title,
        "Route shop/cart serves cart.example.com without TLS"
    );
    assert_eq!(found[0].pack.as_deref(), Some("shop team"));
    assert!(
        findings(
            pack,
            route(json!({"host": "a", "tls": {"termination": "edge"}}))
        )
        .is_empty()
    );
}

#[test]
fn a_frozen_pack_of_version_3_adds_to_the_review_and_switches_an_item_off() {
    let mut lab = synthetic::Lab::new("AWS", model::Install::Ipi);
    let route = lab
        .object("route.openshift.io/v1", "Route", "cart", 100)
        .set("metadata/namespace", "shop");
    lab.add(route.set("spec/host", "cart.example.com"));
    let rules = |signatures: Signatures| {
        let mut engine = Engine::new(signatures);
        engine.read(&[Input::from_bytes("gather.tar", &lab.tar())], &|_| {});
        let verdict = engine.report(&Selection::Newest).unwrap();
        assert!(
            verdict
                .findings
                .iter()
                .all(|one| one.rule != "route-without-tls")
        );
        let review = engine.review(&verdict).unwrap();
        review
            .findings
            .into_iter()
            .map(|one| one.rule)
            .collect::<Vec<_>>()
    };
    let mut with_pack = Signatures::built_in();
    with_pack
        .add_pack(include_str!("../frozen/pack-3.toml"))
        .unwrap();
    let (before, after) = (rules(Signatures::built_in()), rules(with_pack));
    let channel = "no-update-channel".to_owned();
    assert!(
        before.contains(&channel) && !after.contains(&channel),
        "{before:?} {after:?}"
    );
    assert_eq!(after[0], "route-without-tls");
}

#[test]
fn nested_loops_over_long_lists_are_refused_with_a_note() {
    let nested =
        pack("object.spec.a.all(x, object.spec.a.all(y, object.spec.a.all(z, x == y || z >= 0)))");
    let of_length = |length: u32| {
        findings(
            &nested,
            route(json!({"a": (0..length).collect::<Vec<_>>()})),
        )
        .remove(0)
    };
    assert_eq!(of_length(3).title, "t");
    assert!(
        of_length(5000)
            .summary
            .contains("would take too long, on lists of up to 5,000 entries")
    );
}

#[test]
fn a_mistake_is_reported_with_its_line() {
    for when in [
        "object.spec.host ==",
        "objekt.spec.host == 1",
        "object.spec.host.shout()",
    ] {
        let mistake = Signatures::built_in()
            .add_pack(&pack(when))
            .unwrap_err()
            .to_string();
        assert!(mistake.contains("line 7"), "{mistake}");
    }
}

#[test]
fn joined_lists_and_long_texts_count_towards_the_cost() {
    let joined = format!(
        "[{}].all(b, b.all(x, b.all(y, b.all(z, true))))",
        ["object.spec.a"; 25].join(" + ")
    );
    assert!(
        Signatures::built_in()
            .add_pack(&pack(&joined))
            .unwrap_err()
            .to_string()
            .contains("too deeply")
    );
    let searching =
        pack(r#"object.spec.a.all(x, object.spec.a.all(y, !object.spec.text.contains("b")))"#);
    let found = findings(
        &searching,
        route(json!({"a": vec![1; 100], "text": "a".repeat(300_000)})),
    );
    assert!(found[0].summary.contains("would take too long"));
}

#[test]
fn a_variables_value_is_never_quoted() {
    let quoting = pack("has(object.spec.env)") + "quote = 'spec.env[0].value'\n";
    let object = "apiVersion: route.openshift.io/v1\nkind: Route\nmetadata: {name: \
        a}\nspec:\n  env:\n  - name: A\n    value: sesame\n";
    let found = findings(&quoting, object);
    assert!(found[0].title == "t" && !json!(found).to_string().contains("sesame"));
}

#[test]
fn a_rule_reaches_the_last_of_many_pods_with_long_lists() {
    let when = r#"object.spec.containers.exists(c, c.env.exists(e, e.name.matches("(?i)passw")))"#;
    let pod = |number: usize| {
        let name = |at: usize| {
            if (number, at) == (59, 119) {
                "PASSWORD".to_owned()
            } else {
                format!("V{at}")
            }
        };
        let env: Vec<Value> = (0..120).map(|at| json!({"name": name(at)})).collect();
        let metadata = json!({"namespace": "shop", "name": format!("p{number:02}")});
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": {"containers": [{"env": env}]}})
    };
    let pods =
        json!({"apiVersion": "v1", "items": (0..60).map(pod).collect::<Value>(), "kind": "List"});
    let found = findings(&pack(when).replace("Route.route.openshift.io", "Pod"), pods);
    assert_eq!((found.len(), &*found[0].subjects[0]), (1, "Pod/shop/p59"));
}

#[test]
fn a_misspelt_kind_or_field_is_told() {
    let misspelt = pack("true").replace("Route.", "Rout.");
    assert_eq!(
        findings(&misspelt, route(json!({})))[0].rule,
        "rule-without-objects"
    );
    assert_eq!(
        findings(&pack("object.spek.a == 1"), route(json!({})))[0].rule,
        "rule-not-applied"
    );
}
