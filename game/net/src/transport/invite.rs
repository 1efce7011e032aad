//! The invite that a host sends to friends.
//!
//! Its text is `passframe://ADDRESS:PORT/RELAY/CODE`, and as a link to the browser game it is
//! `SITE#join/ADDRESS:PORT/RELAY/CODE`. A browser sends no part of that fragment to the site.
//!
//! A host in a browser has no address, and puts `via` in its place. A host with no relay leaves that
//! part out. The code is the host's public key followed by the lobby's secret, in base 32.

use std::fmt;
use std::str::FromStr;

use data_encoding::BASE32_NOPAD;
use iroh::EndpointId;
use percent_encoding::percent_decode_str;

use super::address::Address;
use super::relay::Relay;
use super::site::Site;

const SCHEME: &str = "passframe://";
const LINK_MARKER: &str = "#join/";
const NO_ADDRESS: &str = "via";
const CODE_BYTES: usize = EndpointId::LENGTH + size_of::<Secret>();

/// Random bytes with which a guest proves to the host that it was invited.
pub(crate) type Secret = [u8; 13];

/// Everything that a guest needs to join one lobby. It has an address, a relay or both.
#[derive(Clone, Debug, PartialEq)]
pub struct Invite {
    /// The host's address, which always has a port.
    pub(crate) address: Option<Address>,
    pub(crate) relay: Option<Relay>,
    /// The public key by which a guest authenticates the host. Each lobby has a new one.
    pub(crate) host_key: EndpointId,
    pub(crate) secret: Secret,
}

impl Invite {
    /// The relay that a guest will contact.
    pub fn relay(&self) -> Option<&Relay> {
        self.relay.as_ref()
    }

    /// Makes a guest use another relay, or none.
    pub fn with_relay(self, relay: Option<Relay>) -> Invite {
        Invite { relay, ..self }
    }

    /// Returns the text to send to friends. It is a link to the browser game if there is a `site`,
    /// unless the lobby has no relay, which a browser needs.
    pub fn to_text(&self, site: Option<&Site>) -> String {
        let (Some(site), Some(_)) = (site, &self.relay) else { return self.to_string() };
        format!("{site}{LINK_MARKER}{}", self.path())
    }

    /// The part of the invite that follows its scheme.
    fn path(&self) -> String {
        let mut parts = vec![self.address.as_ref().map_or(NO_ADDRESS.into(), Address::to_string)];
        parts.extend(self.relay.as_ref().map(Relay::to_label));
        let code = BASE32_NOPAD.encode(&[self.host_key.as_bytes(), &self.secret[..]].concat());
        parts.push(code.to_ascii_lowercase());
        parts.join("/")
    }

    /// Reads the invite whose path begins `text`.
    fn from_path(text: &str) -> Option<Invite> {
        let (address, mut rest) = text.split_once('/')?;
        let address = match address {
            NO_ADDRESS => None,
            address => Some(address.parse().ok().filter(Address::has_port)?),
        };

        let mut relay = None;
        if decode_code(rest).is_none() {
            let (label, after_label) = rest.split_once('/')?;
            relay = Some(Relay::from_label(label)?);
            rest = after_label;
        }
        if address.is_none() && relay.is_none() {
            return None;
        }

        let code = decode_code(rest)?;
        let host_key = EndpointId::from_bytes(code.first_chunk()?).ok()?;
        Some(Invite { address, relay, host_key, secret: *code.last_chunk()? })
    }
}

/// Decodes the code that begins `text`.
fn decode_code(text: &str) -> Option<Vec<u8>> {
    let code = text.get(..BASE32_NOPAD.encode_len(CODE_BYTES))?;
    BASE32_NOPAD.decode(code.to_ascii_uppercase().as_bytes()).ok()
}

impl FromStr for Invite {
    type Err = &'static str;

    /// Finds an invite in pasted text, where it may be wrapped over lines, percent-encoded, or in the
    /// middle of a chat message.
    fn from_str(text: &str) -> Result<Invite, &'static str> {
        const MISSING: &str =
            "that is not an invite, which starts with passframe:// or has #join/ in it";
        const DAMAGED: &str = "the invite is cut short or altered; copy the whole of it again";

        let text: String = text.split_whitespace().collect();
        let text = percent_decode_str(&text).decode_utf8_lossy().to_ascii_lowercase();
        let (_, path) = text.split_once(SCHEME).or(text.split_once(LINK_MARKER)).ok_or(MISSING)?;
        Invite::from_path(path).ok_or(DAMAGED)
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{SCHEME}{}", self.path())
    }
}

#[cfg(test)]
mod tests {
    use iroh::SecretKey;
    use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

    use super::*;

    fn invite(address: Option<&str>, relay_label: Option<&str>) -> Invite {
        Invite {
            address: address.map(|text| text.parse::<Address>().unwrap().with_default_port(7460)),
            relay: relay_label.map(|label| Relay::from_label(label).unwrap()),
            host_key: SecretKey::from_bytes(&[7; 32]).public(),
            secret: [200; _],
        }
    }

    fn site() -> Site {
        "https://games.example.org/passframe/#old".parse().unwrap()
    }

    #[test]
    fn an_invite_survives_chat_and_mail() {
        let addresses = ["127.0.0.1", " 127.0.0.1:9\n", "::1", "[::1]:9", "My.Example.org"];
        let mut invites = Vec::from(addresses.map(|address| invite(Some(address), None)));
        for relay in ["euc1-1", "https+relay.example.org", "http+[::1]:3340"] {
            invites.push(invite(Some("192.168.1.20"), Some(relay)));
            invites.push(invite(None, Some(relay)));
        }
        for invite in invites {
            for text in [invite.to_text(None), invite.to_text(Some(&site()))] {
                let wrapped = format!("{}\r\n  {}", &text[..40], &text[40..]);
                let chat = format!("\u{feff}Spiel mit: <{text}>. Bis später, und/oder morgen!");
                let encoded = utf8_percent_encode(&text, NON_ALPHANUMERIC).to_string();
                for pasted in [text.to_uppercase(), wrapped, chat, encoded, format!("“{text}”")]
                {
                    assert_eq!(pasted.parse().as_ref(), Ok(&invite), "{pasted}");
                }
            }
        }
    }

    #[test]
    fn a_link_has_all_of_the_invite_in_its_fragment() {
        let relayed = invite(Some("192.168.1.20"), Some("euc1-1"));
        let link: url::Url = relayed.to_text(Some(&site())).parse().unwrap();
        assert_eq!(&link[..url::Position::AfterQuery], "https://games.example.org/passframe/");
        assert!(link.fragment().unwrap().starts_with("join/192.168.1.20:7460/euc1-1/"));
    }

    #[test]
    fn a_lobby_that_no_browser_can_reach_gets_no_link() {
        let text = invite(Some("192.168.1.20"), None).to_text(Some(&site()));
        assert!(text.starts_with("passframe://192.168.1.20:7460/"));
    }

    #[test]
    fn an_incomplete_invite_is_refused() {
        let text = invite(Some("127.0.0.1"), Some("euc1-1")).to_string();
        for end in 0..text.len() {
            assert!(text[..end].parse::<Invite>().is_err());
        }
        assert!(text.replace(":7460", "").parse::<Invite>().is_err());
        assert!(text.replace("127.0.0.1:7460/euc1-1", "via").parse::<Invite>().is_err());
    }
}
