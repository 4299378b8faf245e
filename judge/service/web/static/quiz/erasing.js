// @ts-check
// Deleting a pupil, with the work that may be theirs too.

import { openDialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { toggle } from "../lib/forms.js";
import { t } from "../lib/i18n.js";
import { actionButton, alertLine, askAsTeacher } from "./shared.js";

/** @typedef {{ id: string, name: string, class_name: string, results: number, papers: number }} Entry */

/** @type {(entry: Entry) => string} */
export const keptOf = ({ class_name, results, papers }) =>
  [class_name.toUpperCase(), t("quiz_results_count", { count: results }), t("quiz_papers", { count: papers })]
    .filter(Boolean)
    .join(" · ");

/** @type {(pupil: { id: string, name: string }, done: () => unknown) => Promise<void>} */
export async function offerToDelete({ id, name }, done) {
  /** @type {{ pupils: Entry[] }} */
  const { pupils: doubtful } = await askAsTeacher(`pupils/${id}/doubtful`);
  // Nothing is ticked beforehand: it may be a classmate's only paper.
  /** @type {Set<string>} */
  const also = new Set();
  const box = (/** @type {Entry} */ work) =>
    toggle(`${work.name} · ${keptOf(work)}`, false, (/** @type {boolean} */ checked) =>
      checked ? also.add(work.id) : also.delete(work.id),
    );
  const problem = alertLine();
  const erase = async () => {
    const query = new URLSearchParams([...also].map((each) => ["also", each]));
    const { wiped } = await askAsTeacher(`pupils/${id}?${query}`, { method: "DELETE" });
    dialog.close();
    if (wiped) done();
    else openDialog(t("quiz_deleted"), h("p", {}, t("quiz_not_wiped"))).addEventListener("close", done);
  };
  const dialog = openDialog(
    name,
    h("p", {}, t("quiz_delete_pupil_about")),
    doubtful.length > 0 && [h("p.advice", {}, t("quiz_doubtful")), doubtful.map(box)],
    problem,
    actionButton("no", t("quiz_delete"), problem, erase),
  );
}
