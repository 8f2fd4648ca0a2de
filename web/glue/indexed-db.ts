// IndexedDB with promises.

export function result<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** A database that is opened when it is first used, and again if the browser has closed it. */
export class Database {
  private connection: Promise<IDBDatabase> | undefined;

  constructor(
    private readonly name: string,
    private readonly stores: string[],
  ) {}

  /** `act` may wait for its own requests, and for nothing else. All that it writes is kept, or none. */
  async transact<T>(
    mode: IDBTransactionMode,
    act: (transaction: IDBTransaction) => Promise<T>,
    options?: IDBTransactionOptions,
  ): Promise<T> {
    const transaction = (await this.open()).transaction(this.stores, mode, options);
    const completed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const acted = act(transaction).catch((error: unknown) => {
      if (!transaction.error) transaction.abort();
      throw error;
    });
    const [value] = await Promise.all([acted, completed]);
    return value;
  }

  private open(): Promise<IDBDatabase> {
    this.connection ??= this.connect().catch((error: unknown) => {
      this.connection = undefined;
      throw error;
    });
    return this.connection;
  }

  private async connect(): Promise<IDBDatabase> {
    const request = indexedDB.open(this.name, 1);
    request.onupgradeneeded = () => {
      for (const store of this.stores) request.result.createObjectStore(store);
    };
    const database = await result(request);
    database.onclose = database.onversionchange = () => {
      database.close();
      this.connection = undefined;
    };
    return database;
  }
}
