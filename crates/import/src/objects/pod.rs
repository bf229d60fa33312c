//! A Pod's status to its typed form.

use crate::logs::crash_in;
use model::{Container, Exit, Meta, Pod, SourcedText, Waiting, document::Field};

use super::fields::{conditions, explained};

pub(super) fn pod(meta: Meta, object: Field) -> Pod {
    let (metadata, status) = (object.get("metadata"), object.get("status"));
    let owner = metadata.get("ownerReferences").items().next();
    let containers = |key: &str, is_init: bool| {
        status
            .get(key)
            .items()
            .map(move |status| container(status, is_init))
    };
    let requested =
        |resource: &str| model::pod_amount(object.get("spec"), "requests", resource) as f32;
    Pod {
        node: object.at("spec.nodeName").string(),
        owner: owner
            .and_then(|owner| Some((owner.get("kind").string()?, owner.get("name").string()?))),
        phase: status
            .get("phase")
            .sourced_text()
            .unwrap_or_else(|| SourcedText {
                text: String::new(),
                place: meta.place.clone(),
            }),
        message: explained(status.get("reason"), status.get("message")),
        scc: metadata
            .get("annotations")
            .get("openshift.io/scc")
            .sourced_text(),
        conditions: conditions(status.get("conditions")),
        containers: containers("initContainerStatuses", true)
            .chain(containers("containerStatuses", false))
            .collect(),
        cpu_request: requested("cpu"),
        memory_request: requested("memory"),
        meta,
    }
}

fn container(status: Field, is_init: bool) -> Container {
    let (waiting, restarts) = (status.at("state.waiting"), status.get("restartCount"));
    let ended = status
        .at("state.terminated")
        .or(status.at("lastState.terminated"));
    Container {
        name: status.get("name").text().to_owned(),
        is_init,
        ready: status.get("ready").is_true(),
        restarts: restarts.number().unwrap_or(0),
        restarts_place: restarts.place(),
        waiting: explained(waiting.get("reason"), waiting.get("message")).map(|message| Waiting {
            reason: waiting.get("reason").text().to_owned(),
            message,
        }),
        exit: ended.exists().then(|| exit(ended)),
    }
}

fn exit(ended: Field) -> Exit {
    let message = ended.get("message").sourced_text();
    Exit {
        code: ended.get("exitCode").number(),
        reason: ended
            .get("reason")
            .or(ended.get("exitCode"))
            .sourced_text()
            .unwrap_or_else(|| SourcedText {
                text: String::new(),
                place: ended.place(),
            }),
        crash: message.as_ref().and_then(crash_in),
        message,
        finished: ended.get("finishedAt").when(),
        started: ended.get("startedAt").time(),
    }
}
