//! For an account that RBAC refuses, says what is bound to it, and what looks meant for it.

use model::{
    KindRef, ObjectRef, document::Field, failure::Failure, store::Reads, text::words::list,
};
use report::Area;

use crate::{Case, join::evidence::traffic::service_account, rank::draft::Draft};

const BINDINGS: [&str; 2] = [
    "RoleBinding.rbac.authorization.k8s.io",
    "ClusterRoleBinding.rbac.authorization.k8s.io",
];
const ROLE: &str = "Role.rbac.authorization.k8s.io";

pub(super) const READS: &[Reads] = &[
    (BINDINGS[0], &["subjects", "roleRef"]),
    (BINDINGS[1], &["subjects", "roleRef"]),
    (ROLE, &[]),
];

/// The refusal itself proves that no role allows the request, so the roles' rules need no replay.
pub(super) fn add_bindings(case: &Case, draft: &mut Draft) {
    let refusals = draft
        .clues
        .iter()
        .take(4)
        .filter(|clue| clue.message.text.contains(" cannot "));
    let Some(user) = refusals
        .filter_map(|clue| Failure::parse(&clue.message.text)?.actor)
        .next()
    else {
        return;
    };
    let Some((namespace, name)) = service_account(&user) else {
        return;
    };
    let mut roles = Vec::new();
    for (binding, fields) in BINDINGS.into_iter().flat_map(|kind| case.fields_of(kind)) {
        let is_namesake = |subject: &Field| {
            subject.get("kind").text() == "ServiceAccount" && subject.get("name").text() == name
        };
        let Some(subject) = fields.get("subjects").items().find(is_namesake) else {
            continue;
        };
        let (role, stated) = (fields.at("roleRef.name"), subject.get("namespace").string());
        let of_subject = stated.as_deref().unwrap_or(binding.namespace());
        let called = format!("{} {}", binding.id().kind.name, binding.id().key());
        let is_role_missing = fields.at("roleRef.kind").text() == "Role"
            && case.store.is_complete(ROLE, binding.namespace())
            && case
                .store
                .get(&ObjectRef::new(
                    KindRef::parse(ROLE),
                    binding.namespace(),
                    role.text(),
                ))
                .is_none();
        if of_subject != namespace && binding.namespace() == namespace {
            let sentence = format!(
                "{called} names an account {name} in namespace {of_subject}, and this one is in {namespace}."
            );
            draft.remark(Area::Api, sentence, &subject.get("namespace").place(), "");
        } else if of_subject == namespace && is_role_missing {
            draft.remark(
                Area::Api,
                format!(
                    "{called} binds it to Role {}, which does not exist.",
                    role.text()
                ),
                &role.place(),
                "",
            );
        } else if of_subject == namespace {
            roles.push(role);
        }
    }
    if let Some(first) = roles.first() {
        let names: Vec<&str> = roles.iter().map(|role| role.text()).collect();
        draft.remark(
            Area::Api,
            format!(
                "The account is bound to {}, which do not allow this.",
                list(&names, 3)
            ),
            &first.place(),
            "",
        );
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn a_binding_for_the_namesake_in_another_namespace_is_named() {
        let mut lab = Lab::new("AWS", Ipi);
        let refusal = "pods is forbidden: User \"system:serviceaccount:shop:cart\" cannot list resource \"pods\" in API group \"\"";
        lab.add(lab.crashing_pod("shop", "cart", 9).set(
            "status/containerStatuses/0/lastState/terminated/message",
            refusal,
        ));
        let binding = lab
            .object("rbac.authorization.k8s.io/v1", "RoleBinding", "reader", 900)
            .set("metadata/namespace", "shop");
        lab.add(binding.set(
            "subjects",
            json!([{"kind": "ServiceAccount", "name": "cart", "namespace": "test"}]),
        ));
        lab.has_root(
            "application-crashing",
            "RoleBinding shop/reader names an account cart in namespace test",
        );
    }
}
