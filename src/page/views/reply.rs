//! Asks the worker on behalf of a view.

use std::rc::Rc;

use report::messages::{Question, Reply};
use yew::prelude::*;

use super::Shown;

#[derive(Default)]
struct State {
    asking: Option<Shown>,
    answered: Option<(Shown, Question, Rc<Reply>)>,
}

/// The latest reply, and whether it is to this very question.
///
/// One question is out at a time, so that typing and scrolling never build a queue.
#[hook]
pub fn use_reply(shown: &Shown, question: Option<Question>) -> (Option<Rc<Reply>>, bool) {
    let (state, redraw) = (use_mut_ref(State::default), use_force_update());
    let mut now = state.borrow_mut();
    let is_fresh = now
        .answered
        .as_ref()
        .is_some_and(|(of, to, _)| of == shown && Some(to) == question.as_ref());
    if let Some(question) = question
        && !is_fresh
        && now.asking.as_ref() != Some(shown)
    {
        now.asking = Some(shown.clone());
        let (state, of, asked) = (state.clone(), shown.clone(), question.clone());
        shown.client.ask(
            question,
            Callback::from(move |reply| {
                state.replace(State {
                    asking: None,
                    answered: Some((of.clone(), asked.clone(), Rc::new(reply))),
                });
                redraw.force_update();
            }),
        );
    }
    (
        now.answered.as_ref().map(|(.., reply)| reply.clone()),
        is_fresh,
    )
}
