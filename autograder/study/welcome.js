// Brings the syllabus up to date when it comes back into view. It needs no kernel.
(() => {
  const syllabus = document.currentScript.previousElementSibling;
  const settings = document.getElementById("jupyter-config-data")?.textContent ?? "{}";
  const { bayeslabStudy, baseUrl, token } = JSON.parse(settings);
  if (!bayeslabStudy) return; // Any other server would send the page as it was last saved.
  let shown = "";

  async function refresh() {
    if (!syllabus.offsetParent) return;
    const reply = await fetch(`${baseUrl}api/contents/Welcome.ipynb`, {
      headers: token ? { Authorization: `token ${token}` } : {},
      cache: "no-store",
    });
    const { cells } = (await reply.json()).content;
    const html = cells.find((cell) => cell.id === "syllabus").outputs[0].data["text/html"];
    if (html === shown) return;
    shown = html;
    syllabus.innerHTML = new DOMParser().parseFromString(html, "text/html").body.firstChild.innerHTML;
    // As JupyterLab does with the links that it renders: open each notebook in a tab of its own.
    for (const link of syllabus.querySelectorAll("a")) {
      const path = decodeURIComponent(link.getAttribute("href"));
      link.href = `${baseUrl}lab/tree/${link.getAttribute("href")}`;
      link.dataset.commandlinkerCommand = "docmanager:open";
      link.dataset.commandlinkerArgs = JSON.stringify({ path });
    }
  }

  new IntersectionObserver(refresh).observe(syllabus);
  // For a page that stays in view beside the lesson, or in another window.
  syllabus.addEventListener("pointerenter", refresh);
  window.addEventListener("focus", refresh);
})();
