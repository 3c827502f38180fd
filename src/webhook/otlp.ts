/** Tool calls among OpenTelemetry spans, in either encoding of OTLP. */
import protobuf from "protobufjs";
import { z } from "zod";
import { messageOf } from "../input/errors.js";
import { unwrapJson } from "../input/json.js";
import { readJsonObject, readShape } from "../input/request-body.js";
import { RequestError } from "../input/request-error.js";
import { clue, toolArguments } from "../platforms/dialect.js";

/** The fields of opentelemetry.proto.collector.trace.v1 that we read or write. A decoder skips the rest. */
const { root } = protobuf.parse(`syntax = "proto3";
  message Request { repeated ResourceSpans resource_spans = 1; }
  message ResourceSpans { Resource resource = 1; repeated ScopeSpans scope_spans = 2; }
  message Resource { repeated KeyValue attributes = 1; }
  message ScopeSpans { repeated Span spans = 2; }
  message Span {
    bytes span_id = 2; fixed64 start_time_unix_nano = 7; fixed64 end_time_unix_nano = 8;
    repeated KeyValue attributes = 9; Status status = 15;
  }
  message Status { string message = 2; int32 code = 3; }
  message KeyValue { string key = 1; AnyValue value = 2; }
  message AnyValue {
    oneof value {
      string string_value = 1; bool bool_value = 2; int64 int_value = 3; double double_value = 4;
      ArrayValue array_value = 5; KeyValueList kvlist_value = 6;
    }
  }
  message ArrayValue { repeated AnyValue values = 1; }
  message KeyValueList { repeated KeyValue values = 1; }
  message Response { PartialSuccess partial_success = 1; }
  message PartialSuccess { int64 rejected_spans = 1; string error_message = 2; }`);

const STATUS_ERROR = 2;

/** In order: OpenTelemetry's GenAI conventions, LiveKit Agents, OpenInference. */
const ATTRIBUTES = {
  name: ["gen_ai.tool.name", "lk.function_tool.name", "tool.name"],
  id: ["gen_ai.tool.call.id", "lk.function_tool.id", "tool.id"],
  arguments: [
    "gen_ai.tool.call.arguments",
    "lk.pii.function_tool.arguments",
    "lk.function_tool.arguments",
    "input.value",
  ],
  result: ["gen_ai.tool.call.result", "lk.pii.function_tool.output", "lk.function_tool.output", "output.value"],
};

const int64 = z.union([z.number(), z.string().regex(/^-?\d+$/)]).transform(Number);

const anyValue: z.ZodType = z.lazy(() =>
  z
    .object({
      stringValue: z.string(),
      boolValue: z.boolean(),
      intValue: int64,
      doubleValue: z.union([z.number(), z.string()]),
      arrayValue: z.object({ values: z.array(anyValue).default([]) }).transform(({ values }) => values),
      kvlistValue: z.object({ values: attributes }).transform(({ values }) => values),
    })
    .partial()
    .transform((value) => Object.values(value)[0] ?? null),
);

const attributes = z
  .array(z.object({ key: z.string().default(""), value: anyValue.optional() }))
  .default([])
  .transform((pairs) => Object.fromEntries(pairs.map(({ key, value }) => [key, value])));

const time = int64.transform((ns) => new Date(ns / 1e6).toJSON()).optional();

const span = z.object({
  spanId: z.string().optional(),
  startTimeUnixNano: time,
  endTimeUnixNano: time,
  attributes,
  status: z
    .object({ code: z.union([z.number(), z.string()]), message: z.string() })
    .partial()
    .nullish(),
});

const traces = z.object({
  resourceSpans: z
    .array(
      z.object({
        resource: z.object({ attributes }).nullish(),
        scopeSpans: z.array(z.object({ spans: z.array(span).default([]) })).default([]),
      }),
    )
    .default([]),
});

export function readToolSpans(body: Buffer, isProtobuf: boolean) {
  const { resourceSpans } = readShape(traces, readJsonObject(isProtobuf ? asJson(body) : body), "OTLP traces");
  return resourceSpans.flatMap(({ resource, scopeSpans }) =>
    scopeSpans.flatMap(({ spans }) => spans).flatMap((each) => toolSpan(each, resource?.attributes ?? {})),
  );
}

export function encodeResponse(response: object): Buffer {
  return Buffer.from(root.lookupType("Response").encode(response).finish());
}

function asJson(body: Buffer): Buffer {
  const request = root.lookupType("Request");
  try {
    return Buffer.from(JSON.stringify(request.toObject(request.decode(body), { longs: String, bytes: String })));
  } catch (error) {
    throw new RequestError(400, `the body is not OTLP protobuf: ${messageOf(error)}`);
  }
}

function toolSpan(each: z.infer<typeof span>, resource: Record<string, unknown>) {
  const { attributes, status } = each;
  const first = (names: string[]) => names.map((name) => attributes[name]).find((value) => value !== undefined);
  const name = clue.parse(first(ATTRIBUTES.name));
  const isTool =
    attributes["gen_ai.operation.name"] === "execute_tool" ||
    attributes["openinference.span.kind"] === "TOOL" ||
    "lk.function_tool.name" in attributes;
  if (!isTool || !name) return [];
  const mark = (key: string) => clue.parse(attributes[key] ?? resource[key]);
  const hints = { id: mark("dialbench.call_id"), from: mark("dialbench.from") };
  const failed =
    status?.code === STATUS_ERROR ||
    status?.code === "STATUS_CODE_ERROR" ||
    attributes["error.type"] ||
    attributes["lk.function_tool.is_error"] === true;
  // As an agent would send it to a call's `/events`.
  const report = {
    type: "tool",
    name,
    id: clue.parse(first(ATTRIBUTES.id)) ?? each.spanId,
    arguments: toolArguments.parse(first(ATTRIBUTES.arguments)),
    result: unwrapJson(first(ATTRIBUTES.result)),
    error: failed ? status?.message || attributes["error.type"] || "its span is marked as failed" : undefined,
    startedAt: each.startTimeUnixNano,
    endedAt: each.endTimeUnixNano,
  };
  return [{ hints: hints.id || hints.from ? hints : undefined, report }];
}
