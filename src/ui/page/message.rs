//! What can happen to the page.

use crate::ui::{browser::client::Program, messages::Response, views::Action};

pub(crate) enum Message {
    Loaded(Option<Program>),
    Act(Action),
    Answer(Option<Response>),
    Dragging(bool),
    Navigated,
}
