//! Draws a cell's meter or chart.

use model::text::{
    time::{DAY, MINUTE, Seconds, Time, duration},
    words::grouped,
};
use report::figure::{Figure, Stop};
use yew::prelude::*;

use super::widgets::Mark;

const HEIGHT: f64 = 30.0;
/// The percentage from which a meter warns that little is left.
const NEARLY_ALL: u64 = 85;

pub(crate) fn figure(figure: &Figure) -> Html {
    match figure {
        Figure::Meter(share) => html! {
            <span class={classes!("meter", (*share >= NEARLY_ALL).then_some("high"))} aria-hidden="true">
                <span style={format!("width:{}%", share.min(&100))} />
            </span>
        },
        Figure::Chain(stops) => html!(<ol class="stops">{for stops.iter().map(stop)}</ol>),
        Figure::Spark(counts) => spark(counts),
        Figure::Bars {
            from,
            step,
            counts,
            scale,
        } => bars(*from, *step, counts, *scale),
    }
}

/// Draws a sparkline as a single SVG path, since a table has hundreds.
fn spark(counts: &[u64]) -> Html {
    let peak = counts.iter().copied().max().unwrap_or(0).max(1) as f64;
    let bar = |(at, count): (usize, &u64)| {
        (*count > 0).then(|| {
            format!(
                "M{at} 14v-{:.0}h1V14z",
                (14.0 * *count as f64 / peak).max(3.0)
            )
        })
    };
    html! {
        <svg class="spark" viewBox={format!("0 0 {} 14", counts.len().max(1))} preserveAspectRatio="none" aria-hidden="true">
            <path d={counts.iter().enumerate().filter_map(bar).collect::<String>()} />
        </svg>
    }
}

fn stop(stop: &Stop) -> Html {
    let mark = if stop.is_fine { Mark::Good } else { Mark::Bad };
    html! {
        <li>
            <a class={classes!("box", (!stop.is_fine).then_some("bad"))} href={stop.link.href()}>
                {mark.icon()}<span><b>{&stop.name}</b><small>{&stop.kind}</small></span>
            </a>
        </li>
    }
}

fn bars(from: Time, step: Seconds, counts: &[u64], full: u64) -> Html {
    let (peak, length) = (
        counts.iter().copied().max().unwrap_or(0),
        step * counts.len() as Seconds,
    );
    let clock = |time: Time| {
        time.tabular()
            .get(if length < DAY { 11..16 } else { 5..16 })
            .unwrap_or_default()
            .to_owned()
    };
    let bar = |(index, count): (usize, &u64)| {
        let height = (HEIGHT * *count as f64 / peak.max(full).max(1) as f64).max(1.5);
        html! {
            <rect x={index.to_string()} y={format!("{:.1}", HEIGHT - height)} width="0.85" height={format!("{height:.1}")}>
                <title>{format!("{}: {}", clock(from.plus(step * index as Seconds)), grouped(*count))}</title>
            </rect>
        }
    };
    let scale = format!(
        "at most {} in {}",
        grouped(peak),
        if step == MINUTE {
            "a minute".to_owned()
        } else {
            duration(step)
        }
    );
    html! {
        <span class="bars">
            <svg viewBox={format!("0 0 {} {HEIGHT}", counts.len().max(1))} preserveAspectRatio="none" role="img" aria-label={scale.clone()}>
                {for counts.iter().enumerate().filter(|(_, count)| **count > 0).map(bar)}
            </svg>
            <small><span>{clock(from)}</span><span>{scale}</span><span>{clock(from.plus(length))}</span></small>
        </span>
    }
}
