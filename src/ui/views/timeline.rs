//! The timeline's frame: zoom, pan, and the range whose events are listed.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use super::{
    ViewProps,
    axis::{Axis, selecting},
    controls::{Field, segments},
    lanes::{Lanes, class},
    sheet::Sheet,
    widgets::{bring_into_sight, empty, moment},
};
use crate::{
    report::SpanState,
    text::{
        route::Route,
        time::{DAY, HOUR, MINUTE, Time},
    },
    ui::browser::location,
};

/// A drag shorter than this share of the width is a click.
const LEAST_DRAG: f64 = 0.004;

#[component]
pub(crate) fn Timeline(props: &ViewProps) -> Html {
    let timeline = &props.shown.report.timeline;
    match timeline.from.zip(timeline.to).filter(|(first, last)| first <= last) {
        Some((first, last)) => {
            html!(<Chart view={props.clone()} whole={Axis { from: first.min(last.plus(-MINUTE)), to: last }} />)
        }
        None => html! {
            <section id="timeline" class="panel">
                <h2>{"Timeline"}</h2>
                {empty("The input has no conditions with times. Add the output of `oc get clusteroperators -o json`.")}
            </section>
        },
    }
}

#[derive(PartialEq, Properties)]
struct ChartProps {
    view: ViewProps,
    whole: Axis,
}

fn range(route: &Route, [start, end]: [&str; 2]) -> Option<Axis> {
    route.time(start).zip(route.time(end)).filter(|(from, to)| from < to).map(|(from, to)| Axis { from, to })
}

fn showing(route: &Route, axis: Axis, whole: Axis) -> Route {
    let text = |time: Time| if axis == whole { String::new() } else { time.to_string() };
    route.with("from", text(axis.from)).with("to", text(axis.to))
}

/// How far along the axis the pointer is.
fn share(track: &NodeRef, event: &MouseEvent) -> f64 {
    track
        .cast::<Element>()
        .map(|track| track.get_bounding_client_rect())
        .map_or(0.0, |area| (f64::from(event.client_x()) - area.left()) / area.width().max(1.0))
}

#[component]
fn Chart(ChartProps { view, whole }: &ChartProps) -> Html {
    let (route, whole) = (&view.route, *whole);
    let (axis, selection) = (range(route, ["from", "to"]).unwrap_or(whole), range(route, ["start", "end"]));
    let (chart, track, drag, has_dragged) =
        (use_node_ref(), use_node_ref(), use_state(|| None::<(f64, f64)>), use_mut_ref(|| false));
    use_effect_with((route.clone(), whole), {
        let (chart, track) = (chart.clone(), track.clone());
        move |(route, _): &(Route, Axis)| {
            let route = route.clone();
            // Yew's own listener is on the body, where a wheel cannot be kept from zooming the page.
            let listener = chart.cast::<Element>().map(|chart| {
                EventListener::new_with_options(
                    &chart,
                    "wheel",
                    EventListenerOptions::enable_prevent_default(),
                    move |event| {
                        let wheel: &WheelEvent = event.unchecked_ref();
                        if wheel.ctrl_key() || wheel.meta_key() {
                            event.prevent_default();
                            location::replace(&showing(
                                &route,
                                axis.zoomed(
                                    if wheel.delta_y() < 0.0 { 0.8 } else { 1.25 },
                                    share(&track, wheel).clamp(0.0, 1.0),
                                    whole,
                                ),
                                whole,
                            ));
                        }
                    },
                )
            });
            move || drop(listener)
        }
    });
    let onmousedown = {
        let (drag, track, has_dragged) = (drag.clone(), track.clone(), has_dragged.clone());
        move |event: MouseEvent| {
            has_dragged.replace(false);
            let at = share(&track, &event);
            drag.set((event.button() == 0 && at >= 0.0).then_some((at, at)));
        }
    };
    let onmousemove = {
        let (drag, track) = (drag.clone(), track.clone());
        move |event: MouseEvent| {
            drag.iter().for_each(|&(start, _)| drag.set(Some((start, share(&track, &event).clamp(0.0, 1.0)))))
        }
    };
    let onmouseup = {
        let (drag, route, has_dragged) = (drag.clone(), route.clone(), has_dragged.clone());
        Callback::from(move |event: MouseEvent| {
            if let Some((start, end)) = drag.filter(|(start, end)| (end - start).abs() > LEAST_DRAG) {
                has_dragged.replace(true);
                let selected = Axis { from: axis.at(start.min(end)), to: axis.at(start.max(end)).plus(1) };
                location::go(&if event.shift_key() {
                    showing(&route, axis.panned(start - end, whole), whole)
                } else {
                    selecting(&route, selected)
                });
            }
            if drag.is_some() {
                drag.set(None);
            }
        })
    };
    let onkeydown = {
        let route = route.clone();
        move |event: KeyboardEvent| {
            let moved = match &*event.key() {
                _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return,
                "+" | "=" => axis.zoomed(0.5, 0.5, whole),
                "-" => axis.zoomed(2.0, 0.5, whole),
                "ArrowLeft" => axis.panned(-0.25, whole),
                "ArrowRight" => axis.panned(0.25, whole),
                "0" => whole,
                _ => return,
            };
            event.prevent_default();
            location::replace(&showing(&route, moved, whole));
        }
    };
    let lists_events = view.shown.origin.has_files();
    use_effect_with(selection, |selection| selection.iter().for_each(|_| bring_into_sight("range")));
    let band = drag
        .map(|(start, end)| Axis { from: axis.at(start.min(end)), to: axis.at(start.max(end)) })
        .filter(|band| band.length() > 0)
        .or(selection);
    let period = format!("{} to {} UTC", moment(Some(axis.from)), moment(Some(axis.to)));
    let hint = lists_events.then_some(". Drag over a range to see what happened in it.");
    let events_in = |range: Axis| route.with("view", "moment").with("from", range.from).with("to", range.to);
    html! {
        <>
            <section id="timeline" class="panel">
                <h2>{"Timeline"}<span>{period}{hint}</span></h2>
                <div class="controls">
                    {legend()}
                    {controls(route, axis, whole)}
                </div>
                if route.has("order") { <small>{"Being unavailable while it first came up does not count as a failure."}</small> }
                <div ref={chart} class="timeline" tabindex="0" role="group" aria-label="Timeline. Plus and minus zoom, and the arrows pan"
                    {onkeydown} {onmousedown} {onmousemove} onmouseleave={&onmouseup} {onmouseup}
                    onclick={move |event: MouseEvent| if has_dragged.take() { event.prevent_default() }}>
                    <div class="row axis"><span /><div class="track" ref={track}>
                        {for axis.ticks().map(|(time, label)| html!(<span style={format!("left:{:.3}%", axis.percent(time))}>{label}</span>))}
                    </div></div>
                    <Lanes view={view.clone()} {axis} />
                    <div class="overlay">{band.map(|band| html!(<span class="band" style={axis.style(band.from, band.to)} />))}</div>
                </div>
                if lists_events {
                    <div class="filters" id="range">
                        <Field route={route.clone()} name="start" label="Range from (UTC)" waits_for_enter=true />
                        <Field route={route.clone()} name="end" label="Range to (UTC)" waits_for_enter=true />
                        if let Some(selection) = selection {
                            <a href={showing(route, selection.zoomed(1.5, 0.5, whole), whole).href()}>{"Zoom to it"}</a>
                            <a href={route.with("start", "").with("end", "").href()}>{"Clear"}</a>
                        }
                    </div>
                }
            </section>
            if let Some(selection) = selection.filter(|_| lists_events) {
                <Sheet shown={view.shown.clone()} route={route.clone()} asked={events_in(selection)} />
            }
        </>
    }
}

fn legend() -> Html {
    let states = [SpanState::Unavailable, SpanState::Degraded, SpanState::Progressing, SpanState::Unknown];
    let key = |name: &'static str| html!(<li><span class={classes!("swatch", name)} />{name}</li>);
    html!(<ul class="legend">{for states.map(class).map(key)}{key("fine")}</ul>)
}

fn controls(route: &Route, axis: Axis, whole: Axis) -> Html {
    let last = [("Last week", 7 * DAY), ("Last day", DAY), ("Last hour", HOUR)]
        .into_iter()
        .filter(|(_, length)| *length < whole.length());
    let ranges = std::iter::once(("All", whole))
        .chain(last.map(|(label, length)| (label, Axis { from: whole.to.plus(-length), to: whole.to })));
    let moves = [
        ("Earlier", axis.panned(-0.5, whole)),
        ("Zoom in", axis.zoomed(0.5, 0.5, whole)),
        ("Zoom out", axis.zoomed(2.0, 0.5, whole)),
        ("Later", axis.panned(0.5, whole)),
    ];
    let links = ranges.map(|(label, to)| (label, to, to == axis)).chain(moves.map(|(label, to)| (label, to, false)));
    let orders = [("Failing now", ""), ("First failure", "first")]
        .map(|(label, order)| (label, route.with("order", order), route.get("order") == order));
    let links = links.map(|(label, to, is_current)| (label, showing(route, to, whole), is_current));
    html!(<div class="actions">{segments("Order", orders)}{segments("Time range", links)}</div>)
}
