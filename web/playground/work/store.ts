// What outlasts a reload. Work goes to localStorage, which is written before the page can go; files are too large for it.
import type { Work } from "../exhibit.js";
import type { Own } from "../files/open.js";
import { describeError, tell } from "../ui/message.js";

const NAME = "sinew-playground",
  TABLE = "files",
  ROW = "own";
/** Also kept here, for a browser that stores nothing. */
const works = new Map<string, Work | undefined>();
let warned = false;

function warn(error: unknown): void {
  if (!warned)
    tell(`This browser will not keep your work past a reload (${describeError(error)}). Use Save rig to keep it.`);
  warned = true;
}

export function recallWork(key: string): Work | undefined {
  try {
    return works.has(key)
      ? works.get(key)
      : ((JSON.parse(localStorage.getItem(`${NAME}/${key}`) ?? "null") ?? undefined) as Work | undefined);
  } catch {
    return undefined;
  }
}

export function keepWork(key: string, work: Work | undefined): void {
  works.set(key, work);
  try {
    if (work) localStorage.setItem(`${NAME}/${key}`, JSON.stringify(work));
    else localStorage.removeItem(`${NAME}/${key}`);
  } catch (error) {
    warn(error);
  }
}

const REFUSED = new Error("the browser refused to store it");

async function transact(mode: IDBTransactionMode, ask: (table: IDBObjectStore) => IDBRequest): Promise<unknown> {
  const opening = indexedDB.open(NAME);
  opening.onupgradeneeded = () => opening.result.createObjectStore(TABLE);
  await new Promise((onsuccess, fail) =>
    Object.assign(opening, { onsuccess, onerror: () => fail(opening.error ?? REFUSED) }),
  );
  try {
    const transaction = opening.result.transaction(TABLE, mode),
      request = ask(transaction.objectStore(TABLE));
    await new Promise((oncomplete, fail) =>
      Object.assign(transaction, { oncomplete, onabort: () => fail(transaction.error ?? REFUSED) }),
    );
    return request.result;
  } finally {
    opening.result.close();
  }
}

export async function recallFiles(): Promise<Own> {
  return (await transact("readonly", (table) => table.get(ROW)).catch(() => undefined)) ?? {};
}

export async function keepFiles(own: Own): Promise<void> {
  await transact("readwrite", (table) => table.put(own, ROW)).catch(warn);
}
