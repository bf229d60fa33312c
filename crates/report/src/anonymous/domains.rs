//! The stand-ins of domains, which must be told from file names and paths of fields.

use std::collections::BTreeSet;

use regex::regex;

use super::Numbers;

/// They are the same on every cluster, and advice needs them.
const PUBLIC_DOMAINS: &str = "openshift.io kubernetes.io k8s.io x-k8s.io coreos.com metal3.io quay.io docker.io \
    redhat.io access.redhat.com docs.redhat.com issues.redhat.com console.redhat.com api.openshift.com \
    docs.openshift.com docs.okd.io github.com golang.org svc pod cluster.local localhost.localdomain example";
/// With these or a country's, two labels are enough for a domain.
const LONG_ENDINGS: &str = "com net org edu gov mil int biz info cloud dev app tech xyz online site bank insurance \
    finance company aero asia swiss local localdomain internal intra intranet lan corp lab labs home private priv \
    test testing prod arpa openstacklocal novalocal";
/// Two letters, but no country.
const SHORT_FILE_ENDINGS: &str = "go sh gz xz md py id ip js so pb";
/// A file may be named after a domain.
const FILE_ENDINGS: &str =
    "yaml yml json log txt gz tar zip crt key pem conf service scope slice mount sock";
/// The first label of a path to a field or a kernel setting.
const FIELD_ROOTS: &str =
    "spec status metadata data items platform networking storage net kernel vm fs io runtime";

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|one| one == word)
}

/// The last two labels of each domain that was replaced.
#[derive(Default)]
pub(super) struct Domains(BTreeSet<String>);

impl Domains {
    pub(super) fn replaced(&mut self, text: &str, numbers: &mut Numbers) -> String {
        let pattern = regex!(r"(?i-u)(://|@|lookup |)((?:[a-z0-9][a-z0-9-]*\.)+[a-z][a-z0-9-]*)");
        let stand_in =
            |found: &regex::Captures| match self.stand_in(&found[2], !found[1].is_empty(), numbers)
            {
                Some(stand_in) => format!("{}{stand_in}", &found[1]),
                None => found[0].to_owned(),
            };
        pattern.replace_all(text, stand_in).into_owned()
    }

    fn stand_in(
        &mut self,
        name: &str,
        is_surely_one: bool,
        numbers: &mut Numbers,
    ) -> Option<String> {
        let (stem, ending) = name.rsplit_once('.')?;
        if is_among(ending, FILE_ENDINGS) {
            return Some(format!("{}.{ending}", self.stand_in(stem, false, numbers)?));
        }
        let lower = name.to_ascii_lowercase();
        let is_under = |public: &str| {
            lower
                .strip_suffix(public)
                .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        };
        let (role, rest) = split_role(&lower);
        let registered = &lower[lower
            .rmatch_indices('.')
            .nth(1)
            .map_or(0, |(dot, _)| dot + 1)..];
        let is_domain = is_surely_one
            || self.0.contains(registered)
            || !role.is_empty()
            || has_shape_of_domain(name);
        let is_private = is_domain && !PUBLIC_DOMAINS.split(' ').any(is_under);
        if is_private {
            self.0.insert(registered.to_owned());
        }
        let is_stand_in =
            || regex!(r"^(?:(?:[a-z-]*host|domain|cluster)-[0-9]+\.)+example$").is_match(rest);
        let has_own_start = lower.ends_with(".example") && !is_stand_in();
        (is_private || has_own_start)
            .then(|| format!("{role}site-{}.example", numbers.of("domain", rest)))
    }
}

/// The start that tells the API from the routers, which stays, and the rest.
fn split_role(domain: &str) -> (&str, &str) {
    let split_at = |role: &&str| {
        let (before, rest) = domain.split_once(role)?;
        let is_label = before.is_empty() || before.ends_with('.');
        // Only the platform's own routes are the same on every cluster.
        let start = if before == "*." || before.contains("openshift") {
            0
        } else {
            before.len()
        };
        (is_label && rest.contains('.')).then(|| (&domain[start..before.len() + role.len()], rest))
    };
    ["api.", "api-int.", "apps."]
        .iter()
        .find_map(split_at)
        .unwrap_or(("", domain))
}

fn has_shape_of_domain(name: &str) -> bool {
    let labels: Vec<&str> = name.split('.').collect();
    let ending = labels[labels.len() - 1];
    let lower_ending = ending.to_ascii_lowercase();
    // Mixed case is a name in a program.
    let has_one_case =
        |text: &str| !text.contains(char::is_uppercase) || !text.contains(char::is_lowercase);
    let is_word = ending.bytes().all(|byte| byte.is_ascii_alphabetic())
        && !is_among(&lower_ending, SHORT_FILE_ENDINGS);
    let is_country = ending.len() == 2 && (ending == lower_ending || has_one_case(name));
    // There are too many endings to list, so three labels are a domain unless they are known to be something else.
    let is_long = labels.len() > 2 && has_one_case(name) && !is_among(labels[0], FIELD_ROOTS);
    let has_number = labels
        .iter()
        .any(|label| label.bytes().all(|byte| byte.is_ascii_digit()));
    is_among(&lower_ending, LONG_ENDINGS) || (is_word && (is_country || (is_long && !has_number)))
}
