//! Finds what is wrong in a cluster and why.
//!
//! It works as an engineer would. Rules *observe* what is abnormal, and say what that breaks and what could explain it.
//! Signatures *propose* causes for known messages, and `rank` weighs each against the evidence. `follow` then takes the
//! next steps that the input can answer, and `rank` *chooses* the fewest and deepest causes.

mod case;
mod components;
mod excerpts;
mod follow;
pub mod join;
mod rank;
pub mod review;
pub mod rules;
pub mod signatures;
pub mod why;
mod window;

pub use case::Case;
pub use excerpts::excerpts;
use model::store::Intake;
pub use rank::diagnose;
use rank::draft::Draft;
pub use rules::updates::way::tables as update_way;
use signatures::Signatures;

/// The fields of objects that an import must keep for the rules, those of the packs included.
pub fn intake(signatures: &Signatures) -> Intake {
    let of_joins = join::evidence::READS
        .iter()
        .chain(join::workloads::READS)
        .chain(&[
            join::pods::READS,
            join::addresses::READS,
            join::update_way::READS,
        ])
        .chain(join::people::READS)
        .chain(follow::READS)
        .copied()
        .flatten();
    let of_rules = rules::all().flat_map(|rule| rule.reads);
    let of_packs = signatures
        .object_rules()
        .iter()
        .map(|rule| (&rule.kind, &*rule.paths));
    Intake::declaring(of_rules.chain(of_joins).copied(), of_packs)
}
