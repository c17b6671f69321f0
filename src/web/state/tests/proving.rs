use super::*;

fn picture_on_its_way(visit: &mut Visit) -> Report {
    visit.give(Chooser::Picture, vec![named("photo.png", vec![0])]);
    let (ticket, model) = take!(visit, Effect::ReadPicture(ticket, model, _) => (ticket, model));
    let seven = Link::parse(fixture(SEVEN)).unwrap().opening.unwrap();
    Report::Picture(ticket, model, Ok(seven.input().to_vec()))
}

#[test]
fn a_proof_is_shown_only_while_the_page_shows_what_it_is_about() {
    let changes = || {
        [
            Action::Choose(Choice::Message("other".into())),
            Action::Choose(Choice::RevealScores(true)),
            Action::Choose(Choice::Unsealed(true)),
            Action::Choose(Choice::Residue(true)),
            Action::Edit(Edit::Example(2)),
            Action::Edit(Edit::Clear),
        ]
    };
    for change in changes() {
        let mut visit = Visit::drawing(7);
        visit.prove("");
        assert!(visit.shows("result"));
        visit.act(change);
        assert!(!visit.shows("result"));
        assert_eq!(visit.attribute("link", "href"), None);
        assert_eq!(visit.text("status"), "");
    }
    for change in changes() {
        let mut visit = Visit::drawing(7);
        visit.act(Action::Prove);
        visit.act(change);
        visit.finish_proof();
        assert!(!visit.shows("result"));
        assert!(!visit.has(|effect| matches!(effect, Effect::Focus(_))));
        assert!(visit.text("status").contains("earlier proof"));
        assert_eq!(visit.proofs().len(), 1);
    }
}

#[test]
fn a_second_press_orders_nothing_and_a_cancelled_proof_is_dropped() {
    let mut visit = Visit::drawing(7);
    visit.act(Action::Prove);
    visit.act(Action::Prove);
    visit.act(Action::Cancel);
    visit.finish_proof();
    assert!(!visit.has(|effect| matches!(effect, Effect::Prove(..))));
    assert_eq!(visit.text("status"), "Cancelled.");
    assert!(visit.proofs().is_empty());
}

#[test]
fn the_heat_map_is_never_another_drawings() {
    let heat = || Some(Heat { losses: vec![1; 784], backend: Backend::Cpu });
    let mut visit = Visit::drawing(7);
    let ticket = take!(visit, Effect::Heat(ticket, ..) => ticket);
    visit.hear(Report::Heat(ticket, heat()));
    assert!(!visit.contents("heat").is_empty());

    visit.act(Action::Prove);
    visit.edit(Edit::Example(2));
    let lost = take!(visit, Effect::Heat(ticket, ..) => ticket);
    visit.act(Action::Cancel);
    visit.hear(Report::Heat(lost, None));
    assert!(visit.contents("heat").is_empty());
    let again = take!(visit, Effect::Heat(ticket, ..) => ticket);
    visit.hear(Report::Heat(again, heat()));
    assert!(!visit.contents("heat").is_empty());
}

#[test]
fn a_failed_heat_map_is_not_asked_for_again() {
    let mut visit = Visit::drawing(7);
    let ticket = take!(visit, Effect::Heat(ticket, ..) => ticket);
    visit.hear(Report::Heat(ticket, None));
    assert!(!visit.has(|effect| matches!(effect, Effect::Heat(..))));
}

#[test]
fn a_slow_picture_says_that_it_is_coming_and_yields_to_a_newer_drawing() {
    let mut visit = Visit::drawing(2);
    let arrival = picture_on_its_way(&mut visit);
    assert!(visit.shows("pad-loading"));
    assert!(visit.attribute("prove", "disabled").is_some());
    visit.edit(Edit::Example(4));
    visit.hear(arrival);
    assert!(!visit.shows("pad-loading"));
    assert_eq!(visit.text("prediction"), "4");
}

#[test]
fn undo_undoes_clearing_and_uploading() {
    let mut visit = Visit::drawing(2);
    let arrival = picture_on_its_way(&mut visit);
    visit.hear(arrival);
    visit.edit(Edit::Clear);
    visit.edit(Edit::Clear);
    for before in ["7", "2", "", ""] {
        visit.edit(Edit::Undo);
        assert_eq!(visit.text("prediction"), before);
    }
}

#[test]
fn a_notice_goes_with_time_or_with_the_next_action() {
    let mut visit = Visit::drawing(7);
    visit.prove("");
    let copied = || Report::Copied { place: Place::Share, is_copied: true };
    visit.hear(copied());
    assert_eq!(visit.text("share-notice"), "Link copied.");
    let ticket = take!(visit, Effect::Wait { ticket, .. } => ticket);
    visit.hear(Report::Waited(ticket));
    assert_eq!(visit.text("share-notice"), "");
    visit.hear(copied());
    visit.act(Action::Prove);
    assert_eq!(visit.text("share-notice"), "");
}

#[test]
fn what_is_no_digit_is_not_offered_for_proof() {
    let mut visit = Visit::at("");
    visit.edit(Edit::PenDown([0.5, 0.5]));
    assert!(!visit.shows("no-digit"));
    visit.edit(Edit::PenUp);
    visit.act(Action::Prove);
    assert!(visit.shows("no-digit") && !visit.has(|effect| matches!(effect, Effect::Prove(..))));
    assert!(!visit.text("challenge-class").contains("not"));
}
