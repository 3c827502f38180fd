/** Hides what would let a reader of a SIP trace guess a password or decrypt the audio. */

/** Each has the text to keep as its first group and the secret as its second. */
const SECRETS = [
  /(sips?:[^:@\s<>[]{1,256}:)([^@\s<>]{1,1024})(?=@)/gi,
  /^(a=(?:ice-pwd|key-mgmt):|k=)([^\r\n]+)/gim,
  /(\binline:)([^\s|;]+)/gi,
];

/** With its continuation lines. */
const AUTHENTICATION_HEADER =
  /^((?:proxy-|www-)?auth(?:orization|enticate|entication-info)[ \t]*:)((?:[^\n]|\n(?=[ \t]))*)/gim;
const DIGEST_SECRET = /(\b(?:response|rspauth|(?:c|next)?nonce)\s*=\s*)("(?:[^"\\]|\\.)*"?|[^\s,]+)/gis;
const OTHER_SCHEME = /^(\s*(?:basic|bearer)\s+)(\S+)/i;

/** Every byte of a secret becomes an asterisk, so Content-Length stays true. */
export function maskSecrets(text: string): string {
  const withoutDigests = text.replace(
    AUTHENTICATION_HEADER,
    (_, name: string, value: string) => name + value.replace(DIGEST_SECRET, hide).replace(OTHER_SCHEME, hide),
  );
  return SECRETS.reduce((masked, pattern) => masked.replace(pattern, hide), withoutDigests);
}

function hide(_: string, kept: string, secret: string): string {
  return kept + secret.replace(/(?!^"|"$)[^\r\n]/gu, (character) => "*".repeat(Buffer.byteLength(character)));
}
