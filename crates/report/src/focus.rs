//! What the user has asked a verdict to be about.

use std::collections::BTreeSet;

use model::{Release, text::route::Route};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Focus {
    /// The namespaces to keep to. Empty for all of them.
    pub namespaces: BTreeSet<String>,
    /// The minor release to update to, such as `4.19`. Otherwise it is the next one.
    pub update_to: Option<Release>,
    /// The patch of that release, if one was named.
    pub patch: Option<u32>,
    /// The fingerprints of causes that the user knows to be wrong.
    pub ruled_out: BTreeSet<String>,
}

impl Focus {
    /// Reads the focus from the page's address, which rules nothing out.
    pub fn of(route: &Route) -> Self {
        let namespaces = route
            .get("only")
            .split(',')
            .filter(|name| !name.is_empty())
            .map(str::to_owned)
            .collect();
        let update_to = if route.get("view") == "update" {
            Release::parse(route.get("to"))
        } else {
            None
        };
        Self {
            namespaces,
            update_to,
            patch: update_to.and(Release::patch_in(route.get("to"))),
            ruled_out: BTreeSet::new(),
        }
    }

    pub fn covers(&self, namespace: &str) -> bool {
        self.namespaces.is_empty() || self.namespaces.contains(namespace)
    }
}

/// Which cluster to report on, when the input holds several.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Selection {
    #[default]
    Newest,
    /// The one that the last call of `Engine::read` added to.
    LastRead,
    /// Counted from 1, as in [`crate::Input::clusters`].
    Number(usize),
}
