//! An HTTP URL that may hold a secret.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use percent_encoding::percent_decode_str;
use ureq::Agent;
use ureq::http::{Response, Uri};
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};

use crate::{Error, Fault};

/// Several times the traces of the fullest blocks.
const MAX_REPLY: u64 = 1 << 30;
/// Shorter parts of a URL, such as `v3`, are no keys, and hiding them would garble messages.
const SHORTEST_SECRET: usize = 5;

/// It has neither `Debug` nor `Display`, so that it cannot be logged by accident.
#[derive(Clone)]
pub struct Endpoint {
    url: String,
    name: String,
    /// Longest first.
    secrets: Vec<String>,
    agent: Agent,
}

pub struct Reply {
    pub status: u16,
    pub body: Vec<u8>,
    pub retry_after: Option<Duration>,
}

impl Endpoint {
    pub fn new(url: &str) -> Result<Self> {
        let url = url.trim();
        let uri: Uri = url.parse().map_err(|_| anyhow!("the URL is not well formed"))?;
        let scheme = uri.scheme_str().unwrap_or_default();
        ensure!(matches!(scheme, "http" | "https"), "the URL must start with http:// or https://");
        let host = uri.host().unwrap_or_default();
        ensure!(!host.is_empty(), "the URL names no host");
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>().ok();
        // Some providers put the key in a subdomain.
        let cut = host.rmatch_indices('.').nth(1).filter(|_| address.is_none()).map_or(0, |(dot, _)| dot);
        let port = uri.port_u16().map_or_else(String::new, |port| format!(":{port}"));
        let name = format!("{scheme}://{}{}{port}", if cut > 0 { "*" } else { "" }, &host[cut..]);

        let user = uri.authority().and_then(|it| it.as_str().rsplit_once('@')).map_or("", |(user, _)| user);
        let mut secrets: Vec<String> = [user, &host[..cut], uri.path(), uri.query().unwrap_or_default()]
            .iter()
            .flat_map(|part| part.split([':', '/', '&', '=', '.']))
            .flat_map(|part| [part.to_owned(), percent_decode_str(part).decode_utf8_lossy().into_owned()])
            .filter(|part| part.len() >= SHORTEST_SECRET)
            .chain([url.to_owned()])
            .collect();
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));

        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds in a fraction of aws-lc's time")]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(crypto).root_certs(authorities(scheme)?);
        let mut config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .max_idle_connections(16)
            .max_idle_connections_per_host(16)
            .user_agent(concat!("evmgate/", env!("CARGO_PKG_VERSION")))
            .tls_config(tls.build());
        if host == "localhost" || address.is_some_and(|address| address.is_loopback()) {
            config = config.proxy(None);
        }
        Ok(Self { url: url.to_owned(), name, secrets, agent: config.build().into() })
    }

    /// The scheme, domain and port.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Text from the server or the HTTP library, without the parts of the URL that it may repeat.
    pub fn scrub(&self, text: &str) -> String {
        let scrubbed = self.secrets.iter().fold(text.to_owned(), |text, secret| text.replace(secret, "***"));
        scrubbed.chars().take(300).collect()
    }

    pub fn post_json(&self, body: &[u8], timeout: Duration) -> Result<Reply, Error> {
        let request = self.agent.post(&self.url).config().timeout_global(Some(timeout)).build();
        self.read(request.content_type("application/json").send(body))
    }

    /// Gets `path` below the URL, keeping the URL's query.
    pub fn get(&self, path: &str, timeout: Duration) -> Result<Reply, Error> {
        let (base, query) = self.url.split_at(self.url.find('?').unwrap_or(self.url.len()));
        let url = format!("{}/{path}{query}", base.trim_end_matches('/'));
        self.read(self.agent.get(url).config().timeout_global(Some(timeout)).build().call())
    }

    fn read(&self, response: Result<Response<ureq::Body>, ureq::Error>) -> Result<Reply, Error> {
        let reply = response.and_then(|mut response| {
            let seconds = response.headers().get("retry-after").and_then(|it| it.to_str().ok()?.trim().parse().ok());
            let body = response.body_mut().with_config().limit(MAX_REPLY).read_to_vec()?;
            Ok(Reply { status: response.status().as_u16(), body, retry_after: seconds.map(Duration::from_secs) })
        });
        reply.map_err(|error| {
            use std::io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, TimedOut, UnexpectedEof};
            let fault = match &error {
                ureq::Error::Io(cause)
                    if matches!(
                        cause.kind(),
                        ConnectionReset | BrokenPipe | ConnectionAborted | TimedOut | UnexpectedEof
                    ) =>
                {
                    Fault::Busy
                }
                ureq::Error::Timeout(_) | ureq::Error::Protocol(_) | ureq::Error::Decompress(..) => Fault::Busy,
                ureq::Error::BodyExceedsLimit(_) => Fault::Other,
                _ => Fault::Unreachable,
            };
            Error::new(fault, self.scrub(&error.to_string()))
        })
    }
}

/// Mozilla's, or those that the usual variable names for a server with a private one.
fn authorities(scheme: &str) -> Result<RootCerts> {
    let Some(path) = std::env::var_os("SSL_CERT_FILE").filter(|path| !path.is_empty() && scheme == "https") else {
        return Ok(RootCerts::WebPki);
    };
    let text = std::fs::read(&path).with_context(|| format!("{}: cannot read SSL_CERT_FILE", path.display()))?;
    let certificate = |item| if let Ok(PemItem::Certificate(it)) = item { Some(it) } else { None };
    Ok(RootCerts::new_with_certs(&parse_pem(&text).filter_map(certificate).collect::<Vec<_>>()))
}

impl Reply {
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// The status as an error.
    pub fn refusal(&self) -> Error {
        let error = Error::new(Fault::of_status(self.status), format!("HTTP status {}", self.status));
        Error { retry_after: self.retry_after, ..error }
    }
}

#[cfg(test)]
mod tests {
    use super::Endpoint;

    #[test]
    fn no_part_of_a_url_that_can_be_a_key_is_shown() {
        let endpoint = Endpoint::new("https://me:pass%2Fword@tenant7.node.example:8443/v3/pathkey?k=querykey").unwrap();
        assert_eq!(endpoint.name(), "https://*.node.example:8443");
        let echo = "pass/word pass%2Fword tenant7 /v3/pathkey querykey is over its quota";
        assert_eq!(endpoint.scrub(echo), "*** *** *** /v3/*** *** is over its quota");
    }

    #[test]
    fn a_refused_url_is_not_repeated() {
        for url in ["wss://node.example/pathkey", "http://node example/pathkey", "pathkey", "http:///pathkey"] {
            assert!(!Endpoint::new(url).err().unwrap().to_string().contains("pathkey"));
        }
    }
}
