//! The operator conditions that the installer prints when it gives up.

use std::collections::BTreeMap;

use model::{Condition, Fidelity, Level, Meta, Operator, Place, Status};
use regex::regex;

#[derive(Default)]
pub(crate) struct InstallerReader {
    operators: BTreeMap<String, Operator>,
    /// The operator and level of the condition that the next line may continue.
    open: Option<(String, Level)>,
}

impl InstallerReader {
    /// Returns whether the line was part of a condition.
    pub(super) fn take(
        &mut self,
        level: Level,
        message: &str,
        place: impl FnOnce() -> Place,
    ) -> bool {
        let open = self.open.take();
        if open.is_none() && !message.contains("luster operator") && level < Level::Error {
            return false;
        }
        let place = &place();
        if let Some(found) = message
            .contains("luster operator ")
            .then(|| {
                regex!(r"(?s)Cluster operator ([a-z0-9-]+) ([A-Za-z]+) is (True|False|Unknown) with ([^ ]*): ?(.*)")
                    .captures(message)
            })
            .flatten()
        {
            let (kind, status) = (found[2].to_owned(), Status::parse(&found[3]).unwrap_or_default());
            let (reason, message) = (found[4].to_owned(), found[5].trim().to_owned());
            self.operator(&found[1], place).conditions.set(Condition {
                kind,
                status,
                reason,
                message,
                place: place.clone(),
                ..Condition::default()
            });
            self.open = Some((found[1].to_owned(), level));
            return true;
        }
        let continues = |(_, open_level): &(String, Level)| {
            (level == *open_level || level == Level::Unknown)
                && regex!(r"^[A-Za-z_]*(Degraded|Available|Progressing|Upgradeable): ")
                    .is_match(message)
        };
        if let Some((name, level)) = open.filter(continues) {
            if let Some(condition) = self.operator(&name, place).conditions.0.last_mut() {
                condition.message = format!("{}\n{message}", condition.message);
                condition.place = condition.place.followed_by(place);
            }
            self.open = Some((name, level));
            return true;
        }
        if level >= Level::Error && message.contains("failed to initialize the cluster") {
            self.last_words(message, place);
        }
        false
    }

    /// The last line names operators that may have printed no condition.
    fn last_words(&mut self, message: &str, place: &Place) {
        let pattern = regex!(
            r"Cluster operators? ([a-z0-9, -]+?) (?:is|are) (not available|degraded|still updating)|still updating: ([a-z0-9, -]+)"
        );
        for found in pattern.captures_iter(message) {
            let is_degraded = found
                .get(2)
                .is_some_and(|state| state.as_str() == "degraded");
            let (kind, status) = if is_degraded {
                ("Degraded", Status::True)
            } else {
                ("Available", Status::False)
            };
            let names = found
                .get(1)
                .or(found.get(3))
                .map_or("", |names| names.as_str());
            for name in names
                .split(',')
                .map(str::trim)
                .filter(|name| !name.is_empty() && !name.contains(' '))
            {
                let operator = self.operator(name, place);
                if operator.failures().next().is_none() {
                    operator.conditions.set(Condition {
                        kind: kind.to_owned(),
                        status,
                        place: place.clone(),
                        ..Condition::default()
                    });
                }
            }
        }
    }

    fn operator(&mut self, name: &str, place: &Place) -> &mut Operator {
        let meta = || Meta {
            name: name.to_owned(),
            fidelity: Fidelity::Mentioned,
            place: place.clone(),
            ..Meta::default()
        };
        self.operators
            .entry(name.to_owned())
            .or_insert_with(|| Operator {
                meta: meta(),
                ..Operator::default()
            })
    }

    pub(super) fn finish(self) -> impl Iterator<Item = Operator> {
        self.operators.into_values()
    }
}
