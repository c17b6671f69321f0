//! No answer is better than a wrong one.

use super::*;
use crate::input::Feature;

#[test]
fn a_cell_that_the_model_never_saw_is_refused() {
    let schema = schema(pets());
    assert_fails(
        inputs(&schema, "size,weight,colour\n,1,rde"),
        concat!(
            r#"line 2, column "size": the cell is empty, but the model learned only from rows with a value there; "#,
            r#"column "colour": the cell "rde" is not one of "Blue", "red""#
        ),
    );
    assert_fails(
        inputs(&schema, "1,1,n/a"),
        r#"missing ("n/a"), but the model learned only from rows with one of"#,
    );
    let problems = schema.read_cells(&["1", " ", "green"]).unwrap_err();
    assert!(problems.len() == 1 && problems[0].column.position == 2);
}

#[test]
fn an_unknown_text_is_another_rare_one_unless_it_looks_mistyped() {
    let cell = |row: usize| {
        if row < 10 { format!("r{row}") } else { ["North", "Zone 11"][row % 2].into() }
    };
    let schema = schema(column_of(cell));
    for rare in ["Atlantis", "Zone 12", "(Other)"] {
        assert_eq!(shown(&schema, &format!("x\ty\n{rare}\tno")), ["(other)"]);
    }
    for slip in ["Nroth", "Nort", "zone-11"] {
        assert_fails(
            inputs(&schema, format!("x\ty\n{slip}\tno")),
            r#"one of "North", "Zone 11", "(other)""#,
        );
    }
}

#[test]
fn a_code_that_has_lost_its_zeros_is_not_taken_for_a_rare_one() {
    let cell = |row: usize| {
        if row < 10 { format!("r{row}") } else { ["02134", "North"][row % 2].into() }
    };
    let schema = schema(column_of(cell));
    assert_eq!(shown(&schema, "x\ty\n2135\tno"), ["(other)"]);
    assert_eq!(shown(&schema, "x\ty\n0.2134\tno"), ["(other)"]);
    assert_fails(inputs(&schema, "x\ty\n2134\tno"), r#"one of "02134""#);
}

#[test]
fn text_is_compared_in_one_form_even_by_a_released_model() {
    let column = |position, name: &str| Column { position, name: Some(name.into()) };
    let cities = Encoding::Category(vec!["bern".into(), "st. zu\u{308}rich".into()]);
    let features = vec![Feature::new(column(0, "cité"), cities)];
    let schema = Schema { width: 2, label: column(1, "y"), features, missing: None };
    assert_eq!(inputs(&schema, "CITE\u{301},y\nSt.\u{a0} Zürich,1").unwrap(), [[0, 255]]);
    assert_fails(inputs(&schema, "cité\nBren"), "is not one of");
}

#[test]
fn every_unusable_column_is_named_with_a_cell() {
    let text = table("a,b,c,y", 60, |row| {
        let a = if row == 9 { "lots".into() } else { format!("{row}.5") };
        let b = if row % 4 == 3 { "<5".into() } else { format!("{row}.5") };
        format!("{a},{b},{}{row},0", if row == 20 { "€" } else { "$" })
    });
    assert_fails(
        inferred(text, &labelled("y")),
        concat!(
            r#"line 11, column "a": the cell "lots" is not a number; "#,
            r#"line 5, column "b": the cell "<5" is not a number; "#,
            r#"line 22, column "c": the cell "€20" is not an amount in $"#
        ),
    );
}

#[test]
fn no_number_is_scaled_by_a_thousand_in_silence() {
    let rents = |write: fn(usize) -> String| column_of(|row| write(700 + 53 * row));
    let german = rents(|rent| {
        if rent < 1000 { rent.to_string() } else { format!("{}.{:03}", rent / 1000, rent % 1000) }
    });
    assert_fails(inferred(german, &labelled("y")), "decimal mark or a thousands mark");

    let plain = schema(rents(|rent| rent.to_string()));
    assert_fails(inputs(&plain, "x,unread\n4.500,3"), "decimal mark or a thousands mark");
    assert_eq!(inputs(&plain, "x\n4.5000").unwrap(), [[1]]);

    let grades = schema(column_of(|row| format!("{:.2}", 1.0 + row as f64 / 20.0)));
    assert_eq!(inputs(&grades, "x,unread\n1.125,\"1,2\"").unwrap(), [[1]]);
}

#[test]
fn faults_are_named() {
    let long = "1,".repeat(3 << 20);
    for (text, cause) in [
        ("2;1,234;red", "decimal mark or a thousands mark"),
        ("2;1.234;red", "decimal mark or a thousands mark"),
        ("1,2,red\n\n3,heavy,red", r#"line 3, column "weight": the cell "heavy" is not a number"#),
        ("1,2,red\n1,2,red\n3,4", "line 3 has 2 cells"),
        ("size,weight,colour\n1,2,000,red", "line 1 names 3 columns, but the rows have 4 cells"),
        ("size,mass,colour\n1,2,red", r#"no column "weight""#),
        ("size,weight,colour,Size\n1,2,red,3", r#"two columns are named "size""#),
        ("1,2,red\n1,2,\"red\n3,4,red\n", "never closed"),
        ("1,2", "rows have 2 columns"),
        ("1,2,\0", "not a table"),
        ("\n\n", "empty"),
        (&long, "past the limit of 4 MiB"),
    ] {
        assert_fails(inputs(&schema(pets()), text), cause);
    }
}
