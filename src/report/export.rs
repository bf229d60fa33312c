//! A report in the form in which it is passed on.

use serde::{Deserialize, Serialize};

use super::{Analysis, Report, anonymous::anonymous, html, markdown, permalink, text};
use crate::text::route::Route;

/// Where links open when they are not made on a site: the one named at build time, or a copy of the single file.
pub const SITE: &str = match option_env!("MUSTSEE_SITE") {
    Some(site) if !site.is_empty() => site,
    _ => "mustsee.html",
};

/// Trackers and chat programs cut longer links.
const LONGEST_LINK: usize = 7999;
const LONGEST_SHORT_LINK: usize = 1999;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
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
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    pub format: Format,
    /// Whether host names, domains, addresses and cluster ids give way to stand-ins.
    pub is_anonymous: bool,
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
    pub fn anonymous(&self) -> Self {
        Analysis::from(self.clone()).anonymous().into_report()
    }

    pub fn export(&self, options: &Options) -> String {
        Analysis::from(self.clone()).export(options)
    }
}

impl Analysis {
    /// With stand-ins for host names, domains, addresses and cluster ids.
    pub fn anonymous(&self) -> Self {
        self.anonymous_without(&[])
    }

    /// The same, and without the user's own `words`.
    pub(crate) fn anonymous_without(&self, words: &[String]) -> Self {
        anonymous(self, words)
    }

    pub fn export(&self, options: &Options) -> String {
        let anonymous = options.is_anonymous.then(|| self.anonymous());
        let report = anonymous.as_ref().unwrap_or(self);
        match (options.format, &report.comparison) {
            (Format::Text, Some(_)) => return super::plain::written(|out| super::outline::write(report, out)),
            (Format::Json, Some(comparison)) => return comparison.json(report),
            _ => {}
        }
        match options.format {
            Format::Text => text::render_analysis(report, &|_, text| text.to_owned()),
            Format::Json => serde_json::to_string_pretty(&report.clone().with_every_link()).unwrap_or_default() + "\n",
            Format::Markdown => markdown::render(report),
            Format::Html => html::render(report),
            Format::Link => link(report, options, LONGEST_LINK),
            Format::ShortLink => link(report, options, LONGEST_SHORT_LINK),
        }
    }
}

fn link(report: &Analysis, options: &Options, most: usize) -> String {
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
    address(&permalink::encode_analysis(report, most.saturating_sub(address("-").len()), options.finding.as_deref()))
}
