//! Notes as they are made and shown within other views.

use std::rc::Rc;

use model::text::time::Time;
use report::{
    Report,
    notes::{Judged, Judgement, MOST_PINS, Notes, Pin},
};
use wasm_bindgen::JsCast;
use yew::prelude::*;

use super::Action;

/// The notes on the open cluster and the way to edit them, as a Yew context for every view.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct NotesContext {
    pub notes: Rc<Notes>,
    pub is_saved: bool,
    pub act: Callback<Action>,
}

impl NotesContext {
    pub(crate) fn editing<E: 'static>(
        &self,
        edit: impl Fn(&mut Notes, E) + 'static,
    ) -> Callback<E> {
        let notes = self.notes.clone();
        self.act.reform(move |event| {
            let mut notes = Notes::clone(&notes);
            edit(&mut notes, event);
            Action::EditNotes(notes)
        })
    }
}

#[derive(PartialEq, Properties)]
pub(crate) struct PinProps {
    pub pin: Pin,
    pub label: &'static str,
}

/// Once pinned, it takes a note on the spot.
#[component]
pub(crate) fn PinButton(PinProps { pin, label }: &PinProps) -> Html {
    let (case, new) = (
        use_context::<NotesContext>().unwrap_or_default(),
        pin.clone(),
    );
    let at = case
        .notes
        .pins
        .iter()
        .position(|own| own.place == pin.place);
    let (own, was_clicked) = (use_node_ref(), use_mut_ref(|| false));
    use_effect_with(at.is_some(), {
        let (own, was_clicked) = (own.clone(), was_clicked.clone());
        move |_| {
            if let Some(own) = own.cast::<web_sys::Element>()
                && was_clicked.take()
                && let Ok(Some(note)) = own.query_selector("textarea")
            {
                let _ = note.unchecked_into::<web_sys::HtmlElement>().focus();
            }
        }
    });
    let onclick = case.editing(move |notes, _| {
        was_clicked.replace(true);
        match at {
            Some(at) => drop(notes.pins.remove(at)),
            None => notes.pins.push(new.clone()),
        }
    });
    let is_full = at.is_none() && case.notes.pins.len() >= MOST_PINS;
    html! {
        <span class="pin" ref={own}>
            <button class="small" aria-pressed={at.is_some().to_string()} disabled={is_full} {onclick}>{*label}</button>
            if let Some(at) = at { {note_field(&case, at, 1)} }
        </span>
    }
}

pub(crate) fn typed(event: &InputEvent) -> String {
    event
        .target_unchecked_into::<web_sys::HtmlTextAreaElement>()
        .value()
}

pub(crate) fn note_field(case: &NotesContext, at: usize, rows: u8) -> Html {
    let oninput = case.editing(move |notes, event: InputEvent| {
        if let Some(pin) = notes.pins.get_mut(at) {
            pin.note = typed(&event);
        }
    });
    html!(<textarea rows={rows.to_string()} aria-label="Note" placeholder="Write a note" value={case.notes.pins[at].note.clone()} {oninput} />)
}

#[derive(PartialEq, Properties)]
pub(crate) struct JudgeProps {
    pub fingerprint: String,
    pub title: String,
}

#[component]
pub(crate) fn Judge(JudgeProps { fingerprint, title }: &JudgeProps) -> Html {
    let case = use_context::<NotesContext>().unwrap_or_default();
    let button = |state: Judged| {
        let (is_on, fingerprint) = (
            case.notes.judged(fingerprint) == Some(state),
            fingerprint.clone(),
        );
        let title = title.clone();
        let onclick = case.editing(move |notes, _| {
            notes
                .judgements
                .retain(|one| one.fingerprint != fingerprint);
            if !is_on {
                notes.judgements.push(Judgement {
                    fingerprint: fingerprint.clone(),
                    state,
                    title: title.clone(),
                    at: Some(Time((js_sys::Date::now() / 1000.0) as i64)),
                });
            }
        });
        let class = classes!(
            "small",
            (state == Judged::NotTheCause).then_some("rules-out")
        );
        html!(<button {class} aria-pressed={is_on.to_string()} {onclick}>{state.words()}</button>)
    };
    html!(<>{button(Judged::Confirmed)}{button(Judged::NotTheCause)}</>)
}

/// The causes without which the verdict was chosen, each with a way back.
#[component]
pub(crate) fn RuledOut() -> Html {
    let case = use_context::<NotesContext>().unwrap_or_default();
    let row = |one: &Judgement| {
        let ruled_out = one.clone();
        let onclick =
            case.editing(move |notes, _| notes.judgements.retain(|own| *own != ruled_out));
        html! {
            <p class="banner ruled-out">
                <span>{"This is a second opinion, without: "}<b>{&one.title}</b></span>
                <button class="small" {onclick}>{"Undo"}</button>
            </p>
        }
    };
    case.notes.ruled_out().map(row).collect()
}

/// The notes that a link has brought.
pub(crate) fn passed_on(report: &Report) -> Html {
    let judged = report
        .judgements(&report.notes)
        .map(|(one, title)| html!(<p><b>{one.state.words()}{": "}</b>{title}</p>));
    let pin = |pin: &Pin| html!(<li><small>{pin.source()}</small><pre>{&pin.text}</pre><p class="written">{&pin.note}</p></li>);
    html! {
        if !report.notes.is_empty() {
            <section class="aside" id="notes">
                <h2>{"The sender's notes"}</h2>
                <p class="written">{&report.notes.own_cause}</p>
                {for judged}
                <ol class="pins">{for report.notes.pins.iter().map(pin)}</ol>
            </section>
        }
    }
}
