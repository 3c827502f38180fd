/** TLS settings, and connection errors in words that say what to do. */
import { X509Certificate } from "node:crypto";
import { isIP } from "node:net";
import {
  type ConnectionOptions,
  checkServerIdentity,
  createSecureContext,
  type PeerCertificate,
  type SecureContext,
} from "node:tls";
import type { Flow } from "../core/backend.js";
import { codeOf } from "../local-address.js";
import { formatHostPort } from "../uri.js";

/** Each holds PEM text, not a path. */
export interface TlsOptions {
  /** The authorities to trust, in place of Node's own. */
  ca?: string | Buffer;
  /** Shown to callers, and to servers that ask for a client certificate. */
  cert?: string | Buffer;
  key?: string | Buffer;
  /** Where to listen, given a certificate. The default is the SIP port plus one, or a free port if that was free. */
  port?: number;
}

export function secureContextOf({ ca, cert, key }: TlsOptions): SecureContext {
  if ((cert === undefined) !== (key === undefined)) throw new Error("a TLS certificate and its key go together");
  try {
    // Node takes any text as a list of authorities, and would then trust nobody.
    if (ca !== undefined) new X509Certificate(ca.toString());
  } catch {
    throw new Error("the TLS CA holds no certificate in PEM form, which starts with -----BEGIN CERTIFICATE-----");
  }
  try {
    return createSecureContext({ ca, cert, key });
  } catch (error) {
    throw new Error(`the TLS certificate and key cannot be used (${codeOf(error)}): give a matching pair in PEM form`);
  }
}

/** Verifies the certificate against the URI's host, which it may bear as a DNS name, an address or a sip: URI. */
export function identityOptions({ host, serverName = host }: Flow): ConnectionOptions {
  const name = serverName.replace(/\.$/, "");
  const bearsUri = ({ raw }: PeerCertificate) =>
    new X509Certificate(raw).subjectAltName?.toLowerCase().split(", ").includes(`uri:sip:${name.toLowerCase()}`);
  return {
    servername: isIP(name) ? undefined : name,
    rejectUnauthorized: true,
    checkServerIdentity: (_, certificate) =>
      bearsUri(certificate) ? undefined : checkServerIdentity(name, certificate),
  };
}

export function connectFailure(flow: Flow, error: unknown): string {
  const code = codeOf(error);
  const where = `${flow.transport.toUpperCase()} ${formatHostPort(flow)}`;
  if (code === "ECONNREFUSED") return `nothing listens on ${where}: check the port and the transport`;
  if (code === "ERR_TLS_CERT_ALTNAME_INVALID") {
    const { subjectaltname, subject } = (error as { cert: PeerCertificate }).cert;
    const names = subjectaltname ?? subject?.CN ?? "no name";
    return `the certificate of ${where} is for ${names}, not ${flow.serverName}: dial a name that it bears`;
  }
  if (/EXPIRED|NOT_YET_VALID/.test(code)) {
    return `the certificate of ${where} is out of date (${code}): have it renewed, or check this machine's clock`;
  }
  if (/SELF_SIGNED|UNABLE_TO_|UNTRUSTED|INVALID_CA|CERT_SIGNATURE/.test(code)) {
    return `the certificate of ${where} is not trusted (${code}): set the CA to the certificate of its issuer`;
  }
  if (flow.transport === "tls" && /^ERR_SSL|EPROTO|ECONNRESET/.test(code)) {
    return `the handshake with ${where} failed (${code}): check that the port takes TLS 1.2 or later; it is often 5061`;
  }
  return `cannot connect to ${where} (${code}): check the address, the port, the transport and any firewall`;
}
