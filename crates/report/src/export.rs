//! A report in the form in which it is passed on.

use model::text::route::Route;
use serde::{Deserialize, Serialize};

use super::{Report, anonymous::anonymous, html, markdown, permalink, text};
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
    /// Test results, for a CI step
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
        let report = self;
        match (options.format, &report.comparison) {
            (Format::Text, Some(_)) => {
                return super::plain::written(|out| super::outline::write(report, out));
            }
            (Format::Json, Some(comparison)) => return comparison.json(report),
            _ => {}
        }
        match options.format {
            Format::Text => text::render(report, &|_, text| text.to_owned()),
            Format::Json => {
                serde_json::to_string_pretty(&with_every_link(report.clone())).unwrap_or_default()
                    + "\n"
            }
            Format::Markdown => markdown::render(report),
            Format::Html => html::render(report),
            Format::Junit => crate::junit::render(report),
            Format::Link => link(report, options, LONGEST_LINK),
            Format::ShortLink => link(report, options, LONGEST_SHORT_LINK),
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
