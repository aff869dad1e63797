// Reading the awkward project's site: on a phone, on paper, and through search.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { it } from "node:test";

/** @typedef {import("playwright-core").Page} Page */

/**
 * The words on each printed page.
 * @param {Page} page
 */
async function printed(page) {
  const input = await page.pdf({ format: "A4", margin: { top: "1cm", right: "1cm", bottom: "1cm", left: "1cm" } });
  return execFileSync("pdftotext", ["-layout", "-", "-"], { input, encoding: "utf8" }).split("\f").slice(0, -1);
}

/**
 * @param {Page} page
 * @param {string} selector
 */
const boxOf = (page, selector) => page.locator(selector).first().evaluate((found) => found.getBoundingClientRect().toJSON());

/**
 * @param {import("./faults.js").Tab} tab
 * @param {import("./sites.js").Site} site
 */
export function testReading(tab, site) {
  const { page } = tab;
  /** @param {string} name @param {string} path @param {() => Promise<void>} steps */
  const on = (name, path, steps) =>
    it(name, async () => {
      await tab.reset();
      await page.emulateMedia({ colorScheme: "light" });
      await page.goto(site.url + path);
      await steps();
      assert.deepEqual(tab.takeFaults(site.url), []);
    });

  on("a README reads as on GitHub", "index.html", async () => {
    assert.match(await page.title(), /^A README with everything/);
    assert.match(await page.locator(".alert").innerText(), /^Warning/);
    const [above, below] = [await boxOf(page, "mfrac > :first-child"), await boxOf(page, "mfrac > :last-child")];
    assert.ok(above.top < below.top);
    assert.equal((await boxOf(page, "picture img")).height, 40);
    assert.ok(await page.locator(".prose pre").evaluate((code) => code.scrollWidth > code.clientWidth));
    assert.equal(await page.getByText("يجيب").evaluate((text) => getComputedStyle(text).direction), "rtl");
    await page.emulateMedia({ colorScheme: "dark" });
    await page.waitForFunction(() => document.querySelector("img")?.currentSrc.includes("dark"));
  });

  on("a wide column leaves the contents in sight", "index.html", async () => {
    await page.addStyleTag({ content: ":root { --column: 60rem }" });
    const [contents, main] = [await boxOf(page, ".contents"), await boxOf(page, "main")];
    assert.ok(contents.left >= 0 && contents.right <= main.left && main.width === 960 && main.right <= 1280);
  });

  on("no chart cuts a name or a number, or draws outside itself", "documents/charts.html", async () => {
    for (const width of [1280, 360]) {
      await page.setViewportSize({ width, height: 800 });
      const faults = await page.evaluate(() =>
        [...document.querySelectorAll("svg text")].flatMap((text) => {
          const [own, frame] = [text.getBoundingClientRect(), text.closest("svg")?.getBoundingClientRect()];
          const isOutside = frame && (own.left < frame.left - 2 || own.right > frame.right + 2);
          return isOutside || text.querySelector("title") ? [text.textContent] : [];
        }),
      );
      assert.deepEqual(faults, []);
    }
  });

  on("a long table filters, and keeps its headings and values in sight on a phone", "views/tasks.html", async () => {
    await page.setViewportSize({ width: 360, height: 740 });
    await page.locator(".view tbody tr").nth(200).scrollIntoViewIfNeeded();
    assert.ok(Math.abs((await boxOf(page, ".view thead")).top - (await boxOf(page, ".view .scroll")).top) < 2);
    assert.ok((await boxOf(page, ".view td")).right <= 360);
    await page.locator(".filter input").fill("TASK-27 name");
    assert.equal(await page.locator(".view tbody tr:visible").count(), 11);
    assert.match(await page.locator(".filter").innerText(), /11 of 300/);
  });

  on("a total stays last", "views/sizes.html", async () => {
    for (let presses = 0; presses < 3; presses++) {
      await page.locator(".view th button").first().click();
      assert.equal(await page.locator(".view tbody th").last().innerText(), "All");
    }
  });

  on("search finds ids, caveats, plain spellings and rows, and the address follows", "search.html", async () => {
    for (const query of ["brisk-one", "caching"]) {
      await page.locator("#search").fill(query);
      await page.locator("#search").press("Enter");
      assert.match(await page.locator("#search-results a").first().innerText(), /It is quick/);
    }
    await page.locator("#search").fill("task-250 1350");
    assert.equal(await page.evaluate(() => location.search), "?q=task-250+1350");
    await page.locator("#search-results a").first().click();
    assert.match(await page.locator("tr.found").innerText(), /task-250.*1,350/s);
    const { top, bottom } = await boxOf(page, "tr.found");
    assert.ok(top > 0 && bottom < 900);
    assert.ok((await boxOf(page, ".view thead")).top > -1);
  });

  on("a wide table is printed with every column", "views/classes.html", async () => {
    const headings = await page.locator(".view table").first().locator("thead th").allInnerTexts();
    await page.addStyleTag({ content: ".c-chart, .view tbody th, .scroll ~ * { visibility: hidden }" });
    const text = (await printed(page)).join("");
    assert.deepEqual(headings.filter((heading) => !text.includes(heading)), []);
    assert.equal(await page.locator(".printed-part").count(), 0);
  });

  on("a tall chart and a long table are printed with no blank page, and with headings", "views/tasks.html", async () => {
    const pages = await printed(page);
    assert.match(pages[0], /task-0/);
    const ofTable = pages.filter((text) => /task-2\d\d/.test(text));
    assert.ok(ofTable.length > 1 && ofTable.every((text) => text.includes("Latency")));
  });
}
