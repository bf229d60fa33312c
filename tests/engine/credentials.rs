use model::Install;
use report::permalink;
use synthetic::Lab;

use crate::support::{Diagnosed, plain, shared};

#[test]
fn no_form_of_a_report_holds_a_credential() {
    let mut lab = Lab::new("AWS", Install::Ipi);
    let error = format!(
        "{} via http://me:hunter2@proxy.example.com with {{\"auths\":{{\"a\":{{\"auth\":\"hunter2\"}}}}}}",
        "padding ".repeat(20)
    );
    lab.add(lab.degraded("dns", 60, &error));
    lab.add(lab.machine("worker-c", 90));
    lab.controller_error("worker-c", 3, &error);
    let report = lab.report();
    let shared = permalink::decode(&shared(&report)).unwrap();
    for form in [
        serde_json::to_string(&report).unwrap(),
        serde_json::to_string(&shared).unwrap(),
        plain(&report),
    ] {
        assert!(
            form.contains("[redacted]") && !form.contains("hunter2"),
            "{form}"
        );
    }
}

#[test]
fn a_hostile_name_stays_text_in_commands_and_on_a_terminal() {
    let mut lab = Lab::new("None", Install::Upi);
    lab.add(
        lab.client_csr("new\u{1b}[2J", 9)
            .set("metadata/name", "a; reboot `id`"),
    );
    let report = lab.report();
    assert!(
        report.findings[0].next_steps[0].ends_with("`oc adm certificate approve 'a; reboot id'`")
    );
    assert!(!plain(&report).contains('\u{1b}'));
}
