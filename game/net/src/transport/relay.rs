//! Relays: servers that help two players to connect directly, and that pass their encrypted packets
//! on when they cannot.

use std::fmt;
use std::str::FromStr;

use iroh::{RelayMode, RelayUrl};
use serde::{Deserialize, Serialize};
use url::Url;

const FORMAT_HINT: &str =
    "a relay is `public`, `none`, or an address such as https://relay.example.org";
/// What the host name of each of iroh's public relays ends with.
const PUBLIC_DOMAIN: &str = ".relay.n0.iroh.link.";

/// Which relay to use. Its text is `public`, `none` or a URL.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum RelayChoice {
    /// The nearest of iroh's public relays.
    #[default]
    Public,
    None,
    Own(Relay),
}

/// One relay, whose URL has a host and perhaps a port, and nothing after those.
#[derive(Clone, Debug, PartialEq)]
pub struct Relay(RelayUrl);

impl RelayChoice {
    pub(super) fn to_mode(&self) -> RelayMode {
        match self {
            RelayChoice::Public => RelayMode::Default,
            RelayChoice::None => RelayMode::Disabled,
            RelayChoice::Own(relay) => RelayMode::custom([relay.url()]),
        }
    }
}

impl Relay {
    /// Takes one of the URLs that [`RelayChoice::to_mode`] has given to iroh.
    pub(super) fn from_url(url: RelayUrl) -> Relay {
        Relay(url)
    }

    pub(super) fn url(&self) -> RelayUrl {
        self.0.clone()
    }

    /// Whether it is one of iroh's public relays.
    pub fn is_public(&self) -> bool {
        self.public_name().is_some()
    }

    /// The first part of a public relay's host name, such as `euc1-1`.
    fn public_name(&self) -> Option<&str> {
        let name = self.0.as_str().strip_prefix("https://")?.strip_suffix('/')?;
        name.strip_suffix(PUBLIC_DOMAIN).filter(|name| is_public_name(name))
    }

    /// Spells the relay as an invite does, with no slash: `euc1-1` or `https+relay.example.org`.
    pub(super) fn to_label(&self) -> String {
        match self.public_name() {
            Some(name) => name.into(),
            None => format!("{}+{}", self.0.scheme(), self.0.authority()),
        }
    }

    pub(super) fn from_label(label: &str) -> Option<Relay> {
        let url = match label.split_once('+') {
            Some((scheme, authority)) => format!("{scheme}://{authority}"),
            None if is_public_name(label) => format!("https://{label}{PUBLIC_DOMAIN}"),
            None => return None,
        };
        url.parse().ok()
    }
}

fn is_public_name(name: &str) -> bool {
    name.contains('-') && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-')
}

impl FromStr for Relay {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Relay, &'static str> {
        let url: Url = text.parse().map_err(|_| FORMAT_HINT)?;
        let is_web_address = matches!(url.scheme(), "http" | "https");
        let is_origin_only = url.as_str() == format!("{}/", url.origin().ascii_serialization());
        if !is_web_address || !is_origin_only {
            return Err(FORMAT_HINT);
        }
        Ok(Relay(url.into()))
    }
}

impl fmt::Display for Relay {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.origin().ascii_serialization())
    }
}

impl FromStr for RelayChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<RelayChoice, &'static str> {
        match text.trim().to_ascii_lowercase().as_str() {
            "public" => Ok(RelayChoice::Public),
            "none" => Ok(RelayChoice::None),
            url => url.parse().map(RelayChoice::Own),
        }
    }
}

impl fmt::Display for RelayChoice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            RelayChoice::Public => f.write_str("public"),
            RelayChoice::None => f.write_str("none"),
            RelayChoice::Own(relay) => relay.fmt(f),
        }
    }
}

impl TryFrom<String> for RelayChoice {
    type Error = &'static str;

    fn try_from(text: String) -> Result<RelayChoice, &'static str> {
        text.parse()
    }
}

impl From<RelayChoice> for String {
    fn from(choice: RelayChoice) -> String {
        choice.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// This reads the configuration, and contacts no relay.
    #[test]
    fn the_default_is_irohs_public_relays_and_each_has_a_short_label() {
        let urls: Vec<RelayUrl> = RelayChoice::default().to_mode().relay_map().urls();
        assert!(!urls.is_empty());
        for relay in urls.into_iter().map(Relay::from_url) {
            assert!(relay.is_public(), "{relay}");
            assert!(relay.to_label().len() <= 8, "{relay}");
            assert_eq!(Relay::from_label(&relay.to_label()), Some(relay));
        }
    }

    #[test]
    fn a_choice_is_read_as_people_type_it() {
        let cases = [
            (" None\n", "none"),
            ("PUBLIC", "public"),
            ("HTTPS://Relay.Example.org:443/", "https://relay.example.org"),
            ("http://[::1]:3340", "http://[::1]:3340"),
        ];
        for (typed, normal_form) in cases {
            assert_eq!(typed.parse::<RelayChoice>().unwrap().to_string(), normal_form);
        }
    }

    #[test]
    fn a_url_that_an_invite_cannot_carry_is_refused() {
        let texts =
            ["", "a.example", "ftp://a.example", "https://a.example/b", "https://me@a.example"];
        for text in texts {
            assert_eq!(text.parse::<RelayChoice>(), Err(FORMAT_HINT), "{text}");
        }
    }
}
