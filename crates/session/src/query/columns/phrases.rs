//! How `oc` words the parts of objects that its tables and its descriptions share.

use diagnose::join::relations;
use model::{Order, document::Field};

use super::column::joined;

/// `a=b,c=d`.
pub fn pairs(map: Field) -> String {
    let mut pairs = relations::labels(map);
    pairs.order_by(|a, b| a.split('=').next().cmp(&b.split('=').next()));
    pairs.join(",")
}

/// A selector with `matchLabels` and `matchExpressions`, or a plain map, as `-l` takes it.
pub fn selector(selector: Field) -> String {
    let (labels, expressions) = (
        selector.get("matchLabels"),
        selector.get("matchExpressions"),
    );
    let of_expression = |expression: Field| {
        let (key, mut values) = (
            expression.get("key").text(),
            expression.get("values").strings().unwrap_or_default(),
        );
        values.order();
        let term = match expression.get("operator").text() {
            "Exists" => key.to_owned(),
            "DoesNotExist" => format!("!{key}"),
            operator => format!(
                "{key} {} ({})",
                operator.to_ascii_lowercase(),
                values.join(",")
            ),
        };
        (key.to_owned(), term)
    };
    let labels = if expressions.exists() {
        labels
    } else {
        labels.or(selector)
    };
    let of_label =
        |(key, value): (&str, Field)| (key.to_owned(), format!("{key}={}", value.text()));
    let mut terms: Vec<(String, String)> = labels
        .entries()
        .map(of_label)
        .chain(expressions.items().map(of_expression))
        .collect();
    terms.order_by(|a, b| a.0.cmp(&b.0));
    joined(terms.into_iter().map(|(_, term)| term))
}

/// `RWO,RWX`.
pub fn access_modes(modes: Field) -> String {
    let all = [
        ("ReadWriteOnce", "RWO"),
        ("ReadOnlyMany", "ROX"),
        ("ReadWriteMany", "RWX"),
        ("ReadWriteOncePod", "RWOP"),
    ];
    joined(
        all.into_iter()
            .filter(|(long, _)| modes.items().any(|mode| mode.text() == *long))
            .map(|(_, short)| short),
    )
}

/// The first `most`, and then how many more there are.
pub fn some_of(all: &[String], most: usize) -> String {
    let more = all
        .len()
        .checked_sub(most)
        .filter(|&more| more > 0)
        .map(|more| format!(" + {more} more..."));
    joined(all.iter().take(most)) + &more.unwrap_or_default()
}

pub fn address_and_port(address: &str, port: &str) -> String {
    if address.contains(':') {
        format!("[{address}]:{port}")
    } else {
        format!("{address}:{port}")
    }
}

/// The addresses of a load balancer.
pub fn balancers(object: Field) -> Vec<String> {
    object
        .at("status.loadBalancer.ingress")
        .items()
        .filter_map(|one| one.get("ip").or(one.get("hostname")).string())
        .collect()
}

/// The phase of a volume or a claim.
pub fn phase(object: Field) -> String {
    if object.at("metadata.deletionTimestamp").exists() {
        "Terminating"
    } else {
        object.at("status.phase").text()
    }
    .to_owned()
}

/// The storage class of a volume or a claim.
pub fn storage_class(object: Field) -> String {
    let annotated = object
        .at("metadata.annotations")
        .get("volume.beta.kubernetes.io/storage-class");
    annotated
        .or(object.at("spec.storageClassName"))
        .text()
        .to_owned()
}

/// The claim that a volume is bound to.
pub fn claim(volume: Field) -> String {
    let claim = volume.at("spec.claimRef");
    claim
        .get("name")
        .string()
        .map(|name| format!("{}/{name}", claim.get("namespace").text()))
        .unwrap_or_default()
}

pub fn is_default_class(class: Field) -> bool {
    let keys = [
        "storageclass.kubernetes.io/is-default-class",
        "storageclass.beta.kubernetes.io/is-default-class",
    ];
    keys.iter()
        .any(|key| class.at("metadata.annotations").get(key).is_true())
}

/// `True` or `False`.
pub fn truth(flag: Field) -> String {
    if flag.is_true() { "True" } else { "False" }.to_owned()
}

/// `text`, or `blank` if it is empty.
pub fn or(text: String, blank: &str) -> String {
    if text.is_empty() {
        blank.to_owned()
    } else {
        text
    }
}
