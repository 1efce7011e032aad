//! Tiled's file formats, read as Tiled reads them. Nothing here knows what a stage is.
//!
//! Each file is parsed once, by `xml` or `json`, into the same tree of [`element::Element`]s.
//! `map`, `tileset`, `object`, `properties` and `cells` turn that tree into a [`Map`], and `files`
//! opens and caches the files that it names. Any attribute that Tiled can do without may be absent.

mod cells;
mod element;
mod files;
mod json;
mod map;
mod object;
mod properties;
mod tileset;
mod xml;

pub(crate) use files::Files;
pub(crate) use map::{Layer, LayerContent, Map};
pub(crate) use object::{Object, Shape};
pub(crate) use properties::{Properties, Value};
pub(crate) use tileset::{Flips, Tile, TileRef};
