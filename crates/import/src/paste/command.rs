//! The command at a prompt or in a file's name, which says what the output is.

use model::{KindRef, LogSource, Run, composed_regex};
use regex::regex;

use super::kinds;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Client {
    Oc,
    Kubectl,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Command {
    pub client: Option<Client>,
    /// It is a `get` or a `describe`.
    pub prints_objects: bool,
    pub kind: Option<KindRef>,
    pub name: Option<String>,
    pub namespace: Option<String>,
    pub has_all_namespaces: bool,
    /// No name, selector or pipe leaves any object out.
    pub lists_all: bool,
    /// The host that `ssh` or the prompt names.
    pub host: Option<String>,
    /// Its output is a log from this source.
    pub log: Option<LogSource>,
}

impl Command {
    pub(super) fn parse(line: &str) -> Option<Self> {
        const HINTS: [&str; 12] = [
            "oc ",
            "oc.exe ",
            "ctl ",
            "ctl.exe ",
            "omc ",
            "omg ",
            "openshift-",
            "cat ",
            "tail ",
            "grep ",
            "ssh ",
            " k ",
        ];
        if line.len() > 2000
            || !(line.contains(['$', '#', '>', '❯'])
                || HINTS.iter().any(|hint| line.contains(hint)))
        {
            return None;
        }
        let known_program = composed_regex!(concat!(
            r#"^(?<prompt>(?:[^ "`]+ +){0,6}?[^ "`]*[$#%>❯➜λ»✗] *|➜ +[^ ]+ +(?:git:\([^)]*\) +)?|\++ )??"#,
            r"(?<command>(?:sudo |watch |time |[A-Z_]+=[^ ]+ )*(?:[^ ]*[/\\])?",
            r"(?:oc|kubectl|k|omc|omg|journalctl|systemctl|crictl|etcdctl|openshift-install|cat|tail|grep|ssh)(?:\.exe)? +.*)$"
        ));
        // Only these prompts cannot be mistaken for output, and so end it whatever program follows.
        let any_program = composed_regex!(concat!(
            r"^(?<prompt>(?:\([^)]*\) *)?(?:[$❯]|(?:\[[\w.-]+@[^\]]*\]|[\w.-]+@[\w.-]+:[^ ]*|(?:ba)?sh-[0-9.]+) ?[$#]|(?:PS )?[A-Z]:\\[^>]*>))",
            r"(?: +(?<command>[a-z./].*))?$"
        ));
        let found = known_program
            .captures(line)
            .or_else(|| any_program.captures(line))?;
        let part = |name: &str| found.name(name).map_or("", |part| part.as_str());
        if part("prompt").contains(": ") && !part("prompt").contains('@') {
            return None;
        }
        let mut command = Self::of_words(part("command"));
        let of_prompt =
            || Some(regex!(r"@([A-Za-z0-9.-]+)").captures(part("prompt"))?[1].to_owned());
        command.host = command.host.or_else(of_prompt);
        Some(command)
    }

    /// Scripts name a file after the command that filled it: `get_pods_-o_wide.txt`, `oc_logs_cart-1.log`.
    pub(super) fn of_file(path: &str) -> Option<Self> {
        let name = crate::layout::origin::file_name(path);
        let found = regex!(r"^(?:[0-9]+[_-])?((?:(oc|kubectl|ssh|systemctl)|get|describe|logs)_.+?)(?:\.(?:txt|log|out|yaml|json))?$")
            .captures(name)?;
        let words = found[1].replace('_', " ");
        if found.get(2).is_some() {
            return Some(Self::of_words(&words));
        }
        Some(Self {
            client: None,
            ..Self::of_words(&format!("oc {words}"))
        })
    }

    fn of_words(command: &str) -> Self {
        let own = command.split(['|', '>', ';']).next().unwrap_or_default();
        let is_piped = command[own.len()..].starts_with('|');
        let is_wrapper =
            |word: &&str| ["sudo", "watch", "time", "--"].contains(word) || word.contains('=');
        let mut words = own
            .split_whitespace()
            .map(|word| word.trim_matches(['"', '\'']));
        let mut host = None;
        loop {
            let path = words.find(|word| !is_wrapper(word)).unwrap_or_default();
            let program = path.rsplit(['/', '\\']).next().unwrap_or(path);
            let command = match program.trim_end_matches(".exe") {
                "ssh" => {
                    host = ssh_host(&mut words);
                    continue;
                }
                "oc" | "omc" | "omg" => Self::of_client(Client::Oc, &Options::of(words), is_piped),
                "kubectl" | "k" => Self::of_client(Client::Kubectl, &Options::of(words), is_piped),
                "openshift-install" => Self {
                    log: Some(LogSource {
                        container: Some(LogSource::INSTALLER.to_owned()),
                        pasted: true,
                        ..LogSource::default()
                    }),
                    ..Self::default()
                },
                _ => Self::default(),
            };
            return Self { host, ..command };
        }
    }

    fn of_client(client: Client, options: &Options, is_piped: bool) -> Self {
        let mut command = Self {
            client: Some(client),
            namespace: options.namespace.map(str::to_owned),
            has_all_namespaces: options.has_all_namespaces,
            ..Self::default()
        };
        match options.words[..] {
            ["logs", target, ref rest @ ..] => {
                command.log = Some(LogSource {
                    namespace: command.namespace.clone(),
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
                });
            }
            [verb @ ("get" | "describe" | "edit"), target, ref rest @ ..] => {
                let (kind, name) = match target.split_once('/') {
                    Some((kind, name)) => (kind, Some(name)),
                    None => (target, rest.first().copied()),
                };
                command.prints_objects = true;
                command.kind = kinds::of_word(kind);
                command.name = name.map(str::to_owned);
                command.lists_all =
                    verb == "get" && name.is_none() && !options.has_selector && !is_piped;
            }
            _ => {}
        }
        command
    }
}

/// Takes the words up to the command that `ssh` runs.
fn ssh_host<'w>(words: &mut impl Iterator<Item = &'w str>) -> Option<String> {
    loop {
        match words.next()? {
            "-i" | "-o" | "-p" | "-l" | "-J" | "-F" => drop(words.next()),
            word if word.starts_with('-') => {}
            word => return word.rsplit('@').next().map(str::to_owned),
        }
    }
}

#[derive(Default)]
struct Options<'a> {
    words: Vec<&'a str>,
    namespace: Option<&'a str>,
    container: Option<&'a str>,
    previous: bool,
    has_all_namespaces: bool,
    has_selector: bool,
}

impl<'a> Options<'a> {
    const WITH_A_VALUE: &'static str = "-n --namespace -c --container -l --selector --field-selector -o --output -L \
        --label-columns --sort-by --tail --since --since-time --limit-bytes --kubeconfig --context --cluster --user \
        --as --as-group -s --server --token --request-timeout -v --loglevel --chunk-size --template";

    fn of(mut words: impl Iterator<Item = &'a str>) -> Self {
        let mut options = Self::default();
        while let Some(word) = words.next() {
            if !word.starts_with('-') {
                // What follows `#` is a comment, and a digit is the start of `2>&1`.
                if word.starts_with(['#', '&']) || word == "2" {
                    break;
                }
                options.words.push(word);
                continue;
            }
            let (flag, attached) = if word.starts_with("--") {
                word.split_once('=').unwrap_or((word, ""))
            } else {
                word.split_at_checked(2).unwrap_or((word, ""))
            };
            let value = match attached.trim_start_matches('=') {
                "" if Self::WITH_A_VALUE.split(' ').any(|own| own == flag) => words.next(),
                value => Some(value),
            };
            match flag {
                "-n" | "--namespace" => {
                    options.namespace = value.filter(|name| !name.starts_with(['$', '<']))
                }
                "-c" | "--container" => options.container = value,
                "-p" | "--previous" => options.previous = value != Some("false"),
                "-A" | "--all-namespaces" => options.has_all_namespaces = true,
                "-l" | "--selector" | "--field-selector" => options.has_selector = true,
                _ => {}
            }
        }
        options
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use model::Kind;

    #[test]
    fn prompts_of_any_shell_are_read() {
        for prompt in [
            "",
            "$ ",
            "# ",
            "[me@host dir]$ ",
            "me@host:~/dir$ ",
            "PS C:\\Users\\Kim Lee> ",
            "C:\\Users\\me>",
            "➜ ",
            "➜  dir git:(main) ",
            "➜  dir git:(main) ✗ ",
            "~/dir on main ❯ ",
            "└─$ ",
            "me@mac dir % ",
            "$ ssh -i key core@bastion sudo ",
        ] {
            let command =
                Command::parse(&format!("{prompt}oc -n ns get machine/a -o yaml")).expect(prompt);
            assert_eq!(
                (
                    command.kind,
                    command.name.as_deref(),
                    command.namespace.as_deref()
                ),
                (Some(Kind::Machine.into()), Some("a"), Some("ns")),
                "{prompt}"
            );
        }
        assert_eq!(Command::parse("then I ran oc get nodes again"), None);
    }

    #[test]
    fn only_a_get_that_leaves_nothing_out_lists_all() {
        for (line, lists_all) in [
            (
                "kubectl --context lab get -o wide --sort-by .metadata.name deploy -nshop",
                true,
            ),
            ("kubectl get deploy cart -n shop", false),
            ("kubectl get deploy -lapp=cart -n shop", false),
            ("kubectl get deploy -n shop | head", false),
        ] {
            let command = Command::parse(line).unwrap();
            assert_eq!(
                (
                    command.kind,
                    command.namespace.as_deref(),
                    command.lists_all
                ),
                (Some(KindRef::parse("Deployment")), Some("shop"), lists_all),
                "{line}"
            );
        }
    }
}
