// @ts-check
// What this device keeps of a photograph, so that a reload loses nothing. The service keeps none of it.

const STORE = "tables";
const KEPT_MS = 12 * 60 * 60 * 1000;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const answerTo = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function open() {
  const request = indexedDB.open("wordjudge.v1", 1);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE).createIndex("at", "at");
  const database = await answerTo(request);
  const store = database.transaction(STORE, "readwrite").objectStore(STORE);
  const old = await answerTo(store.index("at").getAllKeys(IDBKeyRange.upperBound(Date.now() - KEPT_MS)));
  for (const key of old) store.delete(key);
  return database;
}

// Opened with every page, so that the photograph of a game that was left goes too.
const opened = open().catch(() => null);

/** Where storage is refused or full, things last until the page is closed.
 * @param {(store: IDBObjectStore) => IDBRequest} ask */
async function withStore(ask) {
  const database = await opened;
  try {
    return database && (await answerTo(ask(database.transaction(STORE, "readwrite").objectStore(STORE))));
  } catch {
    return null;
  }
}

/** @param {string} key */
export const fromShelf = async (key) => (await withStore((store) => store.get(key)))?.value ?? null;

/** Null clears the place. @param {string} key @param {object | null} value */
export const shelve = (key, value) => withStore((store) => (value ? store.put({ at: Date.now(), value }, key) : store.delete(key)));

export const clearShelf = () => withStore((store) => store.clear());
