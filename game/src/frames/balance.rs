//! What has changed between two versions of a fighter, as patch notes.

use passframe_frames::{FrameData, Move};

use super::{FIGURES, active, remarks};

pub(crate) fn balance_notes(old: &FrameData, new: &FrameData) -> String {
    let attributes = new.attributes.iter().filter_map(|(name, now)| {
        let (_, was) = old.attributes.iter().find(|was| was.0 == *name && was.1 != *now)?;
        Some(format!("{name}: {was} -> {now}"))
    });
    let mut sections = vec![(&new.fighter, attributes.collect::<Vec<_>>())];
    for each in &new.moves {
        sections.push((
            &each.name,
            named(old, &each.name)
                .map_or_else(|| vec![format!("new: {}", each.input)], |was| changes(was, each)),
        ));
    }
    let gone = old.moves.iter().filter(|was| named(new, &was.name).is_none());
    sections.extend(gone.map(|was| (&was.name, vec!["removed".into()])));
    sections.retain(|(_, notes)| !notes.is_empty());
    if sections.is_empty() {
        return "The frame data is the same.\n".into();
    }
    let section =
        |(name, notes): &(&String, Vec<String>)| format!("{name}\n- {}\n", notes.join("\n- "));
    sections.iter().map(section).collect::<Vec<_>>().join("\n")
}

fn named<'d>(data: &'d FrameData, name: &str) -> Option<&'d Move> {
    data.moves.iter().find(|each| each.name == name)
}

fn changes(was: &Move, now: &Move) -> Vec<String> {
    let or_none =
        |text: Option<String>| text.filter(|text| !text.is_empty()).unwrap_or("none".into());
    let figures = FIGURES.iter().filter(|figure| figure.of(was) != figure.of(now)).map(|figure| {
        let meaning = (figure.value)(was)
            .zip((figure.value)(now))
            .map(|(was, now)| format!(" ({})", figure.means[usize::from(now > was)]));
        format!(
            "{}: {} -> {}{}",
            figure.label,
            or_none(figure.of(was)),
            or_none(figure.of(now)),
            meaning.unwrap_or_default()
        )
    });
    let texts = |it: &Move| [("active", active(it, "-"))].into_iter().chain(remarks(it, "-"));
    let texts = texts(was).zip(texts(now)).filter(|(was, now)| was != now);
    let texts = texts.map(|((label, was), (_, now))| {
        format!("{label}: {} -> {}", or_none(Some(was)), or_none(Some(now)))
    });
    figures.chain(texts).collect()
}
