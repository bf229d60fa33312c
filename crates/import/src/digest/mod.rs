//! Folds logs and bulky objects into digests as they stream by, in bounded memory.

pub(crate) mod audit;
mod etcd;
mod host;
pub(crate) mod host_status;
mod kernel;
pub(crate) mod objects;
mod place;
pub(crate) mod pods;
pub(crate) mod priorities;
pub(crate) mod problems;

use std::sync::Arc;

use model::{LogSource, digest::Digests, is_central};

use etcd::EtcdReader;
use host::HostReader;

/// Gets each line of an etcd or host log beside the scanner, and sums the log up in a digest.
pub(crate) enum Digester {
    Etcd(EtcdReader),
    Host(HostReader),
}

impl Digester {
    pub(crate) fn of_log(path: &Arc<str>, source: &LogSource) -> Option<Self> {
        // This file is a copy of the previous log.
        if path.ends_with(".insecure.log") {
            return None;
        }
        let Some(pod) = source.pod.as_deref() else {
            let is_of_host = ["kernel", "journal", "kubelet"]
                .iter()
                .any(|unit| source.is(unit));
            return is_of_host.then(|| Self::Host(HostReader::new(path, source)));
        };
        let node = pod
            .strip_prefix("etcd-member-")
            .or(pod.strip_prefix("etcd-"));
        let is_member = (source.is("etcd") || source.is("etcd-member"))
            && source.namespace.as_deref().is_some_and(is_central);
        (is_member && node.is_some()).then(|| Self::Etcd(EtcdReader::new(path, node)))
    }

    /// For a file whose path does not say whose log it is.
    pub(crate) fn of_text(path: &Arc<str>, start: &[u8]) -> Self {
        if etcd::is_its_log(&start[..start.len().min(64 << 10)]) {
            Self::Etcd(EtcdReader::new(path, None))
        } else {
            Self::Host(HostReader::new(
                path,
                &LogSource {
                    pasted: true,
                    ..LogSource::default()
                },
            ))
        }
    }

    pub(crate) fn take(&mut self, number: u32, line: &[u8]) {
        match self {
            Self::Etcd(reader) => reader.take(number, line),
            Self::Host(reader) => reader.take(number, line),
        }
    }

    /// Adds the digest. Returns false if the log gave none.
    pub(crate) fn finish(self, digests: &mut Digests) -> bool {
        match self {
            Self::Etcd(reader) => {
                digests.etcd_logs.push(reader.finish());
                true
            }
            Self::Host(reader) => reader
                .finish()
                .map(|log| digests.host_logs.push(log))
                .is_some(),
        }
    }
}
