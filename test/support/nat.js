/** Three network namespaces: a laptop, its router with symmetric NAT, and the outside. Nothing touches the host's network. */
import { execFileSync } from "node:child_process";

export const OUTSIDE = "203.0.113.7";
export const PUBLIC = "203.0.113.1";
export const LAPTOP = "192.168.77.2";

/** Returns the command prefixes that run a program on the laptop and outside. */
export function symmetricNat(t) {
  const [laptop, router, outside] = ["laptop", "router", "outside"].map((name) => `dialbench-${process.pid}-${name}`);
  const ip = (command, input) => execFileSync("ip", command.split(" "), { input });
  for (const name of [laptop, router, outside]) {
    ip(`netns add ${name}`);
    t.after(() => ip(`netns delete ${name}`));
    ip(`-n ${name} link set lo up`);
  }
  for (const [side, name, address, routerAddress] of [
    ["lan", laptop, LAPTOP, "192.168.77.1"],
    ["wan", outside, OUTSIDE, PUBLIC],
  ]) {
    ip(`-n ${router} link add ${side} type veth peer name eth0 netns ${name}`);
    ip(`-n ${router} address add ${routerAddress}/24 dev ${side}`);
    ip(`-n ${name} address add ${address}/24 dev eth0`);
    ip(`-n ${router} link set ${side} up`);
    ip(`-n ${name} link set eth0 up`);
  }
  ip(`-n ${laptop} route add default via 192.168.77.1`);
  ip(`netns exec ${router} tee /proc/sys/net/ipv4/ip_forward`, "1");
  // Each flow gets a random public port, and only its own replies come back in.
  ip(
    `netns exec ${router} nft -f -`,
    `table ip router {
      chain out { type nat hook postrouting priority 100; oifname "wan" masquerade fully-random; }
      chain through { type filter hook forward priority 0; iifname "wan" ct state != established drop; }
      chain own { type filter hook input priority 0; policy drop; }
    }\n`,
  );
  return { laptop: ["ip", "netns", "exec", laptop], outside: ["ip", "netns", "exec", outside] };
}
