//! The Workshop menu, where a player with no terminal starts a fighter, or picks one of their own.
//!
//! `naming` asks for a new fighter's name, `import` brings one from another game, and `own_fighter` has
//! what can be done with a fighter. The editor that is also called the workshop is another program,
//! which this menu starts.

mod import;
mod naming;
mod own_fighter;

use import::ImportScreen;
use naming::NamingScreen;
use own_fighter::OwnFighterScreen;
use passframe_render::Canvas;
use passframe_session::content::{CustomItem, FighterEntry, ItemStatus};
use passframe_session::new_fighter::NewFighter;

use crate::context::GameContext;
use crate::error::Result;
use crate::input::{InputFrame, UiCommand};
use crate::ui::details::{MENU_LAYOUT, draw_details, draw_errors};
use crate::ui::hints::draw_hints;
use crate::ui::widgets::begin_menu_screen;
use crate::ui::{Menu, MenuAction, Row, Screen, Transition};

#[derive(Clone, Copy)]
enum Item<'a> {
    New,
    NewFromSprites,
    Copy(&'a FighterEntry),
    Import,
    Own(&'a CustomItem),
}

#[derive(Default)]
pub(super) struct WorkshopScreen {
    menu: Menu,
    /// Which of the bundled fighters the row for copying shows.
    original_index: usize,
}

fn bundled_fighters(context: &GameContext) -> Vec<&FighterEntry> {
    let fighters = context.content.fighters.iter().map(|fighter| &**fighter);
    fighters.filter(|fighter| fighter.path().is_none()).collect()
}

impl WorkshopScreen {
    fn items<'a>(&self, context: &'a GameContext) -> Vec<Item<'a>> {
        let original = bundled_fighters(context)[self.original_index];
        let mut items = vec![Item::New, Item::NewFromSprites, Item::Copy(original), Item::Import];
        let own_movesets = context.content.custom_items.iter().filter(|item| item.is_source);
        items.extend(own_movesets.map(Item::Own));
        items
    }

    fn rows(&self, context: &GameContext) -> Vec<Row> {
        let row = |item| match item {
            Item::New => Row::button("New fighter"),
            Item::NewFromSprites => Row::button("New fighter from sprites"),
            Item::Import => Row::button("Import from Rivals"),
            Item::Copy(original) => Row::selector("Copy a fighter", &original.title),
            Item::Own(own) if own.is_broken() => {
                Row::button(format!("{} (broken)", own.relative_path))
            }
            Item::Own(own) => Row::button(&own.relative_path),
        };
        self.items(context).into_iter().map(row).collect()
    }

    fn open_selected(&self, context: &GameContext) -> Transition {
        let name_template = |template: NewFighter| {
            let suggestion = template.name.clone();
            Transition::push(NamingScreen::new(context, template, &suggestion))
        };
        match self.items(context)[self.menu.cursor] {
            Item::New => name_template(NewFighter::from_template()),
            Item::NewFromSprites => name_template(NewFighter::from_sprite_template()),
            Item::Import => Transition::push(ImportScreen::new(context)),
            Item::Copy(original) => {
                let copy = NewFighter::from_bundled(&original.name, &original.title);
                Transition::push(NamingScreen::new(context, copy, &format!("My{}", original.title)))
            }
            Item::Own(own) => Transition::push(OwnFighterScreen::new(context, own.path.clone())),
        }
    }
}

impl Screen for WorkshopScreen {
    fn tick(&mut self, context: &mut GameContext, input: &InputFrame) -> Result<Transition> {
        context.play_menu_music();
        context.update_content();
        let rows = self.rows(context);
        // Movesets may have gone.
        self.menu.cursor = self.menu.cursor.min(rows.len() - 1);
        Ok(match self.menu.handle_input(context, &input.presses, &rows) {
            None => Transition::Stay,
            Some(MenuAction::Back) => Transition::Pop,
            Some(MenuAction::Confirm) => self.open_selected(context),
            Some(MenuAction::Adjust(step)) => {
                let count = bundled_fighters(context).len();
                self.original_index = step.cycle_index(self.original_index, count);
                Transition::Stay
            }
        })
    }

    fn draw(&self, canvas: &mut Canvas, context: &GameContext) {
        begin_menu_screen(canvas, context, "Workshop");
        self.menu.draw(canvas, &self.rows(context), MENU_LAYOUT);
        match self.items(context)[self.menu.cursor] {
            Item::New => draw_details(canvas, "Start small", &[
                "A new fighter has a punch, a kick and a projectile to change. Every other move is \
                 inherited, so you can fight with it at once."
                    .into(),
                "Your fighters are listed here, and in the character select.".into(),
            ]),
            Item::NewFromSprites => draw_details(canvas, "Draw it frame by frame", &[
                "You get a fighter whose art is a folder of sprites. Replace them with your own PNG \
                 strips, GIFs or Aseprite files."
                    .into(),
                "One idle picture is enough to play.".into(),
            ]),
            Item::Import => draw_details(canvas, "Bring your character", &[
                "Convert a Rivals of Aether Workshop character, with its art, sounds, costumes, \
                 movement and attacks."
                    .into(),
                "The character's own files are never changed.".into(),
            ]),
            Item::Copy(original) => draw_details(canvas, &format!("Start from {}", original.title), &[
                format!("You get all of {}'s moves, art and tests under a new name.", original.title),
                "Left and right choose another fighter.".into(),
            ]),
            Item::Own(own) => {
                let path = [own.path.display().to_string()];
                match &own.status {
                    ItemStatus::Loading => draw_details(canvas, "Loading...", &path),
                    ItemStatus::Loaded(summary) => draw_details(canvas, summary, &path),
                    ItemStatus::Broken(errors) => draw_errors(canvas, errors),
                }
            }
        }
        let hints = [
            (UiCommand::Up, "Navigate"),
            (UiCommand::Confirm, "Select"),
            (UiCommand::Back, "Back"),
        ];
        draw_hints(canvas, context, &hints);
    }
}
