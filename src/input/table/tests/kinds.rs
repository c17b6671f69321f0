//! Amounts, shares, dates, and the columns that are no features.

use super::{super::habits::Habits, *};
use crate::input::{DateOrder, Unit};

#[test]
fn amounts_and_shares_are_numbers() {
    for (cell, sign, value) in [
        ("$500,000", "$", 500_000.0),
        ("90,000", "$", 90_000.0),
        ("-$1,200.50", "$", -1200.5),
        ("($ 1,200.50)", "$", -1200.5),
        ("$(1,400.00)", "$", -1400.0),
        ("$ -", "$", 0.0),
        ("1400,50-", "€", -1400.5),
        ("$-.5", "$", -0.5),
        ("$3.499", "$", 3.499),
        ("1.234,5\u{a0}€", "€", 1234.5),
        ("CHF 1'200", "CHF", 1200.0),
        ("₹12,34,567", "₹", 1_234_567.0),
        ("−2,5 kg", "kg", -2.5),
    ] {
        assert_eq!(
            Habits::default().value(cell, 0, &Unit::Amount(sign.into())),
            Ok(value),
            "{cell}"
        );
    }
    for (cell, value) in [("12%", 12.0), ("0,5 %", 0.5), ("12", 12.0)] {
        assert_eq!(Habits::default().value(cell, 0, &Unit::Percent), Ok(value), "{cell}");
    }
    for (cell, unit, why) in [
        ("0.12", Unit::Percent, "fraction or a percentage"),
        ("12%", Unit::Plain, "has a % sign"),
        ("12 kg", Unit::Plain, "not a number"),
        ("€5", Unit::Amount("$".into()), "not an amount in $"),
        ("€1.500", Unit::Amount("€".into()), "decimal mark or a thousands mark"),
        ("--5", Unit::Plain, "not a number"),
        ("1,23,4", Unit::Plain, "not a number"),
    ] {
        let error = Habits::default().value(cell, 0, &unit).unwrap_err();
        assert!(error.contains(why), "{cell}: {error}");
    }
}

#[test]
fn dates_are_days() {
    let read = |cell| Habits::default().value(cell, 0, &Unit::Date(None));
    for cell in [
        "2024-02-29",
        "2024/2/29",
        "29/02/2024",
        "2/29/2024",
        "29.02.24",
        "2/29/24",
        "29 Feb 2024",
        "29-Feb-24",
        "February 29, 2024",
        "2024-02-29T01:00:00+01:00",
    ] {
        assert_eq!(read(cell), Ok(19_782.0), "{cell}");
    }
    for cell in [
        "2024-02-29 18:00",
        "2/29/2024 6:00 PM",
        "2024-02-29T18:00:00.000Z",
        "2024-02-29 19:00:00+01",
        "2024-02-29 18:00 CET",
    ] {
        assert_eq!(read(cell), Ok(19_782.75), "{cell}");
    }
    assert_eq!(
        [read("01/01/1970"), read("Feb 1970"), read("1969-12")],
        [Ok(0.0), Ok(31.0), Ok(-31.0)]
    );
    for (cell, why) in [
        ("01/02/2024", "its day or its month first"),
        ("31/12/55", "year of two digits"),
        ("24-09-21", "year of two digits"),
        ("2023-02-29", "not a date"),
        ("1.2.10", "not a date"),
        ("20240229", "not a date"),
    ] {
        assert!(read(cell).unwrap_err().contains(why), "{cell}");
    }
}

#[test]
fn a_column_is_read_as_most_of_its_cells_are_written() {
    let kind = |cell: &dyn Fn(usize) -> String| schema(column_of(cell)).features[0].kind();
    assert_eq!(kind(&|row| format!("${},000", 20 + row % 5 * 5)), "amount in $");
    assert_eq!(kind(&|row| format!("{}%", row % 4)), "percentage");
    assert_eq!(kind(&|row| format!("{row} kg")), "amount in kg");
    assert_eq!(kind(&|row| format!("2024-03-{:02}", 1 + row % 3)), "date");
    assert_eq!(kind(&|row| format!("{}/03/2024", 1 + row % 28)), "date, day first");
    assert_eq!(kind(&|row| format!("03/{}/2024", 1 + row % 28)), "date, month first");
    assert_eq!(kind(&|row| format!("A{}", row % 4)), "category");
    assert_eq!(kind(&|row| ["36 months", "60 months"][row % 2].into()), "category");
    assert_eq!(kind(&|row| ["0", "1", "2", "3+"][row % 4].into()), "category");

    let money = schema(column_of(|row| format!("${},000", 20 + row % 5 * 10)));
    assert_eq!(shown(&money, "x\ty\n$500,000\tno"), ["$55000 or more"]);
    assert_eq!(shown(&money, "x;y\n$500,000;no"), ["$55000 or more"]);
}

#[test]
fn where_day_and_month_could_swap_someone_must_say_which() {
    let text = column_of(|row| format!("0{}/0{}/2024", 1 + row % 2, 3 + row % 3));
    assert_fails(
        inferred(&text, &labelled("y")),
        r#"line 2, column "x": the cell "01/03/2024" could"#,
    );

    let options = DataOptions { types: vec!["x=day-first".parse().unwrap()], ..labelled("y") };
    assert_fails(inferred(text.clone() + "01/13/2024\tno", &options), "the other way round");
    let schema = inferred(&text, &options).unwrap().0;
    assert_eq!(schema.features[0].rules.unit, Unit::Date(Some(DateOrder::DayFirst)));
    let first = |text: &str| inputs(&schema, format!("x\n{text}")).map(|rows| rows[0].clone());
    assert_eq!(first("02/04/2024").unwrap(), first("2024-04-02").unwrap());
    // A later file's own dates come before the model's.
    assert_eq!(first("04/02/2024\n12/31/2024").unwrap(), first("2024-04-02").unwrap());
    assert_fails(first("04/02/2024\n12/31/2024\n31/12/2024"), "its day or its month first");
}

fn left_out(text: &str, options: &DataOptions) -> Vec<String> {
    inferred(text, options).unwrap().1.left_out.iter().map(|left| left.column.title()).collect()
}

#[test]
fn row_numbers_and_ids_are_left_out() {
    let with = |name: &str, cell: &dyn Fn(usize) -> String| {
        let text = table(&format!("{name},x,y"), 60, |row| {
            format!("{},{}.5,{}", cell(row), row % 7, row / 30)
        });
        left_out(&text, &labelled("y"))
    };
    assert_eq!(with("", &|row| (row * 37 % 61).to_string()), ["column 1"]);
    assert_eq!(with("X", &|row| (1 + row + row / 3).to_string()), ["X"]);
    assert_eq!(with("PassengerId", &|row| (row * 7919 % 1000).to_string()), ["PassengerId"]);
    assert_eq!(with("Sample Number", &|row| (row % 30).to_string()), ["Sample Number"]);
    assert_eq!(with("CUSTOMERID", &|row| (1000 + 2 * row).to_string()), ["CUSTOMERID"]);
    assert_eq!(with("name", &|row| format!("Person {row}")), ["name"]);
    assert_eq!(with("notes", &|_| String::new()), ["notes"]);

    assert!(with("income", &|row| (20_000 + 311 * row).to_string()).is_empty());
    assert!(with("store_id", &|row| (row % 4).to_string()).is_empty());
    assert!(with("paid", &|row| (row * 7919 % 1000).to_string()).is_empty());

    let days = table("day,x,y", 60, |row| format!("{row},1.5,{}", row / 30));
    assert_eq!(left_out(&days, &labelled("y")), ["day"]);
    let stated = DataOptions { types: vec!["day=number".parse().unwrap()], ..labelled("y") };
    assert!(left_out(&days, &stated).is_empty());
}

#[test]
fn the_header_that_r_writes_lacks_the_row_names() {
    let text = table(r#""x" "y""#, 30, |row| format!(r#""{}" {}.5 "a""#, row + 1, row % 7));
    let (schema, Omissions { left_out, .. }) = inferred(&text, &labelled("y")).unwrap();
    assert_eq!(
        (schema.features[0].column.title(), left_out[0].reason),
        ("x".into(), "it numbers the rows")
    );
    assert_eq!(shown(&schema, "\"x\" \"y\"\n\"9\" 2.5 \"a\""), ["2 to 3"]);
}

#[test]
fn options_force_a_type_and_add_a_marker() {
    let text = column_of(|row| ["-999", "10", "20.0", "30"][row % 4].into());
    let marked = DataOptions { missing: vec!["-999".into()], ..labelled("y") };
    let schema = inferred(&text, &marked).unwrap().0;
    assert_fails(inputs(&schema, "x\n-999.0"), "every other cell that the model reads is empty");
    assert_eq!(schema.features[0].encoding, Encoding::Ranks(vec![15.0, 25.0]));

    let coded = DataOptions { types: vec!["first=category".parse().unwrap()], ..marked };
    let schema = inferred(&text, &coded).unwrap().0;
    assert_eq!(schema.features[0].encoding.categories().unwrap(), ["10", "20", "30"]);
    assert_eq!(shown(&schema, "x\n30.0"), ["30"]);
}
