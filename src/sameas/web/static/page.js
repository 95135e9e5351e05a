// What every page has: the notice, the search key, and buttons that record a verdict.

export function tell(message, isError = false) {
  const notice = document.getElementById("notice");
  notice.textContent = message;
  notice.className = isError ? "error" : "";
}

/** Resolves to what was recorded, or to null once the reviewer has been told why nothing was. */
export async function post(path, body) {
  try {
    const response = await fetch(path, { method: "POST", body });
    const result = await response.json();
    if (response.ok) return result;
    tell(result.error, true);
  } catch {
    tell("The server did not answer, so this may not be recorded. Is `sameas serve` running?", true);
  }
  return null;
}

export function isShortcut(event) {
  const typing = event.target.matches("input:not([type=radio])");
  return !(typing || event.ctrlKey || event.metaKey || event.altKey || event.repeat);
}

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && isShortcut(event)) {
    event.preventDefault();
    document.getElementById("search").select();
  } else if (event.key === "Escape") {
    event.target.blur();
  }
});

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-post]");
  if (button && (await post(button.dataset.post, button.dataset.body))) location.reload();
});
