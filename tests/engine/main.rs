//! The engine through its public interface, on synthetic input.

mod containers;
mod credentials;
mod crowds;
mod damage;
mod docs;
mod events;
mod explore;
mod exports;
mod layouts;
mod limits;
mod packs;
mod pastes;
mod permalinks;
mod properties;
mod source;
mod support;
