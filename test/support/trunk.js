/** A real SIP trunk: Kamailio with digest, Record-Route and TLS, and rtpengine relaying the media. */
import { execFile, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, isIP } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { needs, programs } from "./needs.js";

const hasTlsModule =
  existsSync("/usr/lib") &&
  ["", ...readdirSync("/usr/lib")].some((arch) => existsSync(join("/usr/lib", arch, "kamailio/modules/tls.so")));

/** Options for `test` or `describe`. */
export const needsTrunk = needs({
  ...programs("kamailio", "rtpengine", "openssl"),
  "kamailio-tls-modules": hasTlsModule,
});

function temporaryFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "dialbench-trunk-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A new authority, and a certificate from it for these names, addresses or sip: URIs. Needs openssl. */
export async function makeCertificates(t, names) {
  const cwd = temporaryFolder(t);
  const make = (name, ...rest) => {
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", `${name}.key`];
    const args = ["req", "-x509", ...key, "-subj", `/CN=test ${name}`, "-days", "2", "-out", `${name}.pem`, ...rest];
    return promisify(execFile)("openssl", args, { cwd });
  };
  const altNames = names.map((name) => `${isIP(name) ? "IP" : name.startsWith("sip:") ? "URI" : "DNS"}:${name}`);
  await make("ca");
  const extensions = ["-addext", `subjectAltName=${altNames}`, "-addext", "basicConstraints=CA:FALSE"];
  await make("server", "-CA", "ca.pem", "-CAkey", "ca.key", ...extensions);
  const [caFile, certFile, keyFile] = ["ca.pem", "server.pem", "server.key"].map((name) => join(cwd, name));
  const [ca, cert, key] = [caFile, certFile, keyFile].map((file) => readFileSync(file, "utf8"));
  return { ca, cert, key, caFile, certFile, keyFile };
}

/** Free for both UDP and TCP, and below the range from which the system hands ports to other tests. */
export async function freePort() {
  for (;;) {
    const port = randomInt(10_000, 20_000);
    const sockets = [createServer().listen(port, "127.0.0.1"), createSocket("udp4").bind(port, "127.0.0.1")];
    const results = await Promise.allSettled(sockets.map((socket) => once(socket, "listening")));
    await Promise.all(sockets.map((socket) => new Promise((resolve) => socket.close(resolve))));
    if (results.every(({ status }) => status === "fulfilled")) return port;
  }
}

/** The first of 100. Two rtpengines can bind one port and steal each other's audio, so a TCP socket holds the range. */
async function claimMediaPorts(t) {
  for (;;) {
    const port = 20_000 + 100 * randomInt(100);
    const claim = createServer().listen(port, "127.0.0.1");
    const [{ status }] = await Promise.allSettled([once(claim, "listening")]);
    if (status === "rejected") continue;
    t.after(() => claim.close());
    return port;
  }
}

/** Resolves with a function that gives the log, once the log matches `ready`. */
function startDaemon(t, [program, ...args], ready) {
  const child = spawn(program, args, { stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit");
  t.after(async () => {
    child.kill();
    await exited;
  });
  let log = "";
  return new Promise((resolve, reject) => {
    child.stderr.on("data", (chunk) => {
      log += chunk;
      if (ready.test(log)) resolve(() => log);
    });
    exited.then(() => reject(new Error(`${program} ${args.join(" ")} ended:\n${log}`)), reject);
  });
}

/**
 * Starts a trunk, which stops when the test ends. A call to a registered user goes to that user with no challenge.
 * Any other call is challenged and then sent to `forwardTo`.
 *
 * - `host`: the IPv4 address to listen on. `prefix`: what to run under, such as `["ip", "netns", "exec", "x"]`.
 * - `algorithm`: "MD5" or "SHA-256".
 * - `srtp`: "pass" leaves the media as offered; "terminate" speaks SRTP to the caller and plain RTP onward.
 * - `mendsContacts`: false sends requests to a Contact exactly as written, whatever NAT lies before it.
 */
export async function startTrunk(t, options) {
  const { host = "127.0.0.1", prefix = [], user = "trunk-user", password = "trunk-password" } = options;
  const [port, tlsPort, controlPort] = [await freePort(), await freePort(), await freePort()];
  const certificates = await makeCertificates(t, [host, "trunk.test"]);
  const folder = temporaryFolder(t);
  const file = join(folder, "kamailio.cfg");
  writeFileSync(file, configuration({ ...options, ...certificates, host, user, password, port, tlsPort, controlPort }));

  const firstMediaPort = await claimMediaPorts(t);
  const rtpengine = `rtpengine --config-file=none --foreground --log-stderr --table=-1 --num-threads=1
    --interface=${host} --listen-ng=${host}:${controlPort} --port-min=${firstMediaPort} --port-max=${firstMediaPort + 99}`;
  const mediaLog = await startDaemon(t, [...prefix, ...rtpengine.split(/\s+/)], /Startup complete/);
  const kamailio = ["kamailio", "-f", file, "-DD", "-E", "-Y", folder, "-w", folder];
  const sipLog = await startDaemon(t, [...prefix, ...kamailio], /trunk is ready/);
  return {
    host,
    port,
    tlsPort,
    credentials: { user, password },
    ca: certificates.ca,
    caFile: certificates.caFile,
    mediaPorts: { min: firstMediaPort, max: firstMediaPort + 99 },
    uri: (callee, transport = "udp") =>
      `sip:${callee ? `${callee}@` : ""}${host}:${transport === "tls" ? tlsPort : port};transport=${transport}`,
    log: () => sipLog() + mediaLog(),
  };
}

function configuration(settings) {
  const { host, port, tlsPort, controlPort, certFile, keyFile, user, password, forwardTo } = settings;
  const { algorithm = "MD5", srtp = "pass", mendsContacts = true } = settings;
  const modules = "tls tm tmx sl rr pv xlog maxfwd textops siputils auth usrloc registrar nathelper rtpengine";
  const mendContact = mendsContacts ? 'if (is_present_hf("Contact")) set_contact_alias();' : "";
  const [onward, back] = srtp === "terminate" ? ["RTP/AVP", "RTP/SAVP"] : ["", ""];
  const relay = "replace-origin replace-session-connection ICE=remove DTLS=off";
  return `#!KAMAILIO
children=1
tcp_children=1
exit_timeout=2
auto_aliases=no
dns=no
rev_dns=no
enable_tls=yes
alias="trunk.test"
listen=udp:${host}:${port}
listen=tcp:${host}:${port}
listen=tls:${host}:${tlsPort}
${modules.replace(/(\w+) ?/g, 'loadmodule "$1.so"\n')}
modparam("tls", "certificate", "${certFile}")
modparam("tls", "private_key", "${keyFile}")
modparam("tls", "tls_method", "TLSv1.2+")
modparam("auth", "algorithm", "${algorithm}")
modparam("registrar", "min_expires", 2)
modparam("nathelper|registrar", "received_avp", "$avp(received)")
modparam("rtpengine", "rtpengine_sock", "udp:${host}:${controlPort}")
modparam("rtpengine", "rtpengine_tout_ms", 5000)

event_route[core:worker-one-init] { xlog("L_ALERT", "trunk is ready\\n"); }

request_route {
  force_rport();
  if (!mf_process_maxfwd_header("10")) { sl_send_reply("483", "Too Many Hops"); exit; }
  if (is_method("CANCEL")) { if (t_check_trans()) t_relay(); exit; }
  if (!is_method("ACK")) { if (t_precheck_trans()) { t_check_trans(); exit; } t_check_trans(); }

  if (has_totag()) {
    if (!loose_route()) {
      if (!is_method("ACK")) sl_send_reply("404", "Not Here");
      else if (t_check_trans()) t_relay();
      exit;
    }
    if ($du == $null) handle_ruri_alias();
    if (is_direction("upstream")) setflag(1);
    route(RELAY);
  }
  if (is_method("OPTIONS")) { sl_send_reply("200", "OK"); exit; }
  if (is_method("REGISTER")) {
    route(AUTHENTICATE);
    ${mendsContacts ? "fix_nated_register();" : ""}
    if (!save("location")) sl_reply_error();
    exit;
  }
  remove_hf("Route");
  if (lookup("location")) setflag(1);
  else {
    route(AUTHENTICATE);
    ${forwardTo ? `$ru = "${forwardTo}";` : 'sl_send_reply("404", "Not Found"); exit;'}
  }
  record_route();
  route(RELAY);
}

route[AUTHENTICATE] {
  if (!pv_auth_check("trunk.test", "${password}", "0", "0") || $au != "${user}") {
    auth_challenge("trunk.test", "1");
    exit;
  }
  consume_credentials();
}

route[RELAY] {
  ${mendContact}
  if (is_method("BYE")) rtpengine_delete();
  else if (has_body("application/sdp")) {
    if (is_method("ACK")) rtpengine_answer("${relay}");
    else if (isflagset(1)) rtpengine_offer("${relay} ${back}");
    else rtpengine_offer("${relay} ${onward}");
  }
  t_on_reply("REPLY");
  if (!t_relay()) sl_reply_error();
  exit;
}

onreply_route[REPLY] {
  ${mendContact}
  if (has_body("application/sdp")) rtpengine_manage("${relay}");
}
`;
}
