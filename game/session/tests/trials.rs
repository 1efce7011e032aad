//! Combo trials tick off the steps of a combo that the search has found.

use passframe_combos::{OneThread, QUICK_DEPTH, Scope, search};
use passframe_runtime::Input;
use passframe_session::Fighter;
use passframe_session::combos::LoadedMatchup;
use passframe_session::training::{Trial, TrialPhase, list_trials};

#[test]
fn each_trial_is_shown_whole_and_is_cleared_only_by_doing_all_of_it() {
    let mallet = Fighter::bundled("mallet").unwrap();
    let loaded = LoadedMatchup::new(&mallet, Some(&mallet)).unwrap();
    let trials = list_trials(search(&loaded.matchup, Scope::Combos, QUICK_DEPTH, &OneThread));
    assert!(trials.len() >= 10);
    for combo in &trials {
        let title = combo.title();
        let mut trial = Trial::new(&loaded, combo).unwrap();
        let mut shown_steps = 0;
        while !trial.step(Input::default()) {
            shown_steps = trial.landed_steps();
        }
        assert_eq!(shown_steps, combo.moves.len(), "{title}");
        assert_eq!(trial.phase(), TrialPhase::Trying);

        // This attempt stops after its first step.
        for input in combo.demonstration.attacker_inputs() {
            if trial.landed_steps() == 0 {
                trial.step(input);
            }
        }
        assert_eq!(trial.landed_steps(), 1, "{title}");
        assert!(!trial.is_cleared, "{title}");

        trial.restart(TrialPhase::Trying);
        for input in combo.demonstration.attacker_inputs() {
            trial.step(input);
        }
        assert!(trial.is_cleared, "{title}");
    }
}
