/** A request that is turned away. The message is for whoever wired the agent up. */
export class RequestError extends Error {
  override name = "RequestError";

  constructor(
    readonly statusCode: number,
    message: string,
  ) {
    super(message);
  }
}
