//! A case as the page keeps it: inputs stay with their cluster, and notes with their gather.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use archive::waiting::at_once;
use diagnose::signatures::Signatures;
use fastrand::Rng;
use import::pipeline::pool::NoWorkers;
use model::{
    Install,
    text::{route::Route, time::Time},
};
use mustsee::{Engine, Input, Selection};
use report::{
    Report, State,
    comparison::Comparison,
    export::{Format, Options},
    messages::{Arrangement, Origin},
    notes::{Judged, Judgement, Notes, Pin, book::Notebook},
};
use session::{
    engine::{ReadContext, SoFar},
    explore::Explorer,
};
use synthetic::Lab;

use crate::{explore::read_indexed, layouts::list, support::*};

const PACK: &str = include_str!("../frozen/pack-1.toml");
const IDP_DOWN: &str = "OAuthServerConfigObservationDegraded: failed to apply IDP staff config: couldn't get \
    https://login.example.net/.well-known/openid-configuration: unexpected response status 503\n";
const DISK_FULL: &str = "E0310 09:59:00.000000 1 a.go:1] sync failed: no space left on device\n";
const FOREIGN: &str =
    "$ oc get machines\nNAME PHASE TYPE REGION ZONE AGE\nfar-master-0 Failed m5 r z 15h\n";

/// A healthy cluster, gathered so many days ago.
fn gather(name: &str, days: i64) -> Vec<u8> {
    Lab::named(name, NOW.plus(-days * 86_400), "AWS", Install::Ipi).tar()
}

fn json(report: &Report) -> Vec<u8> {
    report
        .export(&Options {
            format: Format::Json,
            ..Options::default()
        })
        .into_bytes()
}

fn cause(text: &str) -> Notes {
    Notes {
        own_cause: text.to_owned(),
        ..Notes::default()
    }
}

/// Keeps what the page keeps, and asks the engine as the page's worker does.
#[derive(Default)]
struct Tab {
    engine: Engine,
    explorer: Explorer<'static>,
    /// Each with the gather that was open.
    reads: Vec<(Input<'static>, Option<String>)>,
    arrangement: Arrangement,
    book: Notebook,
    shown: Rc<Report>,
}

impl Tab {
    fn send(&mut self, (input, joins): (Input<'static>, Option<String>)) {
        if let Some(gather) = joins {
            self.engine.reopen(&gather);
        }
        read_indexed(&mut self.engine, &mut self.explorer, &[input]);
    }

    fn show(&mut self, selection: &Selection) {
        self.shown = self.engine.report(selection).unwrap().into();
        self.book.show(0, &self.shown, Origin::Files);
    }

    fn add(&mut self, name: &str, bytes: impl AsRef<[u8]>) {
        let open = (!self.reads.is_empty()).then(|| self.engine.reported().to_owned());
        let read = (Input::from_bytes(name, bytes.as_ref().to_vec()), open);
        self.reads.push(read.clone());
        self.send(read);
        self.show(&Selection::LastRead);
    }

    fn read_again(&mut self) {
        let open = self.engine.reported().to_owned();
        self.engine.clear();
        self.explorer = Explorer::default();
        self.engine.arrange(self.arrangement.clone());
        self.reads
            .clone()
            .into_iter()
            .for_each(|read| self.send(read));
        let selection = self.engine.reopen(&open).unwrap_or_default();
        self.show(&selection);
    }

    fn remove(&mut self, name: &str) {
        let given = self.engine.given().iter().find(|one| one.name == name);
        self.arrangement.remove(given.unwrap());
        self.read_again();
    }

    fn inputs(&self) -> Vec<&str> {
        self.engine.given().iter().map(|one| &*one.name).collect()
    }

    fn cluster(&self) -> &str {
        self.shown.cluster.name.as_deref().unwrap_or_default()
    }

    fn has(&self, name: &str) -> bool {
        self.shown.input.opened.iter().any(|one| one.name == name)
    }
}

#[test]
fn a_paste_goes_with_its_cluster_and_comes_back_with_it() {
    let mut tab = Tab::default();
    tab.add("g.tar", gather("a", 0));
    tab.add("paste", DISK_FULL);
    tab.add("g.tar", gather("b", 1));
    tab.remove("g.tar");
    assert_eq!(tab.inputs(), ["g.tar (2)"]);
    tab.arrangement = Arrangement::default();
    tab.read_again();
    assert!(tab.cluster() == "b" && !tab.has("paste"));
    tab.show(&Selection::Newest);
    assert!(tab.cluster() == "a" && tab.has("paste"));
}

#[test]
fn a_paste_stays_when_another_cluster_of_the_same_file_name_is_removed() {
    let mut tab = Tab::default();
    tab.add("g.tar", gather("a", 0));
    tab.add("g.tar", gather("b", 1));
    tab.add("paste", DISK_FULL);
    tab.remove("g.tar");
    assert!(tab.cluster() == "b" && tab.has("paste"));
}

#[test]
fn a_paste_that_does_not_fit_stays_apart_until_it_is_joined() {
    let mut tab = Tab::default();
    tab.add("g.tar", gather("a", 0));
    tab.add("paste", FOREIGN);
    tab.show(&Selection::Newest);
    assert!(!tab.has("paste") && !tab.shown.has_alarm() && tab.engine.given()[1].is_kept_apart);
    assert!(
        tab.shown
            .misfits()
            .any(|text| text.contains("kept apart from g.tar"))
    );
    tab.arrangement.forced.insert("paste".to_owned());
    tab.read_again();
    assert!(tab.cluster() == "a" && tab.has("paste"));
}

#[test]
fn a_picture_is_named_by_the_cluster_that_is_open() {
    let mut tab = Tab::default();
    tab.add("new.tar", gather("a", 0));
    tab.add("old.tar", gather("b", 1));
    tab.add("photo.jpg", [0xff, 0xd8, 0xff, 0xe0]);
    assert!(tab.cluster() == "b" && unreadable(&tab.shown).contains("photo.jpg"));
}

#[test]
fn the_same_archive_twice_is_one_gather_and_is_removed_as_one() {
    let (a, mut tab) = (gather("a", 1), Tab::default());
    assert_eq!(
        try_read(&[("g.tar", &a), ("h.tar", &a)])
            .unwrap()
            .input
            .clusters
            .len(),
        1
    );
    tab.add("g.tar", &a);
    tab.add("b.tar", gather("b", 0));
    tab.add("g.tar", &a);
    assert_eq!((tab.cluster(), tab.inputs()), ("a", vec!["b.tar", "g.tar"]));
    tab.remove("g.tar");
    assert_eq!(tab.inputs(), ["b.tar"]);
}

#[test]
fn ci_artifacts_are_a_gather_of_their_own_beside_others() {
    let lab = example();
    let artifacts = tar_of(&[
        (
            "artifacts/clusterversion.json",
            list(&[lab.version("4.14.9")]),
        ),
        (
            "artifacts/clusteroperators.json",
            list(&[lab.degraded("dns", 30, "the tape is upside down")]),
        ),
        (
            "artifacts/pods/openshift-dns_dns-1_dns.log",
            DISK_FULL.to_owned(),
        ),
    ]);
    let report = try_read(&[
        ("g.tar", &gather("a", -1)),
        ("g.tar", &artifacts),
        ("g.tar", &lab.tar()),
    ])
    .unwrap();
    assert_eq!(
        (
            report.input.clusters.len(),
            report.input.opened.len(),
            report.verdict.state
        ),
        (3, 1, State::Healthy)
    );
}

#[test]
fn an_error_that_is_pasted_beside_a_healthy_gather_is_reported() {
    let report = try_read(&[("g.tar", &gather("a", 0)), ("paste", IDP_DOWN.as_bytes())]).unwrap();
    assert_eq!(roots(&report), ["identity-provider-down"]);
}

#[test]
fn a_provisional_verdict_is_never_of_the_cluster_that_was_open() {
    let mut engine = engine_with(&[("old.tar", &example().tar())]);
    engine.report(&Selection::Newest).unwrap();
    let mut files = moved(&Lab::named("new", NOW, "AWS", Install::Ipi), "mg");
    for name in ["a", "b", "c"] {
        let log = format!("mg/namespaces/{name}/pods/p/c/c/logs/current.log");
        files.insert(0, (log, "some calm words\n".repeat(70_000).into_bytes()));
    }
    let seen = RefCell::new(Vec::new());
    let on_merged = |so_far: SoFar| seen.borrow_mut().extend(so_far.provisional());
    let context = ReadContext {
        pool: &mut NoWorkers,
        progress: &|_| {},
        on_merged: &on_merged,
    };
    at_once(engine.read_with(
        context,
        &[Input::from_bytes("new.tar", tar_of(&files))],
        None,
    ));
    let seen = seen.into_inner();
    assert!(!seen.is_empty() && seen.iter().all(|one| one.cluster[0] != "demo"));
}

#[test]
fn packs_in_a_folder_load_and_a_broken_one_is_named_beside_the_gather() {
    let healthy = gather("a", 0);
    let inputs = [
        Input::from_bytes("g.tar", &healthy),
        Input::from_bytes("packs/racks.toml", PACK),
        Input::from_bytes("packs/broken.toml", PACK.replace("unless", "except")),
        Input::from_bytes("Cargo.toml", "[package]\nname = 'x'\n"),
    ];
    let mut signatures = Signatures::built_in();
    session::packs::load(&inputs, &mut signatures);
    assert!(
        signatures
            .iter()
            .any(|one| one.pack.as_deref() == Some("rack team"))
    );
    let mut engine = Engine::new(signatures);
    engine.read(&inputs, &|_| {});
    let report = engine.report(&Selection::Newest).unwrap();
    assert_eq!((report.input.opened.len(), report.has_alarm()), (1, false));
    let named = unreadable(&report);
    assert!(
        named.contains("packs/broken.toml is no valid")
            && named.contains("Cargo.toml is no valid")
            && !named.contains("racks"),
        "{named}"
    );
}

#[test]
fn a_saved_case_belongs_only_to_its_own_gather_or_log() {
    let words = format!(
        "First line\n\n  indented, and {}\nLast line",
        "long ".repeat(900)
    );
    let (today, yesterday) = (gather("a", 0), gather("a", 1));
    for (own, other) in [
        (&today[..], &yesterday[..]),
        (DISK_FULL.as_bytes(), IDP_DOWN.as_bytes()),
    ] {
        let saved = json(&read("input", own).with_notes(&cause(&words)));
        let beside = |input: &[u8]| try_read(&[("input", input), ("case.json", &saved)]).unwrap();
        assert_eq!(beside(own).notes, cause(&words));
        let wrong = beside(other);
        assert!(
            wrong.notes.is_empty()
                && unreadable(&wrong).contains("case.json holds notes on another")
        );
    }
}

#[test]
fn two_saved_cases_merge_and_the_later_mark_wins() {
    let (tar, report) = (example().tar(), example().report());
    let saved = |text: &str, state: Judged, at: i64| {
        let fingerprint = report.findings[0].fingerprint.clone();
        let judgements = vec![Judgement {
            fingerprint,
            state,
            at: Some(Time(at)),
            ..Judgement::default()
        }];
        json(&report.with_notes(&Notes {
            judgements,
            ..cause(text)
        }))
    };
    let (old, new) = (
        saved("Mine", Judged::NotTheCause, 1),
        saved("Yours", Judged::Confirmed, 2),
    );
    for [a, b] in [[&old, &new], [&new, &old]] {
        let files = [("g.tar", &tar[..]), ("a.json", a), ("b.json", b)];
        let inputs = files.map(|(name, bytes)| Input::from_bytes(name, bytes));
        assert_eq!(session::runs::runs(&inputs, false), None);
        assert_eq!(session::runs::runs(&inputs[1..], true), None);
        let notes = try_read(&files).unwrap().notes;
        assert!(notes.own_cause.contains("Mine") && notes.own_cause.contains("Yours"));
        assert_eq!(
            notes.judged(&report.findings[0].fingerprint),
            Some(Judged::Confirmed)
        );
    }
}

#[test]
fn a_link_shows_only_its_own_notes_and_its_input_brings_them_all() {
    for open in [example().report(), read("disk.log", DISK_FULL)] {
        let link = open.with_notes(&cause("Theirs")).anonymous(&[]);
        let link = Rc::new(report::permalink::decode(&shared(&link)).unwrap());
        let (open, mut book) = (Rc::new(open), Notebook::default());
        book.show(0, &open, Origin::Files);
        book.edit(cause("Mine"));
        book.show(1, &link, Origin::Link);
        assert_eq!(book.notes().own_cause, "Theirs");
        book.show(2, &Rc::new(read("idp.log", IDP_DOWN)), Origin::Files);
        assert!(book.notes().is_empty() && book.has_unsaved());
        book.show(3, &open, Origin::Files);
        assert_eq!(book.notes().own_cause, "Mine\nTheirs");
    }
}

#[test]
fn pinning_again_brings_the_note_back() {
    let pinned = |note: &str| {
        let pin = Pin {
            place: Route::file("a.log", 1),
            note: note.to_owned(),
            ..Pin::default()
        };
        Notes {
            pins: vec![pin],
            ..Notes::default()
        }
    };
    let mut book = Notebook::default();
    [pinned("Look here"), Notes::default(), pinned("")]
        .into_iter()
        .for_each(|notes| book.edit(notes));
    assert_eq!(**book.notes(), pinned("Look here"));
    book.edit(pinned(""));
    assert_eq!(**book.notes(), pinned(""));
}

#[test]
fn a_comparison_says_when_its_order_is_a_guess_and_carries_notes() {
    let before = read("one.tar", gather("a", 1));
    for (days, is_guess) in [(1, true), (0, false)] {
        let after = read("two.tar", gather("a", days));
        let mut comparison = Comparison::of_reports(&before, &after);
        comparison.warn_of_order(&before, &after);
        let report = comparison
            .into_report(&before, &after)
            .with_notes(&cause("My words"));
        for passed_on in [
            read("r.json", json(&report)),
            report::permalink::decode(&shared(&report)).unwrap(),
        ] {
            let text = plain(&passed_on);
            assert!(text.contains("My words"), "{text}");
            assert_eq!(
                ["guess", "one.tar", "two.tar"].map(|word| text.contains(word)),
                [is_guess; 3]
            );
        }
    }
}

#[test]
fn no_sequence_of_actions_moves_an_input_or_a_note() {
    const CLUSTERS: [&str; 3] = ["a", "b", "c"];
    let archives = [0, 1, 2].map(|at| gather(CLUSTERS[at], at as i64));
    let mut engine = Engine::default();
    for seed in 0..8 {
        engine.clear();
        engine.arrange(Arrangement::default());
        let (mut rng, mut tab) = (
            Rng::with_seed(seed),
            Tab {
                engine,
                ..Tab::default()
            },
        );
        // By the name of each input its cluster, and by cluster its note. A paste that is apart is its own cluster.
        let (mut homes, mut notes) = (
            BTreeMap::<String, String>::new(),
            BTreeMap::<String, String>::new(),
        );
        let home = |tab: &Tab| {
            tab.shown
                .cluster
                .name
                .clone()
                .unwrap_or(tab.engine.reported().to_owned())
        };
        tab.add("g.tar", &archives[0]);
        for step in 0..14 {
            let (open, paste) = (home(&tab), format!("paste-{step}"));
            let count = tab.shown.input.clusters.len();
            let whole = tab
                .shown
                .input
                .clusters
                .iter()
                .filter(|one| one.cluster.id.is_some())
                .count();
            match rng.usize(..9) {
                0 | 1 => tab.add("g.tar", &archives[rng.usize(..3)]),
                2 => {
                    tab.add(&paste, DISK_FULL);
                    homes.insert(paste, open);
                }
                3 if !tab.cluster().is_empty() => {
                    // A Machine that was forced into a cluster is no stranger there a second time.
                    tab.add(
                        &paste,
                        FOREIGN.replace("master-0", &format!("master-{step}")),
                    );
                    homes.insert(paste.clone(), paste.clone());
                    if rng.bool() {
                        tab.arrangement.forced.insert(paste.clone());
                        tab.read_again();
                        homes.insert(paste, open);
                    }
                }
                4 if whole > 1 => {
                    let inputs = tab.inputs();
                    let name = inputs[rng.usize(..inputs.len())].to_owned();
                    tab.remove(&name);
                }
                5 => {
                    tab.book.edit(cause(&format!("note {step}.")));
                    notes.insert(open, format!("note {step}."));
                }
                6 => {
                    let saved = read("case.json", json(&tab.shown.with_notes(tab.book.notes())));
                    assert!(saved.is_on_gather_of(&tab.shown));
                    tab.read_again();
                    tab.book.add(&saved.notes);
                }
                _ => tab.show(&Selection::Number(rng.usize(1..=count))),
            }
            let open = home(&tab);
            for name in tab
                .inputs()
                .into_iter()
                .filter(|name| homes.contains_key(*name))
            {
                assert_eq!(
                    tab.has(name),
                    homes[name] == open,
                    "seed {seed}, step {step}: {name} in {open}"
                );
            }
            assert_eq!(
                tab.book.notes().own_cause,
                notes.get(&open).cloned().unwrap_or_default(),
                "seed {seed}, step {step}"
            );
        }
        engine = tab.engine;
    }
}
