//! The timeline's tracks for changes, etcd, alerts, the network, the kernels, the API and certificates.

use diagnose::join::evidence::{
    Readings,
    alerts::Urgency,
    etcd::{self, Etcd},
    kernel,
    traffic::Traffic,
};
use model::{
    Cluster, Kind, Order, Place,
    digest::{EtcdSign, HostSign, RequestGroup},
    text::{
        time::{MINUTE, Seconds, Time},
        words::{count, grouped},
    },
};
use report::Moment;

use super::moments::{in_order, moment};

/// Minutes with a pause of at most this between them are one stretch.
const ONE_STRETCH: Seconds = 5 * MINUTE;

pub(super) fn all(cluster: &Cluster, readings: &Readings) -> [(&'static str, Vec<Moment>); 7] {
    let at = |time: Option<Time>, place: &Place, is_bad: bool, text: &str| {
        moment(cluster, time, place, is_bad, text)
    };
    let lasting = |until: Option<Time>, began: Option<Moment>| {
        began.map(|began| Moment {
            until: until.filter(|until| *until > began.time),
            ..began
        })
    };
    let changes = readings
        .changes
        .iter()
        .map(|change| at(Some(change.time), &change.place, false, &change.sentence()));
    let firing = readings
        .alerts
        .iter()
        .flatten()
        .filter(|alert| alert.is_firing() && alert.urgency <= Urgency::Warning);
    let alerts = firing.map(|alert| {
        at(
            alert.since,
            &alert.message.place,
            alert.urgency == Urgency::Critical,
            &format!("{} began: {}", alert.name, alert.message.text),
        )
    });
    let outages = readings.probes.iter().flatten().flat_map(|probe| {
        let text = format!("{} could not reach {}", probe.source, probe.target);
        probe.outages.iter().map(move |(start, end, place)| {
            lasting(
                end.or(cluster.now()),
                at(Some(*start), place, end.is_none(), &text),
            )
        })
    });
    let troubles = readings.kernels.troubles.iter().map(|trouble| {
        let text = format!(
            "{} on {} ({}), {}",
            kernel::label(trouble.sign),
            trouble.node,
            trouble.subject,
            count(trouble.count as usize, "time")
        );
        lasting(
            trouble.last,
            at(
                trouble.first,
                &trouble.message.place,
                trouble.sign != HostSign::ContainerKilled,
                &text,
            ),
        )
    });
    let boots = readings.kernels.boots.iter().map(|boot| {
        let how = if boot.is_unplanned {
            " without having shut down"
        } else {
            ""
        };
        at(
            Some(boot.time),
            &boot.place,
            boot.is_unplanned,
            &format!("{} booted{how}", boot.node),
        )
    });
    let certificates = &readings.certificates;
    let in_use = certificates.all.iter().filter(|one| {
        one.holder.kind.is(Kind::Secret) && certificates.use_of(&one.holder).is_some()
    });
    let expiries = in_use
        .filter(|one| Some(one.until) < cluster.now())
        .map(|one| {
            at(
                Some(one.until),
                &one.place,
                true,
                &format!("The certificate in Secret {} expired", one.holder.key()),
            )
        });
    [
        ("Changes", in_order(changes)),
        ("etcd", in_order(etcd(cluster, &readings.etcd).into_iter())),
        ("Alerts", in_order(alerts)),
        ("Network outages", in_order(outages)),
        ("Kernels and boots", in_order(troubles.chain(boots))),
        ("API", in_order(api(cluster, &readings.traffic).into_iter())),
        ("Certificates", in_order(expiries)),
    ]
}

/// A moment for each stretch of these minutes, which are in order. `text` is given the stretch's count.
fn stretches(
    cluster: &Cluster,
    minutes: &[(Time, u32, &Place)],
    text: impl Fn(u64) -> String,
) -> Vec<Option<Moment>> {
    let of_stretch = |stretch: &[(Time, u32, &Place)]| {
        let (start, _, place) = stretch[0];
        let began = moment(
            cluster,
            Some(start),
            place,
            true,
            &text(stretch.iter().map(|(_, count, _)| u64::from(*count)).sum()),
        )?;
        Some(Moment {
            until: stretch
                .last()
                .map(|(end, ..)| *end)
                .filter(|end| *end > start),
            ..began
        })
    };
    minutes
        .chunk_by(|(earlier, ..), (later, ..)| later.since(*earlier) <= ONE_STRETCH)
        .map(of_stretch)
        .collect()
}

fn etcd(cluster: &Cluster, etcd: &Etcd) -> Vec<Option<Moment>> {
    let elected = |(term, (time, place)): (&u64, &(Time, Place))| {
        moment(
            cluster,
            Some(*time),
            place,
            false,
            &format!("etcd elected a leader for term {term}"),
        )
    };
    let mut moments: Vec<Option<Moment>> = etcd.terms.iter().map(elected).collect();
    for member in &etcd.members {
        // Healthy members log some of these signs all day.
        for (sign, series) in member
            .signs
            .iter()
            .filter(|(sign, _)| ![EtcdSign::Election, EtcdSign::SlowApply].contains(sign))
        {
            let minutes: Vec<_> = series
                .minutes
                .iter()
                .map(|(time, minute)| (*time, minute.count, &minute.place))
                .collect();
            moments.extend(stretches(cluster, &minutes, |lines| {
                format!("{} on {}: {lines}", etcd::label(*sign), member.name)
            }));
        }
    }
    moments
}

fn api(cluster: &Cluster, traffic: &Traffic) -> Vec<Option<Moment>> {
    let of_groups = |what: &str, is_wanted: fn(&RequestGroup) -> bool| {
        let sampled = traffic
            .groups()
            .filter(|group| is_wanted(group))
            .filter_map(|group| Some((group, &group.sample.as_ref()?.place)));
        let mut minutes: Vec<_> = sampled
            .flat_map(|(group, place)| {
                group
                    .timed_slots()
                    .map(move |(time, count)| (time, count, place))
            })
            .collect();
        minutes.order_by_key(|(time, ..)| *time);
        stretches(cluster, &minutes, |requests| {
            format!("Requests that {what}: {}", grouped(requests))
        })
    };
    [
        of_groups("were throttled", RequestGroup::is_throttled),
        of_groups(
            "waited for a slow webhook",
            RequestGroup::waited_for_webhook,
        ),
    ]
    .concat()
}
