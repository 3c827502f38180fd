/** The far end's session description cannot be used. */
export class SdpError extends Error {
  override name = "SdpError";
}
