//! Writes made-up input to standard output, for the benchmark and the browser tests.

use std::io::{self, Write};

use fastrand::Rng;
use flate2::{Compression, write::GzEncoder};
use model::{Install, text::time::Time};
use synthetic::Lab;

const NOW: Time = Time(1_741_600_800);
const USAGE: &str = "usage: synthesize example | earlier | gather MIB | log MIB | crowd NODES | configmaps MB | pack SIGNATURES";

fn main() -> io::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let size: usize = arguments
        .get(1)
        .and_then(|size| size.parse().ok())
        .unwrap_or(0);
    let mut out = io::BufWriter::new(io::stdout().lock());
    match arguments.first().map(String::as_str) {
        Some("example") => gather(&mut out, 0, 0),
        Some("earlier") => out.write_all(&synthetic::gzip(&earlier().tar())),
        Some("gather") => gather(&mut out, size / 2, 2 << 20),
        Some("log") => gather(&mut out, 1, size << 20),
        Some("crowd") => out.write_all(&synthetic::gzip(&crowd(size).tar())),
        Some("configmaps") => config_maps(&mut out, size),
        Some("pack") => pack(&mut out, size),
        _ => Err(io::Error::other(USAGE)),
    }?;
    out.flush()
}

/// Healthy namespaces, each with one log of `log_size` bytes, and then the example with its fault.
fn gather(out: &mut impl Write, namespaces: usize, log_size: usize) -> io::Result<()> {
    let (example, mut random) = (synthetic::example("demo", NOW), Rng::with_seed(1));
    let mut archive = tar::Builder::new(GzEncoder::new(out, Compression::new(4)));
    for namespace in (0..namespaces).map(|number| format!("openshift-filler-{number}")) {
        let mut lab = example.clone();
        lab.files.clear();
        lab.list(
            &namespace,
            "pods",
            (0..300).map(|number| example.pod(&namespace, &format!("app{number}"))),
        );
        lab.raw_log(
            [&namespace, "app0", "app0"],
            "current",
            &log(log_size, &mut random),
        );
        lab.files
            .iter()
            .try_for_each(|(path, text)| synthetic::append(&mut archive, path, text.as_bytes()))?;
    }
    example
        .files
        .iter()
        .try_for_each(|(path, text)| synthetic::append(&mut archive, path, text.as_bytes()))?;
    archive.into_inner()?.finish().map(drop)
}

/// The example's cluster on the day before, when nothing was wrong.
fn earlier() -> Lab {
    Lab::named("demo", NOW.plus(-24 * 60 * 60), "VSphere", Install::Ipi)
}

fn log(size: usize, random: &mut Rng) -> String {
    const MESSAGES: [&str; 4] = [
        "Synced the informer cache for",
        "Reconciled the deployment of",
        "Served a watch request from",
        "Requeued an update of",
    ];
    let (mut text, mut number) = (String::with_capacity(size + 300), 0);
    while text.len() < size {
        number += 1;
        let time = NOW
            .plus(-30_000 + (text.len() as f64 / size as f64 * 29_000.0) as i64)
            .civil();
        let (level, message) = (
            if random.u8(..50) == 0 { 'E' } else { 'I' },
            MESSAGES[random.usize(..4)],
        );
        text += &format!(
            "{time}.{:09}Z {level}0310 {}.000000       1 sync.go:42] {message} item-{} in line {number}\n",
            random.u32(..1_000_000_000),
            time.time(),
            random.u16(..)
        );
    }
    text
}

/// For each Node 40 CSRs, 40 pods and 400 events. Every tenth host is stuck.
fn crowd(nodes: usize) -> Lab {
    let mut lab = Lab::named("crowd", NOW, "AWS", Install::Ipi);
    let maker = lab.clone();
    for number in 0..nodes {
        let (name, namespace) = (
            format!("worker-{number}"),
            format!("openshift-part-{number}"),
        );
        lab.working_host(&name, true);
        let asking = if number % 10 == 0 {
            format!("worker-new-{number}")
        } else {
            name.clone()
        };
        if number % 10 == 0 {
            lab.add(lab.provisioned(&asking, 700));
        }
        for age in 0..40 {
            let csr = lab
                .client_csr(&lab.host(&asking), 6 + 15 * age)
                .set("metadata/name", format!("csr-{number}x{age}"));
            lab.add(if number % 10 == 0 {
                csr
            } else {
                Lab::approved(csr)
            });
        }
        lab.list(
            &namespace,
            "pods",
            (0..40).map(|pod| {
                maker
                    .pod(&namespace, &format!("app{pod}"))
                    .set("spec/nodeName", maker.host(&name))
            }),
        );
        let event = |event: i64| {
            maker
                .event(
                    ["Pod", &namespace, &format!("app{}", event % 40)],
                    event,
                    "Unhealthy",
                    &format!("Probe {event} failed"),
                )
                .set("metadata/namespace", &namespace)
        };
        lab.list(&namespace, "events", (0..400).map(event));
    }
    lab
}

fn config_maps(out: &mut impl Write, megabytes: usize) -> io::Result<()> {
    let lab = Lab::new("AWS", Install::Ipi);
    write!(out, "{{\n\"apiVersion\": \"v1\",\n\"items\": [\n")?;
    for number in 0..megabytes * 100 {
        let filler = lab
            .config_map(
                &format!("team-{}", number / 20),
                &format!("settings-{number}"),
            )
            .set("data/settings", "colour = blue\n".repeat(650));
        writeln!(out, "{:#},", filler.0)?;
    }
    write!(
        out,
        "{:#}\n],\n\"kind\": \"List\"\n}}\n",
        lab.config_map("openshift-config", "openshift-install").0
    )
}

fn pack(out: &mut impl Write, signatures: usize) -> io::Result<()> {
    const WORDS: [&str; 10] = [
        "failed",
        "volume",
        "request",
        "cannot",
        "timeout",
        "operator",
        "watch",
        "update",
        "connection",
        "denied",
    ];
    writeln!(out, "version = 1\nname = \"many\"")?;
    (0..signatures).try_for_each(|number| {
        let fragment = [1, 10, 100]
            .map(|place| WORDS[number / place % 10])
            .join(" ");
        writeln!(
            out,
            "[[signature]]\nname = \"many-{number}\"\ntitle = \"Fault {number}\""
        )?;
        writeln!(
            out,
            "contains = [\"{fragment} x{number}\"]\npattern = 'x{number} [a-z]+'"
        )
    })
}
