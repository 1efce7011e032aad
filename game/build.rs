//! Gives the Windows executable its icon and its manifest.

fn main() {
    println!("cargo::rerun-if-changed=resources");
    // This does nothing for other systems. Without a resource compiler the game still builds, and then
    // it closes its own console.
    let result = embed_resource::compile("resources/windows.rc", embed_resource::NONE);
    if let Err(error) = result.manifest_optional() {
        println!("cargo::warning=the executable has no icon or manifest: {error}");
    }
}
