//! The slow parts of answers, cut into shares that any worker can do.
//!
//! An answer never depends on this: what no one has done ahead, the explorer does when it is asked.

use std::collections::BTreeSet;

use archive::input::Input;
use model::{
    KindRef,
    store::{Store, Stored},
    text::{route::Route, time::Time},
};
use report::answer::{FileHits, Hits, Query};
use serde::{Deserialize, Serialize};

use super::{
    explorer::Explorer,
    sheets::{certificates, moment},
};
use crate::query::{
    certificates::FoundCertificates,
    error_lines::{self, LogErrors},
    library::{Library, excerpt::Excerpt},
    listing::{Listing, Listings},
    matcher::Matcher,
    objects::Objects,
    search,
};

/// With less work than this, sending a share to another worker takes longer than doing it.
const FEWEST_OBJECTS: usize = 300;
const FEWEST_BYTES: u64 = 2 << 20;

#[derive(Clone, Serialize, Deserialize)]
pub enum Job {
    /// One step of a search: its route, the files to search, and how many files are done after it.
    Search(Route, Vec<usize>, usize),
    ErrorLines(Time, Time),
    Listing(KindRef),
    Certificates,
}

#[derive(Serialize, Deserialize)]
pub struct Share {
    job: Job,
    excerpt: Excerpt,
}

/// The results of a job's shares, in their order. Each kind of job fills its own fields.
#[derive(Default, Serialize, Deserialize)]
pub struct Done {
    hits: Vec<FileHits>,
    errors: Vec<LogErrors>,
    listings: Vec<Listing>,
    certificates: FoundCertificates,
}

impl Share {
    /// None if a file could not be read. The explorer then tries itself, and says why.
    pub fn work(self, inputs: Vec<Input>) -> Option<Done> {
        let (library, mut done) = (Library::of_excerpt(self.excerpt, inputs), Done::default());
        let objects = Objects {
            library: &library,
            listings: &Listings::default(),
        };
        match &self.job {
            Job::Search(route, ..) => {
                let files = Vec::from_iter(0..library.count());
                done.hits = search::in_files(&library, Matcher::of(route).ok()??, &files);
            }
            Job::ErrorLines(from, to) => {
                done.errors = error_lines::within(&library, &(*from..=*to))
            }
            Job::Listing(kind) => done.listings.push(objects.listing(kind)),
            Job::Certificates => done.certificates = objects.certificates(),
        }
        library.take_read_error().is_none().then_some(done)
    }
}

impl Done {
    pub fn add(&mut self, next: Self) {
        self.hits.extend(next.hits);
        self.errors.extend(next.errors);
        self.listings.extend(next.listings);
        self.certificates.owners.extend(next.certificates.owners);
        for (certificate, holders) in next.certificates.holders {
            self.certificates
                .holders
                .entry(certificate)
                .or_default()
                .extend(holders);
        }
    }
}

impl<'a> Explorer<'a> {
    /// What is still to be worked out for this query, in the order in which to take it.
    pub fn jobs(&self, query: &Query, workers: usize) -> Vec<Job> {
        let listing = |key: &str| {
            let kind = self
                .objects()
                .kind(key)
                .filter(|kind| !self.listings.has(kind))?;
            Some(Job::Listing(kind.clone()))
        };
        let jobs = match query {
            Query::Lines { .. } => [None, None],
            Query::Search { route, from } => {
                let (files, done) = search::next_files(&self.library, route, *from, workers);
                [Some(Job::Search(route.clone(), files, done)), None]
            }
            Query::Sheet { route, .. } => match route.get("view") {
                "resources" => [listing(route.get("kind")), None],
                "events" => [listing("Event"), None],
                "object" | "node" => [
                    listing("Event"),
                    if route.get("kind") == "Pod" {
                        None
                    } else {
                        listing("Pod")
                    },
                ],
                "certificates" => [
                    self.certificates
                        .get()
                        .is_none()
                        .then_some(Job::Certificates),
                    None,
                ],
                "moment" => {
                    let is_new = |range: &(Time, Time)| {
                        self.moment
                            .borrow()
                            .as_ref()
                            .is_none_or(|(known, _)| known != range)
                    };
                    [
                        listing("Event"),
                        moment::range(route, self.library.now)
                            .filter(is_new)
                            .map(|(from, to)| Job::ErrorLines(from, to)),
                    ]
                }
                _ => [None, None],
            },
        };
        jobs.into_iter().flatten().collect()
    }

    /// Splits a job into at most one share for each worker, with the inputs that the share reads. None if the job is
    /// small, or cannot be split.
    pub fn shares(&self, job: &Job, workers: usize) -> Option<Vec<(Share, Vec<Input<'a>>)>> {
        let objects = self.objects();
        let parts = match job {
            Job::Search(_, files, _) => self.by_size(files, workers)?,
            Job::ErrorLines(..) => self.by_size(
                &Vec::from_iter(self.library.logs("").map(|(file, _)| file)),
                workers,
            )?,
            Job::Listing(kind) => {
                self.by_number(&objects.all(kind), &objects.definitions(kind), workers)?
            }
            Job::Certificates => self.by_number(&objects.possible_holders(), &[], workers)?,
        };
        let share = |(files, store): (Vec<usize>, Store)| {
            let (excerpt, inputs) = self.library.excerpt(&files, store)?;
            Some((
                Share {
                    job: job.clone(),
                    excerpt,
                },
                inputs,
            ))
        };
        parts.into_iter().map(share).collect()
    }

    fn by_size(&self, files: &[usize], workers: usize) -> Option<Vec<(Vec<usize>, Store)>> {
        let total: u64 = files.iter().map(|&file| self.library.weight(file)).sum();
        if total < FEWEST_BYTES {
            return None;
        }
        let (mut parts, mut before) = (vec![(Vec::new(), Store::new()); workers], 0);
        for &file in files {
            let middle = before + self.library.weight(file) / 2;
            parts[(middle * workers as u64 / (total + 1)) as usize]
                .0
                .push(file);
            before += self.library.weight(file);
        }
        Some(parts)
    }

    /// Splits `objects` into parts of equal length, and adds `for_all` to each.
    fn by_number(
        &self,
        objects: &[Stored],
        for_all: &[Stored],
        workers: usize,
    ) -> Option<Vec<(Vec<usize>, Store)>> {
        let part = |own: &[Stored]| {
            let all = [own, for_all].concat();
            let uncached = all.iter().filter(|one| one.cached().is_none());
            let places: BTreeSet<(&str, &str)> = uncached
                .map(|one| (&*one.file().origin, &*one.file().path))
                .collect();
            let holds_one =
                |&(file, path): &(usize, &str)| places.contains(&(self.library.origin(file), path));
            (
                self.library
                    .paths()
                    .filter(holds_one)
                    .map(|(file, _)| file)
                    .collect(),
                Store::with_only(&all),
            )
        };
        (objects.len() >= FEWEST_OBJECTS).then(|| {
            objects
                .chunks(objects.len().div_ceil(workers))
                .map(part)
                .collect()
        })
    }

    pub fn take_done(&mut self, job: Job, done: Done) {
        match job {
            Job::Search(.., files_done) => {
                let total = self.library.count();
                self.searched_ahead = Some(Hits {
                    files: done.hits,
                    done: files_done,
                    total,
                    error: None,
                });
            }
            Job::ErrorLines(from, to) => drop(self.moment.replace(Some((
                (from, to),
                moment::rows(self, (from, to), done.errors),
            )))),
            Job::Listing(kind) => {
                if let Some(whole) = Listing::joined(done.listings) {
                    self.listings.add(kind.clone(), whole);
                }
            }
            Job::Certificates => {
                self.certificates = certificates::rows(self, done.certificates).into()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn opened(archive: &[u8]) -> Explorer<'_> {
        crate::explore::explorer::opened(Input::from_bytes("a.tar.gz", archive))
    }

    fn by_wire<T: Serialize + serde::de::DeserializeOwned>(value: T) -> T {
        postcard::from_bytes(&postcard::to_allocvec(&value).unwrap()).unwrap()
    }

    #[test]
    fn shared_work_gives_the_same_answers() {
        let mut lab = synthetic::example("demo", Time(1_741_600_800));
        let maker = lab.clone();
        let pem = synthetic::CERTIFICATE_UNTIL_2035;
        for namespace in (0..5).map(|number| format!("team-{number}")) {
            let names = || (0..70).map(|number| format!("app{number}"));
            lab.list(
                &namespace,
                "pods",
                names().map(|name| maker.pod(&namespace, &name)),
            );
            lab.list(
                &namespace,
                "configmaps",
                names().map(|name| maker.config_map(&namespace, &name).set("data/ca", pem)),
            );
            let event = |(name, age): (String, i64)| {
                maker
                    .event(
                        ["Pod", &namespace, &name],
                        age % 9,
                        "Unhealthy",
                        "Probe failed",
                    )
                    .set("metadata/namespace", &namespace)
            };
            lab.list(&namespace, "events", names().zip(0..).map(event));
            let mut random = fastrand::Rng::with_seed(1);
            let line = |_| {
                format!(
                    "{} I0310 09:50:00.000000 1 a.go:1] {:x}\n",
                    maker.ago(9),
                    random.u128(..)
                )
            };
            let filler: String = (0..12_000).map(line).collect();
            lab.raw_log([&namespace, "app0", "app0"], "current", &filler);
            lab.log([&namespace, "app0", "app0"], 5, 'E', "the needle broke");
        }
        // The fastest level writes one endless block, in which no helper can start.
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::new(3));
        std::io::Write::write_all(&mut packer, &lab.tar()).unwrap();
        let archive = packer.finish().unwrap();
        let (mut alone, mut helped) = (opened(&archive), opened(&archive));
        let sheet = |route: Route| Query::Sheet {
            route,
            revealed: None,
        };
        let queries = [
            sheet(
                Route::view("resources")
                    .with("kind", "Pod")
                    .with("page", "2"),
            ),
            sheet(Route::view("resources").with("kind", "ConfigMap")),
            sheet(Route::view("events").with("each", "1")),
            sheet(Route::view("certificates")),
            sheet(
                Route::view("moment")
                    .with("from", lab.ago(6))
                    .with("to", lab.ago(5).plus(30))
                    .with("what", "Error line"),
            ),
            Query::Search {
                route: Route::view("search").with("text", "needle"),
                from: 0,
            },
        ];
        for query in queries {
            let [job] = &helped.jobs(&query, 3)[..] else {
                panic!("{query:?}")
            };
            let (shares, mut done) = (helped.shares(job, 3).unwrap(), Done::default());
            assert_eq!(shares.len(), 3);
            shares.into_iter().for_each(|(share, inputs)| {
                done.add(by_wire(by_wire(share).work(inputs).unwrap()))
            });
            helped.take_done(job.clone(), done);
            assert!(helped.searched_ahead.is_some() || helped.jobs(&query, 3).is_empty());
            assert_eq!(helped.answer(&query), alone.answer(&query), "{query:?}");
        }
    }
}
