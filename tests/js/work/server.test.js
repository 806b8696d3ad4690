import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { emptyStorage, settings, troubleShown, windowEvents } from "./browser.js";

const { Outbox, post } = await import("../../../static/work/server.js");
const storage = await import("../../../static/work/storage.js");

const SAVED = [200, { state: "submitted" }];
const DROPPED = [];
const answer = (scheme) => ({ unit: 1, fields: { scheme } });
const stored = () => storage.all("out:").map((entry) => entry.fields.scheme);

/** Start a server that gives these replies and then saves everything. Return the list of its requests. */
async function serve(context, ...replies) {
  emptyStorage();
  const requests = [];
  const server = createServer(async (request, response) => {
    const fields = Object.fromEntries(new URLSearchParams(await text(request)));
    requests.push({ ...fields, csrf: request.headers["x-csrftoken"], trouble: troubleShown() });
    const [status, body = {}] = replies.shift() ?? SAVED;
    if (status) response.writeHead(status, { Connection: "close" }).end(JSON.stringify(body));
    else response.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close());
  settings.submitUrl = `http://127.0.0.1:${server.address().port}/`;
  return requests;
}

function openOutbox(wantsNext = false) {
  const heard = [];
  const outbox = new Outbox((entry, reply) => heard.push([entry.fields.scheme, reply.code ?? reply.state]), () => wantsNext);
  return { outbox, heard };
}

test("a request names its user, and prefers the cookie's token to the page's", async (context) => {
  const requests = await serve(context);
  await post("submit", {});
  Object.assign(document, { cookie: "other=1; csrf=from-cookie" });
  await post("submit", {});
  assert.deepEqual(requests.map(({ user, csrf }) => [user, csrf]), [["7", "from-page"], ["7", "from-cookie"]]);
});

test("answers stay stored until confirmed, go in order, and only the last asks for the next poem", async (context) => {
  const requests = await serve(context);
  const { outbox, heard } = openOutbox(true);
  outbox.add(answer("aabb"));
  outbox.add(answer("abab"));
  assert.deepEqual(stored(), ["aabb", "abab"]);
  await outbox.drained();
  assert.deepEqual(requests.map(({ next }) => next), ["false", "true"]);
  assert.notEqual(requests[0].token, requests[1].token);
  assert.deepEqual(heard, [["aabb", "submitted"], ["abab", "submitted"]]);
  assert.deepEqual(stored(), []);
});

for (const [trouble, failure] of [["offline", DROPPED], ["server", [503]], ["disk", [507]], ["login", [401]]]) {
  test(`after ${trouble} trouble the student is told, and the answer is sent again with the same token`, async (context) => {
    const requests = await serve(context, failure);
    const { outbox, heard } = openOutbox();
    const token = outbox.add(answer("abab"));
    await outbox.drained();
    assert.deepEqual(requests.map((request) => [request.token, request.trouble]), [[token, undefined], [token, trouble]]);
    assert.deepEqual(heard, [["abab", "submitted"]]);
    assert.equal(troubleShown(), undefined);
  });
}

test("a new page sends what an earlier one left, oldest first", async (context) => {
  const requests = await serve(context);
  storage.put("out:late", { at: 2, fields: { token: "late" } });
  storage.put("out:early", { at: 1, fields: { token: "early" } });
  await openOutbox().outbox.drained();
  assert.deepEqual(requests.map(({ token }) => token), ["early", "late"]);
  assert.deepEqual(stored(), []);
});

test("a conflict stays stored, an invalid answer does not, and neither holds up the rest", async (context) => {
  await serve(context, [409, { code: "conflict" }], [400, { code: "invalid" }]);
  const { outbox, heard } = openOutbox();
  for (const scheme of ["aabb", "ab", "abba"]) outbox.add(answer(scheme));
  await outbox.drained();
  assert.deepEqual(heard, [["aabb", "conflict"], ["ab", "invalid"], ["abba", "submitted"]]);
  assert.deepEqual(stored(), ["aabb"]);
});

test("with full storage an answer is still sent, and leaving the page before that asks first", async (context) => {
  await serve(context);
  const mayLeave = () => windowEvents.dispatchEvent(new Event("beforeunload", { cancelable: true }));
  const { outbox, heard } = openOutbox();
  outbox.add(answer("aabb"));
  assert.equal(mayLeave(), true);
  localStorage.setItem = () => {
    throw new Error("QuotaExceededError");
  };
  outbox.add(answer("abab"));
  assert.equal(mayLeave(), false);
  await outbox.drained();
  assert.deepEqual([heard.length, mayLeave()], [2, true]);
});
