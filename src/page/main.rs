//! The page. It holds the state and draws it, and leaves all reading and diagnosing to its worker.

mod browser;
mod state;
mod views;

fn main() {
    state::start();
}
