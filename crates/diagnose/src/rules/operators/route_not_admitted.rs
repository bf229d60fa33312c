use crate::{Case, Draft, rank::dependency::Target, rules::Rule};
use model::{
    Status,
    document::Field,
    is_platform_namespace,
    store::Stored,
    text::{time::MINUTE, words::shell},
};
use report::Area;

pub(crate) const RULE: Rule = Rule {
    name: "route-not-admitted",
    explanation: "Every router has refused one of the platform's Routes for 5 minutes, as when an older Route has \
        claimed its host. Where all operators are in view, it counts only if its operator is failing.",
    reads: &[("Route.route.openshift.io", &["spec.host", "status.ingress"])],
    check,
};

fn check(case: &Case) -> Vec<Draft> {
    case.all("Route.route.openshift.io")
        .filter_map(|route| draft(case, route))
        .collect()
}

/// One router's refusal, if that is its answer.
fn refusal(router: Field<'_>) -> Option<Field<'_>> {
    let admitted = router.condition("Admitted")?;
    (Status::parse(admitted.get("status").text()) == Some(Status::False)).then_some(admitted)
}

fn draft(case: &Case, route: Stored) -> Option<Draft> {
    let fields = route.fields()?;
    let refusals: Vec<Field> = fields
        .at("status.ingress")
        .items()
        .map(refusal)
        .collect::<Option<_>>()?;
    let refusal = refusals.first()?;
    let (reason, message) = (
        refusal.get("reason").text(),
        refusal
            .get("message")
            .or(refusal.get("reason"))
            .sourced_text()?,
    );
    let title = format!("The router refuses Route {} ({reason})", route.id().key());
    let summary = format!(
        "Nothing answers at {}. The router says: {}.",
        fields.at("spec.host").text(),
        message.text
    );
    let draft = Draft::new(&RULE, title, summary)
        .about([route.id()])
        .keyed([route.name(), reason])
        .quotes([&message])
        .step(format!(
            "Look for another Route with its host: `oc get routes -A | grep {}`",
            shell(fields.at("spec.host").text())
        ))
        .affects([
            Target::Object(route.id()),
            Target::ObjectsIn(route.namespace().to_owned()),
        ])
        .common_if(case.cluster.shows_all_operators() && is_platform_namespace(route.namespace()))
        .aged(
            case.cluster
                .age(refusal.get("lastTransitionTime").time().into()),
            5 * MINUTE,
        );
    Some(if is_platform_namespace(route.namespace()) {
        draft
    } else {
        draft.in_area(Area::Workloads).warning()
    })
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn explains_its_operator_unless_some_router_admits_it() {
        on_platforms(Upi, |mut lab| {
            let answer = |status: &str| json!({"conditions": [lab.condition("Admitted", status, 30, "an older route has the host")]});
            let (refused, admitted) = (answer("False"), answer("True"));
            let route = lab
                .object("route.openshift.io/v1", "Route", "console", 90)
                .set("metadata/namespace", "openshift-console")
                .set("spec/host", "console.apps.example.com");
            lab.add(route.clone().set("status/ingress", [&refused]));
            lab.is_quiet();
            lab.add(lab.unavailable("console", 25, "its address gives 503"));
            lab.has_root("route-not-admitted", "an older route has the host");
            lab.add(route.set("status/ingress", [&refused, &admitted]));
            lab.has_roots(&["operator-failing"]);
        });
    }
}
