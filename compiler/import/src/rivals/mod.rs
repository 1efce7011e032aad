//! A Rivals character as its files declare it, in Rivals' own terms.
//!
//! Distances are in Rivals' pixels with `y` down, and speeds are in those pixels a frame. `files` has
//! the character's files, `declarations` records the calls in its scripts, `attack` gives an attack's
//! tables their types, and `free_code` finds the code that is not declarative.

mod attack;
mod declarations;
mod files;
mod free_code;

use std::collections::BTreeMap;
use std::rc::Rc;

pub(crate) use attack::{Attack, Category, Hitbox, Projectile, Shape, Speed, Window, WindowEnd};
use declarations::Declarations;
pub(crate) use declarations::{Colors, Origin};
pub use files::{CONFIG_FILE, CharacterFiles, FOLDERS, character_name};
pub(crate) use files::{Config, File, Strips};

use crate::gml::{self, ConstantFolder, Value, Variables};
use crate::report::{Issue, Place, Report};
use crate::{ImportError, limits};

const INIT_SCRIPT: &str = "scripts/init.gml";
const LOAD_SCRIPT: &str = "scripts/load.gml";
const COLORS_SCRIPT: &str = "scripts/colors.gml";
const ATTACKS_FOLDER: &str = "scripts/attacks";

pub(crate) struct Character {
    pub(crate) config: Config,
    /// The variables that `init.gml` sets.
    pub(crate) variables: Variables,
    /// Each sprite's origin, by the sprite's name in lower case.
    pub(crate) origins: BTreeMap<String, Origin>,
    pub(crate) colors: Colors,
    pub(crate) victory_theme: Value,
    /// Each attack by its name, such as `AT_JAB`.
    pub(crate) attacks: BTreeMap<Rc<str>, Attack>,
    /// The scripts that act on the character as a whole during a match.
    pub(crate) free_code: Vec<Issue>,
}

impl Character {
    pub(crate) fn read(
        files: &CharacterFiles,
        report: &mut Report,
    ) -> Result<Character, ImportError> {
        let config = Config::parse(&files.get(CONFIG_FILE).ok_or(ImportError::NoConfig)?.bytes);
        if let Some(kind) = config.other_kind() {
            return Err(ImportError::NotACharacter(kind));
        }
        check_script_limits(files)?;

        let mut reader = ScriptReader::new(files);
        reader.read_init(files);
        let variables = reader.variables.clone();
        // `colors.gml` is read last, since its comments are wanted.
        for script in [LOAD_SCRIPT, COLORS_SCRIPT] {
            for issue in reader.read(files.get(script)) {
                report.add_script(issue);
            }
        }
        let color_comments = std::mem::take(&mut reader.comments);
        let mut skipped = Vec::new();
        for file in files.in_folder(ATTACKS_FOLDER) {
            skipped.extend(reader.read(Some(file)));
        }

        let Declarations { attacks, origins, mut colors, victory_theme, .. } = reader.declarations;
        if attacks.len() > limits::ATTACKS {
            return Err(ImportError::TooManyAttacks);
        }
        colors.comments = color_comments;
        let mut typed_attacks = BTreeMap::new();
        for (name, tables) in attacks {
            typed_attacks.insert(name.clone(), Attack::from_tables(name, &tables));
        }
        for issue in skipped {
            match typed_attacks.values_mut().find(|attack| attack.place.file == issue.place.file) {
                Some(attack) => attack.issues.push(issue),
                None => report.add_script(issue),
            }
        }
        let free_code = free_code::find(files, &mut typed_attacks, report);
        let attacks = typed_attacks;
        Ok(Character { config, variables, origins, colors, victory_theme, attacks, free_code })
    }

    pub(crate) fn value(&self, variable: &str) -> &Value {
        self.variables.get(variable).map_or(&Value::Unknown, |setting| &setting.value)
    }

    pub(crate) fn number(&self, variable: &str) -> Option<f64> {
        let number = self.value(variable).number()?;
        Some(number.clamp(-limits::MAGNITUDE, limits::MAGNITUDE))
    }

    /// Whether Rivals draws the character's sprites at twice their size.
    pub(crate) fn has_small_sprites(&self) -> bool {
        let flag = self.number("small_sprites").unwrap_or(self.config.number("small sprites"));
        flag > 0.5
    }
}

fn check_script_limits(files: &CharacterFiles) -> Result<(), ImportError> {
    let scripts = files.in_folder("scripts").chain(files.in_folder(ATTACKS_FOLDER));
    if scripts.map(|file| file.bytes.len()).sum::<usize>() > limits::SCRIPT_BYTES {
        return Err(ImportError::ScriptsTooLarge);
    }
    if files.in_folder(ATTACKS_FOLDER).count() > limits::ATTACKS {
        return Err(ImportError::TooManyAttacks);
    }
    Ok(())
}

/// Reads declarative scripts one after another, so that each sees the variables of those before it.
#[derive(Default)]
struct ScriptReader {
    variables: Variables,
    declarations: Declarations,
    /// The comments of the script that was read last, by line.
    comments: BTreeMap<u32, String>,
}

impl ScriptReader {
    fn new(files: &CharacterFiles) -> ScriptReader {
        let mut reader = ScriptReader::default();
        for (name, (file, count)) in files.strips() {
            if let Some(size) = file.image_size() {
                let frame_size = size.with_x(size.x / count).as_dvec2();
                reader.declarations.sprite_shapes.insert(name, (frame_size, count.into()));
            }
        }
        reader
    }

    /// Reads `init.gml`. Most of it sets up the character's own code, so what is skipped is no loss.
    fn read_init(&mut self, files: &CharacterFiles) {
        // It may keep its constants in `user_event` scripts, of which only the variables are wanted.
        let mut first_pass = ScriptReader::default();
        first_pass.read(files.get(INIT_SCRIPT));
        for number in first_pass.declarations.user_events.clone() {
            first_pass.read(files.get(&format!("scripts/user_event{number}.gml")));
        }
        self.variables = first_pass.variables;
        self.read(files.get(INIT_SCRIPT));
    }

    /// Reads a script if there is one, and returns an issue for each line that was left out.
    fn read(&mut self, file: Option<&File>) -> Vec<Issue> {
        let Some(file) = file else { return Vec::new() };
        let script = gml::parse(&file.text());
        let skipped =
            ConstantFolder::fold(&script, &file.path, &mut self.variables, &mut self.declarations);
        self.comments = script.comments;
        let place = |line| Place { file: file.path.as_str().into(), line: Some(line) };
        skipped.into_iter().map(|(line, reason)| Issue::new(&place(line), reason)).collect()
    }
}
