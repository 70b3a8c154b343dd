// The buttons that copy a sample. They stay hidden without this script.

const NOTICE_MILLISECONDS = 1500;

/**
 * A page that is served without TLS has no `navigator.clipboard`, so there the text is selected and copied. It stays
 * selected if that fails too.
 * @param {HTMLElement} block
 */
async function copy(block) {
  try {
    await navigator.clipboard.writeText(block.textContent ?? "");
    return true;
  } catch {
    /** @param {ClipboardEvent} event */
    const fill = (event) => {
      event.clipboardData?.setData("text/plain", block.textContent ?? "");
      event.preventDefault();
    };
    getSelection()?.selectAllChildren(block);
    document.addEventListener("copy", fill);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    if (isCopied) getSelection()?.removeAllRanges();
    return isCopied;
  }
}

for (const button of document.querySelectorAll("button")) {
  const block = button.matches(".sample .copy") && button.closest("section")?.querySelector("pre");
  if (!block) continue;
  let timer = 0;
  button.hidden = false;
  button.addEventListener("click", async () => {
    button.textContent = (await copy(block)) ? "Copied" : "Press Ctrl+C";
    clearTimeout(timer);
    timer = setTimeout(() => (button.textContent = "Copy"), NOTICE_MILLISECONDS);
  });
}
