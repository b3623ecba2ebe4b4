//! TLS to PostgreSQL. The server's certificate is always checked.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};
use tokio_postgres_rustls::MakeRustlsConnect;
use x509_cert::Certificate;
use x509_cert::der::Decode;
use x509_cert::der::oid::db::{rfc4519::COMMON_NAME, rfc5280::ID_CE_SUBJECT_ALT_NAME};

pub struct Tls {
    /// A PEM file of the only authorities to trust. Without it they are the system's, or those in `SSL_CERT_FILE`.
    pub roots: Option<String>,
    pub checks_name: bool,
    /// The client's own, as PEM files.
    pub certificate: Option<String>,
    pub key: Option<String>,
}

fn certificates(option: &str, file: &str) -> Result<Vec<CertificateDer<'static>>> {
    let read = CertificateDer::pem_file_iter(file).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let all = read.with_context(|| format!("{file}: cannot read `{option}`"))?;
    ensure!(!all.is_empty(), "{file}: `{option}` holds no PEM certificate");
    Ok(all)
}

impl Tls {
    pub fn connector(&self) -> Result<MakeRustlsConnect> {
        let named = self.roots.as_deref().map(|file| certificates("sslrootcert", file)).transpose()?;
        let mut roots = RootCertStore::empty();
        roots
            .add_parsable_certificates(named.clone().unwrap_or_else(|| rustls_native_certs::load_native_certs().certs));
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds in a fraction of aws-lc's time")]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let (algorithms, checks_name) = (crypto.signature_verification_algorithms, self.checks_name);
        let verifier = Verifier { roots, named: named.unwrap_or_default(), checks_name, algorithms };
        let builder = rustls::ClientConfig::builder_with_provider(crypto).with_safe_default_protocol_versions()?;
        let builder = builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier));
        let Some(certificate) = &self.certificate else {
            return Ok(MakeRustlsConnect::new(builder.with_no_client_auth()));
        };
        let file = self.key.as_ref().context("`sslcert` needs `sslkey`")?;
        let key = PrivateKeyDer::from_pem_file(file).with_context(|| format!("{file}: cannot read `sslkey`"))?;
        Ok(MakeRustlsConnect::new(builder.with_client_auth_cert(certificates("sslcert", certificate)?, key)?))
    }
}

/// rustls's own checks, with what libpq allows beyond them for the authorities that a user names.
#[derive(Debug)]
struct Verifier {
    roots: RootCertStore,
    named: Vec<CertificateDer<'static>>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        own: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let parsed = ParsedCertificate::try_from(own)?;
        let fields = Certificate::from_der(own).ok().filter(|_| !self.named.is_empty()).map(|it| it.tbs_certificate);
        match &fields {
            // A self-signed certificate is its own authority, which rustls refuses of a server.
            Some(fields) if self.named.contains(own) => {
                let [first, last] =
                    [fields.validity.not_before, fields.validity.not_after].map(|it| it.to_unix_duration());
                if !(first.as_secs()..=last.as_secs()).contains(&now.as_secs()) {
                    return Err(CertificateError::Expired.into());
                }
            }
            _ => verify_server_cert_signed_by_trust_anchor(
                &parsed,
                &self.roots,
                intermediates,
                now,
                self.algorithms.all,
            )?,
        }
        // A certificate without alternative names goes by its common name, as those from PostgreSQL's manual do.
        let has_common_name = fields.is_some_and(|fields| {
            let mut parts = fields.subject.0.iter().flat_map(|part| part.0.iter());
            fields.extensions.iter().flatten().all(|it| it.extn_id != ID_CE_SUBJECT_ALT_NAME)
                && parts
                    .any(|it| it.oid == COMMON_NAME && it.value.value().eq_ignore_ascii_case(name.to_str().as_bytes()))
        });
        if self.checks_name && !has_common_name {
            verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
