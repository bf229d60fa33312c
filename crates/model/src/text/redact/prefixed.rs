//! Tokens that say by their first characters who issued them.

use std::{ops::Range, sync::LazyLock};

use crate::text::excerpt::head;
use aho_corasick::AhoCorasick;

use super::value::{JUDGED, is_made_up};

/// No word or name starts so.
const DISTINCT: &[&str] = &[
    // OpenShift, Vault, Terraform and other stores of secrets
    "sha256~ hvs. hvb. hvr. atlasv1. AGE-SECRET-KEY- ops_eyJ dp.pt. dp.st.",
    // Clouds
    "AIza ya29. GOCSPX- dop_v1_ doo_v1_ dor_v1_ HRKU- fo1_ fm1a_ fm1r_ fm2_ bedrock-api-key-Ym tskey-",
    // GitHub and GitLab
    "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- gldt- glrt- glptt- glcbt- glft- glffct- glimt- gloas- glsoat- \
     glagent- GR1348941",
    // Registries of packages and images
    "dckr_pat_ dckr_oat_ pypi-AgE rubygems_ CLOJARS_ AKCp",
    // Chat, mail and monitoring
    "xoxa- xoxb- xoxe- xoxe. xoxo- xoxp- xoxr- xoxs- xapp- xkeysib- glsa_ glc_ eyJrIjoi dt0c01. NRAK- NRII- sntrys_ \
     sntryu_",
    // Payment, models and other services
    "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ whsec_ sq0atp- sq0csp- shpat_ shpca_ shppa_ shpss_ \
     shippo_live_ shippo_test_ duffel_live_ duffel_test_ FLWSECK sk-ant- sk-proj- sk-svcacct- sk-admin- ATATT3 PMAK- \
     lin_api_ pscale_tkn_ pscale_pw_ pscale_oauth_ fio-u- sm_pat_ sm_aat_ sm_sat_ sgp_ sqp_ squ_ sqa_ rdme_",
];

/// A word or a name might start so, hence the rest must be long and look made up.
const SHORT: &str = "AKIA ASIA ABIA ACCA ABSK LTAI EAAA EAAC EAAM EZAK EZTK SG. SK API- cmVmd dapi api_org_ hf_ \
    ico- key- npm_ ntn_ p8e- pnu_ pplx- pul- sk- pat. sat. tk-us- v1.0-";

pub(super) fn secrets(text: &str) -> Vec<Range<usize>> {
    static FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let prefixes = DISTINCT
            .iter()
            .chain([&SHORT])
            .flat_map(|group| group.split(' '));
        AhoCorasick::new(prefixes).expect("a few short words")
    });
    let mut secrets: Vec<Range<usize>> = Vec::new();
    for prefix in FINDER.find_overlapping_iter(text) {
        let is_in_last = secrets.last().is_some_and(|last| prefix.start() < last.end);
        if is_in_last || !starts_word(&text[..prefix.start()]) {
            continue;
        }
        let after = &text[prefix.end()..];
        let start = token_at(head(after, JUDGED));
        let is_short = SHORT.split(' ').any(|short| short == &text[prefix.range()]);
        let is_token = if is_short {
            is_long_and_opaque(start)
        } else {
            start.len() >= 6
        };
        if is_token {
            secrets.push(prefix.start()..prefix.end() + token_at(after).len());
        }
    }
    secrets
}

fn token_at(text: &str) -> &str {
    let is_end = |c: char| !c.is_ascii_alphanumeric() && !"_-.+/=".contains(c);
    text.split(is_end)
        .next()
        .unwrap_or_default()
        .trim_end_matches('.')
}

/// Whether a word starts after `before`, which may end in an escaped line end or tab.
fn starts_word(before: &str) -> bool {
    !before.ends_with(|c: char| c.is_ascii_alphanumeric())
        || before.ends_with("\\n")
        || before.ends_with("\\t")
}

fn is_long_and_opaque(token: &str) -> bool {
    let run = token
        .split(|c: char| !c.is_ascii_alphanumeric())
        .next()
        .unwrap_or_default();
    let capitals = run.bytes().filter(u8::is_ascii_uppercase).count();
    let shortest = if capitals > 0 { 12 } else { 16 };
    run.len() >= shortest && (is_made_up(run) || capitals * 3 > run.len())
}
