//! Above a log: its lines over time by level, to drag over, and its commonest messages, to keep or hide.

use crate::browser::location;
use model::text::{
    route::Route,
    time::duration,
    words::{agree, count, grouped},
};
use report::{
    answer::{Message, Overview},
    messages::{Question, Reply},
};
use yew::prelude::*;

use super::{
    ViewProps,
    axis::{Axis, selecting},
    reply::use_reply,
    zoom::{Gesture, use_gestures},
};

const HEIGHT: f64 = 44.0;
const LEVELS: [&str; 3] = ["info", "warning", "error"];

#[component]
pub(crate) fn LogOverview(ViewProps { shown, route }: &ViewProps) -> Html {
    let asked = ["at", "raw", "wrap"]
        .iter()
        .fold(route.clone(), |route, key| route.with(key, ""));
    let (reply, _) = use_reply(shown, Some(Question::LogOverview(asked)));
    let overview = match reply.as_deref() {
        Some(Reply::LogOverview(overview)) => overview,
        _ => &Overview::default(),
    };
    let axis = overview.from.map(|from| Axis {
        from,
        to: from.plus(overview.step * overview.bars.len() as i64),
    });
    let track = use_node_ref();
    let gestures = use_gestures(&track, {
        let route = route.clone();
        Callback::from(move |gesture| {
            if let Some((Gesture::Drag { start, end, .. }, axis)) = Some(gesture).zip(axis) {
                location::go(&selecting(
                    &route,
                    Axis {
                        from: axis.at(start.min(end)),
                        to: axis.at(start.max(end)),
                    },
                ));
            }
        })
    });
    let is_a_log = axis.is_some() || route.get("path").contains("log");
    // As one node: a varying number of siblings would make Yew draw the messages anew, folded.
    let chips: Html = [("keep", "Only"), ("hide", "Without")]
        .into_iter()
        .filter_map(|(key, word)| undo(route, key, word))
        .collect();
    html! {
        <div class="log-overview">
            if let Some(axis) = axis {
                <div class="histogram" ref={track} title="Drag to keep to a range" onpointerdown={gestures.down} onpointermove={gestures.moved}
                    onpointerleave={&gestures.up} onpointerup={&gestures.up} onpointercancel={gestures.cancel}>
                    {bars(overview, axis)}
                    {gestures.band.map(|(start, end)| html!(<span class="band" style={axis.style(axis.at(start), axis.at(end))} />))}
                </div>
            }
            if is_a_log {
                <details class="commonest">
                    <summary>{"Commonest messages"}</summary>
                    <ul>{for overview.messages.iter().map(|one| message(one, route))}</ul>
                </details>
            }
            {chips}
        </div>
    }
}

fn bars(overview: &Overview, axis: Axis) -> Html {
    let peak = overview
        .bars
        .iter()
        .map(|bar| bar.iter().sum::<u32>())
        .max()
        .unwrap_or(0);
    // One error among thousands of lines must still show, so the worst level is at the bottom and drawn last.
    let path = |level: usize| {
        let bar = |(at, bar): (usize, &[u32; 3])| {
            let height =
                (HEIGHT * f64::from(bar[level..].iter().sum::<u32>()) / f64::from(peak)).max(2.5);
            (bar[level] > 0).then(|| format!("M{at} {HEIGHT}v-{height:.1}h.88V{HEIGHT}z"))
        };
        html!(<path class={LEVELS[level]} d={overview.bars.iter().enumerate().filter_map(bar).collect::<String>()} />)
    };
    let totals = [0, 1, 2].map(|level| {
        overview
            .bars
            .iter()
            .map(|bar| bar[level] as usize)
            .sum::<usize>()
    });
    let words = format!(
        "{}, {}; at most {} {} in {}",
        count(totals[2], "error"),
        count(totals[1], "warning"),
        grouped(peak),
        agree(peak as usize, "line", "lines"),
        duration(overview.step)
    );
    html! {
        <>
            <svg viewBox={format!("0 0 {} {HEIGHT}", overview.bars.len())} preserveAspectRatio="none" role="img" aria-label={words.clone()}>
                {for (0..LEVELS.len()).map(path)}
            </svg>
            <small><span>{axis.from.tabular()}</span><span>{words}</span><span>{axis.to.tabular()}</span></small>
        </>
    }
}

fn message(message: &Message, route: &Route) -> Html {
    let with = |key: &str| {
        route
            .with("line", "")
            .with(
                key,
                format!("{},{}", route.get(key), message.key).trim_start_matches(','),
            )
            .href()
    };
    html! {
        <li class={LEVELS[message.level.min(2)]}>
            <span class="number">{grouped(message.count)}</span>
            <a href={with("keep")}>{"Keep"}</a><a href={with("hide")}>{"Hide"}</a>
            <code title={message.example.clone()}>{&message.example}</code>
        </li>
    }
}

fn undo(route: &Route, key: &str, word: &str) -> Option<Html> {
    let messages = count(route.get(key).split(',').count(), "message");
    route.has(key).then(
        || html!(<p class="chip">{format!("{word} {messages} ")}<a href={route.with(key, "").href()}>{"Undo"}</a></p>),
    )
}
