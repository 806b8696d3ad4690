import assert from "node:assert/strict";
import { test } from "node:test";
import { emptyStorage } from "./browser.js";

const storage = await import("../../../static/work/storage.js");

test("items are kept under the user and the campaign, apart from other people's", () => {
  emptyStorage();
  localStorage.setItem("abbacus:1:8:3:out:a", '"theirs"');
  assert.equal(storage.put("out:a", "mine"), true);
  storage.put("draft:1", "a draft");
  assert.equal(localStorage.getItem("abbacus:1:7:3:out:a"), '"mine"');
  assert.deepEqual(storage.all("out:"), ["mine"]);
  storage.remove("out:a");
  assert.equal(storage.get("out:a"), null);
});

test("a damaged item is passed over", () => {
  emptyStorage();
  localStorage.setItem("abbacus:1:7:3:out:a", "{");
  storage.put("out:b", "whole");
  assert.deepEqual(storage.all("out:"), ["whole"]);
});
