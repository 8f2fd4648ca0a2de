// Values by key: the module cache, and the large parts of a version 1 draft.
import { Database, result } from "./indexed-db";

const STORE = "values";
const database = new Database("foreknown", [STORE]);

function request<T>(mode: IDBTransactionMode, act: (store: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  return database.transact(mode, async (transaction) => result(act(transaction.objectStore(STORE))));
}

export function databaseGet(key: string): Promise<unknown> {
  return request("readonly", (store) => store.get(key));
}

export function databasePut(key: string, value: unknown): Promise<unknown> {
  return request("readwrite", (store) => store.put(value, key));
}

export function databaseRemove(prefix: string): Promise<unknown> {
  return request("readwrite", (store) => store.delete(IDBKeyRange.bound(prefix, `${prefix}\uffff`)));
}
