// The path that every reader takes, which each browser must allow.

import assert from "node:assert/strict";
import { it } from "node:test";

/**
 * @param {() => import("playwright-core").Page} openPage
 * @param {import("./sites.js").Site} first The site that the README's steps build.
 * @param {import("./sites.js").Site} awkward
 */
export function testMainPath(openPage, first, awkward) {
  it("a first site is clean, has a chart, and leads from a number to rows that hash", async () => {
    const page = openPage();
    await page.goto(first.url.slice(0, -1));
    assert.equal(await page.locator(".view svg:visible").count(), 1);
    assert.equal(await page.locator(".mark, .unchecked, .doubt, .notice").count(), 0);
    await page.locator("a.fig").first().click();
    await page.locator(".funnel").first().waitFor();
    await page.locator('main a[href*="runs/"]').first().click();
    await page.locator("#rehash").click();
    await page.locator('#rehash-status[data-state="passed"]').waitFor();
  });

  it("a missing page, however deep, is styled and leads home", async () => {
    const page = openPage();
    await page.goto(`${first.url}figures/gone/for/good.html`);
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).display), "flex");
    await page.locator(".brand").click();
    await page.locator(".verified").waitFor();
  });

  it("maths is laid out, and search leads to a row of a table that filters", async () => {
    const page = openPage();
    await page.goto(awkward.url);
    const tops = await page.evaluate(() => [...(document.querySelector("mfrac")?.children ?? [])].map((part) => part.getBoundingClientRect().top));
    assert.ok(tops[0] < tops[1]);
    await page.goto(`${awkward.url}search.html?q=task-250`);
    await page.locator("#search-results a", { hasText: "task-250" }).first().click();
    await page.locator("tr.found").waitFor();
    await page.locator(".filter input").fill("task-299");
    assert.equal(await page.locator(".view tbody tr:visible").count(), 1);
  });
}
