// Keeps Python's texts in localStorage, under the page's address. See core/page_storage.py.

/** Some hosts serve lesson.html as "lesson" too, and index.html as its folder. */
function keyStart(address, kind) {
  const path = new URL(address).pathname.replace(/(\/index)?(\.html?)?\/?$/, "");
  return `fitwidgets:${kind}:${path.replace(/(%[0-9a-f]{2})+/gi, readable)}#`;
}

function readable(escaped) {
  try {
    return decodeURIComponent(escaped);
  } catch {
    return escaped;
  }
}

/**
 * @param {string} address @param {"work" | "progress"} kind
 * @returns {Record<string, string> | null} by name; null if the browser allows no storage
 */
export function storedTexts(address, kind) {
  const start = keyStart(address, kind);
  try {
    const own = Object.entries(localStorage).filter(([key]) => key.startsWith(start));
    return Object.fromEntries(own.map(([key, text]) => [key.slice(start.length), text]));
  } catch {
    return null;
  }
}

/**
 * @param {(news: object) => void} tell hears of other tabs' writes, and of a failing storage
 * @returns {(write: {name: string, text: string | null, progress: number[] | null}) => void}
 */
export function connectStorage(tell) {
  const [work, record] = ["work", "progress"].map((kind) => keyStart(location.href, kind));
  addEventListener("storage", ({ key, newValue }) => {
    if (key?.startsWith(work)) tell({ name: key.slice(work.length), text: newValue });
  });
  const put = (key, text) =>
    text === null ? localStorage.removeItem(key) : localStorage.setItem(key, text);
  let wasAvailable = storedTexts(location.href, "work") !== null;
  return ({ name, text, progress }) => {
    let available = true;
    try {
      put(work + name, text);
      put(record + name, progress && JSON.stringify(progress));
    } catch {
      available = false;
    }
    if (available !== wasAvailable) tell({ name, available });
    wasAvailable = available;
  };
}
