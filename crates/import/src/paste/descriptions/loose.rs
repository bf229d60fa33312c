//! The containers in a description that starts in the middle of a pod, or has lost its indentation.

use super::outline::OutlineItem;

const OF_A_STATE: [&str; 4] = ["Reason", "Message", "Exit Code", "Finished"];

/// The container that fails worst, in the shape that a whole description gives it. Its name is not known.
pub(super) fn container(root: &OutlineItem) -> Option<OutlineItem> {
    let mut all: Vec<OutlineItem> = Vec::new();
    let has_its_start = root.child("Name").is_some();
    let mut in_state = false;
    for item in &root.children {
        let key = item.key.as_str();
        let implied = if in_state || has_its_start {
            None
        } else {
            implied_state(item)
        };
        if let Some(part) = implied.or(["State", "Last State", "Ready", "Restart Count"]
            .contains(&key)
            .then(|| item.clone()))
        {
            let is_next =
                |last: &OutlineItem| part.key == "State" || last.child(&part.key).is_some();
            if all.last().is_none_or(is_next) {
                all.push(OutlineItem {
                    first: part.first,
                    last: part.last,
                    ..OutlineItem::default()
                });
            }
            in_state = part.key.ends_with("State");
            all.last_mut()?.children.push(part);
        } else if in_state && OF_A_STATE.contains(&key) {
            all.last_mut()?
                .children
                .last_mut()?
                .children
                .push(item.clone());
        }
    }
    all.into_iter()
        .filter(is_container)
        .rev()
        .max_by_key(gravity)
}

/// The state that a line belongs to whose `State:` was cut off.
fn implied_state(item: &OutlineItem) -> Option<OutlineItem> {
    let (key, value) = match (&*item.key, &*item.value) {
        ("Reason", "CrashLoopBackOff" | "ImagePullBackOff" | "ErrImagePull") => {
            ("State", "Waiting")
        }
        ("Reason", "CreateContainerConfigError" | "CreateContainerError") => ("State", "Waiting"),
        ("Reason", "OOMKilled" | "Error") | ("Exit Code", _) => ("Last State", "Terminated"),
        _ => return None,
    };
    Some(OutlineItem {
        key: key.into(),
        value: value.into(),
        children: vec![item.clone()],
        ..*item
    })
}

/// Other objects have a `State`, a `Ready` or the reason `Error` too.
fn is_container(container: &OutlineItem) -> bool {
    let is_telling = |detail: &OutlineItem| detail.value != "Error" && detail.key != "Message";
    container.children.iter().any(|part| {
        let is_state = ["Waiting", "Terminated"].contains(&&*part.value);
        part.key == "Restart Count" || (is_state && part.children.iter().any(is_telling))
    })
}

fn gravity(container: &OutlineItem) -> [bool; 3] {
    let details = |key: &'static str| {
        container
            .children
            .iter()
            .filter_map(move |state| state.child(key))
    };
    [
        container
            .child("State")
            .is_none_or(|state| state.value != "Running"),
        details("Message").next().is_some(),
        details("Reason").any(|reason| ["Error", "OOMKilled"].contains(&&*reason.value)),
    ]
}
