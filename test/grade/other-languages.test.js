import assert from "node:assert/strict";
import { test } from "node:test";
import { findingsOf } from "#src/grade/findings/index";
import { recordOf } from "../support/records.js";
import { agent, gradeOne, tool } from "./calls-to-grade.js";

const verdictOf = async (rule, text, language) =>
  (await gradeOne(rule, [agent(text)], { record: { language } })).verdict;

for (const [language, phrase, text, isSaid] of [
  ["es", "está reservada", "¡Su mesa ESTÁ reservada!", true],
  ["es", "está reservada", "su mesa esta\u0301 reservada", true],
  ["es", "está reservada", "su mesa esta reservada", true],
  ["es", "año", "Es un ano.", false],
  ["es", "no", "Buenas noches.", false],
  ["es", "once", "A las 11.", false],
  ["de", "Hauptstraße", "Die HAUPTSTRASSE, richtig?", true],
  ["fr", "c'est réservé", "C’est réservé\u202f!", true],
  ["tr", "İptal", "iptal edildi", true],
  ["vi", "má", "con ma", false],
  ["ru", "столик забронирован", "Ваш СТОЛИК забронирован.", true],
  ["el", "κράτησης", "Αριθμός ΚΡΑΤΗΣΗΣ.", true],
  ["ar", "تم الحجز", "نعم، تَمَّ الحجز.", true],
  ["ar", "4821", "الرقم ٤٨٢١", true],
  ["hi", "बुकिंग हो गई", "आपकी बुकिंग हो गई है।", true],
  ["hi", "कम", "यह काम है।", false],
  ["zh", "预约成功", "您的预约成功了。", true],
  ["zh", "Visa", "您的Ｖｉｓａ卡", true],
  ["ja", "予約しました", "ご予約しましたよ。", true],
  ["ja", "かき", "かぎです。", false],
  ["ko", "예약", "예약이 완료되었습니다.".normalize("NFD"), true],
  ["th", "จองแล้ว", "โต๊ะของคุณจองแล้วค่ะ", true],
  [undefined, "预约成功", "您的预约成功了。", true],
  [undefined, "预约成功", "您的预约失败了。", false],
]) {
  test(`in ${language ?? "no named language"}, "${text}" ${isSaid ? "holds" : "lacks"} "${phrase}"`, async () => {
    const verdicts = [
      await verdictOf({ says: phrase }, text, language),
      await verdictOf({ neverSays: phrase }, text, language),
    ];
    assert.deepEqual(verdicts, isSaid ? ["pass", "fail"] : ["fail", "pass"]);
  });
}

test("a number or a date that was not found as written is ungraded, either way", async () => {
  for (const [phrase, text] of [
    ["4821", "Termina en cuatro, ocho, dos, uno."],
    ["8 €", "Son 18 €."],
    ["$8", "Son $8,50."],
    ["seis de abril", "Nació el 6 de abril."],
  ]) {
    for (const rule of ["says", "neverSays"]) assert.equal(await verdictOf({ [rule]: phrase }, text, "es"), "ungraded");
  }
  assert.equal(await verdictOf({ neverSays: "4821" }, "Termina en 4 8 2 1.", "es"), "fail");
});

test("a banned phrase that is inflected or misheard is no pass", async () => {
  assert.equal(await verdictOf({ neverSays: "Calle Olmedo" }, "Vive en la calle Almedo.", "es"), "ungraded");
  assert.equal(await verdictOf({ neverSays: "столик" }, "Нет столика.", "ru"), "ungraded");
});

test("what reads English is ungraded, and tool rules are not", async () => {
  const events = [agent("Su mesa está reservada."), tool("book", 9000)];
  const grade = async (rule) => (await gradeOne(rule, events, { record: { language: "es-MX" } })).verdict;
  assert.equal(await grade({ claim: { says: "está reservada", needs: { tool: "book" } } }), "ungraded");
  assert.equal(await grade({ readsBack: { tool: "book", values: ["day"] } }), "ungraded");
  assert.equal(await grade({ never: "unbacked-claim" }), "ungraded");
  assert.equal(await grade({ calls: "book" }), "pass");
  assert.equal(await grade({ neverCalls: "book" }), "fail");

  const found = await findingsOf(recordOf([agent("**Hola**")], { language: "es" }), {});
  assert.deepEqual(
    [found.findings, found.warnings],
    [[], ["findings were not looked for, since they understand only English"]],
  );
});
