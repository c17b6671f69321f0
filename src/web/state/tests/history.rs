use super::*;

fn export(visit: &mut Visit) -> GivenFile {
    visit.act(Action::Export);
    take!(visit, Effect::Download { name, bytes } => named(&name, bytes))
}

#[test]
fn a_past_proof_opens_in_its_own_row_with_its_own_message() {
    let mut visit = Visit::drawing(7);
    visit.prove("old");
    let old_link = visit.attribute("link", "href").unwrap();
    visit.prove("new");
    visit.act(Action::ShowProof(visit.proofs()[1].clone()));
    assert!(!visit.contents("prove-card").contains(&Content::Holds("result")));
    assert_eq!(visit.text("result-message"), "old");
    assert_eq!(visit.text("message"), "new");
    visit.act(Action::Share(Sharing::Copy));
    assert_eq!(take!(visit, Effect::Copy(_, link) => link), old_link);
    visit.act(Action::Navigate("#verify".into()));
    assert!(visit.contents("prove-card").contains(&Content::Holds("result")));
}

#[test]
fn an_export_restores_once_on_another_device() {
    let mut first = Visit::drawing(7);
    first.prove("one");
    let mut second = Visit::at("#verify");
    second.give(Chooser::None, vec![export(&mut first)]);
    first.prove("two");
    second.give(Chooser::Proof, vec![export(&mut first)]);
    assert_eq!(second.text("history-notice"), "Proofs restored: 1. Here already: 1.");
    assert_eq!(export(&mut second).bytes, export(&mut first).bytes);
}

#[test]
fn a_released_export_restores_under_any_name_and_damage_is_counted() {
    let mut visit = Visit::at("");
    visit.give(Chooser::None, vec![file("page-export.txt")]);
    visit.receive_earlier_model();
    let listed = visit.state.history.listed.iter();
    let labels: Vec<_> = listed.flat_map(|record| visit.state.label_of(&record.contents)).collect();
    assert_eq!(labels, ["4", "7"]);

    let mut cut = fixture("page-export.txt");
    cut.truncate(cut.len() - 100);
    let mut visit = Visit::at("");
    visit.give(Chooser::Export, vec![named("cut.txt", cut)]);
    assert_eq!(
        visit.text("history-notice"),
        "Proofs restored: 1. Cut or damaged, and left out: 1."
    );
}

#[test]
fn a_proof_with_no_room_is_called_unkept_until_there_is_some() {
    let mut visit = Visit::drawing(7);
    visit.device.room.set(Some(1));
    visit.prove("kept");
    visit.prove("not kept");
    assert!(visit.shows("result-unsaved"));
    assert!(visit.text("history").contains("Not kept"));
    assert_eq!(Link::all_in(export(&mut visit).bytes.unwrap()).len(), 2);

    visit.hear(Report::Confirmed(Deletion::Proof(visit.proofs()[1].clone())));
    assert_eq!(visit.text("result-message"), "not kept");
    assert!(!visit.shows("result-unsaved"));
    assert!(Visit::on(&visit.device, "").text("history").contains("not kept"));
}

#[test]
fn a_proof_that_another_tab_deleted_is_no_longer_offered() {
    let mut visit = Visit::drawing(7);
    visit.prove("");
    Visit::on(&visit.device, "").hear(Report::Confirmed(Deletion::AllProofs));
    visit.hear(Report::StorageChanged);
    assert!(!visit.shows("result"));
}
