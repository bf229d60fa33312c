//! One change, with its diff.

use model::text::{excerpt::clip, route::Route};
use report::sheet::{Block, Cell, Code, Sheet};

use crate::explore::explorer::Explorer;

pub(super) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let changes = explorer.readings().changes;
    let change = changes.iter().find(|change| {
        change.object.to_string() == route.get("object") && Some(change.time) == route.time("time")
    });
    let sheet =
        Sheet::new(change.map_or("Change".to_owned(), |change| clip(&change.sentence(), 300)))
            .after("What changed", Route::view("changes"));
    let Some(change) = change else {
        return sheet.note("This change is not in the input.");
    };
    let sheet = sheet.facts([
        (
            "When (UTC)",
            vec![Cell::time(Some(change.time)).at(&change.place)],
        ),
        ("Object", vec![Cell::object(&change.object)]),
    ]);
    explorer
        .objects()
        .differences(change)
        .into_iter()
        .fold(sheet, |sheet, (part, text)| {
            let text = if text.is_empty() {
                "Nothing differs here but credentials, which are masked.".to_owned()
            } else {
                text
            };
            sheet.block(Block::Code(Code {
                title: Some(clip(&part, 300)),
                text,
                is_diff: true,
                ..Code::default()
            }))
        })
}
