//! Exports a report in each of the formats in which it can be passed on.

use model::text::route::Route;
use serde::{Deserialize, Serialize};

use super::{Report, anonymous::anonymous, html, markdown, outline, permalink, plain, text};
use crate::LinkReason;

/// Where links open when they are not made on a site: the one named at build time, or a copy of the single file.
pub const SITE: &str = match option_env!("MUSTSEE_SITE") {
    Some(site) if !site.is_empty() => site,
    _ => "mustsee.html",
};

/// Trackers and chat programs cut longer links.
const LONGEST_LINK: usize = 7999;
const LONGEST_SHORT_LINK: usize = 1999;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Format {
    /// For a terminal or Bugzilla
    #[default]
    Text,
    /// For scripts. It opens on the page again
    Json,
    /// For GitHub and Jira
    Markdown,
    /// One file that needs nothing else
    Html,
    /// Under 8,000 characters
    Link,
    /// Under 2,000 characters, for chat
    ShortLink,
    /// A letter to the cluster's owner
    Reply,
    /// A bug report, in Markdown
    Escalate,
    /// To paste to an assistant, in at most 24,000 characters
    Assistant,
    /// Test results, for a CI step
    #[cfg(feature = "junit")]
    Junit,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    pub format: Format,
    /// The address of the page that a link opens in.
    pub site: String,
    /// The id of the finding that a link points at.
    pub finding: Option<String>,
}

impl Format {
    pub fn is_link(self) -> bool {
        matches!(self, Self::Link | Self::ShortLink)
    }
}

impl Report {
    /// With stand-ins for host names, domains, addresses, cluster ids and the user's own `words`.
    pub fn anonymous(&self, words: &[String]) -> Self {
        anonymous(self, words)
    }

    pub fn export(&self, options: &Options) -> String {
        match (options.format, &self.comparison) {
            (Format::Text, None) => text::render(self, &|_, text| text.to_owned()),
            (Format::Text | Format::Reply | Format::Assistant, Some(_)) => {
                plain::written(|out| outline::write(self, out))
            }
            (Format::Reply, None) => crate::reply::render(&self.as_marked()),
            (Format::Assistant, None) => crate::hand_over::render(&self.as_marked()),
            (Format::Escalate, _) => crate::escalation::render(&self.as_marked()),
            (Format::Json, None) => {
                serde_json::to_string_pretty(&with_every_link(self.clone())).unwrap_or_default()
                    + "\n"
            }
            (Format::Json, Some(comparison)) => comparison.json(self),
            (Format::Markdown, _) => markdown::render(&self.as_marked()),
            (Format::Html, _) => html::render(&self.as_marked()),
            #[cfg(feature = "junit")]
            (Format::Junit, _) => crate::junit::render(&self.as_marked()),
            (Format::Link, _) => link(self, options, LONGEST_LINK),
            (Format::ShortLink, _) => link(self, options, LONGEST_SHORT_LINK),
        }
    }
}

fn link(report: &Report, options: &Options, most: usize) -> String {
    let site = options.site.split('#').next().unwrap_or_default();
    let address = |summary: &str| {
        format!(
            "{site}{}",
            Route::default()
                .with("finding", options.finding.as_deref().unwrap_or_default())
                .with(Route::SHARE, summary)
                .href()
        )
    };
    address(&permalink::encode(
        report,
        most.saturating_sub(address("-").len()),
        options.finding.as_deref(),
    ))
}

/// Scripts count on an entry for each link, which a shared summary or an older report may lack.
fn with_every_link(mut report: Report) -> Report {
    for finding in &mut report.findings {
        for cause in &finding.caused_by {
            if finding.links.iter().all(|link| link.cause != *cause) {
                let reason = "The reason was not stored with this report.".to_owned();
                finding.links.push(LinkReason {
                    cause: cause.clone(),
                    reason,
                });
            }
        }
    }
    report
}
