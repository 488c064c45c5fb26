// Small helps for the server-rendered pages. All of them work without it.

async function keepFresh() {
  const region = document.querySelector("#live[data-refresh]");
  if (!region) return;
  await new Promise((resolve) => setTimeout(resolve, region.dataset.refresh * 1000));
  if (!document.hidden && !region.querySelector("details[open]")) await refresh(region).catch(() => {});
  keepFresh();
}

async function refresh(region) {
  const response = await fetch(location.href);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("live");
  if (!fresh || region.querySelector("details[open]")) return;
  // Forms differ on every load by their CSRF token alone. Swapping them would swallow a click.
  for (const token of fresh.querySelectorAll("[name=csrfmiddlewaretoken]")) {
    token.value = document.querySelector("[name=csrfmiddlewaretoken]")?.value ?? token.value;
  }
  if (fresh.isEqualNode(region)) return;
  const focusable = (within) => [...within.querySelectorAll("a, button")];
  const focused = focusable(region).indexOf(document.activeElement);
  region.replaceWith(fresh);
  focusable(fresh)[focused]?.focus({ preventScroll: true });
  const next = fresh.querySelector("[data-follow]");
  if (next) location.replace(next.href);
}

async function copy(button) {
  const sources = [...document.querySelectorAll(button.dataset.copy)];
  if (!navigator.clipboard) {
    // Browsers offer the clipboard over HTTPS only. Selected, the text is one key from being copied.
    getSelection().setBaseAndExtent(sources[0], 0, sources.at(-1), sources.at(-1).childNodes.length);
    return;
  }
  const cells = sources.map((source) => source.textContent + (source.matches("th") ? "\t" : "\n"));
  await navigator.clipboard.writeText(cells.join("").trim());
  button.textContent = button.dataset.copied;
}

function showCurrentTab() {
  const tab = document.querySelector('.tabs [aria-current="page"]');
  if (tab) tab.parentElement.scrollLeft = tab.offsetLeft - (innerWidth - tab.offsetWidth) / 2;
}

document.addEventListener("click", ({ target }) => {
  if (target.dataset.copy) copy(target);
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("change", ({ target }) => {
  if (!target.dataset.maxBytes) return;
  target.setCustomValidity(target.files[0]?.size > target.dataset.maxBytes ? target.dataset.tooLarge : "");
  target.reportValidity();
});

showCurrentTab();
keepFresh();
