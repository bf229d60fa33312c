//! The engine through its public interface, on synthetic input.

#![cfg(not(target_arch = "wasm32"))]

mod areas;
mod budgets;
mod case;
mod containers;
mod credentials;
mod crowds;
mod damage;
mod docs;
mod dumps;
mod events;
mod explore;
mod exports;
mod frozen;
mod layouts;
mod limits;
mod notes;
mod object_rules;
mod origins;
mod packs;
mod pastes;
mod permalinks;
mod properties;
mod received;
mod signature_draft;
mod stand_ins;
mod support;
mod transcripts;
mod weighing;
