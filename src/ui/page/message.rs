//! What can happen to the page.

use crate::{
    Failure,
    text::route::Route,
    ui::{browser::client::Program, messages::Response, views::Action},
};

pub(crate) enum Message {
    Loaded(Option<Program>),
    Act(Action),
    Answer(Option<Response>),
    Dragging(bool),
    Navigated,
    LinkPasted(Route),
    DropFailed(Failure),
}
