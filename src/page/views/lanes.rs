//! The timeline's lanes: root causes, versions, hosts and restarts, and then one for each operator.

use model::{
    Order, TransitionSource,
    text::{
        route::Route,
        time::{MINUTE, Time, duration},
        words::count,
    },
};
use report::{Lane, Moment, Severity, Span, SpanState, Track, notes::Pin, wording::short_path};
use yew::prelude::*;

use super::{
    NotesContext, Origin, ViewProps,
    axis::{Axis, selecting},
    widgets::{Mark, moment},
};

/// The most spans that are drawn in a lane. An operator that flaps for weeks has more than the lane
/// has pixels.
const MOST_SPANS: usize = 300;
/// Moments closer than this percentage of the width are one mark.
const MARK_WIDTH: f64 = 0.8;

#[derive(PartialEq, Properties)]
pub(crate) struct LanesProps {
    pub view: ViewProps,
    pub axis: Axis,
}

#[component]
pub(crate) fn Lanes(props: &LanesProps) -> Html {
    let report = &props.view.shown.report;
    let mut lanes: Vec<&Lane> = report
        .timeline
        .lanes
        .iter()
        .filter(|lane| says_something(lane) || props.view.route.get("operator") == lane.operator)
        .collect();
    if props.view.route.has("order") {
        lanes.order_by_key(|lane| (first_failure(lane).is_none(), first_failure(lane)));
    }
    let (route, case) = (&props.view.route, use_context::<NotesContext>());
    let is_quiet = |lane: &&Lane| {
        first_failure(lane).is_none()
            && lane.recovered.is_none()
            && lane.now != Some(SpanState::Unknown)
            && route.get("operator") != lane.operator
    };
    let (quiet, lanes): (Vec<&Lane>, Vec<&Lane>) = lanes.into_iter().partition(is_quiet);
    let pins = match &case {
        Some(case) if props.view.shown.origin != Origin::Link => &case.notes.pins,
        _ => &report.notes.pins,
    };
    html! {
        <>
            {props.began("Causes", true)}
            {props.began("Symptoms", false)}
            {props.incidents()}
            {props.pins(pins)}
            {for report.timeline.tracks.iter().map(|track| props.track(track))}
            {for lanes.into_iter().map(|lane| props.lane(lane))}
            <QuietLanes number={quiet.len()} busy={props.busy(&quiet)}>
                {for quiet.iter().map(|lane| props.lane(lane))}
            </QuietLanes>
        </>
    }
}

#[derive(PartialEq, Properties)]
struct QuietProps {
    number: usize,
    /// When any of them was progressing.
    busy: Html,
    children: Html,
}

/// The operators that show no failure, as one row that unfolds.
#[component]
fn QuietLanes(props: &QuietProps) -> Html {
    let is_open = use_state(|| false);
    let (shows_each, label) = (
        *is_open || props.number < 2,
        format!("{} show no failure", count(props.number, "operator")),
    );
    html! {
        <>
            if props.number > 1 {
                <div class="row quiet">
                    <span class="name">
                        {Mark::Good.icon()}
                        <button class="as-link" aria-expanded={is_open.to_string()} onclick={move |_| is_open.set(!*is_open)}>{label}</button>
                    </span>
                    <div class="track">{props.busy.clone()}</div>
                </div>
            }
            if shows_each { {props.children.clone()} }
        </>
    }
}

pub(crate) fn class(state: SpanState) -> &'static str {
    match state {
        SpanState::Unavailable => "unavailable",
        SpanState::Degraded => "degraded",
        SpanState::Progressing => "progressing",
        SpanState::Unknown => "unknown",
    }
}

/// An operator that only a log mentions may have nothing but stretches of which nothing is known.
fn says_something(lane: &Lane) -> bool {
    lane.now != Some(SpanState::Unknown)
        || lane
            .spans
            .iter()
            .any(|span| span.state != SpanState::Unknown)
}

/// Being unavailable while it first comes up is no failure.
fn first_failure(lane: &Lane) -> Option<Time> {
    let is_failing_now = lane.now.is_some_and(SpanState::is_failure);
    let is_coming_up = |span: &Span| {
        span.state == SpanState::Unavailable
            && !is_failing_now
            && lane
                .known_from
                .is_some_and(|start| span.from.since(start) < MINUTE)
    };
    lane.spans
        .iter()
        .filter(|span| span.state.is_failure() && !is_coming_up(span))
        .map(|span| span.from)
        .min()
}

/// A lane that is no operator's.
fn row_of_marks(name: &str, marks: impl IntoIterator<Item = Html>) -> Html {
    html! {
        <div class="row other">
            <span class="name"><span>{name}</span></span>
            <div class="track">{for marks}</div>
        </div>
    }
}

impl LanesProps {
    fn has_files(&self) -> bool {
        self.view.shown.origin.has_files()
    }

    /// Something on a lane, with a tip. The first line of the tip is its name.
    fn item(
        &self,
        classes: Classes,
        (from, to): (Time, Time),
        link: Option<Route>,
        [name, when, text, source]: [String; 4],
    ) -> Html {
        let side = if self.axis.percent(from) > 45.0 {
            "leftward"
        } else {
            "rightward"
        };
        let (href, role) = (
            link.as_ref().map(Route::href),
            link.is_none().then_some("img"),
        );
        html! {
            <a class={classes!("span", classes)} style={self.axis.style(from, to)} {href} {role}
                tabindex="0" draggable="false" aria-label={format!("{name}, {when}")}>
                <span class={classes!("tip", side)} role="tooltip"><b>{name}</b><small>{when}</small><span>{text}</span><small>{source}</small></span>
            </a>
        }
    }

    fn evidence(&self, path: &str, line: u32) -> Option<Route> {
        self.has_files().then(|| Route::file(path, line))
    }

    fn busy(&self, lanes: &[&Lane]) -> Html {
        let spans = lanes
            .iter()
            .flat_map(|lane| &lane.spans)
            .filter(|span| span.state == SpanState::Progressing);
        let visible = spans
            .filter(|span| span.to >= self.axis.from && span.from <= self.axis.to)
            .take(MOST_SPANS);
        visible.map(|span| html!(<span class="span progressing progressing-row" style={self.axis.style(span.from, span.to)} />)).collect()
    }

    fn pins(&self, pins: &[Pin]) -> Option<Html> {
        let mark = |pin: &Pin| {
            let (from, to) = pin
                .time
                .map(|time| (time, pin.until.unwrap_or(time)))
                .filter(|(from, to)| *to >= self.axis.from && *from <= self.axis.to)?;
            let tip = [
                format!("Pinned: {}", pin.text),
                from.spoken(),
                pin.note.clone(),
                pin.source(),
            ];
            let class = classes!(if from == to { "moment" } else { "lasting" }, "pinned");
            Some(self.item(
                class,
                (from, to),
                self.has_files().then(|| pin.place.clone()),
                tip,
            ))
        };
        let marks: Vec<Html> = pins.iter().filter_map(mark).collect();
        (!marks.is_empty()).then(|| row_of_marks("Pins", marks))
    }

    fn incidents(&self) -> Option<Html> {
        let mark = |incident: &report::Finding| {
            let (from, to) = incident
                .since
                .zip(incident.until)
                .filter(|(from, to)| *to >= self.axis.from && *from <= self.axis.to)?;
            let link = self
                .has_files()
                .then(|| selecting(&Route::view("why"), Axis { from, to }));
            let tip = [
                incident.title.clone(),
                incident.period()?,
                incident.summary.clone(),
                String::new(),
            ];
            Some(self.item(classes!("lasting", "wrong"), (from, to), link, tip))
        };
        let marks: Vec<Html> = self
            .view
            .shown
            .report
            .incidents()
            .filter_map(mark)
            .collect();
        (!marks.is_empty()).then(|| row_of_marks(report::INCIDENTS, marks))
    }

    fn began(&self, name: &str, of_roots: bool) -> Option<Html> {
        let alarms = self
            .view
            .shown
            .report
            .findings
            .iter()
            .filter(|finding| finding.severity != Severity::Info);
        let roots = alarms.filter(|finding| finding.is_root_cause() == of_roots);
        let marks: Vec<Html> = roots
            .filter_map(|root| {
                let since = root.since.filter(|since| {
                    *since <= self.axis.to
                        && (*since >= self.axis.from || !self.view.route.has("from"))
                })?;
                let link = self
                    .has_files()
                    .then(|| Route::view("verdict").with("finding", &root.id));
                Some(self.item(
                    classes!("began", (!of_roots).then_some("symptom")),
                    (since, since),
                    link,
                    [
                        root.title.clone(),
                        format!("Began {}", since.spoken()),
                        String::new(),
                        String::new(),
                    ],
                ))
            })
            .collect();
        (!marks.is_empty()).then(|| row_of_marks(name, marks))
    }

    fn track(&self, track: &Track) -> Html {
        let axis = self.axis;
        let visible: Vec<&Moment> = track
            .moments
            .iter()
            .filter(|one| one.until.unwrap_or(one.time) >= axis.from && one.time <= axis.to)
            .collect();
        let slot = |one: &Moment| (axis.percent(one.time) / MARK_WIDTH) as usize;
        let mark = |near: &[&Moment]| {
            let one = near.iter().find(|one| one.is_bad).unwrap_or(&near[0]);
            let more = if near.len() > 1 {
                format!(
                    "And {} more around then. Zoom in to tell them apart.",
                    near.len() - 1
                )
            } else {
                String::new()
            };
            let when = format!(
                "{}{} UTC",
                moment(Some(one.time)),
                one.until
                    .map(|until| format!(" to {}", moment(Some(until))))
                    .unwrap_or_default()
            );
            let classes = classes!(
                if one.until.is_some() {
                    "lasting"
                } else {
                    "moment"
                },
                one.is_bad.then_some("wrong")
            );
            self.item(
                classes,
                (one.time, one.until.unwrap_or(one.time)),
                self.evidence(&one.path, one.line),
                [
                    one.text.clone(),
                    when,
                    more,
                    format!("{}:{}", short_path(&one.path), one.line),
                ],
            )
        };
        let name = format!(
            "{}{}",
            track.name,
            if track.left_out > 0 {
                format!(" ({} older left out)", track.left_out)
            } else {
                String::new()
            }
        );
        row_of_marks(&name, visible.chunk_by(|a, b| slot(a) == slot(b)).map(mark))
    }

    fn lane(&self, lane: &Lane) -> Html {
        let (axis, route) = (self.axis, &self.view.route);
        let mark = match lane.now {
            Some(SpanState::Unavailable) => Mark::Bad,
            Some(SpanState::Degraded) => Mark::Waiting,
            Some(SpanState::Unknown) => Mark::Unknown,
            _ => Mark::Good,
        };
        let mut visible: Vec<&Span> = lane
            .spans
            .iter()
            .filter(|span| span.to >= axis.from && span.from <= axis.to)
            .collect();
        visible.drain(..visible.len().saturating_sub(MOST_SPANS));
        // A stretch whose spans are left out must not pass for a quiet one.
        let known_from = if visible.len() == MOST_SPANS {
            visible[0].from
        } else {
            lane.known_from.unwrap_or(axis.to)
        };
        let that_minute = |time: Time| {
            let minute = selecting(
                route,
                Axis {
                    from: time.plus(-MINUTE / 2),
                    to: time.plus(MINUTE / 2),
                },
            );
            let label = format!(
                "{} first failed at {}: show that minute",
                lane.operator,
                moment(Some(time))
            );
            html!(<a class="first" href={minute.href()} aria-label={label.clone()} title={label}>{moment(Some(time)).get(11..).unwrap_or_default()}</a>)
        };
        html! {
            <div class={classes!("row", (route.get("operator") == lane.operator).then_some("selected"))}>
                <span class="name">
                    {mark.icon()}
                    if self.has_files() {
                        <a href={Route::object("ClusterOperator", "", &lane.operator).href()} title={lane.operator.clone()}>{&lane.operator}</a>
                        {first_failure(lane).map(that_minute)}
                    } else { <span title={lane.operator.clone()}>{&lane.operator}</span> }
                </span>
                <div class="track">
                    <span class="span unknown unrecorded" style={axis.style(axis.from, known_from)} title="No source covers this stretch" />
                    <span class="span fine" style={axis.style(known_from, axis.to)} />
                    {for visible.into_iter().map(|one| self.span(&lane.operator, one))}
                </div>
            </div>
        }
    }

    fn span(&self, operator: &str, span: &Span) -> Html {
        let source = match span.source {
            TransitionSource::Status => "its condition",
            TransitionSource::Insights => "an older Insights archive",
            TransitionSource::Interval => "CI's intervals",
            TransitionSource::Event => "an event",
            TransitionSource::Log => "a log",
        };
        let state = if span.state == SpanState::Unknown {
            format!("{} unknown", span.condition)
        } else {
            class(span.state).to_owned()
        };
        let place = if span.path.is_empty() {
            String::new()
        } else {
            format!(": {}:{}", short_path(&span.path), span.line)
        };
        let row = ["Degraded", "Progressing"]
            .into_iter()
            .find(|name| *name == span.condition)
            .unwrap_or("Available")
            .to_ascii_lowercase()
            + "-row";
        let tip = [
            format!(
                "{operator}: {state} for {}",
                duration(span.to.since(span.from))
            ),
            format!(
                "{} to {} UTC",
                moment(Some(span.from)),
                moment(Some(span.to))
            ),
            span.message.clone(),
            format!("From {source}{place}"),
        ];
        self.item(
            classes!(class(span.state), row),
            (span.from, span.to),
            self.evidence(&span.path, span.line),
            tip,
        )
    }
}
