//! The kind that a word of a command, a row or an event means.

use model::{Kind, KindRef, KnownKind, text::words::capitalised};

/// `deploy`, `Pod`, `machines.machine.openshift.io`. A kind that is not known is named after the word.
pub(super) fn of_word(word: &str) -> Option<KindRef> {
    let (name, group) = word.split_once('.').unwrap_or((word, ""));
    if name.is_empty()
        || name == "all"
        || !name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    {
        return None;
    }
    if let Some(kind) = Kind::of_word(word, None) {
        return Some(kind.into());
    }
    let is_called = |known: &&KnownKind| {
        let kind = known.kind();
        kind.group.starts_with(group.trim_start_matches("v1."))
            && (known.name.eq_ignore_ascii_case(name)
                || kind.plural().eq_ignore_ascii_case(name)
                || known.short_names().any(|short| short == name))
    };
    let known = KnownKind::built_in().find(is_called).map(KnownKind::kind);
    Some(known.unwrap_or_else(|| KindRef::new(&capitalised(&singular(name)), group)))
}

fn singular(word: &str) -> String {
    if let Some(stem) = word.strip_suffix("ies") {
        format!("{stem}y")
    } else if word.ends_with("sses") {
        word[..word.len() - 2].to_owned()
    } else if word.ends_with("ss") || word.ends_with("us") || word.starts_with(char::is_uppercase) {
        word.to_owned()
    } else {
        word.strip_suffix('s').unwrap_or(word).to_owned()
    }
}

pub(super) fn is_cluster_wide(kind: &KindRef) -> bool {
    KnownKind::of(kind).is_some_and(|known| !known.is_namespaced)
}

/// Empty for a kind that is not known.
pub(super) fn api_version(kind: &KindRef) -> String {
    KnownKind::of(kind)
        .map(KnownKind::api_version)
        .unwrap_or_default()
}
