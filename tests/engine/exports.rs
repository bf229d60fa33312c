use model::{Install, text::route::Route};
use report::{
    Report,
    export::{Format, Options},
    permalink,
};
use synthetic::Lab;

use crate::support::*;

const FORMATS: [Format; 6] = [
    Format::Text,
    Format::Json,
    Format::Markdown,
    Format::Html,
    Format::Link,
    Format::ShortLink,
];

/// An export as its reader sees it.
fn readable(report: &Report, format: Format, is_anonymous: bool) -> String {
    let shared = if is_anonymous {
        &report.anonymous(&[])
    } else {
        report
    };
    let text = shared.export(&Options {
        format,
        ..Options::default()
    });
    if format.is_link() {
        serde_json::to_string(&permalink::decode(Route::from(text).get(Route::SHARE)).unwrap())
            .unwrap()
    } else {
        text
    }
}

fn saying(message: &str) -> Report {
    let mut lab = Lab::named("acme-7kq2x", NOW, "AWS", Install::Ipi);
    lab.add(lab.degraded("dns", 60, message));
    lab.report()
}

#[test]
fn no_form_holds_a_credential() {
    let report =
        saying("via http://me:hunter2@proxy.example.com with %7B%22auth%22%3A%22hunter2%22%7D");
    for text in FORMATS.map(|format| readable(&report, format, false)) {
        assert!(
            text.contains("[redacted]") && !text.contains("hunter2"),
            "{text}"
        );
    }
}

#[test]
fn stand_ins_replace_every_name_and_stay_consistent() {
    let report = saying(
        "etcd-acme-7kq2x-master-1 at 172.20.3.4:2379, 172.20.3.4 and fd00::7 (0a:58:0a:80:00:02) cannot reach \
         api-int.shop.acmecorp.de or vault.intra, api.a.acme.wan, login.acme.wan, \
         node=\"acmebox\"; see sync.go:4 in 4.14.9",
    );
    let id = report.cluster.id.clone().unwrap();
    for text in FORMATS.map(|format| readable(&report, format, true)) {
        for private in [
            "acme",
            "172.20",
            "fd00",
            "0a:58",
            "vault",
            &id,
            &Lab::address("master-0").to_string(),
        ] {
            assert!(!text.contains(private), "{private} in {text}");
        }
    }
    let summary = &report.anonymous(&[]).findings[0].summary;
    let address = summary
        .split(" at ")
        .nth(1)
        .unwrap()
        .split(':')
        .next()
        .unwrap();
    assert!(
        summary.matches(address).count() == 2
            && summary.contains("etcd-master-host-")
            && summary.contains("api-int.")
            && summary.ends_with("sync.go:4 in 4.14.9"),
        "{summary}"
    );
}

#[test]
fn stand_ins_replace_private_names_of_every_shape() {
    for (text, private) in [
        ("Get https://acmevault:8200/v1: acmevault is down", "acme"),
        ("lookup acmevault on there", "acme"),
        ("no answer from DC01.ACME.DE", "acme dc01"),
        ("no answer from vault.acme.bank", "acme vault"),
        ("no answer from vault.acme.plumbing", "acme vault"),
        (
            "arn:aws:iam::123456789012:user/bob may not",
            "123456789012 bob",
        ),
        ("no bucket arn:aws:s3:::acme/a", "acme"),
        ("no projects/acme-1/zones/b for bob@acme.com", "acme bob"),
        ("cannot bind CN=bob,OU=ops,DC=acme,DC=com", "bob =ops acme"),
        (
            "cannot bind uid=bob, ou=Acme Staff, cn=Jo Smith",
            "bob acme staff smith",
        ),
        (
            "no answer from 10-1-2-3.ns.pod or ec2-203-0-113-7",
            "10-1-2-3 203-0",
        ),
        (
            "acme-x7k2p-worker-0: failed to find subnet acme-x7k2p-private",
            "acme x7k2p",
        ),
    ] {
        let report = read(
            "shop-prod-db01.log",
            format!("E0811 16:42:40.583648 1 a.go:1] failed: {text}\n"),
        );
        for format in FORMATS {
            let [plain, shared] = [false, true]
                .map(|is_anonymous| readable(&report, format, is_anonymous).to_lowercase());
            for word in private.split(' ').chain(["shop", "db01"]) {
                assert!(
                    format != Format::Json || plain.contains(word),
                    "no {word} in {plain}"
                );
                assert!(!shared.contains(word), "{word} in {shared}");
            }
        }
    }
}

#[test]
fn stand_ins_spare_what_is_the_same_everywhere() {
    let message = "spec.template.spec of machines.machine.openshift.io, net.ipv4.conf, O=system:nodes, uid=0, \
        https://localhost:6443, a.b.go:4 on 2025-12-10-11-30";
    let summary = &saying(message).anonymous(&[]).findings[0].summary;
    assert!(summary.contains(message), "{summary}");
}

#[test]
fn text_from_the_input_never_becomes_markup() {
    let report = saying("<img src=x> [a](javascript:b) @team ``` *bold*");
    assert!(!readable(&report, Format::Html, false).contains("<img"));
    let markdown = readable(&report, Format::Markdown, false);
    let summary = markdown
        .lines()
        .find(|line| line.starts_with("It has been"))
        .unwrap();
    assert!(
        summary
            .split('`')
            .step_by(2)
            .all(|prose| !prose.contains(['<', '[', '@', '*']))
            && markdown.contains("````text\n"),
        "{markdown}"
    );
}

#[test]
fn links_keep_to_their_length_and_say_what_they_lack() {
    let mut lab = example();
    for name in (0..150).map(|number| format!("worker-{:x}", number * 7_654_321_u64)) {
        lab.add(lab.provisioned(&name, 300));
        lab.add(lab.client_csr(&lab.host(&name), 9));
    }
    let report = lab.report();
    for (format, most) in [(Format::Link, 8000), (Format::ShortLink, 2000)] {
        let link = report.export(&Options {
            format,
            site: "https://example.com/a/".into(),
            finding: Some(report.findings[0].id.clone()),
        });
        let opened = permalink::decode(
            Route::from(link.split_once('#').unwrap().1.to_owned()).get(Route::SHARE),
        )
        .unwrap();
        assert!(
            link.len() < most
                && !opened.left_out.is_empty()
                && opened.findings[0].title == report.findings[0].title,
            "{}",
            link.len()
        );
    }
}

fn reopened(json: &str) -> Result<Report, report::Failure> {
    try_read(&[("saved", json.as_bytes())])
}

#[test]
fn a_saved_report_opens_again_and_is_not_trusted() {
    let (report, json) = (
        example().report(),
        readable(&example().report(), Format::Json, false),
    );
    assert_eq!(reopened(&json), Ok(report));
    assert!(reopened(&json[..500]).unwrap_err().problems[0].contains("damaged"));
    assert!(
        reopened(&json.replacen(": 1,", ": 2,", 1))
            .unwrap_err()
            .problems[0]
            .contains("newer")
    );
    let altered = reopened(
        &json
            .replace("\"link\": null", "\"link\": \"javascript:a\"")
            .replace("DNS", "\\u001b[2J"),
    )
    .unwrap();
    assert!(altered.findings[0].link.is_none() && !altered.findings[0].title.contains('\u{1b}'));
}
