//! The exact reason of a pod's trouble, from its spec and from replays of the scheduler and the kubelet.

use crate::rules::pods::container_crash_loop;
use model::{
    Place, Pod, SourcedText,
    document::Field,
    failure::{Failure, Mode},
    text::{
        go_error,
        time::{MINUTE, Seconds},
    },
};
use regex::regex;
use report::Certainty;

use super::{lead::Lead, probe, scheduler};
use crate::{
    Case,
    components::Component,
    join::pods::{self, End, Ending, Trouble},
    rank::{
        clue::Clue,
        draft::{Draft, Origin},
        hypothesis::weigh,
        naming,
        policy::Depth,
        wording::{describing, named_by},
    },
    rules::pods::{image_pull, who},
    signatures::{Mark, Source},
};

/// Words that say more of a fault than its finding does so far.
#[derive(Default)]
pub(super) struct Reason {
    pub title: String,
    /// Goes before the finding's own summary.
    pub detail: String,
    pub certainty: Certainty,
    pub places: Vec<Place>,
    pub steps: Vec<String>,
    pub table: Vec<Vec<String>>,
    /// How long waiting may still cure it, if that is less than for the bare symptom.
    pub grace: Option<Seconds>,
}

impl Reason {
    /// The finding keeps its rule and its fingerprint, since it is the same fault.
    pub(super) fn put_into(self, mut draft: Draft) -> Draft {
        let finding = &mut draft.finding;
        finding.title = self.title;
        finding.summary = format!("{} {}", self.detail, finding.summary)
            .trim()
            .to_owned();
        finding.certainty = self.certainty;
        // The steps of a symptom only ask what is now answered.
        if draft.origin == Origin::Rule && self.certainty.is_sure() && !self.steps.is_empty() {
            finding.next_steps.clear();
        }
        finding.next_steps.splice(0..0, self.steps);
        finding.evidence.truncate(3);
        draft.grace = self
            .grace
            .map_or(draft.grace, |grace| grace.min(draft.grace));
        draft.places(&self.places).table(self.table)
    }
}

/// The failing pod, and how its finding calls it.
pub(super) struct FailingPod<'c> {
    pub pod: &'c Pod,
    pub who: String,
    pub spec: Option<Field<'c>>,
    /// The command that changes its template.
    pub edit: String,
}

pub(super) fn reason(case: &Case, lead: &Lead) -> Option<Reason> {
    let symptom = lead.symptoms[0];
    let is_explained = matches!(
        lead.draft.origin,
        Origin::Signature {
            depth: Depth::Cause,
            ..
        }
    ) || lead.draft.finding.pack.is_some();
    // A symptom without `observed` is a crowd of many, or one whose reason the user has ruled out.
    if is_explained || symptom.observed.is_none() || symptom.names_a_cause() {
        return None;
    }
    let pod = *lead.pods.first()?;
    let failing = FailingPod {
        pod,
        who: who(case, &lead.pods),
        spec: pods::spec(case, pod),
        edit: naming::command("edit", &pods::owner(case, pod)),
    };
    let is_its = |trouble: &Trouble| {
        let is_of = |rules: [&crate::rules::Rule; 2]| {
            rules.iter().any(|rule| rule.name == symptom.finding.rule)
        };
        let is_of_an_end = is_of([
            &container_crash_loop::RULE,
            &container_crash_loop::OF_APPLICATIONS,
        ]);
        let is_of_a_pull = is_of([&image_pull::RULE, &image_pull::OF_APPLICATIONS]);
        match trouble {
            Trouble::Ends(ending) => {
                is_of_an_end
                    && symptom.clues.iter().any(|clue| {
                        clue.container
                            .as_ref()
                            .is_none_or(|name| *name == ending.container.name)
                    })
            }
            Trouble::CannotPull { .. } => is_of_a_pull,
            _ => !is_of_an_end && !is_of_a_pull,
        }
    };
    let trouble = pods::troubles(case, pod).into_iter().find(is_its)?;
    let reason = match &trouble {
        Trouble::Unscheduled(refusal) => scheduler::replay(case, &failing, refusal.as_ref()?),
        Trouble::Ends(Ending {
            container,
            end: End::Probe(event),
            ..
        })
        | Trouble::NotReady(container, Some(event)) => probe::replay(&failing, container, event),
        Trouble::CannotStart(Some(error))
            if error.text.contains("Volume") && !error.text.contains("not found") =>
        {
            of_volume(case, &failing, error)
                .or_else(|| of_error(case, &failing, error, "cannot start", Author::Kubelet))
        }
        // The others are read from the error alone, and a signature has done that.
        _ if lead.draft.origin != Origin::Rule => None,
        Trouble::CannotPull { status, error } => of_pull(&failing, status, error),
        Trouble::CannotStart(error) => of_start(case, &failing, (*error)?),
        Trouble::Ends(ending) => of_end(case, &failing, ending),
        Trouble::NotReady(_, None) => None,
    }?;
    // The platform's pods wait for much that a rollout brings, whatever they lack at this moment.
    let may_pass = pods::is_of_the_platform(case, pod) && case.is_settling();
    Some(Reason {
        grace: if may_pass { None } else { reason.grace },
        ..reason
    })
}

fn of_pull(failing: &FailingPod, status: &SourcedText, error: &SourcedText) -> Option<Reason> {
    let image = image_pull::image(status, error).unwrap_or("its image");
    let (registry, short) = (
        image.split('/').next().unwrap_or_default(),
        image.rsplit('/').next().unwrap_or_default(),
    );
    let short = short.split('@').next().unwrap_or_default();
    let (mode, who) = (Mode::of(&error.text)?, &failing.who);
    let (title, step) = match mode {
        Mode::Missing | Mode::NotFound => (
            format!("The registry has no image {short} for {who}"),
            "Correct the image's name or tag, or push it",
        ),
        // Registries say "denied" of an absent repository too.
        Mode::Unauthenticated | Mode::Forbidden => (
            format!(
                "The registry refuses {who} its image: it needs a pull secret, or the name is wrong"
            ),
            "Check the image's name, and the pod's imagePullSecrets",
        ),
        Mode::Unresolved => (
            format!("DNS cannot resolve the registry {registry} for {who}"),
            "Correct the registry's name, or give the Nodes' DNS a record for it",
        ),
        Mode::Untrusted | Mode::WrongName | Mode::Expired => (
            format!("The certificate of registry {registry} is not trusted, so {who} cannot pull"),
            "Give the Nodes the registry's CA, or renew its certificate",
        ),
        Mode::WrongProtocol => (
            format!("The registry {registry} answers in plain HTTP, so {who} cannot pull"),
            "Use its HTTPS address, or list it as an insecure registry",
        ),
        Mode::Throttled => (
            format!("The rate limit of registry {registry} stops the pulls of {who}"),
            "Log in to the registry with a pull secret, or use a mirror",
        ),
        Mode::Invalid => (
            format!("The image name of {who} is not valid"),
            "Correct the image's name",
        ),
        mode if mode.is_lost_call() => (
            format!("The Nodes cannot reach the registry {registry} for {who}"),
            "Check the registry's name, and the Nodes' way to it",
        ),
        _ => return None,
    };
    let is_passing = mode.is_lost_call() || mode == Mode::Throttled;
    Some(Reason {
        title,
        detail: format!("The image {image} cannot be pulled."),
        certainty: if is_passing {
            Certainty::Likely
        } else {
            Certainty::Established
        },
        steps: vec![format!("{step}: `{}`", failing.edit)],
        grace: (!is_passing).then_some(0),
        ..Reason::default()
    })
}

fn of_start(case: &Case, failing: &FailingPod, error: &SourcedText) -> Option<Reason> {
    let failure = Failure::parse(&error.text)?;
    let key = regex!(r"couldn't find key (\S+) in (\w+) (\S+)").captures(&error.text);
    let missing = match (&failure.object, key) {
        (_, Some(found)) => Some(format!(
            "{} {} has no key {}",
            &found[2], &found[3], &found[1]
        )),
        (Some((kind, name)), _) if kind.starts_with("secret") => {
            Some(format!("Secret {name} is missing"))
        }
        (Some((kind, name)), _) if kind.starts_with("configmap") => {
            Some(format!("ConfigMap {name} is missing"))
        }
        _ => None,
    };
    if let Some(missing) = missing {
        return Some(Reason {
            title: format!("{} cannot start, as {missing}", failing.who),
            steps: vec![format!(
                "Add what is missing, and the pods start by themselves. Or correct its name: `{}`",
                failing.edit
            )],
            // What is applied together comes in any order.
            grace: (!pods::is_of_the_platform(case, failing.pod)).then_some(MINUTE / 3),
            ..Reason::default()
        });
    }
    if failure.mode == Mode::NoMemory {
        return Some(Reason {
            grace: Some(0),
            ..of_memory(
                failing,
                failing
                    .pod
                    .containers
                    .first()
                    .map_or("", |container| &container.name),
            )
        });
    }
    of_error(case, failing, error, "cannot start", Author::Kubelet)
}

/// A mount that fails is the business of its volume's driver.
fn of_volume(case: &Case, failing: &FailingPod, error: &SourcedText) -> Option<Reason> {
    let name = regex!(r#"(?:Mount|Attach)Volume\S* failed for volume "([^"]+)""#)
        .captures(&error.text)?
        .get(1)?
        .as_str();
    let (_, volume) = case
        .fields_of(super::binder::VOLUME)
        .find(|(volume, _)| volume.name() == name)?;
    let driver = volume.at("spec.csi.driver").sourced_text()?;
    let product = Component::find(|description| {
        description
            .drivers
            .iter()
            .any(|ending| driver.text.ends_with(ending))
    });
    let node = failing.pod.node.as_deref().unwrap_or("its Node");
    let gather = product.and_then(|product| product.description().gather.as_ref());
    Some(Reason {
        title: format!(
            "The CSI driver {} does not mount the volume of {}",
            driver.text, failing.who
        ),
        detail: format!(
            "The volume is bound, and the driver's plugin on {node} fails to mount it."
        ),
        certainty: Certainty::Likely,
        places: vec![driver.place],
        steps: [format!(
            "Read the log of the CSI driver's pod on {}, and check that Node's way to the storage.",
            model::text::words::prose(node)
        )]
        .into_iter()
        .chain(gather.map(|command| {
            format!("Collect the storage's own state, and open it here: `{command}`")
        }))
        .collect(),
        ..Reason::default()
    })
}

fn of_memory(failing: &FailingPod, container: &str) -> Reason {
    let limit = failing.spec.and_then(|spec| {
        pods::container_in(spec, container)?
            .at("resources.limits.memory")
            .sourced_text()
    });
    let at = limit.as_ref().map_or("for memory".to_owned(), |limit| {
        format!("at its memory limit of {}", limit.text)
    });
    Reason {
        title: format!("{} is killed {at} (OOMKilled)", failing.who),
        places: limit.into_iter().map(|limit| limit.place).collect(),
        steps: vec![format!(
            "Raise the limit, or find what takes the memory: `{}`",
            failing.edit
        )],
        ..Reason::default()
    }
}

fn of_end(case: &Case, failing: &FailingPod, ending: &Ending) -> Option<Reason> {
    let code = ending.container.exit.as_ref().and_then(|exit| exit.code);
    match ending.end {
        End::OutOfMemory(_) => Some(of_memory(failing, &ending.container.name)),
        // The signatures have read the platform's errors already.
        _ if pods::is_of_the_platform(case, failing.pod) => None,
        End::Crash(_) | End::Error(_) => of_error(
            case,
            failing,
            ending.end.last_words()?,
            "crashes",
            Author::Application,
        ),
        End::Unknown(_) if code == Some(0) => Some(Reason {
            title: format!(
                "{} ends without an error, and is started again",
                failing.who
            ),
            detail: "Its command finishes, and this kind of pod must keep running.".to_owned(),
            steps: vec!["Give it a command that keeps running, or run it as a Job.".to_owned()],
            ..Reason::default()
        }),
        End::Unknown(_) | End::Probe(_) | End::Killed => None,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Author {
    Kubelet,
    /// Only the signatures for any program can know anything of its words.
    Application,
}

/// An application's own error is its reason, unless it is only a lost call. A signature that knows it adds its advice.
fn of_error(
    case: &Case,
    failing: &FailingPod,
    error: &SourcedText,
    state: &str,
    author: Author,
) -> Option<Reason> {
    if pods::is_of_the_platform(case, failing.pod) {
        return None;
    }
    let clues = [Clue::status(error.clone(), Source::Pod)];
    let weighing = weigh(case, &clues, None);
    let known = weighing
        .standing()
        .find(|one| author == Author::Kubelet || one.signature.has(Mark::General));
    let knows_cause = known.is_some_and(|one| Depth::of(one.signature) == Depth::Cause);
    let known = known.map(|one| {
        named_by(
            one.signature,
            &one.clues,
            describing(case, &[failing.pod.id()]),
        )
        .finding
    });
    let mode = Mode::of(&error.text).unwrap_or(Mode::Failed);
    let room = 116usize
        .saturating_sub(failing.who.len() + state.len())
        .max(40);
    let (why, detail) = match &known {
        Some(known) if knows_cause => (known.title.clone(), known.summary.clone()),
        _ => (
            go_error::innermost(&error.text, room),
            known
                .as_ref()
                .map(|known| format!("{}.", known.title))
                .unwrap_or_default(),
        ),
    };
    // A bare "failed" has no value, name or path that could be acted on.
    let is_bare = mode == Mode::Failed && !error.text.contains([':', '"', '\'', '=', '/']);
    Some(Reason {
        title: format!("{} {state}: {why}", failing.who),
        detail,
        certainty: if (mode.is_lost_call() || is_bare) && !knows_cause {
            Certainty::Suspected
        } else {
            Certainty::Likely
        },
        steps: known.map(|known| known.next_steps).unwrap_or_default(),
        grace: mode.is_reason().then_some(MINUTE),
        ..Reason::default()
    })
}
