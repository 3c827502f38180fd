/**
 * The least that Node can do for a call: a socket of its own, a packet sent every 20 ms, and each one that comes dropped.
 * Usage: node bare.js FAR_PORT CALLS SECONDS. It prints each socket's port, for the far end to send to.
 */
import { createSocket } from "node:dgram";
import { once } from "node:events";

const HOST = "127.0.0.1";
const FRAME_MS = 20;

const [farPort, calls, seconds] = process.argv.slice(2).map(Number);
const slots = Array.from({ length: FRAME_MS }, () => []);
for (let call = 0; call < calls; call++) {
  const socket = createSocket({ type: "udp4", lookup: (address, _options, found) => found(null, address, 4) });
  const listening = once(socket, "listening");
  socket.bind(0, HOST).on("message", () => {});
  await listening;
  const packet = Buffer.alloc(172, 0xff);
  packet.writeUInt32BE(0x8000_0000, 0);
  packet.writeUInt32BE(call, 8);
  slots[call % FRAME_MS].push({ socket, packet, sequence: 0 });
}
for (const { socket } of slots.flat()) console.log(socket.address().port);

let tickMs = Math.floor(performance.now());
setInterval(() => {
  for (const now = performance.now(); tickMs <= now; tickMs++) {
    for (const call of slots[tickMs % FRAME_MS]) {
      call.packet.writeUInt16BE(++call.sequence, 2);
      call.socket.send(call.packet, farPort, HOST);
    }
  }
}, 1);
setTimeout(process.exit, seconds * 1000);
