use std::io::Write;

use archive::waiting::at_once;
use import::{
    Importer, Watchlist,
    pipeline::{dispatch::Pipeline, pool::NoWorkers},
};
use model::Cluster;
use model::{
    GapKind,
    text::{route::Route, time::Time},
};
use mustsee::{Engine, Input, Selection};
use report::{
    Failure, Report,
    export::{Format, Options},
};
use synthetic::Lab;

pub const NOW: Time = Time(1_741_600_800);

pub fn example() -> Lab {
    synthetic::example("demo", NOW)
}

pub fn engine_with(files: &[(&str, &[u8])]) -> Engine {
    let mut engine = Engine::default();
    engine.read(
        &files
            .iter()
            .map(|(name, bytes)| Input::from_bytes(name, bytes))
            .collect::<Vec<_>>(),
        &|_| {},
    );
    engine
}

pub fn try_read(files: &[(&str, &[u8])]) -> Result<Report, Failure> {
    engine_with(files).report(&Selection::Newest)
}

#[track_caller]
pub fn read(name: &str, bytes: impl AsRef<[u8]>) -> Report {
    try_read(&[(name, bytes.as_ref())]).unwrap()
}

/// All that is said about what could not be read, whether or not there is a report.
pub fn complaints(name: &str, bytes: impl AsRef<[u8]>) -> String {
    try_read(&[(name, bytes.as_ref())]).map_or_else(
        |failure| failure.problems.join("\n"),
        |report| unreadable(&report),
    )
}

pub fn unreadable(report: &Report) -> String {
    report
        .gaps
        .iter()
        .filter(|gap| gap.kind == GapKind::Unreadable)
        .map(|gap| format!("{}\n", gap.text))
        .collect()
}

pub fn titles(report: &Report) -> Vec<&str> {
    report
        .findings
        .iter()
        .map(|finding| &*finding.title)
        .collect()
}

pub fn roots(report: &Report) -> Vec<&str> {
    report
        .findings
        .iter()
        .filter(|finding| finding.is_root_cause())
        .map(|finding| &*finding.rule)
        .collect()
}

pub fn tar_of<N: AsRef<str>, B: AsRef<[u8]>>(files: &[(N, B)]) -> Vec<u8> {
    synthetic::tar(
        files
            .iter()
            .map(|(name, bytes)| (name.as_ref(), bytes.as_ref())),
    )
}

/// The files of `lab` under another root.
pub fn moved(lab: &Lab, root: &str) -> Vec<(String, Vec<u8>)> {
    lab.files
        .iter()
        .map(|(path, text)| (path.replacen(Lab::ROOT, root, 1), text.clone().into_bytes()))
        .collect()
}

/// How a zip is written, after PKWARE's APPNOTE.
#[derive(Clone, Copy, Debug, Default)]
pub struct Zip {
    pub stored: bool,
    pub descriptor: bool,
    pub zip64: bool,
    pub encrypted: bool,
}

impl Zip {
    pub fn of(self, files: &[(String, Vec<u8>)]) -> Vec<u8> {
        let mut zip: Vec<u8> = files
            .iter()
            .flat_map(|(name, plain)| self.member(name, plain))
            .collect();
        zip.extend(b"PK\x05\x06".iter().chain(&[0; 18]));
        zip
    }

    fn member(self, name: &str, plain: &[u8]) -> Vec<u8> {
        let mut packer =
            flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::fast());
        packer.write_all(plain).unwrap();
        let packed = if self.stored {
            plain.to_vec()
        } else {
            packer.finish().unwrap()
        };
        let mut crc = flate2::Crc::new();
        crc.update(plain);
        let sizes = |order: [usize; 2], width: usize| {
            order
                .iter()
                .flat_map(|&size| (size as u64).to_le_bytes()[..width].to_vec())
                .collect::<Vec<u8>>()
        };
        let known = |bytes: Vec<u8>| {
            if self.descriptor {
                vec![0; bytes.len()]
            } else {
                bytes
            }
        };
        let extra = if self.zip64 {
            [
                vec![1, 0, 16, 0],
                known(sizes([plain.len(), packed.len()], 8)),
            ]
            .concat()
        } else {
            Vec::new()
        };
        let flags = u8::from(self.encrypted) | u8::from(self.descriptor) << 3;
        let descriptor = [
            b"PK\x07\x08".to_vec(),
            crc.sum().to_le_bytes().to_vec(),
            sizes([packed.len(), plain.len()], if self.zip64 { 8 } else { 4 }),
        ];
        [
            vec![
                b'P',
                b'K',
                3,
                4,
                45,
                0,
                flags,
                0,
                if self.stored { 0 } else { 8 },
                0,
                0,
                0,
                0,
                0,
            ],
            known(crc.sum().to_le_bytes().to_vec()),
            if self.zip64 {
                vec![0xff; 8]
            } else {
                known(sizes([packed.len(), plain.len()], 4))
            },
            sizes([name.len(), extra.len()], 2),
            name.as_bytes().to_vec(),
            extra,
            packed,
            if self.descriptor {
                descriptor.concat()
            } else {
                Vec::new()
            },
        ]
        .concat()
    }
}

pub fn xz(plain: &[u8]) -> Vec<u8> {
    let mut packer =
        lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap();
    packer.write_all(plain).unwrap();
    packer.finish().unwrap()
}

pub fn zstd(plain: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(plain, ruzstd::encoding::CompressionLevel::Fastest)
}

pub fn bzip2(plain: &[u8]) -> Vec<u8> {
    let mut packer = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    packer.write_all(plain).unwrap();
    packer.finish().unwrap()
}

/// The example in every container.
pub fn packings() -> Vec<(String, Vec<u8>)> {
    let (tar, files) = (example().tar(), moved(&example(), Lab::ROOT));
    let in_two = |pack: fn(&[u8]) -> Vec<u8>| [pack(&tar[..5000]), pack(&tar[5000..])].concat();
    let mut all = vec![
        ("tar", tar.clone()),
        ("gzip twice", synthetic::gzip(&synthetic::gzip(&tar))),
        ("gzip members", in_two(synthetic::gzip)),
        (
            "padded gzip",
            [synthetic::gzip(&tar), vec![0; 700]].concat(),
        ),
        ("xz streams", in_two(xz)),
        (
            "zstd frames",
            [vec![0x50, 0x2a, 0x4d, 0x18, 1, 0, 0, 0, 9], in_two(zstd)].concat(),
        ),
        ("bzip2 streams", in_two(bzip2)),
        (
            "tar in zip",
            Zip::default().of(&[("case/a.bin".to_owned(), synthetic::gzip(&tar))]),
        ),
    ]
    .into_iter()
    .map(|(name, bytes)| (name.to_owned(), bytes))
    .collect::<Vec<_>>();
    for bits in 0..8 {
        let zip = Zip {
            stored: bits & 1 != 0,
            descriptor: bits & 2 != 0,
            zip64: bits & 4 != 0,
            encrypted: false,
        };
        all.push((format!("{zip:?}"), zip.of(&files)));
    }
    all
}

/// Whether every field that was written `then` is still there.
pub fn holds(now: &serde_json::Value, then: &serde_json::Value) -> bool {
    match then {
        serde_json::Value::Object(fields) => {
            fields.iter().all(|(key, value)| holds(&now[key], value))
        }
        serde_json::Value::Array(items) => items
            .iter()
            .enumerate()
            .all(|(index, item)| holds(&now[index], item)),
        _ => now == then,
    }
}

pub trait Diagnosed {
    fn report(&self) -> Report;
}

impl Diagnosed for Lab {
    fn report(&self) -> Report {
        read("must-gather.tar", self.tar())
    }
}

/// The newest cluster in the file `path`, which is or lies in what the user `picked`.
pub(crate) fn cluster_in(picked: &str, path: &str, mut bytes: &[u8]) -> Option<Cluster> {
    let mut importer = Importer::new(Watchlist::new([]), Default::default());
    importer.start(picked, picked);
    let (parser, mut pool) = (importer.parser(), NoWorkers);
    let mut pipeline = Pipeline::new(&mut importer, &parser, &mut pool, &|_| {});
    at_once(archive::walk(
        path,
        path != picked,
        &mut bytes,
        &mut pipeline,
        None,
    ));
    at_once(pipeline.settle());
    drop(pipeline);
    importer.with_gathers(|_, gathers| Some(gathers.first()?.cluster.clone()))
}

/// The report as plain text.
pub fn plain(report: &Report) -> String {
    report.export(&Options::default())
}

/// The value of `share` in a link to the report.
pub fn shared(report: &Report) -> String {
    share_in(report, "", None)
}

/// The same on a site whose address is so long that it leaves `room` characters for that value.
pub fn shared_within(report: &Report, room: usize, finding: Option<&str>) -> String {
    const LONGEST_LINK: usize = 7999;
    let keys = Route::default()
        .with("finding", finding.unwrap_or_default())
        .with(Route::SHARE, "-");
    share_in(
        report,
        &"x".repeat(LONGEST_LINK - keys.href().len() - room),
        finding,
    )
}

fn share_in(report: &Report, site: &str, finding: Option<&str>) -> String {
    let link = report.export(&Options {
        format: Format::Link,
        site: site.to_owned(),
        finding: finding.map(str::to_owned),
    });
    Route::from(link[site.len()..].to_owned())
        .get(Route::SHARE)
        .to_owned()
}
