import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { parse } from "yaml";
import { toolDefinition } from "#src/input/tool-definition";
import { Metrics } from "#src/metrics/metrics";
import { startHttpServer } from "#src/run/http";
import { ToolRouter } from "#src/tools/router";

const cardFile = (name) => readFileSync(new URL(`../../scenarios/card-support/${name}`, import.meta.url), "utf8");

function pack(schema, seed, entries) {
  const tools = entries.map((entry) => toolDefinition.parse(entry));
  return { schema, seeds: [seed], tools, tool: (name) => tools.find((tool) => tool.name === name) };
}

export const cards = pack(cardFile("schema.sql"), cardFile("seed.sql"), parse(cardFile("pack.yaml")).tools);

const hotelFile = parse(`
schema: |
  create table rooms (number text primary key, beds integer not null, price numeric not null default 80);
  create table bookings (
    id integer generated always as identity primary key,
    room text not null references rooms, night date not null, guest text not null, unique (room, night));
seed:
  rooms: [{ number: 101, beds: "02" }, { number: "0189", beds: 1, price: "1.50" }]
  bookings: [{ id: 7, room: 101, night: 2030-01-01, guest: Ada }]
tools:
  - name: find_rooms
    description: Rooms within a price.
    parameters: { max_price: { type: number, optional: true } }
    sql: select * from rooms where :max_price is null or price <= :max_price order by price
    returns: rows
  - name: book
    description: Book a room for a night.
    parameters: { room: string, night: string, guest: string, people: integer }
    refusals:
      - { when: ":people > (select beds from rooms where number = :room)", error: Too few beds. }
    sql:
      - update rooms set price = price + 1 where number = :room
      - insert into bookings (room, night, guest) values (:room, :night, :guest) returning *
`);

/** A second domain, which is nothing but data. */
export const hotel = pack(hotelFile.schema, hotelFile.seed, hotelFile.tools);

export const toolWith = (sql, rest) => toolDefinition.parse({ name: "tool", description: "A tool.", sql, ...rest });

/** A server that closes with the test `t`. `post` sends anything but a string as JSON. */
export async function serve(t, options) {
  const parts = { router: new ToolRouter(), metrics: new Metrics() };
  const server = await startHttpServer({ ...parts, ...options });
  t.after(() => server.close());
  const post = async (path, body, headers = { "content-type": "application/json" }) => {
    const bytes = Buffer.from(typeof body === "string" ? body : JSON.stringify(body));
    const response = await fetch(server.url + path, { method: "POST", body: bytes, headers });
    return { status: response.status, body: await response.json() };
  };
  return { ...parts, ...server, post };
}

/** A user's server that closes with the test `t`. `answer(request)` gives a status and a body, as JSON unless text. */
export async function backend(t, answer) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const request = { path: incoming.url, headers: incoming.headers, text: await text(incoming) };
    requests.push(request);
    const [status, body] = await answer(request);
    response.writeHead(status).end(typeof body === "string" ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
