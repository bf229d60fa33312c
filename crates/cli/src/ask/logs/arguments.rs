//! The flags of `mustsee logs`.

use clap::{ArgAction::Set, Args};

#[derive(Args, Default)]
pub(crate) struct Logs {
    /// A pod, a workload such as deployment/cart, or node/NAME
    #[arg(value_name = "WHAT", required_unless_present = "selector")]
    pub target: Option<String>,
    /// The same as -c
    #[arg(value_name = "CONTAINER", conflicts_with = "container")]
    pub second_word: Option<String>,
    /// The namespace
    #[arg(
        short,
        long,
        env = "MUSTSEE_NAMESPACE",
        default_value = "default",
        value_name = "NAME"
    )]
    pub namespace: String,
    /// The pods with these labels, 10 lines of each unless --tail says otherwise
    #[arg(short = 'l', long, value_name = "LABELS", conflicts_with = "target")]
    pub selector: Option<String>,
    /// The container, or a Node's unit
    #[arg(
        short,
        long,
        visible_short_alias = 'u',
        visible_alias = "unit",
        value_name = "NAME"
    )]
    pub container: Option<String>,
    /// Every container of a pod
    #[arg(long, conflicts_with = "container", num_args = 0..=1, require_equals = true, default_missing_value = "true", default_value_t, action = Set)]
    pub all_containers: bool,
    /// Every pod of a workload, with --prefix
    #[arg(long)]
    pub all_pods: bool,
    /// The run before the last restart
    #[arg(short, long, num_args = 0..=1, require_equals = true, default_missing_value = "true", default_value_t, action = Set)]
    pub previous: bool,
    /// Start with the older, rotated files
    #[arg(long)]
    pub rotated: bool,
    /// Prefer the copy that was fetched without checking the kubelet's certificate
    #[arg(long)]
    pub insecure: bool,
    #[command(flatten)]
    pub period: crate::ask::period::Period,
    /// Only lines of this level or worse
    #[arg(long, value_parser = ["info", "warning", "error"])]
    pub level: Option<String>,
    /// Only the last lines of each log. -1 is all
    #[arg(long, value_name = "LINES", allow_negative_numbers = true)]
    pub tail: Option<i64>,
    /// Start each line with its pod and container
    #[arg(long)]
    pub prefix: bool,
    /// Changes nothing: lines are printed as they were collected, which is with their times
    #[arg(long, hide = true)]
    pub timestamps: bool,
}
