//! Shortens a finding's summary for the places that show its evidence beside it, by leaving out the
//! raw error that the evidence quotes.

use crate::Finding;

/// An error counts as quoted if this many of its first characters are in a quote.
const LEAST_ALIKE: usize = 24;
/// A sentence that ends in one of these only announces the error.
const ANNOUNCING: [&str; 11] = [
    "says", "say", "reports", "logs", "reads", "is", "are", "was", "fail", "with", "error",
];

pub fn summary(finding: &Finding) -> String {
    let letters = |text: &str| {
        text.chars()
            .filter(|c| c.is_alphanumeric())
            .collect::<String>()
    };
    let quoted: String = finding
        .evidence
        .iter()
        .take(2)
        .map(|proof| letters(&proof.quote))
        .collect();
    let is_quoted = |text: &str| {
        let start: String = letters(text).chars().take(LEAST_ALIKE).collect();
        start.len() >= LEAST_ALIKE && quoted.contains(&start)
    };
    let plain = |sentence: &str| match sentence
        .match_indices(": ")
        .find(|(at, _)| is_quoted(&sentence[at + 2..]))
    {
        Some((at, _))
            if sentence[..at]
                .rsplit(' ')
                .next()
                .is_some_and(|word| ANNOUNCING.contains(&word)) =>
        {
            None
        }
        Some((at, _)) => Some(format!("{}.", &sentence[..at])).filter(|rest| rest.contains(' ')),
        // An error may go on past a full stop.
        None => Some(sentence.trim().to_owned())
            .filter(|sentence| !is_quoted(sentence) && sentence.contains(' ')),
    };
    let kept: Vec<String> = finding
        .summary
        .split_inclusive(". ")
        .filter_map(plain)
        .collect();
    if kept.is_empty() {
        finding.summary.clone()
    } else {
        kept.join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Evidence;

    #[test]
    fn only_what_a_quote_shows_is_left_to_it() {
        let evidence = vec![Evidence {
            quote: r#"E0310 lookup \"w-1\" on 172.30.0.10:53: no such host"#.to_owned(),
            ..Evidence::default()
        }];
        let plain = |text: &str| {
            summary(&Finding {
                summary: text.to_owned(),
                evidence: evidence.clone(),
                ..Finding::default()
            })
        };
        assert_eq!(
            plain("DNS has no record: lookup \"w-1\" on 172.30.0.10:53: no such host. It is new."),
            "DNS has no record. It is new."
        );
        assert_eq!(
            plain("It is stuck. Its log says: lookup w-1 on 172.30.0.10:53: no such host."),
            "It is stuck."
        );
        assert_eq!(
            plain("DNS has no record: another error that no quote has."),
            "DNS has no record: another error that no quote has."
        );
    }
}
