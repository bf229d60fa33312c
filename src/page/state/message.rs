//! What can happen to the page.

use crate::{browser::client::Program, views::Action};
use model::text::route::Route;
use report::{Failure, messages::Response};

pub(crate) enum Message {
    Loaded(Option<Program>),
    Act(Action),
    Answer(Option<Response>),
    Dragging(bool),
    Navigated,
    LinkPasted(Route),
    DropFailed(Failure),
}
