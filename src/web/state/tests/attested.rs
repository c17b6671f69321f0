use super::*;
use crate::{
    attest::{Attester, Issuer, IssuerKey, IssuerSecret, Signed},
    challenge::Challenge,
};

fn bank() -> Issuer {
    Issuer { key: IssuerKey([1; 32]), name: "bank".into() }
}

fn signed_by(byte: u8, is_expired: bool) -> Signed {
    let issuer = IssuerKey([byte; 32]).to_string();
    Signed { issuer, subject: "Ada".into(), expires: Some("2030-01-01".into()), is_expired }
}

fn host(listed: &str) -> Rc<Device> {
    Rc::new(Device { site_issuers: RefCell::new(Some(listed.into())), ..Device::default() })
}

fn check(device: &Rc<Device>, signed: Option<Signed>) -> Visit {
    let mut visit = Visit::on(device, &fragment(SEVEN));
    visit.judge(Verdict::Accepted(Accepted { signed, ..Accepted::of_digit("7", "", Some("aa")) }));
    visit
}

fn state_of(visit: &Visit) -> String {
    visit.attribute("verdict", "data-state").unwrap()
}

fn credential(model: &Model) -> GivenFile {
    let attester =
        Attester::covering(model, &IssuerSecret::generate().unwrap(), Default::default());
    let input = vec![9; model.input().bytes()];
    named("ada.credential", attester.unwrap().attest(&input, "Ada", None).unwrap().to_bytes())
}

fn read_credential(visit: &mut Visit, signed: Signed) {
    let (ticket, model) = take!(visit, Effect::ReadCredential(ticket, model, _) => (ticket, model));
    let input = vec![9; model.model.input().bytes()].into();
    visit.hear(Report::Credential(ticket, Ok(ReadCredential { input, shown: Vec::new(), signed })));
}

#[test]
fn only_a_trusted_issuers_current_word_looks_vouched_for() {
    let device = host(&bank().to_text());
    let vouched = check(&device, Some(signed_by(1, false)));
    assert_eq!(state_of(&vouched), "accepted");
    assert!(vouched.text("fact-attestation").contains("bank (trusted by this site; key 0101"));
    assert!(vouched.shows("vouched-limits") && !vouched.shows("not-vouched"));

    for (device, signed, why) in [
        (&device, None, "No issuer has signed"),
        (&device, Some(signed_by(1, true)), "has passed"),
        (&device, Some(signed_by(2, false)), "Anyone can sign"),
        (&host("<!doctype html>"), Some(signed_by(1, false)), "Anyone can sign"),
    ] {
        let visit = check(device, signed);
        assert_eq!(state_of(&visit), "unvouched");
        assert!(visit.text("not-vouched").contains(why) && !visit.shows("vouched-limits"));
        assert_eq!(visit.text("fact-attestation").contains("Ada"), why == "has passed");
    }
    assert_eq!(state_of(&check(&Rc::default(), None)), "accepted");
}

#[test]
fn no_verdict_comes_before_the_hosts_list() {
    let mut state = State::new(Box::new(Rc::new(Device::default())), Backend::Auto);
    let is_check = |effect: &Effect| matches!(effect, Effect::Check(..));
    assert!(!state.act(Action::Navigate(fragment(SEVEN))).iter().any(is_check));
    assert!(state.hear(Report::SiteIssuers(None)).iter().any(is_check));
    assert!(Visit::on(&host("bank"), "").text("issuer-notice").contains("Line 1"));
}

#[test]
fn an_issuer_is_trusted_only_by_choice_and_until_forgotten() {
    let public = || vec![named("bank.pub", bank().to_text().into())];
    let mut visit = Visit::at("#verify");
    visit.give(Chooser::None, public());
    assert!(
        visit.text("verdict-text").contains("Trust an issuer") && visit.text("issuers").is_empty()
    );

    visit.give(Chooser::Issuer, public());
    let mut later = check(&visit.device, Some(signed_by(1, false)));
    assert!(later.text("fact-attestation").contains("trusted by you"));
    later.act(Action::ForgetIssuer(bank().key.to_string()));
    assert_eq!(state_of(&later), "unvouched");
}

#[test]
fn a_credential_waits_for_its_model_and_is_never_stored() {
    let model = Model::from_bytes(&fixture("table.wnn")).unwrap();
    let mut visit = Visit::drawing(7);
    visit.hear(Report::SiteModel(None));
    visit.give(Chooser::None, vec![credential(&model)]);
    assert!(visit.shows("load-model:credential") && visit.attribute("prove", "disabled").is_some());

    visit.give(Chooser::Model, vec![file("table.wnn")]);
    let stored = visit.device.keys();
    read_credential(&mut visit, signed_by(2, false));
    assert!(visit.text("credential-terms").contains("not among the trusted ones"));
    assert_eq!(visit.device.keys(), stored);
    visit.act(Action::Prove);
    assert!(take!(visit, Effect::Prove(_, order, _) => order).credential.is_some());

    visit.act(Action::UseModel(None));
    assert!(!visit.shows("credential"));
}

#[test]
fn another_input_takes_a_credentials_place() {
    let mut visit = Visit::at("#verify");
    visit.give(Chooser::None, vec![credential(&Model::digits())]);
    read_credential(&mut visit, signed_by(1, false));
    assert!(visit.shows("credential") && visit.shows("draw-view"));
    visit.edit(Edit::Example(7));
    visit.act(Action::Prove);
    assert!(take!(visit, Effect::Prove(_, order, _) => order).credential.is_none());
}

#[test]
fn a_challenge_sets_the_bound_and_warns_of_another_issuer() {
    let two = || vec![file("../v2/two.wnn")];
    let mut asker = Visit::on(&host(&bank().to_text()), "");
    asker.give(Chooser::Model, two());
    let terms = |limit: &str| {
        let issuer = bank().key.to_string();
        Action::AskTerms(AskedTerms {
            is_upper: Some(true),
            limit: limit.into(),
            issuer,
            subject: "Ada".into(),
        })
    };
    asker.act(terms("10"));
    asker.act(Action::MakeChallenge);
    assert!(asker.text("challenge-notice").contains("between 0 and 1"));
    asker.act(terms("10%"));
    asker.act(Action::MakeChallenge);
    let challenge = Challenge::parse(&asker.attribute("challenge-link", "href").unwrap()).unwrap();

    for (signer, is_wrong) in [(1, false), (2, true)] {
        let mut holder = Visit::at(&challenge.fragment());
        holder.give(Chooser::Model, two());
        assert!(
            holder.text("challenge-label").ends_with("at most 0.1")
                && holder.text("issuers").is_empty()
        );
        holder.give(Chooser::None, vec![credential(&holder.state.models.current().model)]);
        read_credential(&mut holder, signed_by(signer, false));
        assert_eq!(holder.shows("wrong-signer"), is_wrong);
        holder.act(Action::Prove);
        let bound = take!(holder, Effect::Prove(_, order, _) => order).disclosure.bound.unwrap();
        assert_eq!((bound.of, bound.at_most.map(f64::from)), (Some(0), Some(0.1)));
    }
}
