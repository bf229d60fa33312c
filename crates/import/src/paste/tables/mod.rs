//! The tables that `oc get` prints. A header says what its rows hold, and only rows without one are told by their shape.

mod cells;
pub(super) mod header;
mod layouts;
mod openshift;
mod pods;
mod rows;

use model::{Kind, KindRef};
use regex::regex;

use super::{
    command::Command,
    events, kinds,
    tree::{At, Tree, set_all},
};
use cells::Columns;
use rows::Row;

pub(super) struct Table {
    columns: Columns,
    /// None if neither the command nor the header tells it. Each row may still, as in `pod/cart-1`.
    pub kind: Option<KindRef>,
}

impl Table {
    /// `asked` is the kind that the command above it names.
    pub(super) fn of_header(line: &str, asked: Option<&KindRef>) -> Option<Self> {
        let columns = header::starts_table(line).then(|| Columns::of(line))?;
        let kind = layouts::kind_of(&columns, asked);
        Some(Self { columns, kind })
    }

    /// The table that a row without a header has the shape of.
    pub(super) fn of_row(line: &str) -> Option<Self> {
        let (layout, has_namespace) = layouts::of_shape(line)?;
        Some(layout.table(has_namespace))
    }

    /// The table that `command` prints, for when its header was left out.
    pub(super) fn of_command(command: &Command) -> Option<Self> {
        let kind = command.kind.as_ref()?;
        Some(
            layouts::of_kind(kind)?
                .table(command.has_all_namespaces && !kinds::is_cluster_wide(kind)),
        )
    }

    /// Whether the cells of `line` stand right below the headings.
    pub(super) fn is_aligned_with(&self, line: &str) -> bool {
        self.columns.aligned(&cells::without_bars(line)).is_some()
    }

    /// The object in `line`, unless it is no row of this table. `namespace` is the command's.
    pub(super) fn object(
        &self,
        line: &str,
        at: At,
        namespace: Option<&str>,
    ) -> Option<(KindRef, Tree)> {
        let line = cells::without_bars(line);
        if let Some(kind) = self.kind.as_ref().filter(|kind| kind.is(Kind::Event)) {
            let row = Row {
                cells: self.columns.aligned(&line)?,
                at,
            };
            return Some((
                kind.clone(),
                events::of_cells(|column| row.cell(column), at)?,
            ));
        }
        let row = Row {
            cells: self.columns.cells(&line)?,
            at,
        };
        let named = regex!(r"^(?:([a-z][a-z0-9.]*)/)?([a-z0-9][A-Za-z0-9.:@_-]*)( \(default\))?$")
            .captures(row.cell("NAME"))?;
        let kind = match named.get(1) {
            Some(word) => kinds::of_word(word.as_str())?,
            None => self.kind.clone()?,
        };
        let namespace = match row.cell("NAMESPACE") {
            _ if kinds::is_cluster_wide(&kind) => "",
            "" => namespace.unwrap_or_default(),
            own => own,
        };
        let mut object = at.object([
            ("apiVersion", at.text(&kinds::api_version(&kind))),
            ("kind", at.text(&kind.name)),
            ("metadata.name", at.text(&named[2])),
            ("metadata.namespace", at.text(namespace)),
        ]);
        if named.get(3).is_some() {
            let default = at.map([("storageclass.kubernetes.io/is-default-class", "true", at)]);
            set_all(&mut object, [("metadata.annotations", default)]);
        }
        set_all(&mut object, row.fields(&kind)?);
        Some((kind, object))
    }
}

/// Whether `line` is an object's row that needs no header.
pub(super) fn is_row(line: &str) -> bool {
    layouts::of_shape(line).is_some()
}

/// Whether `line` is a row whose last cell is free text, which a terminal may have wrapped.
pub(super) fn ends_in_message(line: &str) -> bool {
    regex!(r"^[a-z-]+ +([0-9][^ ]* +)?((True|False|Unknown) +){2,3}[0-9][^ ]* +[^ ]+ |(^| )Warning +[A-Z]")
        .is_match(line)
}
