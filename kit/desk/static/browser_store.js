// The browser's own store of saves, and the lock on one that holds secrets.

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

/** Calls one method of the store (get, put or delete), and gives its result once that is safely written. */
async function stored(method, ...values) {
  const opening = indexedDB.open("zerzura");
  opening.onupgradeneeded = () => opening.result.createObjectStore("saves");
  const database = await settled(opening);
  const transaction = database.transaction("saves", "readwrite");
  const request = transaction.objectStore("saves")[method](...values);
  await settled(transaction).finally(() => database.close());
  return request.result;
}

const randomBytes = (count) => crypto.getRandomValues(new Uint8Array(count));

async function keyFrom(password, salt, use) {
  const words = await crypto.subtle.importKey("raw", new TextEncoder().encode(password), "PBKDF2", false, ["deriveKey"]);
  const stretching = { name: "PBKDF2", hash: "SHA-256", iterations: 600_000, salt };
  return crypto.subtle.deriveKey(stretching, words, { name: "AES-GCM", length: 256 }, false, [use]);
}

/** Gives a function that locks copies. It keeps neither the password nor a key that may unlock them. */
async function lockWith(password) {
  const salt = randomBytes(16);
  const key = await keyFrom(password, salt, "encrypt");
  return async ({ time, content }) => {
    const iv = randomBytes(12);
    return { time, salt, iv, content: await crypto.subtle.encrypt({ name: "AES-GCM", iv }, key, content) };
  };
}

/** A copy's bytes. It rejects if the copy is locked with another password. */
async function unlocked({ salt, iv, content }, password) {
  return salt ? crypto.subtle.decrypt({ name: "AES-GCM", iv }, await keyFrom(password, salt, "decrypt"), content) : content;
}
