//! Made-up gathers, for the page's example, the tests and the benchmark.

mod applications;
mod evidence;
mod example;
pub mod faults;
mod objects;
mod pkcs10;
mod surroundings;

use std::{collections::BTreeMap, io::Write};

use model::{
    Install,
    text::{
        time::{MINUTE, Time},
        yaml,
    },
};
use serde_json::json;

pub use example::example;
pub use objects::Object;

/// A must-gather under construction. All ages are minutes before the gather's time.
#[derive(Clone)]
pub struct Lab {
    pub now: Time,
    /// The start of every host's name.
    pub prefix: String,
    platform: String,
    pub files: BTreeMap<String, String>,
}

impl Lab {
    pub const ROOT: &str = "must-gather";
    /// How long ago the cluster was installed.
    pub const AGE: i64 = 600;

    /// A healthy cluster of three masters. Only an installer-provisioned one has Machines.
    pub fn new(platform: &str, install: Install) -> Self {
        Self::named("lab", Time(1_741_600_800), platform, install)
    }

    pub fn named(prefix: &str, now: Time, platform: &str, install: Install) -> Self {
        let mut lab = Self {
            now,
            prefix: prefix.to_owned(),
            platform: platform.to_owned(),
            files: BTreeMap::new(),
        };
        lab.file(
            "timestamp",
            &format!(
                "{} +0000 UTC\n",
                now.to_string().replace('T', " ").trim_end_matches('Z')
            ),
        );
        let status = json!({"platformStatus": {"type": platform}, "infrastructureName": prefix});
        lab.add(
            lab.object(
                "config.openshift.io/v1",
                "Infrastructure",
                "cluster",
                Self::AGE,
            )
            .set("status", status),
        );
        lab.add(lab.version("4.14.9"));
        let marker = if install == Install::Ipi {
            "openshift-install"
        } else {
            "openshift-install-manifests"
        };
        lab.list(
            "openshift-config",
            "configmaps",
            [lab.config_map("openshift-config", marker)],
        );
        for name in [
            "authentication",
            "console",
            "dns",
            "etcd",
            "image-registry",
            "ingress",
            "kube-apiserver",
            "machine-api",
            "machine-config",
            "monitoring",
            "network",
        ] {
            lab.add(lab.operator(name));
        }
        lab.add(lab.pod("openshift-dns-operator", "dns-operator"));
        lab.log(
            ["openshift-dns-operator", "dns-operator", "dns-operator"],
            Self::AGE - 5,
            'I',
            "started",
        );
        for index in 0..3 {
            lab.working_host(&format!("master-{index}"), install == Install::Ipi);
        }
        lab
    }

    /// A Ready Node, with its Machine if it has one.
    pub fn working_host(&mut self, name: &str, has_machine: bool) {
        self.add(self.node(name));
        if has_machine {
            self.add(
                self.provisioned(name, Self::AGE + 5)
                    .set("status/phase", "Running")
                    .set("status/nodeRef/name", self.host(name)),
            );
        }
    }

    pub fn host(&self, name: &str) -> String {
        format!("{}-{name}", self.prefix)
    }

    pub fn ago(&self, minutes: i64) -> Time {
        self.now.plus(-minutes * MINUTE)
    }

    pub fn file(&mut self, path: &str, text: &str) {
        self.files
            .entry(format!("{}/{path}", Self::ROOT))
            .or_default()
            .push_str(text);
    }

    /// Adds `object` where a must-gather has it, in place of any of that name.
    pub fn add(&mut self, object: Object) {
        self.files.insert(
            format!("{}/{}", Self::ROOT, object.path()),
            yaml::write(&object.0),
        );
    }

    /// Adds a namespace's whole list of one core kind.
    pub fn list(
        &mut self,
        namespace: &str,
        plural: &str,
        objects: impl IntoIterator<Item = Object>,
    ) {
        let items: Vec<_> = objects.into_iter().map(|object| object.0).collect();
        let list = json!({"apiVersion": "v1", "items": items, "kind": "List"});
        self.files.insert(
            format!("{}/namespaces/{namespace}/core/{plural}.yaml", Self::ROOT),
            yaml::write(&list),
        );
    }

    /// Adds a klog line to the current log of the pod that [`Lab::pod`] makes. `level` is I, W, E or F.
    pub fn log(
        &mut self,
        [namespace, workload, container]: [&str; 3],
        age: i64,
        level: char,
        message: &str,
    ) {
        let (time, civil) = (self.ago(age), self.ago(age).civil());
        let header = format!(
            "{time} {level}{:02}{:02} {}.000000       1 controller.go:42]",
            civil.month(),
            civil.day(),
            civil.time()
        );
        self.raw_log(
            [namespace, workload, container],
            "current",
            &format!("{header} {message}\n"),
        );
    }

    pub fn raw_log(&mut self, [namespace, workload, container]: [&str; 3], run: &str, text: &str) {
        self.file(
            &format!(
                "namespaces/{namespace}/pods/{}/{container}/{container}/logs/{run}.log",
                objects::pod_name(workload)
            ),
            text,
        );
    }

    pub fn controller_error(&mut self, host: &str, age: i64, error: &str) {
        let message = format!(
            "{}: reconciler failed to Create machine: {error}",
            self.host(host)
        );
        self.log(
            [
                "openshift-machine-api",
                "machine-api-controllers",
                "machine-controller",
            ],
            age,
            'E',
            &message,
        );
    }

    pub fn tar(&self) -> Vec<u8> {
        tar(self
            .files
            .iter()
            .map(|(path, text)| (path.as_str(), text.as_bytes())))
    }
}

pub fn tar<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (path, bytes) in files {
        append(&mut builder, path, bytes).expect("writing to memory does not fail");
    }
    builder
        .into_inner()
        .expect("writing to memory does not fail")
}

pub fn append(
    builder: &mut tar::Builder<impl Write>,
    path: &str,
    bytes: &[u8],
) -> std::io::Result<()> {
    let mut header = tar::Header::new_gnu();
    header.set_size(bytes.len() as u64);
    header.set_mode(0o644);
    builder.append_data(&mut header, path, bytes)
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer
        .write_all(bytes)
        .and_then(|()| packer.finish())
        .expect("writing to memory does not fail")
}

/// A self-signed certificate in PEM, which expires in 2035.
pub const CERTIFICATE_UNTIL_2035: &str = include_str!("expires-2035.crt");
