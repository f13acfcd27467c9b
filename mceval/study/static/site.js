// A phone hides its scroll bars, so whatever is wider than its box says so.
function hintAtScrolling() {
  for (const box of document.querySelectorAll("article :is(pre, div)")) {
    const cut = box.scrollWidth > box.clientWidth + 1 && getComputedStyle(box).overflowX === "auto";
    if (cut && !box.hint) {
      box.hint = document.createElement("div");
      box.hint.className = "scroll-hint";
      box.hint.textContent = "scroll for more →";
      box.tabIndex = 0;
      box.before(box.hint);
    }
    if (box.hint) box.hint.hidden = !cut;
  }
}

// A printed sentence wraps. A line with columns, which has a run of spaces in it, must not.
function wrapSentences() {
  for (const pre of document.querySelectorAll(".cell_output pre, .highlight-text pre")) {
    const lines = pre.textContent.split(/(?<=\n)/);
    const span = (textContent) => Object.assign(document.createElement("span"), { textContent });
    pre.replaceChildren(...lines.map(span));
  }
  for (const line of document.querySelectorAll(":is(.cell_output, .highlight-text) pre > *, .go")) {
    if (!/\S  +\S|^ {5}|──/.test(line.textContent)) line.style.whiteSpace = "pre-wrap";
  }
}

// On a narrow screen, a tap gives a figure a readable size in a box that scrolls.
function enlarge(event) {
  const image = event.target.closest("article img");
  if (!image || innerWidth > 750) return;
  event.preventDefault();
  if (!image.parentNode.matches(".zoom")) {
    const box = Object.assign(document.createElement("div"), { className: "zoom" });
    image.replaceWith(box);
    box.append(image);
  }
  image.classList.toggle("enlarged");
  hintAtScrolling();
}

// Definitions come first, and an excerpt gives no solution away.
function tuneSearch() {
  if (typeof Search === "undefined") return;
  Scorer.score = ([page, , anchor, , score]) => score + (page === "docs/glossary" && anchor ? 50 : 0);
  const text = Search.htmlToText;
  Search.htmlToText = (html, anchor) => text(html.replace(/<details.*?<\/details>/gs, ""), anchor);
}

addEventListener("click", enlarge);
document.addEventListener("DOMContentLoaded", wrapSentences);
document.addEventListener("DOMContentLoaded", tuneSearch);
addEventListener("load", () => {
  hintAtScrolling();
  // The hints have pushed the linked section down. Going back or reloading keeps its own place.
  const arrived = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  if (arrived) document.querySelector(":target")?.scrollIntoView();
});
addEventListener("resize", hintAtScrolling);
addEventListener("toggle", hintAtScrolling, true);
