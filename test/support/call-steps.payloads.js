/** A call in no vendor's form, from which each vendor's payloads are built. */

/**
 * `id` is dialbench's own, and `vendorId` the vendor's.
 * @typedef {{ id?: string, vendorId?: string, from?: string, startMs?: number }} Call
 * @typedef {{ role: string, text: string, atS: number }} Said
 * @typedef {{ id: string, name: string, args?: object, result?: unknown, error?: string }} Called
 * @typedef {Said | (Called & { atS: number })} Step
 */

/** A vendor has one field for the result and the error. @type {(called: Called) => string} */
export const outcomeText = ({ result = null, error }) => error ?? JSON.stringify(result);
