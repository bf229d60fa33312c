//! Many runs by their causes.

use std::rc::Rc;

use model::text::{route::Route, words::count};
use report::{
    messages::{Grouped, StandIns},
    runs::{Cause, Grouping, RunRow, Standing},
};
use yew::prelude::*;

use super::{
    Action,
    controls::{choice, paged},
    share::stand_in_switch,
    widgets::{Mark, empty, moment},
};

/// The label of each download, and the ending of its file.
const FORMS: [(&str, &str); 4] = [
    ("Markdown", "md"),
    ("Plain text", "txt"),
    ("CSV", "csv"),
    ("JSON", "json"),
];
const RUNS_A_PAGE: usize = 100;
/// With more causes than this, the table lists a run's causes in one cell.
const MOST_COLUMNS: usize = 12;
const MOST_CAUSES: usize = 100;

#[derive(Clone)]
pub(crate) struct Runs(pub Rc<Grouped>);

/// Compares by identity, since a grouping never changes and comparing one in full is slow.
impl PartialEq for Runs {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Runs {
    pub(crate) fn way_back(&self) -> Html {
        html!(<p class="banner"><a href={Route::view("runs").href()}>{format!("Back to all {}", count(self.0.grouping.runs.len(), "run"))}</a></p>)
    }

    pub(crate) fn view(&self, route: &Route, stand_ins: &StandIns, act: &Callback<Action>) -> Html {
        let grouping = &self.0.grouping;
        let download = |(label, ending): (&'static str, &'static str)| html!(<button onclick={act.reform(move |_| Action::SaveRuns(ending))}>{label}</button>);
        html! {
            <section class="panel" id="runs" aria-busy="false">
                <h1>{grouping.headline()}</h1>
                <div class="filters">
                    <small>{"Download as"}</small>
                    {for FORMS.map(download)}
                    {stand_in_switch(stand_ins, act)}
                    <button class="apart" onclick={act.reform(|_| Action::Close)}>{"Close"}</button>
                </div>
                <ol class="run-causes">{for grouping.causes.iter().take(MOST_CAUSES).zip(1..).map(|(one, number)| cause(one, number, grouping, act))}</ol>
                if grouping.causes.len() > MOST_CAUSES { {empty(&format!("{} more are in the downloads.", grouping.causes.len() - MOST_CAUSES))} }
                {matrix(grouping, route, act)}
            </section>
        }
    }
}

fn opener(name: &str, act: &Callback<Action>) -> Html {
    let action = Action::OpenRun(name.to_owned());
    html!(<button class="as-link" onclick={act.reform(move |_| action.clone())}>{name}</button>)
}

fn cause(cause: &Cause, number: usize, grouping: &Grouping, act: &Callback<Action>) -> Html {
    html! {
        <li>
            <h2><span class="cause-number">{number}</span>{&cause.title}</h2>
            <p class="share-of-runs">
                <progress value={cause.runs.len().to_string()} max={grouping.runs.len().to_string()} aria-label="Share of all runs" />
                <a href={Route::view("runs").with("cause", number).href()}>{count(cause.runs.len(), "run")}</a>
                if let Some(seen) = cause.seen() { <small>{seen}</small> }
            </p>
            {for cause.in_common.iter().map(|phrase| html!(<p>{format!("All have {phrase}.")}</p>))}
            <p>{"For example "}{opener(&cause.example, act)}</p>
            if let Some(quote) = &cause.quote { <div class="code"><pre tabindex="0">{quote}</pre></div> }
        </li>
    }
}

fn matrix(grouping: &Grouping, route: &Route, act: &Callback<Action>) -> Html {
    let numbers: Vec<String> = (1..=grouping.causes.len().min(MOST_CAUSES))
        .map(|number| number.to_string())
        .collect();
    let wanted = route.get("cause");
    let passes =
        |run: &&RunRow| wanted.is_empty() || run.outcome().split(", ").any(|own| own == wanted);
    let passing: Vec<&RunRow> = grouping.runs.iter().filter(passes).collect();
    let (shown, pager) = paged(route, &passing, RUNS_A_PAGE);
    let columns = &grouping.causes[..grouping.causes.len().min(MOST_COLUMNS)];
    let head = |(cause, number): (&Cause, &String)| html!(<th class="tick" title={cause.title.clone()} aria-label={format!("Cause {number}")}>{number}</th>);
    let row = |run: &&RunRow| {
        let mark = match run.standing {
            // The remark says that its verdict is partial.
            Standing::Clean if run.remark.is_some() => Mark::Unknown,
            Standing::Clean => Mark::Good,
            Standing::Explained => Mark::Bad,
            Standing::Unexplained => Mark::Waiting,
            Standing::Unreadable => Mark::Unknown,
        };
        let tick = |at: usize| html!(<td class="tick">if run.causes.contains(&at) { <span role="img" aria-label="yes">{"●"}</span> }</td>);
        let is_in_columns =
            !run.causes.is_empty() && run.causes.iter().all(|&at| at < columns.len());
        let texts = [
            run.time.map(|time| moment(Some(time))),
            run.platform.clone(),
            run.release.clone(),
            run.job().cloned(),
        ];
        html! {
            <tr>
                <td class="long">{mark.icon()}if run.standing == Standing::Unreadable { {&run.name} } else { {opener(&run.name, act)} }</td>
                {for (0..columns.len()).map(tick)}
                <td>if !is_in_columns { {run.outcome()} }</td>
                {for texts.into_iter().map(|text| html!(<td>{text}</td>))}
                <td class="prose">{run.remark.clone()}</td>
            </tr>
        }
    };
    let outcomes =
        [Standing::Unexplained, Standing::Clean, Standing::Unreadable].map(Standing::word);
    html! {
        <>
            <h3>{"Runs against causes"}</h3>
            <div class="filters">{choice(route, "cause", ["Cause", "Any"], numbers.iter().map(String::as_str).chain(outcomes))}</div>
            <div class="scroller" tabindex="0"><table>
                <thead><tr>
                    <th>{"Run"}</th>
                    {for columns.iter().zip(&numbers).map(head)}
                    {for ["Else", "Time (UTC)", "Platform", "Release", "Job", "Remark"].map(|name| html!(<th>{name}</th>))}
                </tr></thead>
                <tbody>{for shown.iter().map(row)}</tbody>
            </table></div>
            {pager}
        </>
    }
}
