// From disk, a browser shows a linked notebook as text. It does save a file that a script makes.

const notebookLink = document.querySelector("a.notebook[download$='.ipynb']");

// The chapter's notebook.js calls this.
function saveNotebook(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  notebookLink.href = URL.createObjectURL(new Blob([bytes], { type: "application/x-ipynb+json" }));
  notebookLink.click();
}

notebookLink?.addEventListener("click", (event) => {
  if (notebookLink.protocol !== "file:") return;
  event.preventDefault();
  document.head.append(Object.assign(document.createElement("script"), { src: "notebook.js" }));
});
