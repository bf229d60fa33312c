//! Progress, problems, and the choice among several clusters.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::{
    Action, Progress, Shown,
    widgets::{Mark, sentence},
};
use crate::{
    Failure,
    report::Choice,
    text::{time::duration, words::bytes},
};

pub(crate) fn cluster_picker(shown: &Shown, act: &Callback<Action>) -> Option<Html> {
    let clusters =
        Some(&shown.report.input.clusters).filter(|clusters| clusters.len() > 1 && shown.origin.has_files())?;
    let onchange = act.reform(|event: Event| {
        Action::Select(event.target_unchecked_into::<HtmlSelectElement>().value().parse().unwrap_or(1))
    });
    let option = |one: &Choice| {
        let label = format!("{}: {} ({})", one.headline, one.cluster.phrases().join(", "), one.source);
        html!(<option value={one.number.to_string()} selected={one.reported}>{label}</option>)
    };
    Some(html! {
        <label class="banner picker">{format!("The input holds {} gathers, which are never merged. Showing", clusters.len())}
            <select {onchange}>{for clusters.iter().map(option)}</select>
        </label>
    })
}

pub(crate) fn reading(progress: Progress, act: &Callback<Action>) -> Html {
    let Progress { done, total, started } = progress;
    let seconds = (js_sys::Date::now() - started) / 1000.0;
    let pace = (seconds > 0.5 && done > 0).then(|| {
        let speed = done as f64 / seconds;
        format!(
            " · {}/s · {} left",
            bytes(speed as u64),
            duration((total.saturating_sub(done) as f64 / speed).ceil() as i64)
        )
    });
    html! {
        <section class="reading">
            <h1>{"Reading, on this computer"}</h1>
            <progress aria-label="Bytes read" max={total.max(1).to_string()} value={done.to_string()} />
            <p>{format!("{} of {}", bytes(done), bytes(total))}{pace}</p>
            <button onclick={act.reform(|_| Action::Cancel)}>{"Cancel"}</button>
        </section>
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
