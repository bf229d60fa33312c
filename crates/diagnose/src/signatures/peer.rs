//! The structure of an error: what was tried, and against which server.

use model::text::{self, redact::redact, words::shell};
use model::{
    IntoMap,
    failure::{Address, Failure},
};
use regex::regex;

use super::Values;

/// The server that a failed call was meant for.
#[derive(Debug, PartialEq, Eq)]
pub struct Peer {
    role: Role,
    /// That of a webhook or an identity provider.
    name: Option<String>,
    host: Option<String>,
    port: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Proxy,
    Webhook,
    IdentityProvider,
    ConfigServer,
    Etcd,
    Kubelet,
    Ssh,
    ApiService,
    InternalApi,
    Api,
    Router,
    Registry,
    CloudApi,
    Bmc,
    Service,
    SameHost,
    Other,
}

/// `{attempt}`, `{peer}`, `{peer_host}` and `{peer_port}`, as far as `error` tells them.
pub(super) fn values(error: &str) -> Values {
    let peer = Peer::of(error);
    let values = [
        (
            "attempt",
            Failure::parse(error).and_then(|failure| failure.operation),
        ),
        ("peer", peer.as_ref().map(Peer::phrase)),
        (
            "peer_host",
            peer.as_ref().and_then(|peer| peer.host.clone()),
        ),
        (
            "peer_port",
            peer.and_then(|peer| Some(peer.port?.to_string())),
        ),
    ];
    values
        .into_iter()
        .filter_map(|(name, value)| Some((name.to_owned(), value?)))
        .into_map()
}

impl Peer {
    pub fn of(error: &str) -> Option<Self> {
        // A password in a URL would pass for its host.
        let error = redact(text::excerpt::head(error, 8000));
        let error = text::unescape(text::excerpt::head(&error, 4000));
        let named =
            |pattern: &regex::Regex| pattern.captures(&error).map(|found| found[1].to_owned());
        let webhook = named(regex!(r#"calling webhook "([^"]+)""#));
        let provider = named(regex!(r"(?:IDP|identity provider) ([A-Za-z0-9_.-]+)"));
        let is_proxy = error.contains("proxyconnect");
        // A proxy's own address follows that of the server behind it.
        let address = Address::called_in(error.split("proxyconnect").last().unwrap_or_default());
        let role = if is_proxy {
            Role::Proxy
        } else if webhook.is_some() {
            Role::Webhook
        } else if provider.is_some() {
            Role::IdentityProvider
        } else {
            Role::at(address.as_ref()?)
        };
        Some(Self {
            role,
            name: if is_proxy { None } else { webhook.or(provider) },
            port: address.as_ref().and_then(|address| address.port),
            host: address.map(|address| address.host),
        })
    }

    /// A failed call to one of these is most often the effect of some other fault.
    pub(crate) fn is_inside_the_cluster(&self) -> bool {
        let is_address = self
            .host
            .as_ref()
            .is_some_and(|host| host.parse::<std::net::IpAddr>().is_ok());
        match self.role {
            Role::Proxy
            | Role::Webhook
            | Role::IdentityProvider
            | Role::Registry
            | Role::CloudApi
            | Role::Bmc
            | Role::Ssh => false,
            Role::Other => is_address,
            _ => true,
        }
    }

    fn phrase(&self) -> String {
        let called = self
            .name
            .as_ref()
            .or(self.host.as_ref())
            .map_or("", String::as_str);
        let port = self.port.map(|port| format!(":{port}")).unwrap_or_default();
        match self.role {
            Role::Proxy => format!("the proxy {called}"),
            Role::Webhook => format!("the webhook {called}"),
            Role::IdentityProvider => format!("the identity provider {called}"),
            Role::ConfigServer => format!(
                "the machine config server on port {}",
                self.port.unwrap_or_default()
            ),
            Role::Etcd => format!("etcd at {called}"),
            Role::Kubelet => format!("the kubelet on {called}"),
            Role::Ssh => format!("SSH on {called}"),
            Role::ApiService => "the API at its Service address".to_owned(),
            Role::InternalApi => "the internal API (api-int)".to_owned(),
            Role::Api => format!("the API at {called}"),
            Role::Router => format!(
                "the route {}",
                called.split(".apps.").next().unwrap_or_default()
            ),
            Role::Registry => format!("the registry {called}"),
            Role::CloudApi => format!("the provider's API {called}"),
            Role::Bmc => format!("the BMC {called}"),
            Role::Service => format!(
                "the Service {}",
                called.split(".svc").next().unwrap_or_default()
            ),
            Role::SameHost => format!("the local service at {called}{port}"),
            Role::Other => format!("the server {called}{port}"),
        }
    }

    fn url(&self, path: &str) -> String {
        let host = self.host.as_deref().unwrap_or("HOST");
        let host = if host.contains(':') {
            format!("[{host}]")
        } else {
            host.to_owned()
        };
        let usual_port = (self.role == Role::InternalApi).then_some(6443);
        let port = self.port.or(usual_port).filter(|&port| port != 443);
        shell(&format!(
            "https://{host}{}/{path}",
            port.map(|port| format!(":{port}")).unwrap_or_default()
        ))
    }

    /// Where to look when this server cannot be reached or trusted.
    pub(crate) fn next_step(&self) -> Option<String> {
        let host = shell(self.host.as_deref().unwrap_or("HOST"));
        Some(match self.role {
            Role::Proxy => {
                "Check the proxy's address in httpProxy and httpsProxy, and that noProxy holds the cluster's own names."
                    .into()
            }
            Role::Webhook => "Find the webhook's Service, and see whether its pods are ready: \
                `oc get validatingwebhookconfigurations,mutatingwebhookconfigurations -o yaml`"
                .into(),
            Role::IdentityProvider => {
                "Check the provider's address and its ca, which names a ConfigMap in openshift-config: \
                `oc get oauth cluster -o yaml`"
                    .into()
            }
            Role::ConfigServer => {
                "The load balancer must pass this port to the bootstrap host at first, and later to the masters.".into()
            }
            Role::Etcd => "On that master, see whether etcd runs: `sudo crictl ps -a --name etcd`".into(),
            Role::Kubelet => "On that Node, see whether the kubelet runs: `systemctl status kubelet`".into(),
            Role::Ssh => "Open the host's console, and see whether it has booted and has that address.".into(),
            Role::ApiService => {
                "This address works only through the pod network. See whether the network's pod on that Node is ready: \
                `oc get pods -n openshift-ovn-kubernetes -o wide`"
                    .into()
            }
            Role::InternalApi | Role::Api => {
                format!(
                    "Ask the load balancer, then each master or the bootstrap host \
                        in its place: `curl -k {}`",
                    self.url("readyz")
                )
            }
            Role::Router => "See whether the routers run, and whether *.apps leads to their Nodes: \
                `oc -n openshift-ingress get pods -o wide`"
                .into(),
            Role::Registry => {
                format!("From a Node, ask the registry itself. 401 means that it works: `curl -v {}`", self.url("v2/"))
            }
            Role::CloudApi => "The masters and the installer's host need a way to the provider's API: \
                a NAT gateway, a private endpoint or a proxy."
                .into(),
            Role::Bmc => "The masters and the provisioning host must reach the BMC's network.".into(),
            Role::Service => format!(
                "See whether the Service has ready pods: `oc get services,endpoints -A | grep {}`",
                service_name(&host)
            ),
            Role::SameHost | Role::Other => return None,
        })
    }
}

fn service_name(host: &str) -> &str {
    if host.contains(".svc") {
        host.split('.').next().unwrap_or(host)
    } else {
        host
    }
}

impl Role {
    fn at(address: &Address) -> Self {
        const CLOUDS: &[&str] = &[
            "amazonaws.com",
            "googleapis.com",
            "azure.com",
            "microsoftonline.com",
            "windows.net",
            "cloud.ibm.com",
        ];
        const REGISTRIES: &[&str] = &["quay.io", "registry.", "docker.io", "ghcr.io", ".dkr.ecr."];
        let (host, url) = (address.host.as_str(), address.url.as_str());
        match address.port {
            Some(22623 | 22624) => Self::ConfigServer,
            Some(2379 | 2380) => Self::Etcd,
            Some(10250) => Self::Kubelet,
            Some(22) => Self::Ssh,
            _ if host == "172.30.0.1" || host.starts_with("kubernetes.default") => Self::ApiService,
            _ if host.starts_with("api-int.") => Self::InternalApi,
            Some(6443) => Self::Api,
            _ if host.ends_with(".svc")
                || host.contains(".svc.cluster")
                || host.starts_with("172.30.") =>
            {
                Self::Service
            }
            _ if host.contains(".apps.") => Self::Router,
            _ if url.starts_with("ldap") || url.contains("openid-configuration") => {
                Self::IdentityProvider
            }
            _ if url.contains("redfish") => Self::Bmc,
            _ if text::holds_any(host, REGISTRIES) => Self::Registry,
            _ if text::holds_any(host, CLOUDS)
                || text::holds_any(url, &["/sdk", "/ovirt-engine", "/v3/auth"]) =>
            {
                Self::CloudApi
            }
            _ if url.starts_with("docker") || url.contains("/v2/") => Self::Registry,
            _ if ["localhost", "127.0.0.1", "::1"].contains(&host) => Self::SameHost,
            _ => Self::Other,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_targets_are_known() {
        for (error, expected) in [
            (
                r#"Get \"https://api-int.a.example.com:22623/config/worker\": EOF"#,
                "the machine config server on port 22623",
            ),
            (
                r#"Get "https://api-int.a.example.com:6443/": dial tcp 192.0.2.1:6443: i/o timeout"#,
                "the internal API (api-int)",
            ),
            (
                "The connection to the server api.a.example.com:6443 was refused",
                "the API at api.a.example.com",
            ),
            (
                r#"Get "https://quay.io/v2/": proxyconnect tcp: dial tcp 192.0.2.8:3128: i/o timeout"#,
                "the proxy 192.0.2.8",
            ),
            (
                r#"failed calling webhook "a.example.com": Post "https://a.b.svc:443/x": EOF"#,
                "the webhook a.example.com",
            ),
            (
                r#"Post "https://ec2.eu-west-1.amazonaws.com/": EOF"#,
                "the provider's API ec2.eu-west-1.amazonaws.com",
            ),
            (
                r#"Get "https://1.dkr.ecr.eu-west-1.amazonaws.com/v2/": EOF"#,
                "the registry 1.dkr.ecr.eu-west-1.amazonaws.com",
            ),
            (
                "dial tcp [2001:db8::7]:2379: connect: connection refused",
                "etcd at 2001:db8::7",
            ),
            (
                "dial tcp: lookup vault on 192.0.2.2:53: no such host",
                "the server vault",
            ),
            (
                "ssh: connect to host 192.0.2.4 port 22: No route to host",
                "SSH on 192.0.2.4",
            ),
            (
                "Get https://me:pw@web.apps.a.example.com/: EOF. See https://docs.example.com/",
                "the route web",
            ),
        ] {
            assert_eq!(values(error)["peer"], expected, "{error}");
        }
        assert_eq!(Peer::of("failed to connect to the database"), None);
    }

    #[test]
    fn commands_keep_the_port_and_never_hold_a_password() {
        let step = |error: &str| Peer::of(error).and_then(|peer| peer.next_step()).unwrap();
        assert!(
            step("Get https://me:Xy@Hunter2@mirror.example.com:5000/v2/: EOF")
                .contains("https://mirror.example.com:5000/v2/")
        );
        assert!(
            step("dial tcp [2001:db8::7]:6443: i/o timeout")
                .contains("https://[2001:db8::7]:6443/readyz")
        );
    }

    #[test]
    fn the_attempt_is_the_innermost() {
        assert_eq!(
            values("failed to sync the zone: unable to create a record: full")["attempt"],
            "create a record"
        );
    }
}
