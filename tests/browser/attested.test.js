// Attested inputs in the page, and the walk-through of docs/attestation.md.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { give, href, launch, press, prove, text, verdict, walkThrough, withByte, zkwnn } from "./harness.js";

const site = await launch();
afterEach(site.tidy);
after(site.close);

const link = walkThrough(site, "docs/attestation.md").match(/Link: +(\S+)/)[1];
const [model, bank, credential] = ["risk.wnn", "bank.pub", "ada.credential"].map(site.scratch);

/** For `visit`: the site is the lender's, with its model and its list of issuers. */
async function lenders(page) {
  await page.context().route("**/model.wnn", (route) => route.fulfill({ path: model }));
  await page.context().route("**/issuers.txt", (route) => route.fulfill({ path: bank }));
}

test("the walk-through ends in a bound that the bank vouches for", async () => {
  const page = await site.visit(link);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Choose its model file")]);
  await chooser.setFiles(model);
  await page.locator("[data-state=unvouched]").waitFor();
  assert.doesNotMatch((await verdict(page)).text, /Ada|bank/);

  await page.getByLabel("Trust an issuer").setInputFiles(bank);
  await page.locator("[data-state=accepted]").waitFor();
  const shown = (await verdict(page)).text;
  assert.match(shown, /the probability of "yes" is at most 0\.1[^]*bank \(trusted by you[^]*Ada[^]*2099-12-31/);
  assert.doesNotMatch(shown, /North/);
});

test("a holder answers a challenge that names the issuer and the bound", async () => {
  const lender = await site.visit(site.url, { before: lenders });
  await lender.getByText("Challenge someone").click();
  await lender.getByLabel("Ask for a").selectOption({ label: "yes" });
  await lender.getByLabel("To be shown as").selectOption("at-most");
  await lender.getByLabel("This limit").fill("10%");
  await lender.getByLabel("Vouched for by").selectOption({ index: 1 });
  await lender.getByLabel("About this subject").fill("Ada");
  await press(lender, "Make a challenge link");

  const holder = await site.visit(await href(lender, "challenge-link"), { before: lenders });
  await give(holder, "drop", { paths: [credential] });
  await holder.locator("#credential-row").getByText("North").waitFor();
  assert.match(await text(holder, "credential-terms"), /bank \(trusted by this site.*Ada/);
  assert.ok(await holder.locator("#fields").isHidden());
  const reply = await prove(holder);
  const checked = zkwnn("verify", reply, "--model", model, "--issuer", bank, "--at-most", "10%", "--of", "yes");
  assert.equal(checked.subject, "Ada");

  await lender.goto(reply);
  assert.equal((await verdict(lender)).state, "accepted");
  assert.equal(await lender.locator("#reply").getAttribute("data-fresh"), "true");
});

test("a damaged credential is named, and nothing is offered for proof", async () => {
  const bytes = readFileSync(credential);
  bytes[38] ^= 1;
  writeFileSync(site.scratch("damaged"), bytes);
  const page = await site.visit(site.url, { before: lenders });
  await give(page, "drop", { paths: [site.scratch("damaged")] });
  await page.locator("#notice").getByText("damaged or altered").waitFor();
  assert.ok(await page.getByTestId("prove").isDisabled());
});

test("a short link about the built-in model carries an attestation, whose tie is checked", async () => {
  const drawn = site.scratch("seven.credential");
  zkwnn("attest", "tests/fixtures/seven.png", "--issuer", site.scratch("bank.secret"), "-o", drawn);
  const holder = await site.visit();
  await holder.getByLabel("Upload a picture", { exact: true }).setInputFiles(drawn);
  await holder.getByTestId("prediction").getByText("7").waitFor();
  const short = await prove(holder);
  assert.ok(short.length <= 4200);
  assert.equal((await verdict(await site.visit(short, { before: lenders }))).state, "accepted");

  const lastScalar = Buffer.from(short.split("#proof=")[1], "base64url").length - 32;
  const forged = await verdict(
    await site.visit(
      withByte(short, lastScalar, (byte) => byte ^ 1),
      { before: lenders },
    ),
  );
  assert.match(forged.text, /the one that the issuer signed/);
});
