//! A line of JSON or of `key=value` pairs, as its message and its fields.

use regex::regex;
use report::answer::Structured;
use serde_json::Value;

/// The keys that are no fields, since the row shows them as its header.
const OF_THE_HEADER: [&str; 7] = [
    "level",
    "ts",
    "time",
    "timestamp",
    "severity",
    "v",
    "stacktrace",
];

/// `body` is what follows a line's header. None unless it has a message and nothing but fields beside it.
pub fn of(line: &str, body: &str) -> Option<Structured> {
    let mut fields = line
        .find("{\"")
        .filter(|&at| at < 60)
        .and_then(|at| of_json(&line[at..]))
        .or_else(|| of_pairs(line, body))?;
    fields.extend(of_request(&fields).map(|message| ("msg".to_owned(), message)));
    let message = fields
        .remove(
            fields
                .iter()
                .position(|(key, _)| key == "msg" || key == "message")?,
        )
        .1;
    fields.retain(|(key, _)| !OF_THE_HEADER.contains(&&**key));
    Some(Structured { message, fields })
}

/// An audit event has no message of its own.
fn of_request(fields: &[(String, String)]) -> Option<String> {
    let field = |name: &str| {
        fields
            .iter()
            .find(|(key, _)| key == name)
            .map(|(_, value)| value)
    };
    let inner = |name: &str| {
        field(name)
            .and_then(|json| serde_json::from_str(json).ok())
            .unwrap_or(Value::Null)
    };
    let (verb, target, user) = (
        field("auditID").and(field("verb"))?,
        field("requestURI")?,
        inner("user"),
    );
    let code = inner("responseStatus")["code"]
        .as_u64()
        .map(|code| format!(": {code}"))
        .unwrap_or_default();
    let time = field("requestReceivedTimestamp").map_or("", String::as_str);
    Some(
        format!(
            "{time} {} {verb} {target}{code}",
            user["username"].as_str().unwrap_or("?")
        )
        .trim_start()
        .to_owned(),
    )
}

fn of_json(text: &str) -> Option<Vec<(String, String)>> {
    let fields: serde_json::Map<String, Value> = serde_json::from_str(text).ok()?;
    Some(
        fields
            .into_iter()
            .map(|(key, value)| {
                (
                    key,
                    value
                        .as_str()
                        .map_or_else(|| value.to_string(), str::to_owned),
                )
            })
            .collect(),
    )
}

fn of_pairs(line: &str, body: &str) -> Option<Vec<(String, String)>> {
    let unquoted = |text: &str| serde_json::from_str(text).unwrap_or_else(|_| text.to_owned());
    // klog gives its message first, and without a key.
    let message = regex!(r#"^"(?:[^"\\]|\\.)*""#).find(body.trim_start());
    let pairs = message.map_or_else(
        || Some(&line[regex!(r"\b(?:time|ts|level)=").find(line)?.start()..]),
        |own| Some(&body.trim_start()[own.end()..]),
    )?;
    let pair = regex!(r#"([\w.-]+)=("(?:[^"\\]|\\.)*"|\[[^\]]*\]|\S*)"#);
    let fields = pair
        .captures_iter(pairs)
        .map(|found| (found[1].to_owned(), unquoted(&found[2])));
    let all = message
        .map(|own| ("msg".to_owned(), unquoted(own.as_str())))
        .into_iter()
        .chain(fields);
    pair.replace_all(pairs, "")
        .trim()
        .is_empty()
        .then(|| all.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_logfmt_and_klog_give_the_same() {
        let wanted = Structured {
            message: "slow \"disk\"".to_owned(),
            fields: vec![("took".to_owned(), "2 s".to_owned())],
        };
        let (json, logfmt) = (
            r#"2025-03-10T09:00:00Z {"level":"warn","msg":"slow \"disk\"","took":"2 s"}"#,
            r#"level=warn msg="slow \"disk\"" took="2 s""#,
        );
        for (line, body) in [
            (json, json),
            (logfmt, logfmt),
            ("W0310 a.go:1] …", r#""slow \"disk\"" took="2 s""#),
        ] {
            assert_eq!(of(line, body).as_ref(), Some(&wanted), "{line}");
        }
        assert_eq!(of("\"a\" and some words", "\"a\" and some words"), None);
    }

    #[test]
    fn an_audit_event_reads_as_its_request() {
        let line = r#"{"auditID":"1","verb":"delete","requestURI":"/api/v1/nodes/a","user":{"username":"kim"},"responseStatus":{"code":403}}"#;
        assert_eq!(
            of(line, line).unwrap().message,
            "kim delete /api/v1/nodes/a: 403"
        );
    }
}
