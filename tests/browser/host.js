// A stand-in for GitHub Pages, on loopback. Each folder of `root` is a project's site.
//
// As documented, a site lives under its project's name, a folder shows its index.html, and a
// missing path at any depth shows the site's 404.html. The action that uploads a site drops hidden
// files. A `.gz` file is sent as it is stored, and text may be compressed on the way.

import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css; charset=utf-8",
  ".gz": "application/gzip",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json; charset=utf-8",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
};

/** @param {string} path */
const found = (path) => statSync(path, { throwIfNoEntry: false });

/**
 * @param {string} root
 * @param {string} path
 * @returns {{status: number, file?: string, location?: string}}
 */
function resolve(root, path) {
  const steps = decodeURIComponent(path).split("/").filter(Boolean);
  const place = join(root, ...steps);
  if (!steps.some((step) => step.startsWith("."))) {
    if (found(place)?.isDirectory() && !path.endsWith("/")) return { status: 301, location: `${path}/` };
    const files = path.endsWith("/") ? [join(place, "index.html")] : [place, `${place}.html`];
    const file = files.find((candidate) => found(candidate)?.isFile());
    if (file) return { status: 200, file };
  }
  const own = join(root, steps[0] ?? "", "404.html");
  return { status: 404, file: found(own) ? own : undefined };
}

/**
 * @param {string} root
 * @returns {Promise<{url: string, close: () => void}>}
 */
export async function host(root) {
  const server = createServer((request, response) => {
    const { status, file, location } = resolve(root, new URL(request.url ?? "/", "http://127.0.0.1").pathname);
    if (!file) return void response.writeHead(status, location ? { location } : {}).end();
    const type = TYPES[extname(file)] ?? "application/octet-stream";
    const isCompressed = type.includes("charset") && request.headers["accept-encoding"]?.includes("gzip");
    response.writeHead(status, { "content-type": type, ...(isCompressed ? { "content-encoding": "gzip" } : {}) });
    response.end(isCompressed ? gzipSync(readFileSync(file), { level: 1 }) : readFileSync(file));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}/`, close: () => server.close().closeAllConnections() };
}
