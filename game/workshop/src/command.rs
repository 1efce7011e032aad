//! The commands that keyboard shortcuts and buttons give.

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Command {
    // The workshop carries out these commands itself.
    Save,
    Quit,
    Undo,
    Redo,
    SelectTab(TabKind),

    // The workshop passes these commands to the active tab.
    TogglePlayback,
    StepBackward,
    StepForward,
    FitView,
    AddKeyframe,
    Copy,
    Paste,
    Delete,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum TabKind {
    #[default]
    Moves,
    Animations,
    Bones,
    Colors,
    Particles,
    Sprites,
    Combos,
}

impl TabKind {
    /// The tabs in the order of the top bar, and of the keys 1 to 7.
    pub(crate) const ALL: [TabKind; 7] = [
        TabKind::Moves,
        TabKind::Animations,
        TabKind::Bones,
        TabKind::Colors,
        TabKind::Particles,
        TabKind::Sprites,
        TabKind::Combos,
    ];

    pub(crate) fn title(self) -> &'static str {
        match self {
            TabKind::Moves => "Moves",
            TabKind::Animations => "Animations",
            TabKind::Bones => "Bones",
            TabKind::Colors => "Colours",
            TabKind::Particles => "Particles",
            TabKind::Sprites => "Sprites",
            TabKind::Combos => "Combos",
        }
    }
}
