//! The parcels that have been fetched before. A file's name is its digest, and never a peer's word.

use std::fs::{self, File};
use std::path::Path;
use std::time::SystemTime;

use super::parcel::{Digest, Parcel};
use crate::disk::save_with_folder;

/// Past it, what was used longest ago is deleted.
const MOST_BYTES: u64 = 256 << 20;

/// A file that has been damaged counts as missing.
pub(super) fn find(folder: &Path, parcel: Parcel) -> Option<Vec<u8>> {
    let path = folder.join(parcel.digest.to_string());
    path.metadata().ok().filter(|found| found.is_file() && found.len() == parcel.bytes as u64)?;
    _ = File::options().append(true).open(&path).and_then(|it| it.set_modified(SystemTime::now()));
    fs::read(path).ok().filter(|bytes| Digest::of(bytes) == parcel.digest)
}

/// If it cannot be kept, it is only fetched again next time.
pub(super) fn keep(folder: &Path, parcel: Parcel, bytes: &[u8]) {
    _ = save_with_folder(&folder.join(parcel.digest.to_string()), bytes);
    prune(folder, MOST_BYTES);
}

fn prune(folder: &Path, mut room: u64) {
    let is_ours = |name: &[u8]| name.len() == 64 && name.iter().all(u8::is_ascii_hexdigit);
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let entries = entries.filter(|entry| is_ours(entry.file_name().as_encoded_bytes()));
    let mut files: Vec<_> =
        entries.filter_map(|it| Some((it.metadata().ok()?, it.path()))).collect();
    files.sort_by_key(|file| std::cmp::Reverse(file.0.modified().ok()));
    for (found, path) in files {
        match room.checked_sub(found.len()) {
            Some(left) => room = left,
            None => _ = fs::remove_file(path),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::online::parcel::Sort;

    #[test]
    fn what_was_used_longest_ago_goes_first_and_other_files_stay() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, parcels) =
            (folder.path(), [b"a", b"b", b"c"].map(|it| Parcel::of(Sort::Stage, it)));
        fs::write(folder.join("notes.txt"), "mine").unwrap();
        for (parcel, bytes) in parcels.into_iter().zip([b"a", b"b", b"c"]) {
            keep(folder, parcel, bytes);
            let file = File::options().append(true).open(folder.join(parcel.digest.to_string()));
            file.unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        }
        assert!(find(folder, parcels[1]).is_some());
        prune(folder, 1);
        assert_eq!(parcels.map(|it| find(folder, it).is_some()), [false, true, false]);
        fs::write(folder.join(parcels[1].digest.to_string()), "x").unwrap();
        assert!(find(folder, parcels[1]).is_none() && folder.join("notes.txt").exists());
    }
}
