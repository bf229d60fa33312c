//! Taking a table along: as a file, and as the command that prints it.

use model::text::{route::Route, words::shell};
use yew::prelude::*;

use super::{Action, NotesContext, Shown, widgets::CopyButton};

#[derive(PartialEq, Properties)]
struct CsvProps {
    route: Route,
}

#[component]
fn CsvButton(props: &CsvProps) -> Html {
    let (case, route) = (use_context::<NotesContext>(), props.route.clone());
    let onclick = case.map(|case| case.act.reform(move |_| Action::SaveCsv(route.clone())));
    html!(<button class="small" {onclick}>{"Download CSV"}</button>)
}

pub(crate) fn tools(shown: &Shown, route: &Route) -> Html {
    html! {
        <span class="actions tools">
            <CsvButton route={route.clone()} />
            if let Some(command) = command(shown, route) { <CopyButton label="Copy command" class="small" text={move |()| command.clone()} /> }
        </span>
    }
}

/// None for a view that `mustsee get` does not give.
fn command(shown: &Shown, route: &Route) -> Option<String> {
    let (kind, flag) = (route.get("kind"), |name: &str, value: &str| {
        (!value.is_empty()).then(|| format!(" {name} {}", shell(value)))
    });
    let own_column = route
        .get("columns")
        .split(',')
        .filter_map(|column| column.split_once(':'));
    let mut sortable = own_column.chain([
        ("Name", ".metadata.name"),
        ("Age", ".metadata.creationTimestamp"),
    ]);
    let flags = [
        flag("-n", route.get("namespace")).or(Some(" -A".to_owned())),
        flag("-l", route.get("label")),
        flag("--field-selector", route.get("fields")),
        flag(
            "--sort-by",
            sortable
                .find(|(name, _)| *name == route.get("sort").trim_start_matches('-'))
                .map_or("", |(_, path)| path),
        ),
        flag("-o", "wide"),
        flag("--columns", route.get("columns")),
    ];
    let from = shown
        .sources
        .inputs
        .iter()
        .take(8)
        .filter_map(|input| flag("--from", &input.name));
    let words = route
        .get("text")
        .split_whitespace()
        .filter_map(|word| flag("| grep -iF", word));
    let remark = route
        .has("unhealthy")
        .then(|| "  # with the healthy ones too".to_owned());
    let rest: String = flags
        .into_iter()
        .flatten()
        .chain(from)
        .chain(words)
        .chain(remark)
        .collect();
    (route.get("view") == "resources" && !kind.is_empty())
        .then(|| format!("mustsee get {}{rest}", shell(&kind.to_ascii_lowercase())))
}
