// Uses the dashboard in Chromium: node dashboard.cjs CHROMIUM URL SCENARIO PITH.
// ui_test.go makes each scenario's project, and checks what it left there.
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const { chromium } = require("playwright-core");

const [executablePath, address, scenario, program] = process.argv.slice(2);
const markup = "<img src=x onerror=alert(1)>";

const tile = (page, path, state = "") => page.locator(`.tile${state}[title^=${JSON.stringify(path + ":")}]`);

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

const pith = (agent, ...args) => execFileSync(program, ["--agent", agent, ...args], { encoding: "utf8", stdio: "pipe" });

/** Has the page look now, and not at its next turn. */
const refresh = (page) => page.evaluate(() => document.dispatchEvent(new Event("pith-changed")));

/** Waits until the page lists just these overlays, the newest first. */
async function expectOverlays(page, ...wanted) {
  const listed = (all) => [...document.querySelectorAll("#overlays-body code")].map((code) => code.textContent).join() === all;
  await page.waitForFunction(listed, wanted.join()).catch(async () => assert.deepEqual(await page.locator("#overlays-body code").allTextContents(), wanted));
}

async function removeOverlay(page, what) {
  const button = page.getByRole("button", { name: `Remove ${what}` });
  await button.click();
  await button.waitFor({ state: "detached" });
}

/** Presses a key on a tile, and waits for the state that it should bring. */
async function keyOn(page, path, key, state) {
  await tile(page, path).press(key);
  await tile(page, path, state).waitFor();
}

async function search(page, action, query, wanted) {
  await page.getByLabel("Kind of search").selectOption(action);
  await page.getByLabel("Query").fill(query);
  let reply;
  // Vectors are made in the background, and until then the reply says how far that is.
  do {
    await page.getByLabel("Query").press("Enter");
    await page.locator("#search-sum", { hasText: /token|failed/ }).waitFor();
    reply = await page.locator("#search-reply").textContent();
  } while (reply.includes("% complete"));
  assert.ok(reply.includes(wanted), reply);
}

async function whatWasSent(page) {
  pith("ann", "read", "long.py", "first");
  await refresh(page);
  const [{ tokens }] = JSON.parse(pith("ann", "ledger", "--json")).files;
  await tile(page, "long.py", ".seen").hover();
  assert.match(await page.locator("#pointed").textContent(), new RegExp(`^long.py: ${tokens} tokens sent, whole size [\\d,]{5} tokens$`));

  pith("ann", "read", "local.txt");
  pith("ann", "read", "gone.py");
  pith("ann", "impact", "other7");
  pith("ann", "shell", "cat notes.txt 'more notes.txt' | head; cat pets.py > /dev/null");
  fs.rmSync("gone.py");
  await refresh(page);
  await page.locator("#sent tr", { hasText: "gone.py", has: page.locator(".deleted") }).waitFor();
  await page.locator("#sent tr", { hasText: /local.txt.*not indexed/ }).waitFor();
  const { files } = JSON.parse(pith("ann", "ledger", "--json"));
  assert.deepEqual(await page.locator("#sent code").allTextContents(), files.map(({ path }) => path));
  assert.deepEqual(await page.locator("#sent td:last-child").allTextContents(), files.map(({ tokens }) => String(tokens)));
  assert.deepEqual(files.map(({ path }) => path).sort(), ["gone.py", "local.txt", "long.py", "more notes.txt", "notes.txt", "use.py"]);
}

async function togglesLeaveNothing(page) {
  await tile(page, "solo/").dblclick();
  await tile(page, "solo/only.txt", ".unseen").press("Backspace");

  await tile(page, "lib/").click();
  await page.getByRole("button", { name: "Exclude folder" }).click();
  await tile(page, "lib/a.go", ".excluded").waitFor();
  await keyOn(page, "lib/b.go", "x", ".unseen");
  await keyOn(page, "lib/b.go", "x", ".excluded");
  await expectOverlays(page, "exclude lib/");
  await keyOn(page, "lib/a.go", "p", ".pinned");
  await page.getByRole("button", { name: "Bring back folder" }).click();
  await tile(page, "lib/b.go", ".unseen").waitFor();
  await expectOverlays(page, "pin lib/a.go");
  await keyOn(page, "lib/a.go", "x", ".excluded");
  await keyOn(page, "lib/a.go", "x", ".pinned");
  await keyOn(page, "lib/a.go", "p", ".unseen");
  await expectOverlays(page);

  await page.getByLabel("Filter the files").fill("_test.go");
  await page.getByRole("button", { name: "Exclude the 2 shown" }).click();
  await expectOverlays(page, "exclude lib/deep/b_test.go", "exclude lib/a_test.go");
  await page.getByRole("button", { name: "Bring back the 2 shown" }).click();
  await expectOverlays(page);
  await page.getByLabel("Filter the files").fill("");
  await tile(page, "lib/a.go").press("Backspace");
}

async function namesAreNoGlobs(page) {
  const names = ["[id].tsx", "what?.txt", "a*.md", "open{.md"];
  for (const name of names) await keyOn(page, name, "x", ".excluded");
  assert.equal(await page.locator(".tile.excluded").count(), names.length);
  pith("ann", "control", "pin", "what?.txt", "--scope", "global");
  await refresh(page);
  for (const name of names) await removeOverlay(page, `exclude ${name}`);
  await tile(page, "what?.txt", ".pinned").waitFor();
  assert.equal(await page.locator(".tile.pinned").count(), 1);
  await removeOverlay(page, "pin what?.txt");
  await expectOverlays(page);
}

async function agentsStayApart(page) {
  const edit = (agent, file, old, changed) => pith(agent, "edit", file, "--old-string", old, "--new-string", changed, "--replace-all", "--summary", `by ${agent}`);
  pith("ann", "control", "pin", "notes.txt");
  edit("ann", "long.py", "return", "yield");
  edit("bob", "use.py", "other7()", "other7(1)");
  const ann = JSON.parse(pith("ann", "status", "--json")).session;
  pith("bob", "status");
  await refresh(page);
  await page.locator("#edits summary", { hasText: `#1 · ann ${ann} ·` }).click();
  await page.locator("#edits summary", { hasText: "#2 · bob s" }).waitFor();
  await page.locator(".diff .added").first().waitFor();
  const place = () => page.locator("#edit-1 .added").nth(100).evaluate((line) => Math.round(line.getBoundingClientRect().top));
  await page.locator("#edit-1 .added").nth(100).scrollIntoViewIfNeeded();
  const before = await place();
  edit("bob", "use.py", "(1)", "(2)");
  await refresh(page);
  await page.locator("#edit-3").waitFor();
  assert.ok(Math.abs((await place()) - before) <= 1, "the diff has moved");

  await search(page, "semantic", "dog", "feed_puppy");
  await search(page, "transcript", "walrus", "the walrus decision");
  await page.locator("#session").selectOption(ann);
  assert.equal(await page.locator("#search-reply").textContent(), "");
  await page.reload();
  await page.locator("#sent code", { hasText: "local.txt" }).waitFor();
  assert.equal(await page.locator("#session").inputValue(), ann);
  assert.match(await page.locator("#session :checked").textContent(), new RegExp(`^ann · ${ann} · `));

  fs.appendFileSync("notes.txt", "and one more\n");
  await keyOn(page, "pets.py", "p", ".pinned");
  await page.locator("#overlays .stale").waitFor();
  await page.locator("#edit-3 summary").click();
  await page.locator("#edit-3 button").click();
  await page.locator("#edit-4", { hasText: "you, on this page" }).waitFor();
  assert.match(await page.locator("#session option").first().textContent(), /^Latest: bob /);
  assert.match(pith("ann", "read", "pets.py"), /stale overlay: pin notes.txt/);
}

const scenarios = {
  async twoAgents(page) {
    for (const part of [whatWasSent, togglesLeaveNothing, namesAreNoGlobs, agentsStayApart]) await part(page);
  },

  async everyPanel(page) {
    await tile(page, "cart.py", ".seen").waitFor();
    await page.locator("#usage td", { hasText: "read" }).waitFor();
    assert.ok((await page.locator(".chart i").count()) >= 3);

    await tile(page, `${markup}.py`).click();
    await tile(page, `${markup}.py`, ".pinned").waitFor();
    await page.getByLabel("excludes").check();
    await tile(page, "cart.py").click();
    await tile(page, "cart.py", ".excluded").click();
    await tile(page, "cart.py", ".seen").waitFor();
    await tile(page, "app/").click();
    await tile(page, "app/[id]/").click();
    await page.getByRole("button", { name: "Exclude folder" }).click();
    await tile(page, "app/[id]/page.js", ".excluded").waitFor();

    await press(page, "/");
    await page.keyboard.type("onerror\n");
    await page.locator("#search-reply", { hasText: `return '${markup}'` }).waitFor();

    await page.locator("#facts article", { hasText: markup, has: page.locator(".badge.changed") }).waitFor();
    await page.locator("#edits summary", { hasText: markup }).press("Enter");
    await page.locator(".diff .added", { hasText: markup }).waitFor();
    await page.getByRole("button", { name: "Undo" }).press("Enter");
    await page.locator("#edits summary", { hasText: "undone by #2" }).waitFor();
    await page.locator("#facts .badge.holding").waitFor();

    assert.ok((await page.locator("#session").textContent()).includes(markup));
    assert.equal(await page.locator("img[onerror]").count(), 0);

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: "dark" });
    assert.notEqual(await background(), light);
  },

  async tenThousandFiles(page) {
    const focused = () => page.evaluate(() => document.activeElement.title);
    await page.locator("#files-sum", { hasText: "10,000 files" }).waitFor();
    for (let tabs = 0; !(await focused()).startsWith("flat/"); tabs++) {
      assert.ok(tabs < 10, "Tab does not reach the map");
      await press(page, "Tab");
    }
    await press(page, "ArrowRight", "Enter", "Backspace");
    assert.match(await focused(), /^deep\/: 10,000 tokens in 5,000 files/);
    await press(page, "Home", "Enter");
    assert.ok((await page.locator(".tile").count()) <= 100);
    const top = await focused();
    await press(page, "ArrowDown");
    assert.notEqual(await focused(), top);
    // The last file is in a group within a group.
    for (let depth = 0; depth < 2; depth++) {
      await press(page, "End");
      for (let steps = 0; !(await focused()).includes("–5,000 by size"); steps++) {
        assert.ok(steps < 100, "no group holds the last file");
        await press(page, "ArrowLeft");
      }
      await press(page, "Enter");
    }
    await press(page, "End", "p");
    await tile(page, "flat/4999.txt", ".pinned:focus").waitFor();

    await page.getByLabel("Filter the files").fill("deep/3/13/");
    await tile(page, "deep/").waitFor();
    assert.match(await tile(page, "deep/").getAttribute("title"), / in 72 files$/);
  },
};

async function main() {
  const args = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
  const browser = await chromium.launch({ executablePath, args });
  try {
    const page = await browser.newPage({ viewport: { width: 1400, height: 1000 }, colorScheme: "light" });
    page.setDefaultTimeout(60_000);
    const faults = [];
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("dialog", (dialog) => faults.push("a script opened a dialog") && dialog.dismiss());
    page.on("request", (request) => request.url().startsWith(address) || faults.push(`asked for ${request.url()}`));
    await page.goto(address);
    await scenarios[scenario](page).catch((error) => faults.push(error.stack));
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
  }
}

main();
