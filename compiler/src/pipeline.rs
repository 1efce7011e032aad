//! Running the passes in order.

use std::sync::Arc;

use passframe_runtime::media::Media;
use passframe_runtime::{LinkError, Package, PackageError, Program};

use crate::context::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::emit::{PackageSections, ShownFrames, UsedAssets};
use crate::media::{MediaStore, PackedFiles};
use crate::model::{Definition, Model, NamedType, NamedValue};
use crate::source::{FileId, SourceFile, Span};
use crate::syntax::{self, ast};
use crate::{
    Compilation, Formatted, Library, Moveset, check, emit, flow, limits, lint, media, resolve,
};

/// What a package is built for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// The package may reach other people, so it holds only what can be seen or heard in play.
    Sharing,
    /// The package stays in the author's editor, which shows art before anything uses it.
    Editing,
}

/// What a moveset with no errors comes to.
#[derive(Debug)]
pub(crate) struct BuildOutput {
    pub(crate) package: Package,
    /// All that the moveset declares, used or not, for its listing. Its sounds and grades are only
    /// names.
    pub(crate) declared: Package,
    /// `declared` linked with the library, so that a test can name what nothing else does.
    pub(crate) program: Arc<Program>,
    /// What its code, its library or the game can ask for.
    pub(crate) used: UsedAssets,
}

pub(crate) fn run(moveset: &Moveset, library: Option<&Library>, purpose: Purpose) -> Compilation {
    run_on_large_stack(|| passes(moveset, library, purpose))
}

pub(crate) fn run_on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(limits::STACK_BYTES);
        let working = thread.spawn_scoped(scope, work).expect("a thread can be started");
        working.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

pub(crate) fn format(moveset: &Moveset) -> Formatted {
    let mut context = Context::new(Model::new(), MediaStore::default());
    run_on_large_stack(|| drop(read(&mut context, moveset)));
    let Context { model, mut diagnostics, .. } = context;
    let sources = &model.sources;
    diagnostics.retain(Diagnostic::is_error);
    diagnostics.sort_by_key(Diagnostic::span);

    let files = moveset.sources().zip((0..sources.file_count()).map(FileId));
    let sound = files.filter(|(_, id)| diagnostics.iter().all(|found| found.span().file != *id));
    let changed = sound.filter_map(|((name, bytes), id)| {
        // These two are the business of the author's system, and no part of the style.
        let text = &sources.file(id).text;
        let mark = if bytes.starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let tidy = [mark, &syntax::format(text).replace('\n', line_end)].concat();
        (tidy.as_bytes() != bytes).then(|| (name.to_owned(), tidy))
    });
    Formatted {
        changed: changed.collect(),
        problems: Compilation { built: None, diagnostics, model },
    }
}

/// All but the last pass. It needs a deep stack.
pub(crate) fn run_front_end(
    moveset: &Moveset,
    library: Option<&Library>,
) -> (Context, Vec<ast::File>) {
    let model = library.map_or_else(Model::new, |library| library.model.clone());
    let mut context = Context::new(model, MediaStore::new(moveset));
    let files = read(&mut context, moveset);
    media::declare_sounds_and_grades(&mut context);
    let work = resolve::declare(&mut context, &files);
    check::check(&mut context, work);
    flow::check(&mut context);
    crate::diagnostic::name_decimal_commas(&mut context.diagnostics, &context.model.sources);
    if !context.has_errors() {
        crate::rig::fit_to_moves(&mut context);
        lint::check(&mut context, library.is_none());
    }
    lint::apply_allow_comments(&mut context, &files);
    // What behaviour trees have become has no text, and is nothing to an editor.
    context.mentions.retain(|mention| mention.span.start < mention.span.end);
    let model = &context.model;
    context.completions.retain(|target| !matches!(target, Definition::Value(NamedValue::Field(id)) if model[*id].name.contains('.')));
    (context, files)
}

fn passes(moveset: &Moveset, library: Option<&Library>, purpose: Purpose) -> Compilation {
    let (mut context, files) = run_front_end(moveset, library);
    let built = build(&mut context, &files, library, purpose).unwrap_or_else(|error| {
        context.report(error);
        None
    });
    let Context { model, mut diagnostics, .. } = context;
    diagnostics.sort_by_key(Diagnostic::span);
    diagnostics.dedup();
    Compilation { built, diagnostics, model }
}

fn read(context: &mut Context, moveset: &Moveset) -> Vec<ast::File> {
    let (mut files, mut total) = (Vec::new(), 0);
    for (name, bytes) in moveset.sources() {
        total += bytes.len();
        let within_limit = total <= limits::SOURCE_BYTES;
        let text = String::from_utf8_lossy(if within_limit { bytes } else { &[] });
        let id = context.model.sources.add(SourceFile::new(name, &text));
        let source = context.model.sources.file(id);
        let refusal = match within_limit {
            true => not_text(bytes, source, id),
            false => Some(Diagnostic::too_many(
                Span::new(id, 0..0),
                limits::SOURCE_BYTES >> 20,
                "MB of source in one moveset",
            )),
        };
        let file = if refusal.is_none() {
            syntax::read(source, id, &mut context.diagnostics)
        } else {
            None
        };
        context.diagnostics.extend(refusal);
        context.suppress_all_names |= file.is_none();
        files.extend(file);
        if !within_limit {
            break;
        }
    }
    context
        .suppressed_names
        .extend(files.iter_mut().flat_map(|file| std::mem::take(&mut file.unsure)));
    files
}

/// UTF-16 can pass for UTF-8, but then every other byte is a zero.
fn not_text(bytes: &[u8], source: &SourceFile, id: FileId) -> Option<Diagnostic> {
    let span = match (bytes.contains(&0), str::from_utf8(bytes)) {
        (false, Ok(_)) => return None,
        (true, _) => 0..0,
        (false, Err(_)) => {
            source.text.find(char::REPLACEMENT_CHARACTER).map_or(0..0, |at| at..at + 3)
        }
    };
    let error = Diagnostic::new(Code::NotText, Span::new(id, span), "this file is not UTF-8 text");
    Some(
        error
            .label("this is in another encoding")
            .hint("save it again, choosing UTF-8 as the encoding"),
    )
}

/// Gives nothing if errors have been reported.
fn build(
    context: &mut Context,
    files: &[ast::File],
    library: Option<&Library>,
    purpose: Purpose,
) -> Result<Option<BuildOutput>, Diagnostic> {
    if context.has_errors() {
        return Ok(None);
    }
    let (mut sections, mut used) = emit::emit(&context.model, files)?;
    used.extend(library.map_or(&UsedAssets::required_by_game(), |library| &library.used));
    media::warn_of_unsupported_replacements(context, &used);
    // What a library declares is for others to use, so all of it is kept.
    let is_library = library.is_none();
    let mut packed = PackedFiles::pack_sounds_and_grades(context, |art, name| {
        is_library || used.contains(art, name)
    });
    if context.has_errors() {
        return Ok(None);
    }

    let model = &context.model;
    let mut media = std::mem::take(&mut context.media_store.media);
    let mut declared_media = media.clone();
    let names = context.media_store.sound_and_grade_files();
    declared_media.files.extend(names.map(|name| (name.into(), Vec::new())));
    let declared = package(model, sections.clone(), declared_media)?;
    let program = Arc::new(link(model, &declared, library)?);
    if purpose == Purpose::Editing {
        media.files.append(&mut packed.files);
        let package = package(model, sections, media)?;
        return Ok(Some(BuildOutput { package, declared, program, used }));
    }

    let shown = match is_library {
        true => vec![ShownFrames::all(); media.sheets.len()],
        false => emit::prune_unused_art(model, &used, &mut sections.rigs, &mut media),
    };
    packed.add_sprites(&context.media_store, &mut media, &shown);
    media.files = std::mem::take(&mut packed.files);
    let package = package(model, sections, media)?;
    let bytes = package.to_bytes().len();
    if bytes > limits::PACKAGE_BYTES {
        let source = start(model);
        return Err(packed.too_large_error(context, bytes, source));
    }
    Ok(Some(BuildOutput { package, declared, program, used }))
}

/// Where to report what has no place of its own.
fn start(model: &Model) -> Span {
    Span::new(FileId(model.sources.library_file_count), 0..0)
}

fn package(model: &Model, sections: PackageSections, media: Media) -> Result<Package, Diagnostic> {
    Package::new(sections.code, sections.rigs, sections.docs, media).map_err(|error| {
        // Nothing has been stored yet, so nothing is damaged.
        let why =
            if let PackageError::Damaged(why) = error { why.into() } else { error.to_string() };
        Diagnostic::new(Code::Limit, start(model), format!("this moveset is past a limit: {why}"))
    })
}

/// Linking is a check too: only the linker knows how much memory an entity takes.
fn link(
    model: &Model,
    package: &Package,
    library: Option<&Library>,
) -> Result<Program, Diagnostic> {
    let linked = match library {
        Some(library) => Program::link(&library.package, [package]),
        None => Program::link(package, []),
    };
    linked.map_err(|LinkError { entity, message, .. }| {
        let found = entity.and_then(|name| model.own.types.get(&name));
        let name = found.map(|&entity: &NamedType| model.type_name(entity));
        let message = format!(
            "{} is past a limit: {message}",
            name.map_or("this moveset".into(), |name| format!("`{}`", name.text))
        );
        Diagnostic::new(Code::Limit, name.map_or(start(model), |name| name.span), message)
    })
}
