//! The address at which guests reach a host: parsing one, and choosing one for a local socket.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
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
    fn from_ip(ip: IpAddr) -> Address {
        let host = if ip.is_ipv6() { format!("[{ip}]") } else { ip.to_string() };
        Address { host, port: None }
    }

    /// The address at which the local network reaches a bound socket. A socket that listens on
    /// every interface has several, and this chooses the likeliest.
    pub(super) fn of_local_socket(socket: SocketAddr) -> Address {
        let mut candidates = vec![socket.ip()];
        if socket.ip().is_unspecified() {
            let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
            candidates = interfaces.iter().map(|interface| interface.ip()).collect();
        }
        candidates.retain(|ip| ip.is_ipv4() == socket.is_ipv4());
        let best = candidates.into_iter().min_by_key(drawbacks);
        let ip = best.unwrap_or(Ipv4Addr::LOCALHOST.into());
        Address::from_ip(ip).with_default_port(socket.port())
    }

    /// Gives the address a port, unless it already has one.
    pub(super) fn with_default_port(self, port: u16) -> Address {
        Address { port: self.port.or(Some(port)), ..self }
    }

    pub(super) fn has_port(&self) -> bool {
        self.port.is_some()
    }
}

/// Returns a sort key for an interface's address, in which the least is the likeliest to be
/// reached. Each item is a reason why guests may not reach the address, with the worst first.
fn drawbacks(ip: &IpAddr) -> [bool; 3] {
    match ip {
        IpAddr::V4(ip) => {
            // Home routers give out 192.168, and containers and tunnels mostly do not.
            let is_home_network = ip.octets().starts_with(&[192, 168]);
            [ip.is_loopback(), ip.is_link_local(), !is_home_network]
        }
        IpAddr::V6(ip) => [ip.is_loopback(), ip.is_unicast_link_local(), ip.is_unique_local()],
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
