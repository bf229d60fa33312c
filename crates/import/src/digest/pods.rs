//! What is kept of applications' pods beside the typed cluster. There may be a hundred thousand, and nearly all are sound.

use memchr::memmem;
use model::{ObjectRef, digest::PodShape, document::Field};

/// Whether a pod may be failing. It goes by the text alone, so that no fields are kept of sound pods.
pub(crate) fn may_be_failing(text: &[u8]) -> bool {
    let has = |field: &str, value: &str| {
        [
            format!("{field}: {value}"),
            format!(r#""{field}": {value}"#),
            format!(r#""{field}":{value}"#),
        ]
        .iter()
        .any(|form| memmem::find(text, form.as_bytes()).is_some())
    };
    has("ready", "false")
        || memmem::find(text, b"Pending").is_some()
        || memmem::find(text, b"OOMKilled").is_some()
}

/// Labels that differ for each run of a Job are left out, so that few shapes remain.
pub(super) fn shape(id: &ObjectRef, pod: Field) -> PodShape {
    let labels = pod
        .at("metadata.labels")
        .entries()
        .filter(|(key, _)| !key.ends_with("-uid") && !key.ends_with("job-name"));
    PodShape {
        namespace: id.namespace().to_owned(),
        labels: labels
            .map(|(key, value)| format!("{key}={}", value.text()))
            .collect(),
    }
}
