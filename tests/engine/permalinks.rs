use model::{Install, text::route::Route};
use report::{Finding, chain::chains, permalink::decode};
use synthetic::Lab;

use crate::support::*;

#[test]
fn a_link_carries_the_whole_summary() {
    let report = example().report();
    let opened = decode(&shared(&report)).unwrap();
    let without_areas = |finding: &Finding| Finding {
        areas: Vec::new(),
        error: None,
        ..finding.clone()
    };
    assert_eq!(
        opened.findings,
        report
            .findings
            .iter()
            .map(without_areas)
            .collect::<Vec<_>>()
    );
    assert_eq!(
        (&opened.verdict, &opened.cluster, &opened.gaps),
        (&report.verdict, &report.cluster, &report.gaps)
    );
    assert_eq!(
        (opened.hosts.len(), opened.timeline.lanes.len()),
        (report.hosts.len(), report.timeline.lanes.len())
    );
    assert!(opened.left_out.is_empty());
}

#[test]
fn a_damaged_or_newer_link_says_so() {
    let link = shared(&example().report());
    for cut in (0..link.len()).step_by(37).chain([link.len() - 2]) {
        assert!(
            decode(&link[..cut]).unwrap_err().contains("damaged"),
            "{cut}"
        );
    }
    assert!(
        decode(&link.replacen('1', "7", 1))
            .unwrap_err()
            .contains("newer")
    );
}

fn link_of(json: &[u8]) -> String {
    let mut packer = flate2::Compress::new(flate2::Compression::fast(), true);
    packer
        .set_dictionary(include_bytes!(
            "../../crates/report/src/permalink-1.dictionary"
        ))
        .unwrap();
    let mut packed = Vec::with_capacity(1 << 20);
    packer
        .compress_vec(json, &mut packed, flate2::FlushCompress::Finish)
        .unwrap();
    format!(
        "1.{}",
        base64::Engine::encode(&base64::engine::general_purpose::URL_SAFE_NO_PAD, packed)
    )
}

#[test]
fn a_link_that_unpacks_to_too_much_is_refused() {
    assert!(
        decode(&link_of(&vec![b' '; 3 << 20]))
            .unwrap_err()
            .contains("far more")
    );
    for count in [40_000, 300_000] {
        let hosts = format!(r#"{{"hosts": [{}]}}"#, vec!["{}"; count].join(","));
        assert!(
            decode(&link_of(hosts.as_bytes()))
                .unwrap_err()
                .contains("far more")
        );
    }
}

#[test]
fn the_finding_that_a_link_points_at_is_the_last_to_go() {
    let mut lab = example();
    lab.add(lab.degraded("dns", 1, "a note, since it has just begun"));
    let report = lab.report();
    assert!(report.remarks().count() > 0 && report.findings.len() > 5);
    for (focus, most) in report
        .findings
        .iter()
        .flat_map(|finding| [(finding, 1300), (finding, 10)])
    {
        let link = shared_within(&report, most, Some(&focus.id));
        let opened = decode(&link).unwrap();
        let trees = chains(&opened.findings);
        let mut drawn = trees
            .iter()
            .flat_map(|tree| tree.followers().into_iter().chain([tree.finding]))
            .chain(opened.remarks());
        let kept = drawn
            .find(|finding| finding.id == focus.id)
            .unwrap_or_else(|| panic!("{} is gone", focus.id));
        if most > 10 {
            assert!(link.len() <= most);
            assert_eq!(
                kept.next_steps.len(),
                focus.next_steps.len(),
                "{}",
                focus.id
            );
        }
    }
}

#[test]
fn a_link_that_lists_some_hosts_counts_them_all() {
    let mut lab = Lab::new("AWS", Install::Ipi);
    (0..60).for_each(|index| lab.working_host(&format!("worker-{index}"), true));
    let link = format!("#share={}", shared_within(&lab.report(), 900, None));
    let opened = engine_with(&[("link", link.as_bytes())])
        .report(&mustsee::Selection::Newest)
        .unwrap();
    assert!(opened.hosts.len() <= 12);
    assert_eq!(
        serde_json::to_value(&opened).unwrap()["host_count"],
        serde_json::json!({"all": 63, "stuck": 0})
    );
}

#[test]
fn a_mark_after_a_link_is_no_part_of_its_finding() {
    for end in [
        "no-workers-1.",
        "no-workers-1%22",
        "no-\nworkers-1);",
        "no-wor%20kers-1",
    ] {
        let route =
            Route::of_link(&format!("https://example.com/#share=1.abc&finding={end}")).unwrap();
        assert_eq!(
            (route.get("share"), route.get("finding")),
            ("1.abc", "no-workers-1")
        );
    }
}
