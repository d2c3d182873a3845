// What a drop brings, and which file of it to open. Nothing is read until the program asks.

const MAX_ENTRIES = 20000;
const OPENED_FIRST = [/\.ini$/i, /\.glb$/i, /\.gltf$/i];
const ONLY_USED_BY_OTHERS = /\.(png|jpe?g|bin)$/i;
const LEFT_BY_THE_DESKTOP = /^(\.|desktop\.ini$|__MACOSX$)/i;

/**
 * A file or a folder. Only Chromium has these, but on a page from a disk its entries do not work.
 * @typedef {{name: string, getFile?(): Promise<File>, values?(): AsyncIterable<Handle>}} Handle
 * @typedef {DataTransferItem & {getAsFileSystemHandle?(): Promise<Handle | null>}} Item
 */

/** @type {(entry: FileSystemEntry) => Handle} */
function handleOf(entry) {
    const {name} = entry;
    const file = /** @type {FileSystemFileEntry} */ (entry);
    if (entry.isFile)
        return {name, getFile: () => new Promise((resolve, reject) => file.file(resolve, reject))};
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    /** @type {() => Promise<FileSystemEntry[]>} */
    const readMore = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    return {
        name,
        async *values() {
            for (let batch = await readMore(); batch.length > 0; batch = await readMore())
                yield* batch.map(handleOf);
        },
    };
}

/** @type {(list: Iterable<File>) => import('./protocol.js').Files} */
export const looseFiles = list => new Map([...list].map(file => [file.name, file]));

/** @type {(dropped: DataTransfer) => Promise<import('./protocol.js').Files>} */
export async function droppedFiles(dropped) {
    /** @type {Item[]} */
    const items = [...dropped.items].filter(item => item.kind === 'file');
    const entries = items.map(item => item.webkitGetAsEntry());
    if (!entries.some(entry => entry && entry.isDirectory))
        return looseFiles(dropped.files);
    const handles = await Promise.all(items.map((item, i) => {
        const entry = entries[i];
        return item.getAsFileSystemHandle ? item.getAsFileSystemHandle() : entry && handleOf(entry);
    }));
    const queue = handles.flatMap(handle => handle ? {path: handle.name, handle} : []);
    const files = new Map();
    for (const {path, handle} of queue) {
        if (handle.getFile)
            files.set(path, await handle.getFile());
        for await (const child of handle.values ? handle.values() : []) {
            if (queue.length >= MAX_ENTRIES)
                throw new Error(`it holds over ${MAX_ENTRIES} files`);
            if (!LEFT_BY_THE_DESKTOP.test(child.name))
                queue.push({path: `${path}/${child.name}`, handle: child});
        }
    }
    return files;
}

/**
 * The scene file or model that is nearest the top. Maps and buffers alone are for `last`, the file
 * that was opened before. Anything else goes to the program, which says what is wrong with it.
 * @type {(files: import('./protocol.js').Files, last: string) => string}
 */
export function fileToOpen(files, last) {
    /** @param {string} path */
    const depth = path => path.split('/').length;
    const paths = [...files.keys()].sort();
    const known = OPENED_FIRST.flatMap(kind => paths.filter(path => kind.test(path)));
    return known.sort((a, b) => depth(a) - depth(b))[0] ||
        paths.find(path => !ONLY_USED_BY_OTHERS.test(path)) || last || paths[0];
}
