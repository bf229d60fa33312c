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
mod origins;
mod packs;
mod pastes;
mod permalinks;
mod properties;
mod received;
mod source;
mod support;
