use model::{document::Field, text::words::count};
use report::{Table, Topic};

use super::{Urgency, item};
use crate::{Case, Draft, rules::Rule};

const OPERATOR: &str = "InsightsOperator.operator.openshift.io";

pub(super) const RULE: Rule = Rule {
    name: "insights-recommendation",
    explanation: "In the review: a recommendation that the cluster has downloaded from Red Hat Insights, and that nobody has disabled.",
    reads: &[(OPERATOR, &["status.insightsReport"])],
    ..Rule::BASE
};

pub(super) fn check(case: &Case, standing: &mut Table) -> Vec<Draft> {
    let Some(report) = case
        .fields_of(OPERATOR)
        .next()
        .map(|(_, operator)| operator.at("status.insightsReport"))
    else {
        return Vec::new();
    };
    let drafts: Vec<Draft> = report
        .get("healthChecks")
        .items()
        .filter(|check| check.get("state").text() != "Disabled")
        .map(draft)
        .collect();
    let downloaded = report.get("downloadedAt").time();
    let state = downloaded.map_or("It has downloaded no report.".to_owned(), |time| {
        format!(
            "Its report of {} has {}.",
            time.spoken(),
            count(drafts.len(), "recommendation")
        )
    });
    standing.push(
        downloaded.and(Some(drafts.is_empty())),
        ["Insights".to_owned(), state],
    );
    drafts
}

fn draft(check: Field) -> Draft {
    let (risk, urgency) = match check.get("totalRisk").number::<u8>() {
        Some(4) => ("critical", Urgency::High),
        Some(3) => ("important", Urgency::High),
        Some(2) => ("moderate", Urgency::Medium),
        _ => ("low", Urgency::Low),
    };
    let description = check.get("description");
    let draft = Draft::new(&RULE, description.text(), format!("Red Hat Insights has found this in the cluster's own data, and rates its risk as {risk}."))
        .keyed_by_error(description.text())
        .places([&description.place()])
        .step("Follow the remedy on its page in Insights Advisor.".to_owned());
    item(
        draft,
        Topic::Insights,
        urgency,
        check.get("advisorURI").text(),
    )
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn those_that_are_enabled_come_worst_first() {
        let mut lab = Lab::new("AWS", Ipi);
        let check = |name: &str, risk: u8, state: &str| json!({"description": name, "totalRisk": risk, "state": state, "advisorURI": "https://example.com/a"});
        let checks = [
            check("Slight", 1, "Enabled"),
            check("Unwanted", 4, "Disabled"),
            check("Grave", 4, "Enabled"),
        ];
        lab.add(
            lab.object(
                "operator.openshift.io/v1",
                "InsightsOperator",
                "cluster",
                500,
            )
            .set("status/insightsReport/healthChecks", checks),
        );
        assert_eq!(lab.reviewed("insights-recommendation"), ["Grave", "Slight"]);
    }
}
