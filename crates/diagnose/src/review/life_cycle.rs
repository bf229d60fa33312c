use model::{
    Release,
    text::time::{DAY, Time, duration},
};
use report::{Table, Topic};

use super::{Urgency, item};
use crate::{Case, Draft, rules::Rule};

pub(super) const RULE: Rule = Rule {
    name: "release-life-cycle",
    explanation: "In the review: on the day of the gather, the release had not come out yet, or its maintenance had ended or would \
        within 90 days.",
    ..Rule::BASE
};

const POLICY: &str = "https://access.redhat.com/support/policy/updates/openshift";

/// When each release came out, and when its maintenance ends. The dates are from endoflife.date.
const DATES: &[(Release, &str, &str)] = &[
    (Release(4, 1), "2019-06-18", "2020-05-05"),
    (Release(4, 2), "2019-10-29", "2020-07-13"),
    (Release(4, 3), "2020-02-12", "2020-10-27"),
    (Release(4, 4), "2020-05-18", "2021-02-24"),
    (Release(4, 5), "2020-07-16", "2021-07-27"),
    (Release(4, 6), "2020-11-09", "2022-10-27"),
    (Release(4, 7), "2021-02-24", "2022-08-24"),
    (Release(4, 8), "2021-07-27", "2023-01-27"),
    (Release(4, 9), "2021-10-18", "2023-04-18"),
    (Release(4, 10), "2022-03-10", "2023-09-10"),
    (Release(4, 11), "2022-08-10", "2024-02-10"),
    (Release(4, 12), "2023-01-17", "2024-07-17"),
    (Release(4, 13), "2023-05-17", "2024-11-17"),
    (Release(4, 14), "2023-10-31", "2025-05-01"),
    (Release(4, 15), "2024-02-27", "2025-08-27"),
    (Release(4, 16), "2024-06-27", "2025-12-27"),
    (Release(4, 17), "2024-10-01", "2026-04-01"),
    (Release(4, 18), "2025-02-25", "2026-08-25"),
    (Release(4, 19), "2025-06-17", "2026-12-17"),
    (Release(4, 20), "2025-10-21", "2027-04-21"),
    (Release(4, 21), "2026-02-03", "2027-08-03"),
    (Release(4, 22), "2026-06-09", "2027-12-31"),
];

pub(super) fn check(case: &Case, standing: &mut Table) -> Vec<Draft> {
    Vec::from_iter(draft(case, standing))
}

fn draft(case: &Case, standing: &mut Table) -> Option<Draft> {
    let (release, now, version) = (case.release?, case.cluster.now()?, case.cluster.version()?);
    // OKD has no such terms.
    if version.desired.as_ref()?.contains("okd") {
        return None;
    }
    let &(_, released, ends) = DATES.iter().find(|(known, ..)| *known == release)?;
    let [since, left] = [released, ends]
        .map(|date| Time::parse(&format!("{date} 00:00")).map(|time| time.since(now)));
    let (is_out, left) = (since? <= 0, left?);
    standing.push(
        Some(is_out && left > 0),
        [
            "Life cycle".to_owned(),
            format!("{release} is maintained from {released} to {ends}."),
        ],
    );
    let is_extended = release >= Release(4, 8) && release.1 % 2 == 0;
    let after = if is_extended {
        format!("After {ends}, it gets fixes only under Extended Update Support.")
    } else {
        format!("It gets no fixes after {ends}.")
    };
    let (title, summary, urgency) = match left {
        _ if !is_out => (
            format!("{release} had not been released on the day of the gather"),
            format!(
                "It came out on {released}. An earlier build has no support, and may have no update."
            ),
            Urgency::Medium,
        ),
        ..=0 => (
            format!(
                "The maintenance of {release} had ended {} before the gather",
                duration(-left)
            ),
            after,
            if is_extended {
                Urgency::Medium
            } else {
                Urgency::High
            },
        ),
        _ if left < 90 * DAY => (
            format!(
                "The maintenance of {release} ends {} after the gather",
                duration(left)
            ),
            after,
            Urgency::Medium,
        ),
        _ => return None,
    };
    let place = case
        .store
        .fields_of("ClusterVersion")
        .find_map(|(_, fields)| {
            Some(
                fields
                    .at("status.history")
                    .items()
                    .next()?
                    .get("version")
                    .place(),
            )
        });
    let step = if is_out {
        "Plan the update to a maintained release: `oc adm upgrade`"
    } else {
        "Use a released version for anything that matters."
    };
    Some(item(
        Draft::new(&RULE, title, summary)
            .places(place.iter().chain([&version.meta.place]).take(1))
            .step(step.to_owned()),
        Topic::Support,
        urgency,
        POLICY,
    ))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn goes_by_the_day_of_the_gather() {
        let on = |version: &str| {
            let mut lab = Lab::new("AWS", Ipi);
            lab.add(lab.version(version));
            lab.reviewed("release-life-cycle").join("")
        };
        assert_eq!(
            on("4.13.2"),
            "The maintenance of 4.13 had ended 113 days before the gather"
        );
        assert_eq!(
            on("4.14.9"),
            "The maintenance of 4.14 ends 51 days after the gather"
        );
        assert_eq!(on("4.17.1"), "");
        assert_eq!(
            on("4.19.0-ec.2"),
            "4.19 had not been released on the day of the gather"
        );
    }
}
