// The Rust API that was released at commit 3148471, as code that compiles only while all of it holds. Nothing here runs.
//
// It was generated from that commit's rustdoc JSON, and it NEVER CHANGES: if it stops compiling, so does some caller, and
// the library is what must be mended. A later release adds a file of its own.
//
// It names each item by each of its public paths, and pins signatures, the types of constants and fields, variants, what it
// takes to implement a trait, trait impls, and Send and Sync. There is one function for each module.

use serde::Serialize;
use serde::de::DeserializeOwned;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::collections::BTreeSet;
use std::fmt::Debug;
use std::fmt::Display;
use std::hash::Hash;
use std::io::BufRead;
use std::io::Read;
use std::rc::Rc;
use std::sync::Arc;

use mustsee::{archive, explore, hosts, import, model, report, rules, signatures, synthetic, text, timeline};
#[cfg(feature = "cli")]
use mustsee::cli;
#[cfg(feature = "web")]
use mustsee::ui;
use mustsee::{Engine, Failure, Selection};
use mustsee::archive::Visitor;
use mustsee::archive::index::{Index, Mark, Member};
use mustsee::archive::input::{Joined, Opener, Progress};
use mustsee::archive::parts::Whole;
use mustsee::archive::peek::Peeked;
use mustsee::archive::volume::{Each, Volume};
use mustsee::explore::{Answer, Explorer, FileHits, Hits, Library, LineRow, Lines, Route, Scope};
use mustsee::explore::sheet::{Block, Cell, Code, Control, ControlKind, Sheet, Table};
use mustsee::hosts::{Blocker, Host, MachineError, Step};
use mustsee::hosts::approver::{Approver, Check, Outcome, Replay, Test};
use mustsee::hosts::nodelink::{Match, Nodelink};
use mustsee::import::{Gather, Importer, Watchlist};
use mustsee::model::{Address, Bundle, Cluster, ClusterVersion, Condition, Conditions, ConfigMap, ConfigState, Container, Crash, Csr, CsrKind,
    CsrRequest, CsrState, Event, Exit, Fidelity, Gap, GapKind, Infrastructure, Install, InstallConfig, Layout, Lease, Level, Log, LogLine, LogSource,
    Machine, MachineSet, Meta, Node, Objects, Operator, Phase, Place, Platform, Pod, Pool, Release, Resource, Run, Said, Stamp, Status, Transition,
    TransitionSource, Update, When};
use mustsee::report::{BundleRow, CheckRow, Choice, Configuration, Counts, CsrRow, Fact, Facts, HostRow, Lane, LeaseRow, MachineCell, Moment, NodeCell,
    Report, Span, SpanState, State, Timeline, Track, TransitionRow, Verdict};
use mustsee::report::chain::Link;
use mustsee::report::export::Options;
use mustsee::report::text::{Piece, Tone};
use mustsee::rules::{Case, Evidence, Finding, Rule, Severity};
use mustsee::signatures::{Certainty, Entry, Part, Signature, Signatures, Source, Values};
use mustsee::synthetic::Lab;
use mustsee::text::order::{Inserted, Order};
use mustsee::text::time::{Seconds, Time};
use mustsee::timeline::{Flip, Histories, Stretch};

/// No coercion turns one of these into another.
struct Exactly<T: ?Sized>(std::marker::PhantomData<*mut T>);

fn type_of<T: ?Sized>(_: &T) -> Exactly<T> { any() }

fn any<T>() -> T { unreachable!() }

macro_rules! same {
    ($one:ty, $other:ty) => { let _: Exactly<$one> = any::<Exactly<$other>>(); };
}
macro_rules! implements {
    ($it:ty: $($bounds:tt)+) => {{ fn check<It: ?Sized + $($bounds)+>() {} check::<$it>(); }};
}
/// A struct that has private fields too, and so may gain more.
macro_rules! has_fields {
    ($it:ty { $($field:ident: $type:ty),+ }) => { $(let _: Exactly<$type> = type_of(&any::<&$it>().$field);)+ };
}
/// A struct that a caller can write as a literal.
macro_rules! all_fields {
    ($($it:ident)::+ $(<$($parameter:tt),+>)? { $($field:ident: $type:ty),+ }) => {{
        use $($it)::+ as It;
        let _: It$(<$($parameter),+>)? = It { $($field: any()),+ };
        has_fields!(It$(<$($parameter),+>)? { $($field: $type),+ });
    }};
}
macro_rules! variants {
    ($($it:ident)::+ $(<$($parameter:tt),+>)?: $($variant:ident),+) => {{
        use $($it)::+ as It;
        match any::<&It$(<$($parameter),+>)?>() { $(It::$variant { .. } => {})+ }
    }};
}
macro_rules! variant_fields {
    ($($variant:ident)::+ { $($field:ident: $type:ty),+ }) => {{
        use $($variant)::+ as It;
        if let It { $($field),+ } = &(It { $($field: any()),+ }) { $(let _: Exactly<$type> = type_of($field);)+ }
    }};
}
/// An enum without fields. Its variants keep their order, since a caller can cast them to numbers.
macro_rules! numbered {
    ($($it:ident)::+: $($variant:ident),+) => {{
        variants!($($it)::+: $($variant),+);
        use $($it)::+ as Now;
        enum Released { $($variant),+ }
        $(let _: [(); Released::$variant as usize] = [(); Now::$variant as usize];)+
    }};
}

fn root() {
    implements!(Engine: Send + Sync + Default);
    let _: fn(Signatures) -> Engine = Engine::new;
    let _: fn(&mut Engine, &[archive::input::Input<'_>], &dyn Fn(u64)) = Engine::read;
    let _: for<'a> fn(&mut Engine, &mut Library<'a>, &[archive::input::Input<'a>], &dyn Fn(u64)) = Engine::read_into;
    let _: fn(&mut Engine) = Engine::clear;
    let _: fn(&mut Engine, &Selection) -> Result<Report, Failure> = Engine::report;
    let _: fn(&Engine) -> &Scope = Engine::scope;
    all_fields!(Failure { problems: Vec<String>, advice: String });
    implements!(Failure: Send + Sync + Clone + Debug + PartialEq + Eq + Serialize + DeserializeOwned);
    let _: &'static str = Failure::WHAT_WORKS;
    { fn f(problem: impl Into<String>, advice: &str) -> Failure { Failure::new(problem, advice) } }
    variants!(Selection: Newest, LastRead, Number);
    let _: Selection = Selection::Newest;
    let _: Selection = Selection::LastRead;
    let _: fn(usize) -> Selection = Selection::Number;
    implements!(Selection: Send + Sync + Clone + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned);
}

fn archive() {
    { fn f<S: ?Sized + Visitor>() { let _: fn(&mut S, &str, Option<u64>) -> bool = <S as Visitor>::wants; } }
    { fn f<S: ?Sized + Visitor>() { let _: fn(&mut S, &str, &mut dyn BufRead) -> std::io::Result<()> = <S as Visitor>::file; } }
    { fn f<S: ?Sized + Visitor>() { let _: fn(&mut S, &str, &str) = <S as Visitor>::unreadable; } }
    struct OwnVisitor;
    impl Visitor for OwnVisitor {
        fn wants(&mut self, _: &str, _: Option<u64>) -> bool { any() }
        fn file(&mut self, _: &str, _: &mut dyn BufRead) -> std::io::Result<()> { any() }
        fn unreadable(&mut self, _: &str, _: &str) { any() }
    }
    let _: &dyn Visitor;
    let _: fn(&mut dyn BufRead) -> std::io::Result<()> = archive::drain;
    { fn f(reason: impl Into<String>) -> std::io::Error { archive::refusal(reason) } }
    let _: fn(&str, bool, &mut dyn Read, &mut dyn Visitor, Option<&std::cell::RefCell<Index>>) = archive::walk;
}

fn archive_index() {
    has_fields!(Index { members: Vec<Member> });
    implements!(Index: Default);
    let _: fn(&str, u64) -> Index = Index::of_unread;
    all_fields!(Mark { offset: u64, lines: u64 });
    implements!(Mark: Send + Sync + Clone + Copy + Debug + Default);
    has_fields!(Member { path: String, size: Option<u64> });
    implements!(Member: Send + Sync);
}

fn archive_input<'any>() {
    all_fields!(archive::input::Input<'any> { name: String, size: u64, open: Opener<'any> });
    implements!(archive::input::Input<'any>: Clone);
    { fn f<'a>(name: &str, bytes: impl AsRef<[u8]> + Clone + 'a) -> archive::input::Input<'a> { <archive::input::Input<'a>>::from_bytes(name,
        bytes) } }
    same!(mustsee::Input<'any>, archive::input::Input<'any>);
    { fn f<'a, P>() { has_fields!(Joined<'a, P> { done: u64 }); } }
    { fn f<'x, P: Fn(u64)>() { implements!(Joined<'x, P>: Read); } }
    { fn f<'a, P: Fn(u64)>() { let _: fn(&[archive::input::Input<'a>], u64, P) -> Joined<'a, P> = <Joined<'a, P>>::new; } }
    same!(Opener<'any>, Rc<dyn Fn(u64) -> std::io::Result<Box<dyn Read + 'any>> + 'any>);
    same!(Progress<'any>, Rc<dyn Fn(u64) + 'any>);
}

fn archive_limits() {
    let _: usize = archive::limits::ALIASED_VALUES;
    let _: u64 = archive::limits::DICTIONARY;
    let _: usize = archive::limits::DOCUMENT;
    let _: usize = archive::limits::DOCUMENT_DEPTH;
    let _: u64 = archive::limits::EXPANSION;
    let _: u64 = archive::limits::FREE_EXPANSION;
    let _: usize = archive::limits::LINE;
    let _: u64 = archive::limits::MEMBERS;
    let _: u64 = archive::limits::NAME;
    let _: usize = archive::limits::NESTING;
    let _: usize = archive::limits::PASTE;
    let _: usize = archive::limits::VALUES;
}

fn archive_parts() {
    all_fields!(Whole { name: String, parts: Vec<usize>, problem: Option<String> });
    implements!(Whole: Send + Sync + Debug + PartialEq + Eq);
    let _: fn(&str, &str) -> bool = archive::parts::are_siblings;
    { fn f(names: &[&str], head: impl FnMut(usize) -> Vec<u8>) -> Vec<Whole> { archive::parts::assemble(names, head) } }
    let _: fn(&str) -> Option<String> = archive::parts::stem;
}

fn archive_peek() {
    { fn f<R: BufRead>() { implements!(Peeked<R>: BufRead + Read); } }
    { fn f<R>() where R: Sync { implements!(Peeked<R>: Sync); } }
    { fn f<R>() where R: Send { implements!(Peeked<R>: Send); } }
    { fn f<R: BufRead>() { let _: fn(R, usize) -> Peeked<R> = <Peeked<R>>::new; } }
    { fn f<R: BufRead>() { let _: fn(&Peeked<R>) -> &[u8] = <Peeked<R>>::head; } }
    { fn f<R: BufRead>() { let _: fn(&mut Peeked<R>) -> Option<std::io::Error> = <Peeked<R>>::take_failure; } }
}

fn archive_sniff() {
    numbered!(archive::sniff::Format: Gzip, Xz, Zstd, Bzip2, Zip, Tar);
    implements!(archive::sniff::Format: Send + Sync + Clone + Copy + Debug + PartialEq + Eq);
    let _: fn(&[u8]) -> Option<archive::sniff::Format> = archive::sniff::Format::of;
    let _: usize = archive::sniff::HEAD;
    let _: fn(&[u8]) -> Option<&'static str> = archive::sniff::foreign;
}

fn archive_volume<'any>() {
    same!(Each<'any>, &'any mut dyn FnMut(usize, &mut dyn BufRead));
    has_fields!(Volume<'any> { name: String, index: Index });
    let _: fn(String, bool, Vec<archive::input::Input<'any>>, Index) -> Volume<'any> = <Volume<'any>>::new;
    let _: fn(&Volume<'any>, usize) -> Option<u64> = <Volume<'any>>::line_ends;
    let _: fn(&Volume<'any>, usize, usize) -> bool = <Volume<'any>>::share_an_entry;
    let _: fn(&Volume<'any>, &[usize], &Progress<'any>, Each<'_>) -> std::io::Result<()> = <Volume<'any>>::read;
    let _: fn(&Volume<'any>, usize, u64, &Progress<'any>, &mut dyn FnMut(u64, &mut dyn BufRead)) -> std::io::Result<()> = <Volume<'any>>::read_near;
}

#[cfg(feature = "cli")]
fn cli() {
    let _: fn() -> std::process::ExitCode = cli::main;
}

fn explore<'any>() {
    variants!(Answer: Sheet, Lines, Hits);
    let _: fn(Sheet) -> Answer = Answer::Sheet;
    let _: fn(Lines) -> Answer = Answer::Lines;
    let _: fn(Hits) -> Answer = Answer::Hits;
    implements!(Answer: Send + Sync + Clone + Debug + PartialEq + Serialize + DeserializeOwned);
    has_fields!(Explorer<'any> { library: Library<'any> });
    implements!(Explorer<'any>: Default);
    let _: fn(&mut Explorer<'any>, Report, &Scope) = <Explorer<'any>>::open;
    let _: for<'s> fn(&'s Explorer<'any>) -> &'s Report = <Explorer<'any>>::report;
    let _: fn(&mut Explorer<'any>, &explore::Query) -> Answer = <Explorer<'any>>::answer;
    all_fields!(FileHits { path: String, count: u64, lines: Vec<(u32, [String; 3])> });
    implements!(FileHits: Send + Sync + Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned);
    all_fields!(Hits { files: Vec<FileHits>, done: usize, total: usize, mistake: Option<String> });
    implements!(Hits: Send + Sync + Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned);
    has_fields!(Library<'any> { progress: Progress<'any> });
    implements!(Library<'any>: Default);
    all_fields!(LineRow { source: usize, number: u32, text: [String; 3], time: Option<Time>, header: usize, is_error: bool, is_warning: bool,
        is_masked: bool, count: Option<u32> });
    implements!(LineRow: Send + Sync + Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned);
    all_fields!(Lines { paths: Vec<String>, total: usize, first: usize, rows: Vec<LineRow>, focus: Option<usize>, has_other_runs: bool,
        mistake: Option<(String, String)>, note: Option<String> });
    implements!(Lines: Send + Sync + Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned);
    variants!(explore::Query: Sheet, Lines, Search);
    variant_fields!(explore::Query::Sheet { route: Route, revealed: Option<usize> });
    variant_fields!(explore::Query::Lines { route: Route, first: Option<usize>, count: usize, revealed: Option<usize> });
    variant_fields!(explore::Query::Search { route: Route, from: usize });
    implements!(explore::Query: Send + Sync + Clone + Debug + PartialEq + Eq + Serialize + DeserializeOwned);
    implements!(String: From<Route>);
    implements!(Route: Send + Sync + Clone + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned + From<String>);
    let _: &'static str = Route::SHARE;
    let _: fn(&str) -> Route = Route::view;
    let _: fn(&str, u32) -> Route = Route::file;
    let _: fn(&str, &str, &str) -> Route = Route::object;
    let _: fn(&str) -> Option<Route> = Route::of_link;
    let _: for<'s> fn(&'s Route, &str) -> &'s str = Route::get;
    let _: fn(&Route, &str) -> bool = Route::has;
    let _: fn(&Route, &str) -> Option<Time> = Route::time;
    let _: fn(&Route, &str, Option<Time>) -> Option<Time> = Route::time_near;
    { fn f(this: &Route, key: &str, value: impl ToString) -> Route { Route::with(this, key, value) } }
    let _: fn(&Route) -> String = Route::href;
    implements!(Scope: Send + Sync + Clone + Default);
}

fn explore_sheet() {
    variants!(Block: Heading, Note, Facts, Table, Code);
    let _: fn(String) -> Block = Block::Heading;
    let _: fn(String) -> Block = Block::Note;
    let _: fn(Vec<(String, Vec<Cell>)>) -> Block = Block::Facts;
    let _: fn(Table) -> Block = Block::Table;
    let _: fn(Code) -> Block = Block::Code;
    implements!(Block: Send + Sync + Clone + Debug + PartialEq + Serialize + DeserializeOwned);
    has_fields!(Cell { text: String, link: Option<Route>, is_fine: Option<bool> });
    { fn f<T: Into<String>>() { fn is<T: Into<String>, It: ?Sized + From<T>>() {} is::<T, Cell>(); } }
    implements!(Cell: Send + Sync + Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned);
    has_fields!(Code { title: Option<String>, text: String, is_diff: bool, is_masked: bool });
    implements!(Code: Send + Sync + Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned);
    all_fields!(Control { key: String, label: String, kind: ControlKind });
    implements!(Control: Send + Sync + Clone + Debug + PartialEq + Serialize + DeserializeOwned);
    variants!(ControlKind: Text, Switch, Choice);
    let _: ControlKind = ControlKind::Text;
    let _: ControlKind = ControlKind::Switch;
    let _: fn(Vec<String>) -> ControlKind = ControlKind::Choice;
    implements!(ControlKind: Send + Sync + Clone + Debug + PartialEq + Serialize + DeserializeOwned);
    let _: usize = explore::sheet::ROWS_A_PAGE;
    all_fields!(Sheet { title: String, trail: Vec<Cell>, controls: Vec<Control>, blocks: Vec<Block> });
    implements!(Sheet: Send + Sync + Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned);
    all_fields!(Table { columns: Vec<String>, rows: Vec<Vec<Cell>>, total: usize, is_main: bool });
    implements!(Table: Send + Sync + Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned);
}

fn hosts<'any>() {
    numbered!(Blocker: Leftover, Deleting, MachineError, NoInstance, NoStatus, PoweredOff, NeverAsked, NotRegistered, NotLinked, Denied, Unsigned,
        NodeGone, Flood, WindowMissed, Mismatch, Nameless, CertificateExpired, NameTaken, NeedsApproval, Unapproved);
    implements!(Blocker: Send + Sync + Clone + Copy + Debug + PartialEq + Eq);
    all_fields!(Host<'any> { name: &'any str, machine: Option<&'any Machine>, node: Option<&'any Node>, csrs: Vec<&'any Csr>, ignition: Option<&'any
        LogLine>, errors: Vec<MachineError>, waiting: Option<hosts::Waiting<'any>>, blocker: Option<Blocker> });
    implements!(Host<'any>: Send + Sync + Default);
    let _: fn(&Host<'any>) -> [Step; 6] = <Host<'any>>::steps;
    let _: fn(&Host<'any>) -> bool = <Host<'any>>::is_master;
    let _: fn(&Host<'any>) -> bool = <Host<'any>>::is_ready;
    { fn f<'c>(this: &Host<'c>, kind: CsrKind) -> impl DoubleEndedIterator<Item = &'c Csr> + Clone { <Host<'c>>::csrs_of(this, kind) } }
    { fn f<'c>(this: &Host<'c>) -> impl Iterator<Item = &'c Csr> { <Host<'c>>::pending(this) } }
    let _: fn(&Host<'any>) -> &'any str = <Host<'any>>::node_name;
    all_fields!(MachineError { said: Said, count: u32, is_faint: bool });
    implements!(MachineError: Send + Sync + Clone + Debug);
    let _: [&'static str; 6] = hosts::STEPS;
    numbered!(Step: Done, Stopped, NotReached, Skipped, Unknown);
    implements!(Step: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + Serialize + DeserializeOwned);
    all_fields!(hosts::Waiting<'any> { kind: CsrKind, csr: &'any Csr, age: Option<Seconds>, replay: Replay });
    implements!(hosts::Waiting<'any>: Send + Sync);
    let _: for<'c> fn(&'c Cluster, &Approver<'c>) -> Vec<Host<'c>> = hosts::hosts;
}

fn hosts_approver<'any>() {
    has_fields!(Approver<'any> { recent_pending: usize, pending_limit: usize, logged_flood: Option<&'any LogLine> });
    implements!(Approver<'any>: Send + Sync);
    let _: fn(&'any Cluster) -> Approver<'any> = <Approver<'any>>::new;
    let _: fn(&Approver<'any>) -> hosts::approver::Health<'any> = <Approver<'any>>::health;
    let _: fn(&Approver<'any>) -> bool = <Approver<'any>>::is_flooded;
    let _: fn(&Approver<'any>) -> Seconds = <Approver<'any>>::window;
    let _: fn(&Approver<'any>, &Csr, CsrKind, Option<&Machine>) -> Replay = <Approver<'any>>::replay;
    all_fields!(Check { test: Test, outcome: Outcome, asked: String, known: String });
    implements!(Check: Send + Sync + Clone + Debug + PartialEq + Eq);
    variants!(hosts::approver::Health<'any>: Running, NoPod, NotReady, SwitchedOff, Unknown); let _: hosts::approver::Health<'any> =
        hosts::approver::Health::Running; let _: hosts::approver::Health<'any> = hosts::approver::Health::NoPod; let
        _: hosts::approver::Health<'any> = hosts::approver::Health::NotReady; let _: fn(&'any LogLine) -> hosts::approver::Health<'any> =
        hosts::approver::Health::SwitchedOff; let _: hosts::approver::Health<'any> = hosts::approver::Health::Unknown;
    implements!(hosts::approver::Health<'any>: Send + Sync + Clone + Copy);
    numbered!(Outcome: Passed, Failed, Unknown);
    implements!(Outcome: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + Serialize + DeserializeOwned);
    all_fields!(Replay { checks: Vec<Check>, logged: Option<(LogLine, Option<Test>)> });
    implements!(Replay: Send + Sync);
    let _: fn(&Replay, Test) -> Option<&Check> = Replay::failure;
    let _: fn(&Replay) -> Option<&Check> = Replay::own_failure;
    let _: fn(&Replay) -> bool = Replay::passes;
    numbered!(Test: PendingLimit, Requester, Contents, NameIsFree, MachineByName, MachineIsFree, Window, MachineByNodeRef, DnsNames, IpAddresses);
    implements!(Test: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Serialize + DeserializeOwned);
}

fn hosts_nodelink<'any>() {
    variants!(Match<'any>: One, Several, None); let _: fn(&'any Machine) -> Match<'any> = Match::One; let _: fn(Vec<&'any Machine>) -> Match<'any> =
        Match::Several; let _: Match<'any> = Match::None;
    implements!(Match<'any>: Send + Sync);
    implements!(Nodelink<'any>: Send + Sync + Default);
    let _: fn(&'any Cluster) -> Nodelink<'any> = <Nodelink<'any>>::new;
    let _: fn(&Nodelink<'any>, &Node) -> Match<'any> = <Nodelink<'any>>::replay;
    let _: fn(&Node) -> Option<&str> = hosts::nodelink::first_address;
}

fn import() {
    has_fields!(Gather { name: String, cluster: Cluster, gaps: Vec<Gap>, opened: Vec<import::Opened> });
    implements!(Gather: Send + Sync);
    implements!(Importer: Send + Sync + Visitor);
    let _: fn(Watchlist) -> Importer = Importer::new;
    let _: fn(&mut Importer, &str, &str) = Importer::start;
    let _: fn(&mut Importer, &Gather) = Importer::open;
    let _: fn(&mut Importer) = Importer::clear;
    let _: fn(&Importer) -> Vec<Gather> = Importer::gathers;
    let _: fn(&Importer) -> Vec<String> = Importer::problems;
    all_fields!(import::Opened { name: String, origin: String, root: String, layout: Layout, files: usize, bytes: u64 });
    implements!(import::Opened: Send + Sync);
    implements!(Watchlist: Send + Sync);
    { fn f<'a>(fragments: impl IntoIterator<Item = &'a str>) -> Watchlist { Watchlist::new(fragments) } }
    let _: fn(&Watchlist, &[u8]) -> bool = Watchlist::knows;
}

fn model() {
    all_fields!(Address { kind: String, address: String, place: Place });
    implements!(Address: Send + Sync + Clone + Debug + Default);
    { fn f<'a>(all: &'a [Address], kinds: &'a [&str]) -> impl Iterator<Item = &'a str> { Address::of_kinds(all, kinds) } }
    let _: &'static str = model::BOOTSTRAPPER;
    all_fields!(Bundle { meta: Meta, key: String, certificates: usize, first_expiry: Option<Time>, last_expiry: Option<Time> });
    implements!(Bundle: Send + Sync + Clone + Debug + Default + model::Object);
    all_fields!(Cluster { nodes: Objects<Node>, machines: Objects<Machine>, machine_sets: Objects<MachineSet>, csrs: Objects<Csr>,
        operators: Objects<Operator>, versions: Objects<ClusterVersion>, infrastructures: Objects<Infrastructure>, pools: Objects<Pool>,
        pods: Objects<Pod>, resources: Objects<Resource>, config_maps: Objects<ConfigMap>, secrets: Objects<ConfigMap>, leases: Objects<Lease>,
        bundles: Objects<Bundle>, complete_lists: BTreeSet<(&'static str, String)>, install_config: Option<InstallConfig>, events: Vec<Event>,
        logs: Vec<Log>, transitions: Vec<Transition>, layouts: BTreeSet<Layout>, id: Option<String>, stamped: Option<Time>,
        last_tick: Option<Time> });
    implements!(Cluster: Send + Sync + Clone + Debug + Default);
    let _: fn(&mut Cluster, &Cluster) = Cluster::absorb;
    let _: fn(&mut Cluster, Option<Time>) = Cluster::tick;
    let _: fn(&Cluster) -> Option<Time> = Cluster::now;
    let _: fn(&Cluster, When) -> Option<Seconds> = Cluster::age;
    let _: fn(&Cluster, When) -> Option<Time> = Cluster::time;
    let _: fn(&Cluster, &LogLine) -> Option<Seconds> = Cluster::line_age;
    let _: fn(&Cluster) -> bool = Cluster::is_gathered;
    let _: fn(&Cluster) -> Option<(usize, usize)> = Cluster::pods_lacking_logs;
    let _: fn(&Cluster) -> Option<&ClusterVersion> = Cluster::version;
    let _: fn(&Cluster) -> Option<&Infrastructure> = Cluster::infrastructure;
    let _: fn(&Cluster) -> Option<(Install, &ConfigMap)> = Cluster::install_marker;
    let _: fn(&Cluster) -> Option<Install> = Cluster::install;
    let _: fn(&Cluster) -> Option<Platform> = Cluster::platform;
    let _: fn(&Cluster, &str) -> bool = Cluster::is_on;
    let _: fn(&Cluster) -> Option<&str> = Cluster::version_name;
    let _: fn(&Cluster) -> Option<Release> = Cluster::release;
    all_fields!(ClusterVersion { meta: Meta, cluster_id: Option<String>, desired: Option<String>, overrides: usize, conditions: Conditions,
        history: Vec<Update> });
    implements!(ClusterVersion: Send + Sync + Clone + Debug + Default + model::Object);
    let _: fn(&ClusterVersion) -> bool = ClusterVersion::is_installing;
    let _: fn(&ClusterVersion) -> Option<&Update> = ClusterVersion::upgrade;
    all_fields!(Condition { kind: String, status: Status, reason: String, message: String, since: When, place: Place });
    implements!(Condition: Send + Sync + Clone + Debug + Default);
    let _: fn(&Condition) -> Said = Condition::said;
    let _: fn(Vec<Condition>) -> Conditions = Conditions;
    implements!(Conditions: Send + Sync + Clone + Debug + Default);
    let _: for<'s> fn(&'s Conditions, &str) -> Option<&'s Condition> = Conditions::get;
    let _: for<'s> fn(&'s Conditions, &str, Status) -> Option<&'s Condition> = Conditions::when;
    let _: fn(&mut Conditions, Condition) = Conditions::set;
    { fn f(this: &Conditions) -> impl Iterator<Item = &Condition> { Conditions::iter(this) } }
    all_fields!(ConfigMap { meta: Meta, data: BTreeMap<String, Said> });
    implements!(ConfigMap: Send + Sync + Clone + Debug + Default + model::Object);
    all_fields!(ConfigState { state: Option<Said>, reason: Option<Said>, current: Option<String>, desired: Option<String> });
    implements!(ConfigState: Send + Sync + Clone + Debug + Default);
    let _: fn(&ConfigState) -> bool = ConfigState::is_degraded;
    let _: fn(&ConfigState) -> Option<&str> = ConfigState::pool;
    all_fields!(Container { name: String, ready: bool, restarts: u32, restarts_place: Place, waiting: Option<model::Waiting>, exit: Option<Exit> });
    implements!(Container: Send + Sync + Clone + Debug + Default);
    all_fields!(Crash { is_panic: bool, message: Said, frame: Option<Said>, location: Option<String>, component: Option<String> });
    implements!(Crash: Send + Sync + Clone + Debug + Default);
    all_fields!(Csr { meta: Meta, signer: Option<String>, username: String, user_place: Place, groups: Option<Vec<String>>,
        usages: Option<Vec<String>>, request: Option<CsrRequest>, logged_node: Option<String>, state: CsrState, is_unsigned: bool,
        approved_by: Option<String>, answered: Option<Time> });
    implements!(Csr: Send + Sync + Clone + Debug + Default + model::Object);
    let _: fn(&Csr) -> bool = Csr::is_pending;
    let _: fn(&Csr) -> bool = Csr::is_from_a_kubelet;
    let _: fn(&Csr) -> Option<CsrKind> = Csr::kind;
    let _: fn(&Csr) -> Option<&str> = Csr::node_name;
    numbered!(CsrKind: Client, Serving);
    implements!(CsrKind: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Serialize + DeserializeOwned);
    all_fields!(CsrRequest { common_name: String, organizations: Vec<String>, dns_names: Vec<String>, ip_addresses: Vec<String> });
    implements!(CsrRequest: Send + Sync + Clone + Debug + Default + PartialEq + Eq);
    numbered!(CsrState: Pending, Approved, Denied, Failed);
    implements!(CsrState: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned);
    all_fields!(Event { kind: String, namespace: String, name: String, reason: String, message: Said, count: u32, last: When });
    implements!(Event: Send + Sync + Clone + Debug + Default);
    let _: fn(&str, &str, u32) -> bool = Event::is_complaint;
    all_fields!(Exit { code: Option<i64>, reason: Said, message: Option<Said>, finished: When, started: Option<Time>, crash: Option<Crash> });
    implements!(Exit: Send + Sync + Clone + Debug + Default);
    numbered!(Fidelity: Mentioned, Row, Partial, Full);
    implements!(Fidelity: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq + PartialOrd + Ord);
    all_fields!(Gap { kind: GapKind, text: String });
    implements!(Gap: Send + Sync + Clone + Debug + PartialEq + Eq + PartialOrd + Ord + Serialize + DeserializeOwned);
    numbered!(GapKind: Unreadable, NotCollected);
    implements!(GapKind: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Serialize + DeserializeOwned);
    all_fields!(Infrastructure { meta: Meta, platform: Option<Platform>, infra_id: Option<String>, topology: Option<String>,
        cloud_config: Option<(String, String)> });
    implements!(Infrastructure: Send + Sync + Clone + Debug + Default + model::Object);
    numbered!(Install: Ipi, Upi);
    implements!(Install: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + Serialize + DeserializeOwned);
    all_fields!(InstallConfig { name: Option<String>, base_domain: Option<String>, platform: Option<Platform>, masters: Option<u32>,
        workers: Option<u32>, network_type: Option<String>, has_proxy: bool });
    implements!(InstallConfig: Send + Sync + Clone + Debug + Default);
    numbered!(Layout: MustGather, Insights, InstallerBundle, CiArtifacts, Loose);
    implements!(Layout: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash);
    all_fields!(Lease { meta: Meta, holder: String, renewed: Option<Time> });
    implements!(Lease: Send + Sync + Clone + Debug + Default + model::Object);
    numbered!(Level: Info, Unknown, Warning, Error, Fatal);
    implements!(Level: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq + PartialOrd + Ord);
    all_fields!(Log { path: Arc<str>, source: LogSource, lines: Vec<LogLine>, crash: Option<Crash>, last_line: Option<Said>, last_time: Option<Stamp>,
        is_capped: bool });
    implements!(Log: Send + Sync + Clone + Debug + Default);
    { fn f(this: &Log) -> impl DoubleEndedIterator<Item = &LogLine> { Log::errors(this) } }
    let _: fn(&Log) -> (&LogSource, Option<&Place>) = Log::order;
    all_fields!(LogLine { said: Said, level: Level, time: Option<Stamp>, host: Option<String>, count: u32 });
    implements!(LogLine: Send + Sync + Clone + Debug);
    all_fields!(LogSource { namespace: Option<String>, pod: Option<String>, container: Option<String>, node: Option<String>, run: Run,
        pasted: bool });
    implements!(LogSource: Send + Sync + Clone + Debug + Default + PartialEq + Eq + PartialOrd + Ord);
    let _: &'static str = LogSource::INSTALLER;
    let _: fn(&LogSource, &str) -> bool = LogSource::is;
    let _: fn(&LogSource) -> bool = LogSource::is_installer;
    all_fields!(Machine { meta: Meta, role: Option<String>, machine_set: Option<String>, phase: Phase, phase_place: Place,
        provider_id: Option<String>, provider_kind: Option<String>, addresses: Vec<Address>, node_ref: Option<String>, error: Option<Said>,
        instance_state: Option<Said>, conditions: Conditions });
    implements!(Machine: Send + Sync + Clone + Debug + Default + model::Object);
    let _: fn(&Machine) -> bool = Machine::is_master;
    { fn f(this: &Machine) -> impl Iterator<Item = &str> { Machine::internal_dns(this) } }
    { fn f(this: &Machine) -> impl Iterator<Item = &str> { Machine::internal_ips(this) } }
    let _: fn(&Machine) -> bool = Machine::is_linked;
    let _: fn(&Machine) -> bool = Machine::is_powered_off;
    all_fields!(MachineSet { meta: Meta, desired: Option<u32>, desired_place: Place, current: Option<u32>, error: Option<Said> });
    implements!(MachineSet: Send + Sync + Clone + Debug + Default + model::Object);
    all_fields!(Meta { name: String, namespace: Option<String>, created: When, deleted: Option<Time>, revision: u64, fidelity: Fidelity,
        place: Place });
    implements!(Meta: Send + Sync + Clone + Debug + Default);
    let _: &'static str = Meta::UNNAMED;
    let _: fn(&Meta) -> bool = Meta::is_full;
    let _: fn(&Meta) -> &str = Meta::namespace;
    all_fields!(Node { meta: Meta, roles: Vec<String>, conditions: Conditions, heartbeat: Option<Time>, cordoned: bool, cordoned_since: Option<Time>,
        master_taint: Option<bool>, provider_id: Option<String>, addresses: Vec<Address>, machine: Option<String>, kubelet_version: Option<String>,
        config: ConfigState });
    implements!(Node: Send + Sync + Clone + Debug + Default + model::Object);
    let _: fn(&Node) -> bool = Node::is_master;
    let _: fn(&Node) -> bool = Node::is_ready;
    let _: fn(&Node) -> Option<&Condition> = Node::not_ready;
    let _: fn(&Node) -> bool = Node::is_updating;
    let _: fn(&Node) -> bool = Node::takes_workloads;
    { fn f<S: ?Sized + model::Object>() { let _: fn(&S) -> &Meta = <S as model::Object>::meta; } }
    { fn f<S: ?Sized + model::Object>() { let _: fn(&mut S) -> &mut Meta = <S as model::Object>::meta_mut; } }
    { fn f<S: ?Sized + model::Object>() { let _: fn(&S) -> String = <S as model::Object>::key; } }
    struct OwnObject;
    impl model::Object for OwnObject {
        fn meta(&self) -> &Meta { any() }
        fn meta_mut(&mut self) -> &mut Meta { any() }
    }
    let _: &dyn model::Object;
    { fn f<T>() { implements!(Objects<T>: Default); } }
    { fn f<T: Debug>() { implements!(Objects<T>: Debug); } }
    { fn f<T: Clone>() { implements!(Objects<T>: Clone); } }
    { fn f<T>() where T: Sync { implements!(Objects<T>: Sync); } }
    { fn f<T>() where T: Send { implements!(Objects<T>: Send); } }
    { fn f<T: model::Object>() { let _: fn(&mut Objects<T>, T) = <Objects<T>>::insert; } }
    { fn f<T: model::Object>() { let _: fn(&mut Objects<T>) = <Objects<T>>::mark_collected; } }
    { fn f<T: model::Object>() { let _: fn(&Objects<T>) -> bool = <Objects<T>>::is_collected; } }
    { fn f<T: model::Object>() { let _: fn(&Objects<T>) -> Option<usize> = <Objects<T>>::count; } }
    { fn f<T: model::Object>() { let _: fn(&Objects<T>) -> bool = <Objects<T>>::is_empty; } }
    { fn f<T: model::Object>() { let _: for<'s> fn(&'s Objects<T>, &str) -> Option<&'s T> = <Objects<T>>::get; } }
    { fn f<T: model::Object>() { let _: for<'s> fn(&'s mut Objects<T>, &str) -> Option<&'s mut T> = <Objects<T>>::get_mut; } }
    { fn f<T: model::Object>(this: &Objects<T>) -> impl Iterator<Item = &T> + Clone { <Objects<T>>::iter(this) } }
    all_fields!(Operator { meta: Meta, conditions: Conditions, version: Option<String>, related_namespaces: Vec<String> });
    implements!(Operator: Send + Sync + Clone + Debug + Default + model::Object);
    let _: fn(&Operator) -> Option<&Condition> = Operator::unavailable;
    let _: fn(&Operator) -> Option<&Condition> = Operator::degraded;
    { fn f(this: &Operator) -> impl Iterator<Item = &Condition> { Operator::failures(this) } }
    numbered!(Phase: Unknown, Absent, Provisioning, Provisioned, Running, Failed, Deleting);
    implements!(Phase: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq + PartialOrd + Ord);
    let _: fn(&str) -> Phase = Phase::parse;
    let _: fn(Phase) -> &'static str = Phase::label;
    has_fields!(Place { path: Arc<str>, line: u32 });
    implements!(Place: Send + Sync + Clone + Debug + Default + PartialEq + Eq + PartialOrd + Ord);
    let _: fn(&Arc<str>, u32, &str) -> Place = Place::new;
    let _: fn(&Place) -> Place = Place::without_text;
    let _: fn(&Place, &Place) -> Place = Place::followed_by;
    let _: for<'s> fn(&'s Place, &str) -> (u32, &'s str) = Place::line_showing;
    let _: fn(String) -> Platform = Platform;
    implements!(Platform: Send + Sync + Clone + Debug + PartialEq + Eq);
    let _: fn(&str) -> Option<Platform> = Platform::recognise;
    let _: fn(&Platform, &str) -> bool = Platform::is;
    all_fields!(Pod { meta: Meta, node: Option<String>, owner: Option<(String, String)>, phase: Said, message: Option<Said>, scc: Option<Said>,
        conditions: Conditions, containers: Vec<Container> });
    implements!(Pod: Send + Sync + Clone + Debug + Default + model::Object);
    let _: fn(&Pod) -> &str = Pod::workload;
    let _: fn(&Pod) -> bool = Pod::is_one_off;
    let _: fn(&Pod) -> bool = Pod::is_finished;
    all_fields!(Pool { meta: Meta, conditions: Conditions, paused: Option<Said>, machines: Option<u32>, updated: Option<u32> });
    implements!(Pool: Send + Sync + Clone + Debug + Default + model::Object);
    { fn f(this: &Pool) -> impl Iterator<Item = &Condition> { Pool::failures(this) } }
    let _: fn(&Pool) -> bool = Pool::is_degraded;
    let _: fn(u32, u32) -> Release = Release;
    implements!(Release: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Display);
    let _: fn(&str) -> Option<Release> = Release::parse;
    let _: fn(&str) -> Option<Release> = Release::of_kubelet;
    all_fields!(Resource { meta: Meta, kind: String, conditions: Conditions, phase: Option<Said>, message: Option<Said> });
    implements!(Resource: Send + Sync + Clone + Debug + Default + model::Object);
    numbered!(Run: Rotated, Previous, Current);
    implements!(Run: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq + PartialOrd + Ord);
    all_fields!(Said { text: String, place: Place });
    implements!(Said: Send + Sync + Clone + Debug + Default + PartialEq + Eq);
    variants!(Stamp: NoYear, Exact);
    let _: fn(Time) -> Stamp = Stamp::NoYear;
    let _: fn(Time) -> Stamp = Stamp::Exact;
    implements!(Stamp: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord);
    let _: i16 = Stamp::LEAP_YEAR;
    let _: fn(Stamp) -> Option<Time> = Stamp::exact;
    let _: fn(Stamp, Option<Time>) -> Option<Time> = Stamp::resolve;
    numbered!(Status: True, False, Unknown);
    implements!(Status: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq + PartialOrd + Ord + Hash + Serialize + DeserializeOwned);
    let _: fn(&str) -> Option<Status> = Status::parse;
    all_fields!(Transition { operator: String, condition: String, status: Status, from: Option<Status>, time: Stamp, message: String,
        source: TransitionSource, place: Place });
    implements!(Transition: Send + Sync + Clone + Debug);
    numbered!(TransitionSource: Status, Insights, Interval, Event, Log);
    implements!(TransitionSource: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Serialize + DeserializeOwned);
    all_fields!(Update { version: String, completed: bool, started: Option<Time>, finished: Option<Time> });
    implements!(Update: Send + Sync + Clone + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned);
    all_fields!(model::Waiting { reason: String, message: Said });
    implements!(model::Waiting: Send + Sync + Clone + Debug + Default);
    all_fields!(When { at: Option<Time>, ago: Option<Seconds> });
    implements!(When: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq + From<Option<Time>>);
    let _: fn(&str) -> bool = model::is_platform_namespace;
}

fn report() {
    all_fields!(BundleRow { name: String, copies: usize, certificates: usize, first_expiry: Option<Time>, last_expiry: Option<Time> });
    implements!(BundleRow: Send + Sync + Clone + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned);
    all_fields!(CheckRow { check: String, outcome: Outcome, detail: String });
    implements!(CheckRow: Send + Sync + Clone + Debug + PartialEq + Eq + Serialize + DeserializeOwned);
    all_fields!(Choice { number: usize, source: String, cluster: Facts, reported: bool, headline: String });
    implements!(Choice: DeserializeOwned);
    implements!(Choice: Send + Sync + Clone + Debug + Default + PartialEq + Eq + Serialize);
    all_fields!(Configuration { facts: Vec<Fact>, cloud_config: Option<String>, leases: Vec<LeaseRow>, bundles: Vec<BundleRow> });
    implements!(Configuration: DeserializeOwned);
    implements!(Configuration: Send + Sync + Clone + Debug + Default + PartialEq + Eq + Serialize);
    all_fields!(Counts { nodes: Option<usize>, machines: Option<usize>, csrs: Option<usize>, operators: Option<usize>, pods: Option<usize> });
    implements!(Counts: DeserializeOwned);
    implements!(Counts: Send + Sync + Clone + Debug + Default + PartialEq + Eq + Serialize);
    all_fields!(CsrRow { name: String, kind: CsrKind, state: CsrState, created: Option<Time>, approved_by: Option<String>, subject: Option<String>,
        names: Vec<String> });
    implements!(CsrRow: Send + Sync + Clone + Debug + PartialEq + Eq + Serialize + DeserializeOwned);
    all_fields!(Fact { name: String, value: String });
    implements!(Fact: Send + Sync + Clone + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned);
    all_fields!(Facts { version: Option<String>, platform: Option<String>, install: Option<Install>, gathered: Option<Time>, name: Option<String>,
        id: Option<String> });
    implements!(Facts: DeserializeOwned);
    implements!(Facts: Send + Sync + Clone + Debug + Default + PartialEq + Eq + Serialize);
    let _: fn(&Facts) -> Vec<String> = Facts::phrases;
    numbered!(report::Health: Stuck, Waiting, Fine);
    implements!(report::Health: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq + PartialOrd + Ord + Serialize + DeserializeOwned);
    all_fields!(HostRow { machine: Option<String>, node: Option<String>, csrs: Vec<String>, name: String, role: Option<String>,
        machine_set: Option<String>, health: report::Health, steps: Vec<Step>, stopped_for: Option<Seconds>, machine_state: Option<MachineCell>,
        node_state: Option<NodeCell>, story: Vec<Moment>, requests: Vec<CsrRow>, pending: [usize; 2], checks: Vec<CheckRow>, findings: Vec<String> });
    implements!(HostRow: DeserializeOwned);
    implements!(HostRow: Send + Sync + Clone + Debug + Default + PartialEq + Eq + Serialize);
    all_fields!(report::Input { opened: Vec<report::Opened>, clusters: Vec<Choice> });
    implements!(report::Input: DeserializeOwned);
    implements!(report::Input: Send + Sync + Clone + Debug + Default + PartialEq + Eq + Serialize);
    all_fields!(Lane { operator: String, now: Option<SpanState>, known_from: Option<Time>, spans: Vec<Span> });
    implements!(Lane: DeserializeOwned);
    implements!(Lane: Send + Sync + Clone + Debug + Default + PartialEq + Eq + Serialize);
    all_fields!(LeaseRow { name: String, holder: String, renewed: Option<Time> });
    implements!(LeaseRow: Send + Sync + Clone + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned);
    all_fields!(MachineCell { phase: String, linked: bool, created: Option<Time>, instance_state: Option<String>, addresses: Vec<String>,
        error: Option<String> });
    implements!(MachineCell: DeserializeOwned);
    implements!(MachineCell: Send + Sync + Clone + Debug + Default + PartialEq + Eq + Serialize);
    all_fields!(Moment { time: Time, until: Option<Time>, text: String, is_bad: bool, path: String, line: u32 });
    implements!(Moment: Send + Sync + Clone + Debug + PartialEq + Eq + Serialize + DeserializeOwned);
    all_fields!(NodeCell { ready: bool, cordoned: bool, created: Option<Time>, addresses: Vec<String> });
    implements!(NodeCell: DeserializeOwned);
    implements!(NodeCell: Send + Sync + Clone + Debug + Default + PartialEq + Eq + Serialize);
    all_fields!(report::Opened { name: String, kind: String, files: usize, bytes: u64 });
    implements!(report::Opened: DeserializeOwned);
    implements!(report::Opened: Send + Sync + Clone + Debug + Default + PartialEq + Eq + Serialize);
    all_fields!(Report { version: u32, verdict: Verdict, cluster: Facts, counts: Counts, findings: Vec<Finding>, gaps: Vec<Gap>, input: report::Input,
        hosts: Vec<HostRow>, transitions: Vec<TransitionRow>, timeline: Timeline, configuration: Configuration, private_names: Vec<String>,
        left_out: Vec<String> });
    implements!(Report: DeserializeOwned);
    implements!(Report: Send + Sync + Clone + Debug + Default + PartialEq + Serialize);
    let _: fn(&Report) -> Report = Report::anonymous;
    let _: fn(&Report, &Options) -> String = Report::export;
    let _: fn(&Report) -> bool = Report::has_alarm;
    { fn f(this: &Report) -> impl Iterator<Item = &Finding> { Report::notes(this) } }
    same!(mustsee::Report, Report);
    all_fields!(Span { state: SpanState, condition: String, from: Time, to: Time, message: String, source: TransitionSource, path: String,
        line: u32 });
    implements!(Span: Send + Sync + Clone + Debug + PartialEq + Eq + Serialize + DeserializeOwned);
    numbered!(SpanState: Unavailable, Degraded, Progressing, Unknown);
    implements!(SpanState: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Serialize + DeserializeOwned);
    let _: fn(SpanState) -> bool = SpanState::is_failure;
    numbered!(State: Partial, Healthy, Faulty);
    implements!(State: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned);
    all_fields!(Timeline { from: Option<Time>, to: Option<Time>, lanes: Vec<Lane>, tracks: Vec<Track> });
    implements!(Timeline: DeserializeOwned);
    implements!(Timeline: Send + Sync + Clone + Debug + Default + PartialEq + Eq + Serialize);
    all_fields!(Track { name: String, moments: Vec<Moment>, left_out: usize });
    implements!(Track: DeserializeOwned);
    implements!(Track: Send + Sync + Clone + Debug + Default + PartialEq + Eq + Serialize);
    all_fields!(TransitionRow { operator: String, condition: String, status: Status, time: Time, source: TransitionSource });
    implements!(TransitionRow: Send + Sync + Clone + Debug + PartialEq + Eq + Serialize + DeserializeOwned);
    let _: u32 = report::VERSION;
    all_fields!(Verdict { state: State, headline: String, checked: Vec<String> });
    implements!(Verdict: DeserializeOwned);
    implements!(Verdict: Send + Sync + Clone + Debug + Default + PartialEq + Eq + Serialize);
}

fn report_chain<'any>() {
    all_fields!(Link<'any> { finding: &'any Finding, victims: Vec<Link<'any>> });
    implements!(Link<'any>: Send + Sync);
    let _: fn(&Link<'any>) -> Vec<Finding> = <Link<'any>>::later_advice;
    let _: fn(&Link<'any>) -> Vec<&'any Finding> = <Link<'any>>::followers;
    let _: fn(&[Finding]) -> Vec<Link<'_>> = report::chain::chains;
}

fn report_export() {
    numbered!(report::export::Format: Text, Json, Markdown, Html, Link, ShortLink);
    implements!(report::export::Format: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned);
    #[cfg(feature = "cli")]
    implements!(report::export::Format: clap::ValueEnum);
    let _: fn(report::export::Format) -> bool = report::export::Format::is_link;
    all_fields!(Options { format: report::export::Format, is_anonymous: bool, site: String, finding: Option<String> });
    implements!(Options: Send + Sync + Clone + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned);
    let _: &'static str = report::export::SITE;
}

fn report_permalink() {
    let _: fn(&str) -> Result<Report, &'static str> = report::permalink::decode;
    let _: fn(&Report, usize, Option<&str>) -> String = report::permalink::encode;
    let _: fn(&Report) -> Report = report::permalink::summary;
}

fn report_saved() {
    let _: fn(&[archive::input::Input<'_>]) -> Option<Result<Report, Failure>> = report::saved::open;
}

fn report_text<'any>() {
    variants!(Piece<'any>: Prose, Command); let _: fn(&'any str) -> Piece<'any> = Piece::Prose; let _: fn(&'any str) -> Piece<'any> = Piece::Command;
    implements!(Piece<'any>: Send + Sync);
    numbered!(Tone: Plain, Heading, Error, Warning, Good, Command, Faint);
    implements!(Tone: Send + Sync + Clone + Copy + PartialEq + Eq);
    let _: fn(&Finding) -> &'static str = report::text::label;
    { fn f(step: &str) -> impl Iterator<Item = Piece<'_>> { report::text::pieces(step) } }
    let _: fn(&Report) -> String = report::text::plain;
    let _: fn(&Report, &dyn Fn(Tone, &str) -> String) -> String = report::text::render;
    let _: fn(&str) -> &str = report::text::short_path;
}

fn rules<'any>() {
    has_fields!(Case<'any> { cluster: &'any Cluster, hosts: Vec<Host<'any>>, approver: Approver<'any>, platform: Option<Platform>,
        release: Option<Release> });
    implements!(Case<'any>: Send + Sync);
    let _: fn(&'any Cluster, &'any Signatures) -> Case<'any> = <Case<'any>>::new;
    all_fields!(Evidence { path: String, line: u32, quote: String });
    implements!(Evidence: DeserializeOwned);
    implements!(Evidence: Send + Sync + Clone + Debug + Default + PartialEq + Eq + Serialize);
    let _: fn(&Place, &str) -> Option<Evidence> = Evidence::of;
    all_fields!(Finding { id: String, rule: String, severity: Severity, certainty: Certainty, title: String, summary: String, subjects: Vec<String>,
        caused_by: Vec<String>, evidence: Vec<Evidence>, next_steps: Vec<String>, cautions: Vec<String>, since: Option<Time>, pack: Option<String>,
        link: Option<String> });
    implements!(Finding: DeserializeOwned);
    implements!(Finding: Send + Sync + Clone + Debug + Default + PartialEq + Eq + Serialize);
    let _: fn(&Finding) -> bool = Finding::is_root_cause;
    let _: &'static [&'static Rule] = rules::RULES;
    has_fields!(Rule { name: &'static str, explanation: &'static str });
    implements!(Rule: Send + Sync);
    numbered!(Severity: Error, Warning, Info);
    implements!(Severity: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq + PartialOrd + Ord + Serialize + DeserializeOwned);
    let _: fn(&Check) -> (&'static str, String) = rules::describe_check;
    let _: fn(&Case<'_>) -> Vec<Finding> = rules::diagnose;
}

fn signatures<'any>() {
    numbered!(Certainty: Established, Likely, Suspected, Symptom);
    implements!(Certainty: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq + PartialOrd + Ord + Serialize + DeserializeOwned);
    all_fields!(Entry { name: String, contains: Vec<String>, pattern: Option<String>, unless: Vec<String>, captures: Vec<String>,
        sources: Vec<Source>, containers: Vec<String>, min_count: u32, platforms: Vec<String>, since: Option<String>, until: Option<String>,
        weak: bool, examples: Vec<String>, counter_examples: Vec<String>, title: String, summary: String, next_steps: Vec<String>,
        cautions: Vec<String>, link: Option<String>, certainty: Certainty, group: Option<String>, breaks: Vec<Part>, follows: Vec<Part> });
    implements!(Entry: DeserializeOwned);
    implements!(Entry: Send + Sync + Clone + Debug + Default);
    let _: u64 = signatures::LARGEST_PACK;
    numbered!(Part: Workers, Masters, Etcd, Api, Network, Dns, Ingress, Registry, Storage, Images, Admission, Pools, Approver, MachineController,
        Install, Upgrade);
    implements!(Part: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + DeserializeOwned);
    all_fields!(signatures::Query<'any> { text: &'any str, source: Option<Source>, container: Option<&'any str>, platform: Option<&'any Platform>,
        release: Option<Release> });
    implements!(signatures::Query<'any>: Send + Sync + Clone + Copy + Default);
    has_fields!(Signature { entry: Entry, pack: Option<String> });
    implements!(Signature: Send + Sync);
    let _: for<'t> fn(&Signature, &'t str) -> &'t str = Signature::focus;
    let _: fn(&Signature, &str) -> Values = Signature::values;
    implements!(Signatures: Send + Sync + Default);
    let _: fn() -> Signatures = Signatures::built_in;
    let _: fn(&mut Signatures, &str) -> Result<String, String> = Signatures::add_pack;
    let _: fn(&archive::input::Input<'_>) -> Option<String> = Signatures::pack_in;
    { fn f(this: &Signatures) -> impl Iterator<Item = &Signature> { Signatures::iter(this) } }
    { fn f(this: &Signatures) -> impl Iterator<Item = &str> { Signatures::fragments(this) } }
    let _: for<'s> fn(&'s Signatures, signatures::Query<'_>) -> Vec<&'s Signature> = Signatures::matching;
    numbered!(Source: Machine, Node, Pool, Operator, Pod, Version, Resource, Installer);
    implements!(Source: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + DeserializeOwned);
    same!(Values, BTreeMap<String, String>);
    let _: fn(&str, &Values) -> String = signatures::fill;
    let _: fn(&str, Option<&Platform>) -> Option<String> = signatures::for_platform;
}

fn synthetic() {
    has_fields!(Lab { now: Time, prefix: String, files: BTreeMap<String, String> });
    implements!(Lab: Send + Sync + Clone);
    let _: fn(&str) -> std::net::Ipv4Addr = Lab::address;
    let _: fn(&Lab, &str, &str, &str, i64) -> synthetic::Object = Lab::object;
    let _: fn(&Lab, &str, &str, i64, &str) -> serde_json::Value = Lab::condition;
    let _: fn(&Lab, &str) -> synthetic::Object = Lab::version;
    let _: fn(&Lab, &str) -> synthetic::Object = Lab::operator;
    let _: fn(&Lab, &str, i64, &str) -> synthetic::Object = Lab::degraded;
    let _: fn(&Lab, &str, i64, &str) -> synthetic::Object = Lab::unavailable;
    let _: fn(&Lab, &str) -> synthetic::Object = Lab::node;
    let _: fn(&Lab, &str, i64) -> synthetic::Object = Lab::silent_node;
    let _: fn(&Lab, &str, i64) -> synthetic::Object = Lab::machine;
    let _: fn(&Lab, &str, i64) -> synthetic::Object = Lab::provisioned;
    let _: fn(&Lab, u32, u32) -> synthetic::Object = Lab::machine_set;
    let _: fn(&Lab, &str, i64) -> synthetic::Object = Lab::client_csr;
    let _: fn(&Lab, &str, std::net::Ipv4Addr, i64) -> synthetic::Object = Lab::serving_csr;
    let _: fn(synthetic::Object) -> synthetic::Object = Lab::approved;
    let _: fn(&Lab, &str, &str) -> synthetic::Object = Lab::pod;
    let _: fn(&Lab, &str, &str, &str, &str) -> synthetic::Object = Lab::waiting_pod;
    let _: fn(&Lab, &str, &str, u32) -> synthetic::Object = Lab::crashing_pod;
    let _: fn(&Lab, &str, &str, i64, &str) -> synthetic::Object = Lab::unscheduled_pod;
    let _: fn(&Lab, &str, &str) -> synthetic::Object = Lab::config_map;
    let _: fn(&Lab, [&str; 3], i64, &str, &str) -> synthetic::Object = Lab::event;
    let _: &'static str = Lab::ROOT;
    let _: i64 = Lab::AGE;
    let _: fn(&str, Install) -> Lab = Lab::new;
    let _: fn(&str, Time, &str, Install) -> Lab = Lab::named;
    let _: fn(&mut Lab, &str, bool) = Lab::working_host;
    let _: fn(&Lab, &str) -> String = Lab::host;
    let _: fn(&Lab, i64) -> Time = Lab::ago;
    let _: fn(&mut Lab, &str, &str) = Lab::file;
    let _: fn(&mut Lab, synthetic::Object) = Lab::add;
    { fn f(this: &mut Lab, namespace: &str, plural: &str, objects: impl IntoIterator<Item = synthetic::Object>) { Lab::list(this, namespace, plural,
        objects) } }
    let _: fn(&mut Lab, [&str; 3], i64, char, &str) = Lab::log;
    let _: fn(&mut Lab, [&str; 3], &str, &str) = Lab::raw_log;
    let _: fn(&mut Lab, &str, i64, &str) = Lab::controller_error;
    let _: fn(&Lab) -> Vec<u8> = Lab::tar;
    let _: fn(&Lab) -> Report = Lab::report;
    let _: fn(serde_json::Value) -> synthetic::Object = synthetic::Object;
    implements!(synthetic::Object: Send + Sync + Clone);
    { fn f(this: synthetic::Object, path: &str, value: impl Serialize) -> synthetic::Object { synthetic::Object::set(this, path, value) } }
    let _: fn(synthetic::Object, serde_json::Value) -> synthetic::Object = synthetic::Object::condition;
    { fn f(builder: &mut tar::Builder<impl std::io::Write>, path: &str, bytes: &[u8]) -> std::io::Result<()> { synthetic::append(builder, path,
        bytes) } }
    let _: fn(&str, Time) -> Lab = synthetic::example;
    let _: fn(&[u8]) -> Vec<u8> = synthetic::gzip;
    { fn f<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Vec<u8> { synthetic::tar(files) } }
}

fn text() {
    let _: fn(&str, &str) -> Option<usize> = text::find;
    let _: fn(&str, &str) -> bool = text::holds;
    { fn f(text: &str, fragments: &[impl AsRef<str>]) -> bool { text::holds_any(text, fragments) } }
    let _: fn(&[u8]) -> Cow<'_, str> = text::lossy;
    let _: fn(&str, &str) -> bool = text::mentions;
    { fn f(text: &str) -> impl Iterator<Item = &str> { text::names(text) } }
    let _: fn(&str) -> Option<(&str, &str)> = text::split_quoted;
    let _: fn(&str) -> String = text::unescape;
}

fn text_diff() {
    let _: fn(&str, &str) -> String = text::diff::unified;
}

fn text_excerpt() {
    let _: fn(&str, &str, usize) -> String = text::excerpt::around;
    let _: fn(&str, usize) -> String = text::excerpt::clip;
    let _: fn(&str, usize) -> &str = text::excerpt::head;
    let _: fn(char) -> bool = text::excerpt::is_unprintable;
}

fn text_go_error() {
    let _: fn(&str, usize) -> String = text::go_error::gist;
    let _: fn(&str, usize) -> String = text::go_error::innermost;
    let _: fn(&str) -> String = text::go_error::normalised;
}

fn text_order() {
    { fn f<S: Inserted, C: Default + Extend<S::Item>>(this: S) -> C { <S as Inserted>::inserted(this) } }
    { fn f<I: Iterator>() { implements!(I: Inserted); } }
    { fn f<T, S: ?Sized + Order<T>>(this: &mut S, compare: impl Fn(&T, &T) -> std::cmp::Ordering) { <S as Order<T>>::order_by(this, compare) } }
    { fn f<T, S: ?Sized + Order<T>, K: Ord>(this: &mut S, key: impl Fn(&T) -> K) { <S as Order<T>>::order_by_key(this, key) } }
    { fn f<T, S: ?Sized + Order<T>>(this: &mut S) where T: Ord { <S as Order<T>>::order(this) } }
    struct OwnOrder;
    impl<T> Order<T> for OwnOrder {
        fn order_by(&mut self, _: impl Fn(&T, &T) -> std::cmp::Ordering) { any() }
    }
    { fn f<T>() { fn is<T, It: ?Sized + Order<T>>() {} is::<T, [T]>(); } }
}

fn text_redact() {
    let _: &'static str = text::redact::MARK;
    let _: fn(&str) -> Vec<u8> = text::redact::percent_decoded;
    let _: fn(&str) -> Cow<'_, str> = text::redact::redact;
    let _: fn(&str, bool) -> String = text::redact::redact_in_file;
}

fn text_time() {
    let _: Seconds = text::time::DAY;
    let _: Seconds = text::time::HOUR;
    let _: Seconds = text::time::MINUTE;
    same!(Seconds, i64);
    let _: fn(i64) -> Time = Time;
    implements!(Time: Send + Sync + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash + Display + Serialize + DeserializeOwned);
    let _: fn(&str) -> Option<Time> = Time::parse;
    let _: fn(&str) -> Option<Time> = Time::parse_described;
    let _: fn(i16, i8, i8, Seconds) -> Option<Time> = Time::from_civil;
    let _: fn(Time) -> jiff::civil::DateTime = Time::civil;
    let _: fn(Time, Seconds) -> Time = Time::plus;
    let _: fn(Time, Time) -> Seconds = Time::since;
    let _: fn(Time) -> String = Time::tabular;
    let _: fn(Time) -> String = Time::spoken;
    let _: fn(Seconds) -> String = text::time::age;
    let _: fn(Seconds) -> String = text::time::duration;
    let _: fn(&str) -> Option<Seconds> = text::time::parse_age;
}

fn text_words() {
    let _: for<'a> fn(usize, &'a str, &'a str) -> &'a str = text::words::agree;
    let _: fn(u64) -> String = text::words::bytes;
    let _: fn(&str) -> String = text::words::capitalised;
    let _: fn(usize, &str) -> String = text::words::count;
    { fn f(names: &[impl AsRef<str>], most: usize) -> String { text::words::list(names, most) } }
    let _: fn(&str) -> String = text::words::prose;
    let _: fn(&str) -> String = text::words::shell;
    { fn f(names: &[impl AsRef<str>]) -> String { text::words::shell_all(names) } }
}

fn text_yaml() {
    let _: fn(&serde_json::Value) -> String = text::yaml::write;
}

fn timeline<'any>() {
    let _: [&'static str; 3] = timeline::CONDITIONS;
    has_fields!(Flip<'any> { time: Time, status: Status, message: &'any str, source: TransitionSource, place: &'any Place });
    implements!(Flip<'any>: Send + Sync + Clone + Debug);
    same!(Histories<'any>, BTreeMap<(&'any str, &'any str), Vec<Flip<'any>>>);
    { fn f<'a, 'c: 'a>() { all_fields!(Stretch<'a, 'c> { from: Time, to: Time, status: Option<Status>, began_with: &'a Flip<'c> }); } }
    { fn f<'a, 'c: 'a>() { implements!(Stretch<'a, 'c>: Send + Sync + Clone + Debug); } }
    let _: fn(&Cluster) -> Histories<'_> = timeline::histories;
    { fn f<'a, 'c>(flips: &'a [Flip<'c>], end: Time) -> impl Iterator<Item = Stretch<'a, 'c>> { timeline::stretches(flips, end) } }
}

#[cfg(feature = "web")]
fn ui_page() {
    let _: fn() = ui::page::start;
}

#[cfg(feature = "web")]
fn ui_worker() {
    let _: fn() = ui::worker::start;
}
