use super::*;

/// With a model of two classes, which reads weight, height and coat.
fn with_form() -> Visit {
    let mut visit = Visit::at("");
    let bytes = include_bytes!("../../../../tests/fixtures/v2/two.wnn").to_vec();
    visit.give(
        Chooser::Model,
        vec![GivenFile { name: "two.wnn".into(), is_picture: false, bytes: Some(bytes) }],
    );
    visit
}

fn fill(visit: &mut Visit, text: &str) -> Ticket {
    visit.act(Action::Fill(0, text.into()));
    take!(visit, Effect::ReadRow(ticket, ..) => ticket)
}

fn answer(visit: &mut Visit, ticket: Ticket, byte: u8) {
    let mut input = vec![0; visit.state.models.current().model.input().bytes()];
    input[0] = byte;
    visit
        .hear(Report::Row(ticket, Ok(ReadRow { input: Some(input.into()), ..ReadRow::default() })));
}

#[test]
fn only_what_the_form_holds_now_can_be_proved() {
    let mut visit = with_form();
    assert!(visit.text("fields").contains("weight") && !visit.shows("hint"));
    let first = fill(&mut visit, "5");
    answer(&mut visit, first, 1);
    assert!(visit.state.can_prove());

    let second = fill(&mut visit, "50");
    let third = fill(&mut visit, "500");
    answer(&mut visit, second, 2);
    assert!(!visit.state.can_prove() && visit.text("prediction").is_empty());
    answer(&mut visit, third, 3);
    assert_eq!(visit.state.order().unwrap().input[0], 3);

    visit.edit(Edit::Clear);
    assert!(!visit.state.can_prove() && visit.text("cell:0").is_empty());
}

#[test]
fn a_row_that_a_cancelled_worker_lost_is_read_again() {
    let mut visit = with_form();
    let first = fill(&mut visit, "5");
    answer(&mut visit, first, 1);
    visit.act(Action::Prove);
    let lost = fill(&mut visit, "50");
    visit.act(Action::Cancel);
    visit.hear(Report::Row(lost, Err("stopped".into())));
    let again = take!(visit, Effect::ReadRow(ticket, ..) => ticket);
    answer(&mut visit, again, 2);
    assert!(visit.state.can_prove() && visit.text("notice").is_empty());
}

#[test]
fn a_bound_hides_the_scores_and_does_not_follow_to_a_model_without_one() {
    let mut visit = with_form();
    let ticket = fill(&mut visit, "5");
    answer(&mut visit, ticket, 1);
    visit.act(Action::Choose(Choice::RevealScores(true)));
    let bound = TypedBound { is_upper: Some(true), class: 1, limit: "5%".into() };
    visit.act(Action::Choose(Choice::Bound(bound.clone())));
    let order = visit.state.order().unwrap();
    assert!(
        order.bound == Some(bound) && !order.disclosure.scores && !visit.shows("scores-choice")
    );

    visit.act(Action::UseModel(None));
    visit.edit(Edit::Example(7));
    assert!(visit.state.order().unwrap().bound.is_none() && !visit.shows("bound"));
}
