//! Runs the compiler's passes in order, from a moveset's files to a package.

use std::collections::BTreeMap;
use std::sync::Arc;

use passframe_runtime::media::Media;
use passframe_runtime::{LinkError, Package, PackageError, Program};

use crate::context::Context;
use crate::diagnostic::{Code, Diagnostic, hint_decimal_commas};
use crate::emit::{KeptSheet, PackageSections, UsedAssets};
use crate::media::{MediaStore, PackedFiles};
use crate::model::{Definition, Model, NamedValue};
use crate::source::{BYTE_ORDER_MARK, FileId, SourceFile, Span};
use crate::syntax::{self, ast};
use crate::{
    Compilation, Formatted, Library, Moveset, check, emit, flow, imports, limits, lint, media,
    resolve, rig,
};

/// What a package is built for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// The package may reach other people, so it holds only what can be seen or heard in play.
    Sharing,
    /// The package stays in the author's editor, which shows art before anything uses it.
    Editing,
}

/// The result of compiling a moveset that has no errors.
#[derive(Debug)]
pub(crate) struct BuildOutput {
    pub(crate) package: Package,
    /// A package with all that the moveset declares, used or not, for its listing. Its images
    /// and sounds are empty files.
    pub(crate) unpruned_package: Package,
    /// `unpruned_package` linked with the library, so that a test can use what nothing else does.
    pub(crate) program: Arc<Program>,
    /// The assets that the moveset's code, the library or the game can ask for.
    pub(crate) used_assets: UsedAssets,
}

/// Runs every pass. With no `library`, the moveset is compiled as a library.
pub(crate) fn compile(
    moveset: &Moveset,
    library: Option<&Library>,
    purpose: Purpose,
) -> Compilation {
    run_on_large_stack(|| {
        let (mut context, files) = run_front_end(moveset, library);
        let output = match run_back_end(&mut context, &files, library, purpose) {
            Ok(output) => output,
            Err(error) => {
                context.report(error);
                None
            }
        };
        let Context { model, mut diagnostics, .. } = context;
        diagnostics.sort_by_key(Diagnostic::span);
        diagnostics.dedup();
        let notes = diagnostics.extract_if(.., |diagnostic| diagnostic.is_note()).collect();
        Compilation { output, diagnostics, notes, model }
    })
}

/// Runs `work` on a thread whose stack is large enough for the most deeply nested source that the
/// limits allow, and waits for the result.
pub(crate) fn run_on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    // WebAssembly has no threads. There the linker sets the size of the one stack.
    if cfg!(target_family = "wasm") {
        return work();
    }
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(limits::STACK_BYTES);
        let thread = builder.spawn_scoped(scope, work).expect("a thread can be started");
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Formats each source file that has no syntax errors.
pub(crate) fn format(moveset: &Moveset) -> Formatted {
    let mut context = Context::new(Model::new(), MediaStore::default());
    // Dropping a syntax tree recurses, so that needs the large stack too.
    run_on_large_stack(|| drop(parse_sources(&mut context, moveset, &BTreeMap::new())));
    let Context { model, mut diagnostics, .. } = context;
    diagnostics.retain(Diagnostic::is_error);
    diagnostics.sort_by_key(Diagnostic::span);

    let mut changed = Vec::new();
    let file_ids = (0..model.sources.file_count()).map(FileId);
    for ((name, bytes), id) in moveset.sources().zip(file_ids) {
        if diagnostics.iter().any(|error| error.span().file == id) {
            continue;
        }
        let formatted = format_file(&model.sources.file(id).text, bytes);
        if formatted.as_bytes() != bytes {
            changed.push((name.to_owned(), formatted));
        }
    }
    Formatted {
        changed,
        problems: Compilation { output: None, diagnostics, notes: Vec::new(), model },
    }
}

/// Formats a file's text. The file keeps its byte order mark and its line ends, which depend on the
/// author's system and are no part of the style.
fn format_file(text: &str, original_bytes: &[u8]) -> String {
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut formatted = syntax::format(text).replace('\n', newline);
    if original_bytes.starts_with(BYTE_ORDER_MARK.to_string().as_bytes()) {
        formatted.insert(0, BYTE_ORDER_MARK);
    }
    formatted
}

/// Runs every pass before `emit`. It must be called inside [`run_on_large_stack`].
pub(crate) fn run_front_end(
    moveset: &Moveset,
    library: Option<&Library>,
) -> (Context, Vec<ast::File>) {
    let model = library.map_or_else(Model::new, |library| library.model.clone());
    let mut context = Context::new(model, MediaStore::new(moveset));
    let files = parse_sources(&mut context, moveset, &moveset.imported_files());
    imports::check(&mut context, moveset, &files);
    media::declare_sounds_and_grades(&mut context);
    let unchecked = resolve::declare(&mut context, &files);
    check::check(&mut context, unchecked);
    flow::check(&mut context);
    hint_decimal_commas(&mut context.diagnostics, &context.model.sources);
    if !context.has_errors() {
        rig::fit_to_moves(&mut context);
        let is_library = library.is_none();
        lint::check(&mut context, is_library);
    }
    lint::apply_allow_comments(&mut context, &files);
    imports::adjust_diagnostics(&mut context);
    hide_generated_names(&mut context);
    (context, files)
}

/// Hides the code that behaviour trees were lowered to from editors. That code has empty spans.
fn hide_generated_names(context: &mut Context) {
    context.name_refs.retain(|name_ref| name_ref.span.start < name_ref.span.end);
    context.completions.retain(|definition| match definition {
        Definition::Value(NamedValue::Field(id)) => !context.model[*id].is_generated(),
        _ => true,
    });
}

/// Adds the moveset's source files to the source map, followed by the imported ones, and returns the
/// trees of those that parse. It stops at the file that passes the limit on size.
fn parse_sources(
    context: &mut Context,
    moveset: &Moveset,
    imported_files: &BTreeMap<String, Arc<[u8]>>,
) -> Vec<ast::File> {
    let mut files = Vec::new();
    let mut total_bytes = 0;
    let imported = imported_files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..]));
    for (name, bytes) in
        moveset.sources().chain(imported.filter(|(name, _)| Moveset::is_source(name)))
    {
        total_bytes += bytes.len();
        if total_bytes > limits::SOURCE_BYTES {
            let id = context.model.sources.add(SourceFile::new(name, ""));
            let megabytes = limits::SOURCE_BYTES >> 20;
            let span = Span::new(id, 0..0);
            context.report(Diagnostic::too_many(span, megabytes, "MB of source in one moveset"));
            context.suppress_all_names = true;
            break;
        }
        let mut source = SourceFile::new(name, &String::from_utf8_lossy(bytes));
        source.is_imported = imported_files.contains_key(name);
        match parse_source(context, source, bytes) {
            Some(mut file) => {
                context.suppressed_names.extend(std::mem::take(&mut file.skipped_words));
                files.push(file);
            }
            None => context.suppress_all_names = true,
        }
    }
    files
}

fn parse_source(context: &mut Context, source: SourceFile, bytes: &[u8]) -> Option<ast::File> {
    let id = context.model.sources.add(source);
    let file = context.model.sources.file(id);
    if let Some(error) = check_encoding(bytes, file, id) {
        context.report(error);
        return None;
    }
    syntax::parse_file(file, id, &mut context.diagnostics)
}

/// Returns an error if a source file is not UTF-8.
fn check_encoding(bytes: &[u8], file: &SourceFile, id: FileId) -> Option<Diagnostic> {
    // UTF-16 can be valid UTF-8, but then every other byte is a zero.
    let range = if bytes.contains(&0) {
        0..0
    } else if str::from_utf8(bytes).is_err() {
        let replacement = char::REPLACEMENT_CHARACTER;
        file.text.find(replacement).map_or(0..0, |offset| offset..offset + replacement.len_utf8())
    } else {
        return None;
    };
    let error = Diagnostic::new(Code::NotText, Span::new(id, range), "this file is not UTF-8 text")
        .label("this is in another encoding")
        .hint("save it again, choosing UTF-8 as the encoding");
    Some(error)
}

/// Emits bytecode, packs the media and builds the package. Returns `Ok(None)` if the context has
/// errors, and `Err` with an error that has not been reported yet.
fn run_back_end(
    context: &mut Context,
    files: &[ast::File],
    library: Option<&Library>,
    purpose: Purpose,
) -> Result<Option<BuildOutput>, Diagnostic> {
    if context.has_errors() {
        return Ok(None);
    }
    let (all_sections, all_assets) = emit::emit(&context.model, files)?;
    let (mut sections, mut used_assets) = if all_sections.imported_entities.is_empty() {
        (all_sections.clone(), all_assets)
    } else {
        emit::emit_without_unused_imports(&context.model, files)?
    };
    match library {
        Some(library) => used_assets.extend(&library.used_assets),
        None => used_assets.extend(&UsedAssets::required_by_game()),
    }
    media::warn_of_unsupported_replacements(context, &used_assets);
    // What a library declares is for movesets to use, so all of it is kept.
    let is_library = library.is_none();
    let mut packed = PackedFiles::pack_sounds_and_grades(context, |kind, name| {
        is_library || used_assets.contains(kind, name)
    });
    if context.has_errors() {
        return Ok(None);
    }

    let model = &context.model;
    let mut media = std::mem::take(&mut context.media_store.media);
    let mut unpruned_media = media.clone();
    for name in context.media_store.sound_and_grade_files() {
        unpruned_media.files.insert(name.into(), Vec::new());
    }
    let unpruned_package = build_package(model, all_sections.clone(), unpruned_media)?;
    let program = Arc::new(link(model, &unpruned_package, library)?);
    // An editor's package is never sent, so it keeps its unused art and has no limit on size.
    let is_for_editing = purpose == Purpose::Editing;
    if is_for_editing {
        sections = all_sections;
    }
    let kept_sheets = if is_library || is_for_editing {
        (0..media.sheets.len()).map(KeptSheet::whole).collect()
    } else {
        emit::prune_unused_art(model, &used_assets, &mut sections, &mut media)
    };
    packed.add_sprites(&context.media_store, &mut media, &kept_sheets);
    media.files = std::mem::take(&mut packed.files);
    let package = build_package(model, sections, media)?;
    if is_for_editing {
        return Ok(Some(BuildOutput { package, unpruned_package, program, used_assets }));
    }
    let package_bytes = package.to_bytes().len();
    if package_bytes > limits::PACKAGE_BYTES {
        let span = moveset_span(model);
        return Err(packed.too_large_error(context, package_bytes, span));
    }
    Ok(Some(BuildOutput { package, unpruned_package, program, used_assets }))
}

/// Returns the span for an error about the whole moveset: the start of its first file.
fn moveset_span(model: &Model) -> Span {
    Span::new(FileId(model.sources.library_file_count), 0..0)
}

/// Assembles a package. That runs the verifier, which fails if the package is past a limit.
fn build_package(
    model: &Model,
    sections: PackageSections,
    media: Media,
) -> Result<Package, Diagnostic> {
    let package = Package::new(sections.code, sections.rigs, sections.docs, media);
    let package = package.map(|package| package.with_imported_entities(sections.imported_entities));
    package.map_err(|error| {
        // The package has never been stored, so the message must not call it damaged.
        let reason = match error {
            PackageError::Damaged(reason) => reason.into(),
            other => other.to_string(),
        };
        let message = format!("this moveset is past a limit: {reason}");
        Diagnostic::new(Code::Limit, moveset_span(model), message)
    })
}

/// Links a package. Linking is a check too: only the linker knows how much memory an entity takes.
fn link(
    model: &Model,
    package: &Package,
    library: Option<&Library>,
) -> Result<Program, Diagnostic> {
    let result = match library {
        Some(library) => Program::link(&library.package, [package]),
        None => Program::link(package, []),
    };
    result.map_err(|LinkError { entity, message, .. }| {
        let (subject, span) = match entity.and_then(|name| model.moveset.types.get(&name)) {
            Some(&entity) => {
                let name = model.type_name(entity);
                (format!("`{}`", name.text), name.span)
            }
            None => ("this moveset".to_owned(), moveset_span(model)),
        };
        Diagnostic::new(Code::Limit, span, format!("{subject} is past a limit: {message}"))
    })
}
