//! The Notes view: all that was pinned and judged.

use model::text::route::Route;
use report::{
    export::{Format, Options},
    messages::{Export, Question, Reply, StandIns},
    notes::{Pin, PinKind},
};
use yew::prelude::*;

use super::ViewProps;
use super::{
    Action, NotesContext, Shown,
    case::{Judge, note_field, typed},
    signature_draft::SignatureDraft,
    widgets::empty,
};
use crate::browser::files;

#[component]
pub(crate) fn Notebook(props: &ViewProps) -> Html {
    let (case, report, route) = (
        use_context::<NotesContext>().unwrap_or_default(),
        &props.shown.report,
        &props.route,
    );
    let oninput = case.editing(|notes, event: InputEvent| notes.own_cause = typed(&event));
    let open_roots = report
        .findings
        .iter()
        .filter(|one| one.is_root_cause() && case.notes.judged(&one.fingerprint).is_none());
    let judged = report
        .judgements(&case.notes)
        .map(|(one, title)| (&one.fingerprint, title));
    let listed = judged.chain(open_roots.map(|one| (&one.fingerprint, one.title.as_str())));
    let finding = |(fingerprint, title): (&String, &str)| {
        let (fingerprint, title) = (fingerprint.clone(), title.to_owned());
        html!(<li><span>{title.clone()}</span><span class="actions"><Judge {fingerprint} {title} /></span></li>)
    };
    let drafted = case
        .notes
        .pins
        .iter()
        .find(|pin| pin.place.href() == route.get("draft"));
    html! {
        <>
            <section class="panel" id="notes">
                <h2>{"Notes"}<span>{"They are kept only in this tab until you save them. Links and exports carry them too."}</span></h2>
                <div class="filters">
                    <button class="primary" onclick={save(&props.shown, &case)}>{"Save the case"}</button>
                    <a class="button" href={Route::view("share").with("format", if route.has("bug") { "escalate" } else { "reply" }).href()}>{"Write it up"}</a>
                    <small role="status">
                        {if case.is_saved { "Drop a saved case beside its gather to go on with it." } else { "There are notes that are not saved." }}
                    </small>
                </div>
                <h3>{"The cause"}</h3>
                <ul class="judged">{for listed.map(finding)}</ul>
                <textarea rows="2" aria-label="The cause in your own words" placeholder="Or write the cause in your own words"
                    value={case.notes.own_cause.clone()} {oninput} />
                <h3>{"Pins"}</h3>
                if case.notes.pins.is_empty() { {empty("Nothing is pinned. A log line, an object, a range of time and a finding each have a Pin button.")} }
                <ol class="pins">{for case.notes.pins.iter().enumerate().map(|(at, one)| pin(one, at, &case, props))}</ol>
            </section>
            if let Some(pin) = drafted { <SignatureDraft key={pin.place.href()} shown={props.shown.clone()} line={pin.text.clone()} /> }

        </>
    }
}

/// Downloads the case with its real names. With stand-ins it would not match its gather again.
fn save(shown: &Shown, case: &NotesContext) -> Callback<MouseEvent> {
    let (client, case) = (shown.client.clone(), case.clone());
    Callback::from(move |_| {
        let (options, act) = (
            Options {
                format: Format::Json,
                ..Options::default()
            },
            case.act.clone(),
        );
        let notes = case.notes.clone();
        let on_reply = move |reply| {
            if let Reply::Exported(text, _) = reply
                && files::save("mustsee-case.json", &text).is_some()
            {
                act.emit(Action::NotesSaved(notes.clone()));
            }
        };
        client.ask(
            Question::Export(Export {
                options,
                stand_ins: StandIns::default(),
                notes: case.notes.clone(),
                subject: None,
            }),
            on_reply.into(),
        );
    })
}

fn pin(pin: &Pin, at: usize, case: &NotesContext, props: &ViewProps) -> Html {
    let can_open =
        props.shown.origin.has_files() || matches!(pin.kind, PinKind::Range | PinKind::Finding);
    html! {
        <li key={pin.place.href()}>
            <p class="actions">
                if can_open { <a href={pin.place.href()}>{pin.source()}</a> } else { <span>{pin.source()}</span> }
                if let Some(time) = pin.time { <small>{time.spoken()}</small> }
                if pin.kind == PinKind::Line { <a href={props.route.with("draft", pin.place.href()).href()}>{"Draft a signature"}</a> }
                <button class="small" onclick={case.editing(move |notes, _| drop(notes.pins.remove(at)))}>{"Remove"}</button>
            </p>
            <pre class={(pin.kind != PinKind::Line).then_some("words")}>{&pin.text}</pre>
            {note_field(case, at, 2)}
        </li>
    }
}
