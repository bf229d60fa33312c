//! The page's side: takes files, keeps the worker and shows what it reports.

mod app;
mod cases;
mod listeners;
mod message;
mod packs;
mod reads;

pub fn start() {
    yew::Renderer::<app::App>::new().render();
}
