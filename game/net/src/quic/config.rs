//! How each end is set up. The host makes a new certificate for each lobby, and a guest trusts only
//! the one that its invite names.

use std::error::Error;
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

use super::window::Floored;
use crate::invite::Fingerprint;
use crate::parcel::Digest;

pub(super) const NAME: &str = "passframe";
/// Milliseconds with no packet, after which a peer has dropped.
const SILENCE: u32 = 5000;

fn transport() -> Arc<TransportConfig> {
    let mut config = TransportConfig::default();
    config
        .max_idle_timeout(Some(VarInt::from_u32(SILENCE).into()))
        .keep_alive_interval(Some(Duration::from_millis(400)))
        .initial_rtt(Duration::from_millis(100))
        .max_concurrent_bidi_streams(1_u8.into())
        .max_concurrent_uni_streams(2_u8.into())
        .receive_window((4_u32 << 20).into())
        // Inputs are sent again until they arrive, so old ones are better dropped than queued.
        .datagram_send_buffer_size(16 << 10)
        .congestion_controller_factory(Arc::new(Floored));
    Arc::new(config)
}

fn fingerprint(certificate: &CertificateDer) -> Fingerprint {
    *Digest::of(certificate).0.first_chunk().expect("a digest is the longer")
}

pub(super) fn host() -> Result<(ServerConfig, Fingerprint), Box<dyn Error>> {
    let made = rcgen::generate_simple_self_signed([NAME.to_owned()])?;
    let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
    let mut config = ServerConfig::with_single_cert(vec![made.cert.der().clone()], key.into())?;
    config.transport_config(transport()).max_incoming(64);
    Ok((config, fingerprint(made.cert.der())))
}

pub(super) fn guest(fingerprint: Fingerprint) -> Result<ClientConfig, Box<dyn Error>> {
    #[allow(
        deprecated,
        reason = "it lacks only post-quantum keys, and is what quinn gives the host"
    )]
    let provider = Arc::new(crypto::ring::default_provider());
    let tls = rustls::ClientConfig::builder_with_provider(provider.clone())
        .with_protocol_versions(&[&rustls::version::TLS13])?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(Pinned { fingerprint, provider }))
        .with_no_client_auth();
    let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls)?));
    config.transport_config(transport());
    Ok(config)
}

#[derive(Debug)]
struct Pinned {
    fingerprint: Fingerprint,
    provider: Arc<CryptoProvider>,
}

impl ServerCertVerifier for Pinned {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        match fingerprint(certificate) == self.fingerprint {
            true => Ok(ServerCertVerified::assertion()),
            false => Err(CertificateError::UnknownIssuer.into()),
        }
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        Err(rustls::PeerIncompatible::Tls13RequiredForQuic.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let algorithms = &self.provider.signature_verification_algorithms;
        crypto::verify_tls13_signature(message, certificate, signed, algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider.signature_verification_algorithms.supported_schemes()
    }
}
