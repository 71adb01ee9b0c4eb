//! An HTTP client that works on every platform.

use std::{net::IpAddr, sync::Arc};

use reqwest::{ClientBuilder, Url};

/// A client for requests to `url`. It trusts the system's certificates, and uses no proxy to reach this computer.
pub fn client_for(url: &Url) -> Result<ClientBuilder, rustls::Error> {
    // reqwest's own verifier needs a Java VM on Android, which Termux does not have.
    let mut roots = rustls::RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    #[allow(deprecated, reason = "ring is built for adb anyway, and aws-lc is hard to build on Windows and Termux")]
    let tls = rustls::ClientConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let tls = tls.with_safe_default_protocol_versions()?.with_root_certificates(roots).with_no_client_auth();
    let client = reqwest::Client::builder().tls_backend_preconfigured(tls);
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let is_local = host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback());
    Ok(if is_local { client.no_proxy() } else { client })
}
