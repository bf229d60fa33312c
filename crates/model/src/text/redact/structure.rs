//! Credentials known by their place in a document: under a key, beside a name, in a Secret or in a list of arguments.
//!
//! Parsed objects and the text of files are both turned into [`Node`]s, so that they are masked alike.

use std::borrow::Cow;

use super::{
    assigned::{is_in_label, is_value_of},
    encoded::data_url_holds_one,
    shapes,
};
use crate::Order;

const PRIVATE_PARTS_OF_A_JWK: [&str; 7] = ["d", "p", "q", "dp", "dq", "qi", "k"];

/// A map, a list or a single value.
#[derive(Default)]
pub(super) struct Node<'a> {
    /// None for an item of a list.
    pub key: Option<&'a str>,
    pub text: Option<Cow<'a, str>>,
    pub children: Vec<Node<'a>>,
}

/// Takes each single value in order, with the offset from which it is a credential if it is one.
pub(super) type Visit<'v> = &'v mut dyn FnMut(&str, Option<usize>);

/// What the levels above a node say about it.
#[derive(Clone, Copy, Default)]
struct Setting<'a> {
    label: &'a str,
    /// Whether an object here that states no kind is a Secret.
    expects_secret: bool,
    is_in_secret: bool,
    is_hidden: bool,
}

impl<'a> Node<'a> {
    pub(super) fn holding(children: Vec<Self>) -> Self {
        Self {
            children,
            ..Self::default()
        }
    }

    /// `is_secret` says that this is a Secret even if it states no kind.
    pub(super) fn visit_values(&self, is_secret: bool, visit: Visit) {
        let setting = Setting {
            label: self.key.unwrap_or_default(),
            expects_secret: is_secret,
            ..Setting::default()
        };
        self.walk(setting, &[], visit);
    }

    fn get(&self, key: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.key == Some(key))
    }

    fn text_of(&self, key: &str) -> Option<&str> {
        self.get(key)?.text.as_deref()
    }

    /// `command` is what comes before this node's items if they are a container's `args`.
    fn walk(&self, setting: Setting, command: &[Self], visit: Visit) {
        if let Some(text) = &self.text {
            visit(text, start_of_credential(text, setting));
        }
        if self.children.iter().all(|child| child.key.is_none()) {
            self.walk_list(setting, command, visit);
        } else {
            self.walk_map(setting, visit);
        }
    }

    fn walk_map(&self, setting: Setting, visit: Visit) {
        let kind = self.text_of("kind");
        // The API's own lists do not state the kind of their items.
        let looks_like_secret = || {
            ["data", "metadata", "type"]
                .iter()
                .all(|key| self.get(key).is_some())
        };
        let is_secret = match kind {
            Some(kind) => kind == "Secret",
            None => setting.expects_secret || looks_like_secret(),
        };
        let is_jwk = self.get("kty").is_some();
        let own_name = self.text_of("name").or(self.text_of("key"));
        let command = self.get("command").map_or(&[][..], |list| &list.children);
        for child in &self.children {
            let key = child.key.unwrap_or_default();
            // Some annotations hold a copy of the whole Secret.
            let is_copy = setting.is_in_secret
                && setting.label == "annotations"
                && child.text.as_ref().is_some_and(|text| text.contains('{'));
            let inner = Setting {
                label: match own_name {
                    Some(name) if key == "value" => name,
                    _ => key,
                },
                expects_secret: kind.map_or(setting.expects_secret, |kind| kind == "SecretList"),
                is_in_secret: is_secret || setting.is_in_secret,
                is_hidden: setting.is_hidden
                    || is_copy
                    || key == "stringData"
                    || (key == "data" && is_secret)
                    || (is_jwk && PRIVATE_PARTS_OF_A_JWK.contains(&key)),
            };
            child.walk(inner, if key == "args" { command } else { &[] }, visit);
        }
    }

    fn walk_list(&self, setting: Setting, command: &[Self], visit: Visit) {
        let words: Vec<&str> = command
            .iter()
            .chain(&self.children)
            .map(|item| item.text.as_deref().unwrap_or_default())
            .collect();
        let in_arguments = credentials_in_arguments(&words);
        for (item, start) in self.children.iter().zip(&in_arguments[command.len()..]) {
            match (&item.text, start) {
                (Some(text), Some(_)) if !setting.is_hidden && item.children.is_empty() => {
                    visit(text, *start)
                }
                _ => item.walk(setting, &[], visit),
            }
        }
    }
}

fn start_of_credential(text: &str, setting: Setting) -> Option<usize> {
    if text.trim().is_empty() {
        None
    } else if setting.is_hidden || is_value_of(setting.label, text) {
        Some(0)
    } else if data_url_holds_one(text) == Some(true) {
        text.find(',').map(|comma| comma + 1)
    } else {
        None
    }
}

/// For each word of a command, the offset from which it is a credential.
fn credentials_in_arguments(words: &[&str]) -> Vec<Option<usize>> {
    let has_flags = words.iter().any(|word| word.starts_with('-'));
    let of_commands = if has_flags {
        shapes::secrets(&words.join(" "))
    } else {
        Vec::new()
    };
    let mut starts: Vec<usize> = of_commands.iter().map(|found| found.start).collect();
    starts.order();
    let (mut found, mut before, mut offset) = (Vec::new(), "", 0);
    for &word in words {
        let is_flag = word.starts_with('-');
        let is_script = word.contains('\n') || (before == "-c" && word.contains(' '));
        let follows_flag = before.starts_with('-') && !before.contains('=') && !is_flag;
        let assignment = word
            .split_once('=')
            .filter(|(name, _)| name.chars().all(|c| is_in_label(c) || c == '.'));
        let by_command = starts
            .get(starts.partition_point(|&start| start < offset))
            .map(|start| start - offset)
            .filter(|&start| start < word.len() && (start == 0 || is_flag || follows_flag));
        found.push(match assignment {
            _ if follows_flag && is_value_of(before, word) => Some(0),
            _ if is_script => None,
            Some((name, value)) if is_value_of(name, value) => Some(name.len() + 1),
            _ => by_command,
        });
        (before, offset) = (word, offset + word.len() + 1);
    }
    found
}
