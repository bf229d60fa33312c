//! Progress, problems, and the choice among several clusters.

use std::collections::BTreeSet;

use model::text::{time::duration, words::bytes};
use report::{Choice, Facts, Failure, messages::Provisional};
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::{
    Action, Progress, Shown,
    widgets::{Mark, sentence},
};

pub(crate) fn cluster_picker(shown: &Shown, act: &Callback<Action>) -> Option<Html> {
    let clusters = Some(&shown.report.input.clusters)
        .filter(|clusters| clusters.len() > 1 && shown.origin.has_files())?;
    let onchange = act.reform(|event: Event| {
        Action::Select(
            event
                .target_unchecked_into::<HtmlSelectElement>()
                .value()
                .parse()
                .unwrap_or(1),
        )
    });
    let option = |one: &Choice| {
        let label = format!(
            "{}: {} ({})",
            one.headline,
            one.cluster.phrases().join(", "),
            one.source
        );
        html!(<option value={one.number.to_string()} selected={one.reported}>{label}</option>)
    };
    let others: BTreeSet<&str> = clusters
        .iter()
        .filter(|one| !one.reported)
        .map(|one| &*one.headline)
        .collect();
    let whose = if clusters.len() == 2 {
        "The other"
    } else {
        "The others"
    };
    Some(html! {
        <div class="banner picker">
            <label>{format!("The input holds {} gathers, which are never merged. Showing", clusters.len())}
                <select {onchange}>{for clusters.iter().map(option)}</select>
            </label>
            <a class="button" href="#view=compare">{"Compare"}</a>
            if clusters.len() > 2 { <button onclick={act.reform(|_| Action::GroupAsRuns)}>{"Group by cause"}</button> }
            <p>{format!("{whose}: ")}<b>{Vec::from_iter(others).join(" · ")}</b></p>
        </div>
    })
}

/// A warning, if files were dropped on a link or saved report that is not about them.
pub(crate) fn mismatch(shown: &Shown) -> Option<Html> {
    let expected = shown.expected.as_ref()?;
    let what = what_else(expected, &shown.report.cluster)?;
    Some(html! {
        <p class="banner mismatch" role="alert">
            <b>{format!("This is {what} than the one that was shared.")}</b>
            {format!(" That was {}.", expected.phrases().join(", "))}
        </p>
    })
}

fn what_else(shared: &Facts, open: &Facts) -> Option<&'static str> {
    fn agree<T: PartialEq>(a: &Option<T>, b: &Option<T>) -> Option<bool> {
        a.as_ref().zip(b.as_ref()).map(|(a, b)| a == b)
    }
    let same_time = agree(&shared.gathered, &open.gathered);
    let same_kind = [
        agree(&shared.version, &open.version),
        agree(&shared.platform, &open.platform),
    ];
    let is_alike = !same_kind.contains(&Some(false));
    match agree(&shared.id, &open.id).or(agree(&shared.name, &open.name)) {
        // Stand-ins change the id and the name, and nothing else.
        _ if same_time == Some(true) && is_alike => None,
        Some(false) => Some("another cluster"),
        None if !is_alike => Some("another cluster"),
        _ => (same_time == Some(false)).then_some("another gather"),
    }
}

pub(crate) fn reading(progress: &Progress, act: &Callback<Action>) -> Html {
    let &Progress { done, total, .. } = progress;
    html! {
        <section class="reading">
            <h1>{"Reading, on this computer"}</h1>
            <p class="names">{&progress.names}</p>
            <progress aria-label="Bytes read" max={total.max(1).to_string()} value={done.to_string()} />
            <p>{format!("{} of {}", bytes(done), bytes(total))}{pace(progress)}</p>
            <button onclick={act.reform(|_| Action::Cancel)}>{"Cancel"}</button>
            {progress.provisional.as_ref().map(|(so_far, done)| provisional(so_far, *done))}
        </section>
    }
}

/// The estimated time that is left. None at the start of a read, which is slow and would give far
/// too long a time.
fn pace(
    &Progress {
        done, total, first, ..
    }: &Progress,
) -> Option<String> {
    const SECONDS_TO_SETTLE: f64 = 2.0;
    let (started, done_by_then) = first.filter(|&(_, then)| done > then)?;
    let seconds = (js_sys::Date::now() - started) / 1000.0;
    let speed = (done - done_by_then) as f64 / seconds;
    let left = (total.saturating_sub(done) as f64 / speed).ceil() as i64;
    (seconds > SECONDS_TO_SETTLE)
        .then(|| format!(" · {}/s · {} left", bytes(speed as u64), duration(left)))
}

fn provisional(Provisional { cluster, suspects }: &Provisional, done: u64) -> Html {
    html! {
        <div id="provisional" role="status">
            <h2>{format!("Provisional, from the first {}. The rest may overturn it", bytes(done))}</h2>
            <p>{cluster.join(" · ")}</p>
            if suspects.is_empty() {
                <p>{"No suspect so far."}</p>
            } else {
                <ul aria-label="Suspects so far">{for suspects.iter().map(|title| html!(<li>{title}</li>))}</ul>
            }
        </div>
    }
}

pub(crate) fn problem(failure: &Failure, act: &Callback<Action>) -> Html {
    html! {
        <div class="problem" role="alert">
            {Mark::Bad.icon()}
            <div>
                {for failure.problems.iter().map(|problem| html!(<p><b>{sentence(problem)}</b></p>))}
                <p>{sentence(&failure.advice)}</p>
            </div>
            <button class="small" onclick={act.reform(|_| Action::Dismiss)}>{"Dismiss"}</button>
        </div>
    }
}
