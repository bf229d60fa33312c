//! Rules about certificates.

pub(crate) mod supplied_certificate_unfit;

use crate::rules::Rule;

pub(super) const RULES: &[Rule] = &[supplied_certificate_unfit::RULE];

mod behind_error;
