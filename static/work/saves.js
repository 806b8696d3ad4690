// Remembers a curator's latest saves in the browser, so that Undo and Redo reach them after a reload too.

import * as storage from "./storage.js";

const KEPT = 50;

/** @typedef {"undo" | "redo"} Direction */

const list = (/** @type {Direction} */ direction) => /** @type {Save[]} */ (storage.get(`saves:${direction}`) ?? []);

export const saves = {
  get canUndo() {
    return list("undo").length > 0;
  },

  get canRedo() {
    return list("redo").length > 0;
  },

  add(/** @type {Save} */ save) {
    storage.put("saves:undo", [...list("undo"), save].slice(-KEPT));
    storage.remove("saves:redo");
  },

  /** The save that Undo or Redo would act on. */
  last: (/** @type {Direction} */ direction) => list(direction).at(-1),

  drop(/** @type {Save} */ { fields }) {
    for (const direction of /** @type {Direction[]} */ (["undo", "redo"])) {
      storage.put(
        `saves:${direction}`,
        list(direction).filter((other) => other.fields.token !== fields.token),
      );
    }
  },

  /** Note that the save has been undone or redone, so that the other key acts on it next. @param {Save} save @param {Direction} direction */
  turn(save, direction) {
    const other = direction === "undo" ? "redo" : "undo";
    this.drop(save);
    storage.put(`saves:${other}`, [...list(other), save]);
  },
};
