//! Compiles only while every released Rust item holds. `scripts/test` compiles it with the `cli` feature and with `web`.

// Frozen code cannot follow new lints or formatting. rustfmt does not look into `include!`.
#[allow(warnings, clippy::all)]
mod first {
    include!("frozen/api-1.rs");
}
