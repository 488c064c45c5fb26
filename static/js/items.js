// Ticking rows in the list of items.
const form = document.getElementById("bulk");

form?.addEventListener("change", ({ target }) => {
  const rows = [...form.querySelectorAll("[name=ticked]")];
  const everything = form.elements.all_of;
  const page = document.getElementById("tick-page");
  if (target === page || target === everything) for (const row of rows) row.checked = target.checked;
  page.checked = rows.every((row) => row.checked);
  if (!page.checked) everything.checked = false;
  const count = everything.checked ? Number(everything.value) : rows.filter((row) => row.checked).length;
  document.getElementById("ticked-count").textContent = count.toLocaleString();
  form.dataset.confirm = everything.checked ? everything.dataset.question : "";
});
