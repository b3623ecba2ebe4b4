//! PostgreSQL's connection strings, in both of libpq's forms. No error here quotes one: any part may be a password.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use percent_encoding::percent_decode_str;
use postgres::config::{Host, SslMode};
use postgres::{Client, Config, NoTls};

use crate::tls::Tls;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// Those that the client library reads itself.
const PASSED_ON: &str = "application_name channel_binding connect_timeout dbname host hostaddr keepalives \
    keepalives_idle keepalives_interval keepalives_retries load_balance_hosts options password port sslnegotiation \
    target_session_attrs tcp_user_timeout user";
/// Those that change nothing here.
const IGNORED: &str = "client_encoding fallback_application_name keepalives_count sslcompression sslsni";
const TLS: &str = "sslcert sslkey sslmode sslrootcert";
/// libpq's others. Passing over one could weaken the connection.
const REFUSED: &str = "gssdelegation gssencmode gsslib krbsrvname passfile replication require_auth requirepeer \
    requiressl service ssl_max_protocol_version ssl_min_protocol_version sslcertmode sslcrl sslcrldir sslpassword";

type Options = BTreeMap<String, String>;

fn is_in(list: &str, keyword: &str) -> bool {
    list.split(' ').any(|known| known == keyword)
}

fn starts_with_keyword(text: &str) -> bool {
    let is_keyword = |word: &str| [PASSED_ON, IGNORED, TLS, REFUSED].iter().any(|list| is_in(list, word));
    text.split_once('=').is_some_and(|(word, _)| is_keyword(&word.trim().to_lowercase()))
}

fn after_scheme(text: &str) -> Option<&str> {
    let (scheme, rest) = text.trim().split_once("://")?;
    ["postgres", "postgresql"].iter().any(|known| scheme.eq_ignore_ascii_case(known)).then_some(rest)
}

/// Whether it is `postgres://…` or `host=… dbname=…`.
pub fn is_connection_string(text: &str) -> bool {
    after_scheme(text).is_some() || starts_with_keyword(text)
}

/// Whether it has `password=` in it, as the connection strings of any database do.
pub fn names_password(text: &str) -> bool {
    text.to_lowercase()
        .rsplit('=')
        .skip(1)
        .any(|before| ["password", "pwd"].iter().any(|it| before.trim_end().ends_with(it)))
}

/// `keyword=value` pairs. A value may be in single quotes, and a backslash escapes the next character.
fn parse_pairs(mut text: &str) -> Result<Options> {
    let mut options = Options::new();
    while !text.trim().is_empty() {
        let (keyword, rest) =
            text.split_once('=').context("a word has no `=`; put a value with spaces in single quotes")?;
        let (is_quoted, mut value) = (rest.trim_start().starts_with('\''), String::new());
        let mut chars = rest.trim_start()[usize::from(is_quoted)..].chars();
        loop {
            match chars.next() {
                Some('\\') => value.extend(chars.next()),
                Some('\'') if is_quoted => break,
                Some(c) if is_quoted || !c.is_whitespace() => value.push(c),
                None if is_quoted => bail!("a quote is not closed"),
                _ => break,
            }
        }
        options.insert(keyword.trim().to_lowercase(), value);
        text = chars.as_str();
    }
    Ok(options)
}

/// `[user[:password]@][host[:port],…][/dbname][?keyword=value&…]`
fn parse_url(text: &str) -> Result<Options> {
    let decode = |text: &str| percent_decode_str(text).decode_utf8().map(String::from).context("it is not UTF-8");
    // A password may hold a bare `?`, `/` or `@`.
    let login_end = text.find('@').filter(|&at| !text[..at].split(['?', '&']).skip(1).any(starts_with_keyword));
    let host_end = login_end.map(|at| text[at..].find(['/', '?']).map_or(text.len(), |end| at + end));
    let (login, rest) = match host_end.and_then(|end| text[..end].rfind('@')) {
        Some(at) => (&text[..at], &text[at + 1..]),
        None => ("", text),
    };
    let (address, query) = rest.split_once('?').unwrap_or((rest, ""));
    ensure!(!address.contains('@'), "write an `@` in the password or the database's name as `%40`");
    let (hosts, database) = address.split_once('/').unwrap_or((address, ""));
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let split_port = |host| str::rsplit_once(host, ':').filter(|it| !it.1.contains(']')).unwrap_or((host, ""));
    let (hosts, ports): (Vec<_>, Vec<_>) =
        hosts.split(',').map(split_port).map(|(host, port)| (host.trim_matches(['[', ']']), port)).unzip();
    let (hosts, ports) = (hosts.join(","), ports.join(","));
    let parts = [("user", user), ("password", password), ("host", &hosts), ("port", &ports), ("dbname", database)];
    let pairs = query
        .split('&')
        .filter(|pair| !pair.is_empty())
        .map(|pair| pair.split_once('=').context("an option has no `=`"));
    parts.into_iter().map(Ok).chain(pairs).map(|pair| pair.and_then(|it| Ok((decode(it.0)?, decode(it.1)?)))).collect()
}

pub struct Connection {
    config: Config,
    tls: Option<Tls>,
}

impl Connection {
    pub fn parse(text: &str) -> Result<Self> {
        let mut options = after_scheme(text).map_or_else(|| parse_pairs(text), parse_url)?;
        options.retain(|keyword, value| {
            let is_idle = is_in(IGNORED, keyword) || keyword == "gssencmode" && value != "require";
            !is_idle && !value.is_empty()
        });
        for keyword in TLS.split(' ').chain(["password"]) {
            if let Some(value) = std::env::var(format!("PG{}", keyword.to_uppercase())).ok().filter(|it| !it.is_empty())
            {
                options.entry(keyword.to_owned()).or_insert(value);
            }
        }
        // With a wrong separator, as in `host=db;password=secret`, a value that errors show would hold the rest.
        let swallows = |(keyword, value): (&String, &String)| keyword != "password" && names_password(value);
        ensure!(!options.iter().any(swallows), "separate its options with spaces, or in a URL with `&`");
        let [mode, roots, certificate, key] =
            ["sslmode", "sslrootcert", "sslcert", "sslkey"].map(|it| options.remove(it));
        let mut pairs = String::new();
        for (keyword, value) in &options {
            ensure!(!is_in(REFUSED, keyword), "evmgate does not support the option `{keyword}`");
            ensure!(is_in(PASSED_ON, keyword), "it has an option that libpq does not know");
            pairs += &format!("{keyword}='{}' ", value.replace('\\', "\\\\").replace('\'', "\\'"));
        }
        let mut config: Config = pairs.parse()?;
        if config.get_connect_timeout().is_none() {
            config.connect_timeout(CONNECT_TIMEOUT);
        }
        let is_system = roots.as_deref() == Some("system");
        let mode = mode.as_deref().unwrap_or(if is_system { "verify-full" } else { "prefer" });
        config.ssl_mode(match mode {
            "disable" => SslMode::Disable,
            "allow" | "prefer" if roots.is_none() && certificate.is_none() && is_local(&config) => SslMode::Disable,
            "allow" | "prefer" => SslMode::Prefer,
            "require" | "verify-ca" | "verify-full" => SslMode::Require,
            _ => bail!("`sslmode` must be disable, allow, prefer, require, verify-ca or verify-full"),
        });
        let roots = roots.filter(|_| !is_system);
        // Anyone can get a public authority's certificate for a name of their own.
        let checks_name = mode == "verify-full" || roots.is_none();
        let tls = (config.get_ssl_mode() != SslMode::Disable).then_some(Tls { roots, checks_name, certificate, key });
        Ok(Self { config, tls })
    }

    /// A URL without the password and options.
    pub fn name(&self) -> String {
        let host = match self.config.get_hosts().first() {
            Some(Host::Tcp(host)) => host,
            _ => "",
        };
        let user = self.config.get_user().map_or_else(String::new, |user| format!("{user}@"));
        let port = self.config.get_ports().first().map_or_else(String::new, |port| format!(":{port}"));
        format!("postgres://{user}{host}{port}/{}", self.config.get_dbname().unwrap_or_default())
    }

    pub fn open(&self) -> Result<Client> {
        Ok(match &self.tls {
            Some(tls) => self.config.connect(tls.connector()?)?,
            None => self.config.connect(NoTls)?,
        })
    }
}

fn is_local(config: &Config) -> bool {
    let is_local =
        |host: &Host| !matches!(host, Host::Tcp(name) if !["localhost", "127.0.0.1", "::1"].contains(&&**name));
    config.get_hosts().iter().all(is_local) && config.get_hostaddrs().iter().all(|address| address.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::Connection;

    #[test]
    fn both_forms_give_the_same_login() {
        for (text, password) in [
            ("postgres://gate:s%40cret@db:5433/code?sslmode=require", "s@cret"),
            (" POSTGRESQL://gate:s@cret@db:5433/code", "s@cret"),
            ("postgres://gate:s/c?ret@db:5433/code", "s/c?ret"),
            ("postgres://db:5433/code?user=gate&password=s@cret", "s@cret"),
            (r"host=db port = 5433 user=gate dbname=code password='s \'cret' gssencmode=disable", "s 'cret"),
        ] {
            let connection = Connection::parse(text).unwrap();
            assert_eq!(connection.name(), "postgres://gate@db:5433/code", "{text}");
            assert_eq!(connection.config.get_password(), Some(password.as_bytes()), "{text}");
        }
    }

    #[test]
    fn no_error_quotes_the_password() {
        for text in [
            "host=db password=my cret",
            "host=db password=my cret=1",
            "host=db password='cret",
            "host=db;password=cret",
            "postgres://gate:cret",
            "postgres://gate:s@c/cret@db/code",
            "postgres://db?password=s&cret=1",
        ] {
            let error = format!("{:#}", Connection::parse(text).err().expect(text));
            assert!(!error.contains("cret"), "{error}");
        }
    }
}
