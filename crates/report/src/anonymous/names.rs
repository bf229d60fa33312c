//! The stand-ins of known names: clusters, hosts, input files and the user's own words.

use std::{cmp::Reverse, collections::BTreeMap, net::IpAddr, ops::Range};

use aho_corasick::AhoCorasick;
use model::Order;
use regex::regex;

use super::{encodings::ends_with_escape, private};
use crate::Report;

/// They say nothing of their owner, and are words in the report's own sentences.
const COMMON_NAMES: &str = "api bootstrap cluster console dns etcd host kubernetes localhost localhost.localdomain \
    master name node oauth2 openshift proxy registry server service worker";

/// A shorter piece of a name that was cut could be part of any word.
const SHORTEST_PIECE: usize = 5;

/// Where a name counts as itself.
#[derive(Clone, Copy)]
enum Reach {
    Anywhere,
    WholeWord,
    /// A folder may be called by any word.
    InPath,
}

#[derive(Default)]
struct Table(BTreeMap<String, (String, Reach)>);

pub(super) struct Names {
    /// Each name in lower case, with its stand-in.
    entries: Vec<(String, (String, Reach))>,
    finder: Option<AhoCorasick>,
}

impl Table {
    /// Returns the stand-in that `name` has, which may be an earlier one.
    fn add(&mut self, name: &str, stand_in: String) -> String {
        // A long name is itself wherever it stands, also after the `n` of an escaped line end.
        let reach = if name.len() > 12 {
            Reach::Anywhere
        } else {
            Reach::WholeWord
        };
        self.0
            .entry(name.to_ascii_lowercase())
            .or_insert((stand_in, reach))
            .0
            .clone()
    }

    /// An infrastructure id is the cluster's name with five random characters.
    fn add_cluster(&mut self, id: &str, number: usize) {
        let stand_in = self.add(id, format!("cluster-{number}"));
        if let Some((name, _)) = id.rsplit_once('-') {
            self.add(name, stand_in);
        }
    }

    fn add_host(&mut self, host: &str) {
        let (short, domain) = host.split_once('.').unwrap_or((host, ""));
        let role = ["master-", "worker-"]
            .into_iter()
            .find(|role| short.contains(role.trim_end_matches('-')));
        let number = self.0.len();
        let stand_in = self.add(short, format!("{}host-{number}", role.unwrap_or_default()));
        if domain.contains('.') {
            let domain = self.add(domain, format!("domain-{number}.example"));
            self.add(host, format!("{stand_in}.{domain}"));
        } else if !domain.is_empty() {
            self.add(host, format!("{stand_in}.example"));
        }
    }

    fn add_input(&mut self, name: &str, number: usize) {
        let ending = regex!(r"(?:\.(?:log|txt|json|ya?ml|tar|t?gz|xz|zst|bz2|zip))*$").find(name);
        let (stem, ending) = name.split_at(ending.map_or(name.len(), |ending| ending.start()));
        if !stem.chars().all(char::is_alphabetic) {
            self.add(stem, format!("input-{number}"));
        } else if !ending.is_empty() {
            self.add(name, format!("input-{number}{ending}"));
        } else {
            self.0
                .entry(name.to_ascii_lowercase())
                .or_insert((format!("input-{number}"), Reach::InPath));
        }
    }

    fn add_spellings_of_spaces(&mut self) {
        let spaced = self.0.iter().filter(|(name, _)| name.contains(' '));
        let spellings: Vec<_> = spaced
            .flat_map(|(name, entry)| {
                ["-", "+", "%20"].map(|space| (name.replace(' ', space), entry.clone()))
            })
            .collect();
        for (name, entry) in spellings {
            self.0.entry(name).or_insert(entry);
        }
    }

    fn add_word(&mut self, word: &str, number: usize) {
        // The finder ignores the case of ASCII letters alone.
        let (lower, upper) = (word.to_lowercase(), word.to_uppercase());
        let capitalised: String = upper.chars().take(1).chain(lower.chars().skip(1)).collect();
        for form in [word, &lower, &upper, &capitalised] {
            let entry = self
                .0
                .entry(form.to_ascii_lowercase())
                .or_insert((format!("word-{number}"), Reach::Anywhere));
            entry.1 = Reach::Anywhere;
        }
    }
}

impl Names {
    pub(super) fn of(report: &Report, words: &[String]) -> Self {
        let mut table = Table::default();
        let hosts = private::hosts(report);
        let hosts = hosts
            .iter()
            .filter(|host| host.parse::<IpAddr>().is_err())
            .map(|host| host.to_ascii_lowercase());
        let hosts: Vec<String> = hosts.collect();
        let facts = std::iter::once(&report.cluster)
            .chain(report.input.clusters.iter().map(|choice| &choice.cluster));
        let facts = facts.chain(
            report
                .comparison
                .iter()
                .map(|comparison| &comparison.before),
        );
        let mut clusters: Vec<&str> = facts.filter_map(|facts| facts.name.as_deref()).collect();
        clusters.extend(
            hosts
                .iter()
                .filter_map(|host| private::infrastructure_of(host)),
        );
        clusters.dedup();
        (1..)
            .zip(clusters)
            .for_each(|(number, id)| table.add_cluster(id, number));
        hosts.iter().for_each(|host| table.add_host(host));
        (1..)
            .zip(private::others(report))
            .for_each(|(number, (class, name))| {
                drop(table.add(&name, format!("{class}-{number}")))
            });
        (1..)
            .zip(private::inputs(report))
            .for_each(|(number, name)| table.add_input(name, number));
        table.0.retain(|name, _| {
            name.len() > 1 && COMMON_NAMES.split(' ').all(|common| common != name)
        });
        let words = words
            .iter()
            .map(|word| word.trim())
            .filter(|word| word.contains(char::is_alphanumeric));
        (1..)
            .zip(words)
            .for_each(|(number, word)| table.add_word(word, number));
        table.add_spellings_of_spaces();
        let finder = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .build(table.0.keys().map(|name| with_dashes(name)))
            .ok();
        Self {
            entries: table.0.into_iter().collect(),
            finder,
        }
    }

    pub(super) fn replaced(&self, text: &str) -> String {
        let mut hits: Vec<(Range<usize>, &str)> = self
            .whole_names(text)
            .into_iter()
            .chain(self.cut_names(text))
            .collect();
        hits.order_by_key(|(range, _)| (range.start, Reverse(range.end)));
        let (mut changed, mut done) = (String::new(), 0);
        for (range, stand_in) in hits {
            if range.start >= done {
                changed.push_str(&text[done..range.start]);
                // In the name of a variable, only underscores may part the words.
                let found = &text[range.clone()];
                if found.contains('_') && !found.contains(['-', '.']) {
                    changed.push_str(&stand_in.replace(['-', '.'], "_"));
                } else {
                    changed.push_str(stand_in);
                }
            }
            done = done.max(range.end);
        }
        changed + &text[done..]
    }

    /// The names whose stand-ins are in `text`.
    pub(super) fn behind<'s>(&'s self, text: &str) -> impl Iterator<Item = &'s str> + use<'s> {
        let text = with_dashes(&text.to_ascii_lowercase());
        self.entries
            .iter()
            .filter(move |(_, (stand_in, _))| text.contains(&with_dashes(stand_in)))
            .map(|(name, _)| name.as_str())
    }

    /// Where several names share a stand-in, it stands for the longest.
    pub(super) fn restored(&self, text: &str) -> String {
        let mut entries: Vec<(&str, &str)> = self
            .entries
            .iter()
            .map(|(name, (stand_in, _))| (&**stand_in, &**name))
            .collect();
        entries.order_by_key(|(stand_in, name)| {
            let is_escaped = name.contains("%20");
            (Reverse(stand_in.len()), is_escaped, Reverse(name.len()))
        });
        let (stand_ins, names): (Vec<&str>, Vec<&str>) = entries.into_iter().unzip();
        let finder = AhoCorasick::builder()
            .match_kind(aho_corasick::MatchKind::LeftmostFirst)
            .build(stand_ins);
        finder.map_or_else(
            |_| text.to_owned(),
            |finder| finder.replace_all(text, &names),
        )
    }

    fn whole_names(&self, text: &str) -> Vec<(Range<usize>, &str)> {
        let dashed = with_dashes(text);
        self.finder
            .iter()
            .flat_map(|finder| finder.find_overlapping_iter(&dashed))
            .filter_map(move |hit| {
                let (_, (stand_in, reach)) = &self.entries[hit.pattern().as_usize()];
                let (before, after) = (&text[..hit.start()], &text[hit.end()..]);
                let is_in_word = |c: char| c.is_ascii_alphanumeric();
                let counts = match reach {
                    Reach::Anywhere => true,
                    Reach::WholeWord => {
                        !after.starts_with(is_in_word)
                            && (!before.ends_with(is_in_word) || ends_with_escape(before))
                    }
                    Reach::InPath => {
                        let is_last_part =
                            after.is_empty() && (before.is_empty() || before.ends_with('/'));
                        is_last_part
                            || (!before.ends_with(is_in_word) && after.starts_with(['/', '!']))
                    }
                };
                counts.then(|| (hit.range(), &**stand_in))
            })
            .collect()
    }

    /// A quote may be cut inside a name, and also inside one of its escapes.
    fn cut_names(&self, text: &str) -> Vec<(Range<usize>, &str)> {
        if !text.contains('…') {
            return Vec::new();
        }
        let (dashed, mut cuts) = (with_dashes(&text.to_ascii_lowercase()), Vec::new());
        let names = || self.entries.iter().map(|(name, _)| with_dashes(name));
        let is_sign = |at: usize| dashed.as_bytes()[at] == b'-';
        let before_cut = regex!(r"([a-z0-9-]{5,})(?:%[0-9]?|\\+(?:x[0-9]?|u[0-9]{0,3})?)?…");
        for found in before_cut.captures_iter(&dashed) {
            let (whole, end) = (
                found.get_match().range(),
                found.get(1).map_or(0, |piece| piece.end()),
            );
            let starts_name = |&at: &usize| {
                let starts_word =
                    at == whole.start || is_sign(at - 1) || ends_with_escape(&text[..at]);
                starts_word && names().any(|name| name.starts_with(&dashed[at..end]))
            };
            let start = (whole.start..=end - SHORTEST_PIECE).find(starts_name);
            cuts.extend(start.map(|start| (start..whole.end, "…")));
        }
        for found in regex!(r"…[a-z0-9-]{5,}").find_iter(&dashed) {
            let start = found.start() + '…'.len_utf8();
            let is_in_name = |&end: &usize| {
                let is_all = end == found.end();
                let piece = &dashed[start..end];
                (is_all || is_sign(end))
                    && names().any(|name| name.ends_with(piece) || (is_all && name.contains(piece)))
            };
            let end = (start + SHORTEST_PIECE..=found.end()).rfind(is_in_name);
            cuts.extend(end.map(|end| (found.start()..end, "…")));
        }
        cuts
    }
}

/// Programs put any of these signs in the place of another, so names are compared with all of them alike.
fn with_dashes(text: &str) -> String {
    text.replace(['.', '_'], "-")
}
