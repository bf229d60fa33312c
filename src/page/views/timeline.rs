//! The timeline's frame: zoom, pan, and the range whose events are listed.

use crate::browser::location;
use gloo::events::{EventListener, EventListenerOptions};
use model::text::{
    route::Route,
    time::{HOUR, MINUTE, Seconds},
};
use report::SpanState;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use super::{
    ViewProps,
    axis::{Axis, selecting},
    controls::segments,
    lanes::{Lanes, class},
    sheet::Sheet,
    widgets::{empty, moment},
    zoom::{Gesture, share, use_gestures},
};

/// The longest range whose events are listed, since that means reading every log of that time.
const LONGEST_LISTED: Seconds = 3 * HOUR;

#[component]
pub(crate) fn Timeline(props: &ViewProps) -> Html {
    let timeline = &props.shown.report.timeline;
    match timeline
        .from
        .zip(timeline.to)
        .filter(|(first, last)| first <= last)
    {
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

fn showing(route: &Route, axis: Axis, whole: Axis) -> Route {
    let route = selecting(route, axis);
    if axis == whole {
        route.with("from", "").with("to", "")
    } else {
        route
    }
}

/// Over the lanes a bare wheel must scroll the page. A pinch on a touchpad comes as the wheel with Ctrl.
fn wheel_listener(
    chart: &NodeRef,
    zoom: impl Fn(f64, &WheelEvent) + 'static,
) -> Option<EventListener> {
    let on_wheel = move |event: &Event| {
        let wheel: &WheelEvent = event.unchecked_ref();
        let is_on_axis = wheel
            .target_dyn_into::<Element>()
            .is_some_and(|target| target.closest(".axis").is_ok_and(|axis| axis.is_some()));
        if wheel.ctrl_key() || wheel.meta_key() || is_on_axis {
            event.prevent_default();
            zoom(if wheel.delta_y() < 0.0 { 0.8 } else { 1.25 }, wheel);
        }
    };
    // Yew's own listener is on the body, where a wheel cannot be kept from zooming the page.
    Some(EventListener::new_with_options(
        &chart.cast::<Element>()?.into(),
        "wheel",
        EventListenerOptions::enable_prevent_default(),
        on_wheel,
    ))
}

#[component]
fn Chart(ChartProps { view, whole }: &ChartProps) -> Html {
    let (route, whole, now) = (&view.route, *whole, view.shown.report.cluster.gathered);
    let (from, to) = route.range_near(now);
    let axis = Some(Axis {
        from: from.unwrap_or(whole.from),
        to: to.unwrap_or(whole.to),
    })
    .filter(|axis| axis.length() > 0)
    .unwrap_or(whole);
    // Addresses from earlier releases give the listed range apart, as `start` and `end`.
    let marked = route
        .time("start")
        .zip(route.time("end"))
        .filter(|(from, to)| from < to)
        .map(|(from, to)| Axis { from, to });
    let listed = marked.or(Some(axis)
        .filter(|axis| (from.is_some() || to.is_some()) && axis.length() <= LONGEST_LISTED));
    let (chart, track) = (use_node_ref(), use_node_ref());
    use_effect_with((route.clone(), whole), {
        let (chart, track) = (chart.clone(), track.clone());
        move |(route, _): &(Route, Axis)| {
            let route = route.clone();
            let listener = wheel_listener(&chart, move |factor, wheel| {
                location::replace(&showing(
                    &route,
                    axis.zoomed(factor, share(&track, wheel).clamp(0.0, 1.0), whole),
                    whole,
                ));
            });
            move || drop(listener)
        }
    });
    let gestures = use_gestures(&track, {
        let route = route.clone();
        Callback::from(move |gesture| {
            let next = match gesture {
                Gesture::Drag {
                    start,
                    end,
                    has_shift: true,
                } => axis.panned(start - end, whole),
                Gesture::Drag { start, end, .. } => Axis {
                    from: axis.at(start.min(end)),
                    to: axis.at(start.max(end)).plus(1),
                },
                Gesture::Pinch { factor, middle } => axis.zoomed(factor, middle, whole),
            };
            location::go(&showing(&route, next, whole));
        })
    });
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
    let lists_events = view.shown.origin.has_files() && route.get("view") != "share";
    let band = gestures
        .band
        .map(|(start, end)| Axis {
            from: axis.at(start),
            to: axis.at(end),
        })
        .or(marked);
    let period = format!(
        "{} to {} UTC",
        moment(Some(axis.from)),
        moment(Some(axis.to))
    );
    let listed_events = if lists_events { listed } else { None };
    let hint = (lists_events && listed.is_none())
        .then_some(". Drag over up to three hours to see what happened in them.");
    let events_in = |range: Axis| {
        route
            .with("view", "moment")
            .with("from", range.from)
            .with("to", range.to)
    };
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
                    {onkeydown} onpointerdown={gestures.down} onpointermove={gestures.moved} onpointerleave={&gestures.up} onpointerup={&gestures.up}
                    onpointercancel={gestures.cancel} onclick={gestures.click}>
                    <div class="row axis"><span /><div class="track" ref={track}>
                        {for axis.ticks().map(|(time, label)| html!(<span style={format!("left:{:.3}%", axis.percent(time))}>{label}</span>))}
                    </div></div>
                    <Lanes view={view.clone()} {axis} />
                    <div class="overlay">{band.map(|band| html!(<span class="band" style={axis.style(band.from, band.to)} />))}</div>
                </div>
            </section>
            if let Some(range) = listed_events {
                <Sheet shown={view.shown.clone()} route={route.clone()} asked={events_in(range)} />
            }
        </>
    }
}

fn legend() -> Html {
    let states = [
        SpanState::Unavailable,
        SpanState::Degraded,
        SpanState::Progressing,
        SpanState::Unknown,
    ];
    let key = |name: &'static str| html!(<li><span class={classes!("swatch", name)} />{name}</li>);
    html!(<ul class="legend">{for states.map(class).map(key)}{key("fine")}</ul>)
}

fn controls(route: &Route, axis: Axis, whole: Axis) -> Html {
    let moves = [
        ("All", whole),
        ("Earlier", axis.panned(-0.5, whole)),
        ("Zoom in", axis.zoomed(0.5, 0.5, whole)),
        ("Zoom out", axis.zoomed(2.0, 0.5, whole)),
        ("Later", axis.panned(0.5, whole)),
    ];
    let orders = [("Failing now", ""), ("First failure", "first")].map(|(label, order)| {
        (
            label,
            route.with("order", order),
            route.get("order") == order,
        )
    });
    let links = moves.map(|(label, to)| (label, showing(route, to, whole), false));
    html!(<div class="actions">{segments("Order", orders)}{segments("Zoom", links)}</div>)
}
