//! The flags of the verdict, and those that the commands share with it.

use std::path::PathBuf;

use clap::{Args, Parser};
use model::Release;
use report::export::Format;
use report::{Report, export::Options};

use super::{rules::Packs, threads::Threads};
use crate::terminal::painted;

/// The environment variable that stands in for --from.
pub(super) const FROM_VARIABLE: &str = "MUSTSEE_FROM";

pub(super) const EXAMPLES: &str = "\
Examples:
  mustsee must-gather.tar.gz
  mustsee --json artifacts/ > report.json
  oc get clusteroperators,nodes,csr | mustsee -
  mustsee --format markdown --anonymise must-gather.tar.gz
  mustsee --site https://example.github.io/mustsee/ artifacts/    # ends with a link
  mustsee --signatures team.toml must-gather.tar.gz
  mustsee -n shop support-bundle.tar.gz
  mustsee --format reply must-gather.tar.gz
  mustsee --review must-gather.tar.gz
  mustsee --update must-gather.tar.gz graph-data.tar.gz
  mustsee --explain csr-flood

Exits 0 if nothing is wrong, 1 if something is, and 2 if nothing could be read.";

/// Finds the root cause in an OpenShift must-gather.
#[derive(Parser)]
#[command(name = "mustsee", version, arg_required_else_help = true)]
pub(crate) struct Arguments {
    /// Archives, folders, files, a link, or - for standard input. All are read as one cluster, unless their ids differ
    #[arg(required_unless_present_any = ["list_rules", "explain", "completions", "from", "clear_index"])]
    pub paths: Vec<PathBuf>,
    /// A path, as the commands take it. MUSTSEE_FROM stands in where no path is given
    #[arg(long, value_name = "PATH")]
    pub from: Vec<PathBuf>,
    #[command(flatten)]
    pub form: Form,
    #[command(flatten)]
    pub anonymity: Anonymity,
    /// Make a link point at the finding with this id
    #[arg(long, value_name = "ID")]
    pub finding: Option<String>,
    /// Report on this cluster if the input holds several. 1 is the newest
    #[arg(long, value_name = "NUMBER")]
    pub cluster: Option<usize>,
    /// Keep to these namespaces, and to the causes of what fails in them. May be given several times
    #[arg(short, long, value_name = "NAME,...", value_delimiter = ',')]
    pub namespace: Vec<String>,
    /// Rule out the cause with this fingerprint, and choose again. May be given several times
    #[arg(long, value_name = "FINGERPRINT")]
    pub not: Vec<String>,
    /// List what is risky though nothing fails, the worst first
    #[arg(long, conflicts_with_all = ["namespace", "not", "update", "update_to"])]
    pub review: bool,
    /// Give the checklist for the next minor update, and exit 1 if anything is on it
    #[arg(long, conflicts_with = "namespace")]
    pub update: bool,
    /// The same for this release or version, such as 4.20 or 4.20.3
    #[arg(long, value_name = "RELEASE", value_parser = release, conflicts_with = "namespace")]
    pub update_to: Option<(Release, Option<u32>)>,
    #[command(flatten)]
    pub packs: Packs,
    #[command(flatten)]
    pub threads: Threads,
    /// List every rule and signature
    #[arg(long)]
    pub list_rules: bool,
    /// Say when a rule fires, or what a signature looks for and advises
    #[arg(long, value_name = "RULE")]
    pub explain: Option<String>,
    /// Delete the indexes that commands have kept of large inputs
    #[arg(long)]
    pub clear_index: bool,
    /// Changes nothing here: a verdict neither reads nor keeps an index
    #[arg(long, hide = true)]
    no_index: bool,
    /// Print completions for this shell
    #[arg(long, value_name = "SHELL")]
    pub completions: Option<clap_complete::Shell>,
}

impl Arguments {
    pub(super) fn asks_for_checklist(&self) -> bool {
        self.update || self.update_to.is_some()
    }

    pub(super) fn all_paths(&self) -> Vec<PathBuf> {
        [&self.paths[..], &self.from].concat()
    }
}

/// How a report is printed.
#[derive(Args)]
pub(crate) struct Form {
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// The form of the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// The page that links open in. With it, text and Markdown end with a link
    #[arg(long, value_name = "URL")]
    site: Option<String>,
}

impl Form {
    pub(super) fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }

    /// `finding` is the id of the finding that a link points at.
    pub(super) fn render(&self, report: &Report, finding: Option<&String>) -> String {
        let site = self.site.as_deref().unwrap_or(report::export::SITE);
        let export = |format: Format| {
            report.export(&Options {
                format,
                site: site.to_owned(),
                finding: finding.cloned(),
            })
        };
        let link = |before: &str, after: &str| {
            if self.site.is_some() {
                format!("\n{before}{}{after}\n", export(Format::Link))
            } else {
                String::new()
            }
        };
        match self.format() {
            Format::Text if report.comparison.is_none() => {
                report::text::render(report, &painted) + &link("Link: ", "")
            }
            Format::Markdown => export(Format::Markdown) + &link("[Open in mustsee](", ")"),
            format if format.is_link() => export(format) + "\n",
            format => export(format),
        }
    }
}

#[derive(Args, Clone, Default)]
pub(crate) struct Anonymity {
    /// Replace host names, domains, addresses and cluster ids with stand-ins
    #[arg(long, alias = "anonymize")]
    anonymise: bool,
    /// Replace these words too, such as a company's name. Implies --anonymise. May be given several times
    #[arg(
        long,
        alias = "anonymize-word",
        value_name = "WORD,...",
        value_delimiter = ','
    )]
    anonymise_word: Vec<String>,
}

impl Anonymity {
    /// The report with stand-ins, if they are wanted.
    pub(super) fn applied(&self, report: Report) -> Report {
        match self.words() {
            Some(words) => report.anonymous(words),
            None => report,
        }
    }

    /// The user's own words, if stand-ins are wanted.
    pub(super) fn words(&self) -> Option<&[String]> {
        (self.anonymise || !self.anonymise_word.is_empty()).then_some(&self.anonymise_word)
    }
}

/// With the patch, if it names one.
fn release(text: &str) -> Result<(Release, Option<u32>), &'static str> {
    Ok((
        Release::parse(text).ok_or("a release is written like 4.20")?,
        Release::patch_in(text),
    ))
}
