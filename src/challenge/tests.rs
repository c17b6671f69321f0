use super::*;
use crate::{
    attest::{IssuerKey, Signed},
    model::{Filter, tests::Shape},
    verifier::NamedBound,
};

fn seven() -> Challenge {
    Challenge::new(
        &Model::digits(),
        Demand { label: "7".into(), ..Demand::default() },
        " Zoë & #proof= ",
        [10; 16],
    )
    .unwrap()
}

/// With every field, though no model has them all.
fn loan() -> Challenge {
    let [at_least, at_most] = [-1e-7, 0.1].map(|limit| limit.try_into().ok());
    let issuer = Some(IssuerKey([0x3d; 32]));
    let subject = Some("Zoë &most=1".into());
    Challenge {
        demand: Demand { label: "yes".into(), at_least, at_most, issuer, subject },
        ..seven()
    }
}

fn reply(label: &str) -> Accepted {
    Accepted::of_digit(label, &seven().message(), None)
}

#[test]
fn a_link_holds_the_whole_challenge_or_is_refused() {
    let fragment = seven().fragment();
    assert!(fragment.starts_with("#challenge=7&message=Zo%C3%AB+%26+%23proof%3D&model="));
    assert_eq!(Challenge::parse(&format!("{fragment}).")), Ok(seven()));
    for end in 0..fragment.len() {
        assert_eq!(Challenge::parse(&fragment[..end]), Err(ChallengeError::Incomplete));
    }
    let other = Shape::small(Filter::Ram).model(0);
    assert_eq!(seven().check(&other), Err(ChallengeError::OtherModel));
}

#[test]
fn a_link_survives_mail() {
    survives_mail(seven());
    survives_mail(loan());
}

fn survives_mail(challenge: Challenge) {
    let link = format!("https://example.org/{}", challenge.fragment());
    let printable = link.replace('=', "=3D");
    let breaks = ["\n", "\r\n> > ", "\n| ", "=\r\n", "%3E%20"];
    for (link, line_break) in [&link, &printable].into_iter().flat_map(|l| breaks.map(|b| (l, b))) {
        for width in 1..link.len() {
            let lines: Vec<_> =
                link.as_bytes().chunks(width).map(String::from_utf8_lossy).collect();
            let mail = format!("Try this:\n{}\n\nAda", lines.join(line_break));
            assert_eq!(Challenge::parse(&mail).as_ref(), Ok(&challenge), "{mail}");
        }
    }
    let escaped: String = form_urlencoded::byte_serialize(link.as_bytes()).collect();
    for mail in [
        link.replace('&', "&amp;"),
        format!("{}… <{link}>", &link[..50]),
        format!("https://safe.example/?url={escaped}&data=1"),
    ] {
        assert_eq!(Challenge::parse(&mail).as_ref(), Ok(&challenge), "{mail}");
    }
}

#[test]
fn only_the_bound_and_the_issuer_that_were_asked_for_answer() {
    let Demand { issuer, subject, .. } = loan().demand;
    let issuer = issuer.unwrap().to_string();
    let signed = Signed { issuer, subject: subject.unwrap(), expires: None, is_expired: false };
    let bound = NamedBound { of: Some("yes".into()), at_least: Some(0.01), at_most: Some(0.1) };
    let judge =
        |bound, signed| Reply::to(&Accepted { bound, signed, ..reply("yes") }, |_| Some(loan()));
    assert_eq!(judge(Some(bound.clone()), Some(signed.clone())), Reply::Answers);

    for other in [
        None,
        Some(NamedBound { of: Some("no".into()), ..bound.clone() }),
        Some(NamedBound { at_least: None, ..bound.clone() }),
        Some(NamedBound { at_least: Some(-1.0), ..bound.clone() }),
        Some(NamedBound { at_most: None, ..bound.clone() }),
        Some(NamedBound { at_most: Some(0.11), ..bound.clone() }),
    ] {
        assert_eq!(judge(other, Some(signed.clone())), Reply::OtherResult);
    }
    for (other, distrust) in [
        (None, Distrust::Unattested),
        (Some(Signed { issuer: "00".repeat(32), ..signed.clone() }), Distrust::OtherIssuer),
        (Some(Signed { subject: "Zoë".into(), ..signed.clone() }), Distrust::OtherSubject),
        (Some(Signed { is_expired: true, ..signed.clone() }), Distrust::Expired),
    ] {
        assert_eq!(judge(Some(bound.clone()), other), Reply::NotVouched(distrust));
    }
}

#[test]
fn only_what_was_asked_for_answers() {
    let judge =
        |accepted| Reply::to(&accepted, |nonce| Some(seven()).filter(|asked| asked.nonce == nonce));
    let with_message = |message| Accepted { message, ..reply("7") };
    assert_eq!(judge(reply("7")), Reply::Answers);
    let claims = [reply("7").claims, reply("7").claims].concat();
    assert_eq!(judge(Accepted { claims, ..reply("7") }), Reply::Several);
    assert_eq!(judge(reply("1")), Reply::OtherResult);
    assert_eq!(judge(Accepted { sealed: false, ..reply("7") }), Reply::OtherTerms);
    assert_eq!(judge(Accepted { model: "0".repeat(64), ..reply("7") }), Reply::OtherTerms);
    assert_eq!(judge(with_message(seven().message() + "!")), Reply::OtherTerms);
    assert_eq!(judge(with_message(seven().message().replace("0a", "0b"))), Reply::Unknown);
    assert_eq!(judge(with_message("hello".into())), Reply::Unrelated);
}
