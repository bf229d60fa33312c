//! The user's signature packs.

use model::text::words::count;
use report::messages::Pack;
use yew::prelude::*;

use super::{
    Action,
    widgets::{empty, table},
};

pub(crate) fn packs(all: &[Pack], act: &Callback<Action>) -> Html {
    let row = |(index, pack): (usize, &Pack)| {
        let (mut toggled, mut without) = (all.to_vec(), all.to_vec());
        toggled[index].is_remembered ^= true;
        without.remove(index);
        let onchange = act.reform(move |_| Action::SetPacks(toggled.clone()));
        [
            html!({ &pack.name }),
            html!({ contents(&pack.text) }),
            html! {
                <label class="switch">
                    <input type="checkbox" checked={pack.is_remembered} {onchange} />{"Remember in this browser"}
                </label>
            },
            html!(<button class="small" onclick={act.reform(move |_| Action::SetPacks(without.clone()))}>{"Remove"}</button>),
        ]
    };
    html! {
        <section class="panel" id="packs">
            <h2>{"Signature packs"}<span>{"Drop a TOML pack anywhere to add your team's known faults. A pack runs no code and fetches nothing."}</span></h2>
            if all.is_empty() { {empty("Only the built-in signatures are in use. The format is in `docs/signatures.md`.")} }
            else { {table(["Pack", "Holds", "Next visit", "Use"], all.iter().enumerate().map(row))} }
        </section>
    }
}

fn contents(pack: &str) -> String {
    let tables = [
        ("[[signature]]", "signature"),
        ("[[object]]", "object rule"),
    ]
    .map(|(table, noun)| (pack.matches(table).count(), noun));
    tables
        .iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, noun)| count(*number, noun))
        .collect::<Vec<_>>()
        .join(", ")
}
