use super::*;

fn load(visit: &mut Visit, name: &str) {
    visit.give(Chooser::Model, vec![file(name)]);
    let digest = take!(visit, Effect::KeepModel { digest, .. } => digest);
    visit.hear(Report::ModelKept { digest, is_kept: true });
}

fn recall(visit: &mut Visit, name: &str) {
    let digest = take!(visit, Effect::RecallModel { digest } => digest);
    visit.hear(Report::Recalled { digest, file: Some(fixture(name)) });
}

#[test]
fn a_loaded_model_is_remembered_and_the_built_in_one_stays_known() {
    let mut maker = Visit::at("");
    load(&mut maker, "bloom.wnn");

    let mut later = Visit::on(&maker.device, &fragment("bloom.link"));
    assert!(!later.has(|effect| matches!(effect, Effect::Check(..))));
    recall(&mut later, "bloom.wnn");
    assert_eq!(later.judge(accepted("", "aa")).0.file(), Some(fixture("bloom.wnn")));
    assert!(later.text("fact-model").starts_with("Your own model file"));
    assert!(later.text("model-name").contains("bloom.wnn"));

    later.act(Action::Navigate(fragment(SEVEN)));
    assert_eq!(later.judge(accepted("", "aa")).0.file(), None);
    assert!(later.text("fact-model").starts_with("The built-in"));
}

#[test]
fn a_stored_file_that_is_not_the_one_loaded_is_not_trusted() {
    let mut maker = Visit::at("");
    load(&mut maker, "bloom.wnn");
    let mut later = Visit::on(&maker.device, "");
    recall(&mut later, "ram.wnn");
    assert_eq!(later.state.models.all.len(), 1);
}

#[test]
fn wrong_model_files_leave_the_proof_waiting_for_the_right_one() {
    let mut visit = Visit::at(&fragment("bloom.link"));
    visit.hear(Report::SiteModel(None));
    visit.judge(refused(Cause::UnknownModel));
    for (chooser, name, place) in [
        (Chooser::Model, "chain.evo", "model-notice"),
        (Chooser::Model, "ram.proof", "model-notice"),
        (Chooser::Model, "ram.wnn", "model-notice"),
        (Chooser::None, "bloom.wnn", "check-notice"),
    ] {
        visit.give(chooser, vec![file(name)]);
        assert_ne!(visit.text(place), "", "{name}");
        assert_eq!(visit.attribute("verdict", "data-cause").unwrap(), "unknown-model");
    }
    visit.give(Chooser::Model, vec![file("bloom.wnn")]);
    let (model, _) = visit.judge(accepted("", "aa"));
    assert!(visit.shows("facts"));
    assert_eq!(visit.state.models.all.len(), 2);
    assert!(visit.state.models.current().is_built_in());

    visit.act(Action::ForgetModel(model.digest.clone()));
    assert!(!visit.shows("facts"));
}

#[test]
fn a_hosts_model_is_the_default_until_the_visitor_chooses() {
    let mut visit = Visit::at("");
    visit.hear(Report::SiteModel(Some(fixture("ram.wnn"))));
    assert!(visit.text("model-name").starts_with("This site's"));
    visit.act(Action::UseModel(None));

    let mut later = Visit::on(&visit.device, "");
    later.hear(Report::SiteModel(Some(fixture("ram.wnn"))));
    assert!(later.text("model-name").starts_with("The built-in"));
}

#[test]
fn a_page_in_place_of_a_hosts_model_is_no_fault() {
    let mut visit = Visit::at("");
    visit.hear(Report::SiteModel(Some(b"<!doctype html>".into())));
    assert_eq!(visit.text("model-notice"), "");
}

#[test]
fn the_earlier_built_in_model_is_fetched_only_for_a_released_proof() {
    assert!(!Visit::at(&fragment(SEVEN)).has(|effect| matches!(effect, Effect::FetchEarlierModel)));

    let mut visit = Visit::at(&fragment("builtin.link"));
    visit.hear(Report::SiteModel(None));
    assert!(!visit.has(|effect| matches!(effect, Effect::Check(..))));
    take!(visit, Effect::FetchEarlierModel => ());
    let earlier = Model::earlier_digits().to_bytes();
    visit.hear(Report::EarlierModel(Some(earlier.clone())));
    assert_eq!(visit.judge(accepted("", "aa")).0.file(), Some(earlier));
    assert!(visit.text("fact-model").starts_with("The earlier built-in model"));
    assert!(
        visit.text("model-name").starts_with("The built-in") && visit.text("models").is_empty()
    );
}
