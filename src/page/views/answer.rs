//! The views whose report is made on demand: the answer to "why", and the review.

use model::text::route::Route;
use report::{
    Inquiry,
    messages::{Question, Reply, Sources, Subject},
};
use yew::prelude::*;

use super::{
    Shown, ViewProps,
    controls::{Field, segments},
    reply::use_reply,
    verdict::Verdict,
    widgets::{empty, loading},
};

const SYMPTOMS: [&str; 13] = [
    "login",
    "routes",
    "api",
    "update",
    "nodes",
    "storage",
    "images",
    "dns",
    "monitoring",
    "network",
    "pods",
    "restarts",
    "reboots",
];

#[component]
pub(crate) fn Answer(ViewProps { shown, route }: &ViewProps) -> Html {
    let inquiry = Inquiry::of(route, shown.report.cluster.gathered);
    let (reply, is_fresh) = use_reply(
        shown,
        inquiry
            .clone()
            .map(|inquiry| Question::Report(Subject::Answer(inquiry))),
    );
    let answer = match reply.as_deref() {
        _ if inquiry.is_none() => empty(
            "Ask about a symptom, an object or a time. Each object and each range of time also has a “Why?” of its own.",
        ),
        Some(Reply::Report(Ok((report, links)))) if is_fresh => {
            let sources = Sources {
                links: links.clone(),
                ..Sources::default()
            }
            .into();
            html!(<Verdict shown={Shown { report: report.clone(), sources, ..shown.clone() }} route={route.clone()} />)
        }
        Some(Reply::Report(Err(problem))) if is_fresh => {
            html!(<p class="banner" role="alert">{problem}</p>)
        }
        _ => loading(),
    };
    html! {
        <div class="answer" id={route.get("view").to_owned()} aria-busy={(inquiry.is_some() && !is_fresh).to_string()}>
            if route.get("view") == "why" { {question(route)} }
            {answer}
        </div>
    }
}

fn question(route: &Route) -> Html {
    let symptoms = SYMPTOMS.map(|name| (name, Route::why(name), route.get("ask") == name));
    html! {
        <section class="panel">
            <h2>{"Why?"}</h2>
            <div class="filters">
                <Field route={route.clone()} name="ask" label="In your words: login is slow, node/worker-0" waits_for_enter=true />
                {segments("Symptoms", symptoms)}
            </div>
        </section>
    }
}
