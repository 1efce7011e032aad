//! The movesets that come with the game, as source and as the packages that `build.rs` has compiled.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use passframe_compiler::{Library, Moveset};
use passframe_platform::Storage;
use passframe_runtime::Package;

/// The name of each bundled moveset, and the bytes of its package.
const PACKAGES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/packages.rs"));

/// The standard library's package, which is all that linking and playing need of it.
pub static LIBRARY_PACKAGE: LazyLock<Arc<Package>> =
    LazyLock::new(|| bundled_package(passframe_movesets::LIBRARY));

/// The standard library as the compiler needs it. It is compiled when source is first compiled.
pub static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    let source = bundled_moveset(passframe_movesets::LIBRARY);
    Library::compile(&source).expect("the build has compiled the library already")
});

/// Decodes the package of a moveset that [`passframe_movesets::names`] lists.
pub(super) fn bundled_package(name: &str) -> Arc<Package> {
    let entry = PACKAGES.iter().find(|&&(bundled_name, _)| bundled_name == name);
    let (_, bytes) = entry.expect("the moveset is a bundled one");
    Arc::new(Package::from_bytes(bytes).expect("the build has written this package"))
}

/// Returns the files of a moveset that comes with the game.
pub fn bundled_moveset(name: &str) -> Moveset {
    let mut moveset = Moveset::new();
    for (file, bytes) in passframe_movesets::files(name) {
        moveset.add(file, bytes);
    }
    moveset
}

/// Returns the bundled moveset that a path names, unless there is a file or a folder at that path.
pub fn bundled_name(storage: &'static dyn Storage, path: &Path) -> Option<&'static str> {
    let name = passframe_movesets::names().find(|name| path.as_os_str().eq_ignore_ascii_case(name));
    if storage.exists(path) { None } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_embedded_package_is_what_its_source_compiles_to() {
        assert!(**LIBRARY_PACKAGE == *LIBRARY.package());
        for name in passframe_movesets::fighters().chain([passframe_movesets::ADVENTURE]) {
            let compiled = passframe_compiler::compile(&bundled_moveset(name), &LIBRARY);
            assert!(compiled.diagnostics().is_empty(), "{name}");
            assert!(compiled.package() == Some(&bundled_package(name)), "{name}");
        }
    }
}
