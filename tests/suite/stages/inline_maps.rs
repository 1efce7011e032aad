//! Helpers that write small Tiled maps as text, and read them with no files on disk.

use std::cell::RefCell;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use passframe_runtime::{Rect, Stage};
use passframe_stages::Reading;

use super::report;

/// A layer with a floor, a spawn point and blast lines. The stage then has the map's origin, with
/// `y` flipped to point up.
const BASE_LAYER: &str = r#"<objectgroup>
    <object type="solid" x="-200" y="0" width="100" height="10"/>
    <object type="spawn" x="-150" y="0"><point/></object>
    <object type="blast" x="-500" y="-500" width="1000" height="1000"/>
</objectgroup>"#;

/// [`BASE_LAYER`] in JSON.
pub(super) const JSON_BASE_LAYER: &str = r#"{"type": "objectgroup", "objects": [
    {"type": "solid", "x": -200, "y": 0, "width": 100, "height": 10},
    {"type": "spawn", "x": -150, "y": 0, "point": true},
    {"type": "blast", "x": -500, "y": -500, "width": 1000, "height": 1000}
]}"#;

/// A tileset that is one sheet of four tiles.
pub(super) const TILESET: &str = r#"<tileset firstgid="1" name="t" tilewidth="20" tileheight="20" tilecount="4">
    <image source="sheet.png" width="40" height="40"/>
</tileset>"#;

/// Writes a level's map of 2 by 2 cells, with this XML after [`BASE_LAYER`].
pub(super) fn level_map(content: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="2" height="2" tilewidth="20" tileheight="20">
            <properties><property name="level" value="true"/></properties>{BASE_LAYER}{content}
        </map>"#
    )
}

/// Writes a tile layer of solid terrain, with this `data` element.
pub(super) fn solid_layer(data: &str) -> String {
    format!(r#"<layer name="Solids" width="2" height="2">{data}</layer>"#)
}

/// Writes a tile layer of solid terrain, with these cells as CSV.
pub(super) fn csv_layer(cells: &str) -> String {
    solid_layer(&format!(r#"<data encoding="csv">{cells}</data>"#))
}

pub(super) fn object_layer(objects: &str) -> String {
    format!("<objectgroup>{objects}</objectgroup>")
}

pub(super) fn object_with_properties(attributes: &str, properties: &str) -> String {
    format!("<object {attributes}><properties>{properties}</properties></object>")
}

/// Encodes the start of a PNG file, which is all that is needed to read its size.
pub(super) fn png_header(width: u32, height: u32) -> Vec<u8> {
    let header = b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR";
    // The five bytes after the size say 8 bits a channel, RGBA, and no interlacing.
    [&header[..], &width.to_be_bytes(), &height.to_be_bytes(), &[8, 6, 0, 0, 0]].concat()
}

/// Resolves each `..` in a path.
fn normalize(path: &Path) -> PathBuf {
    let mut normalized = PathBuf::new();
    for part in path {
        if part == ".." {
            normalized.pop();
        } else {
            normalized.push(part);
        }
    }
    normalized
}

/// Reads a map as `maps/map.tmx`, among other files. Also lists each path that the reader opened.
pub(super) fn read_and_list_paths(map: &[u8], files: &[(&str, &[u8])]) -> (Reading, Vec<PathBuf>) {
    let opened = RefCell::new(Vec::new());
    let open = |path: &Path| {
        let path = normalize(path);
        opened.borrow_mut().push(path.clone());
        let mut all_files = files.iter().copied().chain([("maps/map.tmx", map)]);
        let (_, bytes) =
            all_files.find(|(name, _)| Path::new(name) == path).ok_or(ErrorKind::NotFound)?;
        Ok(bytes.to_vec())
    };
    let reading = passframe_stages::read_with(Path::new("maps/map.tmx"), &open);
    (reading, opened.into_inner())
}

/// Reads a whole map, among other files.
pub(super) fn read_map(map: &[u8], files: &[(&str, &[u8])]) -> Reading {
    let (reading, _) = read_and_list_paths(map, files);
    reading
}

/// Reads a [`level_map`] with this content, among other files.
pub(super) fn read_level(content: &str, files: &[(&str, &[u8])]) -> Reading {
    read_map(level_map(content).as_bytes(), files)
}

/// Returns the stage of a reading, which must have no errors or warnings.
#[track_caller]
pub(super) fn expect_stage(reading: Reading) -> Stage {
    assert_eq!(report(&reading), "");
    reading.stage.unwrap()
}

/// Reads a [`level_map`] with this content, which must have no problems and need no other files.
#[track_caller]
pub(super) fn level_stage(content: &str) -> Stage {
    expect_stage(read_level(content, &[]))
}

/// Returns the bounds of the last piece of terrain on the map, as `[left, top, width, height]`.
pub(super) fn last_piece_bounds(stage: &Stage) -> [f32; 4] {
    let bounds = Rect::from_points(stage.pieces.last().unwrap().corners.iter().copied());
    [bounds.min.x, -bounds.max.y, bounds.size().x, bounds.size().y]
}
