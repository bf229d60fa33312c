//! Go panics and fatal exits.

use model::{Crash, Level, Place, SourcedText, log_header::Header, text::split_quoted};
use regex::regex;

/// A process that logs this many ordinary lines after a panic has recovered from it.
const RECOVERED_AFTER: u32 = 40;

/// How far into a trace the component's own code is looked for.
const DEEPEST_LINE: u32 = 200;

/// Follows a log line by line, and keeps its last crash.
#[derive(Default)]
pub(crate) struct CrashReader {
    crash: Option<Crash>,
    /// The function on the line before, whose file comes next.
    function: Option<SourcedText>,
    /// Stands in if no frame is the component's own.
    library_frame: Option<(SourcedText, String)>,
    trace_lines: u32,
    lines_since: u32,
}

impl CrashReader {
    pub(super) fn take(&mut self, header: &Header, place: impl Fn() -> Place) {
        if header.level == Level::Info {
            return self.take_ordinary();
        }
        let body = header.body.trim_ascii();
        let is_panic = match header.level {
            Level::Unknown => header.starts_panic(),
            _ => body
                .get(..40)
                .is_some_and(|start| start.windows(16).any(|part| part == b"Observed a panic")),
        };
        if is_panic || header.level == Level::Fatal {
            // Kubernetes logs a panic and then raises it again: the first telling has the better trace.
            if !(self.lines_since < 3 && self.is_tracing_panic()) {
                let text = if is_panic {
                    panic_message(&header.message())
                } else {
                    header.message()
                };
                *self = Self {
                    crash: Some(Crash {
                        is_panic,
                        message: SourcedText {
                            text,
                            place: place(),
                        },
                        ..Crash::default()
                    }),
                    ..Self::default()
                };
            }
        } else if header.level != Level::Unknown {
            self.take_ordinary();
        } else if self.is_tracing_panic() && self.trace_lines < DEEPEST_LINE {
            self.trace_lines += 1;
            self.trace(&String::from_utf8_lossy(body), place);
        }
    }

    pub(crate) fn take_ordinary(&mut self) {
        self.lines_since = self.lines_since.saturating_add(1);
    }

    fn is_tracing_panic(&self) -> bool {
        self.crash.as_ref().is_some_and(|crash| crash.is_panic)
    }

    fn trace(&mut self, line: &str, place: impl Fn() -> Place) {
        let Some(crash) = self.crash.as_mut().filter(|crash| crash.frame.is_none()) else {
            return;
        };
        let file = regex!(r"^([^ ]*/)?([^/ ]+\.go:[0-9]+)").captures(line);
        // A paste may have lost the file lines, so a function is judged when any next line comes.
        if let Some(function) = self.function.take() {
            let location = file.as_ref().map(|file| file[2].to_owned());
            let is_vendored = line.contains("/vendor/") || line.contains("/pkg/mod/");
            if is_library(&function.text) || (file.is_some() && is_vendored) {
                if !is_plumbing(&function.text) && self.library_frame.is_none() {
                    self.library_frame = Some((function, location.unwrap_or_default()));
                }
            } else {
                return set_frame(crash, function, location);
            }
        }
        if let Some(call) =
            regex!(r"^([A-Za-z0-9_./%-]+\.(?:\(\*?[^ ()]+\)\.)?[^ ()]+)\(.*\)$").captures(line)
        {
            self.function = Some(SourcedText {
                text: call[1].to_owned(),
                place: place(),
            });
        }
    }

    /// `even_if_recovered` is for a paste, whose author chose to show the panic.
    pub(super) fn finish(mut self, even_if_recovered: bool) -> Option<Crash> {
        self.trace("", Place::default);
        if self.lines_since >= RECOVERED_AFTER && !even_if_recovered {
            return None;
        }
        let mut crash = self.crash?;
        if crash.frame.is_none()
            && let Some((function, location)) = self.library_frame
        {
            set_frame(
                &mut crash,
                function,
                Some(location).filter(|location| !location.is_empty()),
            );
        }
        Some(crash)
    }
}

fn set_frame(crash: &mut Crash, function: SourcedText, location: Option<String>) {
    let path = function.text.as_str();
    crash.component = path
        .strip_prefix("github.com/")
        .and_then(|rest| rest.split(['/', '.']).nth(1))
        .map(str::to_owned);
    let in_package = path.rsplit('/').next().unwrap_or(path);
    let name = in_package
        .split_once('.')
        .map_or(in_package, |(_, name)| name)
        .replace(['(', ')', '*'], "");
    (crash.frame, crash.location) = (
        Some(SourcedText {
            text: name,
            place: function.place,
        }),
        location,
    );
}

/// The standard library, and the code that catches and reports a panic.
fn is_plumbing(function: &str) -> bool {
    let host = function.split_once('/').map_or("", |(host, _)| host);
    (!host.contains('.') && !function.starts_with("main."))
        || [
            "/util/runtime.",
            "/util/wait.",
            "k8s.io/klog",
            "/internal/controller.",
        ]
        .iter()
        .any(|part| function.contains(part))
}

fn is_library(function: &str) -> bool {
    const SHARED: &[&str] = &[
        "k8s.io/api",
        "k8s.io/client-go",
        "sigs.k8s.io/controller-runtime",
        "golang.org/",
        "go.uber.org/",
    ];
    is_plumbing(function)
        || function.contains("/vendor/")
        || SHARED.iter().any(|start| function.starts_with(start))
}

/// The Go runtime's own message, without the wrappers that Kubernetes logs around it.
fn panic_message(line: &str) -> String {
    let structured = line
        .split_once("panic=")
        .and_then(|(_, value)| split_quoted(value))
        .map(|(text, _)| text);
    let bracketed = line
        .rfind(" (runtime error: ")
        .map(|at| line[at + 2..].trim_end_matches(')'));
    let plain = line.split_once(": ").map_or(line, |(_, rest)| rest);
    let message = structured.or(bracketed).unwrap_or(plain);
    message
        .split(" [recovered")
        .next()
        .unwrap_or(message)
        .trim_start_matches("runtime error: ")
        .trim()
        .to_owned()
}

/// The crash in a container's termination message, which is the end of its log.
pub fn crash_in(message: &SourcedText) -> Option<Crash> {
    let mut reader = CrashReader::default();
    for line in message.text.lines() {
        reader.take(&Header::parse(line.as_bytes()), || message.place.clone());
    }
    reader.finish(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn crash(text: &str) -> Option<Crash> {
        crash_in(&SourcedText {
            text: text.into(),
            ..SourcedText::default()
        })
    }

    #[test]
    fn the_first_frame_of_the_component_is_named() {
        let found = crash(
            "panic: runtime error: index out of range [0] with length 0 [recovered]\n\ngoroutine 7 [running]:\n\
             k8s.io/apimachinery/pkg/util/runtime.HandleCrash({0x0})\n\t/src/vendor/k8s.io/runtime.go:55 +0xd8\n\
             panic({0x1, 0x2})\n\t/usr/lib/go/src/runtime/panic.go:884 +0x212\n\
             github.com/example/lib.Pick(...)\n\t/src/vendor/github.com/example/lib/pick.go:3\n\
             github.com/openshift/dns-operator/pkg/sync.(*Syncer).firstZone(0xc0)\n\t/src/pkg/sync/zone.go:41 +0x1\n",
        )
        .unwrap();
        assert_eq!(found.message.text, "index out of range [0] with length 0");
        assert_eq!(found.frame.unwrap().text, "Syncer.firstZone");
        assert_eq!(
            (found.location.unwrap(), found.component.unwrap()),
            ("zone.go:41".into(), "dns-operator".into())
        );
    }

    #[test]
    fn a_panic_that_the_process_outlived_is_no_crash() {
        let panic = "E0304 10:15:02.1 1 runtime.go:78] Observed a panic: \"handler aborted by the client\"\n";
        assert!(crash(panic).is_some());
        assert!(
            crash(&format!(
                "{panic}{}",
                "I0304 10:15:03.1 1 a.go:1] fine\n".repeat(50)
            ))
            .is_none()
        );
    }
}
