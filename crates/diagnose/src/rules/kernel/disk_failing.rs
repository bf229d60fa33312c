use crate::{
    Case, Draft, case::RECENT, join::evidence::kernel::HostTrouble, rank::dependency::Target,
    rules::Rule,
};
use model::{
    digest::HostSign,
    text::{time::MINUTE, words::shell},
};
use regex::regex;

use super::Troubled;

pub(crate) const RULE: Rule = Rule {
    name: "disk-failing",
    explanation: "A host's kernel has reported I/O or file-system errors for at least two minutes, the last within half an \
        hour, or has shut its root file system down. One burst, as when a volume is detached, is a note. A full file \
        system in a sosreport counts too.",
    check,
    ..Rule::BASE
};

fn check(case: &Case) -> Vec<Draft> {
    let failing = Troubled::all(
        case,
        &[HostSign::FileSystemDown, HostSign::DiskError],
        is_going_on,
    );
    let full = Troubled::all(case, &[HostSign::FileSystemFull], |_| true);
    failing
        .iter()
        .map(draft)
        .chain(full.iter().map(of_full))
        .collect()
}

fn is_going_on(trouble: &HostTrouble) -> bool {
    match trouble.sign {
        // CoreOS has its root on the fourth partition, and that does not come back by itself.
        // Any other is shut down whenever its volume is detached in use.
        HostSign::FileSystemDown => {
            regex!(r"^(?:[sv]d|xvd|nvme.*p)[a-z]*4$").is_match(trouble.subject)
        }
        _ => {
            trouble.lines_within(RECENT) >= 3
                && trouble.first_age - trouble.last_age() >= 2 * MINUTE
        }
    }
}

fn draft(troubled: &Troubled) -> Draft {
    let (hosts, devices) = (troubled.hosts(), troubled.subjects());
    let is_shut_down = troubled
        .troubles
        .iter()
        .any(|trouble| trouble.sign == HostSign::FileSystemDown);
    let title = match (is_shut_down, troubled.is_going_on) {
        (true, _) => format!(
            "The kernel of {hosts} has shut a file system down after disk errors ({devices})"
        ),
        (false, true) => format!("A disk of {hosts} is failing with I/O errors ({devices})"),
        (false, false) => format!("A disk of {hosts} had I/O errors ({devices})"),
    };
    let summary = format!(
        "The kernel has reported it {}. Whatever writes there loses data or stops, though the Node may stay Ready.",
        troubled.how_often()
    );
    let cordon = troubled.nodes().first().map(|node| {
        format!(
            "Keep new pods away, and replace the disk or the host: `oc adm cordon {}`",
            shell(node)
        )
    });
    troubled
        .draft(&RULE, title, summary)
        .step(format!(
            "See what is on the device, and check the disk or the path to its storage: `{}`",
            troubled.on_host("lsblk")
        ))
        .step(cordon)
        .affects(
            troubled
                .nodes()
                .into_iter()
                .map(|node| Target::Disk(node.to_owned())),
        )
}

fn of_full(troubled: &Troubled) -> Draft {
    let title = format!(
        "The disk of {} is full ({})",
        troubled.hosts(),
        troubled.subjects()
    );
    troubled
        .draft(
            &RULE,
            title,
            "The kubelet evicts pods there, and images cannot be pulled.".to_owned(),
        )
        .keyed(["full"])
        .also_called(&[
            "NodeFilesystemAlmostOutOfSpace",
            "NodeFilesystemSpaceFillingUp",
            "node-disk-full",
        ])
        .step(format!(
            "Find what fills it: `{}`",
            troubled.on_host("du -xh --max-depth=3 --threshold=1G /var")
        ))
}

#[cfg(test)]
mod tests {
    use crate::rules::check::*;

    const ERROR: &str = "I/O error, dev sdb, sector 4 op 0x1:(WRITE)";

    #[test]
    fn needs_errors_that_last_and_explains_the_node() {
        on_platforms(Upi, |lab| {
            let with_errors = |ages: &[i64]| {
                let mut lab = lab.clone();
                lab.dmesg(
                    "worker-a",
                    &ages.iter().map(|age| (*age, ERROR)).collect::<Vec<_>>(),
                );
                lab
            };
            assert!(
                with_errors(&[5, 5, 5, 5]).has_roots(&[])[0]
                    .title
                    .contains("had I/O errors")
            );
            with_errors(&[300, 290, 280]).is_quiet();
            let mut detached = lab.clone();
            detached.dmesg(
                "worker-a",
                &[(
                    3,
                    "XFS (rbd3): Filesystem has been shut down due to log error (0x2).",
                )],
            );
            detached.is_quiet();
            let mut lab = with_errors(&[25, 15, 5]);
            lab.has_root(
                "disk-failing",
                "lab-worker-a is failing with I/O errors (sdb)",
            );
            lab.add(lab.silent_node("worker-a", 12));
            assert_eq!(lab.chain(), ["disk-failing", "node-not-ready"]);
        });
    }

    #[test]
    fn reads_a_sosreport_alone_or_beside_its_gather() {
        let files = [
            (
                "logs/journalctl_--no-pager",
                "Mar 10 09:50:00 lab-worker-a kernel: XFS (vda4): Filesystem has been shut down due to log error\n",
            ),
            (
                "filesys/df_-al_-x_autofs",
                "/dev/vdb1 100 99 1 99% /host/var/lib/containers\ntmpfs 4 4 0 100% /var\n",
            ),
            ("chrony/chronyc_tracking", "Leap status     : Normal\n"),
        ];
        let files = files.map(|(file, text)| {
            (
                format!("sosreport-lab-worker-a-2025-03-10-abcdefg/sos_commands/{file}"),
                text.to_owned(),
            )
        });
        let alone = synthetic::tar(
            files
                .iter()
                .map(|(path, text)| (path.as_str(), text.as_bytes())),
        );
        let mut lab = Lab::new("None", Upi);
        lab.working_host("worker-a", false);
        lab.files.extend(files);
        for findings in [
            given(&alone, &["disk-failing"; 2]),
            lab.has_roots(&["disk-failing"; 2]),
        ] {
            assert!(
                findings
                    .iter()
                    .all(|finding| finding.subjects == ["Node/lab-worker-a"]),
                "{findings:#?}"
            );
        }
    }
}
