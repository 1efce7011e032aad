//! The QUIC and TLS settings of the host and the guests. The host makes a new self-signed
//! certificate for each lobby, and a guest trusts only the certificate that its invite names.

use std::sync::Arc;
use std::time::Duration;

use quinn::crypto::rustls::QuicClientConfig;
use quinn::rustls::client::danger::{
    HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier,
};
use quinn::rustls::crypto::{self, CryptoProvider};
use quinn::rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use quinn::rustls::{self, CertificateError, DigitallySignedStruct, SignatureScheme};
use quinn::{ClientConfig, ServerConfig, TransportConfig, VarInt};

use super::BoxedError;
use super::congestion::MinWindowCubicFactory;
use crate::digest::Digest;
use crate::transport::invite::Fingerprint;

/// The TLS server name of every host.
pub(super) const SERVER_NAME: &str = "passframe";
/// A connection on which no packet arrives for this long is lost.
const IDLE_TIMEOUT_MS: u32 = 5000;
const KEEP_ALIVE_INTERVAL: Duration = Duration::from_millis(400);
/// The round-trip time that is assumed until one has been measured.
const INITIAL_RTT: Duration = Duration::from_millis(100);
/// How much a peer may send ahead of what has been read from its streams.
const RECEIVE_WINDOW_BYTES: u32 = 4 << 20;
/// Inputs are sent again until they arrive, so old ones are better dropped than queued.
const DATAGRAM_SEND_BUFFER_BYTES: usize = 16 << 10;
/// How many connection attempts may wait for the host to accept or refuse them.
const MAX_INCOMING_CONNECTIONS: usize = 64;

/// Makes the host's settings with a new certificate, and returns that certificate's fingerprint.
pub(super) fn server_config() -> Result<(ServerConfig, Fingerprint), BoxedError> {
    let identity = rcgen::generate_simple_self_signed([SERVER_NAME.to_owned()])?;
    let certificate = identity.cert.der();
    let key = PrivatePkcs8KeyDer::from(identity.signing_key.serialize_der());
    let mut config = ServerConfig::with_single_cert(vec![certificate.clone()], key.into())?;
    config.transport_config(transport_config()).max_incoming(MAX_INCOMING_CONNECTIONS);
    Ok((config, fingerprint_of(certificate)))
}

/// Makes a guest's settings, which accept only the certificate that has this fingerprint.
pub(super) fn client_config(fingerprint: Fingerprint) -> Result<ClientConfig, BoxedError> {
    #[allow(
        deprecated,
        reason = "it lacks only post-quantum keys, and is what quinn gives the host"
    )]
    let provider = Arc::new(crypto::ring::default_provider());
    let verifier = PinnedCertificateVerifier { fingerprint, provider: provider.clone() };
    let tls = rustls::ClientConfig::builder_with_provider(provider)
        .with_protocol_versions(&[&rustls::version::TLS13])?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier))
        .with_no_client_auth();
    let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls)?));
    config.transport_config(transport_config());
    Ok(config)
}

fn transport_config() -> Arc<TransportConfig> {
    let mut config = TransportConfig::default();
    config
        .max_idle_timeout(Some(VarInt::from_u32(IDLE_TIMEOUT_MS).into()))
        .keep_alive_interval(Some(KEEP_ALIVE_INTERVAL))
        .initial_rtt(INITIAL_RTT)
        // The handshake uses one two-way stream, and each reliable channel a one-way stream.
        .max_concurrent_bidi_streams(1_u8.into())
        .max_concurrent_uni_streams(2_u8.into())
        .receive_window(RECEIVE_WINDOW_BYTES.into())
        .datagram_send_buffer_size(DATAGRAM_SEND_BUFFER_BYTES)
        .congestion_controller_factory(Arc::new(MinWindowCubicFactory));
    Arc::new(config)
}

fn fingerprint_of(certificate: &CertificateDer) -> Fingerprint {
    let digest = Digest::of(certificate);
    *digest.as_bytes().first_chunk().expect("a digest is longer than a fingerprint")
}

/// Accepts a certificate by its fingerprint alone, whatever its issuer, name or dates.
#[derive(Debug)]
struct PinnedCertificateVerifier {
    fingerprint: Fingerprint,
    provider: Arc<CryptoProvider>,
}

impl ServerCertVerifier for PinnedCertificateVerifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        _intermediates: &[CertificateDer],
        _server_name: &ServerName,
        _ocsp_response: &[u8],
        _now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if fingerprint_of(certificate) == self.fingerprint {
            Ok(ServerCertVerified::assertion())
        } else {
            Err(CertificateError::UnknownIssuer.into())
        }
    }

    fn verify_tls12_signature(
        &self,
        _message: &[u8],
        _certificate: &CertificateDer,
        _signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        Err(rustls::PeerIncompatible::Tls13RequiredForQuic.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let algorithms = &self.provider.signature_verification_algorithms;
        crypto::verify_tls13_signature(message, certificate, signature, algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider.signature_verification_algorithms.supported_schemes()
    }
}
