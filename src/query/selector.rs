//! Label selectors, as `oc get -l` takes them.

/// `a=b`, `a!=b`, `a` and `!a`, joined by commas. Each label is `key=value`.
pub(super) fn is_selected(labels: &[String], selector: &str) -> bool {
    selector.split(',').map(str::trim).filter(|term| !term.is_empty()).all(|term| {
        let wanted = term.replace('!', "").replace("==", "=");
        labels.iter().any(|label| *label == wanted || label.split('=').next() == Some(&wanted)) != term.contains('!')
    })
}
