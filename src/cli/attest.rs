use super::{
    files::{self, DataPath, ModelChoice, TextEncoding},
    output::{Output, note},
};
use crate::{
    attest::{Attester, Date, INDEX_FILE, Issued, IssuerSecret, Signed},
    circuit::Lookup,
    disk::{Holds, Outputs},
    input::InputKind,
    proof::Key,
    text::quoted,
};
use anyhow::{Result, ensure};
use serde_json::{Value, json};
use std::path::PathBuf;

/// Vouch for an input, so that its holder can prove results about it to those who trust you.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  zkwnn attest ada.csv --model risk.wnn --issuer bank.secret --subject Ada -o ada.credential
  zkwnn attest customers.xlsx --model risk.wnn --issuer bank.secret --subject-column name -o credentials")]
pub(super) struct Attest {
    /// A picture, a drawing as JSON strokes, or one row of a table; `-` is standard input.
    input: PathBuf,
    /// Where to write the credential, which is secret. For a whole table, a new folder.
    #[arg(short, long, value_name = "CREDENTIAL")]
    output: PathBuf,
    /// Your secret, from `zkwnn issuer new`.
    #[arg(long, value_name = "NAME.secret")]
    issuer: PathBuf,
    /// Whom or what the input is about. Every proof shows this.
    #[arg(long, value_name = "TEXT")]
    subject: Option<String>,
    /// Attest every row of a table, each about the subject in this column.
    #[arg(long, value_name = "COLUMN", conflicts_with = "subject")]
    subject_column: Option<String>,
    /// The last day on which it counts, in UTC, such as 2030-12-31.
    #[arg(long, value_name = "DATE")]
    expires: Option<Date>,
    #[command(flatten)]
    model: ModelChoice,
    /// Attest from a key file instead of a model.
    #[arg(long, conflicts_with = "model")]
    key: Option<PathBuf>,
    /// Cover proofs made with this option too, even if its parameters are slow to derive.
    #[arg(long, value_enum, conflicts_with = "key")]
    lookup: Option<Lookup>,
    #[command(flatten)]
    encoding: TextEncoding,
}

impl Attest {
    /// Whether every input was attested.
    pub(super) fn run(self, output: Output) -> Result<bool> {
        if let Some(date) = self.expires.filter(|&date| date < Date::today()) {
            note(format!("{date} has passed, so verifiers will reject every proof from this."));
        }
        match &self.subject_column {
            Some(column) => self.attest_table(column, output),
            None => self.attest_one(output).map(|()| true),
        }
    }

    fn attester(&self) -> Result<Attester> {
        let secret = files::parse(&self.issuer, IssuerSecret::from_bytes)?;
        Ok(match (&self.key, self.lookup) {
            (Some(key), _) => Attester::from_key(&files::parse(key, Key::from_bytes)?, &secret)?,
            (None, Some(lookup)) => Attester::covering(&self.model.load()?, &secret, lookup)?,
            (None, None) => Attester::new(&self.model.load()?, &secret)?,
        })
    }

    fn attest_one(&self, output: Output) -> Result<()> {
        let sources = [&self.model.model, &self.key].into_iter().flatten();
        let mut outputs = Outputs::new(sources.chain([&self.input, &self.issuer]));
        let file = outputs.add_new(&self.output, Holds::Secret)?;
        let attester = self.attester()?;
        let input = self.encoding.load_input(&self.input, attester.input())?;
        let subject = self.subject.as_deref().unwrap_or_default();
        let credential = attester.attest(&input, subject, self.expires)?;
        file.write(&credential.to_bytes())?;

        let path = self.output.display().to_string();
        let mut json = json!({ "credential": path, "model": credential.model().to_string() });
        let mut lines = vec![
            format!("Wrote {path}. It is secret: it holds the input, and is for its holder alone."),
            format!("Model:   {}", credential.model()),
        ];
        show_terms(&credential.signed(), &mut json, &mut lines);
        output.result(json, lines)
    }

    fn attest_table(&self, column: &str, output: Output) -> Result<bool> {
        let attester = self.attester()?;
        let kind = attester.input();
        ensure!(
            matches!(kind, InputKind::Table(_)),
            "--subject-column is for a table, and this model reads {kind}"
        );
        let data = DataPath::new(&self.input)?;
        let charset = self.encoding.charset();
        let Issued { total, problems, first_problem, repeated_subjects, passed_over } =
            attester.attest_table(data.path(), charset, column, self.expires, &self.output)?;
        for part in passed_over {
            note(format!("Passed over {part}."));
        }

        if repeated_subjects > 0 {
            note(format!(
                "Rows that repeat a subject: {repeated_subjects}. A verifier cannot tell those holders apart."
            ));
        }

        let attested = total - problems;
        let folder = self.output.display();
        let mut lines = vec![
            format!(
                "Attested {attested} of {total} rows. {INDEX_FILE} in {folder} says whose each file is."
            ),
            "Each is secret, and is for its own subject alone.".into(),
        ];
        lines.extend(
            first_problem.map(|first| format!("Problems: {problems}. The first: {first}.")),
        );
        output
            .result(json!({ "total": total, "attested": attested, "problems": problems }), lines)?;
        Ok(problems == 0)
    }
}

/// Adds who signed, about whom, and until when.
pub(super) fn show_terms(signed: &Signed, json: &mut Value, lines: &mut Vec<String>) {
    terms_json(signed, json);
    lines.extend([
        format!("Issuer:  {}", signed.issuer),
        subject_line(signed),
        expiry_line(signed),
    ]);
}

pub(super) fn terms_json(signed: &Signed, json: &mut Value) {
    json["issuer"] = json!(signed.issuer);
    json["subject"] = json!(signed.subject);
    json["expires"] = json!(signed.expires);
}

pub(super) fn subject_line(signed: &Signed) -> String {
    match signed.subject.as_str() {
        "" => "Subject: none".into(),
        subject => format!("Subject: {}", quoted(subject)),
    }
}

pub(super) fn expiry_line(signed: &Signed) -> String {
    match &signed.expires {
        Some(date) if signed.is_expired => format!("Expires: after {date}, which has PASSED"),
        Some(date) => format!("Expires: after {date}"),
        None => "Expires: never".into(),
    }
}
