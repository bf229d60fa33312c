//! Checks that each known form of credential is redacted, and that harmless text stays.

use base64::{Engine, engine::general_purpose::STANDARD};

use super::*;

const PULL_SECRET: &str = r#"{"auths":{"registry.example.com":{"auth":"hunter2hunter2"}}}"#;

#[test]
fn credentials_go_in_every_form() {
    let encoded = STANDARD.encode(PULL_SECRET);
    for text in [
        PULL_SECRET,
        &PULL_SECRET.replace('"', "\\\""),
        &format!("pullSecret: '{PULL_SECRET}'"),
        &format!("value {encoded} end"),
        "source: data:,%7B%22auth%22%3A%22hunter2%22%7D",
        "got %7B%22auth%22%3A%22hunter2%22%7D",
        "proxy http://me:hunter2@proxy.example.com:3128 refused",
        "proxy http://me:a@hunter2@proxy.example.com:3128 refused",
        "password = \"a hunter2 b\"",
        r#"user: \"kubeadmin\", and password: \"hunter2-abcde\""#,
        "Authorization: Bearer hunter2hunter2",
        "oc login --token hunter2",
        "aws_secret_access_key = hunter2",
        "https://me@corp:hunter2@proxy.example.com",
        "HTTP_PROXY=me:hunter2@proxy.example.com:3128",
        "oc login -u me -p hunter2",
        "curl -u me:hunter2 there",
        "password \"hunter2\" is wrong",
        "<password>hunter2</password>",
        "Cookie: soap=hunter2",
        "- name: DB_PASSWORD\n  value: hunter2",
        "- --password\n- hunter2",
        r#"{"stringData":{"db":"hunter2"}}"#,
        "password=a,b&hunter2 next",
        "-----BEGIN RSA PRIVATE KEY-----\nhunter2",
    ] {
        let safe = redact(text);
        assert!(
            safe.contains(MARK) && !safe.contains("hunter2") && !safe.contains(&encoded[40..60]),
            "{safe}"
        );
    }
}

#[test]
fn ordinary_errors_stay_whole() {
    for text in [
        "failed to get token: unable to reach https://login.example.com/a@b",
        "secret \"router-certs\" not found",
        "cannot validate the token: InvalidClientTokenId: it is wrong",
        "docker://mirror.example.com:5000/ocp/release@sha256:3f79 and cli:4.14@sha256:3f79",
        "pull registry.example.com/a@sha256:3f79bb7b435b05321651daefd374cdc681dc06faa65e374e38337b88ca046dea",
        "OAuthServerRouteEndpointAccessibleControllerDegradedAndWellKnownReadyController: EOF",
        "Cannot complete login due to an incorrect user name or password.",
    ] {
        assert_eq!(redact(text), text);
    }
}

#[test]
fn in_a_file_base64_text_goes_and_words_stay() {
    assert_eq!(
        redact_in_file(
            "db: aHVudGVyMg==\nphase: Provisioning\nkind: Endpoint",
            false
        ),
        "db: [redacted]\nphase: Provisioning\nkind: Endpoint"
    );
}

#[test]
fn every_sample_loses_its_credential_once_and_for_all() {
    const LONG: &str = "q7Zk2Lw9Xc4Vb1Nm8As5Df3Gh6Jt0RyU";
    let samples = include_str!("samples.txt")
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    let mut leaks = Vec::new();
    for sample in samples {
        for credential in ["hunter2", "CANARYsecret123", LONG] {
            let text = format!(
                "failed: {} (again)",
                sample.replace('§', credential).replace('¶', LONG)
            );
            let safe = redact(&text);
            if safe.contains(credential) || safe.contains(LONG) || redact(&safe) != safe {
                leaks.push(safe.into_owned());
            }
        }
    }
    assert!(leaks.is_empty(), "{leaks:#?}");
}

#[test]
fn only_the_credential_goes() {
    for (text, expected) in [
        (
            "Post \"https://hooks.slack.com/services/T0/B0/ab\": EOF",
            "Post \"https://hooks.slack.com/services/[redacted]\": EOF",
        ),
        (
            "dial root:ab@tcp(db:3306)/app",
            "dial root:[redacted]@tcp(db:3306)/app",
        ),
        (
            "docker://me:ab@quay.io/a@sha256:3f79",
            "docker://me:[redacted]@quay.io/a@sha256:3f79",
        ),
        (
            "ipmitool -U root -P ab power on",
            "ipmitool -U root -P [redacted] power on",
        ),
        ("secret=swordfish, user=me", "secret=[redacted], user=me"),
        (
            "secret=123e4567-e89b-42d3-a456-426614174000 uid=1",
            "secret=[redacted] uid=1",
        ),
        ("<password>ab</password>", "<password>[redacted]</password>"),
        (
            "<a:password b=\"c\">d e</a:password>",
            "<a:password b=\"c\">[redacted]</a:password>",
        ),
        (
            "<name>db.password</name><value>a b</value>",
            "<name>db.password</name><value>[redacted]</value>",
        ),
        (
            "<property name=\"password\" value=\"a b\"/>",
            "<property name=\"password\" value=\"[redacted]\"/>",
        ),
        (
            "db.password=correct horse\nport=1",
            "db.password=[redacted]\nport=1",
        ),
        (
            "with password=X'k29!v as me",
            "with password=[redacted] as me",
        ),
        (
            "with secret=correct-horse-battery as me",
            "with secret=[redacted] as me",
        ),
        ("secret: correct-horse-battery", "secret: [redacted]"),
        (
            "as AKIAIOSFODNN7EXAMPLE with wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY.",
            "as [redacted] with [redacted].",
        ),
        (
            r#"cannot apply {"data":{"a":"/wAB"},"kind":"Secret"}: EOF"#,
            r#"cannot apply {"data":{"a":"[redacted]"},"kind":"Secret"}: EOF"#,
        ),
    ] {
        assert_eq!(redact(text), expected);
    }
}

#[test]
fn names_digests_and_uids_stay_readable() {
    for text in [
        "secret=my-tls",
        "secret=kubeadmin",
        r#"{"secret":"openshift-ingress/router-certs-default"}"#,
        r#""secret"="grafana" "namespace"="monitoring""#,
        "secret: builder-dockercfg-x7k2p is missing",
        "secret=etcd-peer-ip-10-0-1-2.ec2.internal",
        "cannot sync secret: Operation cannot be fulfilled",
        "secretName: v4-0-config-system-session",
        r#"{"secret":{"secretName":"serving-cert"}}"#,
        "uid=123e4567-e89b-42d3-a456-426614174000 key=123e4567-e89b-42d3-a456-426614174000",
        "signature=sha256:3f79bb7b435b05321651daefd374cdc681dc06faa65e374e38337b88ca046dea",
        "key: node-role.kubernetes.io/master",
        "--key=/etc/tls/private/tls.key --token-file=/run/token",
        "pass=3 fail=0 bypass=always",
        "--- PASS: TestLogin",
        "authorization: RBAC denies it",
        "Get https://api.example.com:6443/apis/user.openshift.io/v1/users/me@example.com",
        "ssh://git@git.example.com/a.git",
        "pod sk-controller-7bbcf99d5c-9746p and npm_config_registry",
        "mkdir -p /run/a; ssh -p 22 host",
        "date -u +%FT%T",
        "Get \"https://api/secrets/pull-secret\": EOF",
        "the --token flag is required",
        "Run `oc create secret tls SECRET --cert=CERT_FILE --key=KEY_FILE`.",
        "Run `oc create secret tls a --cert=tls.crt --key=tls.key`",
        "oauth2: cannot fetch token: 400 Bad Request",
        "Checked password: unchanged",
        "cannot sync secret: shop-mail",
    ] {
        assert_eq!(redact(text), text);
    }
}

#[test]
fn any_mix_of_markers_and_wide_characters_is_survived() {
    let pieces: Vec<&str> = "é|…|password|key|=|: |\"|\\|'|@|://|ghp_|sk-|-p|login |%41|\n|<|>| "
        .split('|')
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let text: String = (0..random.usize(..12))
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        assert!(
            !redact(&format!("{text}\n\n, ghp_hunter2")).contains("hunter2"),
            "{text}"
        );
    }
}

#[test]
fn a_file_and_its_parsed_object_lose_the_same_values() {
    let object = |secret: &str| {
        let pod = serde_json::json!({"env": [{"name": "DB_PASSWORD", "value": secret}], "command": ["redis-cli", "-a", secret]});
        serde_json::json!({
            "annotations": {"applied": pod.to_string()},
            "args": ["-a", secret, format!("--password={secret}"), "ping"],
            "command": ["redis-cli"],
            "env": [
                {"name": "SECRET_KEY_BASE", "value": secret},
                {"name": "DB_PASSWORD", "value": "$(OTHER)"},
                {"name": "TLS_SECRET", "value": "shop-mail"},
            ],
            "file": format!("db:\n  password: |\n    {secret}\n  port: 1\n"),
            "objects": [{"data": {"a": secret}, "kind": "Secret"}, {"data": {"a": "b c"}, "kind": "ConfigMap"}],
        })
    };
    let (plain, expected) = (object("correct horse"), object(MARK));
    let mut masked = plain.clone();
    tree::TreeMasker::default().mask(&mut masked, false);
    assert_eq!(masked, expected);
    let yaml = crate::text::yaml::write;
    assert_eq!(
        redact_in_file(&yaml(&plain), false),
        yaml(&plain).replace("correct horse", MARK)
    );
    for json in [plain.to_string(), format!("{plain:#}")] {
        assert_eq!(
            redact_in_file(&json, false),
            json.replace("correct horse", MARK)
        );
    }
}

#[test]
fn any_mix_of_yaml_and_json_syntax_is_survived() {
    let pieces: Vec<&str> = "é~\u{a0}~password~data~kind: Secret~: ~:~- ~-~\"~'~\\~\\n~{~}~[~]~,~|~\n~\r\n~  ~---~=~-a~<~>~</"
        .split('~')
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let text: String = (0..random.usize(..16))
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        let safe = redact_in_file(&format!("{text}\n\n, ghp_hunter2"), false);
        assert!(!safe.contains("hunter2"), "{text}");
        assert!(
            document::secrets(&text, true)
                .iter()
                .all(|found| text.get(found.clone()).is_some())
        );
    }
}
