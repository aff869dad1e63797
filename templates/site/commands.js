// Offers the commands that need the site's address, on a site that was built without knowing it.
"use strict";
(() => {
  const place = document.getElementById("hosted-commands");
  // A preview adds its own script to every page, so a check of its address would fail.
  const isPreview = document.querySelector("script[data-build]") !== null;
  if (!place || isPreview || !location.protocol.startsWith("http")) return;
  const { root = "", commands = "" } = place.dataset;
  const site = new URL(root || ".", location.href);
  site.username = site.password = "";

  const heading = Object.assign(document.createElement("p"), { className: "note", textContent: "From any folder:" });
  const block = document.createElement("pre");
  block.dataset.needs = "address";
  // The address stands between single quotes, so it may hold none.
  const quotable = site.href.replaceAll("'", "%27");
  block.append(Object.assign(document.createElement("code"), { textContent: commands.replaceAll("{site}", () => quotable) }));
  place.replaceWith(heading, block);
})();
