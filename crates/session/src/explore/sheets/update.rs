//! The checklist for an update.

use model::{Release, text::route::Route};
use report::{
    Evidence, Finding, Focus,
    sheet::{Cell, ControlKind, Sheet},
    update,
};

use crate::explore::explorer::Explorer;

pub(super) fn sheet(explorer: &Explorer, route: &Route) -> Sheet {
    let report = explorer.report();
    let wanted = Focus::of(route).update_to;
    let mut checklist = update::checklist(report, wanted);
    if wanted.is_none() && !route.get("to").is_empty() {
        checklist.refuse(route.get("to"));
    }
    let own = report.cluster.release();
    let releases = own.into_iter().flat_map(|Release(major, minor)| {
        (1..=4).map(move |step| Release(major, minor.saturating_add(step)))
    });
    let mut sheet = Sheet::new("Can I update?")
        .control(
            "to",
            "To release",
            ControlKind::Choice(releases.map(|release| release.to_string()).collect()),
        )
        .facts([(
            "Answer",
            vec![
                Cell::from(&checklist.headline)
                    .fine_if(checklist.is_possible && checklist.sections.is_empty()),
            ],
        )]);
    for (heading, findings) in &checklist.sections {
        sheet = findings
            .iter()
            .fold(sheet.heading(heading), |sheet, finding| {
                item(sheet, finding)
            });
    }
    report
        .update_way
        .iter()
        .fold(sheet, with_table)
        .note(checklist.scope)
}

fn with_table(sheet: Sheet, table: &report::Table) -> Sheet {
    let row = |row: &report::TableRow| {
        let mut cells: Vec<Cell> = row.cells.iter().map(|text| Cell::web_link(text)).collect();
        cells[0].is_fine = row.is_fine;
        cells
    };
    let sheet = if table.rows.is_empty() {
        sheet.heading(&table.title)
    } else {
        sheet.section(
            &table.title,
            &table.columns,
            table.rows.iter().map(row).collect(),
        )
    };
    if table.note.is_empty() {
        sheet
    } else {
        sheet.note(&table.note)
    }
}

fn item(sheet: Sheet, finding: &Finding) -> Sheet {
    let proof = |evidence: &Evidence| {
        Cell::from(&evidence.quote).to(Route::file(&evidence.path, evidence.line))
    };
    let sheet = sheet.facts([
        ("What", vec![Cell::from(&finding.title).fine_if(false)]),
        ("Why", vec![Cell::from(&finding.summary)]),
        (
            "Evidence",
            finding.evidence.iter().take(2).map(proof).collect(),
        ),
        (
            "More",
            finding
                .link
                .iter()
                .map(|link| Cell::web_link(link))
                .collect(),
        ),
    ]);
    finding
        .cautions
        .iter()
        .chain(&finding.next_steps)
        .fold(sheet, Sheet::note)
}
