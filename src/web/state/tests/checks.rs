use super::*;

#[test]
fn nothing_else_is_loaded_before_a_links_verdict() {
    let mut visit = Visit::at(&fragment(SEVEN));
    assert!(matches!(visit.effects[..], [Effect::Check(..), Effect::Wait { .. }]));
    assert_eq!(visit.attribute("verdict", "data-state"), None);
    visit.judge(accepted("", "aa"));
    assert_eq!(visit.attribute("verdict", "data-state").unwrap(), "accepted");
    assert!(visit.has(|effect| matches!(effect, Effect::CacheSite)));
    assert!(!visit.has(|effect| matches!(effect, Effect::Prepare(..))));
}

#[test]
fn a_late_verdict_does_not_pass_for_a_newer_proofs() {
    let mut visit = Visit::at(&fragment(SEVEN));
    visit.act(Action::Paste("something else".into()));
    assert!(visit.has(|effect| matches!(effect, Effect::StopVerifier)));
    visit.judge(accepted("secret", "aa"));
    assert_eq!(visit.attribute("verdict", "data-state"), None);
    assert!(!visit.shows("facts"));
}

#[test]
fn each_file_gets_a_verdict_and_each_opening_goes_with_its_proof() {
    let mut visit = Visit::at("#verify");
    visit.hear(Report::SiteModel(None));
    let names =
        ["ram.proof.opening", "bloom.proof", "ram.proof", "inverse.proof.opening", "ram.wnn"];
    visit.give(Chooser::None, names.map(file).into());
    assert_eq!(visit.judge(refused(Cause::Altered)).1.opening, None);
    assert_eq!(visit.judge(accepted("", "aa")).1.opening, Some(fixture("ram.proof.opening")));
    assert_eq!(visit.text("files-heading"), "Valid: 1 of 4");
    let list = visit.text("files");
    assert!(list.contains("bloom.proof This proof is not valid"));
    assert!(list.contains("ram.proof, with ram.proof.opening This proof is valid"));
    assert!(list.contains("inverse.proof.opening This is not a proof"));
    assert_eq!(visit.state.models.all.len(), 1);
}

#[test]
fn an_opening_that_comes_later_goes_with_the_proof_on_show() {
    let mut visit = Visit::at(&fragment(SEVEN));
    visit.judge(accepted("", "aa"));
    visit.give(Chooser::Proof, vec![file("ram.proof.opening")]);
    assert!(visit.judge(refused(Cause::OtherOpening)).1.opening.is_some());
    assert!(visit.shows("proof-alone"));
    visit.act(Action::Allow(Allowance::ProofAlone));
    let (_, question) = visit.judge(accepted("", "aa"));
    assert!(question.ignore_opening && question.opening.is_none());
    assert!(visit.shows("checked-alone"));
}

#[test]
fn a_file_that_cannot_be_checked_leaves_no_acceptance_standing() {
    for name in ["ram.wnn", "ram.key"] {
        let mut visit = Visit::at(&fragment(SEVEN));
        visit.judge(accepted("", "aa"));
        visit.give(Chooser::Proof, vec![file(name)]);
        assert_eq!(visit.attribute("verdict", "data-state").unwrap(), "rejected");
    }
}

#[test]
fn a_long_check_counts_its_seconds_and_can_be_stopped() {
    let mut visit = Visit::at(&fragment(SEVEN));
    for _ in 0..3 {
        let ticket = take!(visit, Effect::Wait { ticket, .. } => ticket);
        visit.hear(Report::Waited(ticket));
    }
    assert!(visit.text("checking-time").starts_with("3 s"));
    visit.act(Action::StopChecking);
    assert!(visit.has(|effect| matches!(effect, Effect::StopVerifier)));
    assert!(visit.shows("check-again"));
}

#[test]
fn thresholds_show_a_drawing_that_the_eye_would_miss() {
    let model = Model::digits();
    let seven = Link::parse(fixture(SEVEN)).unwrap().opening.unwrap();
    let faint: Vec<u8> = seven.input().iter().map(|&ink| if ink < 90 { 89 } else { 90 }).collect();
    let brightest = |input: &[u8]| {
        Picture::of_thresholds(&model, input).pixels.into_iter().step_by(4).max().unwrap()
    };
    assert_eq!(brightest(&faint), 255);
    assert!(brightest(&[0; 784]) < 50);
}

#[test]
fn a_list_of_links_that_is_given_for_checking_is_checked_and_not_kept() {
    let mut visit = Visit::at("#verify");
    visit.give(Chooser::Proof, vec![file("page-export.txt")]);
    visit.receive_earlier_model();
    visit.judge(refused(Cause::Altered));
    visit.judge(accepted("", "aa"));
    assert!(visit.text("files").contains("page-export.txt, line 1 This proof is not valid"));
    assert_eq!(visit.text("files-heading"), "Valid: 1 of 2");
    assert!(visit.device.keys().is_empty());
}

#[test]
fn a_verdict_never_stands_beside_another_link_in_the_box() {
    let mut visit = Visit::at(&fragment(SEVEN));
    visit.judge(accepted("", "aa"));
    visit.act(Action::Type("forged".into()));
    assert!(!visit.shows("verdict"));
    visit.act(Action::Paste("forged".into()));
    assert_eq!(visit.text("pasted"), "forged");
    visit.act(Action::Navigate(fragment(SEVEN)));
    assert_eq!(visit.text("pasted"), "");
}
