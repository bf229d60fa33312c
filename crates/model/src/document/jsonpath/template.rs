//! The text of `-o jsonpath`: paths in braces, quoted texts, and `{range}` up to `{end}`.

use serde_json::Value;

use super::{Path, Tree, find_bare, parse::unquoted};

const MOST_RANGES: usize = 20;

pub struct Template(Vec<Piece>);

enum Piece {
    Text(String),
    Values(Path),
    Range(Path, Template),
}

impl Template {
    pub fn parse(mut text: &str) -> Result<Self, String> {
        if regex::regex!(r"\{\s*range").find_iter(text).count() > MOST_RANGES {
            return Err(format!("it has more than {MOST_RANGES} ranges"));
        }
        Self::up_to_end(&mut text, false)
    }

    fn up_to_end(rest: &mut &str, is_in_range: bool) -> Result<Self, String> {
        let mut pieces = Vec::new();
        while let Some((text, action)) = rest.split_once('{') {
            let end = find_bare(action, "}").ok_or("unclosed action")?;
            pieces.push(Piece::Text(text.to_owned()));
            *rest = &action[end + 1..];
            let action = action[..end].trim();
            let ranged = action
                .strip_prefix("range")
                .filter(|path| path.starts_with([' ', '.', '[', '$', '@']));
            pieces.push(match (ranged, unquoted(action)) {
                _ if action == "end" && is_in_range => return Ok(Self(pieces)),
                _ if action == "end" => return Err("not in range, nothing to end".to_owned()),
                (Some(path), _) => Piece::Range(Path::parse(path)?, Self::up_to_end(rest, true)?),
                (_, Some(text)) => Piece::Text(
                    serde_json::from_str(&format!("\"{text}\"")).unwrap_or(text.to_owned()),
                ),
                _ => Piece::Values(Path::parse(action)?),
            });
        }
        pieces.push(Piece::Text(std::mem::take(rest).to_owned()));
        Ok(Self(pieces))
    }

    pub fn fill(&self, value: &Value, filled: &mut String) -> Result<(), String> {
        for piece in &self.0 {
            match piece {
                Piece::Text(text) => filled.push_str(text),
                Piece::Values(path) => {
                    filled.push_str(
                        &path
                            .follow(value)?
                            .into_iter()
                            .map(Tree::scalar)
                            .collect::<Vec<_>>()
                            .join(" "),
                    );
                }
                Piece::Range(path, body) => path
                    .follow(value)?
                    .into_iter()
                    .try_for_each(|item| body.fill(item, filled))?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(template: &str) -> Result<String, String> {
        let (value, mut text) = (
            serde_json::json!({"l": [{"n": "a", "m": {"k": 1}}, {"n": "b"}]}),
            String::new(),
        );
        Template::parse(template)?
            .fill(&value, &mut text)
            .map(|()| text)
    }

    #[test]
    fn fills_as_oc_does() {
        assert_eq!(
            filled(r#"{range .l[*]}{.n}={.m}{"}\n"}{end}all: {.l[*].n}"#).unwrap(),
            "a={\"k\":1}}\nb=}\nall: a b"
        );
        assert_eq!(
            filled("{.l[2]}").unwrap_err(),
            "array index out of bounds: index 2, length 2"
        );
        assert_eq!(filled("{range.l[*]}{.n}{end}").unwrap(), "ab");
        assert_eq!(filled("{.l").unwrap_err(), "unclosed action");
    }
}
