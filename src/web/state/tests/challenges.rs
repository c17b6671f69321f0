use super::*;
use crate::challenge::Challenge;

fn ask(visit: &mut Visit, class: usize) -> Challenge {
    visit.act(Action::AskFor { class, note: "Friday".into() });
    visit.act(Action::MakeChallenge);
    Challenge::parse(&visit.attribute("challenge-link", "href").unwrap()).unwrap()
}

/// What the asker is told of a reply, and whether it is called fresh.
fn check_reply(asker: &Visit, challenge: &Challenge, seal: &str) -> (String, bool) {
    let mut visit = Visit::on(&asker.device, &fragment(SEVEN));
    visit.judge(accepted(&challenge.message(), seal));
    assert_eq!(visit.text("challenge-named-label"), challenge.demand().label);
    assert!(visit.text("challenge-named-date").starts_with("on 2030"));
    (visit.text("challenge-result"), visit.attribute("reply", "data-fresh").unwrap() == "true")
}

#[test]
fn a_link_is_offered_only_while_the_form_describes_it() {
    for (class, note) in [(3, "Friday"), (7, "Monday")] {
        let mut visit = Visit::at("");
        ask(&mut visit, 7);
        visit.act(Action::AskFor { class, note: note.into() });
        visit.act(Action::CopyChallenge(None));
        assert!(!visit.shows("challenge-made"));
        assert!(!visit.has(|effect| matches!(effect, Effect::Copy(..))));
        assert!(visit.text("challenges").contains("7 Friday"));
    }
}

#[test]
fn only_the_first_reply_to_the_newest_challenge_is_fresh() {
    let mut asker = Visit::at("");
    let older = ask(&mut asker, 7);
    let newer = ask(&mut asker, 7);
    assert!(check_reply(&asker, &newer, "aa").1);
    for (challenge, seal, why) in [
        (&newer, "aa", "by this same proof"),
        (&newer, "bb", "by another proof"),
        (&older, "cc", "newer challenge"),
    ] {
        let (words, is_fresh) = check_reply(&asker, challenge, seal);
        assert!(words.contains(why) && !is_fresh, "{words}");
    }
}

#[test]
fn a_first_answer_stays_fresh_when_its_opening_follows() {
    let mut visit = Visit::at("");
    let message = ask(&mut visit, 7).message();
    visit.act(Action::Navigate(fragment(SEVEN)));
    visit.judge(accepted(&message, "aa"));
    visit.give(Chooser::Proof, vec![file("ram.proof.opening")]);
    visit.judge(accepted(&message, "aa"));
    assert_eq!(visit.attribute("reply", "data-fresh").unwrap(), "true");
}

#[test]
fn no_reply_is_fresh_where_earlier_answers_are_unknown() {
    let mut asker = Visit::at("");
    let challenge = ask(&mut asker, 7);
    asker.device.room.set(Some(0));
    let (words, is_fresh) = check_reply(&asker, &challenge, "aa");
    assert!(words.contains("no room") && !is_fresh, "{words}");

    asker.device.room.set(None);
    let released_record = challenge.fragment();
    asker.device.put(&asker.device.keys()[0], &released_record);
    let mut visit = Visit::on(&asker.device, &fragment(SEVEN));
    visit.judge(accepted(&challenge.message(), "aa"));
    assert_eq!(visit.attribute("reply", "data-fresh").unwrap(), "false");
}

#[test]
fn a_reply_of_the_wrong_class_does_not_count_as_an_answer() {
    let mut asker = Visit::at("");
    let three = ask(&mut asker, 3);
    assert!(check_reply(&asker, &three, "aa").0.contains("another class"));
    assert!(Visit::on(&asker.device, "").text("challenges").contains("No answer yet"));
}

#[test]
fn a_pasted_challenge_lasts_through_a_change_of_tab_until_it_is_left() {
    let challenge = ask(&mut Visit::at(""), 7);
    let mut friend = Visit::drawing(4);
    friend.act(Action::Choose(Choice::Message("mine".into())));
    friend.act(Action::Paste(format!("> {SITE}{}", challenge.fragment().replace('&', "\n> &"))));
    friend.act(Action::Navigate("#verify".into()));
    assert_eq!(friend.attribute("draw-tab", "href"), Some(challenge.fragment()));
    friend.act(Action::Navigate(String::new()));
    assert_eq!(friend.text("message"), challenge.message());
    assert!(friend.shows("wrong-class"));
    friend.edit(Edit::Example(7));
    assert!(!friend.shows("wrong-class"));
    friend.act(Action::LeaveChallenge);
    assert_eq!(friend.text("message"), "mine");
}

#[test]
fn a_reply_that_quotes_its_challenge_is_checked() {
    let challenge = ask(&mut Visit::at(""), 7);
    let mail = format!("{}\n> {}", fragment(SEVEN), challenge.fragment());
    for mail in [mail.replace('#', "%23").replace('=', "%3D"), mail] {
        let mut visit = Visit::at("#verify");
        visit.act(Action::Paste(mail));
        assert!(visit.shows("verdict"));
    }
}
