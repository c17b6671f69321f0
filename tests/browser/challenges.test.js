import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { give, href, launch, press, prove, text } from "./harness.js";

const site = await launch();
afterEach(site.tidy);
after(site.close);

async function openForm(options) {
  const page = await site.visit(`${site.url}#verify`, options);
  await page.getByText("Challenge someone").click();
  return page;
}

async function ask(page, label, note) {
  await page.getByLabel("Ask for a").selectOption({ label });
  await page.getByLabel("For this message").fill(note);
  await press(page, "Make a challenge link");
  return href(page, "challenge-link");
}

async function answer(page, digit) {
  await page.locator(`#example-${digit}`).click();
  return prove(page);
}

async function expectReply(page, link, words) {
  await page.goto(link);
  await page.locator("[data-state=accepted] #challenge-result").getByText(words).waitFor();
}

test("the asker's browser says which challenge a reply answers, and whether it is fresh", async () => {
  const asker = await openForm();
  const friend = await site.visit(await ask(asker, "7", "Friday & #proof="));
  const [right, second] = [await answer(friend, 7), await answer(friend, 7)];
  const wrongClass = await answer(friend, 4);
  assert.match(await friend.locator("#wrong-class").innerText(), /reads your drawing as 4, but .* asks for 7/);
  await press(friend, "Leave the challenge");
  const unrelated = await answer(friend, 7);

  await expectReply(asker, wrongClass, /another class/);
  await expectReply(asker, right, /^It answers your challenge, so it was made after you asked.$/);
  assert.match(await text(asker, "challenge-named"), /for a 7 that you made on .*\d{4}/);
  await expectReply(asker, second, /answered before, by another proof/);
  await ask(asker, "3", "");
  await expectReply(asker, right, /by this same proof.* newer challenge/);
  assert.equal(await asker.locator("#reply").getAttribute("data-fresh"), "false");
  await expectReply(asker, unrelated, /not answer any/);
  await expectReply(friend, right, /did not make/);
  assert.match(await text(asker, "challenges"), /^3.*No answer yet.*7Friday.*Answer checked/);
});

test("Copy challenge goes when the form changes, and the list still has the link", async () => {
  const page = await openForm({ permissions: ["clipboard-read", "clipboard-write"] });
  const link = await ask(page, "7", "Friday");
  await page.getByLabel("For this message").fill("Monday");
  assert.ok(await page.locator("#copy-challenge").isHidden());
  await press(page, "Copy the challenge asked");
  await page.getByText("Link copied").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), link);
});

test("a challenge survives mail, pasting, a change of tab and a reload", async () => {
  const link = await ask(await openForm(), "4", "for Zoë, on Friday");
  const mail = `Ada wrote:\n> ${link.match(/.{1,30}/g).join("\n> ")}\n\nGood luck`;
  const [typed, pasted] = [await site.visit(`${site.url}#verify`), await site.visit()];
  await typed.getByLabel("Paste a link").fill(mail);
  await typed.locator("#check").click();
  await give(pasted, "paste", { words: mail });

  for (const page of [typed, pasted]) {
    await page.getByRole("link", { name: "Check a proof" }).click();
    await page.getByRole("link", { name: "Draw" }).click();
    await page.reload();
    await page.locator("#challenge-task").getByText("for Zoë, on Friday").waitFor();
    assert.match(await page.locator("#message").inputValue(), /^for Zoë, on Friday \[challenge \w{32}\]$/);
  }
});
