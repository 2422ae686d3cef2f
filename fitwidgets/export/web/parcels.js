// Opens the data that the exporter packed into the page.

/** @param {string} text @returns {Uint8Array} */
function fromBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}

/** @param {string[]} buffers in base64 */
export const dataViews = (buffers) => buffers.map((text) => new DataView(fromBase64(text).buffer));

/** @param {ArrayBuffer | ArrayBufferView} buffer @returns {string} */
export function toBase64(buffer) {
  const bytes = ArrayBuffer.isView(buffer)
    ? new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.byteLength)
    : new Uint8Array(buffer);
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** @param {string} text gzip in base64 @returns {Response} */
export function unpack(text) {
  const stream = new Response(fromBase64(text)).body;
  return new Response(stream.pipeThrough(new DecompressionStream("gzip")));
}

/** @param {"picture" | "program" | "files"} name @returns {string} */
export const packedParcel = (name) =>
  document.querySelector(`script[data-parcel="${name}"]`)?.textContent;

/** @param {"picture" | "program"} name @returns {Response} */
export const parcel = (name) => unpack(packedParcel(name));
