//! Where a piece of YAML, JSON or `oc describe` output starts and ends.

use model::{composed_regex, document::Syntax, text::excerpt};
use regex::regex;

use super::{
    clean::Line,
    command::Command,
    descriptions::{self, outline::key_and_value},
    failure,
    tables::header,
};

/// Lines further apart than this are not of one object.
const WIDEST_GAP: u32 = 100;

/// Nobody has trimmed a List by hand that is longer than this.
const LONGEST_EDITED: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Block {
    Yaml,
    Json,
    Described,
}

impl Block {
    pub(crate) fn starting_with(text: &str) -> Option<Self> {
        let yaml = composed_regex!(concat!(
            r"^(?:- )?(?:apiVersion|kind|items|metadata|spec|status|conditions|providerStatus|containerStatuses|",
            r"last[A-Z][A-Za-z]+|errorMessage|message|reason|type|phase|baseDomain|containerID|restartCount):(?: |$)"
        ));
        let json = regex!(
            r#"^(?:[{\[]$|\{ ?"(?:apiVersion|kind|items|lastTransitionTime)"|"(?:status|conditions)": ?[{\[])"#
        );
        let described = composed_regex!(concat!(
            r"^(?:Name|Namespace|Labels|Annotations|Spec|Status|Provider Status|Phase|Conditions|Events|Roles|Taints|",
            r"Controlled By|(?:Init )?Containers|Container ID|(?:Last )?State|Exit Code|Restart Count|",
            r"Last (?:Transition|Probe|Update) Time|(?:Error )?(?:Message|Reason)):(?:[ \t]|$)"
        ));
        let text = text
            .contains([':', '{', '['])
            .then(|| excerpt::head(text, 200))?;
        if yaml.is_match(text) {
            Some(Self::Yaml)
        } else if json.is_match(text) {
            Some(Self::Json)
        } else {
            (described.is_match(text) || descriptions::is_node_condition(text))
                .then_some(Self::Described)
        }
    }

    /// How many of `lines` belong to the block that the first starts.
    pub(super) fn length(self, lines: &[Line]) -> usize {
        let mut in_message = false;
        let (mut length, mut index) = (0, 0);
        while let Some(line) = lines.get(index) {
            let free = match self {
                Self::Described if index > 0 => descriptions::free_lines(&lines[index..]),
                _ => 0,
            };
            if free > 0 || line.is_blank() {
                index += free.max(1);
                length = if free > 0 { index } else { length };
                in_message = false;
                continue;
            }
            if index > 0 {
                let is_near = line.number - lines[index - 1].number <= WIDEST_GAP
                    || !lines[index - 1].is_blank();
                if !(is_near && self.goes_on(&lines[0], line, in_message)) {
                    break;
                }
            }
            in_message = self.is_in_message(line, in_message);
            index += 1;
            length = index;
        }
        length
    }

    /// Whether the next line may be more of a message, even if it has lost its indentation.
    fn is_in_message(self, line: &Line, was_in_message: bool) -> bool {
        let text = line.content().trim_start_matches("- ");
        match self {
            Self::Json => false,
            Self::Yaml if is_yaml_key(text) => text.starts_with("message:"),
            Self::Yaml => was_in_message,
            Self::Described => key_and_value(text).map_or(was_in_message, |(key, _)| {
                key.ends_with("Message") || (was_in_message && !key.contains(' ') && key.len() > 12)
            }),
        }
    }

    fn goes_on(self, first: &Line, line: &Line, in_message: bool) -> bool {
        let text = line.content();
        if line.indent() > first.indent() {
            return true;
        }
        let is_next_object = |key: &str| line.indent() == first.indent() && text.starts_with(key);
        let is_message =
            || in_message && Command::parse(text).is_none() && !header::starts_table(text);
        match self {
            _ if line.is_log() => false,
            Self::Json => text.starts_with(['}', ']', '"', '{']),
            _ if failure::has_error_label(text) => in_message,
            Self::Yaml
                if is_next_object("apiVersion:") && first.content().starts_with("apiVersion:") =>
            {
                false
            }
            Self::Yaml => {
                text.starts_with("- ")
                    || is_yaml_key(text)
                    || (is_message() && !super::starts_block(text))
            }
            Self::Described if is_next_object("Name:") => false,
            Self::Described => {
                // A container's name is the one key in small letters.
                let is_key = |(key, value): (&str, &str)| {
                    if key.starts_with(char::is_uppercase) {
                        key.len() < 30 || key.contains("Number of Nodes")
                    } else {
                        value.is_empty()
                            && !key.contains(' ')
                            && Self::starting_with(text).is_none()
                    }
                };
                let is_of_table = || {
                    descriptions::is_node_condition(text)
                        || (header::is_header(text) && !header::starts_table(text))
                };
                is_message() || key_and_value(text).is_some_and(is_key) || is_of_table()
            }
        }
    }

    /// The syntax of `lines` if they are a List just as `oc` printed it, which is read like a file of its own.
    pub(crate) fn whole_list(self, lines: &[Line]) -> Option<Syntax> {
        let (first, last) = (lines.first()?, lines.last()?);
        let has_key = |key: &str| {
            lines
                .iter()
                .any(|line| line.indent() == first.indent() && line.content() == key)
        };
        let (syntax, has_items, is_closed) = match self {
            Self::Described => return None,
            Self::Yaml => {
                let is_indented = lines.iter().any(|line| line.indent() > first.indent() + 1);
                (
                    Syntax::Yaml,
                    is_indented && has_key("items:"),
                    has_key("kind: List"),
                )
            }
            Self::Json => {
                let has_items = lines
                    .iter()
                    .take(4)
                    .any(|line| excerpt::head(line.content(), 200).contains("\"items\":"));
                (
                    Syntax::Json,
                    has_items,
                    last.indent() == first.indent() && last.content().ends_with('}'),
                )
            }
        };
        let is_untouched = || lines.iter().all(|line| line.text == line.raw);
        let is_list = has_items && Syntax::of(first.content().as_bytes()) == Some(syntax);
        (is_list && (lines.len() > LONGEST_EDITED || (is_closed && is_untouched())))
            .then_some(syntax)
    }
}

pub(crate) fn is_yaml_key(text: &str) -> bool {
    let key = text
        .split_once(": ")
        .map(|(key, _)| key)
        .or(text.strip_suffix(':'));
    key.is_some_and(|key| {
        key.starts_with(|first: char| first.is_ascii_lowercase())
            && key
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"./_-".contains(&byte))
    })
}
