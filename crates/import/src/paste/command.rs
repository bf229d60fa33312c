//! The command at a prompt, which says what the output below it is.

use model::{Kind, LogSource, Run, composed_regex};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Command {
    pub kind: Option<Kind>,
    pub name: Option<String>,
    pub namespace: Option<String>,
    /// Its output is a log from this source.
    pub log: Option<LogSource>,
}

impl Command {
    pub(super) fn parse(line: &str) -> Option<Self> {
        if ![
            "oc ",
            "ctl ",
            "omc ",
            "omg ",
            "openshift-",
            "cat ",
            "tail ",
            "grep ",
            "$ k ",
        ]
        .iter()
        .any(|program| line.contains(program))
        {
            return None;
        }
        let at_prompt = composed_regex!(concat!(
            r"^(?:(?:\([^)]*\) *)?(?:\[[^\]]*\]|PS [^>]*|[^ ]*(?: [~/][^ ]*| [A-Za-z0-9._-]+)?) ?[$#%>❯➜] +|\++ )?(?:sudo |watch |[A-Z_]+=[^ ]+ )*",
            r"(?:[^ ]*/)?(oc|kubectl|k|omc|omg|journalctl|systemctl|crictl|etcdctl|openshift-install|cat|tail|grep)(?:\.exe)? +(.*)$"
        ));
        let found = at_prompt.captures(line)?;
        let arguments = found[2].split(['|', '>', ';']).next().unwrap_or_default();
        let mut options = Options::default();
        options.read(arguments);
        let unit = |name: &str| {
            Some(LogSource {
                container: Some(name.trim_end_matches(".service").to_owned()),
                pasted: true,
                ..LogSource::default()
            })
        };
        Some(match &found[1] {
            "oc" | "kubectl" | "k" | "omc" | "omg" => Self::of_client(&options),
            "openshift-install" => Self {
                log: unit(LogSource::INSTALLER),
                ..Self::default()
            },
            _ => Self::default(),
        })
    }

    fn of_client(options: &Options) -> Self {
        let namespace = options.namespace.map(str::to_owned);
        match options.words[..] {
            ["logs", target, ref rest @ ..] => {
                let log = LogSource {
                    namespace: namespace.clone(),
                    pod: target.rsplit('/').next().map(str::to_owned),
                    container: options
                        .container
                        .or(rest.first().copied())
                        .map(str::to_owned),
                    node: None,
                    run: if options.previous {
                        Run::Previous
                    } else {
                        Run::Current
                    },
                    pasted: true,
                };
                Self {
                    namespace,
                    log: Some(log),
                    ..Self::default()
                }
            }
            ["get" | "describe" | "edit", target, ref rest @ ..] => {
                let (kind, name) = target
                    .split_once('/')
                    .map_or((target, rest.first().copied()), |(kind, name)| {
                        (kind, Some(name))
                    });
                Self {
                    kind: Kind::of_word(kind, None),
                    name: name.map(str::to_owned),
                    namespace,
                    log: None,
                }
            }
            _ => Self::default(),
        }
    }
}

#[derive(Default)]
struct Options<'a> {
    words: Vec<&'a str>,
    namespace: Option<&'a str>,
    container: Option<&'a str>,
    previous: bool,
}

impl<'a> Options<'a> {
    fn read(&mut self, arguments: &'a str) {
        let mut words = arguments
            .split_whitespace()
            .flat_map(|word| word.splitn(if word.starts_with('-') { 2 } else { 1 }, '='));
        while let Some(word) = words.next() {
            match word {
                "-n" | "--namespace" => self.namespace = words.next(),
                "-c" | "--container" => self.container = words.next(),
                "-p" | "--previous" => self.previous = true,
                "-o" | "--output" | "-l" | "--selector" | "--tail" | "--since" | "--kubeconfig"
                | "--context" => {
                    words.next();
                }
                _ if word.starts_with('-') => {}
                _ => self.words.push(word),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prompts_of_any_shell_are_read() {
        for prompt in [
            "",
            "$ ",
            "# ",
            "[me@host dir]$ ",
            "me@host:~/dir$ ",
            "PS C:\\Users\\me> ",
            "➜ ",
            "me@mac dir % ",
        ] {
            let command =
                Command::parse(&format!("{prompt}oc -n ns get machine/a -o yaml")).expect(prompt);
            assert_eq!(
                (
                    command.kind,
                    command.name.as_deref(),
                    command.namespace.as_deref()
                ),
                (Some(Kind::Machine), Some("a"), Some("ns"))
            );
        }
        assert_eq!(Command::parse("then I ran oc get nodes again"), None);
    }
}
