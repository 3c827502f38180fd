import assert from "node:assert/strict";
import { test } from "node:test";
import { failureOf } from "#src/record/tool-failure";

const mcp = (text, more) => ({ content: [{ type: "text", text }], ...more });
const failed = (name, result) => failureOf({ name, result }) !== undefined;

const FAILURES = [
  { error: "taken" },
  { error: true, message: "taken" },
  { error: { code: 409 } },
  { error: {} },
  { error: "no" },
  { Error: "taken" },
  { errors: [{ message: "taken" }], data: null },
  { errors: { day: ["is in the past"] } },
  { err: "taken" },
  { errorMessage: "taken", errorType: "Conflict" },
  { error_code: 17 },
  { success: false },
  { success: "false", room: 12 },
  { ok: false, reason: "taken" },
  { isError: true },
  { failed: true },
  { status: "failed" },
  { status: "FAILURE", reason: "taken" },
  { status: "error", room: 12 },
  { status: "not_found" },
  { status: 409, title: "Conflict" },
  { statusCode: "503" },
  { code: 500, message: "down" },
  { code: "NOT_FOUND", message: "no such guest" },
  { type: "error", message: "taken" },
  { result: "error" },
  { detail: "Not Found" },
  { message: "Failed to reach the diary." },
  { statusCode: 200, body: '{"success": false}' },
  { result: { ok: false } },
  { data: { error: "taken" } },
  '{"error": "taken"}',
  "{'error': 'taken'}",
  "ERROR: the slot is taken",
  "Error executing tool: no connection",
  "[error] taken",
  "error",
  "❌ Failed to save the booking",
  "Could not reach the diary",
  "Sorry, I was unable to do that.",
  "An unexpected error occurred.",
  "ValueError: day is out of range",
  'Traceback (most recent call last):\n  File "app.py", line 3',
  "HTTP 502",
  "500 Internal Server Error",
  "Request timed out after 10 s",
  "Guest not found.",
  "Invalid date",
  "<html><head><title>502 Bad Gateway</title></head></html>",
  mcp("taken", { isError: true }),
  mcp("Error: taken", { isError: false }),
  mcp('{"success":false}').content,
];

const SUCCESSES = [
  undefined,
  null,
  "",
  0,
  [],
  {},
  { error: null, id: 7 },
  { error: false },
  { error: "" },
  { error: 0 },
  { error: "none" },
  { error: { code: 0, message: "" } },
  { errors: [] },
  { errorCode: 0, errorMessage: "OK" },
  { success: true, data: { status: "failed" } },
  { ok: true, message: "Failed payments were cleared." },
  { status: "cancelled", id: 7 },
  { status: 201 },
  { code: 415, city: "San Francisco" },
  { code: "503" },
  { room: 404 },
  { id: 7, note: "Error: the guest's name was misspelt" },
  { available: false },
  { errorCount: 0, failed: 0 },
  "Booked with no errors.",
  "Error report sent to the manager.",
  "Errors: 0",
  "Error: none",
  "No payments failed.",
  "The billing error was corrected.",
  "404 Elm Street",
  "500 points were added.",
  "This cannot be undone. The room is yours.",
  mcp("Booked.", { isError: false }),
];

test("a failure is known however it is worded", () => {
  for (const name of ["book_room", "getGuest"]) {
    assert.deepEqual(
      FAILURES.filter((result) => !failed(name, result)),
      [],
      name,
    );
  }
});

test("a success is not taken for one", () => {
  for (const name of ["book_room", "getGuest"]) {
    assert.deepEqual(
      SUCCESSES.filter((result) => failed(name, result)),
      [],
      name,
    );
  }
});

test("what fails a change is only news from a lookup", () => {
  const results = [
    { status: "declined" },
    { status: "rejected", reason: "over the limit" },
    { id: "p1", amount: 20, status: "failed", failure_reason: "no funds" },
    "Payment failed: no funds",
    [{ id: "p1", error: "no funds" }],
  ];
  assert.deepEqual(
    results.filter((result) => !failed("take_payment", result)),
    [],
  );
  assert.deepEqual(
    results.filter((result) => failed("lookup_payment", result)),
    [],
  );
});

test("a state is read beside the tool's own verb", () => {
  assert.equal(failed("decline_invitation", { status: "declined" }), false);
  assert.equal(failed("cancelOrder", { cancelled: false }), true);
  assert.equal(failed("cancelOrder", { cancelled: true, refunded: false }), false);
  assert.equal(failed("verify_guest", { verified: false }), false);
  assert.equal(failed("check_in", { status: "refused" }), true);
});

test("the report's own error comes first, and the backend's words are kept", () => {
  assert.equal(failureOf({ error: "timed out", result: { ok: true } }), "timed out");
  assert.equal(failureOf({ error: false, result: { error: "taken" } }), "taken");
  assert.deepEqual(failureOf({ result: { ok: false, why: "taken" } }), { ok: false, why: "taken" });
});
