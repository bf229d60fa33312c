//! Short names that tell merged logs apart.

use model::{LogSource, Run};

use super::library::log_source;

/// As long as the random end of a pod's name.
const SHORTEST_OWNER: usize = 5;

struct Parts {
    /// The pod, Node or folder.
    owner: String,
    /// The container, unit or file.
    name: String,
    run: Run,
}

/// One for each path, with only what differs among them: the end of the pod's name, the container, the run.
pub(crate) fn source_labels(paths: &[String]) -> Vec<String> {
    let all: Vec<Parts> = paths.iter().map(|path| Parts::of(path)).collect();
    let label = |own: &Parts| {
        let owners: Vec<&str> = all
            .iter()
            .map(|other| &*other.owner)
            .filter(|owner| *owner != own.owner)
            .collect();
        let has_other_names = all.iter().any(|other| other.name != own.name);
        let run = match own.run {
            Run::Current if has_other_names || !owners.is_empty() => "",
            Run::Current => "current",
            Run::Previous => "previous",
            Run::Rotated => "rotated",
        };
        let owner = if owners.is_empty() {
            ""
        } else {
            distinct_end(&own.owner, &owners)
        };
        let words = [owner, if has_other_names { &own.name } else { "" }, run];
        words
            .into_iter()
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    };
    all.iter().map(label).collect()
}

impl Parts {
    fn of(path: &str) -> Self {
        let (folder, file) = path.rsplit_once('/').unwrap_or(("", path));
        let LogSource {
            namespace,
            pod,
            container,
            node,
            run,
            ..
        } = log_source(path).unwrap_or_default();
        let pod = pod.map(|pod| format!("{}/{pod}", namespace.unwrap_or_default()));
        let name = container
            .as_deref()
            .unwrap_or(file)
            .trim_end_matches(".gz")
            .trim_end_matches(".log")
            .to_owned();
        Self {
            owner: pod.or(node).unwrap_or_else(|| folder.to_owned()),
            name,
            run,
        }
    }
}

/// The last words of `own` that none of the `others` ends in.
fn distinct_end<'o>(own: &'o str, others: &[&str]) -> &'o str {
    let mut ends = own.rmatch_indices(['-', '/']).map(|(at, _)| &own[at + 1..]);
    ends.find(|end| end.len() >= SHORTEST_OWNER && others.iter().all(|other| !other.ends_with(end)))
        .unwrap_or(own)
}

#[cfg(test)]
mod tests {
    fn labels<const N: usize>(paths: [String; N]) -> Vec<String> {
        super::source_labels(&paths)
    }

    #[test]
    fn a_label_says_what_differs() {
        let of_ci = |rest: &str| {
            format!("artifacts/pods/openshift-apiserver_apiserver-6686b7d765-{rest}.log")
        };
        assert_eq!(
            labels(["bbbbb_api", "ccccc_api_previous", "ccccc_api"].map(of_ci)),
            ["bbbbb", "ccccc previous", "ccccc"]
        );
        assert_eq!(
            labels(["bbbbb_api", "bbbbb_proxy"].map(of_ci)),
            ["api", "proxy"]
        );
        let gathered = |(pod, run): (&str, &str)| {
            format!("mg/namespaces/a/pods/{pod}/etcd/etcd/logs/{run}.log")
        };
        assert_eq!(
            labels([("etcd-0", "previous"), ("etcd-0", "current")].map(gathered)),
            ["previous", "current"]
        );
        assert_eq!(
            labels(
                [
                    ("etcd-lab-master-0", "current"),
                    ("etcd-lab-master-1", "current")
                ]
                .map(gathered)
            ),
            ["master-0", "master-1"]
        );
        assert_eq!(labels(["a.log", "b.log"].map(String::from)), ["a", "b"]);
        assert_eq!(
            labels(["one/out.log", "two/out.log"].map(String::from)),
            ["one", "two"]
        );
    }
}
