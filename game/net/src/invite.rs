//! The invite: `passframe://ADDRESS:PORT/CODE`, where the code is the host's fingerprint and a secret.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use data_encoding::BASE32_NOPAD;

const SCHEME: &str = "passframe://";

/// The start of the SHA-256 of the host's certificate.
pub(super) type Fingerprint = [u8; 16];
pub(super) type Secret = [u8; 14];

#[derive(Clone, Debug, PartialEq)]
pub struct Invite {
    /// It has a port.
    pub(super) address: Address,
    pub(super) fingerprint: Fingerprint,
    pub(super) secret: Secret,
}

/// An IP address or a host's name.
#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    /// An IPv6 address has its brackets.
    host: String,
    port: Option<u16>,
}

impl Address {
    pub(super) fn or_port(self, port: u16) -> Address {
        Address { port: self.port.or(Some(port)), ..self }
    }

    /// Where a socket is found from its own network. One that listens everywhere has several.
    pub(super) fn of(bound: SocketAddr) -> Address {
        let mut own: Vec<_> = match bound.ip().is_unspecified() {
            true => if_addrs::get_if_addrs().into_iter().flatten().map(|it| it.ip()).collect(),
            false => vec![bound.ip()],
        };
        own.retain(|ip| ip.is_ipv4() == bound.is_ipv4());
        // Home routers give out 192.168, and containers and tunnels mostly do not.
        own.sort_by_key(|ip| match ip {
            IpAddr::V4(ip) => {
                (ip.is_loopback(), ip.is_link_local(), ip.octets()[..2] != [192, 168])
            }
            IpAddr::V6(ip) => (ip.is_loopback(), ip.is_unicast_link_local(), ip.is_unique_local()),
        });
        Address::of_ip(own.first().copied().unwrap_or([127, 0, 0, 1].into())).or_port(bound.port())
    }

    fn of_ip(ip: IpAddr) -> Address {
        Address { host: if ip.is_ipv6() { format!("[{ip}]") } else { ip.to_string() }, port: None }
    }
}

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Address, &'static str> {
        const WRONG: &str = "an address looks like 203.0.113.7, 203.0.113.7:7460 or my.example.org";
        let text = text.trim();
        if let Ok(ip) = text.trim_matches(['[', ']']).parse() {
            return Ok(Address::of_ip(ip));
        }
        let (host, port) = match text.rsplit_once(':') {
            Some((host, port)) => {
                (host, Some(port.parse().ok().filter(|&it| it > 0).ok_or(WRONG)?))
            }
            None => (text, None),
        };
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || ".-:[]".contains(letter);
        let host = url::Host::parse(host).ok().map(|host| host.to_string());
        let host = host.filter(|host| host.len() < 256 && host.chars().all(is_plain));
        Ok(Address { host: host.ok_or(WRONG)?, port })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.host)?;
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}

/// It may have been wrapped over lines, or be in the middle of a chat message.
impl FromStr for Invite {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Invite, &'static str> {
        const BYTES: usize = size_of::<Fingerprint>() + size_of::<Secret>();
        const CUT: &str = "the invite is cut short or altered; copy the whole of it again";
        let text: String = text.to_ascii_lowercase().split_whitespace().collect();
        let (_, rest) = text
            .split_once(SCHEME)
            .ok_or("that is not an invite, which starts with passframe://")?;
        let (address, rest) = rest.split_once('/').ok_or(CUT)?;
        let code = rest.get(..BASE32_NOPAD.encode_len(BYTES)).ok_or(CUT)?.to_ascii_uppercase();
        let bytes = BASE32_NOPAD.decode(code.as_bytes()).map_err(|_| CUT)?;
        Ok(Invite {
            address: address.parse().ok().filter(|it: &Address| it.port.is_some()).ok_or(CUT)?,
            fingerprint: *bytes.first_chunk().ok_or(CUT)?,
            secret: *bytes.last_chunk().ok_or(CUT)?,
        })
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let code = BASE32_NOPAD.encode(&[&self.fingerprint[..], &self.secret].concat());
        write!(f, "{SCHEME}{}/{}", self.address, code.to_ascii_lowercase())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn invite(address: &str) -> Invite {
        let address = address.parse::<Address>().unwrap().or_port(7460);
        Invite { address, fingerprint: [7; 16], secret: [200; 14] }
    }

    #[test]
    fn an_invite_survives_chat_and_mail() {
        for address in ["127.0.0.1", " 127.0.0.1:9\n", "::1", "[::1]", "[::1]:9", "My.Example.org"]
        {
            let (invite, text) = (invite(address), invite(address).to_string());
            let wrapped = format!("{}\r\n  {}", &text[..40], &text[40..]);
            let chat = format!("\u{feff}Spiel mit: <{text}>. Bis später!");
            for pasted in [text.to_uppercase(), wrapped, chat, format!("“{text}”")] {
                assert_eq!(pasted.parse().as_ref(), Ok(&invite), "{pasted}");
            }
        }
    }

    #[test]
    fn any_part_of_an_invite_is_refused() {
        let text = invite("127.0.0.1").to_string();
        (0..text.len()).for_each(|end| assert!(text[..end].parse::<Invite>().is_err()));
        assert!(text.replace(":7460", "").parse::<Invite>().is_err());
    }

    #[test]
    fn what_is_no_address_is_refused() {
        for text in ["", "two words", "a/b", "1.2.3.4:0", "1.2.3.4:99999", "1.2.3.999", "a;b"] {
            assert!(text.parse::<Address>().is_err(), "{text}");
        }
    }
}
