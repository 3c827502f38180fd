/** The keys that need no description in a scenario, since theirs are here. */
import type { AnswerKind } from "../../language/index.js";

export interface KnownKey {
  /** Matches a fact's key, written as words. */
  key: RegExp;
  /** What the caller calls it. */
  label: string;
  kinds: AnswerKind[];
  /** Ways of naming it. One fits a request that holds all of its words, in any form and order. */
  descriptions: string[];
}

const known = (key: RegExp, label: string, kinds: AnswerKind[], descriptions = ""): KnownKey => ({
  key,
  label,
  kinds,
  descriptions: [label, ...descriptions.split(/,\s+/).filter(Boolean)],
});

export const BIRTH_DATE = known(/birth|\bdob\b/, "date of birth", ["date"], "birthday, birthdate, birth, dob, born");

export const ADDRESS = known(
  /address|street/,
  "address",
  ["place"],
  "street, house number, residence, where live, where reside, where send, where mail, where post, where ship, where deliver",
);

export const PHONE = known(
  /phone|mobile|\bcell\b|callback/,
  "phone number",
  ["reference", "place"],
  `phone, telephone, mobile, cell, cellphone, landline, contact number, callback number, daytime number, best number,
  good number, number reach, number call, number ring, number text, number file, where text, dial, how reach`,
);

export const NAME = known(
  /^(?:(?:full|your|my|first|last|given|family|caller|customer|client|patient|guest|member|owner|tenant|passenger) )?(?:sur)?name$/,
  "name",
  ["person"],
  "surname, who speaking, who talking, who chatting, who calling, who helping, who line, who pleasure, identify yourself",
);

/** A key belongs to the first entry that matches it, so `email_address` is no address. */
export const KNOWN_KEYS: KnownKey[] = [
  known(/social|ssn/, "social security number", ["reference"], "social, ssn, national insurance"),
  known(/\bpin\b/, "PIN", ["reference"], "personal identification number, digit passcode"),
  known(/cv[vc]|security code/, "security code", ["reference"], "cvv, cvc, verification code, otp, three digits"),
  known(/pass ?(?:word|code|phrase)/, "password", ["reference"], "passcode, passphrase, memorable word, secret word"),
  known(/maiden/, "mother's maiden name", [], "maiden name"),
  known(/^account (?:number|no|id)$/, "account number", ["reference"]),
  known(
    /last ?(?:4|four)|card (?:digits|ending)/,
    "last four digits",
    ["reference"],
    `last four, last 4, final four, final 4, four digits, 4 digits, four numbers, last digits, last numbers, final digits,
    ending, card ends, number ends, which card`,
  ),
  known(/^(?:full )?card number$/, "card number", ["reference"], "sixteen digit"),
  known(/e ?mail/, "email", ["reference", "place"], "email address, mail id, inbox, inbox address"),
  known(
    /zip|post(?:al)? ?code/,
    "zip code",
    ["reference", "place"],
    "zip, zipcode, postcode, post code, postal code, pin code",
  ),
  BIRTH_DATE,
  ADDRESS,
  PHONE,
  NAME,
];
