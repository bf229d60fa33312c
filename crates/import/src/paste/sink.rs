//! Takes every object of a paste, whatever form it had.

use std::sync::Arc;

use model::{
    Cluster, Fidelity, Kind, KindRef,
    document::{Field, Kept, Syntax},
    store::{
        File, Store,
        pasted::{Pasted, Piece, WholeList},
    },
    text::words::count,
};

use super::{Paste, command::Command, kinds};
use crate::objects::pasted::project;

/// A piece takes about 2 kB, and a long table has hundreds of thousands of rows. Sound pods are the first to go.
const MOST_WITH_SOUND_PODS: usize = 20_000;
const MOST_PIECES: usize = 60_000;

pub(super) struct Sink<'a> {
    pub cluster: &'a mut Cluster,
    pub pasted: Pasted,
    pub file: Arc<File>,
    left_out: usize,
}

impl<'a> Sink<'a> {
    pub(super) fn new(cluster: &'a mut Cluster, paste: &Paste) -> Self {
        let file = File {
            origin: paste.origin.clone(),
            path: paste.path.clone(),
            syntax: Syntax::Yaml,
        };
        Self {
            cluster,
            pasted: Pasted::default(),
            file: file.into(),
            left_out: 0,
        }
    }

    /// `table` is the line where a row's table starts. Returns whether there was room for it.
    pub(super) fn add(
        &mut self,
        kind: &KindRef,
        object: Field,
        fidelity: Fidelity,
        table: Option<u32>,
    ) -> bool {
        // The rest of the paste needs the typed form now, to tell which object a nameless fragment is of.
        project(self.cluster, kind, object, fidelity);
        self.pasted.shows_openshift |= kind.group.ends_with("openshift.io");
        let (name, namespace) = (
            object.at("metadata.name"),
            object.at("metadata.namespace").text(),
        );
        let is_sound_pod = || {
            let key = format!("{namespace}/{}", name.text());
            kind.is(Kind::Pod) && self.cluster.pods.get(&key).is_none_or(|pod| pod.is_sound())
        };
        let kept = self.pasted.pieces.len();
        if kept >= MOST_PIECES || (kept >= MOST_WITH_SOUND_PODS && is_sound_pod()) {
            self.left_out += 1;
            return false;
        }
        self.pasted.pieces.push(Piece {
            kind: kind.clone(),
            namespace: namespace.to_owned(),
            name: name.text().to_owned(),
            fidelity,
            round: 0,
            file: self.file.clone(),
            line: name.line(),
            table,
            tree: Arc::new(Kept::of(object, &[""])),
        });
        true
    }

    /// Notes that the output of `command`, which starts on this line, has every object of its kind. `namespace` is the
    /// one that the output names.
    pub(super) fn add_whole_list(
        &mut self,
        kind: &KindRef,
        command: &Command,
        namespace: Option<&str>,
        line: u32,
    ) {
        let namespace = if kinds::is_cluster_wide(kind) {
            ""
        } else if command.has_all_namespaces {
            Store::ALL_NAMESPACES
        } else {
            namespace
                .or(command.namespace.as_deref())
                .unwrap_or_default()
        };
        if kind.is(Kind::Csr) {
            self.cluster.csrs.mark_collected();
        }
        self.pasted.lists.push(WholeList {
            kind: kind.clone(),
            namespace: namespace.to_owned(),
            file: self.file.clone(),
            table: line,
        });
    }

    /// Completes a sentence that starts with the path.
    pub(super) fn problem(&self) -> Option<String> {
        (self.left_out > 0).then(|| {
            let objects = count(self.left_out, "object");
            format!("has more rows than mustsee keeps of a paste, and {objects} found no room. Give them as JSON or YAML")
        })
    }
}
