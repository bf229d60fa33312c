//! Picks one of the gathers that were read, diagnoses it, and builds its report.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use archive::input::Input;
use diagnose::{Case, diagnose};
use import::Gather;
use model::text::excerpt::clip;
use report::{Failure, Report, Selection, messages::Given};

use super::{Engine, ReadContext};
use crate::{build, query::library::Scope};

impl Engine {
    /// Reads and reports on `inputs` alone, and leaves the engine empty. Making a new engine takes longer than reading a
    /// small run, so one is reused for many.
    pub async fn report_afresh(
        &mut self,
        context: ReadContext<'_>,
        inputs: &[Input<'_>],
    ) -> Result<Report, Failure> {
        self.clear();
        self.read_with(context, inputs, None).await;
        let report = self.report(&Selection::Newest);
        self.clear();
        report
    }

    /// The report on one cluster. Files that are read later and name no cluster will join that one.
    pub fn report(&mut self, selection: &Selection) -> Result<Report, Failure> {
        let received = self.received.as_ref().and_then(|one| one.opened.as_ref());
        if let Some(received) = received
            && *selection == Selection::LastRead
        {
            return received.clone();
        }
        let Self {
            importer,
            signatures,
            origins,
            arrangement,
            copies,
            given,
            last_origins,
            reported,
            scope,
            application_namespaces,
            focus,
            graph_data,
            ..
        } = self;
        // The gather's store is about to grow. While the scope shares it, that would mean copying it.
        scope.store = Arc::default();
        application_namespaces.clear();
        let reported_on = importer.with_gathers(|importer, gathers| {
            *given = inputs(origins.difference(&arrangement.left_out), copies, gathers);
            let index = selected(selection, gathers, last_origins, reported)?;
            Some(index.map(|index| {
                importer.open(&gathers[index]);
                reported.clone_from(&gathers[index].name);
                *scope = scope_of(gathers, index);
                let mut case =
                    Case::new(&gathers[index].cluster, &gathers[index].store, signatures)
                        .with_graph(graph_data.graph());
                case.focus = focus.clone();
                application_namespaces
                    .extend(case.topology.namespaces().map(|(name, _)| name.to_owned()));
                report_on(gathers, index, &case)
            }))
        });
        let run = self.runs.only_one();
        let completed = |mut report: Report| {
            self.saved_cases.bring_into(&mut report);
            report.gaps.extend(
                self.graph_data
                    .problems()
                    .into_iter()
                    .map(|text| model::Gap {
                        kind: model::GapKind::Unreadable,
                        text: clip(&text, 400),
                    }),
            );
            report.of_run(run.clone())
        };
        let reported_on = reported_on.map(|reported_on| reported_on.map(completed));
        let of_run_alone = || run.map(|run| Ok(build::without_cluster(run)));
        reported_on
            .or_else(|| received.cloned())
            .or_else(of_run_alone)
            .unwrap_or_else(|| Err(self.nothing_read()))
    }

    fn nothing_read(&mut self) -> Failure {
        if self.graph_data.graph().is_some() {
            return Failure::new(
                "That is the update service's graph data, without a cluster.",
                "Give it together with a gather, or add it to one that is open.",
            );
        }
        let mut problems: Vec<String> = [self.graph_data.problems(), self.importer.problems()]
            .concat()
            .iter()
            .take(8)
            .map(|problem| clip(problem, 400))
            .collect();
        if problems.is_empty() {
            let names: Vec<&String> = self.last_origins.iter().collect();
            let what = if names.is_empty() {
                "the input".to_owned()
            } else {
                model::text::words::list(&names, 3)
            };
            problems.push(clip(&format!("There is no cluster data in {what}."), 400));
        }
        Failure {
            problems,
            advice: Failure::WHAT_WORKS.to_owned(),
        }
    }
}

/// The index of the gather that `selection` means. None if there is no gather at all.
fn selected(
    selection: &Selection,
    gathers: &[Gather],
    last_origins: &BTreeSet<String>,
    reported: &str,
) -> Option<Result<usize, Failure>> {
    let is_last_read = |gather: &Gather| {
        gather
            .opened
            .iter()
            .any(|opened| last_origins.contains(&opened.origin))
    };
    (!gathers.is_empty()).then(|| match *selection {
        Selection::Newest => Ok(0),
        Selection::LastRead => {
            // A read that gave nothing leaves the user where they were.
            let is_open = |gather: &Gather| gather.name == reported;
            let has_file = |gather: &Gather| !gather.origins.is_disjoint(last_origins);
            let first = |test: &dyn Fn(&Gather) -> bool| gathers.iter().position(test);
            Ok(first(&is_last_read)
                .or(first(&has_file))
                .or(first(&is_open))
                .unwrap_or(0))
        }
        Selection::Number(number) if (1..=gathers.len()).contains(&number) => Ok(number - 1),
        Selection::Number(number) => Err(Failure::new(
            format!("There is no cluster {number}."),
            &format!("Pick a number from 1 to {}.", gathers.len()),
        )),
    })
}

/// Describes each input that was read.
fn inputs<'o>(
    origins: impl Iterator<Item = &'o String>,
    copies: &BTreeMap<String, String>,
    gathers: &[Gather],
) -> Vec<Given> {
    let describe = |name: &String| {
        let is_founded = |gather: &&Gather| {
            gather
                .opened
                .first()
                .is_some_and(|first| first.origin == *name)
        };
        let is_elsewhere = |origin: &String| {
            gathers
                .iter()
                .any(|gather| !is_founded(&gather) && gather.origins.contains(origin))
        };
        // Beside no other gather, what had joined this input can stay.
        let joined: BTreeSet<&String> = if gathers.iter().all(|gather| is_founded(&gather)) {
            BTreeSet::new()
        } else {
            gathers
                .iter()
                .filter(is_founded)
                .flat_map(|gather| &gather.origins)
                .collect()
        };
        Given {
            name: name.clone(),
            dependents: joined
                .into_iter()
                .filter(|origin| *origin != name && !is_elsewhere(origin))
                .cloned()
                .collect(),
            copies: copies
                .iter()
                .filter(|(_, first)| *first == name)
                .map(|(copy, _)| copy.clone())
                .collect(),
            is_kept_apart: gathers
                .iter()
                .any(|gather| gather.kept_apart.as_ref() == Some(name)),
        }
    };
    origins
        .filter(|name| !copies.contains_key(*name))
        .map(describe)
        .collect()
}

fn scope_of(gathers: &[Gather], open: usize) -> Scope {
    let mut roots = Vec::new();
    for (index, gather) in gathers.iter().enumerate() {
        roots.extend(
            gather
                .opened
                .iter()
                .map(|one| (one.origin.clone(), one.root.clone(), index == open)),
        );
    }
    Scope {
        roots,
        now: gathers[open].cluster.now(),
        layouts: gathers[open].cluster.layouts.clone(),
        store: gathers[open].store.clone(),
    }
}

/// Diagnoses every gather, since the report on one gives the headlines of the others.
fn report_on(gathers: &[Gather], reported: usize, case: &Case) -> Report {
    let case_of = |index: usize| {
        Case::new(
            &gathers[index].cluster,
            &gathers[index].store,
            case.signatures,
        )
    };
    let own = diagnose(case);
    let choice = |index: usize| {
        let findings = if index == reported && case.focus.namespaces.is_empty() {
            own.clone()
        } else {
            diagnose(&case_of(index))
        };
        build::choice(index + 1, &gathers[index], &findings, index == reported)
    };
    let clusters = (0..gathers.len()).map(choice).collect();
    build::report(&gathers[reported], case, own, clusters)
}
