import { writeParts } from "./sheet.js";

// Tells the annotator that the server refused an answer. Resolves to whether they want it sent over the saved one.
export async function askAbout({ dialog, sheet, saved, answers, detail, canReplace }) {
  writeParts(dialog.querySelector("[data-parts]"), saved.reading.parts);
  dialog.querySelector("[data-detail]").textContent = detail ?? "";
  dialog.querySelector("[data-saved]").textContent = sheet.describe(saved, saved.answers);
  dialog.querySelector("[data-ours]").textContent = sheet.describe(saved, answers);
  dialog.querySelector("[value=replace]").hidden = !canReplace;
  dialog.returnValue = "keep";
  dialog.showModal();
  await new Promise((closed) => dialog.addEventListener("close", closed, { once: true }));
  return dialog.returnValue === "replace";
}
