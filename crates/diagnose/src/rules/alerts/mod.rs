//! The rule about firing alerts.

pub(crate) mod alert_firing;

use crate::rules::Rule;

pub(super) const RULES: &[Rule] = &[alert_firing::RULE];
