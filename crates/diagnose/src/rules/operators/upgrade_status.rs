use crate::components::Component;
use crate::{
    Case, Draft,
    rank::{dependency::Target, draft::Significance},
    rules::Rule,
};
use model::{
    Cluster, ClusterVersion, Condition, Kind, Release, Status, Update,
    text::{
        excerpt::clip,
        time::{MINUTE, duration},
        words::{agree, list, shell},
    },
};
use report::Obstacle;

pub(crate) const RULE: Rule = Rule {
    name: "upgrade-status",
    explanation: "Notes on upgrades: how far a running one is and what it waits for, which pools are paused, and \
        what blocks the next minor upgrade. A slow rollout with nothing failing is no alarm.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let cluster = case.cluster;
    let running = cluster
        .version()
        .and_then(|version| Some(progress(cluster, version, version.upgrade()?)));
    running
        .into_iter()
        .chain(blockers(cluster))
        .map(|note| note.significance(Significance::Note))
        .chain(paused(cluster))
        .collect()
}

fn progress(cluster: &Cluster, version: &ClusterVersion, update: &Update) -> Draft {
    let from = version
        .history
        .get(1)
        .map(|before| format!(" from {}", before.version))
        .unwrap_or_default();
    let how_long = cluster
        .age(update.started.into())
        .map(|age| format!(" for {}", duration(age)))
        .unwrap_or_default();
    let (done, behind): (Vec<_>, Vec<_>) = cluster
        .operators
        .iter()
        .partition(|one| one.version.as_ref() == Some(&update.version));
    let moving: Vec<&str> = behind
        .iter()
        .filter(|one| one.conditions.when("Progressing", Status::True).is_some())
        .map(|one| &*one.meta.name)
        .collect();
    let pools: Vec<String> = cluster
        .pools
        .iter()
        .filter(|pool| pool.updated < pool.machines)
        .filter_map(|pool| {
            Some(format!(
                "{} has {} of {} Nodes done",
                pool.meta.name, pool.updated?, pool.machines?
            ))
        })
        .collect();
    let nodes: Vec<&str> = cluster
        .nodes
        .iter()
        .filter(|node| node.config.current != node.config.desired)
        .map(|node| &*node.meta.name)
        .collect();
    Draft::new(
        &RULE,
        format!(
            "An upgrade{from} to {} has been running{how_long}",
            Some(&*update.version)
                .filter(|version| !version.is_empty())
                .unwrap_or("a new release")
        ),
        "",
    )
    .and(cluster.operators.is_collected().then(|| {
        format!(
            "{} of {} operators have the new version.",
            done.len(),
            done.len() + behind.len()
        )
    }))
    .and((!moving.is_empty()).then(|| format!("It waits for {}.", list(&moving, 4))))
    .and((!pools.is_empty()).then(|| format!("Pool {}.", list(&pools, 3))))
    .and((!nodes.is_empty()).then(|| {
        format!(
            "{} {} being updated.",
            list(&nodes, 2),
            agree(nodes.len(), "is", "are")
        )
    }))
    .and(evicting(cluster).map(|pod| format!("The drain waits for pod {pod}.")))
    .about_named(Kind::Version, [&version.meta.name])
    .places(version.conditions.get("Progressing").map(|one| &one.place))
}

/// The pod that a drain last failed to evict.
fn evicting(cluster: &Cluster) -> Option<&str> {
    let logs = cluster.logs.iter().filter(|log| {
        log.source.pasted
            || log.source.is("machine-config-controller")
            || log.source.is("machine-config-daemon")
    });
    let mut recent = logs
        .flat_map(|log| &log.lines)
        .filter(|line| cluster.line_age(line).is_none_or(|age| age < 5 * MINUTE));
    recent
        .rfind(|line| line.message.text.contains("error when evicting pod"))?
        .message
        .text
        .split('"')
        .nth(1)
}

fn blockers(cluster: &Cluster) -> Option<Draft> {
    let blocking: Vec<_> = cluster
        .operators
        .iter()
        .filter_map(|one| {
            Some((
                &*one.meta.name,
                one.conditions.when("Upgradeable", Status::False)?,
            ))
        })
        .collect();
    let of_version = cluster
        .version()
        .and_then(|version| version.conditions.when("Upgradeable", Status::False));
    let first = blocking
        .first()
        .map(|(_, condition)| *condition)
        .or(of_version)?;
    let names: Vec<&str> = blocking.iter().map(|(name, _)| *name).collect();
    let by = if names.is_empty() {
        String::new()
    } else {
        format!(" by {}", list(&names, 3))
    };
    let overrides = cluster.version().and_then(objection_to_overrides);
    let on_patches = match overrides.map(|_| cluster.release()) {
        None | Some(Some(Release(4, ..=5))) => "Upgradeable=False does not stop patch updates.",
        Some(Some(Release(4, ..=21))) => {
            "In this release, ClusterVersion's overrides block patch updates too."
        }
        Some(Some(_)) => {
            "In this release, ClusterVersion's overrides let a patch update start, with a warning."
        }
        Some(None) => {
            "ClusterVersion's overrides block patch updates too up to 4.21, and only warn from 4.22."
        }
    };
    let summary = format!(
        "{on_patches} The reason given is: {}",
        clip(&first.message, 400)
    );
    Some(
        Draft::new(
            &RULE,
            format!("The next minor upgrade is blocked{by}"),
            summary,
        )
        .and(
            blocking
                .get(1)
                .map(|(name, condition)| format!("{name} says: {}", clip(&condition.message, 200))),
        )
        .obstacle(Obstacle::Refuses)
        .keyed(["blocked"])
        .keyed(&names)
        .quotes([&first.sourced_text()])
        .places(overrides.map(|condition| &condition.place))
        .step("See all reasons: `oc adm upgrade`".to_owned()),
    )
}

/// With several reasons, each has a condition of its own beside Upgradeable.
fn objection_to_overrides(version: &ClusterVersion) -> Option<&Condition> {
    let mut objections = version
        .conditions
        .iter()
        .filter(|condition| condition.status == Status::False);
    objections.find(|condition| condition.reason == "ClusterVersionOverridesSet")
}

fn paused(cluster: &Cluster) -> Vec<Draft> {
    let is_waited_for = |name: &str| {
        let failures = cluster
            .operators
            .get("machine-config")
            .into_iter()
            .flat_map(|operator| operator.failures());
        name == "master"
            && failures
                .map(|failure| &failure.message)
                .any(|message| message.contains("pool"))
    };
    let summary = match cluster.release() {
        Some(Release(4, ..=12)) => {
            "Its Nodes take no new config, updates or certificates until it is resumed."
        }
        Some(_) => {
            "Its Nodes take no new config or updates until it is resumed. A new kubelet CA still reaches them."
        }
        None => "Its Nodes take no new config or updates until it is resumed.",
    };
    let draft = |pool: &model::Pool| {
        let (name, paused) = (&pool.meta.name, pool.paused.as_ref()?);
        let resume = format!(
            r#"oc patch machineconfigpool {} --type merge -p '{{"spec":{{"paused":false}}}}'"#,
            shell(name)
        );
        let draft = Draft::new(
            &RULE,
            format!("MachineConfigPool {name} is paused"),
            summary,
        );
        // The control plane is updated without the other pools.
        let draft = if name == "master" {
            draft.obstacle(Obstacle::Stalls)
        } else {
            draft
        };
        let draft = draft
            .significance(if is_waited_for(name) {
                Significance::Common
            } else {
                Significance::Note
            })
            .about_named(Kind::Pool, [name])
            .keyed(["paused"])
            .quotes([paused])
            .caution("Resuming a pool drains and reboots its Nodes, one after another.")
            .step(format!("When the pause has served its purpose: `{resume}`"))
            .affects([Target::pool(name), Target::Part(Component::POOLS)]);
        Some(draft)
    };
    cluster.pools.iter().filter_map(draft).collect()
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    #[test]
    fn a_running_upgrade_is_a_note() {
        on_platforms(Ipi, |mut lab| {
            assert_eq!(diagnosed("input", &lab.tar(), Default::default()), []);
            let history = json!([{"version": "4.15.2", "state": "Partial", "startedTime": lab.ago(50)}, {"version": "4.14.9", "state": "Completed"}]);
            lab.add(lab.version("4.15.2").set("status/history", history));
            assert_eq!(
                lab.has_roots(&[])[0].title,
                "An upgrade from 4.14.9 to 4.15.2 has been running for 50 min"
            );
        });
    }

    #[test]
    fn overrides_block_patch_updates_up_to_4_21() {
        on_platforms(Upi, |mut lab| {
            for (version, reason, words) in [
                ("4.21.3", "AdminAckRequired", "does not stop patch updates"),
                (
                    "4.21.3",
                    "ClusterVersionOverridesSet",
                    "block patch updates too.",
                ),
                ("4.22.0", "ClusterVersionOverridesSet", "with a warning"),
                ("", "ClusterVersionOverridesSet", "up to 4.21"),
            ] {
                let condition = json!({"type": "Upgradeable", "status": "False", "reason": reason, "message": "not now"});
                lab.add(lab.version(version).condition(condition));
                assert!(
                    lab.has_roots(&[])[0].summary.contains(words),
                    "{version} {reason}"
                );
            }
        });
    }

    #[test]
    fn a_paused_pool_gets_the_kubelet_ca_from_4_13() {
        on_platforms(Upi, |mut lab| {
            let pool = lab.object(
                "machineconfiguration.openshift.io/v1",
                "MachineConfigPool",
                "worker",
                90,
            );
            lab.add(pool.set("spec/paused", true));
            for (version, expected) in [
                ("4.12.9", [true, false]),
                ("4.13.0", [false, true]),
                ("", [false, false]),
            ] {
                lab.add(lab.version(version));
                let summary = lab.has_roots(&[]).remove(0).summary;
                assert_eq!(
                    ["or certificates", "kubelet CA"].map(|words| summary.contains(words)),
                    expected
                );
            }
        });
    }
}
