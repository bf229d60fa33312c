//! What only the page asks for: links to the objects that texts name, the shape of a log, CSV, and the empty views.
use model::text::{csv, links::Links, route::Route};
use report::{
    answer::Overview,
    sheet::{Block, Sheet, Table},
};

use super::explorer::Explorer;
use crate::query::{log_overview, log_view::LogView, mentions::Names};

impl Explorer<'_> {
    pub(super) fn links_in(&self, sheet: &Sheet) -> Links {
        let cells = sheet.blocks.iter().flat_map(|block| match block {
            Block::Table(table) => table.rows.iter().flatten().collect(),
            Block::Facts(facts) => facts.iter().flat_map(|(_, cells)| cells).collect(),
            _ => Vec::new(),
        });
        self.links(
            cells
                .filter(|cell| cell.link.is_none())
                .map(|cell| &cell.text),
        )
    }

    pub fn links_in_findings(&self, report: &report::Report) -> Links {
        let findings = report.findings.iter();
        self.links(findings.flat_map(|one| {
            [&one.title, &one.summary]
                .into_iter()
                .chain(one.evidence.iter().map(|proof| &proof.quote))
        }))
    }

    pub(super) fn links<'t>(&self, texts: impl IntoIterator<Item = &'t String>) -> Links {
        let (names, mut links) = (
            self.names.get_or_init(|| Names::of(self.objects())),
            Links::new(),
        );
        texts
            .into_iter()
            .for_each(|text| names.add_those_in(text, &mut links));
        links
    }

    pub fn log_overview(&mut self, route: &Route) -> Overview {
        let known = self.log_view.take().filter(|view| view.is_for(route));
        let view = self
            .log_view
            .insert(known.unwrap_or_else(|| LogView::new(&self.library, route)));
        log_overview::overview(&self.library, view.files(), view.applied())
    }

    /// Every row of the view's main table. With `words`, which are the user's own, it has stand-ins.
    pub fn csv(&self, route: &Route, words: Option<&[String]>) -> String {
        let main = self
            .whole_sheet(route)
            .blocks
            .into_iter()
            .find_map(|block| match block {
                Block::Table(table) if table.is_main => Some(table),
                _ => None,
            });
        let Table { columns, rows, .. } = main.unwrap_or_default();
        let mut stand_ins = words.map(|words| report::anonymous::StandIns::of(&self.report, words));
        let mut shared = |text: String| match &mut stand_ins {
            Some(stand_ins) => stand_ins.put_in(&text),
            None => text,
        };
        let rows = rows
            .into_iter()
            .map(|row| row.into_iter().map(|cell| cell.text).collect());
        let all = [columns].into_iter().chain(rows);
        csv::write(all.map(|row: Vec<String>| row.into_iter().map(&mut shared).collect::<Vec<_>>()))
    }

    /// The views for which the input has nothing, beyond those that the report's checks tell of.
    pub fn empty_views(&self) -> Vec<String> {
        let lacks = |kind: &str| self.objects().kind(kind).is_none();
        let digests = &self.library.store.digests;
        let views = [
            ("certificates", lacks("Secret") && lacks("ConfigMap")),
            (
                "api",
                digests.audit_logs.is_empty()
                    && digests.api_uses.is_empty()
                    && digests.priority_levels.is_empty(),
            ),
            ("events", lacks("Event")),
            (
                "machineconfigs",
                lacks("MachineConfig") && lacks("MachineConfigPool"),
            ),
            ("resources", self.objects().kinds().next().is_none()),
            ("nodes", lacks("Node")),
            ("logs", self.library.logs("").next().is_none()),
        ];
        views
            .into_iter()
            .filter(|(_, is_empty)| *is_empty)
            .map(|(view, _)| view.to_owned())
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use archive::input::Input;
    use model::Install;
    use report::answer::{Answer, FileHits, HitSource, Query};
    use synthetic::Lab;

    fn explorer() -> Explorer<'static> {
        let mut lab = Lab::new("GCP", Install::Ipi);
        lab.add(
            lab.pod("shop", "cart")
                .set("spec/priority", 7)
                .set("spec/password", "hunter22"),
        );
        for age in (1..=30).rev() {
            let (level, text) = if age % 10 == 0 {
                ('E', "lost lab-master-1")
            } else {
                ('I', "served")
            };
            lab.log(
                ["shop", "cart", "cart"],
                age,
                level,
                &format!("{text} at {age}"),
            );
        }
        let event = |age: i64, text: &str| {
            lab.event(["Node", "", "lab-master-1"], age, "Rebooted", text)
                .set("metadata/namespace", "default")
        };
        let events = [
            event(1, "fine")
                .set("type", "Normal")
                .set("reason", "Started"),
            event(50, "first"),
            event(5, "second"),
        ];
        lab.list("default", "events", events);
        crate::explore::explorer::opened(Input::from_bytes("gather.tar", lab.tar()))
    }

    fn log() -> Route {
        Route::file(
            "must-gather/namespaces/shop/pods/cart-6d9c8b7f54-q8m2v/cart/cart/logs/current.log",
            0,
        )
    }

    #[test]
    fn a_log_is_counted_and_filtered_by_message_term_and_context() {
        let mut explorer = explorer();
        let overview = explorer.log_overview(&log());
        assert_eq!(
            overview
                .messages
                .iter()
                .map(|one| (one.count, one.level))
                .collect::<Vec<_>>(),
            [(27, 0), (3, 2)]
        );
        assert_eq!(
            [0, 2].map(|level| overview.bars.iter().map(|bar| bar[level]).sum::<u32>()),
            [27, 3]
        );
        let mut numbers = |route: Route| {
            let answer = explorer.answer(&Query::Lines {
                route,
                first: Some(0),
                count: 50,
                revealed: None,
            });
            let Answer::Lines(lines, links) = answer else {
                panic!("no lines")
            };
            assert_eq!(links.keys().collect::<Vec<_>>(), ["lab-master-1"]);
            lines.rows.iter().map(|row| row.number).collect::<Vec<_>>()
        };
        assert_eq!(
            numbers(log().with("hide", &overview.messages[0].key)),
            [1, 11, 21]
        );
        assert_eq!(
            numbers(
                log()
                    .with("keep", &overview.messages[1].key)
                    .with("context", 1)
            ),
            [1, 2, 10, 11, 12, 20, 21, 22]
        );
        assert_eq!(numbers(log().with("also", "lost -\"at 20\"")), [1, 21]);
    }

    #[test]
    fn hits_know_their_container_and_their_first_and_last_time() {
        let mut explorer = explorer();
        let answer = explorer.answer(&Query::Search {
            route: Route::default().with("text", "] lost"),
            from: 0,
        });
        let Answer::Hits(hits) = answer else {
            panic!("no hits")
        };
        let [
            FileHits {
                source:
                    HitSource {
                        namespace,
                        container,
                        first_and_last: Some((first, last)),
                    },
                ..
            },
        ] = &hits.files[..]
        else {
            panic!("one file")
        };
        assert_eq!(
            (
                namespace.as_deref(),
                container.as_deref(),
                last.since(*first)
            ),
            (Some("shop"), Some("cart"), 20 * 60)
        );
    }

    #[test]
    fn events_are_grouped_within_the_range_and_any_field_filters_and_is_a_column() {
        let (explorer, events) = (explorer(), Route::view("events"));
        let second_line = |route: Route| {
            explorer
                .csv(&route, None)
                .lines()
                .nth(1)
                .unwrap()
                .replace('"', "")
        };
        assert_eq!(
            second_line(events.clone()),
            "Warning,Rebooted,Node/lab-master-1,default,24,,2025-03-10 09:55:00,second"
        );
        assert!(
            second_line(events.with("to", "2025-03-10T09:30:00Z"))
                .ends_with("12,,2025-03-10 09:10:00,first")
        );
        let pods = Route::view("resources")
            .with("kind", "Pod")
            .with("fields", "spec.priority=7")
            .with("columns", "P:.spec.priority,W:.spec.password");
        assert!(
            explorer.csv(&pods, None).lines().count() == 2
                && second_line(pods).ends_with(",7,[redacted]")
        );
    }
}
