//! The address at which guests reach a host without a relay.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

const FORMAT_HINT: &str = "an address looks like 203.0.113.7, 203.0.113.7:7460 or my.example.org";
/// The limit that DNS puts on a name.
const MAX_HOST_BYTES: usize = 255;

/// An IP address or a host name, with an optional port.
#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    /// The host as a URL spells it, so an IPv6 address is in brackets.
    host: String,
    port: Option<u16>,
}

impl Address {
    pub(super) fn from_ip(ip: IpAddr) -> Address {
        let host = if ip.is_ipv6() { format!("[{ip}]") } else { ip.to_string() };
        Address { host, port: None }
    }

    /// Gives the address a port, unless it already has one.
    #[cfg(not(target_family = "wasm"))]
    pub(super) fn with_default_port(self, port: u16) -> Address {
        Address { port: self.port.or(Some(port)), ..self }
    }

    pub(super) fn has_port(&self) -> bool {
        self.port.is_some()
    }
}

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Address, &'static str> {
        let text = text.trim();
        // A bare IPv6 address has colons of its own, so it is tried before a port is split off.
        if let Ok(ip) = text.trim_matches(['[', ']']).parse() {
            return Ok(Address::from_ip(ip));
        }
        match text.rsplit_once(':') {
            Some((host, port)) => {
                Ok(Address { host: parse_host(host)?, port: Some(parse_port(port)?) })
            }
            None => Ok(Address { host: parse_host(text)?, port: None }),
        }
    }
}

/// Checks a host name or an IP address, and returns it in its normal form.
fn parse_host(text: &str) -> Result<String, &'static str> {
    let host = url::Host::parse(text).map_err(|_| FORMAT_HINT)?.to_string();
    let is_allowed =
        |character: char| character.is_ascii_alphanumeric() || ".-:[]".contains(character);
    if host.len() > MAX_HOST_BYTES || !host.chars().all(is_allowed) {
        return Err(FORMAT_HINT);
    }
    Ok(host)
}

fn parse_port(text: &str) -> Result<u16, &'static str> {
    match text.parse() {
        Ok(0) | Err(_) => Err(FORMAT_HINT),
        Ok(port) => Ok(port),
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.host)?;
        if let Some(port) = self.port {
            write!(f, ":{port}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_malformed_address_is_refused() {
        for text in ["", "two words", "a/b", "1.2.3.4:0", "1.2.3.4:99999", "1.2.3.999", "a;b"] {
            assert!(text.parse::<Address>().is_err(), "{text}");
        }
    }
}
