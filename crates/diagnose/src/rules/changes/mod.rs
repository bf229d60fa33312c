//! Rules about what someone has changed or switched off.

pub(crate) mod change_before_failure;
pub(crate) mod switched_off;

use crate::rules::Rule;

pub(super) const RULES: &[Rule] = &[switched_off::RULE, change_before_failure::RULE];

mod machine_config;
