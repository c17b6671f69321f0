// A table's model in the page, and the walk-through of docs/tables.md.

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { href, launch, press, prove, text, verdict, walkThrough, zkwnn } from "./harness.js";

const site = await launch();
afterEach(site.tidy);
after(site.close);

const printed = walkThrough(site, "docs/tables.md");
const model = site.scratch("risk.wnn");

async function filledIn() {
  const page = await site.visit();
  await page.getByLabel("Load your own model").setInputFiles(model);
  await page.getByLabel("income").pressSequentially("$90,000");
  await page.getByLabel("card_used").fill("12%");
  await page.getByLabel("opened").fill("2017-03-01");
  assert.ok(await page.getByTestId("prove").isDisabled());
  await page.getByLabel("region").selectOption("North");
  await page.getByTestId("prediction").getByText("no").waitFor();
  return page;
}

const rows = (page, id) =>
  page
    .locator(`#${id} tr`)
    .evaluateAll((all) => all.map(({ cells }) => ({ column: cells[0].textContent, reading: cells[1].textContent })));

test("the walk-through ends in a bound that the page accepts", async () => {
  const page = await site.visit(printed.match(/Link: +(\S+)/)[1]);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Choose its model file")]);
  await chooser.setFiles(model);
  await page.locator("[data-state=accepted]").waitFor();
  const shown = (await verdict(page)).text;
  assert.match(shown, /the probability of "yes" is at most 0\.1/);
  assert.doesNotMatch(shown, /North|draw/i);
});

test("the form answers as the command line does, and names a cell that it refuses", async () => {
  const page = await filledIn();
  const expected = zkwnn("predict", site.scratch("me.csv"), "--model", model, "--show-row");
  assert.deepEqual(await rows(page, "row-seen"), expected.row);
  assert.ok((await text(page, "scores")).includes(`${(100 * expected.probabilities.no).toFixed(1)}%`));
  assert.doesNotMatch(await page.locator("main:visible").innerText(), /draw/i);

  await page.getByLabel("card_used").fill("<b>lots");
  await page.getByText('The cell "<b>lots" is not a number.').waitFor();
  assert.ok((await page.getByTestId("prove").isDisabled()) && (await text(page, "prediction")) === "");

  await page.getByLabel("Upload a row").setInputFiles(site.scratch("me.csv"));
  await page.getByTestId("prediction").getByText("no").waitFor();
  assert.deepEqual([await rows(page, "row-seen"), await page.getByLabel("income").inputValue()], [expected.row, ""]);
});

test("the form proves a bound that is met, and its row is revealed as a table", async () => {
  const page = await filledIn();
  const seen = await rows(page, "row-seen");
  await page.getByLabel("What to show").selectOption("at-least");
  await page.getByLabel("Limit", { exact: true }).fill("10%");
  await page.getByTestId("prove").click();
  await page.getByText("the bound is not met").waitFor();

  await page.getByLabel("What to show").selectOption("at-most");
  const checked = zkwnn("verify", await prove(page), "--model", model, "--at-most", "10%", "--of", "yes");
  assert.deepEqual([checked.accepted, checked.label, checked.scores], [true, null, null]);

  await press(page, "Reveal my row");
  await page.goto(await href(page, "reveal-link"));
  assert.equal((await verdict(page)).state, "accepted");
  assert.deepEqual(await rows(page, "opened-row"), seen);
});
