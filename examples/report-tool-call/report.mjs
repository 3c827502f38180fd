/** Runs a tool and reports it to dialbench. `callId` is the X-Dialbench header, which only test calls have. */
export async function reported(callId, name, args, tool) {
  if (!callId || !process.env.DIALBENCH_URL) return tool(args);
  const event = { type: "tool", name, arguments: args, startedAt: new Date() };
  try {
    event.result = await tool(args);
    return event.result;
  } catch (error) {
    event.error = String(error);
    throw error;
  } finally {
    // Not awaited, so that the report adds nothing to the latency that is being measured.
    const url = `${process.env.DIALBENCH_URL}/v1/calls/${encodeURIComponent(callId)}/events`;
    fetch(url, { method: "POST", body: JSON.stringify({ ...event, endedAt: new Date() }) }).catch(console.error);
  }
}
