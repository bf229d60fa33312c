//! Which areas of the cluster a finding belongs to.

use model::{Kind, ObjectRef};
use report::Area;

use crate::Draft;

/// Those that its rule has named, and those of its subjects if it has named none.
pub(super) fn of(draft: &Draft) -> Vec<Area> {
    let of_subject = |subject: &ObjectRef| {
        if subject.kind.is(Kind::Operator) || subject.kind.is(Kind::Version) {
            Some(Area::Operators)
        } else if subject.kind.is_of_a_host()
            || subject.kind.is(Kind::Pool)
            || subject.kind.is(Kind::MachineSet)
        {
            Some(Area::Hosts)
        } else {
            subject.kind.is(Kind::Pod).then_some(Area::Pods)
        }
    };
    let mut areas = draft.areas.clone();
    if areas
        .iter()
        .all(|area| matches!(area, Area::Alerts | Area::Changes))
    {
        areas.extend(draft.subjects.iter().filter_map(of_subject));
    }
    areas.into_iter().collect()
}
