//! One line of an audit log, without copying its text.

use std::borrow::Cow;

use crate::digest::objects::is_persons_tool;
use jiff::Timestamp;
use model::{
    Place,
    digest::{Delay, Request},
    text::{
        self,
        excerpt::head,
        time::{self, Millis, Time},
    },
};
use regex::{Regex, regex};
use serde::Deserialize;

/// Webhooks that take this long together hold a request up.
const SLOW_WEBHOOKS: Millis = 1000;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct AuditEvent<'a> {
    #[serde(borrow, rename = "auditID")]
    pub audit_id: Cow<'a, str>,
    stage: &'a str,
    #[serde(borrow, rename = "requestURI")]
    request_uri: Cow<'a, str>,
    pub verb: &'a str,
    #[serde(borrow)]
    user: User<'a>,
    #[serde(borrow)]
    user_agent: Cow<'a, str>,
    #[serde(borrow)]
    object_ref: Requested<'a>,
    #[serde(borrow)]
    response_status: Response<'a>,
    request_received_timestamp: &'a str,
    stage_timestamp: &'a str,
    #[serde(borrow)]
    annotations: Annotations<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct User<'a> {
    #[serde(borrow)]
    username: Cow<'a, str>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Requested<'a> {
    #[serde(borrow)]
    resource: Cow<'a, str>,
    #[serde(borrow)]
    subresource: Cow<'a, str>,
    #[serde(borrow)]
    api_group: Cow<'a, str>,
    #[serde(borrow)]
    namespace: Cow<'a, str>,
    #[serde(borrow)]
    name: Cow<'a, str>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Response<'a> {
    code: u16,
    #[serde(borrow)]
    message: Cow<'a, str>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Annotations<'a> {
    #[serde(rename = "authorization.k8s.io/decision")]
    decision: &'a str,
    #[serde(rename = "apiserver.latency.k8s.io/total")]
    total: &'a str,
    #[serde(rename = "apiserver.latency.k8s.io/mutating-webhook")]
    mutating: &'a str,
    #[serde(rename = "apiserver.latency.k8s.io/validating-webhook")]
    validating: &'a str,
}

impl<'a> AuditEvent<'a> {
    /// `oc adm node-logs` puts the Node's name before each line.
    pub(super) fn parse(line: &'a [u8]) -> Option<Self> {
        let event: Self = serde_json::from_slice(&line[memchr::memchr(b'{', line)?..]).ok()?;
        (!event.stage.is_empty()).then_some(event)
    }

    /// A request may have a line for each stage, and has one for its end.
    pub(super) fn is_end(&self) -> bool {
        matches!(self.stage, "ResponseComplete" | "Panic")
    }

    /// When it ended, and how long it took.
    pub(super) fn timing(&self) -> Option<(Time, Millis)> {
        let ended: Timestamp = self.stage_timestamp.parse().ok()?;
        let began = self.request_received_timestamp.parse().unwrap_or(ended);
        let took = Millis::try_from(ended.duration_since(began).as_millis()).unwrap_or(0);
        Some((Time(ended.as_second()), took))
    }

    /// A client whose credentials were refused has no name.
    pub(super) fn user(&self) -> &str {
        if self.user.username.is_empty() {
            "(unauthenticated)"
        } else {
            &self.user.username
        }
    }

    pub(super) fn code(&self) -> u16 {
        self.response_status.code
    }

    pub(super) fn resource(&self) -> Cow<'_, str> {
        let Requested {
            resource,
            subresource,
            ..
        } = &self.object_ref;
        if resource.is_empty() {
            let end = self
                .request_uri
                .match_indices(['/', '?'])
                .nth(1)
                .map_or(self.request_uri.len(), |(at, _)| at);
            self.request_uri[..end].into()
        } else if subresource.is_empty() {
            Cow::Borrowed(resource)
        } else {
            format!("{resource}/{subresource}").into()
        }
    }

    fn in_webhooks(&self) -> [Millis; 2] {
        let length = |text: &str| {
            (!text.is_empty())
                .then(|| time::parse_millis(text))
                .flatten()
                .unwrap_or(0)
        };
        [self.annotations.mutating, self.annotations.validating].map(length)
    }

    fn is_write(&self) -> bool {
        matches!(
            self.verb,
            "create" | "update" | "patch" | "delete" | "deletecollection"
        )
    }

    pub(super) fn delay(&self, took: Millis) -> Delay {
        match self.in_webhooks() {
            _ if self.code() == 429 && self.response_status.message.contains("initializing") => {
                Delay::ColdCache
            }
            _ if took >= SLOW_WEBHOOKS
                && self.annotations.total.is_empty()
                && self.is_write()
                && !self.is_stream() =>
            {
                Delay::Unexplained
            }
            [mutating, validating] if mutating.max(validating) < SLOW_WEBHOOKS => Delay::None,
            [mutating, validating] if mutating > validating => Delay::MutatingWebhook,
            _ => Delay::ValidatingWebhook,
        }
    }

    /// Whether the request stays open as long as its client likes, so that its duration means nothing.
    pub(super) fn is_stream(&self) -> bool {
        self.verb == "watch"
            || ["log", "exec", "attach", "portforward", "proxy"]
                .contains(&&*self.object_ref.subresource)
    }

    /// Whether a person, or a tool that acts for one, changed the cluster with it.
    pub(super) fn is_change(&self) -> bool {
        let Requested {
            resource,
            subresource,
            ..
        } = &self.object_ref;
        let is_kept = || {
            ["", "scale", "approval"].contains(&&**subresource)
                && !["reviews", "tokens", "events", "leases", "authorizations"]
                    .iter()
                    .any(|end| resource.ends_with(end))
                && !self.request_uri.contains("dryRun=")
        };
        let is_person = || !self.user().starts_with("system:") || is_persons_tool(&self.user_agent);
        self.is_write()
            && (200..300).contains(&self.code())
            && !resource.is_empty()
            && is_person()
            && is_kept()
    }

    pub(super) fn request(
        &self,
        (time, took): (Time, Millis),
        place: Place,
        line: &[u8],
    ) -> Request {
        let short = |text: &str| head(text, 253).to_owned();
        let in_webhooks = self.in_webhooks().into_iter().max().unwrap_or(0);
        Request {
            time,
            user: short(self.user()),
            agent: short(&self.user_agent),
            verb: short(self.verb),
            resource: short(&self.resource()),
            group: short(&self.object_ref.api_group),
            namespace: short(&self.object_ref.namespace),
            name: short(&self.object_ref.name),
            code: self.code(),
            message: head(&self.response_status.message, 1000).to_owned(),
            is_unauthorised: self.annotations.decision == "forbid"
                || (self.annotations.decision.is_empty()
                    && self.response_status.message.contains(" cannot ")),
            took,
            in_webhooks,
            webhooks: if took.max(in_webhooks) < SLOW_WEBHOOKS {
                Vec::new()
            } else {
                webhooks(&text::lossy(line))
            },
            place,
        }
    }
}

/// The webhooks to blame for a request: those that timed out or that its error names, or else all mutating ones.
fn webhooks(line: &str) -> Vec<String> {
    let names = |pattern: &Regex| {
        pattern
            .captures_iter(line)
            .map(|found| found[1].to_owned())
            .take(10)
            .collect::<Vec<_>>()
    };
    let failed = names(regex!(
        r#"(?:"failed-open\.[^"]*": ?"|calling webhook \\")([a-z0-9.-]+)"#
    ));
    if failed.is_empty() {
        names(regex!(r#"\\"webhook\\":\\"([a-z0-9.-]+)"#))
    } else {
        failed
    }
}
