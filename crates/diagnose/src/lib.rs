//! Finds what is wrong in a cluster and why.
//!
//! A rule looks at one kind of state, and says what that state affects and what could explain it. `rank` links the
//! drafts of all rules, and asks the signatures about whatever is left unexplained.

mod case;
pub mod join;
mod rank;
pub mod rules;
pub mod signatures;

pub use case::Case;
use model::store::Intake;
pub use rank::diagnose;
use rank::draft::Draft;
use signatures::Signatures;

/// The fields of objects that an import must keep for the rules, those of the packs included.
pub fn intake(signatures: &Signatures) -> Intake {
    let of_joins = join::evidence::READS
        .iter()
        .chain(join::workloads::READS)
        .chain(join::people::READS)
        .copied()
        .flatten();
    let of_rules = rules::all().flat_map(|rule| rule.reads);
    let of_packs = signatures
        .object_rules()
        .iter()
        .map(|rule| (&rule.kind, &*rule.paths));
    Intake::declaring(of_rules.chain(of_joins).copied(), of_packs)
}
