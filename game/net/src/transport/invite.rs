//! The invite that a host sends to friends: `passframe://ADDRESS:PORT/CODE`. The code is the host's
//! fingerprint followed by the lobby's secret, in base 32.

use std::fmt;
use std::str::FromStr;

use data_encoding::BASE32_NOPAD;

use super::address::Address;

const SCHEME: &str = "passframe://";
/// The size of the code once it is decoded.
const CODE_BYTES: usize = size_of::<Fingerprint>() + size_of::<Secret>();

/// The start of the SHA-256 digest of the host's certificate, by which a guest authenticates the
/// host.
pub(crate) type Fingerprint = [u8; 16];
/// Random bytes with which a guest proves to the host that it was invited.
pub(crate) type Secret = [u8; 14];

/// Everything that a guest needs to join one lobby.
#[derive(Clone, Debug, PartialEq)]
pub struct Invite {
    /// The host's address, which always has a port.
    pub(crate) address: Address,
    pub(crate) fingerprint: Fingerprint,
    pub(crate) secret: Secret,
}

impl FromStr for Invite {
    type Err = &'static str;

    /// Finds an invite in pasted text, where it may be wrapped over lines or be in the middle of a
    /// chat message.
    fn from_str(text: &str) -> Result<Invite, &'static str> {
        const MISSING: &str = "that is not an invite, which starts with passframe://";
        const DAMAGED: &str = "the invite is cut short or altered; copy the whole of it again";

        let text: String = text.to_ascii_lowercase().split_whitespace().collect();
        let (_, after_scheme) = text.split_once(SCHEME).ok_or(MISSING)?;
        let (address, after_address) = after_scheme.split_once('/').ok_or(DAMAGED)?;

        let address: Address = address.parse().map_err(|_| DAMAGED)?;
        if !address.has_port() {
            return Err(DAMAGED);
        }

        let code = after_address.get(..BASE32_NOPAD.encode_len(CODE_BYTES)).ok_or(DAMAGED)?;
        let code = code.to_ascii_uppercase();
        let bytes = BASE32_NOPAD.decode(code.as_bytes()).map_err(|_| DAMAGED)?;
        Ok(Invite {
            address,
            fingerprint: *bytes.first_chunk().ok_or(DAMAGED)?,
            secret: *bytes.last_chunk().ok_or(DAMAGED)?,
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

    fn invite_to(address: &str) -> Invite {
        let address = address.parse::<Address>().unwrap().with_default_port(7460);
        Invite { address, fingerprint: [7; 16], secret: [200; 14] }
    }

    #[test]
    fn an_invite_survives_chat_and_mail() {
        let addresses =
            ["127.0.0.1", " 127.0.0.1:9\n", "::1", "[::1]", "[::1]:9", "My.Example.org"];
        for address in addresses {
            let invite = invite_to(address);
            let text = invite.to_string();
            let wrapped = format!("{}\r\n  {}", &text[..40], &text[40..]);
            let chat = format!("\u{feff}Spiel mit: <{text}>. Bis später!");
            for pasted in [text.to_uppercase(), wrapped, chat, format!("“{text}”")] {
                assert_eq!(pasted.parse().as_ref(), Ok(&invite), "{pasted}");
            }
        }
    }

    #[test]
    fn an_incomplete_invite_is_refused() {
        let text = invite_to("127.0.0.1").to_string();
        for end in 0..text.len() {
            assert!(text[..end].parse::<Invite>().is_err());
        }
        assert!(text.replace(":7460", "").parse::<Invite>().is_err());
    }
}
