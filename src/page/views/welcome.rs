//! The first screen.

use model::text::words::count;
use yew::prelude::*;

use super::{Action, widgets::command};

pub(crate) fn welcome(
    pick_files: &Callback<MouseEvent>,
    act: &Callback<Action>,
    packs: usize,
) -> Html {
    let packs = if packs == 0 {
        "Signature packs".to_owned()
    } else {
        count(packs, "signature pack") + " in use"
    };
    html! {
        <section class="welcome">
            <h1>{"Find the root cause in an OpenShift must-gather"}</h1>
            <p class="lead">{"See what broke first, what followed from it, the lines that prove it and what to do next."}</p>
            <div class="target">
                <svg viewBox="0 0 48 48" aria-hidden="true"><path d="M24 6v24M14 21l10 10 10-10M7 32v8a2 2 0 002 2h30a2 2 0 002-2v-8" /></svg>
                <p><b>{"Drop a must-gather anywhere on this page"}</b></p>
                <p>{"or press "}<kbd>{"Ctrl"}</kbd>{"+"}<kbd>{"V"}</kbd>{" to paste terminal output"}</p>
                <div class="actions">
                    <button class="primary" onclick={pick_files}>{"Choose files"}</button>
                    <button onclick={act.reform(|_| Action::PickFolder)}>{"Choose a folder"}</button>
                    <button onclick={act.reform(|_| Action::ReadExample)}>{"Try an example"}</button>
                </div>
            </div>
            <div class="columns">
                <div>
                    <h2>{"Nothing is uploaded"}</h2>
                    <p>{"Your files are read by this page, on your computer. There is no server behind it."}</p>
                </div>
                <div>
                    <h2>{"No gather yet?"}</h2>
                    {command("oc adm must-gather")}
                    <p>{"Then drop the folder that it makes."}</p>
                </div>
                <div>
                    <h2>{"Also reads"}</h2>
                    <p>{"CI artifacts such as configmaps.json, Insights archives and installer log bundles, packed in any common way. "}
                        <a href="#view=packs">{packs}</a></p>
                </div>
            </div>
        </section>
    }
}
