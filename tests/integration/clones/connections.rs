//! PostgreSQL's connection strings and TLS.

use super::folder_of;
use super::postgres::Postgres;
use crate::tools::{Mode, Outcome, evmgate};

/// Writes `NAME.crt` and `NAME.key`.
fn certify(server: &Postgres, name: &str, common_name: &str, more: &str) {
    let request = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN={common_name} \
         -out {name}.crt -keyout {name}.key {more}"
    );
    server.run("openssl", &request.split_whitespace().collect::<Vec<_>>());
}

const ISSUED: &str = "-CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE";
const WITH_TLS: &str = "-c ssl=on -c ssl_cert_file=../server.crt -c ssl_key_file=../server.key";

#[test]
fn a_private_authority_is_trusted_as_libpq_trusts_it() {
    let server = Postgres::start_with(|server| {
        ["ca", "other"].iter().for_each(|name| certify(server, name, name, ""));
        certify(server, "server", "database", &format!("{ISSUED} -addext subjectAltName=DNS:localhost"));
        certify(server, "client", "gate", ISSUED);
        let rules = "hostssl postgres all all scram-sha-256\nhostssl template1 all all cert\n";
        std::fs::write(server.path("data/pg_hba.conf"), rules).unwrap();
        format!("{WITH_TLS} -c ssl_ca_file=../ca.crt").leak()
    });
    let folder = folder_of(&[("Bank", Mode::Plain)]);
    let add = |location: &str| folder.run(&["index", "add", "Bank.json", "--index", location]);
    let (by_address, by_name) = (&server.url, server.url.replace("127.0.0.1", "localhost"));
    let [ca, other, certificate, key] = ["ca.crt", "other.crt", "client.crt", "client.key"].map(|it| server.path(it));
    for (url, options, status) in [
        (&by_name, format!("sslmode=verify-full&sslrootcert={ca}"), 0),
        (by_address, format!("sslmode=verify-full&sslrootcert={ca}"), 2),
        (by_address, format!("sslrootcert={}&sslmode=verify-ca", ca.replace('/', "%2F")), 0),
        (by_address, format!("sslrootcert={ca}"), 0),
        (by_address, format!("sslmode=require&sslrootcert={other}"), 2),
        (by_address, "sslmode=disable".to_owned(), 2),
        (&by_name, "sslrootcert=system".to_owned(), 2),
    ] {
        let url = format!("{url}?hostaddr=127.0.0.1&{options}");
        assert!(!add(&url).exits(status).stderr.contains("secret"));
        let psql = Outcome::of(server.command("psql").args([&url, "-c", ""]), "");
        assert_eq!(psql.status, status, "{options}: {}", psql.stderr);
    }
    add(&format!("{by_address}?sslrootcert=absent.crt")).exits(2).says("absent.crt: cannot read `sslrootcert`");
    let by_certificate = by_address.replace(":secret", "").replace("/postgres", "/template1") + "?sslrootcert=" + &ca;
    add(&by_certificate).exits(2);
    add(&format!("{by_certificate}&sslcert={certificate}&sslkey={key}")).exits(0);

    let port = by_name.rsplit([':', '/']).nth(1).unwrap();
    let pairs = format!(
        "host=localhost hostaddr=127.0.0.1 port={port} user=gate password='secret' dbname=postgres sslmode=verify-full"
    );
    let mut list = evmgate(&folder.root);
    Outcome::of(list.args(["index", "list"]).env("EVMGATE_INDEX", pairs).env("PGSSLROOTCERT", &ca), "")
        .exits(0)
        .prints("Bank");
    assert_eq!(folder.root.read_dir().unwrap().count(), 1);
}

#[test]
fn a_self_signed_certificate_with_only_a_common_name_is_its_own_authority() {
    let server = Postgres::start_with(|server| {
        ["server", "other"].iter().for_each(|name| certify(server, name, "localhost", ""));
        WITH_TLS
    });
    let folder = folder_of(&[("Bank", Mode::Plain)]);
    for (host, root, status) in
        [("localhost", "server.crt", 0), ("127.0.0.1", "server.crt", 2), ("localhost", "other.crt", 2)]
    {
        let url = format!(
            "{}?hostaddr=127.0.0.1&sslmode=verify-full&sslrootcert={}",
            server.url.replace("127.0.0.1", host),
            server.path(root)
        );
        folder.run(&["index", "add", "Bank.json", "--index", &url]).exits(status);
    }
}
