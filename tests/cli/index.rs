//! The index that a large input gets.

use std::path::PathBuf;

use model::text::time::Time;
use synthetic::Lab;

use super::{Asked, run};

const QUESTIONS: [&str; 6] = [
    "get pods -A -o wide",
    "get cm -A -o yaml",
    "describe co ingress",
    "show etcd",
    "show alerts",
    "logs -n shop late-6d9c8b7f54-q8m2v --tail 2",
];

fn large(prefix: &str) -> Lab {
    let (mut lab, mut random) = (
        synthetic::example(prefix, Time(1_741_600_800)),
        fastrand::Rng::with_seed(3),
    );
    let noise: String = (0..110_000)
        .map(|_| format!("{} {} {}\n", random.u64(..), random.u64(..), random.u64(..)))
        .collect();
    lab.raw_log(["shop", "late", "late"], "current", &noise);
    lab
}

fn indexes(asked: &Asked) -> Vec<PathBuf> {
    std::fs::read_dir(asked.0.path().join("cache/mustsee/index"))
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path())
        .collect()
}

#[test]
fn an_index_changes_no_answer_and_is_written_anew_when_it_does_not_fit() {
    let asked = Asked::of(&large("one"));
    let without = QUESTIONS.map(|question| asked.out(&format!("{question} --no-index")));
    assert_eq!(indexes(&asked), [] as [PathBuf; 0]);

    std::thread::scope(|both| {
        [(); 2]
            .map(|()| both.spawn(|| assert_eq!(asked.out(QUESTIONS[0]), without[0])))
            .len()
    });
    let [index] = &indexes(&asked)[..] else {
        panic!("two writers leave one index")
    };
    let (whole, born) = (std::fs::read(index).unwrap(), || {
        index.metadata().unwrap().created().ok()
    });
    let first_born = born();
    assert_eq!(QUESTIONS.map(|question| asked.out(question)), without);
    assert_eq!(
        born(),
        first_born,
        "the index was used, and not written again"
    );
    #[cfg(unix)]
    for (path, mode) in [(&**index, 0o600), (index.parent().unwrap(), 0o700)] {
        assert_eq!(
            std::os::unix::fs::PermissionsExt::mode(&path.metadata().unwrap().permissions())
                & 0o777,
            mode
        );
    }

    let mut flipped = whole.clone();
    flipped[whole.len() - 50] ^= 1;
    for damaged in [&flipped[..], &whole[..whole.len() / 2], &[]] {
        std::fs::write(index, damaged).unwrap();
        assert_eq!(asked.out(QUESTIONS[0]), without[0]);
        assert!(std::fs::read(index).unwrap() != damaged);
    }

    std::fs::write(
        asked.0.path().join("gather.tar.gz"),
        synthetic::gzip(&large("two").tar()),
    )
    .unwrap();
    assert!(asked.out("get nodes").contains("two-master-0"));
    assert_eq!(indexes(&asked).len(), 1);
    assert!(
        run(asked.0.path(), &["--clear-index"], b"")
            .1
            .starts_with("Deleted")
    );
    assert_eq!(indexes(&asked), [] as [PathBuf; 0]);
}

#[test]
fn a_cache_folder_that_cannot_be_made_costs_only_the_index() {
    let asked = Asked::of(&large("one"));
    std::fs::write(asked.0.path().join("cache"), "").unwrap();
    let (code, out, error) = asked.run("get nodes");
    assert!(
        code == 0 && out.contains("one-master-0") && error.contains("no index was kept"),
        "{error}"
    );
}

#[test]
fn any_command_removes_unencrypted_indexes_and_what_a_killed_one_left() {
    let asked = Asked::of(&Lab::new("None", model::Install::Upi));
    let folder = asked.0.path().join("cache/mustsee/index");
    std::fs::create_dir_all(&folder).unwrap();
    let files = [
        ("a.index", 0),
        (".tmpAb12Cd", 0),
        ("b.unfinished", 600),
        ("c.unfinished", 0),
        ("d.encrypted", 600),
    ];
    for (name, age) in files {
        let written = std::time::SystemTime::now() - std::time::Duration::from_secs(age);
        let file = std::fs::File::create(folder.join(name)).unwrap();
        file.set_modified(written).unwrap();
    }
    run(asked.0.path(), &["gather.tar.gz"], b"");
    let mut left = indexes(&asked);
    left.sort();
    assert_eq!(
        left,
        ["c.unfinished", "d.encrypted"].map(|name| folder.join(name))
    );
}
