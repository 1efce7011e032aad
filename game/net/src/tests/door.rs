//! Who gets in.

use super::*;

fn refusal(party: &mut Party, invite: Invite, engine: &str) -> String {
    let link = Quic::join(invite, engine.into()).unwrap();
    party.players.push(Player::new(link, false, TempDir::new().unwrap().into()));
    party.until(|all| all.last().unwrap().failure.is_some());
    party.players.pop().unwrap().failure.unwrap()
}

#[test]
fn each_who_is_turned_away_is_told_why_and_the_lobby_goes_on() {
    let mut party = Party::of(&terms(3, 30));
    let invite = party.invite.clone();
    let wrong_secret = Invite { secret: [0; _], ..invite.clone() };
    assert_eq!(
        refusal(&mut party, wrong_secret, "ours"),
        "the invite's secret is wrong; ask the host to send it again"
    );
    let other_host = Invite { fingerprint: [0; _], ..invite.clone() };
    assert!(
        refusal(&mut party, other_host, "ours").contains("is not the one that this invite is for")
    );
    assert_eq!(
        refusal(&mut party, invite.clone(), "Passframe 9\x1b"),
        "the host has ours, and you have Passframe 9?; both need the same version"
    );
    party.join(TempDir::new().unwrap().into());
    assert_eq!(refusal(&mut party, invite, "ours"), "the lobby is full");
    assert_eq!(party.play(), [EndReason::Finished; 4]);
    assert!(party.players[0].session.notices.is_empty());
}

#[test]
fn a_guest_who_talks_nonsense_or_acts_the_host_is_put_out() {
    let over = postcard::to_allocvec(&Message::Over(1, EndReason::Finished)).unwrap();
    for (bytes, why) in
        [(vec![200; 9], "no sense"), (over, "no sense"), (vec![0; 200_000], "too large")]
    {
        let mut party = Party::of(&terms(2, 30));
        party.players[1].link.send(Seat::HOST, Lane::Lobby, bytes);
        party.until(|all| all[1].failure.is_some() && !all[0].session.notices.is_empty());
        assert!(party.players[1].failure.as_ref().unwrap().contains(why));
        assert!(party.players[0].session.notices[0].starts_with("P2 is out: a message"));
    }
}
