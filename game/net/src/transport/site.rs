//! The web site that has the browser game, to which an invite can be a link.

use std::fmt;
use std::str::FromStr;

use url::Url;

const FORMAT_HINT: &str = "a site is the browser game's address, such as https://example.org/game/";

/// The address of the browser game's page, with no fragment.
#[derive(Clone, Debug, PartialEq)]
pub struct Site(Url);

impl FromStr for Site {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Site, &'static str> {
        let mut url: Url = text.parse().map_err(|_| FORMAT_HINT)?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(FORMAT_HINT);
        }
        url.set_fragment(None);
        Ok(Site(url))
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
