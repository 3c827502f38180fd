import { createHash, createHmac, timingSafeEqual } from "node:crypto";

const digest = (text: string) => createHash("sha256").update(text).digest();

/** Takes as long whatever the two hold. */
export function sameSecret(given: string | undefined, secret: string | undefined): boolean {
  return Boolean(secret) && timingSafeEqual(digest(given ?? ""), digest(secret ?? ""));
}

/** An HMAC-SHA256 over bytes that include the time of signing. */
export interface Signature {
  header: string;
  hex: string;
  signed: (string | Buffer)[];
  epochMs: number;
  toleranceMs: number;
}

export function isSignedWith(secret: string, { hex, signed }: Signature): boolean {
  const hmac = createHmac("sha256", secret);
  for (const part of signed) hmac.update(part);
  return sameSecret(hex.toLowerCase(), hmac.digest("hex"));
}

export const isFresh = ({ epochMs, toleranceMs }: Signature): boolean => Math.abs(Date.now() - epochMs) <= toleranceMs;
