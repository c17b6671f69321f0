//! A file as people save it reads as the clean one does.

use super::*;

fn assert_like_pets(saved: &[u8]) {
    let clean = schema(pets());
    let text = String::from_utf8_lossy(saved);
    assert_eq!(schema(saved), clean, "{text}");
    assert_eq!(inputs(&clean, saved).unwrap(), inputs(&clean, pets()).unwrap(), "{text}");
}

#[test]
fn delimited_text() {
    let clean = pets();
    let (header, rows) = clean.split_once('\n').unwrap();
    let saved = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.replace(',', ";").replace('.', ",").replace("1200", "1.200"),
        clean.replace(',', "\t"),
        clean.replace(",,", ",?,").replace(',', "   "),
        clean.replace(",,", ",None,").replace(',', ", ").replace("red", "\"red\""),
        clean.replace("1200.25", "\"1,200.25\"").replace('\n', ",,\n\n"),
        format!("{header}\n{}", rows.replace('\n', ",\n")),
        format!("Pets of 2026,,,\nMeasured by the vet\n,,,\n{clean}"),
        format!("{clean}Total,39000,,\n\nSource: the vet's book, page 3\n"),
        format!("{clean}Grand total:,,,"),
        format!("Report,Q1 2024,,\n{clean}Gesamtergebnis,37304.75,,"),
    ];
    for text in saved {
        assert_like_pets(text.as_bytes());
    }
    let utf16 = format!("\u{feff}{clean}");
    assert_like_pets(&utf16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
}

#[test]
fn json_objects() {
    let object = |line: &str| {
        let [size, weight, colour, kind] = line.split(',').collect::<Vec<_>>()[..] else {
            panic!()
        };
        let weight =
            if weight.is_empty() { String::new() } else { format!(r#""weight": {weight}, "#) };
        format!(r#"{{"size": {size}, {weight}"colour": "{colour}", "kind": "{kind}"}}"#)
    };
    let objects: Vec<_> = pets().lines().skip(1).map(object).collect();
    assert_like_pets(objects.join("\r\n\n").as_bytes());
    assert_like_pets(format!("[\n{}\n]", objects.join(",\n")).as_bytes());

    let schema = schema(pets());
    let spread_out = "{\n \"Colour\": \"red\",\n \"weight\": null,\n \"size\": 4.125\n}";
    assert_eq!(shown(&schema, spread_out), ["4 to 5", "(empty)", "red"]);
    assert_fails(
        inputs(&schema, r#"{"a": 1, "b": 2, "c": "red"}"#),
        r#"no column "size", "weight""#,
    );
    assert_fails(inputs(&schema, format!("{}\n{{oops", objects[0])), "line 2 is not a JSON object");
    assert_fails(grid(format!("// pets\n{}", objects[0])), "not JSON objects");
    assert_fails(inputs(&schema, objects[0].replace("kind", "size")), "one key twice");
}

#[test]
fn a_workbook() {
    let book = grid(include_bytes!("../../../../tests/fixtures/loans.xlsx")).unwrap();
    let top: Vec<Vec<_>> = book.head[..3].iter().map(|row| row.cells().collect()).collect();
    assert_eq!(top[0], ["opened", "income", "used", "region", "late"]);
    assert_eq!(top[1], ["2024-02-29", "1234.567", "7%", "North", "true"]);
    assert_eq!(top[2], ["2024-03-01 13:30:00", "50000", "34.4%", "#N/A"]);
    assert_eq!([book.count, book.line(1) as usize], [3, 4]);
    assert_eq!(book.passed_over().len(), 3, "{:?}", book.passed_over());
    assert_eq!(book.passed_over()[0], r#"every sheet but "Loans""#);
    assert_fails(grid(b"PK\x03\x04 and no more"), "not a readable .xlsx");
}

#[test]
fn another_encoding() {
    let text = column_of(|_| "Z?rich".into());
    let bytes: Vec<_> = text.bytes().map(|byte| if byte == b'?' { 0xfc } else { byte }).collect();
    assert!(matches!(grid(&bytes), Err(TableError::Encoding(2, "UTF-8"))));
    let open = |name: &str| Grid::open(Contents::Memory(bytes[..].into()), name.parse().unwrap());
    assert_eq!(open("latin1").unwrap().head[1].cell(0), "Zürich");
    assert_fails(open("euc-kr"), "line 2 is not EUC-KR text");
}

#[test]
fn a_total_is_only_at_the_end_and_never_a_category() {
    let text =
        table("cover,price,y", 30, |row| format!("{},{row}.5,a", ["part", "total"][row % 2]));
    assert_eq!(grid(text).unwrap().count, 31);
    let rated = schema(table("rating,x,y", 30, |row| {
        format!("{},{row}.5,a", ["Good", "Average"][row % 2])
    }));
    assert_eq!(inputs(&rated, "rating,x\nGood,1\nAverage,2").unwrap().len(), 2);
    let book = grid(pets() + "Total,,,").unwrap();
    assert_eq!(book.passed_over(), [r#"line 22 below the table, which starts with "Total""#]);
}

#[test]
fn a_bar_in_every_row_is_no_delimiter() {
    let text = table("genres,x,y", 30, |row| format!("Action|Comedy,{row}.5,a"));
    assert_eq!(schema(text).features[0].encoding.categories().unwrap(), ["Action|Comedy"]);
}

#[test]
fn lines_are_counted_as_an_editor_does() {
    for end in ["\n", "\r\n"] {
        let book = grid("a,b\n\n1,\"two\nlines\"\n\n\n3,4\n5,6".replace('\n', end)).unwrap();
        assert_eq!([0, 1, 2, 3].map(|index| book.line(index)), [1, 3, 7, 8]);
    }
}
